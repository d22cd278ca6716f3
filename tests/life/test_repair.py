"""After a kill during creates, the repair that Energon prints loses and replaces nothing."""

import json
import re
import shlex
import subprocess
import time

import psutil
import pytest

from energon.automation.teardown.state import without
from energon.sandbox import Sandbox
from tests.helpers import BARE, BASE, ROOT
from tests.life.stack import Stack, write_project

pytestmark = pytest.mark.sandbox


def pause(stack, engine):
    """Stops the engine between two saves. Pulumi's file backend does not replace the state's
    `.attrs` file in one step, and cannot load the state while that file is empty."""
    while True:
        engine.suspend()
        time.sleep(0.02)
        files = (stack.sandbox.root / "backend/.pulumi/stacks").rglob("*.json.attrs")
        if all(each.stat().st_size for each in files):
            return
        engine.resume()
        time.sleep(0.002)


def kill_at(stack, *operations):
    """Kills an update, and all that it started, once AWS has been asked for those operations."""
    earlier = len(stack.aws.calls())
    command = ["pulumi", "up", "--yes", "--skip-preview"]
    process = stack.sandbox.popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    while not {call.operation for call in stack.aws.calls()[earlier:]}.issuperset(operations):
        assert process.poll() is None, f"The update ended before {operations}."
        time.sleep(0.02)
    (engine,) = psutil.Process(process.pid).children()
    pause(stack, engine)
    engine.kill()
    process.wait()


def pending(stack):
    deployment = json.loads(stack.pulumi("stack", "export").stdout)["deployment"]
    operations = deployment.get("pending_operations", [])
    return [each["resource"]["type"].rpartition(":")[2] for each in operations]


def with_default_egress(stack):
    """Leaves each group that the state lacks as EC2 made it, however far its creation got."""
    ec2, recorded = stack.client("ec2"), {each.get("id") for each in stack.resources()}
    ours = [{"Name": "tag-key", "Values": ["energon:cluster"]}]
    groups = ec2.describe_security_groups(Filters=ours)["SecurityGroups"]
    half_made = [each for each in groups if each["GroupId"] not in recorded]
    anywhere = [{"IpProtocol": "-1", "IpRanges": [{"CidrIp": "0.0.0.0/0"}]}]
    for group in (each for each in half_made if not each["IpPermissionsEgress"]):
        ec2.authorize_security_group_egress(GroupId=group["GroupId"], IpPermissions=anywhere)
    return [each["GroupId"] for each in half_made]


def follow_the_advice(stack):
    """Runs each command that a rollout prints, and returns what the last one said."""
    refusal = stack.run("energon", "rollout", "dev", "--yes", check=False)
    assert refusal.returncode == 1
    cancel, repair = map(shlex.split, re.findall(r"(?m)^ +((?:pulumi|energon) .*)", refusal.stderr))
    stack.run(*cancel, "--yes")
    return stack.run(*repair).stdout


def assert_carries_on(stack):
    existing = set(stack.aws.inventory())
    assert {op for _, op, _ in stack.changes()} <= {"create", "update"}
    stack.up()
    assert existing <= set(stack.aws.inventory())
    assert stack.changes() == []
    assert pending(stack) == []


def test_kills_during_creates_are_repaired_and_two_rollouts_take_turns(tmp_path):
    folder = write_project(tmp_path, dev=BASE | BARE | {"enable_efs": True})
    with Sandbox(folder) as sandbox:
        stack = Stack(sandbox)
        kill_at(stack, "CreateKey", "CreateSecurityGroup")
        assert "Key" in pending(stack)
        half_made = with_default_egress(stack)
        assert "(aws:kms/key:Key)" in follow_the_advice(stack)
        for group in stack.client("ec2").describe_security_groups()["SecurityGroups"]:
            assert group["GroupId"] not in half_made or group["IpPermissionsEgress"] == []
        for operation, kind in (("CreateCluster", "Cluster"), ("CreateNodegroup", "NodeGroup")):
            kill_at(stack, operation)
            assert kind in pending(stack)
            assert re.search(rf"adopted \S+ \(aws:eks/\w+:{kind}\)", follow_the_advice(stack))
            assert {op for _, op, _ in stack.changes()} <= {"create", "update"}
        assert "nothing to repair" in stack.run("energon", "repair", "dev").stdout

        command = ["energon", "rollout", "dev", "--yes"]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        first = sandbox.popen(command, text=True, **pipes)
        assert any("creating Addon" in line for line in first.stderr)
        # The first stands still with the lock, however slowly the second starts.
        paused = psutil.Process(first.pid).children(recursive=True)
        (engine,) = (each for each in paused if each.name() == "pulumi")
        pause(stack, engine)
        second = stack.run(*command, check=False)
        engine.resume()
        assert second.returncode == 1
        assert "Stack dev is locked by another update" in second.stderr
        printed = first.communicate()
        assert first.returncode == 0, printed

        calls = [call.operation for call in stack.aws.calls()]
        assert (calls.count("CreateCluster"), calls.count("CreateNodegroup")) == (1, 1)
        assert stack.changes() == []
        # An orphan would outlive the stack.
        stack.assert_destroys_cleanly()


def make_pending(stack, chosen):
    """Rewrites the state as a kill would have left it, had all those creates been in flight."""
    (file,) = (stack.sandbox.root / "backend/.pulumi/stacks").rglob("dev.json")
    checkpoint = json.loads(file.read_text())
    latest = checkpoint["checkpoint"]["latest"]
    unrecorded = ("id", "outputs", "created", "modified")
    latest["pending_operations"] = [
        {"type": "creating", "resource": {k: v for k, v in each.items() if k not in unrecorded}}
        for each in chosen
    ]
    latest["resources"] = without(latest["resources"], {each["urn"] for each in chosen})
    file.write_text(json.dumps(checkpoint))
    file.with_suffix(".json.attrs").unlink(missing_ok=True)


@pytest.mark.soak
@pytest.mark.parametrize("project", [".", "examples/mixed-compute", "examples/auto-mode-hybrid"])
def test_every_kind_of_resource_is_found_and_adopted(project):
    folder = ROOT / project
    with Sandbox(folder) as sandbox:
        stack = Stack(sandbox)
        stack.up()
        # A new key has no alias yet, and only such a key is looked for.
        kms = stack.client("kms")
        for alias in (each for each in stack.resources() if each["type"].endswith(":Alias")):
            kms.delete_alias(AliasName=alias["id"])
        kinds = re.compile(r"aws:|kubernetes:(?!helm)")
        chosen = [each for each in stack.resources() if kinds.match(each["type"])]
        make_pending(stack, chosen)

        report = stack.run("energon", "repair", "dev").stdout
        assert set(re.findall(r"forgot .* \((.*)\)", report)) == {"aws:kms/alias:Alias"}
        assert len(report.splitlines()) == 1 + len(chosen)
        calls = len(stack.aws.calls())
        assert_carries_on(stack)
        made = {call.operation for call in stack.aws.calls()[calls:]}
        assert not made & {"CreateLaunchTemplateVersion", "UpdateNodegroupVersion"}
        assert "PRIVATE KEY" not in stack.printed + stack.state_files()
        stack.assert_destroys_cleanly()
