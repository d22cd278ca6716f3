"""Edits to a managed group that `kubernetes_version` holds behind the control plane.

The provider leaves an unchanged version out of UpdateNodegroupVersion, and EKS then takes the
cluster's. EKS creates no group at an older version either. So a held group can be neither rolled
nor replaced.
"""

from collections.abc import Sequence
from typing import Any, cast

from pulumi import Output
from pydantic.alias_generators import to_camel

from energon.config.cluster import ClusterConfig
from energon.config.compute.all_groups import NodeGroupConfig
from energon.config.compute.hardware import TEMPLATE_SETTINGS
from energon.config.compute.managed_groups import Managed
from energon.config.foundation.security_groups import SecurityGroupConfig
from energon.config.foundation.tags import CLUSTER_TAG
from energon.config.foundation.versions import is_older
from energon.config.framework.problems import Problems, advise, listed, refuse
from energon.lookups.compute.nodes import Nodes
from energon.lookups.compute.running import Running
from energon.lookups.foundation.keys import OwnKey, find_key
from energon.lookups.framework.own_names import launch_template_name
from energon.lookups.framework.session import Session
from energon.lookups.framework.state import State
from energon.policies.document import Place
from energon.resource_types import KMS_KEY, LAUNCH_TEMPLATE, NODE_GROUP, ROLE, SECURITY_GROUP
from energon.userdata import ClusterEndpoint

_NEW = "a resource that this update creates"
# Where one of these is unset, the provider keeps the value that the template has.
_KEPT_IF_UNSET = ("iops", "throughput", "volume_size", "volume_initialization_rate")

Comparisons = dict[str, tuple[Any, Any]]
"""For each setting, by its name in messages: the value in the state, and the value wanted."""


async def check_held_group(session: Session, config: ClusterConfig, nodes: Nodes) -> None:
    if nodes.running is None or _has_another_tools_template(session.state, config, nodes):
        return
    given = config.own_keys.get("ebs")
    key = None if given is None else await find_key(session, "kms_keys.ebs", given)
    session.report(_problems(config, session.place, session.state, nodes, nodes.running, key))


def replacing_edits(state: State, nodes: Nodes) -> list[str]:
    return _changed(_of_the_group(state, nodes))


def _has_another_tools_template(state: State, config: ClusterConfig, nodes: Nodes) -> bool:
    """An adoption previews the group before it knows what to keep."""
    purpose = nodes.group.purpose
    tags = state.outputs_of(NODE_GROUP, purpose).get("tags") or {}
    is_new_to_us = config.adopted is not None and CLUSTER_TAG not in tags
    return is_new_to_us or config.keeps(f"LaunchTemplate/{purpose}")


def _problems(
    config: ClusterConfig,
    place: Place,
    state: State,
    nodes: Nodes,
    running: Running,
    disk_key: OwnKey | None,
) -> Problems:
    group = cast(Managed, nodes.group)
    key, version = group.key("kubernetes_version"), group.kubernetes_version
    remedy = "Undo the change for this group, or remove this key to upgrade the group."
    if nodes.control_plane_version != config.eks_version:
        key, remedy = "eks_version", "Make that change after the control plane's rollback."
    if is_older(version, running.version):
        yield refuse(
            key,
            f"{version} is older than {running.version}, which the group {group.name} runs. "
            "Remove this key. To roll back the whole cluster, lower eks_version instead.",
        )
        return
    settings = _of_the_group(state, nodes) | _of_the_template(config, place, state, nodes, disk_key)
    if pin := group.settings.ami_release_version:
        settings["image release"] = (running.release, pin)
    elif is_older(running.release, nodes.image.release_version or ""):
        yield advise(
            key,
            f"holds the group {group.name} at {version}, so it keeps the image release "
            f"{running.release} until it is upgraded.",
        )
    if edits := _changed(settings):
        yield refuse(
            key,
            f"holds the group {group.name} at {version}, and this update changes the group's "
            f"{listed(edits)}. To apply that, EKS would upgrade the nodes to "
            f"{nodes.control_plane_version}. {remedy}",
        )


def _changed(settings: Comparisons) -> list[str]:
    return [name for name, (has, wanted) in settings.items() if not _matches(has, wanted)]


def _of_the_group(state: State, nodes: Nodes) -> Comparisons:
    """The settings whose change replaces the group."""
    group, stock = cast(Managed, nodes.group), nodes.image.stock
    settings, has = group.settings, state.outputs_of(NODE_GROUP, group.purpose)
    role = settings.iam_role_arn or state.outputs_of(ROLE, group.purpose).get("arn", _NEW)
    types = None if group.is_in_a_block else settings.instance_types
    return {
        "name": (has.get("nodeGroupNamePrefix"), nodes.name_prefix),
        "instance types": (has.get("instanceTypes"), types),
        "capacity type": (has.get("capacityType"), settings.capacity_type),
        "image type": (has.get("amiType"), stock and stock.name),
        "subnets": _unordered(has.get("subnetIds"), [subnet.id for subnet in nodes.subnets]),
        "role": (has.get("nodeRoleArn"), role),
    }


