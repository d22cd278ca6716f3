"""Key policies, and the rights that a role needs on a key.

In a key policy, `Resource: "*"` means that key. No key policy names a service-linked role, because
a new account has none yet, and KMS refuses a principal that does not exist.
"""

from collections.abc import Sequence
from typing import Any

from energon.config.foundation.keys import OVERRIDES, SIDS_IN_TERRAFORM, SOURCES, KeyConfig
from energon.policies.document import Place, Policy, Statement, actions, allow, policy

VOLUME_KEYS_SID = "UseVolumeKeys"

_USE = actions("kms", "Encrypt Decrypt ReEncrypt* GenerateDataKey* DescribeKey")
_ADMINISTER = actions(
    "kms",
    "CancelKeyDeletion Create* Delete* Describe* Disable* Enable* Get* List* Put* RetireGrant "
    "Revoke* RotateKeyOnDemand ScheduleKeyDeletion TagResource UntagResource Update*",
)
_SERVICES = {"ebs": "ec2", "efs": "elasticfilesystem", "s3": "s3"}
_ON_SECRETS = actions("kms", "Encrypt Decrypt DescribeKey ListGrants")
_FOR_AWS = {"Bool": {"kms:GrantIsForAWSResource": "true"}}


def key_policy(
    place: Place, config: KeyConfig, cluster: str, purpose: str, cluster_role_arn: Any
) -> Policy:
    """The policy of one of Energon's keys."""
    if purpose == "secrets":
        uses = [allow("ControlPlane", _ON_SECRETS, ["*"], principal={"AWS": cluster_role_arn})]
    elif purpose == "logs":
        uses = for_logs(place, cluster)
    else:
        uses = [through_service(place, _SERVICES[purpose])]
    return policy(*shared(place, config), *uses)


def shared(place: Place, config: KeyConfig) -> list[Statement]:
    """The statements that all of Energon's keys have."""
    statements = [*for_principals(place, config), *config.key_statements(SOURCES)]
    for override in config.key_statements(OVERRIDES):
        if sid := override.get("Sid"):
            replaced = _sid_in_energon(sid)
            statements = [s for s in statements if _sid_in_energon(s.get("Sid")) != replaced]
        statements.append(override)
    return statements


def _sid_in_energon(sid: str | None) -> str | None:
    return SIDS_IN_TERRAFORM.get(sid or "", sid)


def for_principals(place: Place, config: KeyConfig) -> list[Statement]:
    statements = []
    if config.kms_key_enable_default_policy:
        root = {"AWS": place.arn("iam", "root")}
        statements.append(allow("AccountIam", ["kms:*"], ["*"], principal=root))
    grants = actions("kms", "CreateGrant ListGrants RevokeGrant")
    for sid, granted, principals, conditions in (
        ("KeyOwner", ["kms:*"], config.kms_key_owners, None),
        ("Administrators", _ADMINISTER, config.kms_key_administrators, None),
        ("KeyUsage", _USE, config.kms_key_users, None),
        ("KeyServiceUsage", grants, config.kms_key_service_users, _FOR_AWS),
    ):
        if principals:
            statements.append(allow(sid, granted, ["*"], conditions, {"AWS": list(principals)}))
    return statements


def endpoint_of(place: Place, service: str) -> str:
    return f"{service}.{place.region}.amazonaws.com"


def by_way_of(place: Place, service: str) -> dict[str, str]:
    return {"kms:ViaService": endpoint_of(place, service)}


def through_service(place: Place, service: str) -> Statement:
    """This account's principals may use the key, but only through one service."""
    conditions = {"kms:CallerAccount": place.account_id} | by_way_of(place, service)
    granted = _USE if service in ("s3", "logs", "sqs") else [*_USE, "kms:CreateGrant"]
    return allow("ThroughService", granted, ["*"], {"StringEquals": conditions}, {"AWS": "*"})


def for_logs(place: Place, cluster: str) -> list[Statement]:
    names = (f"/aws/eks/{cluster}/*", f"/aws/containerinsights/{cluster}/*")
    groups = [place.arn("logs", f"log-group:{name}") for name in names]
    for_groups = allow(
        "LogGroups",
        _USE,
        ["*"],
        {"ArnLike": {"kms:EncryptionContext:aws:logs:arn": groups}},
        {"Service": endpoint_of(place, "logs")},
    )
    return [for_groups, through_service(place, "logs")]


def encrypt_secrets(key_arn: Any) -> Statement:
    """For the role of a cluster whose secrets are encrypted with the user's own key."""
    return allow("UseSecretsKey", _ON_SECRETS, [key_arn])


def write_logs(place: Place, key_arn: Any) -> Statement:
    """For a role that writes to log groups encrypted with the user's own key."""
    return allow("UseLogsKey", _USE, [key_arn], {"StringEquals": by_way_of(place, "logs")})


def attach_volumes(key_arns: Sequence[Any]) -> list[Statement]:
    """For a role that asks EC2 to create volumes encrypted with these keys."""
    if not key_arns:
        return []
    return [
        allow(VOLUME_KEYS_SID, _USE, key_arns),
        allow("GrantVolumeKeys", ["kms:CreateGrant"], key_arns, _FOR_AWS),
    ]
