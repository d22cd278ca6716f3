"""Changes to a live cluster, on the real engine and provider."""

import json
import re

import pytest

from energon.offline.account import Insight
from tests.helpers import BARE, BASE, account
from tests.life.stack import deployed

pytestmark = pytest.mark.sandbox

AUDITOR = {"principal_arn": "arn:aws:iam::123456789012:role/auditor"}
KEYS = BASE | BARE | {"eks_version": "1.35", "self_managed_node_groups": {"own": {}}}
KEYS |= {"eks_access_entries": {"audit": AUDITOR}}


def disk(**ebs):
    return {"block_device_mappings": {"root": {"device_name": "/dev/xvda", "ebs": ebs}}}


REMOVED_LATER = {
    "zonal_shift_config": {"enabled": True},
    "upgrade_policy": {"support_type": "STANDARD"},
    "remote_network_config": {"remote_node_networks": {"cidrs": ["172.16.0.0/18"]}},
    "eks_access_entries": {"audit": AUDITOR | {"kubernetes_groups": ["all"], "user_name": "eve"}},
    "self_managed_node_groups": {
        "own": disk(iops=4000) | {"metadata_options": {"http_protocol_ipv6": "enabled"}}
    },
}


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    """One stack for the tests in turn. The last of them destroys it."""
    keys = KEYS | REMOVED_LATER
    with deployed(tmp_path_factory.mktemp("day-two"), keys, account(**keys)) as stack:
        configure(stack)
        stack.printed = ""
        stack.up()
        yield stack


@pytest.fixture
def own_stack(tmp_path):
    with deployed(tmp_path, KEYS, account(**KEYS)) as stack:
        yield stack


def configure(stack, **keys):
    stack.configure(KEYS | keys)


def sizes(stack):
    groups = stack.client("autoscaling").describe_auto_scaling_groups()["AutoScalingGroups"]
    return {group["AutoScalingGroupName"]: group["DesiredCapacity"] for group in groups}


def test_removed_keys_are_undone_or_named(stack):
    assert stack.changes() == []

    eks, ec2 = stack.client("eks"), stack.client("ec2")
    cluster = eks.describe_cluster(name="demo-dev")["cluster"]
    entry = eks.describe_access_entry(
        clusterName="demo-dev", principalArn=AUDITOR["principal_arn"]
    )["accessEntry"]
    assert cluster["zonalShiftConfig"] == {"enabled": False}
    assert not any(cluster.get("remoteNetworkConfig", {}).values())
    assert entry["kubernetesGroups"] == []

    template_id = stack.outputs()["self_managed_node_groups"]["own"]["launch_template_id"]
    (version,) = ec2.describe_launch_template_versions(
        LaunchTemplateId=template_id, Versions=["$Latest"]
    )["LaunchTemplateVersions"]
    metadata = version["LaunchTemplateData"]["MetadataOptions"]
    (root,) = version["LaunchTemplateData"]["BlockDeviceMappings"]
    kept = {
        "upgrade_policy": cluster["upgradePolicy"]["supportType"],
        "eks_access_entries.audit.user_name": entry["username"],
        "own.metadata_options.http_protocol_ipv6": metadata["HttpProtocolIpv6"],
        "own.block_device_mappings": f"iops {root['Ebs']['Iops']}",
    }
    for key, value in kept.items():
        assert re.search(rf"{key}: .* the provider keeps .*{value}", stack.printed)

    configure(stack, self_managed_node_groups={"own": disk(volume_type="gp2")})
    assert "EC2 refuses that for gp2" in stack.up(check=False).stdout
    configure(stack)


def test_sizes_images_and_operators_cause_no_churn(stack):
    own, main = sorted(sizes(stack))
    for name, size in ((own, 2), (main, 5)):
        stack.client("autoscaling").set_desired_capacity(
            AutoScalingGroupName=name, DesiredCapacity=size
        )
    new = stack.client("ec2").create_subnet(
        VpcId=stack.outputs()["vpc_id"],
        CidrBlock="10.42.200.0/24",
        AvailabilityZone="us-east-1a",
        TagSpecifications=[
            {
                "ResourceType": "subnet",
                "Tags": [{"Key": "Name", "Value": "batcave-east-dev-private-new"}],
            }
        ],
    )["Subnet"]
    assert stack.changes() == []

    # A new range leaves a size that is inside it, and moves one that is not.
    configure(stack, eks_main_nodes_max_size=9, self_managed_node_groups={"own": {"min_size": 3}})
    assert "keeps its own" in stack.up().stdout
    assert sizes(stack) == {own: 3, main: 5}

    configure(stack, eks_main_nodes_min_size=7, eks_main_nodes_max_size=9)
    stack.up()
    assert sizes(stack) == {own: 3, main: 7}

    edited = {
        "eks_main_nodes_min_size": 7,
        "eks_main_nodes_desired_size": 8,
        "eks_main_nodes_max_size": 9,
        "self_managed_node_groups": {"own": {"desired_size": 1}},
    }
    configure(stack, **edited)
    stack.up()
    assert sizes(stack) == {own: 1, main: 8}
    assert stack.changes() == []

    # Another operator, through a role: only the kubeconfig differs.
    configure(stack, **edited, kubeconfig_role_arn=account().caller_arn)
    assert [(name, op) for name, op, _ in stack.changes()] == [
        ("main-kubernetes/platform", "update")
    ]
    stack.client("ec2").delete_tags(Resources=[new["SubnetId"]], Tags=new["Tags"])
    stack.client("ec2").delete_subnet(SubnetId=new["SubnetId"])


