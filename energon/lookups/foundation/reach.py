"""Checks that nodes reach AWS and their images: by a route, a proxy, or endpoints and a mirror."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from ipaddress import ip_network
from typing import NamedTuple

import pulumi_aws as aws
from pulumi import Input

from energon.config.cluster import ClusterConfig
from energon.config.foundation.network import FOR_NODES
from energon.config.framework.problems import Problems, advise, listed, refuse
from energon.config.framework.types import literals
from energon.config.platform.addon_kinds import ADDON_KINDS, OBSERVABILITY
from energon.config.platform.controllers import CONTROLLERS
from energon.lookups.foundation.existing_vpc import chosen_subnets
from energon.lookups.foundation.fips_endpoints import private_link_name
from energon.lookups.foundation.network import Network, Subnet, endpoint_service_name, source_of
from energon.lookups.foundation.routes import PLANNED_TABLE, Route, find_routes, going_out_by
from energon.lookups.framework.session import Session, both, by, refusal, together
from energon.policies.document import Place

_KEY = "vpc_endpoint_lookup_overrides"
_SEVERAL = "several"
_FOR_PODS = [name for each in (*CONTROLLERS, *ADDON_KINDS.values()) for name in each.endpoints]
_SERVICES = sorted({*FOR_NODES, *_FOR_PODS, "eks-auth", "ssm", "sts"})
_OPTIONAL = ("acm", "ec2messages", "monitoring", "secretsmanager", "ssmmessages", "wafv2", "xray")
"""No cluster needs their endpoints, but one that exists is used instead of a proxy."""


class _Endpoint(NamedTuple):
    id: Input[str]
    has_private_dns: bool = False
    route_table_ids: Sequence[str] = ()


@dataclass(frozen=True)
class Reach:
    is_closed: bool
    """Some node has neither a route out nor a proxy."""
    public: Sequence[Subnet]
    """The subnets in use whose nodes need a public address."""
    endpoint_ids: Mapping[str, Input[str]]
    """The endpoint of each service for which the VPC has exactly one."""
    closed: Sequence[Subnet]
    """The subnets in use that have no route out."""
    services: frozenset[str]
    """The services that have an endpoint in the VPC."""
    direct: frozenset[str]
    """Those whose endpoint every node is sure to reach, so that they need no proxy."""


async def subnets_in_use(session: Session, config: ClusterConfig, network: Network) -> list[Subnet]:
    """The subnets in which some node or Fargate pod starts."""
    owners = [*config.node_groups, *config.pools]
    choices = [(each.key("subnet_ids"), each.settings.subnet_ids) for each in owners]
    choices += [
        (f"fargate_profiles.{name}.subnet_ids", profile.subnet_ids)
        for name, profile in config.fargate_profiles.items()
    ]
    found = await together(chosen_subnets(session, key, network, ids) for key, ids in choices)
    found += [network.private] * (config.has_karpenter or config.system_is_on_fargate)
    # Auto Mode's built-in pools use the control plane's subnets.
    found += [network.control_plane] * config.is_auto_mode
    return list(dict.fromkeys(subnet for subnets in found for subnet in subnets))


async def find_reach(
    session: Session, config: ClusterConfig, network: Network, subnets: Sequence[Subnet]
) -> Reach:
    routes, endpoints = await both(
        find_routes(session, network.vpc, subnets), _find_endpoints(session, config, network)
    )
    public = going_out_by("internet", routes)
    if stranded := [subnet.id for subnet in public if not subnet.gives_public_addresses]:
        owners = (*config.node_groups, *config.pools)
        keys = (
            o.key("subnet_ids") for o in owners if stranded[0] in literals(o.settings.subnet_ids)
        )
        session.refuse(
            next(keys, source_of(config, "private")),
            "These subnets route to an internet gateway but assign no public addresses, so no node "
            f"in them could join: {listed(stranded)}. Use subnets behind NAT.",
        )
    if closed := going_out_by("none", routes):
        names = listed((subnet.label for subnet in closed), 3)
        session.report(_closed_network_problems(config, session.place, names, endpoints))
    ids = {service: found.id for service, found in endpoints.items() if found.id != _SEVERAL}
    taken = [routes.get(subnet) for subnet in subnets]
    direct = (name for name, each in endpoints.items() if _is_direct(config, network, taken, each))
    is_closed = bool(closed) and not config.proxy
    return Reach(is_closed, public, ids, closed, frozenset(endpoints), frozenset(direct))


def _is_direct(
    config: ClusterConfig, network: Network, routes: Sequence[Route | None], endpoint: _Endpoint
) -> bool:
    if endpoint.has_private_dns:
        return bool(config.lets_out(443, ip_network(literals([*network.vpc.cidr_blocks])[0])))
    # A gateway serves only its own route tables, and is called at the service's public addresses.
    is_routed = all(route and route.table_id in endpoint.route_table_ids for route in routes)
    is_allowed = config.lets_out(443, ip_network("0.0.0.0/0"))
    return bool(endpoint.route_table_ids and is_routed and is_allowed)


async def _find_endpoints(
    session: Session, config: ClusterConfig, network: Network
) -> dict[str, _Endpoint]:
    if network.plan:
        return {
            service: _Endpoint(id_, service != "s3", [PLANNED_TABLE] * (service == "s3"))
            for service, id_ in network.plan.endpoint_ids.items()
        }
    pattern, vpc_id = config.vpc_endpoint_lookup_overrides, network.vpc.id
    if not isinstance(vpc_id, str) or not (pattern or session.checks("vpc_endpoints")):
        return {}

    async def find(service: str, kind: str) -> tuple[str, _Endpoint | None]:
        lookup = aws.ec2.get_vpc_endpoint_output
        name = endpoint_service_name(session.place.region, service)
        filters = by(vpc_id=vpc_id, service_name=[name, f"cn.{name}"], vpc_endpoint_type=kind)
        filters += by(Name=pattern) if pattern else []
        if await session.fails_with("multiple .* match", lookup, filters=filters):
            return service, _Endpoint(_SEVERAL)
        with session.skippable("vpc_endpoints"):
            found = await session.find(_KEY, lookup, filters=filters)
        if found is None:
            return service, None
        return service, _Endpoint(found.id, found.private_dns_enabled, found.route_table_ids or ())

    # The provider cannot list endpoints, so each service is looked up. S3 has two endpoint types.
    services = sorted({*_SERVICES, *_OPTIONAL}) if config.egress_keys else _SERVICES
    if config.fips:
        services = sorted({*services, *_with_fips(session.place, services)})
    wanted = [*((service, "Interface") for service in services), ("s3", "Gateway")]
    found = await together(find(*each) for each in wanted)
    endpoints = {service: endpoint for service, endpoint in found if endpoint}
    if pattern and not endpoints:
        raise refusal(
            _KEY,
            f'No endpoint in {vpc_id} is named "{pattern}". Energon looked at those for '
            f"{', '.join(services)}. Correct the pattern, or remove it to accept any name.",
        )
    return endpoints


def _with_fips(place: Place, services: Iterable[str]) -> set[str]:
    """ECR keeps images' layers in S3, and sends nodes to an address of its own choice for them."""
    return {each if each == "s3" else private_link_name(place, each) for each in services}


