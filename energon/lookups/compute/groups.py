"""Looks up and checks each node group's subnets, image and boot settings."""

from collections.abc import Awaitable, Sequence
from dataclasses import replace

import pulumi_aws as aws

from energon.config.cluster import ClusterConfig
from energon.config.compute.all_groups import AnyGroup
from energon.config.compute.ami_types import AMI_TYPES
from energon.config.compute.managed_groups import Managed
from energon.config.egress.way_out import Egress
from energon.config.framework.problems import Problems, listed, refuse
from energon.lookups.compute.boot import boot_of, boot_problems
from energon.lookups.compute.capacity import check_offerings
from energon.lookups.compute.efa import efa_problems
from energon.lookups.compute.hardware import region_problems
from energon.lookups.compute.image_fit import distribution_problems, gpu_problems
from energon.lookups.compute.images import Image, ImageRequest, find_image
from energon.lookups.compute.instances import (
    InstanceType,
    describe_type,
    shared_accelerator,
    shared_architecture,
)
from energon.lookups.compute.invented_images import disk_findings, with_a_family_that_boots
from energon.lookups.compute.node_settings import node_setting_problems
from energon.lookups.compute.nodes import EFA_LABEL, Nodes, gpu_labels
from energon.lookups.compute.placement import check_placement, in_its_zone
from energon.lookups.compute.running import find_running
from energon.lookups.edits.held_groups import check_held_group
from energon.lookups.foundation.existing_vpc import chosen_subnets
from energon.lookups.foundation.network import Network, Subnet
from energon.lookups.foundation.pod_network import pod_network_of, uncovered_zones
from energon.lookups.framework.session import (
    Session,
    both,
    together,
    unless_invented,
    unless_sampled,
)


async def find_nodes(
    session: Session,
    config: ClusterConfig,
    group: AnyGroup,
    found: Awaitable[Network],
    egress: Awaitable[Egress],
) -> Nodes:
    async def find_subnets() -> Sequence[Subnet]:
        key = group.key("subnet_ids")
        subnets = await chosen_subnets(session, key, await found, group.settings.subnet_ids)
        return in_its_zone(session, group, subnets)

    def problems_on(image: Image) -> Problems:
        boot = boot_of(config, group, image, group.settings.labels, None)
        return boot_problems(group, image, boot, None)

    (types, image), subnets = await both(_find_machines(session, config, group), find_subnets())
    await check_offerings(session, group, subnets)
    network = await found
    has_nvidia = all(each.accelerator == "nvidia" for each in types)
    image = with_a_family_that_boots(session, config, group, image, problems_on)
    efa_labels = {EFA_LABEL: "true"} if group.settings.enable_efa_support else {}
    labels = gpu_labels(image, has_nvidia) | efa_labels | group.settings.labels
    pods = pod_network_of(config, network)
    # Windows nodes get their addresses from the control plane, not from the CNI.
    max_pods = None if image.family == "Windows" else pods.max_pods(types)
    boot = replace(boot_of(config, group, image, labels, max_pods), egress=await egress)
    tags = {"Name": f"{config.cluster_custom_name}-{group.name}", **config.tags}
    tags |= config.eks_node_tags | group.settings.tags | config.standard_tags
    running = await find_running(session, config, group)
    nodes = Nodes(group, subnets, types, image, labels, boot, tags, running, config.eks_version)

    await check_placement(session, nodes)
    session.report(efa_problems(group, types, image, subnets))
    session.report(unless_invented(region_problems(group, session.place)))
    session.report(_warm_pool_problems(nodes))
    session.report(disk_findings(group, image))
    if session.checks("node_settings"):
        id_key = None if group.settings.ami_id is None else group.key("ami_id")
        session.report(distribution_problems(config, id_key, image))
    session.report(about_boot := list(boot_problems(group, image, boot, max_pods)))
    if not any(problem.fatal for problem in about_boot):
        session.report(node_setting_problems(session, config, group, image, boot))
    # The comparison renders the user data, which fails if the user data was refused.
    if nodes.is_held and not any(problem.fatal for problem in about_boot):
        await check_held_group(session, config, nodes)
    session.report(_windows_problems(config, nodes) if nodes.is_windows else ())
    session.report(() if nodes.is_windows else uncovered_zones(config, network, subnets))
    if config.ip_family == "ipv6" and (old := [t.name for t in types if not t.is_nitro]):
        message = (
            f"ip_family ipv6 needs Nitro instance types. Replace {listed(old)} with newer types."
        )
        session.refuse(group.types_key, message)
    return nodes


