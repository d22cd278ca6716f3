"""Any edit to a stack that holds data converges with the data whole, or is refused untouched."""

import json
import traceback
from collections import Counter

import pytest

from energon.sandbox import Sandbox
from tests.life.edits import ACCOUNT, START, keys_of, sequence
from tests.life.stack import Stack, write_project
from tests.life.stored_data import StoredData, entries_asked_for

pytestmark = pytest.mark.sandbox

MOST_FAULTS = 10


def state_of(stack):
    fields = ("id", "inputs", "outputs", "protect")
    # Pulumi encrypts each secret anew whenever it saves the state.
    exported = json.loads(stack.pulumi("stack", "export", "--show-secrets").stdout)
    resources = exported["deployment"]["resources"]
    # The engine records a default provider's new settings before the program can refuse anything.
    real = (each for each in resources if "::pulumi:providers:aws::default" not in each["urn"])
    return {each["urn"]: [each.get(field) for field in fields] for each in real}


def try_edit(stack, data, keys, allowed=()):
    """What Energon said if it refused, or None if the stack has converged."""
    stack.configure(keys | {"allow_data_loss": list(allowed)})
    state, calls = state_of(stack), stack.aws.calls()
    result = stack.up(check=False)
    if result.returncode:
        said = result.stdout.partition("Diagnostics:")[2].partition("\nOutputs:")[0] + result.stderr
        assert "Energon refused the config" in said, said[-3000:]
        assert stack.aws.calls() == calls
        assert state_of(stack) == state
        data.assert_whole()
        return said[said.index("Energon refused") :]
    assert stack.changes() == []
    data.assert_whole(but=allowed)
    data.fill()
    return None


def edit_one_stack(folder, edits, outcomes):
    """Deploys a stack, and takes edits from the list until it is empty."""
    applied = {}
    with Sandbox(write_project(folder, dev=START), ACCOUNT) as sandbox:
        stack = Stack(sandbox)
        stack.up()
        data = StoredData(stack)
        while edits:
            name, edit = edits.pop(0)
            keys = keys_of(applied | {name: edit})
            if keys == keys_of(applied):
                applied[name] = edit
                continue
            print(f"{outcomes.total() + 1}. {name}: {edit or 'undone'}", flush=True)
            said, outcome = try_edit(stack, data, keys), "converged"
            if said and (entries := entries_asked_for(said)):
                outcomes["refused for its data"] += 1
                print(f"{outcomes.total() + 1}. the same, allowing {entries}", flush=True)
                said, outcome = try_edit(stack, data, keys, entries), "converged once allowed"
                assert not (said and entries_asked_for(said)), "the line given was not enough"
            if said:
                print(f"   {' '.join(said.split())[:400]}")
            else:
                applied[name] = edit
            outcomes["refused" if said else outcome] += 1


def run_sequence(folder, edits):
    """After a fault, the sequence goes on with a new stack, so that one run reports every fault."""
    outcomes = Counter()
    while edits and outcomes["faults"] < MOST_FAULTS:
        try:
            edit_one_stack(folder, edits, outcomes)
        except AssertionError:
            outcomes["faults"] += 1
            print(f"FAULT: {traceback.format_exc()}", flush=True)
    print(dict(outcomes))
    assert not outcomes["faults"]
    return outcomes


def test_a_short_sequence(tmp_path):
    # A new edit reshuffles the sequence, so the edit that loses data is not left to chance.
    losing = ("efs_performance_mode", {"efs_performance_mode": "maxIO"})
    outcomes = run_sequence(tmp_path, [*sequence(seed=0)[:6], losing])
    assert outcomes["converged"]
    assert outcomes["converged once allowed"]


@pytest.mark.soak
@pytest.mark.parametrize("seed", [1, 2])
def test_a_long_sequence(tmp_path, seed):
    outcomes = run_sequence(tmp_path, sequence(seed))
    assert outcomes.total() >= 100
    # Refusing everything would keep the data whole too.
    assert outcomes["converged"] > outcomes.total() / 2
