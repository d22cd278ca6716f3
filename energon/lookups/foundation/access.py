"""Checks that the deployer can use the cluster, and finds access entries made outside the stack."""

from collections.abc import Awaitable

import pulumi_aws as aws

from energon.config.cluster import ClusterConfig
from energon.config.compute.all_groups import NodeGroupConfig
from energon.config.compute.managed_groups import Managed
from energon.config.foundation.access import (
    ADMIN_POLICY,
    AccessConfig,
    principal_identity,
    principal_of,
)
from energon.config.foundation.tags import CLUSTER_TAG
from energon.config.framework.problems import Problems, advise, refuse
from energon.config.framework.types import literals
from energon.config.platform.karpenter import NODE_ROLE
from energon.lookups.edits.replacement import auto_mode_role_arn
from energon.lookups.foundation.live import LiveCluster
from energon.lookups.framework.session import Session, together, unless_invented
from energon.lookups.framework.state import State
from energon.resource_types import ACCESS_ENTRY, ACCESS_POLICY


async def find_foreign_entries(
    session: Session, config: ClusterConfig, live: Awaitable[LiveCluster | None]
) -> frozenset[str]:
    """The configured principals whose entry this stack did not create, such as the creator's."""
    caller = await find_caller(session)
    role = config.kubeconfig_role_arn
    deployer = caller if role is None else role if isinstance(role, str) else None

    if (cluster := await live) is None and config.adopted:
        return frozenset()  # Only an offline plan does not find an adopted cluster.
    if cluster is None:
        # With both keys set, it does not matter who the caller is.
        is_certain = role is not None and bool(config.cluster_admins)
        session.report(unless_invented(_creator_problems(config, caller, deployer), is_certain))
        return frozenset()
    if cluster.authentication_mode == "CONFIG_MAP":
        return frozenset()  # EKS refuses every question about access entries.

    in_state = {each.outputs.get("principalArn") for each in session.state.of_type(ACCESS_ENTRY)}

    async def is_ours(arn: str) -> bool | None:
        lookup, name = aws.eks.get_access_entry_output, config.cluster_custom_name
        entry = await session.find("cluster_admins", lookup, cluster_name=name, principal_arn=arn)
        return None if entry is None else CLUSTER_TAG in (entry.tags or {}) or arn in in_state

    named = [arn for _, arn in config.principals]
    auto_mode = literals([auto_mode_role_arn(config, session.place)] * config.is_auto_mode)
    given = literals([group.settings.iam_role_arn for group in config.node_groups])
    of_pools = literals([config.karpenter_node_iam_role_arn] * config.has_karpenter)
    arns = [*named, *auto_mode, *given, *of_pools, *([deployer] if deployer else [])]
    ours = dict(zip(arns, await together(map(is_ours, arns)), strict=True))
    session.report(_settings_on_foreign_entries(config, ours))
    session.report(_roles_that_change_kind(config, ours))
    if any(ours[arn] is False and arn not in named for arn in of_pools):
        message = "already has an access entry that this stack did not create."
        session.refuse(NODE_ROLE, f"{message} Add the role to eks_access_entries, as EC2_LINUX.")
    session.report(_unchanged_creator_access(config, session.state, ours))
    if deployer and _loses_admin(config, session.state, deployer) and ours[deployer] is False:
        # The creator's entry stays, but EKS's grant and ours are one association, which is deleted.
        session.refuse("cluster_admins", _locked_out(deployer))
    if deployer and ours[deployer] is not False and not _is_admin(config, deployer):
        # Losing access is refused. Never having had it is normal for a role that only previews.
        is_named = principal_identity(deployer) in map(principal_identity, named)
        losing = (ours[deployer] and not is_named) or _loses_admin(config, session.state, deployer)
        # An adopted cluster may admit the deployer through aws-auth, or through its own RBAC.
        is_mapped = config.adopted and not is_named and cluster.authentication_mode != "API"
        if losing or (is_mapped and config.authentication_mode == "API"):
            session.refuse("cluster_admins", _locked_out(deployer))
        elif not (is_mapped or (config.adopted and is_named)):
            session.warn("cluster_admins", _locked_out(deployer))
    return frozenset(arn for arn in (*named, *auto_mode) if ours[arn] is False)


async def find_caller(session: Session) -> str:
    """The caller's ARN. For an STS session, this is the ARN of its role, including the path."""
    identity = await session.get("aws:region", aws.get_caller_identity_output)
    if ":assumed-role/" not in identity.arn:
        return identity.arn
    # Reading the path needs iam:GetRole, which a deployer may not have for its own role.
    lookup = aws.iam.get_session_context_output
    if await session.fails_with("api error AccessDenied", lookup, arn=identity.arn):
        return principal_of(identity.arn)
    return (await session.get("cluster_admins", lookup, arn=identity.arn)).issuer_arn


