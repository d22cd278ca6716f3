"""After a failed call, throttling or Ctrl-C, running it again converges."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager

import pytest

from energon.sandbox import Sandbox
from energon.testing import plan_project
from tests.helpers import BARE, BASE, ROOT
from tests.life.stack import Stack, write_project

pytestmark = pytest.mark.sandbox

UP = ("up", "--yes", "--skip-preview")
DESTROY = ("destroy", "--yes", "--skip-preview")


def failing(stack, command, call):
    stack.aws.fail_call(call)
    result = stack.pulumi(*command, check=False)
    stack.aws.fail_call(0)
    return result.returncode


def interrupted(stack, command, calls):
    """One Ctrl-C, once it has made that many calls."""
    target = len(stack.aws.calls()) + calls
    process = stack.sandbox.popen(
        ["pulumi", *command], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL
    )
    while process.poll() is None and len(stack.aws.calls()) < target:
        time.sleep(0.02)
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGINT)
    # The CLI ends an interrupted destroy with status 0, as if it had finished.
    return process.wait(timeout=300) or (command == DESTROY and bool(stack.resources()))


@contextmanager
def leaving_nothing(folder):
    """Whatever is done to the stack inside, one more destroy leaves nothing."""
    with Sandbox(folder) as sandbox:
        stack = Stack(sandbox)
        yield stack
        stack.destroy()
        assert stack.resources() == []
        assert stack.aws.inventory() == []


def assert_converges(stack, folder):
    """One more update gives what was planned."""
    stack.up()
    assert stack.changes() == []
    made = {r["urn"] for r in stack.resources() if "::default_" not in r["urn"] and r.get("parent")}
    assert made == {resource.urn for resource in plan_project(folder).resources}


def test_failed_calls_ctrl_c_and_throttling_on_the_way_up_and_down(tmp_path):
    folder = write_project(tmp_path, dev=BASE | BARE | {"enable_buckets": True})
    with leaving_nothing(folder) as stack:
        assert interrupted(stack, UP, 1)
        assert [failing(stack, UP, call) for call in (3, 12, 6)].count(0) == 0
        assert interrupted(stack, UP, 5)
        assert failing(stack, UP, 2)
        stack.aws.throttle(31)
        assert interrupted(stack, UP, 1)
        stack.aws.throttle(13)
        stack.up()
        stack.aws.throttle(0)
        assert_converges(stack, folder)

        assert interrupted(stack, DESTROY, 1)
        assert [failing(stack, DESTROY, call) for call in (2, 4, 6)].count(0) == 0
        assert interrupted(stack, DESTROY, 2)
        stack.aws.throttle(19)


@pytest.mark.soak
@pytest.mark.parametrize("stride", [7, 16])
@pytest.mark.parametrize("trouble", [failing, interrupted])
def test_the_dev_stack_through_trouble_at_every_turn(trouble, stride):
    def until_done(command):
        return next(turn for turn in range(60) if trouble(stack, command, stride) == 0)

    with leaving_nothing(ROOT) as stack:
        up = until_done(UP)
        assert_converges(stack, ROOT)
        down = until_done(DESTROY)
    assert min(up, down) >= 3
    print(f"{trouble.__name__} every {stride} calls: {up} times on the way up, {down} down")


@pytest.mark.soak
@pytest.mark.parametrize("every", [5, 11])
def test_the_dev_stack_while_throttled(every):
    with leaving_nothing(ROOT) as stack:
        stack.aws.throttle(every)
        assert_converges(stack, ROOT)
