"""The KMS keys that users bring, and the settings of the keys that Energon creates."""

from collections.abc import Iterator
from typing import Annotated, Any

from pulumi import Input
from pydantic import AfterValidator, Field

from energon.config.foundation.control_plane import AWS_OWN, ControlPlaneConfig
from energon.config.foundation.storage import StorageConfig
from energon.config.framework.deferred import MaybeOutput, PrincipalArn, deferred_matching
from energon.config.framework.documents import Document, as_list
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, refuse, warn
from energon.config.framework.types import Distinct, Number

LOGS_KEY = "cloudwatch_log_group_kms_key_id"
PREVIOUS = "kms_keys.previous"
SOURCES, OVERRIDES = "kms_key_source_policy_documents", "kms_key_override_policy_documents"
PURPOSES = ("secrets", "ebs", "efs", "s3", "logs")
YEARLY = 365

SIDS_IN_TERRAFORM = {"Default": "AccountIam", "KeyAdministration": "Administrators"}
"""Energon's names for two statements that terraform-aws-eks writes too."""
_REPLACEABLE_SIDS = {*SIDS_IN_TERRAFORM, *SIDS_IN_TERRAFORM.values()}
_REPLACEABLE_SIDS |= {"KeyOwner", "KeyUsage", "KeyServiceUsage"}
_NEEDED_SIDS = {"ControlPlane", "ThroughService", "LogGroups"}

# The provider looks up only an ID that is a well-formed UUID, as every real ID is.
_ID = r"([0-9a-f]{8}-[0-9a-f]{4}-[1-5][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}|mrk-[0-9a-f]{32})"
_ALIAS = r"alias/[\w/-]{1,250}"
_ARN = r"arn:aws[a-z-]*:kms:[a-z0-9-]+:\d{12}:"

_REFERENCE = rf"({_ARN}key/)?{_ID}|({_ARN})?{_ALIAS}"
_EXPECTED = (
    "must be a KMS key's ARN, its ID (such as 1234abcd-12ab-44cd-86ef-1234567890ab), an alias "
    "(such as alias/name) or an alias's ARN"
)

KeyReference = Annotated[MaybeOutput, deferred_matching(_REFERENCE, _EXPECTED)]
_KeyChoice = Annotated[
    MaybeOutput, deferred_matching(f"{_REFERENCE}|{AWS_OWN}", f"{_EXPECTED}, or else {AWS_OWN}")
]


def _with_statements(document: dict[Any, Any]) -> dict[Any, Any]:
    if not document.keys() <= {"Version", "Id", "Statement"} or not document.get("Statement"):
        raise ValueError("must be a key policy, with a Statement and at most a Version and an Id")
    statements = as_list(document["Statement"])
    for each in statements:
        if not isinstance(each, dict) or each.get("Effect") not in ("Allow", "Deny"):
            raise ValueError("has a statement without an Effect of Allow or Deny")
        for element in ("Principal", "Action", "Resource"):
            if not (each.get(element) or each.get(f"Not{element}")):
                raise ValueError(f"has a statement without the {element} that a key policy needs")
        if not isinstance(each.get("Sid", ""), str):
            raise ValueError("has a Sid that is not text. Quote it")
    return {"Statement": statements}


_Documents = Annotated[
    list[Annotated[Document, AfterValidator(_with_statements)]], Field(max_length=100)
]


class KmsKeys(Model):
    secrets: _KeyChoice | None = setting(
        None, "The key of Kubernetes's secrets. A live cluster can gain one, but never change it."
    )
    ebs: _KeyChoice | None = setting(None, "The key of nodes' disks and `gp3` volumes.")
    efs: _KeyChoice | None = setting(
        None, "The key of the file system. Changing it replaces the file system."
    )
    s3: _KeyChoice | None = setting(None, "The key of new objects in the main bucket.")
    previous: Annotated[Distinct[KeyReference], Field(max_length=20)] = setting(
        [],
        "Earlier keys that data still needs. Energon keeps a key that it created, and the volume "
        "drivers keep their rights on a key of yours.",
    )


