"""Edits that move a service account between Pod Identity and IRSA, or to another role.

An update never sends an add-on an empty role or an empty list of associations. If a move can be
finished only by removing one of those, Energon tells the user the steps. It warns if every pod
keeps a role in the meantime, and refuses the edit otherwise.
"""

import json
import shlex
from fnmatch import fnmatchcase

from pulumi import Input

from energon.config.cluster import ClusterConfig
from energon.config.foundation.general import GeneralConfig
from energon.config.foundation.identities import ServiceAccount
from energon.config.framework.problems import Problems, advise, listed, refuse
from energon.config.platform.addon_kinds import ADDON_KINDS, POD_IDENTITY_AGENT
from energon.config.platform.addons import Addon
from energon.lookups.framework.state import State
from energon.lookups.platform.credentials import Credentials, deployed_credentials
from energon.resource_types import FARGATE_PROFILE

_SWITCH = "enable_eks_pod_identities"
_OIDC_PROVIDER = "aws:iam/openIdConnectProvider:OpenIdConnectProvider"
_DAEMONS = {kind.account for kind in ADDON_KINDS.values() if kind.account_is_a_daemons}


def move_problems(config: ClusterConfig, state: State, has_windows: bool) -> Problems:
    deployed = deployed_credentials(state, config)
    if not deployed.roles and not deployed.addons:
        return
    for name, addon in config.installed_addons.items():
        yield from _addon_problems(config, deployed, name, addon)
    yield from _replaced_workload_roles(config, deployed)
    yield from _unfinished_moves(config, deployed, has_windows)
    yield from _fargate_problems(config, deployed, state)
    if not config.enable_irsa and state.of_type(_OIDC_PROVIDER):
        yield from _lost_irsa_problems(config, deployed)
    agent = config.addons.get(POD_IDENTITY_AGENT)
    if agent and not agent.enabled and deployed.needs_agent(config):
        yield refuse(
            f"addons.{POD_IDENTITY_AGENT}.enabled",
            "is false, but running pods get their roles from this agent. Remove the key. If "
            f"{_SWITCH} is false, Energon removes the agent once no association is left.",
        )


def _named(accounts: list[ServiceAccount]) -> str:
    return listed("/".join(account) for account in accounts)


def _update_addon(config: GeneralConfig, name: str, *options: str) -> str:
    addon = ["--cluster-name", config.cluster_custom_name, "--addon-name", name]
    return f"`aws eks update-addon {shlex.join([*addon, *options])}`"


def _move_to_irsa(config: GeneralConfig, name: str, role_arn: Input[str] | None) -> str:
    role = ["--service-account-role-arn", role_arn if isinstance(role_arn, str) else "ROLE_ARN"]
    return _update_addon(config, name, *role, "--pod-identity-associations", "[]")


def _forget_irsa_role(config: GeneralConfig, deployed: Credentials, name: str) -> str:
    associations = [
        {"serviceAccount": account, "roleArn": role}
        for account, role in deployed.addon(name).associations.items()
    ]
    return _update_addon(config, name, "--pod-identity-associations", json.dumps(associations))


def _addon_problems(
    config: ClusterConfig, deployed: Credentials, name: str, addon: Addon
) -> Problems:
    key, live = f"addons.{name}", deployed.addon(name)
    account = ADDON_KINDS[name].account if name in ADDON_KINDS else None
    ours = deployed.roles.get(account) if account else None
    if ours and ours.purpose != name:
        ours = None  # The role belongs to an entry of pod_identities.
    own_irsa_role = addon.service_account_role_arn

    if not addon.has_own_role and name not in config.addons_with_our_role:
        if live.irsa_role_arn or live.associations:
            yield refuse(
                key,
                "The add-on would lose its role while its pods run. Keep the role. Or remove the "
                "add-on with enabled: false in one update, and install it without a role in the "
                "next.",
            )
        return
    if ours and not addon.use_defaults:
        yield refuse(
            f"{key}.use_defaults",
            f"is false, which deletes the role {ours.arn} while the add-on's pods may use it. Give "
            "the add-on your role first, and follow that update's warning. Then set this key.",
        )
    elif own_irsa_role is not None and not addon.pod_identity_association and live.associations:
        yield refuse(
            f"{key}.service_account_role_arn",
            "would have no effect, because the add-on has a Pod Identity association, which EKS "
            f"prefers. Run {_move_to_irsa(config, name, own_irsa_role)}, then `pulumi refresh`, "
            "and update again.",
        )
    elif addon.has_own_role and ours:
        targets = shlex.join(word for urn in ours.urns for word in ("--target", urn))
        yield advise(
            key,
            f"now has a role that you gave it. Energon keeps the add-on's earlier role {ours.arn}, "
            "which running pods may still use. After this update, once the add-on's pods have "
            f"restarted, delete that role with `pulumi destroy {targets}`.",
        )
    is_ours = ours and not addon.has_own_role and live.irsa_role_arn == ours.arn
    if live.irsa_role_arn and live.associations and own_irsa_role is None and not is_ours:
        yield advise(
            key,
            f"uses Pod Identity, but EKS still records its IRSA role {live.irsa_role_arn}, and "
            "each update of the add-on passes that role again. Before you delete the role, run "
            f"{_forget_irsa_role(config, deployed, name)}, then `pulumi refresh`.",
        )


