"""Any config plans soundly or is refused. ENERGON_SOAK=20 tries twenty times as many."""

import json
import os
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, Phase, given, settings

from energon import ClusterConfig, ConfigError
from energon.testing import Plan, plan_config
from tests.helpers import BARE, planned
from tests.properties import stacks
from tests.properties.limits import name_faults, tag_faults

pytestmark = pytest.mark.sweep

SOAK = os.environ.get("ENERGON_SOAK", "")
SCALE = int(SOAK) if SOAK.isdecimal() and int(SOAK) > 1 else 20 if SOAK else 1


def examples(count):
    return settings(
        max_examples=count * SCALE,
        derandomize=True,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        # Shrinking takes hundreds of plans.
        phases=[Phase.generate, Phase.shrink] if SOAK else [Phase.generate],
    )


def plans_soundly(keys):
    """False if it is refused."""
    try:
        plan = plan_config(keys)
    except ConfigError as refusal:
        plan = Plan(errors=refusal.errors, warnings=refusal.warnings)
    shown = json.dumps([plan.as_json(), plan.lookups])
    assert [secret for secret in (stacks.CANARY, stacks.STAND_IN) if secret in shown] == []
    if plan.errors:
        assert plan.resources == []
        assert all(error.key and error.message for error in plan.errors)
        return False
    assert plan.one("Cluster")
    assert len(plan.by_urn) == len(plan.resources)
    assert [each.urn for each in plan.resources if each.urn.count("::") != 3] == []
    # It raises on a cycle.
    assert len(plan.chain_lengths()) == len(plan.resources)
    assert [*name_faults(plan), *tag_faults(plan)] == []
    return True


@pytest.mark.parametrize(
    ("strategy", "count", "least_share", "most_share"),
    [
        pytest.param(stacks.mixes(), 25, 0.5, 1, id="mixes"),
        pytest.param(stacks.combinations(), 20, 0.5, 1, id="combinations"),
        pytest.param(stacks.tagged(), 20, 0.15, 1, id="tagged"),
        pytest.param(stacks.damaged(stacks.file_junk), 150, 0.03, 0.6, id="damaged"),
    ],
)
def test_a_stack_plans_soundly_or_is_refused(strategy, count, least_share, most_share):
    verdicts = []

    @examples(count)
    @given(strategy)
    def check(keys):
        verdicts.append(plans_soundly(keys))

    check()
    assert least_share <= sum(verdicts) / len(verdicts) <= most_share


@examples(300)
@given(stacks.damaged(stacks.python_junk))
def test_python_values_make_a_config_or_a_config_error(keys):
    try:
        problems = list(ClusterConfig(**keys).problems())
    except ConfigError as refusal:
        problems = [*refusal.errors, *refusal.warnings]
        assert refusal.errors
    assert stacks.CANARY not in str(problems)


def test_the_limits_catch_what_aws_would_refuse():
    role = planned(**BARE).all("Role")[0]
    tags = {f"k{n}": "" for n in range(49)} | {"K0": "", "aws:x": ""}
    roles = [replace(role, inputs={"name": name}) for name in ("a", "A", "b" * 65)]
    plan = Plan([*roles, replace(role, inputs={"name": "c", "tags": tags})])
    assert (len(list(name_faults(plan))), len(list(tag_faults(plan)))) == (2, 3)
