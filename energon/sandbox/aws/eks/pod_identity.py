"""Pod Identity associations, made directly or owned by an add-on."""

import re
import time
from uuid import uuid4

from energon.sandbox.aws.eks import roles
from energon.sandbox.aws.eks.refusals import require, require_free
from energon.sandbox.aws.eks.state import Cluster, Eks, Json, find, pick

_SETTINGS = ("roleArn", "disableSessionTags", "targetRoleArn", "policy", "workloadIdentityConfig")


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
    """Clients drop the members that a summary lacks, so each association is sent whole."""
    return {"associations": associations_like(eks.cluster(request["clusterName"]), request)}


def associations_like(cluster: Cluster, example: Json) -> list[Json]:
    """The associations that match `example` in namespace and service account, if those are set."""
    wanted = pick(example, "namespace", "serviceAccount")
    return [view for view in cluster.associations.values() if wanted.items() <= view.items()]


def check_association(eks: Eks, cluster: Cluster, wanted: Json) -> None:
    _check_settings(eks, wanted)
    for existing in associations_like(cluster, wanted):
        has_same_owner = existing.get("ownerArn", "nobody") == wanted.get("ownerArn")
        require_free(has_same_owner, f"Association already exists: {existing['associationId']}")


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
    # A target role may be in any account, where EKS cannot look for it.
    if target := settings.get("targetRoleArn"):
        is_role = re.fullmatch(rf"arn:{eks.aws.partition}:iam::\d{{12}}:role/.+", target)
        require(is_role, f"{target} is not the ARN of an IAM role in {eks.aws.partition}.")


def _unowned(eks: Eks, request: Json) -> Json:
    view = describe_pod_identity_association(eks, request)["association"]
    require("ownerArn" not in view, "The association belongs to an add-on: change it there.")
    return view
