"""The cost of planned stacks. Expected amounts are AWS's hourly prices times 730 hours."""

import json

import pytest

from energon.cost import Declared, difference, estimate
from energon.cost.charges import table
from energon.resource_types import (
    CAPABILITY,
    CLUSTER,
    HELM_RELEASE,
    LAUNCH_TEMPLATE,
    NODE_GROUP,
    SECRET_SIGNATURE,
    SIGNATURE_KEY,
    UNKNOWN_SIGNATURE,
)
from energon.testing import plan_project
from tests.helpers import AMI, BARE, ROOT, planned

ENDPOINT = "aws:ec2/vpcEndpoint:VpcEndpoint"
HIDDEN = [
    "[secret]",
    "[unknown]",
    UNKNOWN_SIGNATURE,
    {SIGNATURE_KEY: SECRET_SIGNATURE, "plaintext": '"canary.large"'},
]


def group(size=2, types=("m5.large",), ebs=None, template=None, **inputs):
    inputs |= {"scalingConfig": {"desiredSize": size}, "instanceTypes": list(types)}
    disks = [{"ebs": {"volumeSize": 100, "volumeType": "gp3"} | (ebs or {})}]
    return [
        Declared(NODE_GROUP, "web", inputs),
        Declared(LAUNCH_TEMPLATE, "web", {"blockDeviceMappings": disks} | (template or {})),
    ]


def of(cost, name):
    return {e.detail: e.monthly_usd for e in (*cost.items, *cost.no_price) if e.name.endswith(name)}


def test_the_default_stack():
    cost = planned().cost
    assert cost.by_category == {
        "Nodes": 744.60,
        "Control plane": 73,
        "Disks": 72,
        "Load balancer": 16.43,
        "KMS keys": 5,
    }
    assert (cost.monthly_usd, cost.no_price) == (911.03, ())
    assert {"Karpenter's nodes", "EFS", "S3", "logs", "traffic"} <= set(cost.left_out)


def test_the_regulated_example_has_a_price_for_all_but_bottlerockets_system_disk():
    cost = plan_project(ROOT / "examples/regulated", "prod").cost
    assert [item.detail for item in cost.no_price] == ["a disk that an image or a snapshot defines"]
    assert cost.by_category["Load balancer"] == 16.43


@pytest.mark.parametrize(
    ("options", "gateways"),
    [({}, 1), ({"nat_gateways": "per_zone", "endpoints": True}, 3), ({"nat_gateways": "none"}, 0)],
)
def test_a_new_vpc_costs_its_gateways_addresses_and_interface_endpoints(options, gateways):
    plan = planned(**BARE, create_vpc=True, vpc_options=options)
    # S3's endpoint is a gateway, which is free. The others are in three zones.
    interfaces = len(plan.all("VpcEndpoint")) - 1
    assert bool(interfaces) == bool(options)
    expected = {
        "NAT gateways": 32.85 * gateways,
        "Public IPv4": 3.65 * gateways,
        "VPC endpoints": 7.30 * 3 * interfaces,
    }
    assert {each: plan.cost.by_category.get(each, 0) for each in expected} == pytest.approx(
        expected
    )
    assert plan.cost.no_price == ()


def test_extended_support_and_a_scaling_tier_add_to_the_control_plane():
    plan = planned(**BARE, eks_version="1.33", control_plane_scaling_config={"tier": "tier-2xl"})
    assert plan.cost.by_category["Control plane"] == 73 + 365 + 2482
    assert "Load balancer" not in plan.cost.by_category
    assert not {"Karpenter's nodes", "EFS", "S3"} & set(plan.cost.left_out)


def test_each_kind_of_group_is_priced_from_what_energon_declares():
    sized = {"min_size": 4, "max_size": 4, "desired_size": 4}
    windows = {"ami_type": "WINDOWS_CORE_2022_x86_64", "ami_id": AMI, "instance_type": "m5.large"}
    mix = {
        "instances_distribution": {"on_demand_percentage_above_base_capacity": 0},
        "launch_template": {"override": [{"instance_type": "m5.xlarge", "weighted_capacity": 2}]},
    }
    spot = {"capacity_type": "SPOT", "instance_types": ["m5.large", "c5.large"]}
    cost = planned(
        **BARE,
        eks_managed_node_groups={"spot": sized | spot},
        self_managed_node_groups={
            "win": sized | windows,
            "mix": sized | {"mixed_instances_policy": mix},
        },
    ).cost
    assert of(cost, "spot")["4 x m5.large with Spot"] == 280.32
    assert of(cost, "mix")["2 x m5.xlarge with Spot"] == 280.32
    assert of(cost, "win")["4 x m5.large"] == 280.32
    assert [item.detail for item in cost.no_price] == ["4 x Windows"]
    assert "Spot's discount" in cost.left_out


