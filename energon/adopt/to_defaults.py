"""The edits that lead from an adopted cluster's stack file to Energon's defaults."""

from collections.abc import Iterator, Mapping
from typing import Any

from energon.adopt.findings import Note
from energon.config.adoption.blocked_keys import removal_of
from energon.config.adoption.settings import Kept

_ANY = object()
_OWN_FIRST = "First uninstall any that you have."
_LOG_GROUP = "create_cloudwatch_log_group"

# Each key, the value with which adoption turns something off, and what removing the key does.
# A step comes after those that it needs.
# fmt: off
_BEFORE_THE_KEPT = [
    (_LOG_GROUP, False, "Sends all of the control plane's logs to CloudWatch."),
    ("cloudwatch_log_group_kms_key_id", "aws", "Encrypts new log events with a key of Energon's."),
    ("enable_irsa", False, "Creates the OIDC provider, through which pods can assume roles."),
    ("enable_eks_pod_identities", False,
     "Installs the Pod Identity agent, through which Energon's controllers get their roles."),
    ("create_security_group", False, "Gives the control plane a security group of Energon's."),
    ("api_access", {"cidr_blocks": []}, "Lets the whole VPC reach the private endpoint."),
    ("node_security_group_enable_recommended_rules", False,
     "Allows all traffic among nodes and pods, and the usual webhook ports."),
    ("self_managed_node_groups.*.instance_refresh", {"enabled": False},
     "Makes each later change to the group's launch template replace its nodes."),
]
_AFTER_THE_KEPT = [
    ("self_managed_node_groups.*.ami_id", _ANY,
     "Gives the group EKS's stock image, and so replaces its nodes. Until then, an upgrade of "
     "eks_version leaves the group on its old Kubernetes version."),
    ("create_node_security_group", False,
     "Gives the nodes a security group of Energon's, and so replaces them."),
    ("kms_keys.ebs", "aws",
     "Encrypts new disks and volumes with a key of Energon's, and so replaces nodes."),
    ("addons.*.use_defaults", False,
     "Gives the add-on Energon's settings under yours, and Energon's role if it has none."),
    ("addons.*", {"enabled": False},
     "Installs the add-on if the cluster needs it. That overwrites any copy of your own."),
    ("enable_efs", False, "Creates an encrypted file system and its storage class."),
    ("enable_buckets", False, "Creates two private buckets, one for data and one for logs."),
    ("enable_observability", False, f"Installs CloudWatch's agents on every node. {_OWN_FIRST}"),
    ("enable_load_balancer_controller", False,
     f"Installs the AWS Load Balancer Controller. {_OWN_FIRST}"),
    ("enable_karpenter", False, f"Installs Karpenter. {_OWN_FIRST}"),
    ("enable_argocd", False, f"Installs Argo CD. {_OWN_FIRST}"),
    ("kms_keys.secrets", "aws",
     "Encrypts Kubernetes's secrets with a key of Energon's. This cannot be undone."),
]
# fmt: on
_NEXT_MODES = {
    "CONFIG_MAP": ("API_AND_CONFIG_MAP", "Allows access entries beside aws-auth."),
    "API_AND_CONFIG_MAP": ("API", "Ends the access of everybody whom only aws-auth names."),
}


def steps_to_defaults(keys: Mapping[str, Any]) -> Iterator[Note]:
    adopted = keys["adopted"]
    yield from _removals(keys, _BEFORE_THE_KEPT)
    for name, entry in adopted["kept"].items():
        yield Note(f"Remove adopted.kept.{name}", removal_of(Kept.model_validate(entry)))
    for ref in (each for each in adopted.get("extras", {}) if each.startswith("NodePool/")):
        yield Note(
            f"Replace adopted.extras.{ref} with an entry of karpenter_node_pools",
            "Moves the pool's pods to nodes with Energon's settings. Use another name for it.",
        )
    yield from _removals(keys, _AFTER_THE_KEPT)
    if later := _NEXT_MODES.get(keys["authentication_mode"]):
        yield Note(f"Set authentication_mode to {later[0]}", f"{later[1]} This cannot be undone.")


def _removals(keys: Mapping[str, Any], table: list[tuple[str, Any, str]]) -> Iterator[Note]:
    for pattern, off, effect in table:
        paths = [path for path, value in _matching(keys, pattern) if off in (value, _ANY)]
        # If EKS wrote logs first, it would create a group of its own with the same name.
        paths += ["enabled_log_types"] * (paths == [_LOG_GROUP])
        if paths:
            yield Note(f"Remove {', '.join(paths)}", effect)


def _matching(keys: Mapping[str, Any], pattern: str) -> Iterator[tuple[str, Any]]:
    head, _, rest = pattern.partition(".")
    for key in (each for each in keys if head in ("*", each)):
        if rest:
            yield from ((f"{key}.{path}", value) for path, value in _matching(keys[key], rest))
        else:
            yield key, keys[key]
