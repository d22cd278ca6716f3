import pytest

from tests.helpers import (
    BARE,
    addon_values,
    chart_values,
    node_config,
    planned,
    refused,
    shipped,
    user_data,
    with_subnets,
)


def cni(**environment):
    return {"addons": {"vpc-cni": {"configuration_values": {"env": environment}}}}


def no_container_subnets():
    return with_subnets(lambda subnet: None if "unroutable" in subnet["name"] else {})


def test_container_subnets_get_an_eniconfig_for_each_zone():
    plan = shipped("dev")
    made = {e.inputs["metadata"]["name"]: e.inputs["spec"]["subnet"] for e in plan.all("ENIConfig")}
    assert made == plan.outputs["container_subnets_by_zone"]
    assert addon_values(plan, "vpc-cni")["env"]["AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG"] == "true"
    assert chart_values(plan, "/karpenter")["settings"]["reservedENIs"] == "1"


@pytest.mark.parametrize(
    ("types", "environment", "pods"),
    [
        (["c5.2xlarge"], {}, 3 * 14 + 2),
        (["c5.2xlarge", "m5.large"], {}, 2 * 9 + 2),
        (["m5.large"], {"ENABLE_PREFIX_DELEGATION": True}, 110),
        (["m5.8xlarge"], {"ENABLE_PREFIX_DELEGATION": "true"}, 250),
    ],
)
def test_max_pods_is_what_the_smallest_type_can_address(types, environment, pods):
    plan = planned(eks_main_node_instance_types=types, **cni(**environment), **BARE)
    assert node_config(user_data(plan))["kubelet"]["config"]["maxPods"] == pods


def test_karpenter_is_told_about_prefixes():
    plan = planned(**cni(ENABLE_PREFIX_DELEGATION="true"))
    assert plan.one("EC2NodeClass").inputs["spec"]["kubelet"] == {"maxPods": 110}


def test_without_container_subnets_or_when_told_pods_share_the_nodes_subnets():
    off = cni(AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG=False)
    for plan in (planned(no_container_subnets(), **BARE), planned(**off, **BARE)):
        assert plan.all("ENIConfig") == []
        assert user_data(plan) == ""


def test_a_zone_whose_pods_would_get_no_address_is_refused():
    sample = with_subnets(lambda s: None if s["name"].endswith("unroutable-c") else {})
    assert "us-east-1c" in refused(sample)["subnet_lookup_overrides.container"]
    assert (
        len(planned(sample, availability_zones=["us-east-1a", "us-east-1b"]).all("ENIConfig")) == 2
    )
