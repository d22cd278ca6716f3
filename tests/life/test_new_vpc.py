"""`create_vpc` with every option, on the real engine in an empty account."""

import pytest

from energon.automation.identifiers import candidates
from energon.direct.aws import Clients
from energon.offline.account import Account
from tests.helpers import BARE, BASE
from tests.life.controllers import NAME, Controllers, tagged
from tests.life.stack import deployed

pytestmark = [pytest.mark.sandbox, pytest.mark.soak]

KEYS = BARE | {"cluster_custom_name": NAME, "create_vpc": True, "ami_type": BASE["ami_type"]}
OPTIONS = {"cidr": "10.9.0.0/16", "endpoints": True, "flow_logs": True}


def assert_a_repair_finds_each_part(stack, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", stack.sandbox.aws_url)
    clients = Clients({"accessKey": "sandbox", "secretKey": "sandbox"}, "us-east-1")
    parts = [each for each in stack.resources() if "parts:Vpc$aws:ec2" in each["urn"]]
    assert parts
    for each in (each for each in parts if not each["type"].endswith(":Route")):
        assert candidates(each["type"], each["inputs"], clients) == [each["id"]], each["urn"]


def test_it_settles_gains_nat_gateways_in_place_and_leaves_nothing(tmp_path, monkeypatch):
    options = OPTIONS | {"pod_cidr": "100.64.0.0/16"}
    with deployed(tmp_path, KEYS | {"vpc_options": options}, Account()) as stack:
        stack.assert_settled()
        more = {"vpc_options": options | {"nat_gateways": "per_zone"}}
        stack.configure(KEYS | more)
        assert sorted(step for _, step, _ in stack.changes()) == ["create"] * 4 + ["update"] * 2
        stack.up()
        assert_a_repair_finds_each_part(stack, monkeypatch)
        stack.assert_destroys_cleanly()


def test_with_ipv6_it_settles_and_a_teardown_leaves_nothing(tmp_path, monkeypatch):
    with deployed(tmp_path, KEYS | {"ip_family": "ipv6"}, Account()) as stack:
        stack.assert_settled()
        assert_a_repair_finds_each_part(stack, monkeypatch)
        stack.run("energon", "destroy", "dev", "--yes")
        assert stack.aws.inventory() == []


def test_a_closed_network_settles_and_its_teardown_removes_what_controllers_leaked(tmp_path):
    keys = KEYS | {"vpc_options": {"nat_gateways": "none"}}
    with deployed(tmp_path, keys, Account()) as stack:
        calls = [call.operation for call in stack.aws.calls()]
        assert not {"CreateInternetGateway", "CreateNatGateway", "CreateRoute"} & set(calls)
        assert "CreateVpcEndpoint" not in calls[calls.index("CreateNodegroup") :]
        made = Controllers(stack)
        endpoints = made.ec2.describe_vpc_endpoints()["VpcEndpoints"]
        services = {each["ServiceName"].partition("us-east-1.")[2] for each in endpoints}
        assert services >= {"ec2", "ecr.api", "ecr.dkr", "eks-auth", "s3"}
        stack.assert_settled()

        interface = made.interface(NAME)
        made.ec2.create_security_group(
            GroupName="k8s-traffic",
            Description="Leaked",
            VpcId=endpoints[0]["VpcId"],
            TagSpecifications=tagged("security-group", {"elbv2.k8s.aws/cluster": NAME}),
        )
        printed = stack.run("energon", "destroy", "dev", "--yes").stderr
        assert f"Removed the leaked network interface {interface}." in printed
        assert stack.aws.inventory() == []
