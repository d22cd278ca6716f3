"""Plans the VPC of `create_vpc`. All but its IDs is known before it exists, for the checks."""

from collections.abc import Awaitable, Sequence
from ipaddress import IPv4Network
from typing import get_args

import pulumi_aws as aws

from energon.config.cluster import ClusterConfig
from energon.config.foundation.network import ZONES_WITHOUT_EKS, NetworkConfig
from energon.config.foundation.new_vpc import MOST_ZONES, SubnetClass
from energon.config.framework.problems import listed
from energon.lookups.foundation.network import (
    Network,
    PlannedSubnet,
    Subnet,
    Vpc,
    VpcPlan,
    endpoint_service_name,
    zones_of,
)
from energon.lookups.foundation.reach import services_to_connect
from energon.lookups.framework.engine import is_assumed_region
from energon.lookups.framework.session import Session, by, refusal, together
from energon.lookups.framework.state import Deployed
from energon.resource_types import SUBNET, VPC, VPC_ENDPOINT

_RESERVED_BY_AWS = 5


def deployed_vpc(session: Session) -> Deployed | None:
    """The VPC that an earlier update created in this account and region."""
    here = (session.place.account_id, session.place.region)
    return next((each for each in session.state.of_type(VPC) if each.place == here), None)


async def plan_network(session: Session, config: ClusterConfig) -> Network:
    options, zones = config.vpc_options, await _choose_zones(session, config)
    if options.has_endpoints and session.place.partition == "aws-cn":
        raise refusal(
            _endpoints_key(config),
            "needs interface endpoints, whose names in China Energon does not know. Remove it, or "
            "create the VPC yourself.",
        )

    def subnets_of(kind: SubnetClass) -> list[Subnet]:
        return [
            Subnet(
                session.later.output(kind, zone),
                zone,
                zone_id,
                gives_ipv6_addresses=config.ip_family == "ipv6",
                free_addresses=IPv4Network(cidr).num_addresses - _RESERVED_BY_AWS,
                planned=PlannedSubnet(cidr, is_closed=options.is_closed),
            )
            for (zone, zone_id), cidr in zip(
                zones.items(), options.subnet_ranges(kind), strict=False
            )
        ]

    existing = deployed_vpc(session)
    if existing:
        _check_ranges_are_free(session, config, list(zones))
    elif not config.endpoint_public_access:
        session.advise(
            "endpoint_public_access",
            "is false, and nothing outside the new VPC can reach the private endpoint, so Pulumi "
            "will stop before it installs anything in Kubernetes. Set it to true, with your "
            "addresses in endpoint_public_access_cidrs, or connect the VPC and update again.",
        )
    vpc = Vpc(
        session.later.output("vpc", "id"),
        session.later.output("vpc", "arn"),
        list(filter(None, [options.cidr, options.pod_cidr])),
        deployed_id=existing and existing.id,
    )
    services = services_to_connect(config, session.place) if options.has_endpoints else {"s3"}
    endpoints = {each: session.later.output("endpoint", each) for each in sorted(services)}
    private, plan = subnets_of("private"), VpcPlan(endpoints, session.later)
    return Network(vpc, private, private, subnets_of("public"), subnets_of("container"), plan)


def _endpoints_key(config: NetworkConfig) -> str:
    """The key that asks for interface endpoints."""
    return "vpc_options.endpoints" if config.vpc_options.endpoints else "vpc_options.nat_gateways"


async def check_new_endpoints(
    session: Session, config: NetworkConfig, found: Awaitable[Network]
) -> None:
    """A region may offer no interface endpoint for a service, or offer it only in some zones."""
    network, key, region = await found, _endpoints_key(config), session.place.region
    if not (network.plan and session.checks_directly("vpc_endpoints")):
        return
    deployed = {each.outputs.get("serviceName") for each in session.state.of_type(VPC_ENDPOINT)}

    async def check(service: str) -> None:
        name, operation = endpoint_service_name(region, service), "describe_vpc_endpoint_services"
        if service == "s3" or name in deployed:
            return
        with session.skippable("vpc_endpoints") as skip:
            answer = await session.find_directly(skip, "ec2", operation, ServiceNames=[name])
        need = f"needs a VPC endpoint for {service}, which {region}"
        if answer is None:
            session.refuse(key, f"{need} does not offer. Remove this key, or use another region.")
            return
        # The provider's own lookup allows for an answer from GovCloud that has no details.
        details = answer.get("ServiceDetails") or ()
        zones = sorted({zone for each in details for zone in each.get("AvailabilityZones", ())})
        if zones and not set(zones_of(network.private)) <= set(zones):
            fix = "Remove this key, or for a new VPC choose those zones with availability_zones."
            session.refuse(key, f"{need} offers only in {listed(zones)}. {fix}")

    await together(map(check, network.plan.endpoint_ids))


def _check_ranges_are_free(session: Session, config: NetworkConfig, zones: Sequence[str]) -> None:
    """After a failed first update. Pulumi creates a new subnet before it deletes the old one."""
    owners = {
        cidr: zone
        for kind in get_args(SubnetClass)
        for cidr, zone in zip(config.vpc_options.subnet_ranges(kind), zones, strict=False)
    }
    for each in () if session.state.cluster else session.state.of_type(SUBNET):
        cidr, zone = each.outputs["cidrBlock"], each.outputs["availabilityZone"]
        if owners.get(cidr, zone) != zone:
            raise refusal(
                "availability_zones",
                f"would move {cidr} from {zone} to {owners[cidr]}, and EC2 refuses two subnets "
                "with one range. Undo the change, or run `energon destroy` first.",
            )


async def _choose_zones(session: Session, config: NetworkConfig) -> dict[str, str]:
    """Each zone's ID, sorted by the zone's name."""
    key, region = "availability_zones", session.place.region
    # Local Zones and Wavelength Zones need an opt-in, and EKS runs no control plane in them.
    ordinary = by(opt_in_status="opt-in-not-required")
    found = await session.get(key, aws.get_availability_zones_output, filters=ordinary)
    ids = dict(zip(found.names, found.zone_ids, strict=True))
    usable = sorted(zone for zone in ids if ids[zone] not in ZONES_WITHOUT_EKS)

    given = config.availability_zones or []
    # An offline plan of a stack that names no region knows nothing of the user's zones.
    judged = [zone for zone in given if zone in ids or not is_assumed_region(region)]
    if unusable := [zone for zone in judged if zone not in usable]:
        message = f"has {listed(unusable)}, where EKS cannot run a cluster of {region}."
        raise refusal(key, f"{message} Choose among {listed(usable)}.")
    zones = sorted(given or await _earlier_zones(session) or usable[:MOST_ZONES])
    if len(zones) < 2:
        message = f"needs two zones that EKS supports, but {region} has {len(zones)}."
        raise refusal("create_vpc", f"{message} Use another region.")
    session.choices.keep(" ".join(zones), "zones")
    return {zone: ids.get(zone, "") for zone in zones}


async def _earlier_zones(session: Session) -> Sequence[str]:
    if stored := await session.choices.recall("zones"):
        return stored.split()
    # A renamed cluster has no stored choices yet, but it keeps the VPC.
    has_subnets = session.state.cluster and deployed_vpc(session)
    subnets = session.state.of_type(SUBNET) if has_subnets else []
    return list({each.outputs["availabilityZone"] for each in subnets})
