"""Public reports of a config that was accepted and failed late, each reduced to Energon's keys.

The cases are model-labelled, from excerpts of the threads in `source`. A case's `config` holds the
mistake and its `fixed` does not. Both are laid over BASE, and `account` over the sample account.

| `expected` | The plan of `config` |
|---|---|
| `refused` | Has an error that holds each word of `names` |
| `warned` | Has such a warning, which `strict` turns into an error |
| `advised` | Has such a warning, even under `strict` |
| `works` | Has no error or warning, and `result` says why it works |
"""

from pathlib import Path

import pytest
import yaml

from tests.helpers import account, attempt

CASES = [
    case
    for file in sorted(Path(__file__).parent.glob("*.yaml"))
    for case in yaml.safe_load(file.read_text())
]


each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case["source"].split("/", 4)[4])


def plan(case, keys):
    described = account(case["account"], **case["fixed"]) if "account" in case else None
    return attempt(described, **keys)


def naming(case, problems):
    return [each for each in problems if all(word in str(each) for word in case["names"])]


@each_case
def test_the_mistake_is_named(case):
    planned = plan(case, case["config"])
    if case["expected"] == "refused":
        assert naming(case, planned.errors), planned.errors or planned.warnings
    elif case["expected"] == "works":
        assert [*planned.errors, *planned.warnings] == []
    else:
        assert planned.errors == []
        kinds = {each.is_advice for each in naming(case, planned.warnings)}
        assert kinds == {case["expected"] == "advised"}, planned.warnings


@each_case
def test_the_corrected_config_raises_no_alarm(case):
    planned = plan(case, case["fixed"])
    assert planned.errors == []
    assert naming(case, planned.warnings) == []
