"""The stores that an edit would delete or replace, whatever they hold."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from energon.config.cluster import ClusterConfig
from energon.config.foundation.general import GeneralConfig
from energon.config.foundation.keys import PREVIOUS, config_key_of
from energon.config.foundation.naming import flow_log_group, insights_log_groups
from energon.config.foundation.storage import StorageConfig
from energon.config.foundation.teams import TeamConfig
from energon.config.framework.documents import as_list
from energon.config.platform.addon_kinds import OBSERVABILITY
from energon.config.platform.argocd import ArgoCdConfig
from energon.config.platform.gitops.releases import HelmReleaseConfig
from energon.lookups.data.applications import Destination, deployed_applications, pruning_edit
from energon.lookups.data.releases import deleting_edit, deployed_releases
from energon.lookups.data.teams import ADOPTED_NAMESPACE, team_objects
from energon.lookups.foundation.keys import OwnKeys, last_key, our_keys
from energon.lookups.framework.state import Deployed, State
from energon.policies.document import Place
from energon.policies.keys import VOLUME_KEYS_SID
from energon.resource_types import BUCKET, FILE_SYSTEM, KMS_KEY, LOG_GROUP, NAMESPACE, ROLE_POLICY

MOVED = "aws:region"
RENAMED = "cluster_custom_name"


@dataclass(frozen=True)
class Loss:
    key: str
    """The config key whose edit causes the loss."""
    entry: str
    """The entry of `allow_data_loss` that allows the loss."""
    effect: str
    """Words that follow "this change would …" and end with the store's name."""
    store: Deployed
    changed: tuple[Deployed, ...]
    """The resources that are deleted, replaced or changed. A rollout asks about the first."""
    older_than_days: int = 0
    """Set if only the logs older than this are lost."""
    key_to_keep: str = ""
    """The ARN of the KMS key that `kms_keys.previous` can list in order to avoid the loss."""

    @property
    def deletes_a_bucket(self) -> bool:
        return self.store.type == BUCKET and self.store in self.changed


class FileSystemChange(NamedTuple):
    key: str
    is_unseen: bool
    """The provider shows no diff for this change, so Energon must force the replacement."""


def new_identity(config: GeneralConfig, place: Place, state: State) -> str | None:
    """The key, if any, that renames or moves the cluster with its buckets and log groups."""
    if state.cluster is None:
        return None
    if state.cluster.place != (place.account_id, place.region):
        return MOVED
    return RENAMED if state.cluster.outputs["name"] != config.cluster_custom_name else None


def losses(
    config: ClusterConfig,
    place: Place,
    state: State,
    destinations: Mapping[str, Destination],
    replaced_by: str | None,
    own: OwnKeys,
) -> Iterator[Loss]:
    """`replaced_by` is the key that replaces the cluster, if one does."""
    identity = new_identity(config, place, state)
    yield from _file_system(config, state, identity, own)
    yield from _buckets(config, state, identity, own)
    yield from _logs(config, state, identity, own)
    yield from _applications(config, state, destinations, replaced_by)
    yield from _releases(config, state, replaced_by)
    yield from _teams(config, state, replaced_by)
    if state.cluster and replaced_by:
        effect = f"replace the cluster {state.cluster.outputs['name']}"
        yield Loss(replaced_by, "volumes", effect, state.cluster, (state.cluster,))
    for key in state.named(KMS_KEY, "ebs") if identity == MOVED else ():
        yield Loss(MOVED, "volumes", f"delete the KMS key {key.id}", key, (key,))
    if identity != MOVED:
        yield from _volume_keys(state, own)


def _dropped(state: State, own: OwnKeys, purpose: str) -> Deployed | None:
    """Energon's key, if the user's or AWS's takes its place and so it would be deleted."""
    is_dropped = purpose in (*own.by_purpose, *own.left_to_aws) and purpose not in own.kept
    return our_keys(state).get(purpose) if is_dropped else None


def _key_loss(
    state: State, purpose: str, entry: str, effect: str, store: Deployed, key: Deployed
) -> Loss:
    """If the last update already used another key, this key has left `kms_keys.previous`."""
    arn = key.outputs["arn"]
    cause = config_key_of(purpose) if last_key(state, purpose) in (arn, None) else PREVIOUS
    return Loss(cause, entry, effect, store, (key,), key_to_keep=arn)


