"""Everything that Energon asks AWS, and checks, before it declares a resource."""

import asyncio
from collections.abc import Awaitable, Mapping, Sequence
from dataclasses import dataclass

import pulumi

from energon.config.layout import Layout
from energon.config.problems import ConfigError, Problem, listed, refuse, settle
from energon.lookups.access import find_foreign_entries
from energon.lookups.addons import find_addon_versions
from energon.lookups.dns import Zone, find_certificate, find_zone
from energon.lookups.live import find_live_cluster
from energon.lookups.network import Network, find_network, zones_of
from energon.lookups.nodes import GPU_LABEL, Nodes, find_nodes
from energon.lookups.okta import find_client_secret
from energon.lookups.place import find_place
from energon.lookups.pod_network import PodNetwork, pod_network_of, uncovered_zones
from energon.lookups.pools import Pool, find_pool
from energon.lookups.reach import Reach, find_reach
from energon.lookups.service_roles import check_service_roles
from energon.lookups.session import Session, together, wait_for
from energon.policies.document import Place


@dataclass(frozen=True)
class Facts:
    place: Place
    network: Network
    reach: Reach
    pod_network: PodNetwork
    nodes: Sequence[Nodes]
    pools: Sequence[Pool]
    addon_versions: Mapping[str, str]
    foreign_entries: frozenset[str]
    okta_client_secret: pulumi.Output[str] | None
    zone: Zone | None
    certificate_arn: pulumi.Input[str] | None

    @property
    def needs_gpu_plugin(self) -> bool:
        return any(GPU_LABEL in each.labels for each in (*self.nodes, *self.pools))


def look_up(config: Layout, parent: pulumi.Resource) -> tuple[Facts, list[Problem]]:
    """The facts and the warnings, or a `ConfigError` with everything that is wrong."""
    session = Session(parent)
    session.report(config.problems())
    try:
        facts = wait_for(_facts(session, config))
    except ConfigError as refusal:
        raise ConfigError([*refusal.errors, *session.problems]) from None
    return facts, settle(session.problems)


async def _facts(session: Session, config: Layout) -> Facts:
    # First and alone: without credentials, every other lookup would repeat its failure.
    place = await find_place(session)

    start = asyncio.ensure_future
    live = start(find_live_cluster(session, config))
    network = start(find_network(session, config))
    wanted_pools = config.karpenter_node_pools.items() if config.has_karpenter else ()
    nodes = start(together(find_nodes(session, config, g, network) for g in config.node_groups))
    pools = start(together(find_pool(session, config, *each) for each in wanted_pools))
    addons = start(find_addon_versions(session, config))
    entries = start(find_foreign_entries(session, config, live))
    secret = start(find_client_secret(session, config))
    zone = start(find_zone(session, config, network))
    certificate = start(find_certificate(session, config, place))
    reach = start(_reach(session, config, place, network))
    checks = [check_service_roles(session, config), _check_zones(session, config, network)]
    await together(
        [live, network, reach, nodes, pools, addons, entries, secret, zone, certificate, *checks]
    )

    return Facts(
        place,
        network.result(),
        reach.result(),
        pod_network_of(config, network.result()),
        nodes.result(),
        pools.result(),
        addons.result(),
        entries.result(),
        secret.result(),
        zone.result(),
        certificate.result(),
    )


async def _reach(
    session: Session, config: Layout, place: Place, found: Awaitable[Network]
) -> Reach:
    network = await found
    return await find_reach(session, config, place, network, network.private)


async def _check_zones(session: Session, config: Layout, found: Awaitable[Network]) -> None:
    network = await found
    session.report(uncovered_zones(config, network, network.private))
    zones, efs_zone = zones_of(network.private), config.efs_availability_zone_name
    if config.enable_efs and efs_zone and efs_zone not in zones:
        message = f"{efs_zone} has no private subnet to mount it in. Use one of {listed(zones)}."
        session.report(refuse("efs_availability_zone_name", message))
