"""Checks that EKS can update the live cluster to match the config."""

from collections.abc import Awaitable

import pulumi_aws as aws

from energon.config.cluster import ClusterConfig
from energon.config.foundation.general import GeneralConfig
from energon.config.foundation.naming import karpenter_parameter
from energon.config.foundation.network import NetworkConfig
from energon.config.foundation.tags import POOL_TAG
from energon.config.foundation.versions import (
    OFFERED,
    is_older,
    numbers,
    oldest_karpenter,
    unless_offered,
)
from energon.config.framework.documents import value_at
from energon.config.framework.problems import Problems, advise, listed, refuse
from energon.config.platform.addon_rules import missing_addons
from energon.config.platform.controllers import KARPENTER
from energon.config.platform.karpenter import KarpenterConfig
from energon.lookups.compute.running import find_managed_groups
from energon.lookups.edits.authentication import authentication_problems
from energon.lookups.edits.chart_upgrades import chart_upgrade_problems
from energon.lookups.edits.insights import check_insights
from energon.lookups.edits.replacement import replacement_problems
from energon.lookups.foundation.live import LiveCluster
from energon.lookups.foundation.network import Network, control_plane_key, zones_of
from energon.lookups.framework.session import Session, together
from energon.lookups.framework.state import State
from energon.resource_types import ADDON, HELM_RELEASE, SCALING_GROUP, SECURITY_GROUP


async def check_transition(
    session: Session,
    config: ClusterConfig,
    found: Awaitable[LiveCluster | None],
    network: Awaitable[Network],
) -> None:
    live = await found
    session.report(_version_problems(config, live))
    session.choices.keep(config.iam_role_path, "role-path")
    if live is None:
        return
    if (path := await session.choices.recall("role-path")) not in (None, config.iam_role_path):
        message = f"was {path}, and IAM cannot move a role. Change it back, or use a new stack."
        session.refuse("iam_role_path", message)
    session.report(_setting_problems(config, live, session.state))
    session.report(chart_upgrade_problems(config, session.state))
    session.report(replacement_problems(config, session.place, live, await network))
    checks = [_check_zones(session, config, live, network), _check_node_security(session, config)]
    is_upgrade = is_older(live.version, config.eks_version)
    if is_upgrade or (config.rollback_from_version == live.version):
        session.report(_own_image_warnings(config))
    if is_upgrade:
        checks.append(check_insights(session, config, "upgrade"))
        checks += [_check_groups(session, config, live), _check_karpenter(session, config)]
    await together(checks)


def _version_problems(config: ClusterConfig, live: LiveCluster | None) -> Problems:
    key, version = "eks_version", config.eks_version
    if live is None:
        yield from () if config.adopted else unless_offered(key, version)
        return
    if numbers(version) < numbers(OFFERED[0]):
        yield advise(key, f"{version} is out of support. Upgrade the cluster.")
    minor = numbers(live.version)[1]
    if numbers(version)[1] > minor + 1:
        message = f"{version} skips a version: the cluster runs {live.version}."
        yield refuse(key, f"{message} Go to 1.{minor + 1} first.")


def _setting_problems(config: ClusterConfig, live: LiveCluster, state: State) -> Problems:
    yield from authentication_problems(config, live.authentication_mode, state)
    keeps_a_group = config.create_security_group or config.additional_security_group_ids
    if not keeps_a_group and value_at(state.cluster_outputs, "vpcConfig", "securityGroupIds"):
        yield refuse(
            "create_security_group",
            "is false and additional_security_group_ids is empty, but EKS documents no way to take "
            "the last security group from a live control plane. Keep one of the two.",
        )
    for name, need in missing_addons(config).items():
        if any(not each.outputs.get("preserve") for each in state.named(ADDON, name)):
            yield refuse(
                f"addons.{name}.enabled",
                f"is false, which deletes the add-on's pods, but {need}. To run them yourself, "
                "first set the add-on's preserve to true, in a separate update.",
            )
    if live.is_auto_mode and config.compute_config is None:
        message = (
            "is not set, which would leave Auto Mode on. To turn it off, set {enabled: false}."
        )
        yield refuse("compute_config", message)
    if config.is_auto_mode and state.named(HELM_RELEASE, KARPENTER.crd_chart):
        yield refuse(
            "compute_config.enabled",
            "cannot be turned on while Karpenter is installed. Removing Karpenter deletes two CRDs "
            "that Auto Mode needs. Set enable_karpenter: false first, in a separate update.",
        )