def _volume_keys(state: State, own: OwnKeys) -> Iterator[Loss]:
    """EBS never changes the key of a volume or a snapshot."""
    if key := _dropped(state, own, "ebs"):
        yield _key_loss(state, "ebs", "volumes", f"delete the KMS key {key.id}", key, key)
    stay = {each.value for each in (own.by_purpose.get("ebs"), *own.previous) if each}
    stay |= {each.outputs["arn"] for each in our_keys(state).values()}
    for arn, policy in volume_keys(state).items():
        if arn not in stay:
            effect = f"take away the volume driver's rights on the KMS key {arn}"
            key = Deployed(policy.urn, KMS_KEY, {"arn": arn})
            yield replace(_key_loss(state, "ebs", "volumes", effect, key, key), changed=(policy,))


def volume_keys(state: State) -> dict[str, Deployed]:
    """The ARN of each key on which a volume driver has rights, and the policy that gives them."""
    return {
        arn: policy
        for policy in state.of_type(ROLE_POLICY)
        if policy.part in ("Addons", "Keys") and VOLUME_KEYS_SID in policy.outputs["policy"]
        for statement in json.loads(policy.outputs["policy"])["Statement"]
        if statement.get("Sid") == VOLUME_KEYS_SID
        for arn in as_list(statement["Resource"])
    }


def file_system_change(
    config: StorageConfig, state: State, own: OwnKeys
) -> FileSystemChange | None:
    """The setting that this edit changes and that EFS cannot change in place, if there is one."""
    for deployed in state.of_type(FILE_SYSTEM):
        has, zone = deployed.outputs, config.efs_availability_zone_name
        our_arns = [key.outputs["arn"] for key in state.named(KMS_KEY, "efs")]
        has_our_key = has.get("kmsKeyId") in our_arns
        if has.get("performanceMode") != config.efs_performance_mode:
            return FileSystemChange("efs_performance_mode", False)
        if (has.get("availabilityZoneName") or None) != zone:
            return FileSystemChange("efs_availability_zone_name", zone is None)
        if wanted := own.by_purpose.get("efs"):
            is_changed = has.get("kmsKeyId") != wanted.value
            return FileSystemChange("kms_keys.efs", False) if is_changed else None
        has_users_key = not has_our_key and (has.get("kmsKeyId") or "") == last_key(state, "efs")
        if "efs" in own.left_to_aws:
            if has_our_key or has_users_key:
                return FileSystemChange("kms_keys.efs", True)
            is_changed = config.efs_encryption_enabled and not has.get("encrypted")
            return FileSystemChange("efs_encryption_enabled", False) if is_changed else None
        had_aws_key = not (our_arns or last_key(state, "efs")) and has.get("encrypted")
        if has_users_key or (had_aws_key and config.efs_encryption_enabled):
            return FileSystemChange("kms_keys.efs", not config.efs_encryption_enabled)
        if has_our_key != config.efs_encryption_enabled:
            return FileSystemChange("efs_encryption_enabled", has_our_key)
    return None


def _file_system(
    config: StorageConfig, state: State, identity: str | None, own: OwnKeys
) -> Iterator[Loss]:
    for store in state.of_type(FILE_SYSTEM):
        if identity == MOVED or not config.enable_efs:
            key = MOVED if config.enable_efs else "enable_efs"
            effect = f"delete the file system {store.id}"
            yield Loss(key, "efs", effect, store, (store, *state.named(KMS_KEY, "efs")))
        elif change := file_system_change(config, state, own):
            changed = (store, *filter(None, [_dropped(state, own, "efs")]))
            yield Loss(change.key, "efs", f"replace the file system {store.id}", store, changed)


def _buckets(
    config: StorageConfig, state: State, identity: str | None, own: OwnKeys
) -> Iterator[Loss]:
    if key := identity if config.enable_buckets else "enable_buckets":
        keys = [] if key == RENAMED else state.named(KMS_KEY, "s3")
        for store in state.of_type(BUCKET):
            effect = f"delete the bucket {store.outputs['bucket']}"
            yield Loss(key, "buckets", effect, store, (store, *keys))
    elif dropped := _dropped(state, own, "s3"):
        for store in state.named(BUCKET, "main"):
            effect = f"delete the KMS key that decrypts the bucket {store.outputs['bucket']}"
            yield _key_loss(state, "s3", "buckets", effect, store, dropped)


