"""Add-ons."""

import json
import time
from typing import cast

import yaml

from energon.config.framework.schemas import mismatches
from energon.offline.catalog import (
    ADDONS_THAT_RUN_WITHOUT_NODES,
    addon_versions,
    default_addon_version,
)
from energon.sandbox.aws.eks import pod_identity, roles
from energon.sandbox.aws.eks.nodes import can_run_pods
from energon.sandbox.aws.eks.offerings import ADDON_FACTS, AddonFacts, addon_schema
from energon.sandbox.aws.eks.refusals import invalid, require, require_free
from energon.sandbox.aws.eks.state import Cluster, Eks, Json, find, pick

_SETTINGS = ("addonVersion", "serviceAccountRoleArn", "configurationValues")
_NO_REPLICAS = {
    "code": "InsufficientNumberOfReplicas",
    "message": "The add-on is unhealthy because no node can run its pods.",
}


def create_addon(eks: Eks, request: Json) -> Json:
    cluster, name = eks.running_cluster(request["clusterName"]), request["addonName"]
    require_free(name not in cluster.addons, f"Add-on {name} already exists.")
    default_version = default_addon_version(name, cluster.version)
    require(default_version, f"Add-on {name} is not supported in Kubernetes {cluster.version}.")
    default_namespace = ADDON_FACTS.get(name, AddonFacts()).namespace
    view = eks.identity(cluster, "addon", name) | {
        "addonVersion": default_version,
        "modifiedAt": time.time(),
        "namespaceConfig": {"namespace": default_namespace} | request.get("namespaceConfig", {}),
        **pick(request, "tags", *_SETTINGS),
    }
    associations = _checked_associations(eks, cluster, view, request)
    _check_settings(eks, cluster, view, request)
    cluster.addons[name] = view
    _own(eks, cluster, view, associations)
    _apply_objects(eks, cluster, view)
    eks.work.begin(view["addonArn"], lambda: view.update(status="ACTIVE"))
    return {"addon": view}


def describe_addon(eks: Eks, request: Json) -> Json:
    eks.work.poll(_addon(eks, request)["addonArn"])
    cluster, view = eks.cluster(request["clusterName"]), _addon(eks, request)
    needs_no_nodes = view["addonName"] in ADDONS_THAT_RUN_WITHOUT_NODES
    if needs_no_nodes or can_run_pods(eks, cluster, view["namespaceConfig"]["namespace"]):
        return {"addon": view}
    return {"addon": view | {"status": "DEGRADED", "health": {"issues": [_NO_REPLICAS]}}}


def list_addons(eks: Eks, request: Json) -> Json:
    return {"addons": sorted(eks.cluster(request["clusterName"]).addons)}


def update_addon(eks: Eks, request: Json) -> Json:
    cluster, view = eks.running_cluster(request["clusterName"]), _addon(eks, request)
    associations = _checked_associations(eks, cluster, view, request)
    _check_settings(eks, cluster, view, request)

    def apply() -> None:
        view.update(pick(request, *_SETTINGS), modifiedAt=time.time())
        _apply_objects(eks, cluster, view)
        if "podIdentityAssociations" in request:
            _own(eks, cluster, view, associations)

    return eks.begin_update(cluster, view["addonArn"], view, "AddonUpdate", apply)


def delete_addon(eks: Eks, request: Json) -> Json:
    cluster, view = eks.cluster(request["clusterName"]), _addon(eks, request)

    def remove() -> None:
        _own(eks, cluster, view, [])
        del cluster.addons[view["addonName"]]
        if not request.get("preserve"):
            eks.planes.apply_addon(cluster.key, view["addonName"], view["addonVersion"], None)
        if view["addonName"] == "vpc-cni":
            cluster.has_self_managed_addons = request.get("preserve", False)

    view["status"] = "DELETING"
    eks.work.begin(view["addonArn"], remove)
    return {"addon": view}


def _apply_objects(eks: Eks, cluster: Cluster, view: Json) -> None:
    values = cast(Json, _parsed(view.get("configurationValues") or "{}"))
    eks.planes.apply_addon(cluster.key, view["addonName"], view["addonVersion"], values)


def _addon(eks: Eks, request: Json) -> Json:
    return find(eks.cluster(request["clusterName"]).addons, request["addonName"], "add-on")


def _check_settings(eks: Eks, cluster: Cluster, view: Json, request: Json) -> None:
    name = view["addonName"]
    if version := request.get("addonVersion"):
        offered = addon_versions(name, cluster.version)
        message = f"Kubernetes {cluster.version} has {name} {', '.join(offered)}, not {version}."
        require(version in offered, message)
    if arn := request.get("serviceAccountRoleArn"):
        roles.existing_role(eks, arn)
    if text := request.get("configurationValues"):
        require(isinstance(values := _parsed(text), dict), "configurationValues must be an object.")
        schema = addon_schema(name, version or view["addonVersion"])
        # As JSON, in which every key is text.
        found = mismatches(json.loads(json.dumps(values, default=str)), schema, name)
        faults = " ".join(f"$.{each.key} {each.message}" for each in found)
        require(not found, f"configurationValues does not fit the add-on's schema: {faults}")


def _parsed(text: str) -> object:
    is_tabbed_json = "\t" in text and text.lstrip().startswith("{")  # YAML forbids those tabs.
    try:
        return json.loads(text) if is_tabbed_json else yaml.safe_load(text)
    except (ValueError, yaml.YAMLError):
        raise invalid("configurationValues is neither JSON nor YAML.") from None


def _checked_associations(eks: Eks, cluster: Cluster, view: Json, request: Json) -> list[Json]:
    name = view["addonName"]
    known = ADDON_FACTS.get(name, AddonFacts()).service_accounts
    owner = {"ownerArn": view["addonArn"], **view["namespaceConfig"]}
    associations = [one | owner for one in request.get("podIdentityAssociations", [])]
    for association in associations:
        account = association["serviceAccount"]
        message = f"Add-on {name} has no service account {account} that takes a Pod Identity."
        require(known is None or account in known, message)
        pod_identity.check_association(eks, cluster, association)
    return associations


def _own(eks: Eks, cluster: Cluster, view: Json, wanted: list[Json]) -> None:
    for association_id, association in list(cluster.associations.items()):
        if association.get("ownerArn") == view["addonArn"]:
            del cluster.associations[association_id]
    made = [pod_identity.add_association(eks, cluster, one) for one in wanted]
    view["podIdentityAssociations"] = [association["associationArn"] for association in made]
