"""Checks that nodes which have only the public endpoint are among the addresses that it admits."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, collapse_addresses

import pulumi_aws as aws

from energon.config.cluster import ClusterConfig
from energon.config.framework.problems import advise, listed, refuse
from energon.config.framework.schemas import table
from energon.lookups.foundation.existing_vpc import find_vpc
from energon.lookups.foundation.network import Subnet, Vpc
from energon.lookups.foundation.routes import Route, find_routes, going_out_by
from energon.lookups.framework.engine import is_sample_account
from energon.lookups.framework.session import Session, by, together, unless_invented

_KEY = "endpoint_public_access_cidrs"
_CAUSE = "endpoint_private_access is false, so nodes must join through the public endpoint."
_OR_PRIVATE = "or set endpoint_private_access to true"
_NOT_EC2 = (
    f"holds no address of EC2's, so it cannot admit the nodes' NAT gateways. {_CAUSE} Add their "
    f"addresses, {_OR_PRIVATE}. If they are your company's own addresses, give them as "
    "nat_addresses in an account file (--account), or add nat_addresses to skip_checks."
)


def _ranges_to_check(config: ClusterConfig) -> list[IPv4Network]:
    """Empty if nodes do not depend on the public endpoint's ranges."""
    ranges = list(collapse_addresses(map(IPv4Network, config.endpoint_public_access_cidrs or ())))
    is_open = not ranges or ranges[0].prefixlen == 0
    is_skipped = config.endpoint_private_access or is_open or not config.checks("nat_addresses")
    return [] if is_skipped else ranges


async def fetch_gateways_early(session: Session, config: ClusterConfig) -> None:
    """Describes the VPC's NAT gateways while its subnets and routes are still being looked up.
    The session keeps the answers, so the check below does not have to wait for them."""
    is_looked_up = isinstance(config.vpc_id, str | None) and not config.create_vpc
    if not (_ranges_to_check(config) and is_looked_up):
        return
    vpc = await find_vpc(session, config)
    if gateways := await session.attempt(aws.ec2.get_nat_gateways_output, vpc_id=vpc.id):
        await together(_addresses(session, each) for each in gateways.ids or ())


async def check_public_endpoint(
    session: Session, config: ClusterConfig, vpc: Vpc, subnets: Sequence[Subnet]
) -> None:
    if not (ranges := _ranges_to_check(config)):
        return
    if config.create_vpc:
        message = "cannot admit the nodes, because AWS chooses the new NAT gateways' addresses."
        session.refuse(_KEY, f"{message} {_CAUSE} Remove this key, {_OR_PRIVATE}.")
        return
    routes = await find_routes(session, vpc, subnets)
    gateways = sorted({route.nat_gateway_id for route in routes.values()} - {""})
    found = await together(_addresses(session, each) for each in gateways)
    addresses = dict(zip(gateways, found, strict=True))

    if public := [subnet.id for subnet in going_out_by("internet", routes)]:
        message = (
            f"cannot admit the nodes in the public subnets {listed(public, 3)}, because EC2 gives "
            f"each node an arbitrary address. {_CAUSE} Use subnets behind NAT, {_OR_PRIVATE}."
        )
        session.report(unless_invented([refuse(_KEY, message)]))
    known = sorted({address for each, _ in found for address in each})
    if missing := [a for a in known if not any(a in admitted for admitted in ranges)]:
        # The endpoint of an IPv6 cluster is dual-stack, so its nodes may not go through NAT.
        kind = advise if config.ip_family == "ipv6" else refuse
        left_out = (
            f"leaves out {listed((f'{address}/32' for address in missing), 40)}, from which the "
            f"nodes reach the internet through NAT. {_CAUSE} Add what is left out, {_OR_PRIVATE}."
        )
        if is_sample_account() and not _admits_ec2(ranges):
            session.report(kind(_KEY, _NOT_EC2))
        else:
            session.report(unless_invented([kind(_KEY, left_out)]))

    def is_unknown(route: Route | None) -> bool:
        if route is None:
            return True
        return route.way == "gateway" and not addresses.get(route.nat_gateway_id, ([], False))[1]

    unknown = [subnet for subnet in subnets if is_unknown(routes.get(subnet))]
    names = [subnet.id for subnet in unknown if isinstance(subnet.id, str)]
    whose = [f"the nodes in {listed(names, 3) if names else 'your subnets'}"] * bool(unknown)
    whose += ["your hybrid nodes"] * (config.remote_network_config is not None)
    whose += ["IPv6 nodes"] * (config.ip_family == "ipv6")
    if whose:
        session.advise(
            _KEY,
            f"must include the public addresses of {' and of '.join(whose)}, which Energon cannot "
            f"look up. {_CAUSE} Check the ranges yourself, {_OR_PRIVATE}.",
        )


def _admits_ec2(ranges: Sequence[IPv4Network]) -> bool:
    blocks = map(IPv4Network, table("ec2-addresses"))
    return any(block.overlaps(each) for block in blocks for each in ranges)


async def _addresses(session: Session, gateway_id: str) -> tuple[list[IPv4Address], bool]:
    """A NAT gateway's public addresses, and whether they are sure to be all of them."""
    # An account with which a subnet is shared cannot describe the owner's gateways.
    gateway = await session.attempt(aws.ec2.get_nat_gateway_output, id=gateway_id)
    if gateway is None:
        return [], False
    found = [
        gateway.public_ip,
        *(e.public_ip for e in gateway.regional_nat_gateway_addresses or []),
    ]
    # A regional gateway may take further addresses by itself.
    is_whole = "enabled" not in (gateway.auto_scaling_ips, gateway.auto_provision_zones)
    if secondary := sorted(gateway.secondary_allocation_ids or []):
        more = await session.attempt(aws.ec2.get_eips_output, filters=by(allocation_id=secondary))
        found += more.public_ips if more else ()
        is_whole = is_whole and more is not None
    # A private gateway has no public address: its traffic leaves through another network.
    addresses = [IPv4Address(each) for each in found if each]
    return addresses, is_whole and bool(addresses)