async def _find_machines(
    session: Session, config: ClusterConfig, group: AnyGroup
) -> tuple[list[InstanceType], Image]:
    settings, types_key = group.settings, group.types_key
    described = together(describe_type(session, types_key, name) for name in group.instance_types)
    types, _ = await both(described, _check_key_pair(session, group))
    is_main = config.has_main_group and group is config.node_groups[0]
    is_stock_main = is_main and not config.has_own_image and config.ami_type in AMI_TYPES
    request = ImageRequest(
        group.key("ami_type"),
        group.key("ami_id"),
        config.ami_type if is_stock_main else settings.ami_type,
        settings.ami_id,
        group.kubernetes_version,
        shared_architecture(types_key, types),
        shared_accelerator(types),
        is_pinned=settings.is_set("ami_release_version"),
    )
    image = await find_image(session, config, request)
    session.report(gpu_problems(types_key, group.instance_types, image))
    names = listed(group.instance_types)
    if image.architecture != request.architecture:
        problem = refuse(
            types_key,
            f"{names} is {request.architecture}, but the image {image.name} is "
            f"{image.architecture}. Change the instance types, or change {request.type_key}.",
        )
        session.report(unless_sampled(problem) if all(t.is_guessed for t in types) else problem)
    elif request.accelerator and image.stock and not image.has_drivers(request.accelerator):
        message = f"{image.stock.name} has no {request.accelerator} drivers for {names}."
        session.warn(request.type_key, f"{message} Choose an image type that has them.")
    return types, image


async def _check_key_pair(session: Session, group: AnyGroup) -> None:
    if not (group.key_name and session.checks("key_pairs")):
        return
    key = group.key("key_name" if group.settings.key_name else "remote_access.ec2_ssh_key")
    with session.skippable("key_pairs"):
        found = await session.find(key, aws.ec2.get_key_pair_output, key_name=group.key_name)
    if found is None:
        message = f"{group.key_name} is not a key pair in this region."
        session.refuse(key, f"{message} Import it into EC2, or set ssh.public_key instead.")


def _warm_pool_problems(nodes: Nodes) -> Problems:
    group, key = nodes.group, nodes.group.key("warm_pool_config")
    if not (isinstance(group, Managed) and (pool := group.settings.warm_pool_config)):
        return
    if nodes.image_left_to_eks is None:
        yield refuse(
            key,
            "needs EKS to choose the image and write the bootstrap, which keeps a warm instance "
            "out of the cluster. Remove it, or use a stock ami_type with no ami_id and no user "
            "data that replaces EKS's bootstrap.",
        )
    elif pool.reuse_on_scale_in and nodes.image.family == "Bottlerocket":
        yield refuse(f"{key}.reuse_on_scale_in", "is true, which Bottlerocket does not support.")


def _windows_problems(config: ClusterConfig, nodes: Nodes) -> Problems:
    group, key = nodes.group, nodes.group.key("ami_type")
    if config.ip_family == "ipv6":
        yield refuse(key, "Windows nodes do not support ip_family ipv6. Use Linux, or use ipv4.")
    is_counted_on = group in config.system_groups[:1] or group.settings.iam_role_arn is not None
    if not group.is_windows and is_counted_on:
        yield refuse(
            key,
            f"The image {nodes.image.name} runs Windows. Set this key to its Windows type, and "
            "keep a separate Linux group for CoreDNS and the controllers.",
        )
    if str(config.cni_values.get("enableWindowsIpam", "true")).lower() != "true":
        message = "turns off enableWindowsIpam, so Windows pods would get no address."
        yield refuse("addons.vpc-cni.configuration_values", f"{message} Remove that setting.")
    public_key = config.ssh.public_key
    if not group.key_name and isinstance(public_key, str) and "ssh-ed25519" in public_key:
        yield refuse(
            "ssh.public_key", f"must be an RSA key, as the group {group.name} runs Windows."
        )
