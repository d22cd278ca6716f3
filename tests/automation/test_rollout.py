"""The order and the limits of a rollout, and what it refuses before it runs Pulumi."""

import json
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from pulumi.automation import EngineEvent

from energon import automation
from energon.automation import (
    AutomationError,
    ChangeReport,
    DoctorReport,
    Finding,
    rollout,
    rollouts,
)
from energon.automation.stacks import explain
from energon.automation.update import _up
from energon.cli import main
from tests.helpers import ROOT


def energon(*arguments, **options):
    return CliRunner().invoke(main, ["rollout", *arguments], **options)


@pytest.fixture
def on_update(monkeypatch):
    """Stands in for Pulumi, where a stack is only its name."""
    monkeypatch.setattr(rollouts, "open_stack", lambda name, folder: name)
    monkeypatch.setattr(rollouts, "check_settled", lambda stack: None)
    monkeypatch.setattr(rollouts, "preview", lambda stack: ChangeReport(stack, ()))
    return lambda act: monkeypatch.setattr(rollouts, "update", lambda stack, *_, **__: act(stack))


def test_a_wave_runs_together_up_to_the_limit(on_update):
    pair, threads = threading.Barrier(2, timeout=30), set()
    on_update(lambda stack: (threads.add(threading.get_ident()), pair.wait()))
    assert rollout([list("abcdef")], parallel=2).status == 0
    assert len(threads) == 2


def test_no_stack_starts_after_a_failure(on_update):
    def fail_b(stack):
        if stack == "b":
            raise AutomationError("no")

    on_update(fail_b)
    outcomes = [each.outcome for each in rollout([["a", "b", "c"], ["d"]], parallel=1).stacks]
    assert outcomes == ["updated", "failed", "skipped", "skipped"]


def test_verify_checks_each_wave_and_stops_before_the_next(on_update, monkeypatch):
    done = []

    def verify(stack, seconds, stop, say):
        done.append(f"verify {stack}")
        return DoctorReport(stack, [Finding("It is down.", "-", "-", "pods")] * (stack == "b"))

    on_update(lambda stack: done.append(f"update {stack}"))
    monkeypatch.setattr(rollouts, "verify_stack", verify)
    result = rollout([["a"], ["b", "c"], ["d"]], parallel=1, verify=True)
    assert ", ".join(done) == "update a, verify a, update b, update c, verify b, verify c"
    assert [each.outcome for each in result.stacks] == [
        "updated",
        "unhealthy",
        "updated",
        "skipped",
    ]
    assert result.status == 3

    done.clear()
    assert rollout([["b"], ["d"]]).status == 0
    assert done == ["update b", "update d"]


@pytest.mark.parametrize(
    "options",
    [["--verify", "--preview"], ["--verify", "--matrix"], ["--yes", "--verify-wait", "5"]],
)
def test_an_option_of_verify_that_would_have_no_effect_is_refused(options):
    result = energon("dev", *options)
    assert (result.exit_code, "Error: --verify" in result.stderr) == (2, True)


def test_declining_updates_nothing(on_update):
    updated = []
    on_update(updated.append)
    assert (rollout([["a"]], confirm=lambda _: False).status, updated) == (1, [])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["dev"], "no terminal"),
        (["dev,", "prod", "--yes"], "is empty"),
        (["dev", "impl,dev", "--yes"], "dev is named 2 times"),
        (["dev", "--yes", "--allow", "main"], "not STACK:NAME"),
        (["dev", "--yes", "--allow", "prod:main"], "not STACK:NAME"),
        ([",".join(map(str, range(257))), "--matrix"], "at most 256"),
        ([",".join(map(str, range(256))), "prod", "--matrix"], "at most 256"),
    ],
)
def test_bad_arguments_are_refused(arguments, cause):
    result = energon(*arguments, "--json")
    assert result.exit_code == 2
    assert cause in result.stderr
    assert cause in json.loads(result.stdout)["error"]


def test_a_missing_cli_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    result = energon("dev", "--preview", env={"PATH": str(tmp_path)})
    assert result.exit_code == 1
    assert "The Pulumi CLI is not on PATH" in result.stderr


def test_a_failure_repeats_only_diagnostics():
    printed = '\n code: 255\n stdout: {"plaintext": "hunter2"}\n stderr: error: the disk is full'
    assert str(explain("dev", printed)) == "Pulumi failed on stack dev:\n  error: the disk is full"


def test_a_failure_shows_its_cause_and_not_what_followed_from_it():
    printed = """Diagnostics:
  aws:eks:Addon (later):
    error: expected resource operations for urn:later but none were seen

  aws:eks:Cluster (main):
    error: Traceback (most recent call last):
      File "provider.py", line 1
    OSError: no route

 stderr: """
    lines = str(explain("dev", printed)).splitlines()[1:]
    assert lines == ["  aws:eks:Cluster (main):", "    OSError: no route"]


def test_an_update_reports_when_each_step_begins_and_ends():
    type_ = "aws:s3/bucket:Bucket"
    step = {"urn": f"urn:pulumi:dev::p::{type_}::logs", "type": type_, "new": {"custom": True}}

    def up(on_event, **_):
        for op in ("same", "create"):
            for kind in ("resourcePreEvent", "resOutputsEvent"):
                on_event(EngineEvent.from_json({kind: {"metadata": step | {"op": op}}}))

    said = []
    assert _up(SimpleNamespace(up=up), None, said.append) == []
    assert said == ["creating Bucket logs", "created Bucket logs"]


def test_the_matrix_lists_each_wave():
    dev, impl, perf = ({"stack": s, "wave": w} for s, w in [("dev", 1), ("impl", 2), ("perf", 2)])
    (line,) = energon("dev", "impl, perf", "--matrix").stdout.splitlines()
    assert json.loads(line) == {
        "all": {"include": [dev, impl, perf]},
        "waves": [{"include": [dev]}, {"include": [impl, perf]}],
    }


def test_the_command_line_starts_without_the_heavy_libraries():
    code = "import sys, energon.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pulumi.automation", "boto3", "rich"} & set(loaded)


def test_every_public_name_is_a_class_or_a_function():
    assert all(callable(getattr(automation, name)) for name in automation.__all__)
