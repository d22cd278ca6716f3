"""Managed node groups. Their sizes live in their Auto Scaling groups, as on AWS."""

import re
import time

from energon.sandbox.aws.eks import access, footprint, health, networks, nodes, roles
from energon.sandbox.aws.eks import nodegroup_rules as rules
from energon.sandbox.aws.eks.insights import rollback_target
from energon.sandbox.aws.eks.refusals import require, require_free, require_state
from energon.sandbox.aws.eks.state import Cluster, Eks, Json, find, pick, require_idle
from energon.sandbox.aws.launches import placement_groups_in

_REPLACED_WHOLE = ("updateConfig", "nodeRepairConfig", "warmPoolConfig")
_ECHOED = (
    *("subnets", "nodeRole", "amiType", "capacityType", "diskSize", "remoteAccess"),
    *("labels", "taints", "tags", *_REPLACED_WHOLE),
)


def create_nodegroup(eks: Eks, request: Json) -> Json:
    cluster, name = eks.running_cluster(request["clusterName"]), request["nodegroupName"]
    is_valid = re.fullmatch(r"[0-9A-Za-z][\w-]{0,62}", name, re.ASCII)
    require(is_valid, f"{name} is not 1 to 63 letters, digits, hyphens and underscores.")
    is_new, vpc_id = name not in cluster.nodegroups, cluster.vpc_config.get("vpcId", "")
    require_free(is_new, f"Node group {name} already exists in cluster {cluster.name}.")
    require(vpc_id, "The sandbox cannot add nodes to a pre-existing cluster.")
    networks.existing_subnets(eks, request["subnets"], vpc_id)
    roles.trusting_role(eks, request["nodeRole"], "ec2")
    template = rules.NO_TEMPLATE
    if "launchTemplate" in request:
        template = rules.checked_template(eks, cluster, request["launchTemplate"])
        for member in ("diskSize", "remoteAccess"):
            require(member not in request, f"A launch template excludes {member}.")
    remote_access = request.get("remoteAccess", {})
    rules.check_key_pair(eks, remote_access.get("ec2SshKey"))
    networks.existing_groups(eks, remote_access.get("sourceSecurityGroups", []), vpc_id)
    _require_cluster_version(cluster, request.get("version", cluster.version))

    view = _described(eks, cluster, template, request)
    rules.check_settings(view)
    rules.check_capacity(eks, view, template)
    view["resources"] = {"autoScalingGroups": [{"name": footprint.create_scaling_group(eks, view)}]}
    cluster.nodegroups[name] = view
    access.admit_compute(eks, cluster, view["nodeRole"], nodes.entry_type(view))
    group_ids = _connect(eks, cluster, view, template)
    eks.work.begin(view["nodegroupArn"], lambda: _join(eks, cluster, view, group_ids))
    return {"nodegroup": view}


def describe_nodegroup(eks: Eks, request: Json) -> Json:
    eks.work.poll(_nodegroup(eks, request)["nodegroupArn"])
    return {"nodegroup": health.of_nodegroup(eks, _nodegroup(eks, request))}


def list_nodegroups(eks: Eks, request: Json) -> Json:
    return {"nodegroups": sorted(eks.cluster(request["clusterName"]).nodegroups)}


def update_nodegroup_config(eks: Eks, request: Json) -> Json:
    cluster, view = _updatable(eks, request)
    labels, taints = request.get("labels", {}), request.get("taints", {})
    removed_labels, new_labels = labels.get("removeLabels", []), labels.get("addOrUpdateLabels", {})
    new_taints = taints.get("addOrUpdateTaints", [])
    gone = [pick(one, "key", "effect") for one in (*taints.get("removeTaints", []), *new_taints)]
    kept_taints = [one for one in view.get("taints", []) if pick(one, "key", "effect") not in gone]
    kept_labels = {key: text for key, text in view["labels"].items() if key not in removed_labels}
    changes = pick(request, *_REPLACED_WHOLE) | {
        "labels": kept_labels | new_labels,
        "taints": [*kept_taints, *new_taints],
        "scalingConfig": view["scalingConfig"] | request.get("scalingConfig", {}),
    }
    rules.check_settings(view | changes)

    def apply() -> None:
        view.update(changes, modifiedAt=time.time())
        if "scalingConfig" in request and (group := footprint.scaling_group(eks, view)):
            sizes = changes["scalingConfig"]
            group.min_size, group.max_size = sizes["minSize"], sizes["maxSize"]
            group.desired_capacity = sizes["desiredSize"]

    return eks.begin_update(cluster, view["nodegroupArn"], view, "ConfigUpdate", apply)