def _replaced_workload_roles(config: ClusterConfig, deployed: Credentials) -> Problems:
    for name, workload in config.pod_identities.items():
        if workload.role_arn is not None and (ours := deployed.roles.get(workload.account)):
            yield advise(
                f"pod_identities.{name}.role_arn",
                f"takes the place of {ours.arn}, which this update deletes. Restart the pods of "
                f"{_named([workload.account])} right after the update.",
            )


def _unfinished_moves(config: ClusterConfig, deployed: Credentials, has_windows: bool) -> Problems:
    addons = {account: name for name, account in config.addons_with_our_role.items()}
    for account, key in config.accounts_with_our_role.items():
        if not (config.needs_irsa(*account, has_windows) and deployed.has_association(account)):
            continue
        if name := addons.get(account):
            role = deployed.roles.get(account)
            command = _move_to_irsa(config, name, role.arn if role else None)
            steps = f"run {command}, which restarts the add-on's pods"
        else:
            steps = (
                "run `aws eks delete-pod-identity-association --cluster-name "
                f"{config.cluster_custom_name} --association-id "
                f"{deployed.association_ids.get(account, 'ID')}` and restart its pods at once"
            )
            if key.startswith("pod_identities."):
                steps = f"annotate the service account with its role, {steps}"
        is_on_windows = has_windows and config.needs_irsa_on_windows(*account)
        cost = " Until then, its pods on Windows get no role." if is_on_windows else ""
        yield advise(
            key if config.enable_eks_pod_identities else _SWITCH,
            f"The config asks for IRSA, but {_named([account])} stays on Pod Identity, because its "
            "running pods would lose their role. This update lets the role trust IRSA. To finish "
            f"the move afterwards, {steps}. Then run `pulumi refresh`.{cost}",
        )


def _fargate_problems(config: ClusterConfig, deployed: Credentials, state: State) -> Problems:
    """A pod that starts on Fargate while its service account has an association gets no role."""
    selected = [
        selector["namespace"]
        for profile in state.of_type(FARGATE_PROFILE)
        for selector in profile.outputs.get("selectors") or []
    ]
    accounts = [account for account in config.service_accounts if account not in _DAEMONS]
    if arriving := [
        account
        for account in accounts
        if config.may_run_on_fargate(account[0])
        and deployed.has_association(account)
        # An adopted cluster's profile may have been there all along, and select other labels.
        and not (config.adopted and any(fnmatchcase(account[0], each) for each in selected))
    ]:
        yield refuse(
            "fargate_profiles",
            f"would run pods of {_named(arriving)} on Fargate, where Pod Identity gives them no "
            f"role. Move them to IRSA first: undo this edit, update with {_SWITCH} set to false, "
            "and follow that update's warnings for these service accounts. Then make this edit "
            f"again, with {_SWITCH} set back to its current value.",
        )
    if leaving := [
        account
        for account in accounts
        if not (config.needs_irsa(*account) or deployed.has_association(account))
        and account in deployed.roles
        and any(fnmatchcase(account[0], pattern) for pattern in selected)
    ]:
        yield refuse(
            "fargate_profiles",
            f"would move {_named(leaving)} to Pod Identity before the profile that selects them "
            "is gone, and a pod that started on Fargate meanwhile would get no role. Make this "
            f"edit with {_SWITCH} set to false, and set that back in the next update.",
        )


def _lost_irsa_problems(config: ClusterConfig, deployed: Credentials) -> Problems:
    key = "enable_irsa"
    trusted = [
        account
        for account in config.service_accounts
        if account in deployed.roles and deployed.roles[account].trusts_irsa
    ]
    addons = [name for name in config.installed_addons if deployed.addon(name).irsa_role_arn]
    users = ["/".join(account) for account in trusted if not deployed.has_association(account)]
    users += [f"the add-on {name}" for name in addons if not deployed.addon(name).associations]
    if users:
        yield refuse(
            key,
            f"is false, but running pods of {listed(users)} get their roles through IRSA. Move "
            "them to Pod Identity in one update, restart them, and turn IRSA off in a later one.",
        )
        return
    for name in addons:
        yield refuse(
            key,
            f"is false, but EKS still records an IRSA role for the add-on {name}. Run "
            f"{_forget_irsa_role(config, deployed, name)}, then `pulumi refresh`, and update "
            "again.",
        )
    if trusted:
        yield advise(
            key,
            f"is false, so any pod of {_named(trusted)} that was started under IRSA loses its "
            "role. Restart those pods before this update.",
        )
