import pytest

from energon.config.framework.documents import nested
from tests.helpers import BARE, ROOT, invalid, warnings

MANAGED = "eks_managed_node_groups.work"
SELF_MANAGED = "self_managed_node_groups.work"
GARBLING = ["\x1b[2J", "a\rb", "\x9b31m", "\u202eabc", "\ud800", "x" * 100_000]


def message(place, key, value=1):
    entry = {key: value}
    return invalid(**nested(place, entry) if place else entry)[f"{place}.{key}".lstrip(".")]


@pytest.mark.parametrize(
    ("place", "key", "words"),
    [
        ("", "project", "Use ado."),
        ("", "clusterVersion", "Use eks_version."),
        ("", "clusterServiceIpv4Cidr", "Use service_ipv4_cidr."),
        ("", "map_roles", "eks_access_entries"),
        ("", "fargate_subnets", "fargate_profiles.<name>.subnet_ids"),
        ("", "outpost_config", "is not supported"),
        (MANAGED, "min_capacity", "Use min_size."),
        (MANAGED, "k8sLabels", "Use labels."),
        (MANAGED, "platform", "Use ami_type."),
        (MANAGED, "use_custom_launch_template", "SSH, disks and user data work together"),
        (MANAGED, "iam_role_path", "at the top level"),
        ("eks_managed_node_group_defaults", "create_launch_template", "is not needed"),
        (SELF_MANAGED, "asg_max_size", "Use max_size."),
        (f"{SELF_MANAGED}.mixed_instances_policy", "override", "launch_template.override"),
        ("addons.coredns", "resolve_conflicts", "resolve_conflicts_on_update"),
    ],
)
def test_a_foreign_key_says_what_becomes_of_it(place, key, words):
    assert words in message(place, key)


@pytest.mark.parametrize(
    ("place", "key", "words"),
    [
        ("", "instance_types", "eks_main_node_instance_types"),
        ("", "instance_types", "eks_managed_node_groups.<name>.instance_types"),
        ("", "generate_key", "ssh.generate_key"),
        ("", "ssh.generate_key", "--path"),
        (MANAGED, "eks_version", "kubernetes_version"),
        (MANAGED, "instance_type", "instance_types. Give a list"),
        (MANAGED, "volume_size", "block_device_mappings.<name>.ebs.volume_size"),
        (MANAGED, "instance_refresh", "self_managed_node_groups.<name>.instance_refresh"),
        (SELF_MANAGED, "eks_version", "at the top level"),
        (SELF_MANAGED, "capacity_type", "on_demand_percentage_above_base_capacity"),
    ],
)
def test_a_key_at_the_wrong_level_says_where_it_belongs(place, key, words):
    assert words in message(place, key)


@pytest.mark.parametrize(
    ("place", "key", "words"),
    [
        (MANAGED, "instance_type_s", "Did you mean instance_types?"),
        (MANAGED, "desierd_size", "Did you mean desired_size?"),
        ("", "serviceIpv4Cidr", "snake_case: write service_ipv4_cidr"),
        ("", "route53-zone-id", "snake_case: write route53_zone_id"),
        ("ssh", "zzz", "generate_key, public_key, cidr_blocks"),
    ],
)
def test_a_misspelt_key_suggests_the_nearest(place, key, words):
    assert words in message(place, key)


@pytest.mark.parametrize(
    ("value", "hint"),
    [("spot", " Did you mean SPOT?"), ("on-demnd", " Did you mean ON_DEMAND?"), ("x", "")],
)
def test_a_wrong_choice_gets_the_choices_and_the_nearest(value, hint):
    expected = f"\"{value}\" must be 'ON_DEMAND', 'SPOT' or 'CAPACITY_BLOCK'.{hint}"
    assert message(MANAGED, "capacity_type", value) == expected


@pytest.mark.parametrize("text", GARBLING, ids=range(len(GARBLING)))
@pytest.mark.parametrize("use", ["key", "value", "name"])
def test_what_the_user_wrote_cannot_garble_the_terminal(use, text):
    keys = {
        "key": {"ssh": {text: 1}},
        "value": {"vpc_id": text},
        "name": {"eks_managed_node_groups": {text: {}}},
    }[use]
    for key, words in invalid(**keys).items():
        assert (key + words).isprintable()
        assert len(key + words) < 600


def test_a_number_too_long_to_print_is_still_refused():
    assert "at most" in message(MANAGED, "max_size", 16**5000)


@pytest.mark.parametrize(
    "keys",
    [
        {"okta_client_secrt": "hunter2"},
        {"okta_client_secret": "hunter2\x07"},
        {"vpc_id": "https://bob:hunter2@example.com"},
        {"custom_ami_id": "-----BEGIN PRIVATE KEY-----\nhunter2"},
    ],
)
def test_a_secret_is_not_repeated(keys):
    errors = invalid(**keys)
    assert errors.keys() >= keys.keys()
    assert "hunter2" not in str(errors)


