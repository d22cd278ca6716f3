"""Checks the VPC CNI's environment variables against the nodes and their subnets."""

import re
from collections.abc import Awaitable, Sequence
from ipaddress import IPv4Network

import pulumi_aws as aws

from energon.config.cluster import ClusterConfig
from energon.config.framework.documents import is_hidden, value_at
from energon.config.framework.problems import Problems, advise, listed, refuse, warn
from energon.lookups.compute.nodes import Nodes
from energon.lookups.compute.pools import Pool
from energon.lookups.foundation.live import LiveCluster
from energon.lookups.foundation.network import Network, Subnet
from energon.lookups.foundation.pod_network import (
    ADDRESSES_IN_A_PREFIX,
    CNI_ENV,
    PodNetwork,
    pod_network_of,
)
from energon.lookups.foundation.routes import find_routes, going_out_by
from energon.lookups.framework.session import Session, by, together

_PREFIXES, _POD_ENI = "ENABLE_PREFIX_DELEGATION", "ENABLE_POD_ENI"
_EXTERNAL_SNAT = "AWS_VPC_K8S_CNI_EXTERNALSNAT"
_TARGETS = {"WARM_IP": 0, "MINIMUM_IP": 0, "WARM_ENI": 1, "WARM_PREFIX": 1}
# The Nitro types for which the VPC resource controller's limits.go has no trunk interface.
_NO_TRUNK = re.compile(r"t\d|u-6tb1\.|i4i\.large")


async def check_cni(
    session: Session,
    config: ClusterConfig,
    live: Awaitable[LiveCluster | None],
    found: Awaitable[Network],
    nodes: Awaitable[Sequence[Nodes]],
    pools: Awaitable[Sequence[Pool]],
) -> None:
    if not config.cni_values:
        return
    network, linux = await found, [each for each in await nodes if not each.is_windows]
    pods = pod_network_of(config, network)
    session.report(_type_problems(config, linux))
    if config.ip_family == "ipv6":
        return
    session.report(_target_problems(config, linux, pods))
    subnets = [subnet for each in (*linux, *await pools) for subnet in each.subnets]
    subnets = list(dict.fromkeys([*subnets, *(network.private if config.has_karpenter else ())]))
    if config.cni_switch(_EXTERNAL_SNAT):
        used = list(pods.subnets.values()) if pods.is_custom else subnets
        routes = await find_routes(session, network.vpc, used)
        if public := [subnet.id for subnet in going_out_by("internet", routes)]:
            session.warn(
                f"{CNI_ENV}.{_EXTERNAL_SNAT}",
                f"is true, so pods in the public subnets {listed(public)} cannot reach the "
                "internet, as they have no public address. Remove it, or use subnets behind NAT.",
            )
    if pods.has_prefixes and session.checks("free_addresses"):
        used = [pods.subnets.get(each.zone) for each in subnets] if pods.is_custom else subnets
        used = [each for each in dict.fromkeys(used) if each and each.is_known]
        room = await together(_may_fit_a_prefix(session, each) for each in used)
        if full := [each.id for each, fits in zip(used, room, strict=True) if not fits]:
            # A live cluster's nodes may already hold the prefixes that they need.
            verdict = advise if await live else refuse
            message = f"is true, but no /28 block is free in {listed(full)}, so nodes there can"
            fix = "get no prefix for their pods. Remove it, or use larger subnets."
            session.report(verdict(f"{CNI_ENV}.{_PREFIXES}", f"{message} {fix}"))


async def _may_fit_a_prefix(session: Session, subnet: Subnet) -> bool:
    """EC2 does not say whether the free addresses are next to each other."""
    found = await session.get(CNI_ENV, aws.ec2.get_subnet_output, id=subnet.id)
    # AWS reserves addresses in a subnet's first and last block.
    blocks = IPv4Network(found.cidr_block).num_addresses // ADDRESSES_IN_A_PREFIX - 2
    if blocks > 0 and found.available_ip_address_count >= ADDRESSES_IN_A_PREFIX:
        return True
    # The CNI also takes addresses from the zone's subnets that have this tag.
    tagged = by(
        vpc_id=found.vpc_id, availability_zone=subnet.zone, tag_key="kubernetes.io/role/cni"
    )
    others = await session.get(CNI_ENV, aws.ec2.get_subnets_output, filters=tagged)
    return bool(set(others.ids) - {subnet.id})


def _type_problems(config: ClusterConfig, linux: Sequence[Nodes]) -> Problems:
    types = {kind for each in linux for kind in each.instance_types}
    old = {kind.name for kind in types if not kind.is_nitro}
    no_trunk = old | {kind.name for kind in types if _NO_TRUNK.match(kind.name)}
    for switch, lacking, effect in (
        (_POD_ENI, no_trunk, "cannot run pods that have their own security groups"),
        (_PREFIXES, old, "cannot use prefixes"),
    ):
        if lacking and config.cni_switch(switch):
            is_idle = len(lacking) == len(types) and not config.has_karpenter
            yield (warn if is_idle else advise)(
                f"{CNI_ENV}.{switch}",
                f"is true, but nodes of the type {listed(sorted(lacking))} {effect}. For that, "
                "use a type such as m5.large.",
            )


def _target_problems(config: ClusterConfig, linux: Sequence[Nodes], pods: PodNetwork) -> Problems:
    given = {name: value_at(config.cni_values, "env", f"{name}_TARGET") for name in _TARGETS}
    if is_hidden(given):
        return
    targets = _TARGETS | {
        name: max(int(value), 0)
        for name, value in given.items()
        if re.fullmatch(r"-?\d{1,9}", str(value))
    }
    warm, least = targets["WARM_IP"], targets["MINIMUM_IP"]
    # Two of a node's pods use the host's network.
    fills_nodes = all(pods.slots(kind) - 2 <= least for n in linux for kind in n.instance_types)
    if least and not warm and (config.has_karpenter or not fills_nodes):
        yield warn(
            f"{CNI_ENV}.MINIMUM_IP_TARGET",
            "is set while WARM_IP_TARGET is 0 or unset, so a node never gets more addresses than "
            "this minimum, and further pods cannot start. Set WARM_IP_TARGET to 1 or more.",
        )
    if pods.has_prefixes and not (warm or least or targets["WARM_PREFIX"]):
        message = "is 0, so with prefix delegation the CNI exits. Raise it, or set WARM_IP_TARGET."
        yield refuse(f"{CNI_ENV}.WARM_PREFIX_TARGET", message)
    for name, is_read in (("WARM_ENI", not pods.has_prefixes), ("WARM_PREFIX", pods.has_prefixes)):
        if targets[name] > 1 and (warm or least or not is_read):
            cause = f"{_PREFIXES} is {str(pods.has_prefixes).lower()}"
            cause = "WARM_IP_TARGET or MINIMUM_IP_TARGET is set" if warm or least else cause
            yield warn(f"{CNI_ENV}.{name}_TARGET", f"has no effect, because {cause}. Remove it.")
