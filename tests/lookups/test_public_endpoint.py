"""With only the public endpoint, its ranges must admit the addresses that nodes come from."""

import pytest

from energon.offline.answers import ANSWERS, NoAnswer
from tests.helpers import SMALL, account, attempt, by_key, planned, refused, with_subnets

KEY = "endpoint_public_access_cidrs"
GATEWAY = "aws:ec2/getNatGateway:getNatGateway"
ADDRESSES = {"a": ["198.51.100.1"], "b": ["198.51.100.2", "203.0.113.9"], "c": ["198.51.100.1"]}


def only_public(*ranges):
    return SMALL | {
        "endpoint_private_access": False,
        "endpoint_public_access": True,
        KEY: [*ranges],
    }


def behind_nat():
    return with_subnets(lambda subnet: {"nat_addresses": ADDRESSES[subnet["zone"][-1]]})


def test_each_address_that_is_left_out_is_named():
    message = refused(behind_nat(), **only_public("198.51.100.1/32"))[KEY]
    assert message.startswith("leaves out 198.51.100.2/32, 203.0.113.9/32,")


def test_ranges_that_hold_every_address_need_no_warning():
    assert planned(behind_nat(), **only_public("198.51.100.0/30", "203.0.113.9/32")).warnings == []


@pytest.mark.parametrize(
    "user",
    [
        {},
        {"enable_karpenter": True},
        {"fargate_profiles": {"jobs": {"selectors": [{"namespace": "jobs"}]}}},
    ],
)
def test_only_subnets_in_use_count(user):
    group = {"subnet_ids": [account().vpcs[0].subnets[0].id], "instance_types": ["m5.large"]}
    group |= {"min_size": 2}
    keys = {"create_main_node_group": False, "eks_managed_node_groups": {"work": group}}
    plan = attempt(behind_nat(), **only_public("198.51.100.1/32") | keys | user)
    assert list(by_key(plan.errors)) == [KEY] * bool(user)


def test_nodes_in_public_subnets_have_arbitrary_addresses():
    public = with_subnets(lambda _: {"default_route": "internet"})
    assert "arbitrary address" in refused(public, **only_public("8.8.4.4/32"))[KEY]
    assert planned(public, **only_public("0.0.0.0/1", "128.0.0.0/1"))


@pytest.mark.parametrize("change", [{"default_route": "transit"}, {"nat_addresses": []}])
def test_a_way_out_that_cannot_be_known_gets_advice(change):
    plan = planned(with_subnets(lambda _: change), **only_public("8.8.4.4/32"), strict=True)
    assert "cannot look up" in by_key(plan.warnings)[KEY]


def test_a_gateway_that_may_not_be_described_gets_advice(monkeypatch):
    def deny(_):
        raise NoAnswer("operation error EC2: DescribeNatGateways, UnauthorizedOperation")

    monkeypatch.setitem(ANSWERS, GATEWAY, deny)
    assert KEY in by_key(planned(behind_nat(), **only_public("8.8.4.4/32")).warnings)


def test_a_regional_gateway_has_its_addresses_checked_and_may_take_more(monkeypatch):
    answer = {"regionalNatGatewayAddresses": [{"publicIp": "203.0.113.5"}]}
    monkeypatch.setitem(ANSWERS, GATEWAY, lambda _: answer | {"autoScalingIps": "enabled"})
    assert "203.0.113.5/32" in refused(behind_nat(), **only_public("8.8.4.4/32"))[KEY]
    assert KEY in by_key(planned(behind_nat(), **only_public("203.0.113.5/32")).warnings)


def test_hybrid_nodes_get_advice():
    hybrid = {"remote_network_config": {"remote_node_networks": {"cidrs": ["172.16.0.0/16"]}}}
    plan = planned(behind_nat(), **only_public("198.51.100.0/24", "203.0.113.0/24"), **hybrid)
    assert "hybrid nodes" in by_key(plan.warnings)[KEY]


def test_without_an_account_ranges_that_hold_no_address_of_ec2s_are_refused():
    message = refused(**only_public("8.8.4.4/32"))[KEY]
    assert all(words in message for words in ("no address of EC2's", "--account", "skip_checks"))


def test_without_an_account_an_address_of_ec2s_may_be_the_users_gateway():
    plan = planned(**only_public("8.8.4.4/32", "52.20.1.2/32"), strict=True)
    assert "sample account" in by_key(plan.warnings)[KEY]


@pytest.mark.parametrize(
    "keys", [{"skip_checks": ["nat_addresses"]}, {"endpoint_private_access": True}]
)
def test_no_gateway_is_looked_up_without_need(keys):
    plan = planned(**only_public("8.8.4.4/32") | keys)
    assert (plan.warnings, [token for token, _ in plan.lookups if token == GATEWAY]) == ([], [])