def _needed_services(config: ClusterConfig, place: Place) -> set[str]:
    logins = {"sts" if config.needs_irsa(each) else "eks-auth" for each in config.system_namespaces}
    needed = {*FOR_NODES, *logins, *(name for each in config.installed for name in each.endpoints)}
    if not config.fips:
        return needed
    # EKS names the add-ons' images by ECR's ordinary host, and Fluent Bit has no FIPS setting.
    ordinary = {
        *FOR_NODES,
        *([*logins, "logs"] if OBSERVABILITY in config.installed_addons else []),
    }
    return _with_fips(place, needed) | ordinary


def services_to_connect(config: ClusterConfig, place: Place) -> set[str]:
    """The endpoints of a new VPC. Workloads may get their roles through Pod Identity or IRSA."""
    logins = {"eks-auth", *["sts"] * bool(config.enable_irsa)}
    return _needed_services(config, place) | (_with_fips(place, logins) if config.fips else logins)


def _closed_network_problems(
    config: ClusterConfig, place: Place, subnets: str, endpoints: Mapping[str, _Endpoint]
) -> Problems:
    cause = f"There is no default route in {subnets}, so"
    if not config.endpoint_private_access:
        message = f"{cause} nodes can join only through the private endpoint. Set this key to true."
        yield refuse("endpoint_private_access", message)
    if config.proxy:
        return  # egress_gaps.py checks the nodes that cannot use it.
    unseen = "If nodes have another way out, such as a propagated route, add routes to skip_checks."
    unseen = "Or remove vpc_options.nat_gateways." if config.create_vpc else unseen
    missing = sorted(_needed_services(config, place) - set(endpoints))
    if missing and config.checks("vpc_endpoints"):
        yield refuse(
            _KEY,
            f"{cause} nodes need VPC endpoints for {listed(missing, 30)}. Create them, or add "
            f"vpc_endpoints to skip_checks if another VPC shares its endpoints. {unseen}",
        )
    if not config.image_registry and (config.controllers or config.has_efa):
        message = f"{cause} nodes cannot pull the charts' images. Set this key to a mirror of them."
        yield refuse("image_registry", f"{message} {unseen}")
    if config.has_external_dns:
        yield advise("enable_external_dns", f"{cause} ExternalDNS needs a Route 53 VPC endpoint.")