def test_an_upgrade_waits_for_insights_and_goes_in_order(stack):
    configure(stack, eks_version="1.37")
    assert "skips a version" in json.dumps(stack.pulumi("preview", check=False).stdout)

    configure(stack, eks_version="1.36")
    name = KEYS["cluster_custom_name"]
    stack.aws.set_insights(name, Insight(name="Deprecated APIs", recommendation="Move to v1"))
    assert "EKS recommends: Move to v1." in stack.up(check=False).stdout
    assert ("eks", "UpdateClusterVersion") not in stack.aws.calls()

    configure(stack, eks_version="1.36", force_update_version=True)
    calls = stack.made_by(stack.up)
    order = ["UpdateClusterVersion", "UpdateAddon", "UpdateNodegroupVersion"]
    assert sorted(order, key=calls.index) == order
    assert "UpdateAddon" in calls[calls.index("UpdateNodegroupVersion") :]
    assert calls.index("StartInstanceRefresh") > calls.index("UpdateAddon")
    assert not [call for call in calls if call.startswith("Delete")]


def test_a_rollback_takes_the_nodes_back_first_and_replaces_nothing(stack):
    configure(stack, eks_version="1.35", rollback_from_version="1.36")
    first = stack.made_by(stack.up)
    assert {"UpdateAddon", "UpdateNodegroupVersion", "StartInstanceRefresh"} <= set(first)
    assert "UpdateClusterVersion" not in first
    assert not [call for call in first if call.startswith("Delete")]

    assert stack.made_by(stack.up) == ["UpdateClusterVersion"]
    live = stack.client("eks").describe_cluster(name=KEYS["cluster_custom_name"])["cluster"]
    assert live["version"] == "1.35"

    stack.aws.set_insights(live["name"])
    configure(stack, eks_version="1.36")
    assert "UpdateClusterVersion" in stack.made_by(stack.up)


def test_a_group_is_replaced_new_before_old(stack):
    configure(stack, eks_version="1.36", eks_main_node_instance_types=["m6i.large"])
    calls = stack.made_by(stack.up)
    assert calls.index("CreateNodegroup") < calls.index("DeleteNodegroup")

    configure(
        stack,
        eks_version="1.36",
        eks_main_node_instance_types=["m6i.large"],
        node_pre_bootstrap_script="true",
    )
    assert stack.made_by(stack.up).count("UpdateNodegroupVersion") == 1
    assert stack.changes() == []

    configure(
        stack,
        eks_version="1.36",
        authentication_mode="API_AND_CONFIG_MAP",
        availability_zones=["us-east-1a", "us-east-1b"],
        service_ipv4_cidr="172.21.0.0/16",
    )
    refusal = stack.up(check=False).stdout
    assert "(3 problems)" in refusal
    assert "replaces the cluster" in refusal
    assert "cannot go back" in refusal
    assert "would move the control plane" in refusal
    stack.assert_destroys_cleanly()


@pytest.mark.soak
def test_a_renamed_template_and_a_renamed_cluster_come_before_the_old_ones_go(own_stack):
    stack = own_stack
    configure(stack, eks_managed_node_groups={"work": {}})
    stack.up()
    configure(stack, eks_managed_node_groups={"work": {"launch_template_name": "renamed"}})
    calls = stack.made_by(stack.up)
    assert calls.index("CreateNodegroup") < calls.index("DeleteNodegroup")

    configure(stack, cluster_custom_name="renamed")
    calls = stack.made_by(stack.up)
    assert calls.index("CreateCluster") < calls.index("DeleteNodegroup")
    assert stack.changes() == []
    stack.assert_destroys_cleanly()
