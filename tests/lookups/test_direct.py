"""The direct calls to AWS."""

import pytest
from botocore.stub import Stubber

from energon.direct import contents
from energon.direct.aws import Clients

KEY = "arn:aws:kms:us-east-1:123456789012:key/1"


@pytest.fixture
def aws():
    return Clients({"accessKey": "test", "secretKey": "test"}, "us-east-1")


def test_volumes_that_ec2_hides_as_managed_still_count_as_data(aws):
    claimed = [{"Name": "tag-key", "Values": ["kubernetes.io/created-for/pvc/name"]}]
    with Stubber(aws.client("ec2")) as stub:
        answer = {"Volumes": [{"VolumeId": "vol-1", "KmsKeyId": KEY}]}
        asked = {"Filters": claimed, "IncludeManagedResources": True}
        stub.add_response("describe_volumes", answer, asked)
        assert contents.of_cluster(aws, [KEY]) == "holds the claim to the EBS volume vol-1"


def test_an_operation_that_hides_nothing_is_called_as_it_is(aws):
    with Stubber(aws.client("ec2")) as stub:
        stub.add_response("describe_vpcs", {"Vpcs": [{"VpcId": "vpc-1"}]}, {})
        assert aws.listed("ec2", "describe_vpcs", "Vpcs[].VpcId") == ["vpc-1"]
