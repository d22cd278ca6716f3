"""What the sample account makes up must neither refuse a sound stack nor end in a traceback."""

import pulumi
import pulumi_aws as aws
import pytest

from energon import EnergonCluster
from energon.testing import plan
from tests.helpers import SMALL, account, config, planned, refused


@pytest.mark.parametrize("create_vpc", [False, True])
@pytest.mark.parametrize(
    "zones",
    [
        ["us-west-1a", "us-west-1b"],
        ["us-east-1b", "us-east-1c"],
        ["ca-central-1a", "ca-central-1c"],
    ],
)
def test_no_zone_is_taken_for_one_that_eks_does_not_support(zones, create_vpc):
    keys = {"aws:region": zones[0][:-1], "availability_zones": zones, "create_vpc": create_vpc}
    assert len(planned(**SMALL | keys).one("Cluster").inputs["vpcConfig"]["subnetIds"]) == 2


@pytest.mark.parametrize("region", ["useast1", "us-east1", "us-east-1a", "US East"])
def test_text_that_is_no_region_is_refused(region):
    assert "such as us-east-1" in refused(**SMALL, **{"aws:region": region})["aws:region"]
    assert "such as us-east-1" in refused(account({"region": region}), **SMALL)["region"]


def test_a_secret_region_is_not_judged_by_its_stand_in():
    assert planned(**SMALL, **{"aws:region": {"secure": "v1:a"}}).one("Cluster")


def test_the_programs_own_subnets_may_have_secret_or_unknown_inputs():
    def program():
        vpc, zones = aws.ec2.Vpc("own", cidr_block="10.1.0.0/16"), ["us-east-1a", "us-east-1b"]
        blocks = [pulumi.Output.secret(f"10.1.{n}.0/24") for n in range(2)]
        ids = [
            aws.ec2.Subnet(zone, vpc_id=vpc.id, availability_zone=zone, cidr_block=block).id
            for zone, block in zip(zones, blocks, strict=True)
        ]
        aws.ec2.Subnet("other", vpc_id=vpc.id, availability_zone=vpc.owner_id)
        keys = {"vpc_id": vpc.id, "subnet_ids": ids, "availability_zones": zones}
        EnergonCluster("main", config(**SMALL | keys))

    assert len(plan(program).one("Cluster").inputs["vpcConfig"]["subnetIds"]) == 2


def test_a_zones_name_may_end_in_a_dot_as_the_aws_cli_prints_it():
    zones = [{"id": "Z1", "name": "example.internal."}]
    assert planned(account({"hosted_zones": zones})).one("Addon", "external-dns")
