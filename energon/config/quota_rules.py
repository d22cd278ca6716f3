"""Counts what a config alone adds up to, with Energon's own share, and holds it to the quotas."""

from collections.abc import Sequence

from energon.config.compute.all_groups import AnyGroup
from energon.config.compute.auto_mode import AUTO_NODE_POLICIES
from energon.config.compute.fargate import FARGATE_POLICIES
from energon.config.compute.managed_groups import Managed
from energon.config.foundation import quotas
from energon.config.foundation.access import principal_identity
from energon.config.framework.model import rule
from energon.config.framework.problems import Problems
from energon.config.platform.gitops.releases import key_of_role
from energon.config.resolved import ResolvedConfig

NODE_POLICIES = (
    "AmazonEKSWorkerNodePolicy",
    "AmazonEC2ContainerRegistryPullOnly",
    "AmazonSSMManagedInstanceCore",
)


@rule
def _access_problems(config: ResolvedConfig) -> Problems:
    sizes = {key: len(getattr(config, key)) for key in ("eks_access_entries", "cluster_admins")}
    sizes["teams"] = sum(len(team.principal_arns) for team in config.teams.values())
    yield from quotas.ACCESS_ENTRIES.problems(
        max(sizes, key=sizes.__getitem__),
        access_entries(config),
        "brings the cluster to {} access entries, counting those of its nodes",
        "Let people share roles",
    )
    yield from quotas.POD_IDENTITIES.problems(
        "addons",
        pod_identity_associations(config),
        "brings the cluster to {} Pod Identity associations",
        "Remove some",
    )


def interface_groups(group: AnyGroup) -> int:
    """How many security groups each of a group's nodes has."""
    settings = group.settings
    ours = 1 + bool(settings.remote_access.source_security_group_ids) + settings.enable_efa_support
    return ours + len(settings.vpc_security_group_ids)


def access_entries(config: ResolvedConfig) -> int:
    """Includes the entries that EKS makes for the creator, managed groups and Fargate profiles."""
    arns = [*config.cluster_admins, *(e.principal_arn for e in config.eks_access_entries.values())]
    arns += [arn for team in config.teams.values() for arn in team.principal_arns]
    arns += [group.settings.iam_role_arn for group in config.node_groups]
    arns += [profile.iam_role_arn for profile in config.fargate_profiles.values()]
    arns += [config.karpenter_node_iam_role_arn] * config.has_karpenter
    arns += [capability.iam_role_arn for capability in config.capabilities.values()]
    given = {principal_identity(a) if isinstance(a, str) else id(a) for a in arns if a is not None}
    others = (config.is_auto_mode, config.remote_network_config is not None)
    ours = sum(arn is None for arn in arns) + sum(others)
    return len(given) + ours + (not config.cluster_admins)


def pod_identity_associations(config: ResolvedConfig) -> int:
    ours = sum(not config.needs_irsa(*account) for account in config.service_accounts)
    addons = config.installed_addons.values()
    return ours + sum(len(addon.pod_identity_association or ()) for addon in addons)


@rule
def _group_problems(config: ResolvedConfig) -> Problems:
    managed = [group for group in config.node_groups if isinstance(group, Managed)]
    yield from quotas.MANAGED_GROUPS.problems(
        "eks_managed_node_groups",
        len(managed),
        "brings the cluster to {} managed groups",
        "Use fewer groups",
    )
    for group in managed:
        yield from quotas.GROUP_NODES.problems(
            group.key("max_size"),
            group.settings.max_size,
            "lets a managed group grow to {} nodes",
            "Split the group",
        )
    for group in config.node_groups:
        yield from quotas.INTERFACE_GROUPS.problems(
            group.key("vpc_security_group_ids"),
            interface_groups(group),
            "gives each node {} security groups, counting Energon's own",
            "Attach fewer",
        )


@rule
def _fargate_problems(config: ResolvedConfig) -> Problems:
    yield from quotas.FARGATE_PROFILES.problems(
        "fargate_profiles",
        len(config.fargate_profiles) + len(config.namespaces_with_our_profile),
        "brings the cluster to {} Fargate profiles, counting any that Energon adds for system pods",
        "Use fewer profiles",
    )
    for name, profile in config.fargate_profiles.items():
        for position, selector in enumerate(profile.selectors):
            yield from quotas.SELECTOR_LABELS.problems(
                f"fargate_profiles.{name}.selectors.{position}.labels",
                len(selector.labels),
                "has {} labels",
                "Use fewer labels",
            )


@rule
def _policy_problems(config: ResolvedConfig) -> Problems:
    roles: list[tuple[str, tuple[str, ...], Sequence[object]]] = [
        (
            group.key("iam_role_additional_policies"),
            NODE_POLICIES,
            [*group.settings.iam_role_additional_policies.values()],
        )
        for group in config.node_groups
    ]
    if config.has_karpenter:
        for key, ours in (
            ("karpenter_node_iam_role_additional_policies", NODE_POLICIES),
            ("karpenter_iam_role_policies", ()),
        ):
            roles.append((key, ours, [*getattr(config, key).values()]))
    for name, each in config.workload_roles.items():
        roles.append((f"{key_of_role(name)}.policy_arns", (), each.policy_arns))
    key = "iam_role_additional_policies"
    of_cluster = tuple(config.cluster_policies(config.has_windows_groups))
    roles.append((key, of_cluster, [*config.iam_role_additional_policies.values()]))
    of_nodes = config.node_iam_role_additional_policies
    roles.append((f"node_{key}", AUTO_NODE_POLICIES, [*of_nodes.values()]))
    for name, profile in config.fargate_profiles.items():
        given = [*profile.iam_role_additional_policies.values()]
        roles.append((f"fargate_profiles.{name}.{key}", FARGATE_POLICIES, given))
    for name, capability in config.capabilities.items():
        given = [*capability.iam_role_policies.values()]
        roles.append((f"capabilities.{name}.iam_role_policies", (), given))
    if config.remote_network_config:
        hybrid = config.hybrid_node_role
        roles.append(
            ("hybrid_node_role.policies", hybrid.aws_policies, [*hybrid.policies.values()])
        )
    for key, ours, given in roles:
        # A policy that is named twice, or that Energon attaches anyway, is attached once.
        named = {arn.rpartition(":aws:policy/")[2] for arn in given if isinstance(arn, str)}
        count = len(named.union(ours)) + sum(not isinstance(arn, str) for arn in given)
        share = f", counting Energon's {len(ours)}" if ours else ""
        yield from quotas.ROLE_POLICIES.problems(
            key, count, "gives the role {} managed policies" + share, "Merge some policies"
        )
