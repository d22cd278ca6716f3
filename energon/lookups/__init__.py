"""Everything that Energon asks AWS, and checks, before it declares a resource."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pulumi

from energon.config.layout import Layout
from energon.config.problems import ConfigError, Problem, settle
from energon.lookups.access import find_foreign_entries
from energon.lookups.addons import find_addon_versions
from energon.lookups.live import find_live_cluster
from energon.lookups.network import Network, find_network
from energon.lookups.nodes import Nodes, find_nodes
from energon.lookups.okta import find_client_secret
from energon.lookups.place import find_place
from energon.lookups.pools import Pool, find_pool
from energon.lookups.session import Session, together, wait_for
from energon.policies.document import Place


@dataclass(frozen=True)
class Facts:
    place: Place
    network: Network
    nodes: Sequence[Nodes]
    pools: Sequence[Pool]
    addon_versions: Mapping[str, str]
    foreign_entries: frozenset[str]
    okta_client_secret: pulumi.Output[str] | None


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
    await together([live, network, nodes, pools, addons, entries, secret])

    return Facts(
        place,
        network.result(),
        nodes.result(),
        pools.result(),
        addons.result(),
        entries.result(),
        secret.result(),
    )
