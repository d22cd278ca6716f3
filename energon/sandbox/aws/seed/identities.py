"""The caller, and the roles, users and policies that are there before the stack runs."""

import json

from moto.iam.models import get_account_id_from

from energon.offline.account import Account
from energon.sandbox.aws.backends import Backends


def seed_identities(backends: Backends, account: Account) -> None:
    iam = backends.iam
    trust = _document(Action="sts:AssumeRole", Principal={"AWS": backends.arn("iam", "root")})
    for arn in account.principal_arns:
        owner, kind, path, name = _split(arn)
        if owner != account.id:
            continue
        if kind == "user":
            iam.create_user(account.region, name, path)
        else:
            own = account.trust_policies.get(arn)
            iam.create_role(name, json.dumps(own) if own else trust, path, None, "", [], "3600")
    for arn in account.policies:
        _, _, path, name = _split(arn)
        iam.create_policy("", path, _document(Action="*", Resource="*"), name, [])
    if caller := backends.principal(account.caller_arn):
        # The sandbox refuses no call, and IAM's policy simulator says the same.
        caller.put_policy("everything", _document(Action="*", Resource="*"))
    _answer_as_caller(backends, account)


def _answer_as_caller(backends: Backends, account: Account) -> None:
    sts = backends.of("sts")

    def get_caller_identity(access_key_id: str, region: str) -> tuple[str, str, str]:
        owner = Backends(get_account_id_from(access_key_id), region).of("sts")
        if role := owner.get_assumed_role_from_access_key(access_key_id):
            return role.user_id, role.arn, role.account_id
        return "AROASANDBOXCALLER0000:session", account.session_arn, account.id

    sts.get_caller_identity = get_caller_identity


def _split(arn: str) -> tuple[str, str, str, str]:
    """An IAM ARN's account, kind, path and name."""
    *_, owner, resource = arn.split(":", 5)
    kind, *folders, name = resource.split("/")
    return owner, kind, "/".join(["", *folders, ""]), name


def _document(**statement: object) -> str:
    return json.dumps({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", **statement}]})
