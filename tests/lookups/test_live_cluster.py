"""What a live cluster keeps, and which changes it can take."""

import json

import pytest

from energon.lookups.compute.sizes import LiveSize, size_of
from tests.helpers import (
    AMI,
    BARE,
    DEPLOYER,
    OURS,
    account,
    by_key,
    config,
    inputs_by_name,
    planned,
    refused,
    stored_choices,
)

CHOICES = "/energon/demo-dev/choices"
GOLD = {"gold_image_date": "2026-11"}


def after(first, before, **changes):
    """The account once a plan has been deployed, and something else has changed."""
    return without_its_record(before, **stored_choices(first) | changes)


def test_a_newer_gold_image_is_a_warning_until_it_is_asked_for():
    before = account(**GOLD)
    first, old = planned(before, **GOLD), before.images[0].model_dump()
    new = old | {"id": "ami-0fffffffffffffff1", "created": "2026-11-28T00:00:00.000Z"}
    later = after(first, before, images=[old, new])

    second = planned(later, **GOLD)
    assert inputs_by_name(second) == inputs_by_name(first)
    assert "is newer" in by_key(second.warnings)["image_revision"]

    taken = planned(later, **GOLD, image_revision="2026-12-01")
    assert taken.one("LaunchTemplate").inputs["imageId"] == new["id"]
    assert taken.one("EC2NodeClass").inputs["spec"]["amiSelectorTerms"] == [{"id": new["id"]}]
    assert (
        "is gone"
        in by_key(planned(after(first, before, images=[new]), **GOLD).warnings)["image_revision"]
    )


def test_a_newer_stock_image_changes_no_release_version():
    before = account(**BARE)
    first = planned(before, **BARE)
    path = "/aws/service/eks/optimized-ami/1.36/amazon-linux-2023/x86_64/standard/recommended"
    image = {"id": "ami-0fffffffffffffff1", "name": "amazon-eks-node-newer", "owner": "amazon"}
    later = after(first, before, images=[image])
    later.parameters.update(
        {f"{path}/image_id": image["id"], f"{path}/release_version": "1.36.9-1"}
    )
    assert inputs_by_name(planned(later, **BARE)) == inputs_by_name(first)
    assert (
        planned(later, **BARE, image_revision="2").one("NodeGroup").inputs["releaseVersion"]
        == "1.36.9-1"
    )


def test_a_subnet_that_starts_to_match_is_a_warning():
    before = account()
    first, vpc = planned(before), before.vpcs[0].model_dump()
    more = vpc["subnets"][0] | {"id": "subnet-0fffffffffffffff1"}
    second = planned(after(first, before, vpcs=[vpc | {"subnets": [*vpc["subnets"], more]}]))
    assert inputs_by_name(second) == inputs_by_name(first)
    assert more["id"] in by_key(second.warnings)["subnet_lookup_overrides.private"]


def test_an_addon_keeps_its_version_until_the_upgrade():
    before = account(**BARE)
    first = planned(before, **BARE)
    later = after(first, before)
    default = first.one("Addon", "coredns").inputs["addonVersion"]
    later.parameters[CHOICES] = later.parameters[CHOICES].replace(default, "v1.13.0-eksbuild.1")
    assert (
        planned(later, **BARE).one("Addon", "coredns").inputs["addonVersion"]
        == "v1.13.0-eksbuild.1"
    )
    upgraded = planned(later, **BARE, eks_version="1.37")
    assert upgraded.one("Addon", "coredns").inputs["addonVersion"] == "v1.15.0-eksbuild.1"


def test_the_stored_choices_keep_their_names():
    choices = json.loads(planned(**BARE).one("Parameter", "choices").inputs["insecureValue"])
    assert sorted(choices) == [
        *("addon-0d907e93", "addon-2a93b3f9", "addon-550bcd10", "addon-a6aa41b4", "addon-bcde70ce"),
        *("image-945205da", "role-path-e3b0c442", "subnets-20f83850", "subnets-bc766146"),
    ]


def test_the_roles_path_cannot_change():
    before = account(**BARE)
    later = after(planned(before, **BARE), before)
    assert "was /," in refused(later, **BARE, iam_role_path="/moved/")["iam_role_path"]


def test_a_role_whose_entry_eks_made_cannot_move_to_a_self_managed_group():
    groups = {"work": {"iam_role_arn": DEPLOYER}}
    live = account({"clusters": [OURS]})
    errors = refused(live, **BARE, self_managed_node_groups=groups)
    assert "another kind" in errors["self_managed_node_groups.work.iam_role_arn"]
    assert planned(live, **BARE, eks_managed_node_groups=groups)


def test_auto_mode_keeps_the_entry_that_eks_made_when_its_pools_go():
    keys = {"compute_config": {"enabled": True, "node_pools": [], "node_role_arn": DEPLOYER}}
    assert planned(account({"clusters": [OURS]}), **BARE, **keys).all("AccessEntry") == []


