import pytest

from tests.helpers import invalid

MANAGED = "eks_managed_node_groups.work"
SELF_MANAGED = "self_managed_node_groups.work"
GARBLING = ["\x1b[2J", "a\rb", "\x9b31m", "\u202eabc", "\ud800", "x" * 100_000]


def at(place, settings):
    for step in reversed(place.split(".") if place else []):
        settings = {step: settings}
    return settings


def message(place, key, value=1):
    return invalid(**at(place, {key: value}))[f"{place}.{key}".lstrip(".")]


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
    expected = f"\"{value}\" must be 'ON_DEMAND' or 'SPOT'.{hint}"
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
