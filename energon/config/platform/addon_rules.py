"""The add-ons that a cluster cannot do without, and those that get nothing of Energon's."""

from energon.config.framework.documents import value_at
from energon.config.framework.problems import Problems, advise, refuse
from energon.config.platform import addon_kinds as kinds
from energon.config.resolved import ResolvedConfig

_NEEDED = {
    kinds.VPC_CNI: "no node can become ready without the CNI",
    kinds.KUBE_PROXY: "pods cannot reach Services without kube-proxy",
    kinds.COREDNS: "controllers cannot resolve AWS's names without CoreDNS",
}


def missing_addons(config: ResolvedConfig) -> dict[str, str]:
    """The add-ons that the nodes need and the config turns off, each with the consequence."""
    return {
        name: need
        for name, need in _NEEDED.items()
        if name in config.default_addons and name not in config.installed_addons
    }


def bare_addon_problems(config: ResolvedConfig) -> Problems:
    """Names the keys that reach an add-on only through Energon's settings for it."""
    for name, addon in config.installed_addons.items():
        if addon.use_defaults or not (kind := kinds.ADDON_KINDS.get(name)):
            continue
        key, values = f"addons.{name}.use_defaults", addon.configuration_values
        lost = ["fips"] * bool(config.fips and kind.fips and kind.fips.path)
        lost += config.egress_keys if kind.callers or kind.patched else ()
        if lost:
            message = f"is false, so the add-on does not get {' or '.join(lost)}."
            yield advise(key, f"{message} Remove this key, or set that up in its values.")
        if config.adopted:
            continue  # Its pods already run, perhaps with rights that the config does not show.
        if config.system_tolerations and kind.needs_nodes and not values:
            message = "is false, so the add-on does not tolerate the taints of the system nodes."
            yield refuse(key, f"{message} Remove this key, or give tolerations in its values.")
        if name == kinds.VPC_CNI and _cni_has_no_rights(config):
            yield refuse(
                key,
                "is false, so the CNI has no role and no node can become ready. Remove this key, "
                "give the add-on a role, or add AmazonEKS_CNI_Policy to every node's role.",
            )
        if name == kinds.VPC_CNI and _pod_subnets_are_not_found(config):
            message = "is false, so nodes do not find their pod subnets. Remove this key, or set"
            yield refuse(key, f"{message} env.ENI_CONFIG_LABEL_DEF to topology.kubernetes.io/zone.")
    if _windows_pods_get_no_address(config):
        message = "is false, so Windows pods get no address. Remove this key, or set"
        key = f"addons.{kinds.VPC_CNI}.use_defaults"
        yield config.objection(key, f"{message} enableWindowsIpam in the add-on's values.")


def _cni_has_no_rights(config: ResolvedConfig) -> bool:
    """Any role or policy of the user's may be the one that has them."""
    account = kinds.ADDON_KINDS[kinds.VPC_CNI].account
    if config.installed_addons[kinds.VPC_CNI].has_own_role or account in config.service_accounts:
        return False
    groups = (group.settings for group in config.node_groups)
    roles = [(each.iam_role_arn, each.iam_role_additional_policies) for each in groups]
    if config.has_karpenter:
        policies = config.karpenter_node_iam_role_additional_policies
        roles.append((config.karpenter_node_iam_role_arn, policies))
    return any(arn is None and not policies for arn, policies in roles)


def _pod_subnets_are_not_found(config: ResolvedConfig) -> bool:
    """Energon names each ENIConfig after its zone, so the CNI must go by the nodes' zone label."""
    values = config.cni_values
    uses_ours = config.cni_switch(kinds.CUSTOM_NETWORKING) and "eniConfig" not in values
    has_label = value_at(values, "env", "ENI_CONFIG_LABEL_DEF")
    return (uses_ours or config.container_subnet_ids is not None) and not has_label


def _windows_pods_get_no_address(config: ResolvedConfig) -> bool:
    is_bare = config.has_cni and not config.has_defaults(kinds.VPC_CNI)
    return is_bare and config.has_windows_groups and "enableWindowsIpam" not in config.cni_values
