"""Empty values, switched-off inputs and older defaults mean in the stack what they meant before."""

import pytest

from tests.helpers import KEY_ARNS
from tests.migrate.test_translate import (
    POLICY,
    ROLE,
    accepted,
    call,
    convert,
    fates,
    gap,
    submodule,
)

WEB = {"web": {}}
NODE_RULES = "eks_security_group_additional_rules"
INSIDE = {"type": "egress", "protocol": "-1", "from_port": 0, "to_port": 0}
INSIDE |= {"cidr_blocks": ["10.1.0.0/16"]}
NARROW = {
    "node_security_group_enable_recommended_rules": False,
    "node_security_group_additional_rules": {"inside": INSIDE},
}
ADMIN = {"rolearn": f"{ROLE}admin", "groups": ["system:masters"]}
SPOT = {"instances_distribution": {"on_demand_percentage_above_base_capacity": 0}}


def cluster(major, *others, **arguments):
    groups = {"node_groups" if major == 17 else "eks_managed_node_groups": WEB}
    return convert(call(pin=f"{major}.0.0", **groups | arguments), *others)


def group(major, kind="eks_managed_node_groups", **settings):
    result = cluster(major, **{kind: {"web": settings}})
    return result.config[kind]["web"], {
        k.rpartition("web.")[2]: v for k, v in fates(result).items()
    }


@pytest.mark.parametrize("major", [17, 18, 19, 20, 21])
def test_no_log_types_turn_the_logs_off(major):
    key = "enabled_log_types" if major == 21 else "cluster_enabled_log_types"
    result = cluster(major, **{key: []})
    assert accepted(result).enabled_log_types == []
    assert fates(result)[f"eks.{key}"] in ("renamed", "carried over")


def test_an_empty_list_that_terraform_takes_for_unset_is_unset():
    result = cluster(21, control_plane_subnet_ids=[], cloudwatch_log_group_retention_in_days=0)
    config = accepted(result)
    assert (config.control_plane_subnet_ids, config.cloudwatch_log_group_retention_in_days) == (
        None,
        0,
    )


def test_a_null_gets_the_providers_default_and_not_the_modules():
    keys = (
        "cluster_enabled_log_types cluster_endpoint_public_access cluster_endpoint_private_access"
    )
    config = accepted(cluster(20, **dict.fromkeys(keys.split())))
    assert config.enabled_log_types == []
    assert (config.endpoint_public_access, config.endpoint_private_access) == (True, False)


def test_v17_merges_a_groups_labels_with_the_shared_ones():
    shared = {"k8s_labels": {"a": "shared", "b": "shared"}}
    result = cluster(
        17, node_groups_defaults=shared, node_groups={"web": {"k8s_labels": {"a": "own"}}}
    )
    assert accepted(result).eks_managed_node_groups["web"].labels == {"a": "own", "b": "shared"}


def test_v17_refreshes_instances_only_when_asked():
    workers = [
        {"name": "a", "instance_refresh_triggers": ["tag"]},
        {"name": "b", "instance_refresh_enabled": True},
    ]
    groups = cluster(17, worker_groups=workers).config["self_managed_node_groups"]
    assert [each["instance_refresh"]["enabled"] for each in groups.values()] == [False, True]


def test_a_script_that_the_module_ignores_but_energon_runs_is_reported():
    key = "pre_bootstrap_user_data"
    assert group(21, **{key: "a"})[1][key] == "done differently"
    assert group(21, ami_type="AL2_x86_64", **{key: "a"})[1][key] == "carried over"


@pytest.mark.parametrize(
    ("major", "keys"), [(17, []), (18, []), (19, ["secrets"]), (21, ["secrets"])]
)
def test_a_cluster_gets_only_the_keys_that_the_module_creates(major, keys):
    assert accepted(cluster(major)).purposes_of_our_keys == keys


def test_the_policy_flag_of_a_key_that_is_not_created_is_not_needed():
    own = {"create_kms_key": False, "cluster_encryption_config": {"provider_key_arn": KEY_ARNS[0]}}
    result = cluster(20, kms_key_enable_default_policy=False, **own)
    assert accepted(result).kms_keys.secrets == KEY_ARNS[0]
    assert fates(result)["eks.kms_key_enable_default_policy"] == "not needed"


