"""Stack files as people write them give the clean result, or a message with the cause."""

import pytest

from energon.testing import plan_project
from tests.helpers import by_key, config, invalid
from tests.offline.projects import stack_text, write_project


@pytest.fixture
def plan(tmp_path):
    def planned(lines="", project="energon", top="", **keys):
        return plan_project(write_project(tmp_path, project, dev=top + stack_text(lines, **keys)))

    return planned


@pytest.mark.parametrize(
    ("line", "key", "words"),
    [
        ("energon:tags: {cost: 0123}", "tags.cost", "reads 0123 as 83"),
        ("energon:tags: {cost: 1.10}", "tags.cost", "reads 1.10 as 1.1"),
        ("energon:tags: {cost: 1e3}", "tags.cost", "reads 1e3 as 1000"),
        ("energon:tags: {007: x}", "tags.007", "reads 007 as 7"),
        ("energon:tags: {until: 2026-11-01}", "tags.until", "unquoted date"),
        ("energon:gold_image_owners: [012345678901]", "gold_image_owners.0", "012345678901"),
        ("energon:eks_version: 1.30", "eks_version", "reads 1.30 as 1.3"),
    ],
)
def test_a_damaged_value_is_refused_with_the_other_mistakes(plan, line, key, words):
    errors = by_key(plan(line, vpc_id="x").errors)
    assert words in errors[key]
    assert "quote it" in errors[key]
    assert "vpc_id" in errors


def test_a_damaged_secret_is_not_repeated(plan):
    message = by_key(plan("energon:okta_client_secret: 07654321").errors)["okta_client_secret"]
    assert "quote it" in message
    assert "7654321" not in message


def test_what_may_be_meant_plans_with_a_warning(plan):
    lines = "energon:tags: {backup: True, cost: 123}\nenergon:enable_irsa: True\nother:a: 0123"
    result = plan(lines, top="environment: [shared]\n")
    warnings = by_key(result.warnings)
    assert result.errors == []
    assert "reads True as true" in warnings["tags.backup"]
    assert "ESC" in warnings["environment"]
    assert not {"tags.cost", "enable_irsa", "other:a"} & set(warnings)
    assert result.one("Cluster").inputs["tags"]["cost"] == "123"


def test_a_config_that_pulumi_cannot_pass_on_gets_a_warning(plan):
    assert "128 KiB" in by_key(plan(f"other:a: {'x' * 140_000}").warnings)["config"]


def test_a_key_in_another_namespace_is_pointed_out(plan):
    assert "Write energon:ado" in by_key(plan("ado: x", "mine", ado="").errors)["ado"]
    warnings = by_key(plan("enable_irsa: true\nEnergon:tags: {}", "mine").warnings)
    assert "mine:enable_irsa" in warnings["enable_irsa"]
    assert "Energon:tags" in warnings["tags"]


@pytest.mark.parametrize("value", ["2026-11-01 00:00:00 +0000 UTC", "1.234e+59", 1.1])
def test_damage_that_the_value_shows_needs_no_file(value):
    assert "quote it" in invalid(tags={"a": value})["tags.a"]


def test_a_rewritten_date_in_chart_values_is_refused():
    values = {"podLabels": {"since": "2026-11-01 00:00:00 +0000 UTC"}}
    assert "quote it" in invalid(karpenter_values=values)["karpenter_values"]


@pytest.mark.parametrize(
    ("keys", "path"),
    [
        ({"tags": {"a": "x", "a ": "y"}}, "tags.a"),
        ({"tags": {1: "x", "1": "y"}}, "tags.1"),
        ({"eks_managed_node_groups": {"a": {}, " a": {}}}, "eks_managed_node_groups.a"),
    ],
)
def test_keys_that_become_equal_are_refused(keys, path):
    assert "twice" in invalid(**keys)[path]


def test_loose_spellings_give_the_clean_result():
    group = {"taints": {"a": "no_schedule"}, "max_size": "3", "labels": None}
    loose = config(
        vpc_id=" vpc-0abc ",
        enable_efs="true",
        tags={" cost ": 12},
        eks_managed_node_groups={" a ": group},
    )
    assert (loose.vpc_id, loose.enable_efs, loose.tags) == ("vpc-0abc", True, {"cost": "12"})
    assert loose.eks_managed_node_groups["a"].max_size == 3
    assert loose.eks_managed_node_groups["a"].taints["a"].effect == "NoSchedule"


def test_a_wrong_shape_or_case_names_the_cause():
    errors = invalid(gold_image_owners="self", eksVersion="1.36")
    assert "must be a list" in errors["gold_image_owners"]
    assert "eks_version" in errors["eksVersion"]