class KeyConfig(ControlPlaneConfig, StorageConfig):
    """KMS keys"""

    kms_keys: KmsKeys = setting(
        KmsKeys,
        "Your own KMS keys, each as an ARN, ID or alias, or `aws` for AWS's own encryption. "
        "Energon creates the others.",
    )
    enable_kms_key_rotation: bool = setting(True, "Has KMS rotate Energon's keys.")
    kms_key_rotation_period_in_days: Annotated[Number, Field(ge=90, le=2560)] = setting(
        YEARLY, "The days between two rotations of Energon's keys."
    )
    kms_key_deletion_window_in_days: Annotated[Number, Field(ge=7, le=30)] = setting(
        30, "The days during which you can cancel the deletion of one of Energon's keys."
    )
    kms_key_enable_default_policy: bool = setting(
        True, "Lets the account's IAM policies grant access to Energon's KMS keys."
    )
    kms_key_owners: Distinct[PrincipalArn] = setting(
        [], "The IAM roles and users that may do anything with Energon's KMS keys."
    )
    kms_key_administrators: Distinct[PrincipalArn] = setting(
        [], "The IAM roles and users that manage Energon's KMS keys."
    )
    kms_key_users: Distinct[PrincipalArn] = setting(
        [], "The IAM roles and users that may encrypt and decrypt with Energon's KMS keys."
    )
    kms_key_service_users: Distinct[PrincipalArn] = setting(
        [], "The IAM roles and users that may grant Energon's KMS keys to AWS's services."
    )
    kms_key_source_policy_documents: _Documents = setting(
        [], "Policies, as mappings or JSON, whose statements are added to each of Energon's keys."
    )
    kms_key_override_policy_documents: _Documents = setting(
        [], "Like the source documents, but a statement replaces an earlier one with its `Sid`."
    )

    @property
    def key_purposes(self) -> list[str]:
        """The kinds of data that the cluster has."""
        # An unencrypted file system gets a key too, because one that was encrypted before needs it.
        is_off = {"efs": not self.enable_efs, "s3": not self.enable_buckets}
        return [purpose for purpose in PURPOSES if not is_off.get(purpose)]

    @property
    def _given_keys(self) -> dict[str, Input[str]]:
        given = {
            purpose: getattr(self, LOGS_KEY)
            if purpose == "logs"
            else getattr(self.kms_keys, purpose)
            for purpose in self.key_purposes
        }
        return {purpose: key for purpose, key in given.items() if key is not None}

    @property
    def own_keys(self) -> dict[str, Input[str]]:
        """The user's keys, by purpose."""
        return {purpose: key for purpose, key in self._given_keys.items() if key != AWS_OWN}

    @property
    def purposes_left_to_aws(self) -> list[str]:
        """The kinds of data that have no customer managed key."""
        return [purpose for purpose, key in self._given_keys.items() if key == AWS_OWN]

    @property
    def purposes_of_our_keys(self) -> list[str]:
        return [purpose for purpose in self.key_purposes if purpose not in self._given_keys]

    def key_statements(self, key: str) -> Iterator[dict[str, Any]]:
        """The statements of the source or of the override documents."""
        return (each for document in getattr(self, key) for each in document["Statement"])

    @rule
    def _keys_have_an_administrator(self) -> Problems:
        named = self.kms_key_administrators or self.kms_key_owners
        has_documents = getattr(self, SOURCES) or getattr(self, OVERRIDES)
        if not (self.kms_key_enable_default_policy or named or has_documents):
            yield refuse(
                "kms_key_administrators",
                "is empty and kms_key_enable_default_policy is false, so nobody could manage the "
                "keys. Name the deployer here, or keep the default policy.",
            )

    @rule
    def _a_file_system_with_a_key_is_encrypted(self) -> Problems:
        if "efs" in self.own_keys and not self.efs_encryption_enabled:
            message = "cannot be set while efs_encryption_enabled is false. Remove one of them."
            yield refuse("kms_keys.efs", message)

    @rule
    def _statements_have_their_own_names(self) -> Problems:
        seen = set()
        for sid in filter(None, (each.get("Sid") for each in self.key_statements(SOURCES))):
            if sid in _REPLACEABLE_SIDS:
                message = f"has the Sid {sid}, which Energon uses. Rename the statement, or move it"
                yield refuse(SOURCES, f"{message} to {OVERRIDES} to replace Energon's.")
            elif sid in seen:
                yield refuse(SOURCES, f"has two statements with the Sid {sid}. Rename one.")
            seen.add(sid)
        for key in (SOURCES, OVERRIDES):
            for sid in sorted(
                _NEEDED_SIDS & {each.get("Sid") for each in self.key_statements(key)}
            ):
                message = (
                    f"has the Sid {sid}, but the cluster needs Energon's statement of that name."
                )
                yield refuse(key, f"{message} Rename yours.")

    @rule
    def _overrides_leave_named_principals_alone(self) -> Problems:
        sids = {each.get("Sid") for each in self.key_statements(OVERRIDES)}
        for key, names in {
            "kms_key_owners": {"KeyOwner"},
            "kms_key_administrators": {"Administrators", "KeyAdministration"},
            "kms_key_users": {"KeyUsage"},
            "kms_key_service_users": {"KeyServiceUsage"},
        }.items():
            if getattr(self, key) and sids & names:
                yield warn(key, f"has no effect, because {OVERRIDES} replaces its statement.")


def config_key_of(purpose: str) -> str:
    return LOGS_KEY if purpose == "logs" else f"kms_keys.{purpose}"