def _own_image_warnings(config: ClusterConfig) -> Problems:
    images = {"custom_ami_id": None if config.gold_image_date else config.custom_ami_id}
    for each in (*config.node_groups, *config.pools):
        images[each.key("ami_id")] = each.settings.ami_id
    for key in (key for key, image in images.items() if image is not None):
        message = "names a fixed image, which does not follow eks_version."
        yield advise(key, f"{message} Give an image built for Kubernetes {config.eks_version}.")


async def _check_groups(session: Session, config: GeneralConfig, live: LiveCluster) -> None:
    key = "eks_version"
    groups = await find_managed_groups(session, key, config.cluster_custom_name)
    older = (group for group in groups if is_older(group.version, live.version))
    behind = [f"{group.node_group_name} ({group.version})" for group in older]
    if behind:
        session.refuse(
            key,
            f"cannot be raised while these groups are behind the control plane: {listed(behind)}. "
            f"Upgrade every managed group to {live.version} first, in a separate update.",
        )


async def _check_karpenter(session: Session, config: KarpenterConfig) -> None:
    """The control plane is upgraded before any chart, so the running Karpenter must support it."""
    key, name = "kp_chart_version", karpenter_parameter(config.cluster_custom_name)
    if not config.has_karpenter:
        return
    running = await session.find(key, aws.ssm.get_parameter_output, name=name)
    if running and numbers(running.value) < numbers(oldest := oldest_karpenter(config.eks_version)):
        session.refuse(
            key,
            f"Karpenter is at {running.value} in the cluster, but eks_version {config.eks_version} "
            f"needs {oldest} or later. Upgrade Karpenter first, in a separate update.",
        )


async def _check_node_security(session: Session, config: ClusterConfig) -> None:
    """Pulumi waits for a managed group to roll, but not for a self-managed group or a pool."""
    key, state = "create_node_security_group", session.state
    had_group = state.outputs_of(SECURITY_GROUP, "security/nodes")
    if config.create_node_security_group or not had_group:
        return
    tags = {
        group.path: {"aws:autoscaling:groupName": stored["name"]}
        for group in config.node_groups
        if (stored := state.outputs_of(SCALING_GROUP, group.purpose))
    }
    owned = {f"kubernetes.io/cluster/{config.cluster_custom_name}": "owned"}
    tags |= {pool.path: owned | {POOL_TAG: pool.name} for pool in config.pools}
    found = await together(
        session.get(key, aws.ec2.get_instances_output, instance_tags=each) for each in tags.values()
    )
    if busy := [path for path, instances in zip(tags, found, strict=True) if instances.ids]:
        session.refuse(
            key,
            f"is false, which deletes the nodes' security group, but the nodes of {listed(busy)} "
            "would still carry it. They would lose their network, and EC2 would refuse the "
            "deletion. Rename or remove those entries in the same update, so that their nodes are "
            "deleted first.",
        )


async def _check_zones(
    session: Session, config: NetworkConfig, live: LiveCluster, found: Awaitable[Network]
) -> None:
    network = await found
    wanted = network.control_plane
    # A new VPC replaces the cluster, which another check reports.
    if live.vpc_id != network.vpc.id or not all(subnet.zone for subnet in wanted):
        return
    key = control_plane_key(config)
    subnets = await together(
        session.find(key, aws.ec2.get_subnet_output, id=each) for each in live.subnet_ids
    )
    zones = sorted({subnet.availability_zone for subnet in subnets if subnet})
    if all(subnets) and zones != zones_of(wanted):
        session.refuse(
            key,
            f"would move the control plane to {listed(zones_of(wanted))}, but EKS cannot move it "
            f"from {listed(zones)}. Set control_plane_subnet_ids to [{listed(live.subnet_ids)}].",
        )
