"""A rollback to the previous Kubernetes version, in the order of AWS's guide.

Nodes and add-ons must go back before the control plane. Pulumi updates the control plane first,
because they depend on it, and does not wait for Karpenter or for an instance refresh. So one update
takes them back and holds the control plane, and the next update takes the control plane back.
"""

from collections.abc import Awaitable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from energon.config.cluster import ClusterConfig
from energon.config.compute.managed_groups import Managed
from energon.config.foundation.versions import (
    OFFERED,
    RELEASES,
    ROLLBACK_WINDOW,
    is_older,
    numbers,
    numbers_in,
)
from energon.config.framework.documents import value_at
from energon.config.framework.problems import Problems, advise, listed, refuse, settle
from energon.direct import Unreachable
from energon.lookups.compute.nodes import Nodes
from energon.lookups.compute.pools import Pool
from energon.lookups.compute.running import find_managed_groups
from energon.lookups.edits.held_groups import check_held_group, replacing_edits
from energon.lookups.edits.insights import check_insights
from energon.lookups.foundation.live import LiveCluster
from energon.lookups.framework.session import Session, together, unless_invented
from energon.lookups.framework.state import State
from energon.lookups.platform.addon_catalog import AddonCatalog
from energon.resource_types import ADDON, LAUNCH_TEMPLATE, NODE_CLASS, NODE_GROUP

_KEY, _CONSENT = "eks_version", "rollback_from_version"
# The window opens when the upgrade ends, but EKS records only when it began.
_LONGEST_UPGRADE = timedelta(hours=1)


async def find_control_plane_version(
    session: Session,
    config: ClusterConfig,
    found: Awaitable[LiveCluster | None],
    nodes: Awaitable[Sequence[Nodes]],
    pools: Awaitable[Sequence[Pool]],
    addons: Awaitable[Mapping[str, str]],
) -> str:
    """`eks_version`, except in a rollback's first update, which keeps the live version."""
    live, target = await found, config.eks_version
    if live is None or not is_older(target, live.version):
        if config.rollback_from_version:
            # Only advice, or else `strict` would refuse the very file that has just rolled back.
            message = "is set, but there is nothing to roll back. Remove this key."
            session.report(unless_invented([advise(_CONSENT, message)]))
        return target
    settle(_version_problems(config, live, session.state))
    settle(_history_problems(config, live, await _updates(session, config)))
    settle(_policy_problems(config, live, session.state))
    if session.state.cluster is None:
        # `energon plan` has no state, so it cannot tell which of the two updates is next.
        await check_insights(session, config, "rollback", is_due=False)
        return target

    groups, versions = await nodes, await addons
    first = [
        *await _groups_ahead(session, config),
        *_images_ahead(config, session.state, groups, await pools),
        *(f"the add-on {name}" for name in _addons_ahead(session.state, versions)),
        *(["upgrade_policy"] if _lacks_extended_support(config, session.state) else []),
    ]
    await check_insights(session, config, "rollback", is_due=not first)
    session.report(_advice(config, live, first))
    if not first:
        return target
    await together(
        [
            *(_check_group(session, config, live, each) for each in groups),
            *(_check_addon(session, config, live, *each) for each in versions.items()),
        ]
    )
    return live.version


def _impossible(config: ClusterConfig, live: LiveCluster, reason: str) -> Problems:
    remove = f", and remove {_CONSENT}" if config.rollback_from_version else ""
    yield refuse(
        _KEY,
        f"{config.eks_version} is older than the cluster, and EKS cannot roll it back: {reason}. "
        f'Set this key to "{live.version}"{remove}.',
    )


def _version_problems(config: ClusterConfig, live: LiveCluster, state: State) -> Problems:
    target = config.eks_version
    if numbers(target)[1] < numbers(live.version)[1] - 1:
        reason = f"a rollback goes back only one minor version from {live.version}"
        yield from _impossible(config, live, reason)
    elif numbers(target) < numbers(OFFERED[0]):
        yield from _impossible(config, live, f"support for {target} has ended")
    elif not config.rollback_from_version:
        # A stale stack file, or an upgrade that EKS made by itself, must not start a rollback.
        yield refuse(
            _KEY,
            f'{target} is older than the cluster. Set this key to "{live.version}". Or, to roll '
            f"back an upgrade of the last {ROLLBACK_WINDOW.days} days, add "
            f'{_CONSENT}: "{live.version}".',
        )
    elif (stored := state.cluster_outputs.get("version")) not in (None, live.version):
        yield refuse(
            _KEY,
            f"The cluster runs {live.version}, but Pulumi's state records {stored}, as happens "
            "after a failed rollback or an upgrade outside this stack. Run `pulumi refresh` first.",
        )


