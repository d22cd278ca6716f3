"""What an IAM role trusts and allows. A statement's resources are ignored."""

from typing import Any

from energon.sandbox.aws.backends import documents_of
from energon.sandbox.aws.eks.refusals import require
from energon.sandbox.aws.eks.state import Eks
from energon.sandbox.aws.policies import allowing, covers, trusts


def existing_role(eks: Eks, arn: str) -> Any:
    role = eks.aws.principal(arn) if ":role/" in arn else None
    require(role, f"Account {eks.account.id} has no role {arn}.")
    return role


def trusting_role(eks: Eks, arn: str, service: str, *more_actions: str) -> Any:
    role = existing_role(eks, arn)
    statements = [
        one for one in allowing([role.assume_role_policy_document]) if trusts(one, service)
    ]
    for action in ("sts:AssumeRole", *more_actions):
        message = f"Role {arn} must trust {service}.amazonaws.com for {action}."
        require(covers(statements, action), message)
    return role


def allows(role: Any, action: str) -> bool:
    return covers(allowing(documents_of(role)), action)
