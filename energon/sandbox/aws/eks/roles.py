"""What an IAM role trusts and allows. Conditions, resources and denials are not weighed."""

import json
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Any

from energon.sandbox.aws.eks.refusals import invalid, require
from energon.sandbox.aws.eks.state import Eks, Json


def existing_role(eks: Eks, arn: str) -> Any:
    role = eks.aws.principal(arn) if ":role/" in arn else None
    if role is None:
        raise invalid(f"Account {eks.account.id} has no role {arn}.")
    return role


def trusting_role(eks: Eks, arn: str, service: str, *more_actions: str) -> Any:
    role = existing_role(eks, arn)
    # China's EC2 principal ends in `.cn`.
    names = {f"{service}.amazonaws.com", f"{service}.amazonaws.com.cn"}
    statements = [
        statement
        for statement in _allowing([role.assume_role_policy_document])
        if isinstance(principal := statement.get("Principal"), dict)
        and names.intersection(_listed(principal.get("Service", [])))
    ]
    for action in ("sts:AssumeRole", *more_actions):
        message = f"Role {arn} must trust {service}.amazonaws.com for {action}."
        require(_covers(statements, action), message)
    return role


def allows(role: Any, action: str) -> bool:
    managed = [
        version.document
        for policy in role.managed_policies.values()
        for version in policy.versions
        if version.is_default
    ]
    return _covers(_allowing([*role.policies.values(), *managed]), action)


def attached_policy_names(role: Any) -> set[str]:
    return {policy.name for policy in role.managed_policies.values()}


def _allowing(documents: Iterable[str]) -> list[Json]:
    statements = (one for text in documents for one in _listed(json.loads(text)["Statement"]))
    return [statement for statement in statements if statement["Effect"] == "Allow"]


def _covers(statements: list[Json], action: str) -> bool:
    def matches(patterns: Any) -> bool:
        return any(fnmatchcase(action.lower(), pattern.lower()) for pattern in _listed(patterns))

    return any(
        matches(one["Action"]) if "Action" in one else not matches(one["NotAction"])
        for one in statements
    )


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
