"""Managed and self-managed groups."""

import tomllib

import pytest

from tests.helpers import (
    AMI,
    BARE,
    account,
    addon_values,
    by_key,
    chart_values,
    invalid,
    mime_parts,
    node_config,
    planned,
    refused,
    user_data,
)

ROLE = "arn:aws:iam::123456789012:role/nodes"


def managed(account=None, top=(), **settings):
    return planned(account, **BARE | dict(top), eks_managed_node_groups={"work": settings})


def self_managed(**settings):
    return planned(**BARE, self_managed_node_groups={"work": settings})


def disks(plan):
    mappings = plan.one("LaunchTemplate", "work").inputs["blockDeviceMappings"]
    return {each["deviceName"]: each["ebs"] for each in mappings}


def test_ssh_works_together_with_custom_user_data():
    plan = managed(
        top={"eks_version": "1.32"},
        ami_type="AL2_x86_64",
        ami_id=AMI,
        remote_access={"ec2_ssh_key": "ops"},
        bootstrap_extra_args="--kubelet-extra-args '--max-pods=20'",
    )
    assert plan.one("LaunchTemplate", "work").inputs["keyName"] == "ops"
    assert "--max-pods=20" in user_data(plan, "work")
    assert "remoteAccess" not in plan.one("NodeGroup", "work").inputs
    assert "stays closed" in by_key(plan.warnings)["eks_managed_node_groups.work.remote_access"]


def test_extra_arguments_on_stock_al2_resolve_the_image_and_write_the_bootstrap():
    plan = managed(
        top={"eks_version": "1.32"},
        ami_type="AL2_x86_64",
        bootstrap_extra_args="--use-max-pods false",
    )
    assert plan.one("LaunchTemplate", "work").inputs["imageId"].startswith("ami-")
    assert "bootstrap.sh" in user_data(plan, "work")
    assert not {"amiType", "version", "releaseVersion"} & set(plan.one("NodeGroup", "work").inputs)


def test_a_custom_images_family_comes_from_its_lookup_or_is_asked_for():
    settings = {"ami_type": "CUSTOM", "ami_id": AMI, "key_name": "ops"}
    assert node_config(user_data(managed(**settings), "work"))["cluster"]["name"] == "demo-dev"
    groups = {"eks_managed_node_groups": {"work": settings}}
    nameless = account({"images": [{"id": AMI, "name": "hardened"}]}, **groups)
    message = refused(nameless, **groups)["eks_managed_node_groups.work.ami_type"]
    assert "operating system" in message


@pytest.mark.parametrize(
    ("ami_type", "device"),
    [
        ("", "/dev/xvda"),
        ("BOTTLEROCKET_x86_64", "/dev/xvdb"),
        ("WINDOWS_CORE_2022_x86_64", "/dev/sda1"),
    ],
)
def test_disk_size_is_the_disk_that_holds_containers(ami_type, device):
    assert disks(managed(ami_type=ami_type, disk_size=123))[device]["volumeSize"] == 123


def test_mappings_are_laid_over_our_encrypted_disks():
    mappings = {
        "root": {"device_name": "/dev/xvda", "ebs": {"iops": 4000}},
        "more": {"device_name": "/dev/xvdf", "ebs": {"volume_size": 200}},
    }
    root, more = disks(managed(disk_size=80, block_device_mappings=mappings)).values()
    assert (root["volumeSize"], root["iops"], more["volumeSize"]) == (80, 4000, 200)
    assert root["kmsKeyId"] == more["kmsKeyId"]


def test_a_boot_script_on_al2023_is_a_shell_part():
    parts = mime_parts(user_data(planned(**BARE, node_pre_bootstrap_script="echo ready")))
    assert ("text/x-shellscript", "#!/bin/bash\necho ready") in [(k, b.strip()) for k, b in parts]


def test_bottlerocket_settings_merge_with_ours_and_a_key_starts_the_admin_container():
    plan = managed(
        ami_type="BOTTLEROCKET_x86_64",
        ami_id=AMI,
        key_name="ops",
        bootstrap_extra_args="[settings.kubernetes]\nmax-pods = 20",
    )
    settings = tomllib.loads(user_data(plan, "work"))["settings"]
    assert settings["kubernetes"]["max-pods"] == 20
    assert settings["kubernetes"]["cluster-name"] == "demo-dev"
    assert settings["host-containers"]["admin"]["enabled"] is True


