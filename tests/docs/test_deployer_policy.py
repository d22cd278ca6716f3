"""docs/deployer-policy.json, against AWS's catalogue and the resources in our code."""

import json
import re
from fnmatch import fnmatchcase

from tests.helpers import ROOT
from tests.policies.test_catalogue import faults

TEXT = (ROOT / "docs/deployer-policy.json").read_text(encoding="utf-8")
STATEMENTS = json.loads(TEXT)["Statement"]

PREFIXES = {"efs": "elasticfilesystem", "vpc": "ec2"}
# Kinds that no `<service>:Create<Kind>` makes.
MADE_BY = {
    "autoscaling.Group": "CreateAutoScalingGroup",
    "autoscaling.LifecycleHook": "PutLifecycleHook",
    "autoscaling.Tag": "CreateOrUpdateTags",
    "cloudwatch.EventRule": "events:PutRule",
    "cloudwatch.EventTarget": "events:PutTargets",
    "cloudwatch.LogGroup": "logs:CreateLogGroup",
    "ec2.KeyPair": "ImportKeyPair",
    "ec2.Tag": "CreateTags",
    "efs.FileSystemPolicy": "PutFileSystemPolicy",
    "eks.AccessPolicyAssociation": "AssociateAccessPolicy",
    "iam.RolePolicy": "PutRolePolicy",
    "iam.RolePolicyAttachment": "AttachRolePolicy",
    "s3.BucketLifecycleConfiguration": "PutLifecycleConfiguration",
    "s3.BucketLogging": "PutBucketLogging",
    "s3.BucketOwnershipControls": "PutBucketOwnershipControls",
    "s3.BucketPolicy": "PutBucketPolicy",
    "s3.BucketPublicAccessBlock": "PutBucketPublicAccessBlock",
    "s3.BucketServerSideEncryptionConfiguration": "PutEncryptionConfiguration",
    "s3.BucketVersioning": "PutBucketVersioning",
    "sqs.QueuePolicy": "SetQueueAttributes",
    "ssm.Parameter": "PutParameter",
    "vpc.SecurityGroupEgressRule": "AuthorizeSecurityGroupEgress",
    "vpc.SecurityGroupIngressRule": "AuthorizeSecurityGroupIngress",
}


def allows(action):
    patterns = (pattern for statement in STATEMENTS for pattern in statement["Action"])
    return any(fnmatchcase(action.lower(), pattern.lower()) for pattern in patterns)


def test_its_actions_resources_and_condition_keys_are_awss_own():
    assert [fault for statement in STATEMENTS for fault in faults(statement)] == []


def test_it_fits_a_managed_policy():
    assert len(re.sub(r"\s", "", TEXT)) <= 6144


def test_it_creates_every_kind_of_resource_in_the_code():
    code = "".join(path.read_text("utf-8") for path in ROOT.glob("energon/components/*.py"))
    kinds = set(re.findall(r"\baws\.(\w+)\.([A-Z]\w+)(?<!Args)(?<!ArgsDict)\b", code))
    assert ("eks", "Cluster") in kinds
    for service, kind in kinds:
        action = MADE_BY.get(f"{service}.{kind}", f"Create{kind}")
        assert allows(action if ":" in action else f"{PREFIXES.get(service, service)}:{action}")


def test_it_makes_no_user_and_reads_no_data():
    for action in ("iam:CreateUser", "iam:CreateAccessKey", "s3:GetObject", "logs:GetLogEvents"):
        assert not allows(action)
