"""A stack that a release deployed updates under today's code, and loses nothing.

Only the Pulumi program runs the release's code. The sandbox around it is today's.
"""

import json
import shlex
import sys
from pathlib import Path
from unittest.mock import patch

import pytest

from energon.sandbox import Sandbox
from tests.helpers import ROOT
from tests.life.stack import Stack
from tests.stored_format.releases import RELEASES, copy_project, unpack

pytestmark = pytest.mark.sandbox

EXAMPLES = ("mixed-compute", "auto-mode-hybrid", "own-vpc", "two-regions", "workload")
STACKS = [
    pytest.param(".", "dev", id="dev"),
    pytest.param(".", "prod", id="prod"),
    *(pytest.param(f"examples/{e}", "dev", id=e, marks=pytest.mark.soak) for e in EXAMPLES),
]
HARMLESS_STEPS = {"same", "create", "update", "read"}
ROLLING_CALLS = {"CreateLaunchTemplateVersion", "UpdateNodegroupVersion", "StartInstanceRefresh"}
# Karpenter and Auto Mode replace a node when this part of its pool or class changes.
NODE_SHAPES = {
    "NodePool": lambda spec: spec["template"],
    "EC2NodeClass": lambda spec: spec,
    "NodeClass": lambda spec: spec,
}
NOTE_THE_SOURCE = """
import pathlib, sys
pathlib.Path("source.txt").write_text(sys.modules["energon"].__file__)
"""


def source_that_ran(stack):
    note = stack.sandbox.workdir / "source.txt"
    package = Path(note.read_text()).parent
    note.unlink()
    return package.parent.resolve()


def deploy_with(source, stack):
    python = stack.sandbox.root / "released-python"
    command = shlex.join(["env", f"PYTHONPATH={source}", sys.executable])
    python.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    python.chmod(0o755)
    with patch.dict(stack.sandbox.env, PULUMI_PYTHON_CMD=str(python)):
        stack.up()
    assert source_that_ran(stack) == source.resolve()


def update(stack):
    """Returns the name and operation of each step that the engine took."""
    printed = stack.pulumi("up", "--yes", "--skip-preview", "--json").stdout
    assert source_that_ran(stack) == ROOT.resolve()
    events = [json.loads(line) for line in printed.splitlines()]
    steps = [each["resourcePreEvent"]["metadata"] for each in events if "resourcePreEvent" in each]
    assert steps
    return [(step["urn"].rpartition("::")[2], step["op"]) for step in steps]


def node_shapes(stack):
    """Read from the state's outputs, which are the API server's answers, for every cluster."""
    objects = [each for each in stack.resources() if each["type"].startswith("kubernetes:")]
    return {
        (each["provider"].rpartition("::")[2], kind, each["id"]): shape(each["outputs"]["spec"])
        for each in objects
        if (shape := NODE_SHAPES.get(kind := each["type"].rpartition(":")[2]))
    }


@pytest.mark.parametrize(("project", "name"), STACKS)
@pytest.mark.parametrize("release", RELEASES)
def test_a_released_stack_updates_with_nothing_replaced_and_no_node_rolled(
    release, project, name, tmp_path
):
    source = unpack(release, tmp_path / "release")
    folder = copy_project(source / project, tmp_path / "project")
    with Sandbox(folder) as sandbox:
        with (sandbox.workdir / "__main__.py").open("a") as program:
            program.write(NOTE_THE_SOURCE)
        stack = Stack(sandbox, name)
        deploy_with(source, stack)
        inventory, shapes = set(stack.aws.inventory()), node_shapes(stack)
        calls = len(stack.aws.calls())
        assert shapes or project != "."

        steps = update(stack)

        shapes_now = node_shapes(stack)
        harm = {
            "replaced or deleted": [step for step in steps if step[1] not in HARMLESS_STEPS],
            "gone from AWS": sorted(inventory - set(stack.aws.inventory())),
            "calls that roll nodes": [
                call for call in stack.aws.calls()[calls:] if call.operation in ROLLING_CALLS
            ],
            "reshaped nodes": [key for key in shapes if shapes_now.get(key) != shapes[key]],
            "still to change": stack.changes(),
        }
        found = {kind: items for kind, items in harm.items() if items}
        assert not found, json.dumps(found, indent=2)