def test_auto_mode_waits_until_karpenter_and_its_crds_are_gone():
    live, auto_mode = account({"clusters": [OURS]}), {"compute_config": {"enabled": True}}
    errors = refused(live, planned(), **auto_mode)
    assert "enable_karpenter: false" in errors["compute_config.enabled"]
    assert planned(live, planned(enable_karpenter=False), **auto_mode)


def test_a_damaged_record_is_named():
    assert (
        CHOICES in refused(account({"parameters": {CHOICES: "[1"}}), **BARE)["cluster_custom_name"]
    )


@pytest.mark.parametrize(("version", "words"), [("1.36", "Go to 1.35 first"), ("1.33", "older")])
def test_the_version_moves_up_one_at_a_time(version, words):
    live = account({"clusters": [OURS | {"version": "1.34"}]})
    assert words in refused(live, **BARE, eks_version=version)["eks_version"]


def test_the_upgrade_may_not_outrun_the_running_karpenter():
    def running(version):
        record = {"/energon/demo-dev/karpenter-version": version}
        return account({"clusters": [OURS | {"version": "1.35"}], "parameters": record})

    assert "1.9.0 in the cluster" in refused(running("1.9.0"))["kp_chart_version"]
    assert planned(running("1.9.0"), eks_version="1.35")
    assert planned(running("1.13.0"))


@pytest.mark.parametrize(
    ("keys", "mark", "desired", "is_left_alone"),
    [
        ({}, "nodes-main:", 5, True),
        ({"eks_main_nodes_min_size": 4}, "nodes-main:", 5, False),
        ({"eks_main_nodes_min_size": 6}, "nodes-main:", 6, False),
        ({"eks_main_nodes_max_size": 4}, "nodes-main:", 4, False),
        ({"eks_main_nodes_desired_size": 4}, "nodes-main:4", 5, True),
        ({"eks_main_nodes_desired_size": 4}, "nodes-main:3", 4, False),
        ({}, "nodes-main:4", 5, True),
    ],
)
def test_the_live_size_is_kept_within_the_range_unless_it_was_edited(
    keys, mark, desired, is_left_alone
):
    size = size_of(config(**keys).main_group, LiveSize(3, 5, 6, mark))
    assert (size.desired, size.is_left_alone) == (desired, is_left_alone)


def without_its_record(before, **changes):
    """The account of a deployed cluster whose choices parameter somebody has deleted."""
    return type(before)(**before.model_dump() | {"clusters": [OURS]} | changes)


@pytest.mark.parametrize("zones", [{}, {"availability_zones": ["us-east-1a", "us-east-1b"]}])
def test_lost_choices_are_read_off_the_cluster(zones):
    keys = GOLD | zones
    before = account(**keys)
    first, vpc, old = planned(before, **keys), before.vpcs[0].model_dump(), before.images[0]
    later = without_its_record(
        before,
        images=[old, old.model_copy(update={"id": AMI, "created": "2026-11-28T00:00:00.000Z"})],
        vpcs=[vpc | {"subnets": [*vpc["subnets"], vpc["subnets"][0] | {"id": "subnet-0fff"}]}],
        buckets=[bucket.inputs["bucket"] for bucket in first.all("Bucket")],
    )
    second = planned(later, first, **keys)
    assert inputs_by_name(second) == inputs_by_name(first)
    assert "has lost the SSM parameter" in by_key(second.warnings)["cluster_custom_name"]
    assert "an earlier cluster left" in refused(later, **keys)["cluster_custom_name"]
    assert "was /," in refused(later, first, **keys, iam_role_path="/moved/")["iam_role_path"]


@pytest.mark.parametrize("has_pool", [True, False])
def test_a_lost_stock_image_and_addon_version_are_read_off_the_cluster(has_pool):
    keys = BARE | {"enable_karpenter": has_pool}
    before = account(**keys)
    first = planned(before, **keys)
    first.one("Addon", "coredns").outputs["addonVersion"] = "v1.13.0-eksbuild.1"
    path = "/aws/service/eks/optimized-ami/1.36/amazon-linux-2023/x86_64/standard/recommended"
    name = "amazon-eks-node-al2023-x86_64-standard-1.36-v20270101"
    later = without_its_record(
        before,
        images=[{"id": AMI, "name": name, "owner": "amazon", "created": "2027-01-01T00:00:00Z"}],
        parameters={f"{path}/image_id": AMI, f"{path}/release_version": "1.36.9-20270101"},
    )
    second = planned(later, first, **keys)
    assert second.one("Addon", "coredns").inputs["addonVersion"] == "v1.13.0-eksbuild.1"
    for kind in ("NodeGroup", "EC2NodeClass"):
        assert [each.inputs for each in second.all(kind)] == [e.inputs for e in first.all(kind)]