@pytest.mark.parametrize(
    ("place", "key"),
    [
        ("karpenter_node_pools.a", "shutdown_taints"),
        ("karpenter_node_pools.a", "instance_generations"),
        ("", "disable_irsa"),
        ("", "enable_efa"),
        ("", "ebs_tags"),
        ("", "route54_zone_id"),
        ("ssh", "private_key"),
        ("ssh", "ipv6_cidr_blocks"),
        (f"{MANAGED}.block_device_mappings.a.ebs", "unencrypted"),
        (f"{MANAGED}.update_config", "min_unavailable"),
    ],
)
def test_a_key_with_another_meaning_is_not_suggested(place, key):
    assert "Did you mean" not in message(place, key)


def test_a_choice_with_another_meaning_is_not_suggested():
    assert "Did you mean" not in message(
        "", "efs_lifecycle_policy_transition_to_ia", "AFTER_9_DAYS"
    )


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("enable_karpentr", "enable_karpenter"),
        ("enable_carpenter", "enable_karpenter"),
        ("enabel_karpentr", "enable_karpenter"),
        ("eks_main_node_min_size", "eks_main_nodes_min_size"),
        ("domainNmae", "domain_name"),
        ("tag", "tags"),
    ],
)
def test_a_slip_of_the_fingers_is_suggested(typed, meant):
    assert f"Did you mean {meant}?" in message("", typed)


def test_an_unknown_key_points_to_a_command():
    assert message("", "zzz") == "is not a key here. Remove it. `energon schema` lists every key."


def test_nothing_in_the_config_points_to_the_docs_folder():
    files = (ROOT / "energon/config").rglob("*.py")
    assert [file.name for file in files if "docs/" in file.read_text(encoding="utf-8")] == []


@pytest.mark.parametrize("collection", [list, tuple, set])
def test_a_list_that_is_too_long_gives_its_length(collection):
    aliases = collection(f"alias/{number}" for number in range(21))
    assert "has 21 entries" in message("kms_keys", "previous", aliases)
    selectors = [{"namespace": "a"}] * 7
    assert "has 7 entries" in message("fargate_profiles.a", "selectors", selectors)


def test_a_release_with_endless_digits_is_refused():
    assert "must be a release" in message(MANAGED, "ami_release_version", f"1.{'9' * 5000}-1")


PROFILE = {"selectors": [{"namespace": "a"}]}
BUDGETS = "karpenter_node_pools.a.disruption.budgets"


@pytest.mark.parametrize(
    ("keys", "typed"),
    [
        ({"chart_repositories": "ftp://a"}, "chart_repositories"),
        ({"chart_repositories": {"default": "ftp://a"}}, "chart_repositories.default"),
        ({"node_taints": {"a": "!:NoSchedule"}}, "node_taints.a"),
        ({"node_taints": {"!": {"effect": "NoSchedule"}}}, "node_taints.!"),
        ({"node_taints": {"a": {"effect": "x"}}}, "node_taints.a.effect"),
        ({"node_taints": [{"key": "a", "effect": "x"}]}, "node_taints.0.effect"),
        ({"eks_main_nodes_max_size": 2}, "eks_main_nodes_max_size"),
        ({"eks_main_nodes_min_size": 1, "eks_main_nodes_max_size": 1}, "eks_main_nodes_max_size"),
        (nested(MANAGED, {"max_size": 0}), f"{MANAGED}.max_size"),
        (
            nested(MANAGED, {}) | {"eks_managed_node_group_defaults": {"max_size": 0}},
            "eks_managed_node_group_defaults.max_size",
        ),
        (
            nested(MANAGED, {"min_size": 1}) | {"create_main_node_group": False},
            f"{MANAGED}.min_size",
        ),
        ({"ami_type": "CUSTOM"}, "ami_type"),
        (nested(BUDGETS, [{"nodes": "1", "duration": "1h"}]), f"{BUDGETS}.0.duration"),
        ({"fargate_profiles": {"a": PROFILE | {"name": "eks-a"}}}, "fargate_profiles.a.name"),
        ({"fargate_profiles": {"a": PROFILE | {"name": "b"}, "b": PROFILE}}, "fargate_profiles.b"),
    ],
)
def test_the_key_that_the_user_typed_is_the_one_named(keys, typed):
    assert set(invalid(**keys)) == {typed}


def test_one_repository_for_every_chart_is_warned_about_under_its_own_key():
    keys = BARE | {"compute_config": {"enabled": True}, "chart_repositories": "https://a.example"}
    assert [key for key in warnings(**keys) if "chart" in key] == ["chart_repositories"]
