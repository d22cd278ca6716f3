"""The checks that need the results of several lookups, and so run after all of them."""

from dataclasses import replace

from energon.config.cluster import ClusterConfig
from energon.config.compute.managed_groups import Managed
from energon.config.foundation.versions import is_older
from energon.config.platform.addon_kinds import VPC_CNI
from energon.config.platform.controllers import EFA_PLUGIN, GPU_PLUGIN
from energon.config.platform.gitops.release_rules import clashes_with
from energon.lookups.edits.key_changes import key_change_problems
from energon.lookups.facts import Facts
from energon.lookups.foundation import quotas
from energon.lookups.foundation.egress_gaps import gap_problems
from energon.lookups.foundation.fips import fips_problems
from energon.lookups.foundation.network import source_of, zones_of
from energon.lookups.framework.own_names import queue_name
from energon.lookups.framework.session import Session, unless_sampled
from energon.lookups.platform.addon_needs import need_problems

_CNI_WITH_EFA_ONLY = "v1.18.5"
_MONITORING_AGENT = "eks-node-monitoring-agent"


def check_facts(session: Session, config: ClusterConfig, facts: Facts) -> None:
    session.report(key_change_problems(config, facts.state, facts.keys))
    session.report(quotas.key_policy_problems(config, facts.place))
    session.report(quotas.compute_problems(config, facts.network, facts.nodes, facts.pools))
    session.report(quotas.karpenter_policy_problems(config, facts.place))
    session.report(quotas.choice_problems(config, facts.choices))
    session.report(gap_problems(config, facts))
    _check_mirrors(session, config, facts)
    if config.helm_releases:
        plugins = [each for each in facts.controllers if each not in config.controllers]
        session.report(clashes_with(config, plugins))
    _check_overrides(session, config, facts)
    _check_addons(session, config, facts)
    if config.fips:
        session.report(fips_problems(config, facts.place, facts.nodes, facts.pools))
    _check_what_groups_need(session, config, facts)


def _check_mirrors(session: Session, config: ClusterConfig, facts: Facts) -> None:
    """Only the lookups can tell whether a device plugin is installed."""
    if not config.has_own_nodes:
        return
    mirrored = config.chart_repositories.keys() - {r.chart for r in config.helm_releases.values()}
    for plugin, devices in ((GPU_PLUGIN, "NVIDIA GPUs"), (EFA_PLUGIN, "EFA")):
        if facts.controllers and plugin.chart in mirrored and plugin not in facts.controllers:
            message = f"has no effect, because no node group or pool has {devices}. Remove it."
            session.warn(f"chart_repositories.{plugin.chart}", message)
    for key in ["image_registry", *["chart_repositories"] * (not config.helm_releases)]:
        if config.is_set(key) and not facts.controllers:
            session.warn(
                key, "has no effect, because no chart of Energon's is installed. Remove it."
            )


def _check_overrides(session: Session, config: ClusterConfig, facts: Facts) -> None:
    """The lookups decide some of the values that Energon gives charts and add-ons."""
    if not config.overrides_values:
        return
    from energon.config.platform.claims import Found
    from energon.config.platform.overrides import clashes

    place = facts.place
    closed = "vpc_options.nat_gateways" if config.create_vpc else source_of(config, "private")
    found = Found(
        is_new=facts.live is None,
        queue=queue_name(config, place, "karpenter"),
        pod_subnets_key=source_of(config, "container") if facts.pod_network.subnets else "",
        closed_subnets_key=closed if facts.reach.is_closed else "",
        is_govcloud=place.partition == "aws-us-gov",
    )
    known = set(clashes(config))
    # Offline, pod subnets that the config does not name come from the sample account.
    is_named = config.create_vpc or config.is_set(found.pod_subnets_key)
    sure = set(clashes(config, found if is_named else replace(found, pod_subnets_key="")))
    new = (each for each in clashes(config, found) if each not in known)
    session.report(each if each in sure else unless_sampled(each) for each in new)


def _check_addons(session: Session, config: ClusterConfig, facts: Facts) -> None:
    is_new = not (facts.live or config.adopted)
    session.report(need_problems(config, facts.addon_versions, is_new))
    for name, addon in config.installed_addons.items():
        if addon.configuration_values and session.checks("addon_settings"):
            from energon.lookups.platform.addon_fit import fit_problems

            key = f"addons.{name}.configuration_values"
            session.report(each.under(key) for each in fit_problems(config, facts.place, name))
    subnets = [subnet for each in (*facts.nodes, *facts.pools) for subnet in each.subnets]
    subnets += facts.network.private if config.has_karpenter or config.is_auto_mode else ()
    if config.eks_gp3_volume_binding_mode == "Immediate" and len(zones_of(subnets)) > 1:
        session.advise(
            "eks_gp3_volume_binding_mode",
            "is Immediate, so each volume gets a zone before its pod is placed. A pod stays "
            "pending if its volumes are in different zones, or in a zone where it cannot run. Use "
            "WaitForFirstConsumer.",
        )


def _check_what_groups_need(session: Session, config: ClusterConfig, facts: Facts) -> None:
    cni = facts.addon_versions.get(VPC_CNI, _CNI_WITH_EFA_ONLY)
    for nodes in facts.nodes:
        group = nodes.group
        has_efa_only = any(each["interface_type"] == "efa-only" for each in nodes.efa_interfaces)
        if has_efa_only and is_older(cni, _CNI_WITH_EFA_ONLY):
            session.refuse(
                f"addons.{VPC_CNI}.addon_version",
                f"{cni} cannot run on the EFA-only interfaces of {group.path}. Use "
                f"{_CNI_WITH_EFA_ONLY} or later, or set {group.key('enable_efa_only')} to false.",
            )
        repair = group.settings.node_repair_config if isinstance(group, Managed) else None
        overrides = repair.node_repair_config_overrides if repair else []
        needs_agent = any(each.node_monitoring_condition != "Ready" for each in overrides)
        if needs_agent and _MONITORING_AGENT not in config.installed_addons:
            session.advise(
                group.key("node_repair_config.node_repair_config_overrides"),
                f"names conditions that only {_MONITORING_AGENT} reports. Add that add-on to "
                "addons, unless the cluster has the agent.",
            )