def _logs(
    config: ClusterConfig, state: State, identity: str | None, own: OwnKeys
) -> Iterator[Loss]:
    insights = insights_log_groups(config.cluster_custom_name)
    days = config.cloudwatch_log_group_retention_in_days
    for store in state.of_type(LOG_GROUP):
        has = store.outputs
        group = f"the log group {has['name']}"
        key = identity
        if has["name"] in insights:
            if not key and (key := _turns_off_observability(config)):
                group = f"Container Insights with {group}"
        elif has["name"] == flow_log_group(config.cluster_custom_name):
            key = key or (None if config.has_flow_logs else "vpc_options.flow_logs")
        elif not config.create_cloudwatch_log_group:
            key = key or "create_cloudwatch_log_group"
        elif (has.get("logGroupClass") or "STANDARD") != config.cloudwatch_log_group_class:
            key = key or "cloudwatch_log_group_class"

        if key:
            keys = state.named(KMS_KEY, "logs") if key == MOVED else []
            yield Loss(key, "logs", f"delete {group}", store, (store, *keys))
            continue
        if dropped := _dropped(state, own, "logs"):
            # CloudWatch does not encrypt old events again with the new key.
            effect = f"delete the KMS key that decrypts {group}"
            yield _key_loss(state, "logs", "logs", effect, store, dropped)
        # A retention of zero keeps logs for ever.
        if 0 < days < (has.get("retentionInDays") or days + 1):
            effect = f"delete the logs that are over {days} days old from {group}"
            key = "cloudwatch_log_group_retention_in_days"
            yield Loss(key, "logs", effect, store, (store,), days)


def _turns_off_observability(config: ClusterConfig) -> str | None:
    if OBSERVABILITY in config.installed_addons:
        return (
            None if config.has_defaults(OBSERVABILITY) else f"addons.{OBSERVABILITY}.use_defaults"
        )
    if OBSERVABILITY in config.addons:
        return f"addons.{OBSERVABILITY}.enabled"
    # If observability is still on, the last nodes have gone, and Fargate cannot run the agent.
    return "create_main_node_group" if config.enable_observability else "enable_observability"


def _teams(config: TeamConfig, state: State, replaced_by: str | None) -> Iterator[Loss]:
    # An adopted namespace outlives its team, but not its cluster.
    for type_ in (NAMESPACE, ADOPTED_NAMESPACE) if replaced_by else (NAMESPACE,):
        for name, store in team_objects(state, type_).items():
            if replaced_by or name not in config.teams:
                entry, effect = f"teams.{name}", f"delete the namespace {name}"
                yield Loss(replaced_by or entry, entry, effect, store, (store,))


def _applications(
    config: ArgoCdConfig,
    state: State,
    destinations: Mapping[str, Destination],
    replaced_by: str | None,
) -> Iterator[Loss]:
    renamed = [each.renamed_from for each in destinations.values()]
    deployed, wanted = deployed_applications(state), config.argocd_applications
    added = [wanted[name] for name in wanted.keys() - deployed.keys()]
    for name, application in deployed.items():
        entry, store = f"argocd_applications.{name}", application.resource
        effect = f"delete the Argo CD application {name}"
        if not config.enable_argocd:
            yield Loss("enable_argocd", entry, effect, store, (store,))
        elif replaced_by:
            yield Loss(replaced_by, entry, effect, store, (store,))
        elif name not in destinations and application not in renamed:
            yield Loss(entry, entry, effect, store, (store,))
        elif name in wanted and (
            edit := pruning_edit(application, wanted[name], destinations[name].namespace)
        ):
            key, change = f"{entry}.{edit[0]}", edit[1]
            is_left = not application.has_the_source_of(wanted[name])
            if is_left and any(map(application.has_the_source_of, added)):
                key, change = entry, "move the source to a new key"
            yield Loss(
                key, entry, f"{change}, and so prune the application {name}", store, (store,)
            )


def _releases(config: HelmReleaseConfig, state: State, replaced_by: str | None) -> Iterator[Loss]:
    for old in deployed_releases(state):
        edit = (replaced_by, "delete") if replaced_by else deleting_edit(config, old)
        if old.is_the_users and edit:
            entry, effect = f"helm_releases.{old.name}", f"{edit[1]} the Helm release {old.name}"
            yield Loss(edit[0], entry, effect, old.resource, (old.resource,))
