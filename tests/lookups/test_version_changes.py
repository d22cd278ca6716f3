"""EKS's insights before an upgrade, and the conditions and two updates of a rollback."""

from copy import deepcopy
from datetime import UTC, datetime, timedelta
from functools import cache

import pytest

from energon.components.compute.managed_group import ManagedGroup
from energon.offline.answers import ANSWERS
from tests.helpers import BARE, OURS, account, attempt, by_key, invalid, planned, refused

KEY = "eks_version"
BACK = {"eks_version": "1.35", "rollback_from_version": "1.36"}
APIS = {"name": "Deprecated APIs", "reason": "Seen\ntoday", "recommendation": "Move to v1."}
SKEW = {"name": "Kubelet version skew", "category": "ROLLBACK_READINESS"}
GOLD = BARE | {"ami_type": None, "gold_image_date": "2026-11"}


def live(keys, days=1, **cluster):
    upgraded_at = None if days is None else datetime.now(UTC) - timedelta(days=days)
    return account({"clusters": [OURS | {"upgraded_at": upgraded_at} | cluster]}, **keys)


def upgrade(*insights, **keys):
    return attempt(live(BARE, version="1.35", insights=insights), **BARE, **keys)


@cache
def upgraded():
    return planned(**BARE)


def control_plane(plan):
    return plan.one("Cluster").inputs["version"]


def test_an_insight_in_error_stops_an_upgrade_unless_it_is_forced():
    said = '"Deprecated APIs" has an error. Seen today. EKS recommends: Move to v1.'
    assert said in by_key(upgrade(APIS).errors)[KEY]
    forced = upgrade(APIS, force_update_version=True)
    assert forced.errors == []
    assert said in by_key(forced.warnings)[KEY]


@pytest.mark.parametrize("status", ["WARNING", "UNKNOWN"])
def test_a_lesser_insight_is_advice(status):
    plan = upgrade(APIS | {"status": status}, strict=True, enable_external_dns=True)
    assert plan.errors == []
    assert "EKS recommends: Move to v1." in by_key(plan.warnings)[KEY]


@pytest.mark.parametrize(
    "insight", [APIS | {"status": "PASSING"}, APIS | {"kubernetes_version": "1.37"}, SKEW]
)
def test_an_insight_about_something_else_is_not_shown(insight):
    plan = upgrade(insight)
    assert KEY not in by_key([*plan.errors, *plan.warnings])


def test_insights_are_read_only_for_a_change_of_version():
    assert KEY not in by_key(planned(live(BARE, insights=[APIS]), **BARE).warnings)


@pytest.mark.parametrize(
    ("keys", "cluster", "words"),
    [
        ({"eks_version": "1.35"}, {}, 'add rollback_from_version: "1.36"'),
        ({"eks_version": "1.34"}, {}, "only one minor version"),
        ({"eks_version": "1.31"}, {"version": "1.32"}, "support for 1.31 has ended"),
        (BACK, {"days": None}, "records no upgrade"),
        (BACK, {"days": 7.1}, "more than 7 days ago"),
        (BACK, {"node_groups": ["theirs"]}, "--nodegroup-name theirs --kubernetes-version 1.35"),
    ],
)
def test_a_rollback_names_the_condition_that_fails(keys, cluster, words):
    assert words in refused(live(BARE | keys, **cluster), upgraded(), **BARE | keys)[KEY]


def test_a_state_that_the_provider_would_see_no_change_in_needs_a_refresh():
    state = planned(**BARE, eks_version="1.35")
    assert "pulumi refresh" in refused(live(BARE), state, **BARE | BACK)[KEY]


def test_the_confirmation_does_not_outlive_its_rollback():
    assert "remove this key" in invalid(rollback_from_version="1.36")["rollback_from_version"]
    done = planned(live(BARE, version="1.35"), **BARE | BACK)
    assert "Remove this key" in by_key(done.warnings)["rollback_from_version"]


def test_a_plan_that_cannot_see_the_cluster_says_so_before_it_advises_to_remove_the_key():
    assert "sample account" in by_key(planned(**BARE | BACK).warnings)["rollback_from_version"]


def test_images_and_add_ons_go_back_first_and_then_the_control_plane():
    keys = GOLD | {"enable_karpenter": True, "self_managed_node_groups": {"own": {}}}
    back = keys | BACK
    first = planned(live(back, days=6.9, insights=[SKEW]), planned(**keys), **back)
    said = by_key(first.warnings)[KEY]
    assert control_plane(first) == "1.36"
    for words in ("group main", "group own", "the pool ", "add-on kube-proxy", "Kubelet version"):
        assert words in said
    assert first.one("Addon", "kube-proxy").inputs["addonVersion"].startswith("v1.35.")

    assert "Kubelet version skew" in refused(live(back, insights=[SKEW]), first, **back)[KEY]
    assert control_plane(planned(live(back), first, **back)) == "1.35"


def test_a_pinned_group_is_rolled_back_and_not_replaced(monkeypatch):
    def pinned(release):
        return BARE | {"eks_managed_node_groups": {"work": {"ami_release_version": release}}}

    # A plan does not record this option.
    replaced_by, options = [], ManagedGroup.options

    def recording(self, *given, **more):
        replaced_by.extend(more.get("replace_on_changes") or [])
        return options(self, *given, **more)

    monkeypatch.setattr(ManagedGroup, "options", recording)
    back = pinned("1.35.2-20261101") | BACK
    plan = planned(live(back), planned(**pinned("1.36.2-20261201")), **back)
    group = plan.one("NodeGroup", "work")
    assert (control_plane(plan), group.inputs["version"]) == ("1.36", "1.35")
    assert replaced_by == []
    assert "replaces the group" not in str(plan.warnings)


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ({"eks_managed_node_groups": {"work": {}}}, "is a new group"),
        ({"eks_main_node_instance_types": ["m6i.large"]}, "changes its instance types"),
    ],
)
def test_the_first_update_creates_no_managed_group(edit, words):
    back = BARE | BACK | edit
    assert words in str(refused(live(back), upgraded(), **back))


def test_the_first_update_does_not_roll_a_group_that_is_already_back(monkeypatch):
    answer = {"version": "1.35"}
    monkeypatch.setitem(ANSWERS, "aws:eks/getNodeGroup:getNodeGroup", lambda ask: answer)
    state, back = deepcopy(upgraded()), BARE | BACK
    state.one("NodeGroup", "main").outputs["version"] = "1.35"
    plan = planned(live(back), state, **back)
    assert "launchTemplate" in plan.one("NodeGroup", "main").ignore_changes
    errors = refused(live(back), state, **back, tags={"team": "blue"})
    assert "EKS would upgrade the nodes to 1.36. Make that change after" in errors[KEY]


def test_extended_support_is_turned_on_by_the_first_update():
    state = planned(**BARE, eks_version="1.35", upgrade_policy={"support_type": "STANDARD"})
    back = BARE | {"eks_version": "1.34", "rollback_from_version": "1.35"}
    there = live(back, version="1.35")
    assert "support_type: EXTENDED" in refused(there, state, **back)["upgrade_policy"]
    plan = planned(there, state, **back, upgrade_policy={"support_type": "EXTENDED"})
    assert "upgrade_policy" in by_key(plan.warnings)[KEY]
