"""The stack file of an adopted cluster, and the few keys that any cluster needs."""

import fnmatch
import json
from copy import deepcopy

import pytest
import yaml
from click.testing import CliRunner

from energon import ClusterConfig, ConfigError
from energon.cli import main
from energon.config.adoption.aspects import ASPECTS
from energon.config.adoption.blocked_keys import blocked_keys
from energon.testing import plan_config
from tests.every_input.comparison import dotted
from tests.every_input.samples import LEAVES
from tests.helpers import BARE, by_key
from tests.offline.projects import write_project

NETWORK = {"vpc_id": "vpc-1", "subnet_ids": ["subnet-1", "subnet-2"]}
LEAST = BARE | NETWORK | {"cluster_custom_name": "Shop_1", "ami_type": "AL2023_x86_64_STANDARD"}
TEMPLATE = "nodes-web-template"
NO_ADDONS = {
    name: {"enabled": False} for name in ("vpc-cni", "kube-proxy", "coredns", "aws-ebs-csi-driver")
}
BARE_CLUSTER = BARE | NETWORK
BARE_CLUSTER |= {
    "cluster_custom_name": "Shop_1",
    "authentication_mode": "CONFIG_MAP",
    "api_access": {"cidr_blocks": []},
    "create_security_group": False,
    "create_node_security_group": False,
    "create_main_node_group": False,
    "enable_irsa": False,
    "enable_eks_pod_identities": False,
    "enabled_log_types": [],
    "cloudwatch_log_group_retention_in_days": 0,
    "cloudwatch_log_group_kms_key_id": "aws",
    "kms_keys": {"secrets": "aws", "ebs": "aws"},
    "addons": NO_ADDONS,
    "adopted": {"kept": {}},
    "strict": True,
}


def adopted():
    keys = deepcopy(BARE_CLUSTER)
    group = {"ami_type": "AL2023_x86_64_STANDARD", "disk_size": 30, "min_size": 1, "max_size": 3}
    keys["eks_managed_node_groups"] = {"web": group}
    keys["addons"]["vpc-cni"] = keys["addons"]["coredns"] = {"use_defaults": False}
    entry = {
        "live": {"NodeGroup/nodes-web": ["diskSize", "launchTemplate"]},
        "inputs": {"NodeGroup/nodes-web": {"nodeGroupName": "Web"}},
        "without": ["LaunchTemplate/nodes-web"],
    }
    keys["adopted"] = {
        "identities": {"Role/nodes-web": {"name": "web-nodes", "tags": {"team": "shop"}}},
        "extras": {"RolePolicy/own": {"name": "own", "role": "web-nodes", "policy": {"a": "b"}}},
        "kept": {TEMPLATE: entry},
    }
    config = ClusterConfig(**deepcopy(keys) | {"adopted": {"kept": {}}})
    model = type(config.adopted).model_validate(keys["adopted"])
    entry["keys_at_adoption"] = blocked_keys(config, model.kept[TEMPLATE])
    return keys


def errors(keys):
    with pytest.raises(ConfigError) as refusal:
        ClusterConfig(**keys)
    return by_key(refusal.value.errors)


def test_a_network_by_id_needs_no_owner_and_gets_no_such_tags():
    plan = plan_config(LEAST | {"strict": True, "tags": {"env": "mine"}})
    assert plan.errors == []
    tags = plan.one("Cluster").inputs["tags"]
    assert (tags.keys() & {"ado", "programOffice"}, tags["env"]) == (set(), "mine")
    assert "None" not in json.dumps([plan.lookups, [each.inputs for each in plan.resources]])


def test_a_network_by_own_patterns_needs_no_owner():
    keys = {key: value for key, value in LEAST.items() if key not in NETWORK}
    keys |= {"vpc_lookup_override": "net", "subnet_lookup_overrides": {"private": "inner-*"}}
    assert len(plan_config(keys).outputs["private_subnet_ids"]) == 3


@pytest.mark.parametrize(("gone", "words"), [("vpc_id", "VPC"), ("subnet_ids", "subnets")])
def test_a_lookup_by_the_usual_names_needs_the_owner(gone, words):
    found = errors(LEAST | {gone: None})
    assert set(found) == {"ado", "env"}
    assert f"is required, to find the {words}" in found["ado"]


def test_a_cluster_with_nothing_in_it_is_accepted_only_if_adopted():
    plan = plan_config(BARE_CLUSTER)
    assert plan.errors == []
    kinds = {each.kind for each in plan.resources if each.type.startswith("aws:")}
    assert kinds == {"Cluster", "Role", "RolePolicyAttachment", "LogGroup", "Parameter", "Tag"}
    assert "create_main_node_group" in errors(BARE_CLUSTER | {"adopted": None})


