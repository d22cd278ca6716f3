"""Pod Identity associations, made directly or owned by an add-on."""

import time
from uuid import uuid4

from energon.sandbox.aws.eks import roles
from energon.sandbox.aws.eks.refusals import in_use, require
from energon.sandbox.aws.eks.state import Cluster, Eks, Json, find, pick

_SETTINGS = ("roleArn", "disableSessionTags", "targetRoleArn", "policy", "workloadIdentityConfig")
_SUMMARY = (
    "clusterName",
    "namespace",
    "serviceAccount",
    "associationArn",
    "associationId",
    "ownerArn",
)


def create_pod_identity_association(eks: Eks, request: Json) -> Json:
    cluster = eks.running_cluster(request["clusterName"])
    check_association(eks, cluster, request)
    return {"association": add_association(eks, cluster, request)}


def describe_pod_identity_association(eks: Eks, request: Json) -> Json:
    associations = eks.cluster(request["clusterName"]).associations
    return {"association": find(associations, request["associationId"], "association")}


def update_pod_identity_association(eks: Eks, request: Json) -> Json:
    view, changes = _unowned(eks, request), pick(request, *_SETTINGS)
    _check_settings(eks, view | changes)
    view |= changes | {"modifiedAt": time.time()}
    for member in [member for member, value in changes.items() if value == ""]:
        del view[member]
    return {"association": view}


def delete_pod_identity_association(eks: Eks, request: Json) -> Json:
    view = _unowned(eks, request)
    del eks.cluster(request["clusterName"]).associations[view["associationId"]]
    return {"association": view}


def list_pod_identity_associations(eks: Eks, request: Json) -> Json:
    wanted = pick(request, "namespace", "serviceAccount")
    views = eks.cluster(request["clusterName"]).associations.values()
    return {"associations": [pick(one, *_SUMMARY) for one in views if pick(one, *wanted) == wanted]}


def association_of(cluster: Cluster, namespace: str, service_account: str) -> Json | None:
    wanted = {"namespace": namespace, "serviceAccount": service_account}
    return next(
        (one for one in cluster.associations.values() if pick(one, *wanted) == wanted), None
    )


def check_association(eks: Eks, cluster: Cluster, wanted: Json) -> None:
    _check_settings(eks, wanted)
    existing = association_of(cluster, wanted["namespace"], wanted["serviceAccount"])
    if existing and existing.get("ownerArn", "nobody") != wanted.get("ownerArn"):
        raise in_use(f"Association already exists: {existing['associationId']}")


def add_association(eks: Eks, cluster: Cluster, wanted: Json) -> Json:
    association_id = f"a-{uuid4().hex[:17]}"
    path = f"{cluster.name}/{association_id}"
    external_id = (eks.aws.region, eks.account.id, cluster.name, wanted["namespace"])
    cluster.associations[association_id] = {
        "clusterName": cluster.name,
        "associationId": association_id,
        "associationArn": eks.aws.arn("eks", f"podidentityassociation/{path}"),
        "externalId": "/".join([*external_id, wanted["serviceAccount"]]),
        "createdAt": time.time(),
        "modifiedAt": time.time(),
        "disableSessionTags": False,
        "tags": {},
    } | pick(wanted, "namespace", "serviceAccount", "ownerArn", "tags", *_SETTINGS)
    return cluster.associations[association_id]


def _check_settings(eks: Eks, settings: Json) -> None:
    is_untagged = settings.get("disableSessionTags")
    tagging = () if is_untagged else ("sts:TagSession",)
    roles.trusting_role(eks, settings["roleArn"], "pods.eks", *tagging)
    require(is_untagged or not settings.get("policy"), "A session policy needs disableSessionTags.")


def _unowned(eks: Eks, request: Json) -> Json:
    view = describe_pod_identity_association(eks, request)["association"]
    require("ownerArn" not in view, "The association belongs to an add-on: change it there.")
    return view
