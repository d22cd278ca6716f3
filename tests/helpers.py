"""Small stacks and accounts for tests."""

import base64
import email
import json
import os
from functools import cache
from pathlib import Path

import pulumi
import pytest
import yaml

from energon import ClusterConfig, ConfigError
from energon.offline.account import Account
from energon.offline.samples import furnished
from energon.testing import plan_config, plan_project

ROOT = Path(__file__).parent.parent

BASE = {
    "ado": "batcave",
    "program_office": "batman",
    "env": "dev",
    "cluster_custom_name": "demo-dev",
    "domain_name": "example.internal",
    "ami_type": "AL2023_x86_64_STANDARD",
}
SSO = {
    "argocd_use_sso": True,
    "okta_issuer": "https://example.okta.com",
    "okta_client_id": "0oa1",
    "okta_client_secret_name": "okta",
    "argocd_group_roles": {"admins": "admin"},
}
# Plans quickly, for tests that are about the control plane or the nodes.
BARE = dict.fromkeys(
    (
        "enable_karpenter",
        "enable_argocd",
        "enable_efs",
        "enable_buckets",
        "enable_observability",
        "enable_load_balancer_controller",
    ),
    False,
)
SMALL = BARE | {"domain_name": None}
"""Like `BARE`, and has no warning of its own."""

AMI = "ami-0123456789abcdef0"
DEPLOYER = "arn:aws:iam::123456789012:role/deployer"
KEY_ARNS = [
    f"arn:aws:kms:us-east-1:{owner}:key/{digit * 8}-2222-4333-8444-555555555555"
    for owner, digit in (("123456789012", "1"), ("123456789012", "2"), ("999999999999", "3"))
]
"""Two keys of the sample account, and a key of another account."""
OURS = {"name": "demo-dev", "tags": {"energon:stack": "energon/dev"}}
"""The stack's own cluster, for an account in which it is live."""


class OwnMocks(pulumi.runtime.Mocks):
    """As users write them: every resource gets an ARN, and an unknown call is a mistake."""

    def new_resource(self, args):
        return args.name, {**args.inputs, "arn": "arn:aws:mock"}

    def call(self, args):
        raise NotImplementedError(args.token)


def attempt(account=None, deployed=None, **keys):
    return plan_config(BASE | keys, account, deployed)


def planned(account=None, deployed=None, **keys):
    plan = attempt(account, deployed, **keys)
    assert plan.errors == []
    return plan


def by_key(problems):
    keys = {problem.key for problem in problems}
    return {key: " ".join(p.message for p in problems if p.key == key) for key in keys}


def inputs_by_name(plan):
    return {(each.type, each.name): each.inputs for each in plan.resources}


def stored_choices(deployed):
    """The account's field that holds the choices that a deployed stack stored."""
    choices = deployed.one("Parameter", "choices").inputs
    return {"parameters": {choices["name"]: choices["insecureValue"]}}


def edit_warnings(deployed, **keys):
    return by_key(planned(account(stored_choices(deployed), **keys), deployed, **keys).warnings)


def refused(account=None, deployed=None, **keys):
    """The errors of a stack that the lookups refuse, by key."""
    plan = attempt(account, deployed, **keys)
    assert plan.errors
    assert plan.resources == []
    return by_key(plan.errors)


def config(**keys):
    return ClusterConfig(**BASE | keys)


def invalid(**keys):
    """The errors of a config that is refused with no lookup, by key."""
    with pytest.raises(ConfigError) as refusal:
        config(**keys)
    return by_key(refusal.value.errors)


def warnings(**keys):
    return by_key(list(config(**keys).problems()))


def account(changes=None, **keys):
    """The sample account for a config, with some of its fields changed."""
    sample = furnished(Account(), config(**keys), "us-east-1")
    return Account.model_validate(sample.model_dump() | (changes or {}))


def with_subnets(change, **keys):
    """The sample account, with `change` laid over each subnet. None removes the subnet."""
    vpc = account(**keys).vpcs[0].model_dump()
    changed = ((subnet, change(subnet)) for subnet in vpc["subnets"])
    subnets = [subnet | update for subnet, update in changed if update is not None]
    return account({"vpcs": [vpc | {"subnets": subnets}]}, **keys)


@cache
def shipped(stack):
    plan = plan_project(ROOT, stack)
    assert plan.errors == []
    return plan


def schemas():
    folder = os.environ.get("ENERGON_SCHEMAS")
    if not folder:
        pytest.skip("ENERGON_SCHEMAS does not name a folder of upstream CRDs and chart values")
    return Path(folder)


def user_data(plan, group="main"):
    template = plan.one("LaunchTemplate", group).inputs
    return base64.b64decode(template.get("userData", "")).decode()


def mime_parts(text):
    message = email.message_from_string(text)
    assert message.is_multipart()
    return [
        (p.get_content_type(), p.get_payload(decode=True).decode()) for p in message.get_payload()
    ]


def node_config(text):
    (document,) = (body for kind, body in mime_parts(text) if kind == "application/node.eks.aws")
    return yaml.safe_load(document)["spec"]


def addon_values(plan, name):
    return json.loads(plan.one("Addon", name).inputs["configurationValues"])


def chart_values(plan, chart):
    return plan.one("Release", chart).inputs["values"]


def statements(resource, field="policy"):
    return {each["Sid"]: each for each in json.loads(resource.inputs[field])["Statement"]}
