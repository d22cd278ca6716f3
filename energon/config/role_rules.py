"""The rules by which each pod and the control plane can get the IAM role meant for it."""

from energon.config.foundation.roles import rights_beside_own_role
from energon.config.framework.model import rule
from energon.config.framework.problems import Problems, advise, refuse
from energon.config.platform import addon_kinds as kinds
from energon.config.platform.addons import comes_before_compute
from energon.config.platform.gitops.releases import key_of_role
from energon.config.resolved import ResolvedConfig


@rule
def _irsa_is_there_when_needed(config: ResolvedConfig) -> Problems:
    namespaces = {namespace for namespace, _ in config.accounts_with_our_role}
    if not config.enable_irsa and any(map(config.needs_irsa, namespaces - {"argocd"})):
        yield refuse(
            "enable_irsa",
            "is false, but pods get their roles through IRSA on Fargate, and everywhere if "
            "enable_eks_pod_identities is false. Remove this key.",
        )


@rule
def _target_roles_have_pod_identity(config: ResolvedConfig) -> Problems:
    for name, workload in config.workload_roles.items():
        if workload.target_role_arn is not None and config.needs_irsa(*workload.account):
            yield refuse(
                f"{key_of_role(name)}.target_role_arn",
                "needs Pod Identity, but these pods use IRSA, because they may run on Fargate "
                "or enable_eks_pod_identities is false. Remove this key, and let the pods "
                "assume the role themselves.",
            )
        if workload.role_arn is not None and config.needs_irsa(*workload.account):
            yield config.objection(
                f"{key_of_role(name)}.role_arn",
                "needs Pod Identity, but these pods use IRSA, because they may run on Fargate "
                "or enable_eks_pod_identities is false. Remove this entry, and annotate the "
                "service account with the role.",
            )


@rule
def _custom_tags_go_on_our_role(config: ResolvedConfig) -> Problems:
    yield from rights_beside_own_role(config, "iam_role_arn", "enable_auto_mode_custom_tags")


@rule
def _windows_agents_get_a_role(config: ResolvedConfig) -> Problems:
    has_agent = kinds.OBSERVABILITY in config.addons_with_our_role
    if has_agent and config.has_windows_groups and not config.enable_irsa:
        yield advise(
            "enable_irsa",
            "is false, so the CloudWatch agent gets no role on Windows nodes, which have no "
            "Pod Identity. Remove the key to collect their logs and metrics.",
        )


@rule
def _agent_comes_first(config: ResolvedConfig) -> Problems:
    agent = config.installed_addons.get(kinds.POD_IDENTITY_AGENT)
    key = f"addons.{kinds.POD_IDENTITY_AGENT}"
    if kinds.POD_IDENTITY_AGENT not in config.default_addons:
        return
    if agent is None:
        yield config.objection(
            f"{key}.enabled",
            "is false, but controllers get their roles from this agent. Remove this key, or "
            "set enable_eks_pod_identities to false.",
        )
    elif config.has_cni and not comes_before_compute(kinds.POD_IDENTITY_AGENT, agent):
        yield refuse(
            f"{key}.before_compute",
            "is false, but the CNI gets its role from the agent, so no node would get ready. "
            "Remove it.",
        )


@rule
def _one_role_per_service_account(config: ResolvedConfig) -> Problems:
    taken = {
        kinds.ADDON_KINDS[name].account: f"the add-on {name}"
        for name, addon in config.installed_addons.items()
        if name in kinds.ADDON_KINDS and (addon.use_defaults or addon.pod_identity_association)
    }
    taken |= {controller.account: controller.title for controller in config.controllers}
    for name, workload in config.workload_roles.items():
        account = workload.account
        if account in taken:
            message = f"{'/'.join(account)} already has a role, from {taken[account]}."
            yield refuse(f"{key_of_role(name)}.service_account", message)
        taken[account] = key_of_role(name)