def test_energon_plan_shows_an_adopted_stack(tmp_path, monkeypatch):
    config = {f"energon:{key}": value for key, value in adopted().items()}
    text = yaml.safe_dump(
        {"config": config | {"aws:region": "us-east-1"}}, default_flow_style=False
    )
    monkeypatch.chdir(write_project(tmp_path, dev=text))
    result = CliRunner().invoke(main, ["plan", "--json"], catch_exceptions=False)
    plan = json.loads(result.stdout)
    assert (result.exit_code, plan["errors"], plan["warnings"]) == (0, [], [])
    by_type = {each["type"].rpartition(":")[2]: each["inputs"] for each in plan["resources"]}
    assert by_type["NodeGroup"]["nodeGroupName"] == "Web"
    assert by_type["NodeGroup"]["nodeRoleArn"].endswith("/web-nodes")
    assert by_type["RolePolicy"]["role"] == "web-nodes"
    assert "LaunchTemplate" not in by_type


@pytest.mark.parametrize(
    "edit", [{"disk_size": 50}, {"disk_size": None}, {"enable_monitoring": True}], ids=str
)
def test_an_edit_to_a_blocked_key_is_refused_until_its_entry_goes(edit):
    keys = adopted()
    keys["eks_managed_node_groups"]["web"] |= edit
    ((key, message),) = errors(keys).items()
    assert key == f"eks_managed_node_groups.web.{next(iter(edit))}"
    assert f"adopted.kept.{TEMPLATE}" in message
    assert "replaces its nodes" in message
    del keys["adopted"]["kept"][TEMPLATE]
    assert plan_config(keys).all("LaunchTemplate")


@pytest.mark.parametrize("key", ["nodeGroupName", "nodeGroupNamePrefix"])
def test_a_group_that_keeps_its_name_cannot_switch_to_an_image_of_its_own(key):
    """EKS cannot make that switch in place, and only a new name replaces the group."""
    keys = deepcopy(BARE_CLUSTER) | {"eks_managed_node_groups": {"web": {}}}
    keys["adopted"]["kept"] = {"name": {"inputs": {"NodeGroup/nodes-web": {key: "web"}}}}
    ClusterConfig(**keys)
    keys["eks_managed_node_groups"]["web"]["ami_id"] = "ami-0123456789abcdef0"
    assert "adopted.kept.name" in errors(keys)["eks_managed_node_groups.web.ami_id"]


def test_a_top_level_key_is_blocked_too_and_a_groups_size_is_not():
    keys = adopted()
    assert set(errors(keys | {"kms_keys": {"secrets": "aws"}})) == {"kms_keys.ebs"}
    keys["eks_managed_node_groups"]["web"]["max_size"] = 6
    assert plan_config(keys).one("NodeGroup").inputs["scalingConfig"]["maxSize"] == 6


def test_an_entry_is_refused_once_its_group_is_gone():
    found = errors(adopted() | {"eks_managed_node_groups": {}})
    assert "which the config lacks" in found[f"adopted.kept.{TEMPLATE}"]


def test_an_entry_about_a_default_addon_outlives_the_addons_key():
    keys = adopted()
    keys["adopted"]["kept"]["dns"] = {"live": {"Addon/addons/coredns": ["namespaceConfig"]}}
    del keys["addons"]["coredns"]
    assert "namespaceConfig" in plan_config(keys).one("Addon", "coredns").ignore_changes
    keys["addons"]["coredns"] = {"enabled": False}
    assert "addons.coredns, which the config lacks" in errors(keys)["adopted.kept.dns"]


def test_every_key_that_an_aspect_blocks_exists():
    places = [dotted(place) for leaf in LEAVES for place in (leaf, *leaf.parents)]
    patterns = [
        f"{'addons.*' if aspect.subjects.startswith('Addon/') else '*.x'}.{pattern}"
        for aspect in ASPECTS
        for pattern in aspect.own_keys.split()
    ]
    patterns += [pattern for aspect in ASPECTS for pattern in aspect.keys.split()]
    assert [each for each in patterns if not fnmatch.filter(places, each)] == []


def test_an_entry_that_names_nothing_gets_a_warning_and_does_not_stop_the_update():
    keys = adopted()
    keys["adopted"]["identities"]["Role/gone"] = {"name": "gone"}
    # Adoption names such a rule in advance, in case a later edit brings it.
    rule = "SecurityGroupIngressRule/security/primary/udp-53-from-nodes"
    keys["adopted"]["kept"]["queue"] = {
        "live": {"Queue/gone": ["policy"]},
        "without": ["QueuePolicy/gone", rule],
    }
    names = ("identities.Role/gone", "kept.queue.Queue/gone", "kept.queue.QueuePolicy/gone")
    plan = plan_config(keys)
    assert (keys["strict"], plan.errors) == (True, [])
    assert set(by_key(plan.warnings)) == {f"adopted.{name}" for name in names}
    assert "names no resource" in by_key(plan.warnings)["adopted.identities.Role/gone"]


@pytest.mark.parametrize(
    ("entries", "key"),
    [
        ({"identities": {"Role/cluster": {"policy": "x"}}}, "identities.Role/cluster"),
        ({"extras": {"Bucket/mine": {}}}, "extras.Bucket/mine"),
        ({"extras": {"Role/mine": {"arn": "x"}}}, "extras.Role/mine.arn"),
        ({"kept": {"a": {"without": ["not a reference"]}}}, "kept.a.without.0"),
    ],
)
def test_a_malformed_entry_is_refused_by_name(entries, key):
    assert set(errors(BARE_CLUSTER | {"adopted": entries})) == {f"adopted.{key}"}
