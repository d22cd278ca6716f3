"""Volumes, the file system and the buckets."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from energon.config.foundation.network import Zone
from energon.config.foundation.tags import Tags
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, advise, refuse
from energon.config.framework.types import Choice, Number, Text, matching

Transition = Literal[
    "AFTER_1_DAY",
    "AFTER_7_DAYS",
    "AFTER_14_DAYS",
    "AFTER_30_DAYS",
    "AFTER_60_DAYS",
    "AFTER_90_DAYS",
    "AFTER_180_DAYS",
    "AFTER_270_DAYS",
    "AFTER_365_DAYS",
    "NONE",
]
_ARCHIVE = "efs_lifecycle_policy_transition_to_archive"


def _days(transition: Transition) -> int:
    return 0 if transition == "NONE" else int(transition.split("_")[1])


def _not_read_as_octal(mode: str) -> str:
    # Unquoted, 0777 arrives as 511, so no number up to that can be trusted.
    if mode.isdecimal() and len(mode) <= 3 and int(mode) <= 0o777:
        raise ValueError(
            f'may be how YAML reads 0{int(mode):03o}: quote all four digits, as in "0700"'
        )
    return mode


_Mode = Annotated[
    Text,
    AfterValidator(_not_read_as_octal),
    matching(r"[0-7]{3,4}", 'must be octal permissions. Quote them, as in "0700"'),
]


class StorageConfig(Model):
    """Storage"""

    eks_gp3_reclaim_policy: Choice[Literal["Retain", "Delete"]] = setting(
        "Retain", "What happens to a `gp3` volume when its claim is deleted."
    )
    eks_gp3_volume_binding_mode: Choice[Literal["WaitForFirstConsumer", "Immediate"]] = setting(
        "WaitForFirstConsumer", "When a `gp3` volume is created, which also fixes its zone."
    )
    enable_efs: bool = setting(True, "Creates an EFS file system and the storage class `efs-sc`.")
    efs_availability_zone_name: Zone | None = setting(
        None, "Stores the file system in this zone only."
    )
    efs_directory_permissions: _Mode = setting("0700", "The mode of each EFS volume's root folder.")
    efs_encryption_enabled: bool = setting(
        True, "Encrypts the file system with the `efs` key. If false, a new one gets AWS's own key."
    )
    efs_backup: bool | None = setting(
        None,
        "Has AWS Backup copy the file system daily, and keep each copy for 35 days. Unset: a new "
        "file system has backups only if it is in one zone.",
    )
    efs_performance_mode: Choice[Literal["generalPurpose", "maxIO"]] = setting(
        "generalPurpose", "The EFS performance mode. Changing it replaces the file system."
    )
    efs_throughput_mode: Choice[Literal["bursting", "elastic", "provisioned"]] = setting(
        "bursting", "The EFS throughput mode."
    )
    efs_provisioned_throughput_in_mibps: Annotated[Number, Field(ge=0, le=3414)] = setting(
        0, "The throughput in MiB/s, if `efs_throughput_mode` is `provisioned`."
    )
    efs_lifecycle_policy_transition_to_ia: Choice[Transition] = setting(
        "AFTER_90_DAYS", "When an unused file moves to Infrequent Access."
    )
    efs_lifecycle_policy_transition_to_archive: Choice[Transition] | None = setting(
        None, "When an unused file moves to Archive. Unset: `AFTER_180_DAYS` if AWS allows it."
    )
    efs_lifecycle_policy_transition_to_primary_storage_class: Choice[
        Literal["AFTER_1_ACCESS", "NONE"]
    ] = setting("AFTER_1_ACCESS", "When a file moves back to Standard storage.")
    efs_protection_replication_overwrite: Choice[Literal["ENABLED", "DISABLED"]] = setting(
        "ENABLED", "`DISABLED` lets EFS replication overwrite the file system."
    )
    efs_tags: Tags = setting({}, "Tags for the file system.")
    enable_buckets: bool = setting(True, "Creates the main S3 bucket and the logging bucket.")
    main_bucket_tags: Tags = setting({}, "Tags for the main bucket.")
    logging_bucket_tags: Tags = setting({}, "Tags for the logging bucket.")

    @property
    def _can_archive(self) -> bool:
        is_elastic = self.efs_throughput_mode == "elastic"
        return self.efs_performance_mode == "generalPurpose" and is_elastic

    @property
    def efs_archive_transition(self) -> Transition:
        if self.efs_lifecycle_policy_transition_to_archive:
            return self.efs_lifecycle_policy_transition_to_archive
        is_later = _days(self.efs_lifecycle_policy_transition_to_ia) < 180
        allowed = self._can_archive and is_later and not self.efs_availability_zone_name
        return "AFTER_180_DAYS" if allowed else "NONE"

    @rule
    def _archive_is_allowed(self) -> Problems:
        archive = self.efs_archive_transition
        infrequent = self.efs_lifecycle_policy_transition_to_ia
        if archive == "NONE" or not self.enable_efs:
            return
        if not self._can_archive:
            yield refuse(
                _ARCHIVE,
                f"{archive} needs efs_throughput_mode elastic and efs_performance_mode "
                "generalPurpose. Set those, or remove this key.",
            )
        if _days(archive) <= _days(infrequent):
            yield refuse(
                _ARCHIVE,
                f"{archive} must come after efs_lifecycle_policy_transition_to_ia, {infrequent}.",
            )
        if self.efs_availability_zone_name:
            yield advise(_ARCHIVE, "may be refused by AWS for One Zone storage.")

    @rule
    def _throughput_suits_the_mode(self) -> Problems:
        is_provisioned = self.efs_throughput_mode == "provisioned"
        if self.enable_efs and is_provisioned != (self.efs_provisioned_throughput_in_mibps > 0):
            yield refuse(
                "efs_provisioned_throughput_in_mibps",
                "must be from 1 to 3414 when efs_throughput_mode is provisioned, and otherwise 0.",
            )

    @rule
    def _max_io_is_allowed(self) -> Problems:
        if self.efs_performance_mode != "maxIO" or not self.enable_efs:
            return
        if self.efs_availability_zone_name or self.efs_throughput_mode == "elastic":
            yield refuse(
                "efs_performance_mode",
                "maxIO cannot be used with efs_availability_zone_name or with efs_throughput_mode "
                "elastic. Use generalPurpose.",
            )

    @rule
    def _weaker_settings_are_meant(self) -> Problems:
        if self.efs_protection_replication_overwrite == "DISABLED":
            yield advise(
                "efs_protection_replication_overwrite",
                "is DISABLED, which AWS's API reference says makes the file system read-only.",
            )
