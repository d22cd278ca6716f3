"""Finds the VPC and its subnets, by their Name tags or by ID."""

from collections.abc import Sequence
from typing import Any

import pulumi_aws as aws
from pulumi import Input, Output

from energon.config.foundation.network import (
    ZONES_WITHOUT_EKS,
    NetworkConfig,
    SubnetClass,
    is_deferred,
)
from energon.config.framework.problems import listed
from energon.lookups.foundation.network import ID_KEYS, Network, Subnet, Vpc, source_of, zones_of
from energon.lookups.framework.session import Session, by, refusal, together

_MOST_LISTED = 12


async def find_network(session: Session, config: NetworkConfig) -> Network:
    vpc = await find_vpc(session, config)
    kinds: list[SubnetClass] = ["private", "public", "container"]
    classes = [_find_class(session, config, vpc, kind) for kind in kinds]
    key, ids = "control_plane_subnet_ids", config.control_plane_subnet_ids or []
    found = await together([*classes, subnets_by_id(session, key, vpc, ids)])
    private, public, container, control_plane = found
    control_plane = control_plane or [s for s in private if s.zone_id not in ZONES_WITHOUT_EKS]
    return Network(vpc, private, control_plane, public, container)


async def _names(session: Session, key: str, lookup: Any, ids: Sequence[str]) -> str:
    """Lists the names and IDs of the VPCs or subnets that do exist, for a message."""
    shown = sorted(ids)[:_MOST_LISTED]
    found = await together(session.get(key, lookup, id=each) for each in shown)
    names = sorted(f"{(each.tags or {}).get('Name', 'unnamed')} ({each.id})" for each in found)
    return listed([*names, *sorted(ids)[_MOST_LISTED:]], _MOST_LISTED)


def _origin(config: NetworkConfig, overridden: bool) -> str:
    return "" if overridden else f', built from ado "{config.ado}" and env "{config.env}"'


async def find_vpc(session: Session, config: NetworkConfig) -> Vpc:
    if config.vpc_id is not None and not isinstance(config.vpc_id, str):
        later = aws.ec2.get_vpc_output(id=config.vpc_id, opts=session.options)
        return Vpc(config.vpc_id, later.arn, [later.cidr_block])

    key = "vpc_id" if config.vpc_id else "vpc_lookup_override"
    wanted = by(vpc_id=config.vpc_id) if config.vpc_id else by(Name=config.vpc_pattern)
    ids = (await session.get(key, aws.ec2.get_vpcs_output, filters=wanted)).ids
    if len(ids) != 1:
        origin = _origin(config, config.vpc_lookup_override is not None)
        pattern = f'the Name "{config.vpc_pattern}"{origin}'
        tried = f"the ID {config.vpc_id}" if config.vpc_id else pattern
        shown = ids or (await session.get(key, aws.ec2.get_vpcs_output)).ids
        names = await _names(session, key, aws.ec2.get_vpc_output, shown)
        finding = (
            f"{len(ids)} VPCs match {tried}: {names}."
            if ids
            else f"In this account and region, no VPC matches {tried}. The VPCs here are: {names}."
        )
        offer = "" if ids else " For a new VPC, set create_vpc to true."
        raise refusal(key, f"{finding} Choose one with vpc_lookup_override or vpc_id.{offer}")

    vpc = await session.get(key, aws.ec2.get_vpc_output, id=ids[0])
    if not (vpc.enable_dns_support and vpc.enable_dns_hostnames):
        message = f"{vpc.id} has DNS support or DNS hostnames off, and nodes need both to join."
        session.refuse(key, f"{message} Turn them on with `aws ec2 modify-vpc-attribute`.")
    associated = {
        each.cidr_block for each in vpc.cidr_block_associations if each.state == "associated"
    }
    blocks = vpc.ipv6_cidr_block_associations or []
    ipv6 = sorted(each.ipv6_cidr_block for each in blocks if each.state == "associated")
    ipv4 = [vpc.cidr_block, *sorted(associated - {vpc.cidr_block})]
    return Vpc(vpc.id, vpc.arn, ipv4, ipv6)


async def _find_class(
    session: Session, config: NetworkConfig, vpc: Vpc, kind: SubnetClass
) -> list[Subnet]:
    key = source_of(config, kind)
    zones = config.availability_zones
    if key in ID_KEYS.values():
        ids = getattr(config, key)
        if is_deferred([ids, vpc.id]):
            return [
                Subnet(_checked_later(session, key, vpc, ids, position, zones or []), zone)
                for position, zone in enumerate(zones or [])
            ]
        subnets = await subnets_by_id(session, key, vpc, ids)
    elif not config.subnet_pattern(kind):
        return []
    elif isinstance(vpc.id, str) and (kind, config.ip_family) != ("container", "ipv6"):
        subnets = await subnets_by_id(session, key, vpc, await _kept(session, config, vpc.id, kind))
    else:
        return []

    if zones and kind == "private" and (empty := sorted(set(zones) - set(zones_of(subnets)))):
        message = f"There is no private subnet in {listed(empty)}. Choose zones that have one"
        raise refusal("availability_zones", f"{message}: {listed(zones_of(subnets))}.")
    return [subnet for subnet in subnets if not zones or subnet.zone in zones]