def test_an_empty_block_of_a_group_leaves_the_choice_to_aws():
    assert group(20, update_config={})[0]["update_config"] == {"max_unavailable": 1}
    own, fate = group(19, "self_managed_node_groups", instance_refresh={}, metadata_options={})
    assert own["instance_refresh"] == {"enabled": False}
    assert fate["metadata_options"] == "done differently"


def test_a_groups_null_hides_the_shared_default():
    groups = {"plain": {"labels": None}, "web": {}}
    result = cluster(
        20, eks_managed_node_groups=groups, eks_managed_node_group_defaults={"labels": {"a": "b"}}
    )
    assert [each.settings.labels for each in accepted(result).node_groups] == [{}, {"a": "b"}]


@pytest.mark.parametrize(
    ("major", "key", "value", "ours", "off", "on"),
    [
        (20, "iam_role_arn", f"{ROLE}a", "iam_role_arn", {}, {"create_iam_role": False}),
        (20, "iam_role_additional_policies", {"a": POLICY}, "", {"create_iam_role": False}, {}),
        (
            19,
            "aws_auth_roles",
            [ADMIN],
            "eks_access_entries",
            {},
            {"manage_aws_auth_configmap": True},
        ),
        (17, "map_roles", [ADMIN], "eks_access_entries", {"manage_aws_auth": False}, {}),
        (
            21,
            "endpoint_public_access_cidrs",
            ["8.8.8.0/24"],
            "",
            {},
            {"endpoint_public_access": True},
        ),
        (
            21,
            "security_group_id",
            "sg-0a",
            "additional_security_group_ids",
            {},
            {"create_security_group": False},
        ),
        (
            21,
            "node_security_group_additional_rules",
            {"a": INSIDE},
            NODE_RULES,
            {"create_node_security_group": False},
            {},
        ),
        (
            17,
            "cluster_endpoint_private_access_cidrs",
            ["10.0.0.0/8"],
            "api_access",
            {},
            {"cluster_create_endpoint_private_access_sg_rule": True},
        ),
    ],
)
def test_an_input_is_carried_over_only_if_terraform_uses_it(major, key, value, ours, off, on):
    unused = cluster(major, **{key: value}, **off)
    assert (ours or key) not in unused.config
    assert fates(unused)[f"eks.{key}"] == "not needed"
    assert (ours or key) in cluster(major, **{key: value}, **on).config


@pytest.mark.parametrize(
    ("kind", "key", "value", "off", "on"),
    [
        ("self_managed", "mixed_instances_policy", SPOT, {}, {"use_mixed_instances_policy": True}),
        ("eks_managed", "iam_role_arn", f"{ROLE}a", {}, {"create_iam_role": False}),
        ("eks_managed", "disk_size", 90, {}, {"use_custom_launch_template": False}),
        ("eks_managed", "pre_bootstrap_user_data", "a", {"use_custom_launch_template": False}, {}),
        ("eks_managed", "post_bootstrap_user_data", "a", {}, {"enable_bootstrap_user_data": True}),
        ("eks_managed", "bootstrap_extra_args", "a", {}, {"ami_type": "BOTTLEROCKET_x86_64"}),
    ],
)
def test_so_is_a_groups_input(kind, key, value, off, on):
    unused, fate = group(20, f"{kind}_node_groups", **{key: value}, **off)
    assert (unused.get(key) != value, fate[key]) == (True, "not needed")
    assert group(20, f"{kind}_node_groups", **{key: value}, **on)[0][key] == value


def test_a_switch_that_only_terraform_knows_drops_nothing():
    assert (
        "iam_role_arn" in cluster(20, iam_role_arn=f"{ROLE}a", create_iam_role=gap("var.a")).config
    )


def test_a_launch_template_of_the_users_own_is_reported():
    _, fate = group(18, create_launch_template=False, launch_template_name="mine")
    assert fate["create_launch_template"] == "unsupported"