def _is_admin(config: AccessConfig, deployer: str) -> bool:
    admins = [*config.cluster_admins]
    admins += [each.principal_arn for each in config.eks_access_entries.values() if each.is_admin]
    wanted = principal_identity(deployer)
    # An Output may turn out to be the deployer.
    return any(not isinstance(arn, str) or principal_identity(arn) == wanted for arn in admins)


def _granted_admins(state: State) -> set[str]:
    """The principals to which the stack has given cluster admin so far."""
    grants = state.of_type(ACCESS_POLICY)
    return {
        principal_identity(each.outputs["principalArn"])
        for each in grants
        if each.part != "Capabilities"
        and each.outputs.get("policyArn", "").endswith(f"/{ADMIN_POLICY}")
        and each.outputs.get("accessScope", {}).get("type") == "cluster"
    }


def _loses_admin(config: AccessConfig, state: State, arn: str) -> bool:
    return principal_identity(arn) in _granted_admins(state) and not _is_admin(config, arn)


def _unchanged_creator_access(
    config: AccessConfig, state: State, ours: dict[str, bool | None]
) -> Problems:
    """EKS decides once, at creation, whether the creator is an admin."""
    access = state.cluster_outputs.get("accessConfig") or {}
    creator_is_admin = access.get("bootstrapClusterCreatorAdminPermissions")
    admins, granted = literals(config.cluster_admins), _granted_admins(state)
    is_first_list = admins and not granted.intersection(map(principal_identity, admins))
    # An admin whose entry is not ours is most likely the creator, who is then meant to stay.
    if creator_is_admin and is_first_list and all(ours.get(arn) is not False for arn in admins):
        yield advise(
            "cluster_admins",
            "does not take admin access from the cluster's creator, because EKS granted it when "
            "the cluster was created. To remove that access, find the creator with `aws eks "
            "list-access-entries`, and remove that entry with `aws eks delete-access-entry`.",
        )
    is_emptied = not config.cluster_admins and any(not _is_admin(config, arn) for arn in granted)
    if creator_is_admin is False and is_emptied:
        yield advise(
            "cluster_admins",
            "is empty, but that does not make the cluster's creator an admin, because EKS grants "
            "that access only when it creates a cluster. List the creator here if it needs access.",
        )


def _locked_out(deployer: str) -> str:
    return (
        f"leaves out {deployer}, which Pulumi uses to reach Kubernetes, so it would be locked out. "
        f"Add it to cluster_admins, or set kubeconfig_role_arn to a role with {ADMIN_POLICY}."
    )


def _creator_problems(config: AccessConfig, caller: str, deployer: str | None) -> Problems:
    creator = None if config.cluster_admins else principal_identity(caller)
    for key, arn in config.principals:
        if principal_identity(arn) == creator:
            yield refuse(
                key,
                f"{arn} creates the cluster, so EKS gives it an access entry and would refuse a "
                "second one. List it in cluster_admins instead.",
            )
    if deployer and principal_identity(deployer) != creator and not _is_admin(config, deployer):
        yield refuse("cluster_admins", _locked_out(deployer))


def _settings_on_foreign_entries(config: AccessConfig, ours: dict[str, bool | None]) -> Problems:
    for name, entry in config.eks_access_entries.items():
        if isinstance(entry.principal_arn, str) and ours[entry.principal_arn] is False:
            for key in sorted(entry.model_fields_set & {"kubernetes_groups", "user_name", "tags"}):
                yield refuse(
                    f"eks_access_entries.{name}.{key}",
                    "cannot be set, because this principal's access entry was created outside this "
                    "stack. Remove this key, or delete that entry with `aws eks "
                    "delete-access-entry`.",
                )


def _roles_that_change_kind(config: NodeGroupConfig, ours: dict[str, bool | None]) -> Problems:
    """A role has one access entry. EKS creates it for managed Linux groups, and we for others."""
    named = {principal_identity(arn) for _, arn in config.principals}
    for group in config.node_groups:
        arn = group.settings.iam_role_arn
        if not isinstance(arn, str) or principal_identity(arn) in named:
            continue
        if ours[arn] is (isinstance(group, Managed) and not group.is_windows):
            yield refuse(
                group.key("iam_role_arn"),
                "This role's access entry belongs to another kind of group, and would be deleted "
                "with that group. Use another role, or add this role to eks_access_entries.",
            )
