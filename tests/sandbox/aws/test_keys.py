"""The account's own KMS keys, and what each service refuses of a key."""

import json

import pytest

from tests.sandbox.aws.conftest import VPC

HOME = "444455556666"
ROLE = f"arn:aws:iam::{HOME}:role/aws-service-role/autoscaling.amazonaws.com/"
ROLE += "AWSServiceRoleForAutoScaling"


def arn(number, region="us-east-1", owner=HOME):
    return f"arn:aws:kms:{region}:{owner}:key/0000000{number}-2222-3333-4444-555555555555"


def allowing(**principal):
    statement = {"Effect": "Allow", "Principal": principal, "Action": "kms:*", "Resource": "*"}
    return {"Statement": [statement]}


PLAIN, SHARED, UNSHARED = arn(1), arn(2, owner="9" * 12), arn(3, owner="9" * 12)
DISABLED, ABROAD, DOOMED, SIGNING = arn(4), arn(5, "eu-west-1"), arn(6), arn(7)


@pytest.fixture(scope="module")
def account():
    keys = [
        {"arn": PLAIN, "aliases": ["alias/plain"]},
        {"arn": SHARED, "policy": allowing(AWS=f"arn:aws:iam::{HOME}:root")},
        {"arn": UNSHARED},
        {"arn": DISABLED, "state": "Disabled"},
        {"arn": ABROAD},
        {"arn": DOOMED, "state": "PendingDeletion"},
        {"arn": SIGNING, "spec": "ECC_NIST_P256", "usage": "SIGN_VERIFY"},
    ]
    return {"id": HOME, "vpcs": [VPC], "principals": [ROLE], "kms_keys": keys}


def test_keys_are_described_as_the_account_file_gives_them(aws):
    def described(key):
        return aws.kms.describe_key(KeyId=key)["KeyMetadata"]

    assert described("alias/plain")["Arn"] == PLAIN
    assert described(DOOMED)["KeyState"] == "PendingDeletion"
    assert described(SHARED)["AWSAccountId"] == "9" * 12
    with aws.refuses("Invalid arn", "NotFoundException"):
        described(ABROAD)
    with aws.refuses("No policy", "AccessDeniedException"):
        described(UNSHARED)
    with aws.refuses("No policy", "AccessDeniedException"):
        aws.kms.get_key_policy(KeyId=SHARED, PolicyName="default")


@pytest.mark.parametrize("key", [DISABLED, ABROAD, DOOMED, SIGNING, UNSHARED, arn(8)])
def test_no_service_takes_a_key_that_it_cannot_use(aws, key):
    with aws.refuses("not an enabled symmetric key"):
        aws.cluster(encryptionConfig=[{"resources": ["secrets"], "provider": {"keyArn": key}}])
    with aws.refuses("not an enabled symmetric key", "BadRequest"):
        aws.efs.create_file_system(CreationToken=aws.name(), Encrypted=True, KmsKeyId=key)
    with aws.refuses("not an enabled symmetric key", "AccessDeniedException"):
        aws.logs.create_log_group(logGroupName=aws.name(), kmsKeyId=key)


def test_cloudwatch_logs_must_be_in_the_keys_policy(aws):
    policy = json.dumps(allowing(Service="logs.us-east-1.amazonaws.com"))
    key = aws.kms.create_key(Policy=policy)["KeyMetadata"]["Arn"]
    aws.logs.create_log_group(logGroupName="audit", kmsKeyId=key)
    with aws.refuses("does not let CloudWatch Logs", "AccessDeniedException"):
        aws.logs.associate_kms_key(logGroupName="audit", kmsKeyId=PLAIN)

    aws.logs.disassociate_kms_key(logGroupName="audit")
    (group,) = aws.logs.describe_log_groups(logGroupNamePrefix="audit")["logGroups"]
    assert "kmsKeyId" not in group


@pytest.mark.parametrize("key", [PLAIN, SHARED])
def test_a_group_needs_a_grant_for_auto_scaling(aws, cluster, key):
    disk = {"DeviceName": "/dev/xvda", "Ebs": {"Encrypted": True, "KmsKeyId": key}}
    template = aws.template(BlockDeviceMappings=[disk])
    with aws.refuses("service-linked role lacks"):
        aws.nodegroup(cluster, launchTemplate=template)
    operations = ["CreateGrant", "GenerateDataKeyWithoutPlaintext"]
    aws.kms.create_grant(KeyId=key, GranteePrincipal=ROLE, Operations=operations)
    assert aws.nodegroup(cluster, launchTemplate=template)["status"] == "ACTIVE"


def test_a_grant_needs_an_enabled_key_and_a_grantee(aws):
    with aws.refuses("is Disabled", "DisabledException"):
        aws.kms.create_grant(KeyId=DISABLED, GranteePrincipal=ROLE, Operations=["Decrypt"])
    with aws.refuses("valid principal", "InvalidArnException"):
        aws.kms.create_grant(KeyId=PLAIN, GranteePrincipal=ROLE + "2", Operations=["Decrypt"])
