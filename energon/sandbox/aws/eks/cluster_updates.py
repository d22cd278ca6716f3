"""Changes to a running cluster, and the record of all updates."""

import time
from copy import deepcopy

from energon.config.foundation.versions import numbers
from energon.sandbox.aws.eks import access, footprint, insights, networks
from energon.sandbox.aws.eks.cluster_rules import check_cluster, check_version
from energon.sandbox.aws.eks.refusals import require, require_state
from energon.sandbox.aws.eks.state import Cluster, Eks, Json, find, require_idle

_LOG_TYPES = ("api", "audit", "authenticator", "controllerManager", "scheduler")
_AUTHENTICATION_STEPS = {("CONFIG_MAP", "API_AND_CONFIG_MAP"), ("API_AND_CONFIG_MAP", "API")}
UPDATE_TYPES = {
    "logging": "LoggingUpdate",
    "accessConfig": "AccessConfigUpdate",
    "upgradePolicy": "UpgradePolicyUpdate",
    "zonalShiftConfig": "ZonalShiftConfigUpdate",
    "computeConfig": "AutoModeUpdate",
    "storageConfig": "AutoModeUpdate",
    "kubernetesNetworkConfig": "AutoModeUpdate",
    "remoteNetworkConfig": "RemoteNetworkConfigUpdate",
    "deletionProtection": "DeletionProtectionUpdate",
    "controlPlaneScalingConfig": "ControlPlaneScalingConfigUpdate",
    "kubeApiServerConfig": "ControlPlaneComponentConfigUpdate",
    "kubeSchedulerConfig": "ControlPlaneComponentConfigUpdate",
    "kubeControllerManagerConfig": "ControlPlaneComponentConfigUpdate",
}
_VPC_UPDATE_TYPES = {
    "subnetIds": "VpcConfigUpdate",
    "securityGroupIds": "VpcConfigUpdate",
    "endpointPublicAccess": "EndpointAccessUpdate",
    "endpointPrivateAccess": "EndpointAccessUpdate",
    "publicAccessCidrs": "EndpointAccessUpdate",
    "controlPlaneEgressMode": "ControlPlaneEgressUpdate",
}


def update_cluster_config(eks: Eks, request: Json) -> Json:
    cluster = _idle_cluster(eks, request["name"])
    kinds = {UPDATE_TYPES[member] for member in request if member in UPDATE_TYPES}
    kinds |= {_VPC_UPDATE_TYPES[member] for member in request.get("resourcesVpcConfig", {})}
    require(len(kinds) == 1, "A request makes exactly one type of update.")
    kind = kinds.pop()
    changes = {
        member: _merged(member, cluster.view.get(member, {}), request[member])
        for member in request.keys() & {*UPDATE_TYPES, "resourcesVpcConfig"}
    }
    if kind in ("LoggingUpdate", "EndpointAccessUpdate"):
        is_change = any(cluster.view[member] != value for member, value in changes.items())
        require(is_change, "The cluster is already at the desired configuration.")
    _check_transition(eks, cluster, request)
    return _begin(eks, cluster, kind, changes)


def update_cluster_version(eks: Eks, request: Json) -> Json:
    cluster, version = _idle_cluster(eks, request["name"]), request["version"]
    check_version(version)
    step = numbers(version)[1] - numbers(cluster.version)[1]
    message = f"Unsupported Kubernetes minor version update from {cluster.version} to {version}."
    require(abs(step) == 1, message)
    if is_rollback := step < 0:
        message = "A cluster can be rolled back only within seven days of an upgrade."
        require_state(version == insights.rollback_target(cluster), message)
    else:
        groups, needed = cluster.nodegroups.items(), cluster.version
        behind = [name for name, group in groups if numbers(group["version"]) < numbers(needed)]
        message = f"Node groups must be at version {needed} first: {', '.join(behind)}."
        require_state(not behind, message)
    if not request.get("force"):
        category = "ROLLBACK_READINESS" if is_rollback else "UPGRADE_READINESS"
        insights.require_readiness(cluster, category, version)
    kind = "VersionRollback" if is_rollback else "VersionUpdate"
    update = _begin(eks, cluster, kind, {"version": version})
    update["update"]["params"] = [{"type": "Version", "value": version}]
    cluster.previous_version = None if is_rollback else cluster.version
    cluster.upgraded_at = time.time()
    return update