async def _updates(session: Session, config: ClusterConfig) -> list[Any]:
    """The control plane's updates, oldest first."""
    name = config.cluster_custom_name
    ids = await session.list_directly(_KEY, "eks", "list_updates", "updateIds", name=name)
    answers = await together(
        session.find_directly(_KEY, "eks", "describe_update", name=name, updateId=each)
        for each in ids
    )
    return sorted((each["update"] for each in answers if each), key=lambda u: u["createdAt"])


def _history_problems(config: ClusterConfig, live: LiveCluster, updates: list[Any]) -> Problems:
    kinds = ("VersionUpdate", "VersionRollback")
    moves = [u for u in updates if u["type"] in kinds and u["status"] == "Successful"]
    if busy := [each["type"] for each in updates if each["status"] == "InProgress"]:
        message = f"cannot be rolled back while an update is in progress ({listed(busy)})."
        yield refuse(_KEY, f"{message} Wait for that update to end.")
    elif not moves:
        yield from _impossible(config, live, f"EKS records no upgrade to {live.version}")
    elif moves[-1]["type"] == "VersionRollback":
        yield from _impossible(config, live, f"it came to {live.version} by a rollback")
    elif datetime.now(UTC) - (began := moves[-1]["createdAt"]) > ROLLBACK_WINDOW + _LONGEST_UPGRADE:
        when = f"{began.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
        reason = f"the upgrade of {when} was more than {ROLLBACK_WINDOW.days} days ago"
        yield from _impossible(config, live, reason)


def _lacks_extended_support(config: ClusterConfig, state: State) -> bool:
    """The provider sends the version before the policy, so the policy needs the earlier update."""
    release = RELEASES.get(config.eks_version)
    policy = value_at(state.cluster_outputs, "upgradePolicy", "supportType")
    return policy == "STANDARD" and release is not None and release.support == "extended"


def _policy_problems(config: ClusterConfig, live: LiveCluster, state: State) -> Problems:
    if _lacks_extended_support(config, state) and config.upgrade_policy is None:
        yield refuse(
            "upgrade_policy",
            f"is STANDARD in the cluster, but {config.eks_version} is in extended support. To roll "
            f"back from {live.version}, set this key to {{support_type: EXTENDED}}.",
        )


async def _groups_ahead(session: Session, config: ClusterConfig) -> list[str]:
    """The managed groups on EKS's own images. Only there does the version describe the nodes."""
    cluster, target = config.cluster_custom_name, config.eks_version
    ours = {each.outputs.get("nodeGroupName") for each in session.state.of_type(NODE_GROUP)}
    groups = await find_managed_groups(session, _KEY, cluster)
    ahead = [g for g in groups if g.ami_type != "CUSTOM" and is_older(target, g.version)]
    names = [group.node_group_name for group in ahead]
    for name in (name for name in names if name not in ours):
        session.refuse(
            _KEY,
            f"cannot be rolled back before the group {name}, which is not in this stack. Run `aws "
            f"eks update-nodegroup-version --cluster-name {cluster} --nodegroup-name {name} "
            f"--kubernetes-version {target}` first.",
        )
    return [f"the group {name}" for name in names]