def test_an_input_that_changes_something_is_never_called_not_needed():
    changes = {"kms_key_aliases": ["a"], "bootstrap_self_managed_addons": False}
    changes |= {"attach_cluster_encryption_policy": False, "enable_security_groups_for_pods": True}
    pods = submodule("pods", "karpenter", cluster_name="shop", namespace="karpenter")
    fate = fates(cluster(20, pods, cluster_name="shop", **changes))
    assert (
        {fate[f"eks.{key}"] for key in changes} == {fate["pods.namespace"]} == {"done differently"}
    )
    same = fates(cluster(20, attach_cluster_encryption_policy=True))
    assert same["eks.attach_cluster_encryption_policy"] == "not needed"


def test_an_add_on_goes_by_its_name_and_its_version_wins():
    addon = {"name": "coredns", "addon_version": "v1.12.4-eksbuild.18", "most_recent": True}
    addons = accepted(cluster(21, addons={"dns": addon})).addons
    assert "dns" not in addons
    assert (addons["coredns"].addon_version, addons["coredns"].most_recent) == (
        addon["addon_version"],
        False,
    )


def test_the_cnis_values_keep_their_meaning_and_pods_stay_in_the_nodes_subnets():
    text = "# R&D\npodLabels:\n  since: 2026-01-02\n  audited: no\n"
    result = cluster(21, addons={"vpc-cni": {"configuration_values": text}})
    assert result.config["addons"]["vpc-cni"]["configuration_values"] == {
        "podLabels": {"since": "2026-01-02", "audited": "no"},
        "env": {"AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG": "false"},
    }


def ports(result):
    rules = accepted(result).eks_security_group_additional_rules.values()
    return {(r.type, r.protocol, r.from_port, r.to_port, *r.cidr_blocks) for r in rules}


def test_v18_keeps_its_narrow_rules():
    result = cluster(18, node_security_group_ntp_ipv4_cidr_block=["169.254.169.123/32"])
    assert accepted(result).node_security_group_enable_recommended_rules is False
    ntp = {("egress", protocol, 123, 123, "169.254.169.123/32") for protocol in ("tcp", "udp")}
    assert ports(result) == {("egress", "tcp", 443, 443, "0.0.0.0/0"), *ntp}


def test_v18_takes_a_users_rule_in_place_of_its_own_and_can_have_no_ntp():
    rules = {"node_security_group_additional_rules": {"egress_https": INSIDE}}
    result = cluster(18, node_security_group_ntp_ipv4_cidr_block=[], **rules)
    assert ports(result) == {("egress", "-1", 0, 0, "10.1.0.0/16")}


def test_v17_lets_the_control_plane_reach_the_high_ports():
    result = cluster(17, worker_groups=[{}], worker_sg_ingress_from_port=22)
    assert ports(result) == {("ingress", "tcp", 22, 65535)}


def test_the_wider_rules_of_energon_are_listed():
    assert {"api_access", "node_security_group_enable_recommended_rules"} <= {*cluster(20).defaults}


def test_rules_that_reached_no_node_reach_none():
    result = cluster(
        20, eks_managed_node_groups={"a": {"use_custom_launch_template": False}}, **NARROW
    )
    config = accepted(result)
    assert (config.create_node_security_group, getattr(config, NODE_RULES)) == (False, {})
    assert {fates(result)[f"eks.{key}"] for key in NARROW} == {"not needed"}


@pytest.mark.parametrize(
    "primary",
    [{"use_custom_launch_template": False}, {"attach_cluster_primary_security_group": True}],
)
def test_nodes_that_lose_the_primary_groups_egress_are_reported(primary):
    fate = fates(cluster(20, eks_managed_node_groups={"a": primary, "b": {}}, **NARROW))
    assert fate["eks.eks_managed_node_groups.a"] == "unsupported"
    assert fate["eks.eks_managed_node_groups.b"] != "unsupported"


@pytest.mark.parametrize("key", ["create_cluster_security_group", "create_security_group"])
def test_a_cluster_without_a_group_of_its_own_gets_none(key):
    assert accepted(cluster(20, **{key: False})).create_security_group is False


def test_an_add_on_whose_work_energons_settings_would_change_keeps_its_own():
    store = "aws-secrets-store-csi-driver-provider"
    addons = accepted(cluster(21, addons={store: {}, "vpc-cni": {}})).addons
    assert (addons[store].use_defaults, addons["vpc-cni"].use_defaults) == (False, True)