async def _kept(
    session: Session, config: NetworkConfig, vpc_id: str, kind: SubnetClass
) -> Sequence[str]:
    """Keeps the subnets that matched at first, because a change would replace every node group."""
    key, selector = source_of(config, kind), (vpc_id, kind, config.subnet_pattern(kind))
    # Public subnets are only exported, so they may change.
    earlier = None if kind == "public" else await session.choices.recall("subnets", *selector)
    if earlier is None:
        ids = sorted(await _match(session, config, vpc_id, kind))
    else:
        lookup = aws.ec2.get_subnets_output
        every, matching = await together(
            session.get(key, lookup, filters=by(vpc_id=vpc_id, **name))
            for name in ({}, {"Name": config.subnet_pattern(kind)})
        )
        ids = sorted(set(earlier.split()) & set(every.ids))
        if config.availability_zones and await session.choices.are_not_stored():
            # The state shows only subnets in the cluster's zones, but the choice covers all zones.
            in_zones = by(vpc_id=vpc_id, availability_zone=list(config.availability_zones))
            used = await session.get(key, lookup, filters=in_zones)
            ids = sorted({*ids, *set(matching.ids) - set(used.ids)})
        if changed := sorted(set(matching.ids) ^ set(ids)):
            session.advise(
                key,
                f"The pattern's matches have changed ({listed(changed)}), but the cluster keeps "
                "its own subnets. To move the cluster, change this pattern or set "
                f"{ID_KEYS[kind]}.",
            )
    if kind != "public":
        session.choices.keep(" ".join(ids), "subnets", *selector)
    return ids


async def _match(
    session: Session, config: NetworkConfig, vpc_id: str, kind: SubnetClass
) -> Sequence[str]:
    key, pattern = source_of(config, kind), config.subnet_pattern(kind)
    lookup = aws.ec2.get_subnets_output
    ids = (await session.get(key, lookup, filters=by(vpc_id=vpc_id, Name=pattern))).ids
    overridden = config.subnet_lookup_overrides.is_set(kind)
    if ids or not (overridden or kind == "private"):
        return ids
    others = (await session.get(key, lookup, filters=by(vpc_id=vpc_id))).ids
    names = await _names(session, key, aws.ec2.get_subnet_output, others)
    by_id = f", or set {ID_KEYS[kind]}" if kind in ID_KEYS else ""
    raise refusal(
        key,
        f'No subnet in {vpc_id} matches the Name "{pattern}"{_origin(config, overridden)}. The VPC '
        f"has: {names}. Set this key to a pattern that matches the right subnets{by_id}.",
    )


async def chosen_subnets(
    session: Session, key: str, network: Network, ids: Any
) -> Sequence[Subnet]:
    """The subnets that a group or profile names, or else the private subnets."""
    return network.private if ids is None else await subnets_by_id(session, key, network.vpc, ids)


async def subnets_by_id(session: Session, key: str, vpc: Vpc, ids: Any) -> list[Subnet]:
    """The subnets, sorted by zone. An Output of a whole list stays one entry: see `ids_of`."""
    if is_deferred([ids, vpc.id]):
        return [Subnet(each) for each in ids] if type(ids) is list else [Subnet(ids)]

    async def describe(subnet_id: str) -> Subnet:
        subnet = await session.find(key, aws.ec2.get_subnet_output, id=subnet_id)
        if subnet is None:
            raise refusal(
                key, f"{subnet_id} does not exist in this account and region. Correct it."
            )
        if subnet.vpc_id != vpc.id:
            raise refusal(
                key, f"{subnet_id} is in {subnet.vpc_id}. Use a subnet of the VPC {vpc.id}."
            )
        return Subnet(
            subnet.id,
            subnet.availability_zone,
            subnet.availability_zone_id,
            bool(subnet.ipv6_cidr_block and subnet.assign_ipv6_address_on_creation),
            subnet.available_ip_address_count,
            bool(subnet.map_public_ip_on_launch),
        )

    subnets = await together(map(describe, ids))
    return sorted(subnets, key=lambda subnet: (subnet.zone, str(subnet.id)))


def _checked_later(
    session: Session, key: str, vpc: Vpc, ids: Any, position: int, zones: Sequence[str]
) -> Input[str]:
    """A subnet ID that resolves only after its zone and VPC are found to match the config."""

    def pick(resolved: list[str]) -> str:
        if len(resolved) != len(zones):
            message = f"has {len(resolved)} subnets for {len(zones)} availability_zones."
            raise refusal(key, f"{message} Give one subnet for each zone, in the same order.")
        return resolved[position]

    def check(found: list[Any]) -> str:
        subnet, vpc_id = found
        if (subnet.availability_zone, subnet.vpc_id) != (zones[position], vpc_id):
            raise refusal(
                key,
                f"{subnet.id} is in {subnet.availability_zone} of {subnet.vpc_id}, but should be "
                f"in {zones[position]} of {vpc_id}. Give that VPC's subnets in the order of "
                "availability_zones.",
            )
        return subnet.id

    subnet_id = ids[position] if type(ids) is list else ids.apply(pick)
    subnet = aws.ec2.get_subnet_output(id=subnet_id, opts=session.options)
    return Output.all(subnet, vpc.id).apply(check)