def update_nodegroup_version(eks: Eks, request: Json) -> Json:
    cluster, view = _updatable(eks, request)
    current, template = view.get("launchTemplate", {}), rules.NO_TEMPLATE
    is_custom = view["amiType"] == "CUSTOM"
    require("launchTemplate" in request or not is_custom, "A custom image needs launchTemplate.")
    if wanted := request.get("launchTemplate", pick(current, "id", "version")):
        template = rules.checked_template(eks, cluster, wanted)
        is_same = template.reference["id"] == current.get("id")
        require(is_same, "A node group keeps the launch template that it was created with.")
    version = request.get("version", cluster.version)
    if version not in (view["version"], rollback_target(cluster)):
        _require_cluster_version(cluster, version)
    changes: Json = {"version": version}
    changes |= rules.image_members(eks, view | changes, template, request)
    rules.check_capacity(eks, view, template)
    is_busy_block = (
        view["capacityType"] == "CAPACITY_BLOCK" and view["scalingConfig"]["desiredSize"]
    )
    require(not is_busy_block, "A Capacity Block's group can be updated only at a size of 0.")
    if "releaseVersion" in request:
        rules.check_no_rollback(view, changes)
    if template.reference:
        changes["launchTemplate"] = template.reference

    def apply() -> None:
        view.update(changes, modifiedAt=time.time())
        _connect(eks, cluster, view, template)

    return eks.begin_update(cluster, view["nodegroupArn"], view, "VersionUpdate", apply)


def delete_nodegroup(eks: Eks, request: Json) -> Json:
    cluster, view = eks.cluster(request["clusterName"]), _nodegroup(eks, request)
    if view["status"] == "UPDATING":
        require_idle(view, view["nodegroupArn"])

    def remove() -> None:
        if group := footprint.scaling_group(eks, view):
            eks.aws.of("autoscaling").delete_auto_scaling_group(group.name)
        footprint.release_groups(eks, view["nodegroupArn"])
        del cluster.nodegroups[view["nodegroupName"]]
        access.dismiss_unused_compute(cluster)

    view["status"] = "DELETING"
    eks.work.begin(view["nodegroupArn"], remove)
    return {"nodegroup": view}


def _nodegroup(eks: Eks, request: Json) -> Json:
    nodegroups = eks.cluster(request["clusterName"]).nodegroups
    view = find(nodegroups, request["nodegroupName"], "node group")
    if group := footprint.scaling_group(eks, view):
        view["scalingConfig"] = {
            "minSize": group.min_size,
            "maxSize": group.max_size,
            "desiredSize": group.desired_capacity,
        }
    return view


def _updatable(eks: Eks, request: Json) -> tuple[Cluster, Json]:
    view = _nodegroup(eks, request)
    require_idle(view, view["nodegroupArn"])
    has_failed = view["status"] == "CREATE_FAILED"
    require_state(
        not has_failed, f"Node group {view['nodegroupName']} failed to create: delete it."
    )
    return eks.running_cluster(request["clusterName"]), view


def _require_cluster_version(cluster: Cluster, version: str) -> None:
    message = f"A node group's version must be the cluster's, {cluster.version}, not {version}."
    require(version == cluster.version, message)


def _described(eks: Eks, cluster: Cluster, template: rules.Template, request: Json) -> Json:
    sizes = request.get("scalingConfig", {"minSize": 1, "maxSize": 2, "desiredSize": 2})
    require(len(sizes) == 3, "scalingConfig needs all of minSize, maxSize and desiredSize.")
    view = eks.identity(cluster, "nodegroup", request["nodegroupName"]) | {
        "modifiedAt": time.time(),
        "version": cluster.version,
        "scalingConfig": sizes,
        "capacityType": "ON_DEMAND",
        "updateConfig": {"maxUnavailable": 1},
        "labels": {},
        **pick(request, *_ECHOED),
    }
    if request.get("instanceTypes") or not template.data.get("InstanceType"):
        view["instanceTypes"] = request.get("instanceTypes") or ["t3.medium"]
    view |= rules.image_members(eks, view, template, request)
    if template.reference:
        view["launchTemplate"] = template.reference
    else:
        view.setdefault("diskSize", 50 if nodes.entry_type(view) == "EC2_WINDOWS" else 20)
    return view


def _connect(eks: Eks, cluster: Cluster, view: Json, template: rules.Template) -> list[str]:
    """A template that lists security groups does not get the cluster's primary group."""
    group_ids = template.group_ids or [cluster.vpc_config["clusterSecurityGroupId"]]
    of_a_node = "aws-K8S-i-0123456789abcdef0"  # As the VPC CNI describes a node's interfaces.
    footprint.hold_groups(eks, view["nodegroupArn"], view["subnets"][0], group_ids, of_a_node)
    if group := footprint.scaling_group(eks, view):
        group.occupied_placement_groups = placement_groups_in(template.data)
    return group_ids


def _join(eks: Eks, cluster: Cluster, view: Json, group_ids: list[str]) -> None:
    has_nodes = view["scalingConfig"]["desiredSize"] > 0
    reason = nodes.why_nodes_fail(eks, cluster, view, group_ids) if has_nodes else None
    view["status"] = "CREATE_FAILED" if reason else "ACTIVE"
    if reason:
        message = f"Instances failed to join the cluster: {reason}."
        issue = {"code": "NodeCreationFailure", "message": message}
        view["health"]["issues"].append(issue | {"resourceIds": [view["nodegroupName"]]})