def _images_ahead(
    config: ClusterConfig, state: State, groups: Sequence[Nodes], pools: Sequence[Pool]
) -> list[str]:
    """The groups and pools whose image Energon names, if this update gives them another."""
    images: list[tuple[str, Any, Any]] = []
    for nodes in groups:
        purpose = nodes.group.purpose
        if not (nodes.image_left_to_eks or config.keeps(f"LaunchTemplate/{purpose}")):
            has = state.outputs_of(LAUNCH_TEMPLATE, purpose).get("imageId")
            images.append((f"the group {nodes.group.name}", has, nodes.image.id))
    classes = {value_at(c.outputs, "metadata", "name"): c for c in state.of_type(NODE_CLASS)}
    for pool in (pool for pool in pools if pool.name in classes):
        terms = value_at(classes[pool.name].outputs, "spec", "amiSelectorTerms") or [{}]
        images.append((f"the pool {pool.name}", terms[0].get("id"), pool.image.id))
    return [name for name, has, new in images if has and isinstance(new, str) and has != new]


def _addons_ahead(state: State, versions: Mapping[str, str]) -> list[str]:
    has = {each.outputs["addonName"]: each.outputs["addonVersion"] for each in state.of_type(ADDON)}
    return [name for name in versions if name in has and is_older(versions[name], has[name])]


def _advice(config: ClusterConfig, live: LiveCluster, first: Sequence[str]) -> Problems:
    target = config.eks_version
    if first:
        yield advise(
            _KEY,
            f"This update is the first of a rollback's two. It keeps the control plane at "
            f"{live.version}, and prepares these for {target}: {listed(first)}. When `kubectl get "
            f"nodes` shows no node at {live.version}, run `pulumi up` again, with no edit and "
            f"within {ROLLBACK_WINDOW.days} days of the upgrade.",
        )
    else:
        message = f"This update rolls the control plane back from {live.version} to {target}."
        yield advise(_KEY, f"{message} Afterwards, remove {_CONSENT}.")
    if config.fargate_profiles:
        yield advise(
            "fargate_profiles",
            f"EKS cannot roll Fargate pods back. Stop those whose nodes are at {live.version} "
            "before the control plane's rollback, and start them again after it.",
        )
    if config.remote_network_config:
        message = f"Energon does not manage hybrid nodes. Take them back to {target} yourself"
        yield advise("remote_network_config", f"{message}, before the control plane's rollback.")
    if live.is_auto_mode and not first:
        yield advise(
            "compute_config",
            "EKS first rolls Auto Mode's nodes back, which can take hours. If Pulumi stops "
            "waiting, EKS goes on. Run `pulumi refresh` when the rollback has ended.",
        )


async def _check_group(
    session: Session, config: ClusterConfig, live: LiveCluster, nodes: Nodes
) -> None:
    """While the control plane is held, EKS creates a managed group only at the newer version."""
    group, running = nodes.group, nodes.running
    if not (isinstance(group, Managed) and nodes.image_left_to_eks):
        return
    later = "Make that change after the control plane's rollback."
    cause = (
        f"EKS creates a group only at the control plane's version, which is still {live.version}"
    )
    if running is None:
        session.refuse(group.path, f"is a new group, but {cause}. {later}")
    elif running.version == group.kubernetes_version:
        await check_held_group(session, config, replace(nodes, control_plane_version=live.version))
    elif group.is_in_a_block:
        message = f"is in a Capacity Block, so a rollback would replace the group, but {cause}."
        session.refuse(group.path, f"{message} Remove the group until the rollback has ended.")
    elif edits := replacing_edits(session.state, nodes):
        message = f"changes its {listed(edits)}, which replaces the group, but {cause}."
        session.refuse(group.path, f"{message} {later}")


async def _check_addon(
    session: Session, config: ClusterConfig, live: LiveCluster, name: str, version: str
) -> None:
    """An add-on changes under the newer control plane, and must then suit the older one."""
    if not (session.checks("addon_versions") and _addons_ahead(session.state, {name: version})):
        return
    with suppress(Unreachable):
        eks, versions = AddonCatalog(session), (config.eks_version, live.version)
        older, newer = await together(eks.versions(name, each) for each in versions)
        if version not in newer:
            shared = max(older.keys() & newer.keys(), key=numbers_in, default=None)
            fix = f"Set this key to {shared}, which suits both versions."
            fix = fix if shared else "No version suits both, so disable the add-on meanwhile."
            session.refuse(
                f"addons.{name}.addon_version",
                f"The rollback would install {version} while the control plane is at "
                f"{live.version}, for which EKS does not offer it. {fix}",
            )
