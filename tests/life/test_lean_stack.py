"""A new stack with no KMS key, security group or add-on settings of Energon's, which gains them.

The tests share one stack, and run in order.
"""

import json

import pytest

from energon.offline.stand_ins import place_of
from energon.policies import trust
from tests.helpers import BARE, account
from tests.life.stack import deployed

pytestmark = pytest.mark.sandbox

NAME, LOGS, EBS = "Lean_1", "cloudwatch_log_group_kms_key_id", "aws-ebs-csi-driver"
ROLE = "arn:aws:iam::123456789012:role/own"
LEAN = BARE | {
    "cluster_custom_name": NAME,
    "vpc_id": "vpc-0123456789abcdef0",
    "subnet_ids": [f"subnet-0123456789abcdef{digit}" for digit in "01"],
    "ami_type": "AL2023_x86_64_STANDARD",
    "enable_efs": True,
    "enable_buckets": True,
    "create_security_group": False,
    "kms_keys": dict.fromkeys(("secrets", "ebs", "efs", "s3"), "aws"),
    LOGS: "aws",
    "addons": {"kube-proxy": {"use_defaults": False}, EBS: {"enabled": False}},
    "pod_identities": {"a": {"namespace": "a", "service_account": "a", "role_arn": ROLE}},
}
FOR_THE_WORKLOAD = trust.pod_identity(place_of("123456789012", "us-east-1"), NAME, "a", "a")


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    described = account({"trust_policies": {ROLE: FOR_THE_WORKLOAD}}, **LEAN)
    with deployed(tmp_path_factory.mktemp("lean"), LEAN, described) as stack:
        yield stack


def view(stack):
    return stack.client("eks").describe_cluster(name=NAME)["cluster"]


def test_it_has_only_what_was_asked_for(stack):
    cluster = view(stack)
    assert not cluster.get("encryptionConfig")
    assert not cluster["resourcesVpcConfig"].get("securityGroupIds")
    assert [each for each in stack.aws.inventory() if each.startswith("kms:")] == []
    assert stack.changes() == []


def test_it_gains_a_key_a_security_group_and_a_role_once_that_role_trusts_it(stack):
    keys = {"kms_keys": {"ebs": "aws", "efs": "aws"}, LOGS: None, "create_security_group": True}
    keys["addons"] = {EBS: {"service_account_role_arn": ROLE}}
    stack.configure(LEAN | keys)
    created, outputs = view(stack)["createdAt"], stack.outputs()
    provider, issuer = outputs["oidc_provider_arn"], outputs["oidc_provider"]
    assert f"Add {provider} to its trust" in " ".join(stack.refusal().split())

    for_the_driver = trust.irsa(provider, issuer, "kube-system", "ebs-csi-controller-sa")
    document = json.dumps(trust.either(FOR_THE_WORKLOAD, for_the_driver))
    stack.client("iam").update_assume_role_policy(RoleName="own", PolicyDocument=document)
    stack.up()
    cluster, outputs = view(stack), stack.outputs()
    (encryption,) = cluster["encryptionConfig"]
    (group,) = cluster["resourcesVpcConfig"]["securityGroupIds"]
    assert cluster["createdAt"] == created
    assert encryption["provider"]["keyArn"] == outputs["kms_key_arns"]["secrets"]
    assert group == outputs["cluster_security_group_id"]
    assert stack.changes() == []