@pytest.mark.parametrize(
    ("ami_type", "setting", "arguments"),
    [
        ("AL2023_x86_64_STANDARD", "labels", "--node-labels=team={}"),
        ("BOTTLEROCKET_x86_64", "labels", '[settings.kubernetes.node-labels]\nteam = "{}"'),
        ("BOTTLEROCKET_x86_64", "taints", '[settings.kubernetes.node-taints]\na = "{}:NoExecute"'),
    ],
)
def test_a_label_or_taint_with_two_values_is_named_even_if_eks_bootstraps(
    ami_type, setting, arguments
):
    own = {"ami_type": ami_type, "labels": {"team": "web"}, "taints": {"a": "web:NoExecute"}}
    same, other = (managed(**own, bootstrap_extra_args=arguments.format(x)) for x in ("web", "db"))
    key = f"eks_managed_node_groups.work.{setting}"
    assert "amiType" in other.one("NodeGroup", "work").inputs
    assert "Remove one of the two" in by_key(other.warnings)[key]
    assert key not in by_key(same.warnings)


def test_a_template_saved_on_windows_gives_the_same_user_data(tmp_path):
    text = '[settings.kernel]\nlockdown = "integrity"\n[settings]\nmotd = "${cluster_name}"\n'
    results = []
    for content in (text.encode(), text.replace("\n", "\r\n").encode("utf-8-sig")):
        (path := tmp_path / "node.tpl").write_bytes(content)
        plan = managed(ami_type="BOTTLEROCKET_x86_64", user_data_template_path=str(path))
        results.append(user_data(plan, "work"))
    assert results[0] == results[1]
    assert tomllib.loads(results[0])["settings"]["motd"] == "demo-dev"


def test_a_custom_windows_image_gets_its_entry_first_and_windows_ipam():
    plan = self_managed(ami_type="WINDOWS_CORE_2022_x86_64", ami_id=AMI, instance_type="m5.large")
    entry = plan.one("AccessEntry", "work")
    assert entry.inputs["type"] == "EC2_WINDOWS"
    assert {entry, plan.one("Role", "work")} <= plan.before(plan.one("Group"))
    assert addon_values(plan, "vpc-cni")["enableWindowsIpam"] == "true"
    assert plan.one("RolePolicyAttachment", "AmazonEKSVPCResourceController")
    assert "max-pods" not in user_data(plan, "work")


def test_a_self_managed_group_can_join_and_is_drained_and_refreshed():
    plan = self_managed(vpc_security_group_ids=["sg-0123456789abcdef0"], labels={"a": "b"})
    group, template = plan.one("Group"), plan.one("LaunchTemplate", "work").inputs
    assert template["vpcSecurityGroupIds"][0] == plan.outputs["node_security_group_id"]
    assert group.inputs["launchTemplate"]["version"] == "1"
    assert group.inputs["instanceRefresh"]["preferences"]["minHealthyPercentage"] == 100
    assert plan.one("Addon", "vpc-cni") in plan.before(group)
    on_instances = {tag["key"] for tag in group.inputs["tags"] if tag["propagateAtLaunch"]}
    handler = chart_values(plan, "aws-node-termination-handler")
    assert on_instances == {"kubernetes.io/cluster/demo-dev", handler["managedTag"]}
    assert "--node-labels=a=b" in node_config(user_data(plan, "work"))["kubelet"]["flags"]


def test_a_spot_group_replaces_a_node_at_risk_itself_and_the_handler_leaves_it():
    shares = {"on_demand_percentage_above_base_capacity": 0}
    plan = self_managed(mixed_instances_policy={"instances_distribution": shares})
    group = plan.one("Group").inputs
    assert group["capacityRebalance"] is True
    assert group["mixedInstancesPolicy"]["instancesDistribution"]["spotInstancePools"] == 0
    assert plan.all("EventRule", "rebalance") == []