@pytest.mark.parametrize(
    ("ebs", "usd"),
    [
        ({"iops": 3000, "throughput": 125}, 8),
        ({"iops": 4000, "throughput": 250}, 8 + 5 + 5),
        ({"volumeType": "gp2", "volumeSize": 100.0}, 10),
        ({"volumeType": "standard"}, 5),
        ({"volumeType": "io1", "iops": 1000}, 12.5 + 65),
        ({"volumeType": "io2", "iops": 65_000}, 12.5 + 2080 + 1456 + 31.85),
    ],
)
def test_a_disk_costs_its_size_and_its_speed(ebs, usd):
    assert estimate(group(size=1, ebs=ebs)).by_category["Disks"] == pytest.approx(usd)


@pytest.mark.parametrize(
    ("type_", "inputs", "usd"),
    [
        ("aws:ec2/natGateway:NatGateway", {}, 32.85),
        ("aws:ec2/eip:Eip", {}, 3.65),
        (ENDPOINT, {"vpcEndpointType": "Interface", "subnetIds": [UNKNOWN_SIGNATURE] * 3}, 21.90),
        (ENDPOINT, {"vpcEndpointType": "Gateway"}, 0),
        (CAPABILITY, {"type": "ARGOCD"}, 21.90),
        (CLUSTER, {"version": "1.9"}, 438),
        (CLUSTER, {"version": "1.100"}, 73),
    ],
)
def test_the_price_of_one_resource(type_, inputs, usd):
    cost = estimate([Declared(type_, "it", inputs)])
    assert (cost.monthly_usd, cost.no_price) == (usd, ())


@pytest.mark.parametrize(
    ("resources", "detail"),
    [
        ([Declared("aws:rds/instance:Instance", "db", {})], "aws:rds/instance:Instance"),
        (group(types=["z99.large"]), "2 x z99.large"),
        (group(capacityType="CAPACITY_BLOCK"), "2 x m5.large in a Capacity Block"),
        (group(template={"placement": {"tenancy": "host"}}), "2 x m5.large on dedicated hardware"),
        (group()[:1], "size not in the plan"),
    ],
)
def test_what_has_no_price_is_named(resources, detail):
    assert [item.detail for item in estimate(resources).no_price] == [detail]


@pytest.mark.parametrize("hidden", HIDDEN)
def test_a_hidden_input_has_no_price_and_is_no_saving(hidden):
    argocd = {"server": {"ingress": {"enabled": True, "ingressClassName": "alb"}}}
    for was, now in [
        (group(), group(size=hidden)),
        (group(), group(types=[hidden])),
        (group(), group(ebs={"volumeSize": hidden})),
        (group(), group(template={"blockDeviceMappings": hidden})),
        [[Declared(CLUSTER, "it", {"version": each})] for each in ("1.32", hidden)],
        [[Declared(HELM_RELEASE, "it", {"name": "argocd", "values": v})] for v in (argocd, hidden)],
    ]:
        change = difference(was, now)
        assert change.items == ()
        assert {item.detail for item in change.no_price} == {"secret or not yet known"}
        assert "canary" not in json.dumps([change.as_json(), estimate(now).as_json(), repr(now)])


def test_a_difference_has_only_what_changes():
    cluster = [Declared(CLUSTER, "it", {}), Declared("aws:rds/instance:Instance", "db", {})]
    change = difference(cluster + group(size=3), cluster + group(size=1))
    assert of(change, "web") == {
        "3 x m5.large -> 1 x m5.large": -140.16,
        "3 x 100 GiB gp3 -> 1 x 100 GiB gp3": -16,
    }
    assert change.sentences() == [
        "Cost: -$156.16 a month (Nodes -$140.16, Disks -$16.00), at us-east-1 list prices of "
        f"{table()['date']}."
    ]
    assert difference(cluster + group(), group() + cluster).sentences() == []


def test_a_difference_names_what_it_cannot_count():
    assert difference(group(), group(capacityType="SPOT")).sentences() == [
        "Cost changes that depend on use: Spot's discount."
    ]
    assert difference(group(), group(types=["z99.large"])).sentences() == [
        "Cost changes with no price: web (Nodes: 2 x z99.large)."
    ]
