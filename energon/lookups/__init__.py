"""The lookups and checks that run before Energon declares any resource."""

import asyncio
from collections.abc import Awaitable, Sequence
from dataclasses import replace

import pulumi
import pulumi_aws as aws

from energon.config.cluster import ClusterConfig
from energon.config.framework.problems import ConfigError, Problem, listed, refuse, settle
from energon.lookups.compute.capacity import address_problems, control_plane_problems
from energon.lookups.compute.fargate import find_profiles
from energon.lookups.compute.groups import find_nodes
from energon.lookups.compute.nodes import DEVICE_PLUGINS, Nodes
from energon.lookups.compute.pod_slots import pod_slot_problems
from energon.lookups.compute.pools import find_pool
from energon.lookups.compute.sizes import find_sizes
from energon.lookups.data.guard import guard_data
from energon.lookups.edits.capabilities import capability_problems
from energon.lookups.edits.credential_moves import move_problems
from energon.lookups.edits.karpenter_role import node_role_problems
from energon.lookups.edits.kept_settings import kept_setting_problems
from energon.lookups.edits.rollback import find_control_plane_version
from energon.lookups.edits.transitions import check_transition
from energon.lookups.edits.vpc_changes import vpc_change_problems
from energon.lookups.facts import Facts
from energon.lookups.final_checks import check_facts
from energon.lookups.foundation.access import find_foreign_entries
from energon.lookups.foundation.egress import find_egress
from energon.lookups.foundation.existing_vpc import find_network
from energon.lookups.foundation.fips import check_provider
from energon.lookups.foundation.karpenter_keys import check_karpenter_keys
from energon.lookups.foundation.key_policies import check_key_policies
from energon.lookups.foundation.keys import find_keys
from energon.lookups.foundation.live import LiveCluster, find_live_cluster
from energon.lookups.foundation.names import check_leftovers, check_names, check_production
from energon.lookups.foundation.network import Network, zones_of
from energon.lookups.foundation.new_vpc import check_new_endpoints, plan_network
from energon.lookups.foundation.pod_network import pod_network_of, uncovered_zones
from energon.lookups.foundation.public_endpoint import check_public_endpoint, fetch_gateways_early
from energon.lookups.foundation.ranges import ipv6_problems, overlap_problems
from energon.lookups.foundation.reach import Reach, find_reach, subnets_in_use
from energon.lookups.foundation.references import check_references
from energon.lookups.foundation.rule_counts import rule_problems
from energon.lookups.foundation.service_roles import check_service_roles
from energon.lookups.framework.engine import is_assumed_region, is_offline, wait_for
from energon.lookups.framework.session import Session, both, refusal, together, unless_invented
from energon.lookups.framework.state import StateMarker, read_state
from energon.lookups.framework.stored_choices import read_choices
from energon.lookups.platform.addons import find_addon_versions
from energon.lookups.platform.cni import check_cni
from energon.lookups.platform.dns import find_certificate, find_zone
from energon.lookups.platform.secrets import find_client_secret, find_repository_credentials
from energon.policies.document import Place


def look_up(
    config: ClusterConfig, parent: pulumi.Resource, name: str
) -> tuple[Facts, list[Problem]]:
    """Returns the facts and the warnings, or raises a `ConfigError` that lists every problem."""
    session = Session(parent, config.checks)
    session.report(config.problems())
    marker = StateMarker(name, parent)
    try:
        facts = _checked_facts(session, config, marker)
        warnings = settle(config.judged(session.problems))
    except BaseException:
        session.later.abandon()
        raise
    marker.mark()
    return facts, warnings


def _checked_facts(session: Session, config: ClusterConfig, marker: StateMarker) -> Facts:
    try:
        facts = wait_for(_facts(session, config, marker))
    except ConfigError as refused:
        raise ConfigError([*refused.errors, *config.judged(session.problems)]) from None
    check_facts(session, config, facts)
    return facts