def associate_encryption_config(eks: Eks, request: Json) -> Json:
    cluster = _idle_cluster(eks, request["clusterName"])
    require(not cluster.view.get("encryptionConfig"), "The cluster already has an encryption key.")
    changes = {"encryptionConfig": request["encryptionConfig"]}
    return _begin(eks, cluster, "AssociateEncryptionConfig", changes)


def describe_update(eks: Eks, request: Json) -> Json:
    arn, updates = _updates(eks, request)
    update = find(updates, request["updateId"], "update")
    if update["status"] == "InProgress":
        eks.work.poll(arn)
    return {"update": update}


def list_updates(eks: Eks, request: Json) -> Json:
    return {"updateIds": list(_updates(eks, request)[1])}


def logging_after(current: Json, changes: Json) -> Json:
    """The logging setup after `changes`. EKS lists each log type as either enabled or disabled."""
    setups = [*current.get("clusterLogging", []), *changes.get("clusterLogging", [])]
    is_on = {kind: one.get("enabled", False) for one in setups for kind in one.get("types", [])}
    groups = [
        {
            "enabled": state,
            "types": [kind for kind in _LOG_TYPES if is_on.get(kind, False) == state],
        }
        for state in (True, False)
    ]
    return {"clusterLogging": [group for group in groups if group["types"]]}


def _updates(eks: Eks, request: Json) -> tuple[str, dict[str, Json]]:
    cluster = eks.cluster(request["name"])
    arn = cluster.view["arn"]
    if name := request.get("nodegroupName"):
        arn = find(cluster.nodegroups, name, "node group")["nodegroupArn"]
    elif name := request.get("addonName"):
        arn = find(cluster.addons, name, "add-on")["addonArn"]
    elif name := request.get("capabilityName"):
        arn = find(cluster.capabilities, name, "capability")["arn"]
    return arn, cluster.updates.get(arn, {})


def _idle_cluster(eks: Eks, name: str) -> Cluster:
    cluster = eks.cluster(name)
    require_idle(cluster.view, cluster.view["arn"])
    require("vpcId" in cluster.vpc_config, "The sandbox cannot update a pre-existing cluster.")
    return eks.running_cluster(name)


def _merged(member: str, current: Json, change: Json) -> object:
    if member == "logging":
        return logging_after(current, change)
    is_whole = member in ("computeConfig", "deletionProtection")
    return change if is_whole else deepcopy(current) | change


def _check_transition(eks: Eks, cluster: Cluster, request: Json) -> None:
    view, vpc_id = cluster.view, cluster.vpc_config["vpcId"]
    if "accessConfig" in request:
        old, new = (one["accessConfig"].get("authenticationMode") for one in (view, request))
        message = f"Unsupported authentication mode update from {old} to {new}."
        require((old, new) in _AUTHENTICATION_STEPS, message)
    for member in ("ipFamily", "serviceIpv4Cidr"):
        old, new = (one.get("kubernetesNetworkConfig", {}).get(member) for one in (view, request))
        require(new in (None, old), f"{member} cannot be changed.")
    old, new = (one.get("computeConfig", {}).get("nodeRoleArn") for one in (view, request))
    require(not (old and new) or old == new, "Auto Mode's node role cannot be changed.")
    if subnet_ids := request.get("resourcesVpcConfig", {}).get("subnetIds"):
        before = networks.existing_subnets(eks, cluster.vpc_config["subnetIds"])
        after = networks.control_plane_subnets(eks, subnet_ids, vpc_id)
        old, new = ({one.availability_zone for one in subnets} for subnets in (before, after))
        require(old == new, f"Subnets must stay in exactly these zones: {', '.join(sorted(old))}.")


def _begin(eks: Eks, cluster: Cluster, kind: str, changes: Json) -> Json:
    check_cluster(eks, cluster.view | changes)

    def apply() -> None:
        cluster.view.update(changes)
        footprint.connect_control_plane(eks, cluster)
        access.admit_auto_mode_nodes(eks, cluster)
        if kind == "AutoModeUpdate" and cluster.is_auto_mode:
            eks.planes.install_auto_mode(cluster.key)

    return eks.begin_update(cluster, cluster.view["arn"], cluster.view, kind, apply)
