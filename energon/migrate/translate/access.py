"""Turns aws-auth's roles and users, and Terraform's access entries, into Energon's."""

import re
from typing import Any

from energon.config.foundation.access import ADMIN_POLICY
from energon.migrate.model import AwsGap
from energon.migrate.translate.ledger import UNSET, Input
from energon.migrate.translate.walk import Place, Reshapes, carry, put, walk
from energon.terraform.values import Gap

_NODE_GROUPS = ("system:nodes", "system:bootstrappers", "system:node-proxier")
_SSO_ROLE = re.compile(r"arn:[\w-]+:iam::\d+:role/(AWSReservedSSO_[\w+=,.@-]+)", re.ASCII)


def _aws_auth(given: Input, place: Place) -> None:
    if not isinstance(given.value, list):
        _by_hand(given)
        return
    if not given.value:
        given.not_needed(UNSET)
        return
    given.moved_to("eks_access_entries")
    for position, mapping in given.children.items():
        _mapping(mapping, place, f"{given.name.rpartition('_')[2]}-{position}")


def _by_hand(given: Input) -> None:
    is_gap = isinstance(given.value, Gap)
    why = "Only Terraform knows the value." if is_gap else "The value has an unexpected shape."
    given.unsupported(f"{why} Write each principal in eks_access_entries.")


def _mapping(given: Input, place: Place, name: str) -> None:
    fields = given.value if isinstance(given.value, dict) else {}
    arn, groups = fields.get("rolearn") or fields.get("userarn"), fields.get("groups") or []
    if not arn or not isinstance(groups, list):
        _by_hand(given)
        return
    if any(group in _NODE_GROUPS for group in groups):
        given.differs("Energon creates the access entries for its own nodes.")
        return
    entry: dict[str, Any] = {"principal_arn": arn}
    if isinstance(arn, str) and (role := _SSO_ROLE.fullmatch(arn)):
        # aws-auth needs the role without its path, and an access entry needs it with its path.
        command = f"aws iam get-role --role-name {role[1]} --query Role.Arn"
        entry["principal_arn"] = AwsGap(command, given.where)
    if "system:masters" in groups:
        partition = re.match(r"arn:([\w-]+):", arn) if isinstance(arn, str) else None
        policy = f"eks::aws:cluster-access-policy/{ADMIN_POLICY}"
        entry["policy_associations"] = {
            "admin": {
                "policy_arn": f"arn:{partition[1] if partition else 'aws'}:{policy}",
                "access_scope": {"type": "cluster"},
            }
        }
    if others := [group for group in groups if group != "system:masters"]:
        entry["kubernetes_groups"] = others
    if fields.get("username"):
        entry["user_name"] = fields["username"]
    if put(place.values, f"eks_access_entries.{name}", entry):
        given.moved_to(f"eks_access_entries.{name}")
    else:
        given.unsupported("Add this principal to eks_access_entries by hand.")
    unknown = given.children.keys() - {"rolearn", "userarn", "groups", "username"}
    for key in sorted(unknown):
        given.children[key].unsupported("An access entry has no such key.")


def _access_scope(given: Input, place: Place) -> None:
    """Energon-Kube wraps the scope in a map."""
    scopes = [child for child in given.children.values() if isinstance(child.value, dict)]
    if scopes:
        given.moved_to(place.key("access_scope"))
    carry(scopes[0] if scopes else given, place, "access_scope")
    for other in scopes[1:]:
        other.unsupported("A policy has one scope. List every namespace in the first scope.")


def _creator(given: Input, place: Place) -> None:
    if given.value is True:
        given.not_needed("The creator is the admin when cluster_admins is not set.")
    else:
        given.unsupported("The creator is the admin unless you set cluster_admins.")


def _mode(given: Input, place: Place) -> None:
    if given.value == "CONFIG_MAP":
        given.unsupported("Energon needs access entries, so the mode is API_AND_CONFIG_MAP.")
        place.values["authentication_mode"] = "API_AND_CONFIG_MAP"
    else:
        walk({"authentication_mode": given}, place, {})


AWS_AUTH: Reshapes = dict.fromkeys(
    ("map_roles", "map_users", "aws_auth_roles", "aws_auth_users"), _aws_auth
)
ACCESS: Reshapes = {
    **AWS_AUTH,
    "PolicyAssociation.access_scope": _access_scope,
    "enable_cluster_creator_admin_permissions": _creator,
    "authentication_mode": _mode,
}