def test_groups_that_share_a_role_share_its_entry():
    plan = planned(
        **BARE,
        self_managed_node_group_defaults={"iam_role_arn": ROLE},
        self_managed_node_groups={"a": {}, "b": {}},
    )
    entry = plan.one("AccessEntry")
    assert [entry in plan.before(group) for group in plan.all("Group")] == [True, True]


def test_a_key_of_the_group_replaces_the_default_and_errors_name_where_it_was_written():
    defaults = {"labels": {"a": "1"}, "capacity_type": "SPOT"}
    plan = managed(top={"eks_managed_node_group_defaults": defaults}, labels={"b": "2"})
    inputs = plan.one("NodeGroup", "work").inputs
    assert (inputs["labels"], inputs["capacityType"]) == ({"b": "2"}, "SPOT")
    assert plan.one("NodeGroup", "nodes-main").inputs["capacityType"] == "ON_DEMAND"
    errors = invalid(
        eks_managed_node_group_defaults={"min_size": 5}, eks_managed_node_groups={"work": {}}
    )
    assert "work.max_size" in errors["eks_managed_node_group_defaults.min_size"]


def test_port_22_opens_only_to_the_sources_named():
    def sources(plan):
        rules = plan.all("SecurityGroupIngressRule", "tcp-22-")
        return {r.inputs.get("cidrIpv4") or r.inputs["referencedSecurityGroupId"] for r in rules}

    assert sources(managed(top={"ssh": {"generate_key": True}})) == set()
    plan = managed(
        top={"ssh": {"generate_key": True, "cidr_blocks": ["10.1.0.0/24"]}},
        remote_access={"source_security_group_ids": ["sg-0123456789abcdef0"]},
    )
    assert sources(plan) == {"10.1.0.0/24", "sg-0123456789abcdef0"}
    assert plan.outputs["ssh_private_key"] == "[secret]"
    assert plan.one("LaunchTemplate", "work").inputs["keyName"] == plan.outputs["ssh_key_name"]


def test_the_system_tolerates_the_taints_of_the_only_nodes():
    groups = {"work": {"min_size": 2, "taints": {"dedicated": "system:NoSchedule"}}}
    plan = planned(create_main_node_group=False, eks_managed_node_groups=groups)
    toleration = {"key": "dedicated", "operator": "Exists", "effect": "NoSchedule"}
    assert toleration in addon_values(plan, "coredns")["tolerations"]
    assert toleration in chart_values(plan, "/karpenter")["tolerations"]


@pytest.mark.parametrize(
    ("settings", "key", "word"),
    [
        (
            {"key_name": "a", "remote_access": {"ec2_ssh_key": "b"}},
            "remote_access.ec2_ssh_key",
            "one",
        ),
        ({"ami_id": AMI, "ami_release_version": "1.36.2-20261201"}, "ami_release_version", "own"),
        ({"ami_release_version": "1.30.2-20261201"}, "ami_release_version", "1.36"),
        ({"kubernetes_version": "1.37"}, "kubernetes_version", "older"),
        ({"ami_type": "CUSTOM"}, "ami_type", "ami_id"),
        ({"user_data_template_path": "none.tpl"}, "user_data_template_path", "not a file"),
        (
            {"ami_id": AMI, "enable_bootstrap_user_data": False},
            "enable_bootstrap_user_data",
            "join",
        ),
        ({"pre_bootstrap_user_data": "x" * 17000}, "pre_bootstrap_user_data", "16384"),
        ({"instance_types": ["m7g.large", "m6i.large"]}, "instance_types", "mixes"),
        (
            {"block_device_mappings": [{"device_name": "xvdf"}]},
            "block_device_mappings.0.ebs.volume_size",
            "no disk",
        ),
        (
            {"ami_type": "BOTTLEROCKET_x86_64", "post_bootstrap_user_data": "x"},
            "post_bootstrap_user_data",
            "bootstrap_extra_args",
        ),
    ],
)
def test_what_cannot_take_effect_is_refused(settings, key, word):
    errors = refused(**BARE, eks_managed_node_groups={"work": settings})
    assert word in errors[f"eks_managed_node_groups.work.{key}"]
