"""The EFS file system, with a mount target in each zone."""

from typing import Any

import pulumi_aws as aws

from energon.components.foundation.base import Foundation
from energon.components.foundation.firewall import NFS, OwnFirewall
from energon.components.foundation.roles import as_json
from energon.components.part import ClusterContext, Part
from energon.config.foundation.naming import digest
from energon.config.foundation.storage import StorageConfig
from energon.lookups.data.losses import FileSystemChange, file_system_change
from energon.lookups.foundation.network import one_per_zone
from energon.lookups.framework.state import State
from energon.policies import storage
from energon.resource_types import FILE_SYSTEM

_TOKEN_PREFIX = "energon-replaces-"


class FileSystem(Part):
    KIND = "FileSystem"

    def __init__(self, context: ClusterContext, config: StorageConfig, base: Foundation) -> None:
        super().__init__(context, "efs")
        is_encrypted, only_zone = config.efs_encryption_enabled, config.efs_availability_zone_name
        key = base.keys.by_purpose["efs"]
        change = file_system_change(config, base.facts.state, base.facts.keys)
        # AWS may encrypt the file system anyway, and the provider would replace it on every run.
        left_alone = [] if is_encrypted or change else ["encrypted"]
        self.file_system = aws.efs.FileSystem(
            self.prefix,
            creation_token=_creation_token(base.facts.state, change),
            availability_zone_name=only_zone,
            encrypted=is_encrypted,
            kms_key_id=key.arn if is_encrypted else None,
            performance_mode=config.efs_performance_mode,
            throughput_mode=config.efs_throughput_mode,
            provisioned_throughput_in_mibps=config.efs_provisioned_throughput_in_mibps or None,
            lifecycle_policies=_lifecycle(config),
            protection={"replication_overwrite": config.efs_protection_replication_overwrite},
            tags=context.tags(config.efs_tags, name=f"efs-{context.cluster_name}"),
            opts=self.protected(
                filter(None, [key.resource]), ignore_changes=left_alone, delete_before_replace=False
            ),
        )
        policy = aws.efs.FileSystemPolicy(
            self.prefix,
            file_system_id=self.file_system.id,
            policy=as_json(storage.file_system(self.file_system.arn)),
            opts=self.options(),
        )
        # EFS turns backups on by itself for One Zone storage, so `false` must be sent too.
        if config.efs_backup is not None:
            aws.efs.BackupPolicy(
                self.prefix,
                file_system_id=self.file_system.id,
                backup_policy={"status": "ENABLED" if config.efs_backup else "DISABLED"},
                opts=self.options(),
            )

        firewall = OwnFirewall(self, "efs", base.facts.network.vpc, config.efs_tags)
        firewall.allow(NFS, [group.peer for group in base.security_groups.of_pods], "NFS")
        self.mount_targets = {
            zone: aws.efs.MountTarget(
                self.child(zone),
                file_system_id=self.file_system.id,
                subnet_id=subnet.id,
                security_groups=[firewall.id],
                # A zone can have only one mount target.
                opts=self.options(delete_before_replace=True),
            )
            for zone, subnet in one_per_zone(base.facts.network.private).items()
            if only_zone in (None, zone)
        }
        self.ready = [policy, *firewall.rules, *self.mount_targets.values()]


def _creation_token(state: State, change: FileSystemChange | None) -> str | None:
    """A new token forces a replacement that the provider would miss. Later runs keep the token,
    as they do an adopted file system's. Any other token is Pulumi's, and starts with the name."""
    for deployed in state.of_type(FILE_SYSTEM):
        token = deployed.outputs.get("creationToken", "")
        is_given = bool(token) and not token.startswith(deployed.name)
        if change and (change.is_unseen or is_given):
            return _TOKEN_PREFIX + digest(deployed.id)
        return token if is_given else None
    return None


def _lifecycle(config: StorageConfig) -> list[Any]:
    """EFS takes one transition in each policy."""
    transitions = {
        "transition_to_ia": config.efs_lifecycle_policy_transition_to_ia,
        "transition_to_archive": config.efs_archive_transition,
        "transition_to_primary_storage_class": (
            config.efs_lifecycle_policy_transition_to_primary_storage_class
        ),
    }
    return [{name: when} for name, when in transitions.items() if when != "NONE"]