def _of_the_template(
    config: ClusterConfig, place: Place, state: State, nodes: Nodes, disk_key: OwnKey | None
) -> Comparisons:
    group, settings = nodes.group, nodes.group.settings
    has = state.outputs_of(LAUNCH_TEMPLATE, group.purpose)
    our_name = launch_template_name(config, place, group.purpose)
    (tagged, *_) = has.get("tagSpecifications") or [{}]
    key_arn = disk_key.value if disk_key else state.outputs_of(KMS_KEY, "keys/ebs").get("arn")
    disks = nodes.disk_mappings(None if "ebs" in config.purposes_left_to_aws else key_arn or _NEW)
    for disk in disks:
        disk["ebs"] = {k: v for k, v in disk["ebs"].items() if v or k not in _KEPT_IF_UNSET}
    metadata = settings.metadata_options.model_dump(exclude_none=True)
    security_groups = _security_groups(config, state, nodes)
    (first_interface, *_) = has.get("networkInterfaces") or [{}]
    has_groups = has.get("vpcSecurityGroupIds") or first_interface.get("securityGroups")
    placement_group = nodes.placement_group_name(place, config.cluster_custom_name)
    optional = nodes.template_settings(security_groups, placement_group)
    words = TEMPLATE_SETTINGS | {"instance_type": "instance type"}
    return {word: (has.get(to_camel(key)), optional[key]) for key, word in words.items()} | {
        "network interfaces": (has.get("networkInterfaces"), nodes.efa_interfaces),
        "launch template name": (has.get("name"), settings.launch_template_name or our_name),
        "tags": (sorted((tagged.get("tags") or {}).items()), sorted(nodes.tags.items())),
        "user data": (has.get("userData"), nodes.user_data(endpoint_of(state))),
        "security groups": _unordered(has_groups, security_groups),
        "key pair": (has.get("keyName"), group.key_name or _our_key_name(config, state)),
        "metadata options": (has.get("metadataOptions"), metadata),
        "monitoring": (has.get("monitoring"), {"enabled": settings.enable_monitoring}),
        "disks": (has.get("blockDeviceMappings"), disks),
    }


def endpoint_of(state: State) -> ClusterEndpoint:
    cluster = state.cluster_outputs
    ranges = cluster["kubernetesNetworkConfig"]
    return ClusterEndpoint(
        cluster["name"],
        cluster["endpoint"],
        cluster["certificateAuthority"]["data"],
        ranges.get("serviceIpv6Cidr") or ranges["serviceIpv4Cidr"],
    )


def _security_groups(config: SecurityGroupConfig, state: State, nodes: Nodes) -> list[Any]:
    def ours(purpose: str) -> str:
        return state.outputs_of(SECURITY_GROUP, purpose).get("id", _NEW)

    purpose, settings = nodes.group.purpose, nodes.group.settings
    primary = state.cluster_outputs["vpcConfig"]["clusterSecurityGroupId"]
    shared = ours("security/nodes") if config.create_node_security_group else primary
    is_remote = settings.remote_access.source_security_group_ids
    remote = [ours(f"{purpose}/{purpose}-remote")] if is_remote else []
    fabric = [ours(f"{purpose}/{purpose}-efa")] if settings.enable_efa_support else []
    return [shared, *settings.vpc_security_group_ids, *remote, *fabric]


def _our_key_name(config: NodeGroupConfig, state: State) -> Any:
    if not config.ssh.has_key:
        return None
    pair = state.outputs_of("aws:ec2/keyPair:KeyPair", "ssh")
    generated = state.outputs_of("tls:index/privateKey:PrivateKey", "ssh")
    public_key = config.ssh.public_key or generated.get("publicKeyOpenssh", _NEW)
    if not isinstance(public_key, str):
        return public_key if pair else _NEW
    return pair["keyName"] if pair.get("publicKey") == public_key.strip() else _NEW


def _unordered(has: Sequence[str] | None, wanted: Sequence[Any]) -> tuple[Any, Any]:
    """An Output may stand for any ID. So if there is one, only a new literal ID is a change."""
    literals = {each for each in wanted if isinstance(each, str)}
    has_output = any(isinstance(each, Output) for each in wanted)
    return sorted(literals & set(has or []) if has_output else set(has or [])), sorted(literals)


def _matches(has: Any, wanted: Any) -> bool:
    """An Output has no value yet, so it counts as unchanged. The state may have more fields."""
    if isinstance(wanted, Output):
        return True
    if isinstance(wanted, dict):
        return all(_matches((has or {}).get(to_camel(k)), item) for k, item in wanted.items())
    if isinstance(wanted, list | tuple):
        return len(has or []) == len(wanted) and all(map(_matches, has or [], wanted))
    # The provider records an unset value as an empty one.
    return (has or None) == (wanted or None)