async def _facts(session: Session, config: ClusterConfig, marker: StateMarker) -> Facts:
    # These run first, because without credentials every other lookup would fail in the same way.
    reading, name = read_state(session.parent, marker), config.cluster_custom_name
    session.place, session.state = await both(_find_place(session), reading)
    if config.adopted and not (is_offline() or session.state.has_cluster(name)):
        raise refusal(
            "adopted",
            f"describes a cluster that another tool created, but this stack's state has no cluster "
            f"{name}. Run `energon adopt {name}`. To create a new cluster, remove this key.",
        )
    session.choices = read_choices(session, name)
    session.report(vpc_change_problems(session, config))

    start = asyncio.ensure_future
    live = start(find_live_cluster(session, config))
    network = start((plan_network if config.create_vpc else find_network)(session, config))
    reach = start(_check_network(session, config, network))
    egress = start(find_egress(config, session.place, network, reach))
    nodes = start(
        together(find_nodes(session, config, g, network, egress) for g in config.node_groups)
    )
    pools = start(together(find_pool(session, config, p, network, egress) for p in config.pools))
    profiles = start(find_profiles(session, config, network))
    sizes = start(find_sizes(session, config, live))
    addons = start(find_addon_versions(session, config))
    entries = start(find_foreign_entries(session, config, live))
    secret = start(find_client_secret(session, config))
    logins = start(find_repository_credentials(session, config))
    zone = start(find_zone(session, config, network))
    certificate = start(find_certificate(session, config))
    keys = start(find_keys(session, config))
    data = start(guard_data(session, config, live, network, keys))
    version = start(find_control_plane_version(session, config, live, nodes, pools, addons))
    found = [live, network, nodes, pools, profiles, addons, entries, secret, zone, certificate]
    checks = [
        logins,
        check_service_roles(session, config),
        check_karpenter_keys(session, config),
        check_provider(session, config),
        fetch_gateways_early(session, config),
        check_new_endpoints(session, config, network),
        check_references(session, config, live, network),
        check_transition(session, config, live, network),
        check_names(session, config, live),
        check_leftovers(session, config),
        check_key_policies(session, config, keys),
        check_production(session, config),
        _check_capacity(session, config, live, network, nodes),
        _check_edits(session, config, nodes),
        check_cni(session, config, live, network, nodes, pools),
    ]
    await together([*found, sizes, reach, egress, data, version, *checks])

    labels = {label for each in (*nodes.result(), *pools.result()) for label in each.labels}
    plugins = [plugin for label, plugin in DEVICE_PLUGINS.items() if label in labels]
    return Facts(
        place=session.place,
        live=live.result(),
        control_plane_version=version.result(),
        network=network.result(),
        reach=reach.result(),
        egress=egress.result(),
        pod_network=pod_network_of(config, network.result()),
        nodes=[replace(each, control_plane_version=version.result()) for each in nodes.result()],
        sizes=sizes.result(),
        pools=pools.result(),
        profiles=profiles.result(),
        addon_versions=addons.result(),
        foreign_entries=entries.result(),
        okta_client_secret=secret.result(),
        repository_credentials=logins.result(),
        zone=zone.result(),
        certificate_arn=certificate.result(),
        choices=session.choices.to_store,
        state=session.state,
        data=data.result(),
        keys=keys.result(),
        controllers=[*config.controllers, *plugins],
    )


async def _find_place(session: Session) -> Place:
    partition, region, caller = await asyncio.gather(
        session.get("aws:region", aws.get_partition_output),
        session.get("aws:region", aws.get_region_output),
        session.get("aws:region", aws.get_caller_identity_output),
    )
    return Place(partition.partition, partition.dns_suffix, region.region, caller.account_id)


async def _check_capacity(
    session: Session,
    config: ClusterConfig,
    live: Awaitable[LiveCluster | None],
    found: Awaitable[Network],
    nodes: Awaitable[Sequence[Nodes]],
) -> None:
    network, is_new = await found, not (await live or config.adopted)
    session.report(control_plane_problems(config, network, is_new))
    pod_network = pod_network_of(config, network)
    session.report(pod_slot_problems(config, await nodes, pod_network, is_new))
    if is_new and session.checks("free_addresses"):
        problems = address_problems(config, await nodes, pod_network)
        session.report(unless_invented(problems, config.create_vpc))


async def _check_edits(
    session: Session, config: ClusterConfig, nodes: Awaitable[Sequence[Nodes]]
) -> None:
    groups, state = await nodes, session.state
    session.report(move_problems(config, state, any(each.is_windows for each in groups)))
    session.report(node_role_problems(config, state))
    session.report(capability_problems(config, session.place, state))
    session.report(kept_setting_problems(config, state, groups))


async def _check_network(
    session: Session, config: ClusterConfig, found: Awaitable[Network]
) -> Reach:
    network = await found
    session.report(unless_invented(overlap_problems(config, network.vpc), config.create_vpc))
    session.report(rule_problems(config, network.vpc))
    if config.has_karpenter:
        session.report(uncovered_zones(config, network, network.private))
    zones, efs_zone = zones_of(network.private), config.efs_availability_zone_name
    if config.enable_efs and efs_zone and efs_zone not in zones:
        message = (
            f"{efs_zone} has no private subnet for a mount target. Use one of {listed(zones)}."
        )
        region = session.place.region
        is_elsewhere = not (efs_zone.startswith(region) or is_assumed_region(region))
        is_certain = is_elsewhere or bool(config.availability_zones)
        session.report(unless_invented([refuse("efs_availability_zone_name", message)], is_certain))

    used = await subnets_in_use(session, config, network)
    session.report(ipv6_problems(config, [*used, *network.control_plane]))
    reach, _ = await both(
        find_reach(session, config, network, used),
        check_public_endpoint(session, config, network.vpc, used),
    )
    return reach
