"""Whether the subnets and zones have room for the control plane and the nodes."""

from collections.abc import Sequence

import pulumi_aws as aws

from energon.config.cluster import ClusterConfig
from energon.config.compute.all_groups import AnyGroup
from energon.config.foundation.network import ZONES_WITHOUT_EKS, NetworkConfig
from energon.config.framework.problems import Problems, listed, refuse, warn
from energon.lookups.compute.nodes import Nodes
from energon.lookups.foundation.network import (
    Network,
    Subnet,
    control_plane_key,
    source_of,
    zones_of,
)
from energon.lookups.foundation.pod_network import PodNetwork
from energon.lookups.framework.session import Session, by, together, unless_invented

_FREE_FOR_THE_CONTROL_PLANE = 6


def control_plane_problems(config: ClusterConfig, network: Network, is_new: bool) -> Problems:
    key = control_plane_key(config)
    subnets = network.control_plane
    if barred := [f"{s.id} ({s.zone_id})" for s in subnets if s.zone_id in ZONES_WITHOUT_EKS]:
        message = "EKS cannot run a control plane in the zones of these subnets"
        yield refuse(key, f"{message}: {listed(barred)}. Remove them.")
    elif all(subnet.zone for subnet in subnets) and len(zones := zones_of(subnets)) < 2:
        problem = refuse(
            key,
            f"The control plane would have subnets only in {listed(zones)}. Give it subnets in at "
            f"least two zones, not counting {listed(sorted(ZONES_WITHOUT_EKS))}.",
        )
        yield from unless_invented([problem], is_certain=len(subnets) < 2)
    for subnet in subnets if config.checks("free_addresses") else ():
        if (free := subnet.free_addresses) is not None and free < _FREE_FOR_THE_CONTROL_PLANE:
            yield (refuse if is_new else warn)(
                key,
                f"{subnet.id} has {free} free addresses, but EKS needs 6 in each control plane "
                "subnet to create or upgrade a cluster. Free some, or choose other subnets with "
                "control_plane_subnet_ids.",
            )


def address_problems(config: NetworkConfig, placed: Sequence[Nodes], pods: PodNetwork) -> Problems:
    """Applies only to a new cluster, because a live cluster's nodes already have addresses."""
    wanted: dict[tuple[Subnet, ...], list[Nodes]] = {}
    for each in placed:
        if all(subnet.free_addresses is not None for subnet in each.subnets):
            wanted.setdefault(tuple(each.subnets), []).append(each)
    for subnets, users in wanted.items():
        groups = [each.group for each in users]
        nodes = sum(group.desired_size for group in groups)
        free = sum(subnet.free_addresses or 0 for subnet in subnets)
        needed = sum(each.group.desired_size * each.addresses_per_node for each in users)
        if free < needed:
            is_own = groups[0].settings.is_set("subnet_ids")
            key = groups[0].key("subnet_ids") if is_own else source_of(config, "private")
            message = f"The subnets have only {free} free addresses for {nodes} nodes."
            message += f" With their EFA interfaces, they need {needed}." * (needed > nodes)
            yield refuse(key, f"{message} Use larger subnets.")
    for subnet in pods.subnets.values():
        if subnet.free_addresses == 0:
            message = f"{subnet.id} has no free address, so no pod in {subnet.zone} could start."
            yield refuse(source_of(config, "container"), f"{message} Use a larger subnet.")


async def check_offerings(session: Session, group: AnyGroup, subnets: Sequence[Subnet]) -> None:
    if not session.checks("instance_offerings"):
        return
    lookup, scope = aws.ec2.get_instance_type_offerings_output, "availability-zone"
    with session.skippable("instance_offerings") as key:
        offerings = await together(
            session.get(key, lookup, filters=by(instance_type=name), location_type=scope)
            for name in group.instance_types
        )
    offered = {zone for each in offerings for zone in each.locations or []}
    if lacking := [zone for zone in zones_of(subnets) if zone not in offered]:
        session.refuse(
            group.types_key,
            f"{listed(group.instance_types)} is not offered in {listed(lacking)}. Add an instance "
            "type that is offered there, or leave those zones out with availability_zones or "
            "the group's subnet_ids.",
        )
