"""Where each subnet's default route leads."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

import pulumi_aws as aws

from energon.config.foundation.network import DEFAULT_ROUTES
from energon.lookups.foundation.network import Subnet, Vpc
from energon.lookups.framework.session import Session, by, together

WayOut = Literal["gateway", "internet", "none"]
"""`gateway` is NAT, a transit gateway or an appliance. `internet` needs a public address."""

PLANNED_TABLE = "planned"
"""Stands for the ID of any private route table that `create_vpc` makes."""


class Route(NamedTuple):
    way: WayOut
    table_id: str
    nat_gateway_id: str = ""


async def find_routes(session: Session, vpc: Vpc, subnets: Iterable[Subnet]) -> dict[Subnet, Route]:
    """Leaves out the subnets that cannot be looked up yet."""
    subnets = list(subnets)
    planned = {
        subnet: Route("none" if subnet.planned.is_closed else "gateway", PLANNED_TABLE)
        for subnet in subnets
        if subnet.planned
    }
    known = [subnet for subnet in subnets if subnet.is_known and session.checks("routes")]
    found = await together(_route(session, str(vpc.id), str(subnet.id)) for subnet in known)
    return planned | dict(zip(known, found, strict=True))


def going_out_by(way: WayOut, routes: Mapping[Subnet, Route]) -> list[Subnet]:
    return [subnet for subnet, route in routes.items() if route.way == way]


async def _route(session: Session, vpc_id: str, subnet_id: str) -> Route:
    lookup = aws.ec2.get_route_table_output
    with session.skippable("routes") as key:
        table = await session.find(key, lookup, subnet_id=subnet_id) or await session.get(
            key, lookup, vpc_id=vpc_id, filters=by(**{"association.main": "true"})
        )
    for route in table.routes or []:
        if route.cidr_block in DEFAULT_ROUTES:
            is_public = (route.gateway_id or "").startswith("igw-")
            way = "internet" if is_public else "gateway"
            return Route(way, table.id, route.nat_gateway_id or "")
    return Route("none", table.id)
