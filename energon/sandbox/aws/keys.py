"""How AWS's services find a KMS key, and what they require of it."""

from typing import Any

from energon.policies.document import Statement
from energon.sandbox.aws.backends import Backends
from energon.sandbox.aws.errors import Require
from energon.sandbox.aws.policies import allowing, covers, principals

DEAD_KEY = "Client.InvalidKMSKey.InvalidState: The KMS key provided is in an incorrect state"
_SCALING_ROLE = "role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling"


def find_key(aws: Backends, reference: str) -> Any | None:
    """The key with this ID, alias or ARN. An ARN may name another account, but not a region."""
    owner, name = aws.account_id, reference
    if reference.startswith("arn:"):
        _, partition, _, region, owner, name = reference.split(":", 5)
        if (partition, region) != (aws.partition, aws.region):
            return None
    keys = Backends(owner, aws.region).of("kms").keys.values()
    return next((k for k in keys if name in (k.id, f"key/{k.id}", *k.aliases)), None)


def statements_for(key: Any, *names: str) -> list[Statement]:
    """The statements of the key's policy that allow one of these IAM principals, or everyone."""
    return [
        each
        for each in allowing([key.policy])
        if each.get("Principal") == "*" or {"*", *names} & set(principals(each, "AWS"))
    ]


def is_shared_with(key: Any, aws: Backends) -> bool:
    ours = (f"arn:{aws.partition}:iam::{aws.account_id}:", aws.account_id, "*")
    named = (name for each in allowing([key.policy]) for name in principals(each, "AWS"))
    return key.account_id == aws.account_id or any(name.startswith(ours) for name in named)


def usable_key(aws: Backends, reference: str, require: Require) -> Any:
    key: Any = find_key(aws, reference)
    is_usable = (
        key
        and is_shared_with(key, aws)
        and (key.key_state, key.key_spec) == ("Enabled", "SYMMETRIC_DEFAULT")
    )
    require(is_usable, f"{reference} is not an enabled symmetric key in {aws.region}.")
    return key


def check_disk_keys(aws: Backends, template_data: dict[str, Any], require: Require) -> None:
    """AWS accepts such a group, and then fails to start its instances. The sandbox refuses it."""
    role = aws.arn("iam", _SCALING_ROLE)
    for mapping in template_data.get("BlockDeviceMappings", []):
        if reference := mapping.get("Ebs", {}).get("KmsKeyId"):
            key = usable_key(aws, reference, require)
            granted = {
                op
                for g in key.grants.values()
                if g.grantee_principal == role
                for op in g.operations
            }
            for operation in ("CreateGrant", "GenerateDataKeyWithoutPlaintext"):
                by_policy = covers(statements_for(key, role), f"kms:{operation}")
                message = (
                    f"Auto Scaling's service-linked role lacks kms:{operation} on {reference}."
                )
                require(by_policy or operation in granted, message)


def has_dead_disk_key(aws: Backends, mappings: list[Any]) -> bool:
    """Whether EC2 would end an instance at its launch, as a disk's key is not enabled."""
    references = filter(None, (each.get("Ebs", {}).get("KmsKeyId") for each in mappings))
    return any(key and key.key_state != "Enabled" for key in (find_key(aws, r) for r in references))
