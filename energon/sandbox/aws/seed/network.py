"""VPCs, with their subnets, routes, endpoints and security groups."""

from contextlib import AbstractContextManager
from typing import Any
from unittest.mock import patch

from moto.ec2.models.availability_zones_and_regions import Zone
from moto.ec2.models.instance_types import INSTANCE_TYPE_OFFERINGS, INSTANCE_TYPES

from energon.offline.account import Subnet, Vpc
from energon.sandbox.aws.backends import Backends


def seed_vpc(backends: Backends, vpc: Vpc) -> None:
    ec2 = backends.ec2
    primary_block, *other_blocks = vpc.cidr_blocks
    with _next_id("vpcs.random_vpc_id", vpc.id):
        made = ec2.create_vpc(primary_block)
    _name(made, vpc.name)
    made.enable_dns_hostnames = vpc.dns_hostnames
    for block in other_blocks:
        ec2.associate_vpc_cidr_block(vpc.id, block, False)
    if vpc.ipv6_cidr_block:
        with _next_id("vpcs.random_ipv6_cidr", vpc.ipv6_cidr_block):
            ec2.associate_vpc_cidr_block(vpc.id, "", True)

    subnets = [_seed_subnet(backends, vpc, subnet) for subnet in vpc.subnets]
    tables = _seed_routes(ec2, vpc)
    for subnet, made_subnet in zip(vpc.subnets, subnets, strict=True):
        shortfall = subnet.available_addresses - made_subnet.available_ip_address_count
        made_subnet._available_ip_addresses += shortfall

    for endpoint in vpc.endpoints:
        service = f"com.amazonaws.{backends.region}.{endpoint.service}"
        kind = endpoint.kind
        routed = tables if kind == "Gateway" else []
        with _next_id("vpcs.random_vpc_ep_id", endpoint.id):
            made = ec2.create_vpc_endpoint(
                vpc.id, service, kind, None, routed, private_dns_enabled=kind == "Interface"
            )
        _name(made, endpoint.name)
    for group_id in vpc.security_group_ids:
        with _next_id("security_groups.random_security_group_id", group_id):
            ec2.create_security_group(f"existing-{group_id}", "Made before the stack", vpc.id)


def seed_offerings(backends: Backends, lacking: dict[str, list[str]]) -> None:
    """moto lists no offerings in some regions, such as GovCloud's. There, as in an offline plan,
    each zone offers every instance type that the account does not say it lacks."""
    by_zone = INSTANCE_TYPE_OFFERINGS["availability-zone"]
    if backends.region not in by_zone:
        by_zone[backends.region] = [
            {"InstanceType": name, "Location": zone.name, "LocationType": "availability-zone"}
            for zone in backends.ec2.describe_availability_zones()
            for name in INSTANCE_TYPES
        ]
    describe = backends.ec2.describe_instance_type_offerings
    backends.ec2.describe_instance_type_offerings = lambda *arguments, **named: [
        offering
        for offering in describe(*arguments, **named)
        if offering["InstanceType"] not in lacking.get(offering["Location"], [])
    ]


def _seed_subnet(backends: Backends, vpc: Vpc, subnet: Subnet) -> Any:
    ec2 = backends.ec2
    # Each account maps zone names to zone IDs in its own way.
    zones = {zone.name: zone for zone in ec2.describe_availability_zones()}
    zones[subnet.zone] = Zone(subnet.zone, backends.region, subnet.zone_id)
    ec2.zones = {backends.region: list(zones.values())}
    with (
        _next_id("subnets.random_subnet_id", subnet.id),
        patch("moto.ec2.models.subnets.RegionsAndZonesBackend.zones", ec2.zones),
    ):
        made = ec2.create_subnet(vpc.id, subnet.cidr_block, subnet.ipv6_cidr_block, subnet.zone)
    _name(made, subnet.name)
    made.map_public_ip_on_launch = subnet.default_route == "internet"
    made.assign_ipv6_address_on_creation = subnet.ipv6_cidr_block is not None
    return made


def _seed_routes(ec2: Any, vpc: Vpc) -> list[str]:
    tables: dict[tuple[str, ...], str] = {}
    for subnet in vpc.subnets:
        kind = subnet.default_route
        way = (kind, *subnet.nat_addresses) if kind == "nat" else (kind,)
        if way not in tables:
            tables[way] = ec2.create_route_table(vpc.id).id
            if kind != "none":
                ec2.create_route(tables[way], "0.0.0.0/0", **_gateway(ec2, vpc, subnet))
        ec2.associate_route_table(tables[way], subnet_id=subnet.id)
    return list(tables.values())


def _nat_gateway(ec2: Any, subnet: Subnet) -> str:
    gateway = ec2.create_nat_gateway(subnet.id, None)
    # Without a mode, the provider reads none of the addresses.
    gateway.availability_mode = "zonal"
    (interface,) = gateway.address_set
    allocated = [ec2.allocate_address("vpc", address) for address in subnet.nat_addresses]
    # moto gives a gateway only one address, and does not mark it as the primary one.
    gateway.address_set = [
        interface
        | {
            "allocationId": each.allocation_id,
            "publicIp": each.public_ip,
            "isPrimary": not position,
        }
        for position, each in enumerate(allocated)
    ] or [interface]
    return gateway.id


def _gateway(ec2: Any, vpc: Vpc, subnet: Subnet) -> dict[str, str]:
    if subnet.default_route == "nat":
        return {"nat_gateway_id": _nat_gateway(ec2, subnet)}
    if subnet.default_route == "transit":
        return {"transit_gateway_id": ec2.create_transit_gateway("", {}, []).id}
    gateway = ec2.create_internet_gateway()
    ec2.attach_internet_gateway(gateway.id, vpc.id)
    return {"gateway_id": gateway.id}


def _next_id(generator: str, value: str) -> AbstractContextManager[object]:
    return patch(f"moto.ec2.models.{generator}", lambda: value)


def _name(resource: Any, name: str) -> None:
    if name:
        resource.add_tag("Name", name)
