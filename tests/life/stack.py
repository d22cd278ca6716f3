"""Drives a stack in a sandbox with the real Pulumi CLI, and keeps all that it prints."""

import json
import re
import sys
import time
from base64 import b64decode
from contextlib import contextmanager, nullcontext
from pathlib import Path
from unittest.mock import patch

import boto3
import yaml
from botocore.config import Config

from energon.direct.helm import record_in
from energon.sandbox import Sandbox, environment, forks
from energon.sandbox.aws.control import Control
from energon.sandbox.kube.api import Api
from tests.deployer import BY_HAND
from tests.helpers import ROOT
from tests.offline import projects

SAVE_ONCE = {"PULUMI_EXPERIMENTAL": "true", "PULUMI_SKIP_CHECKPOINTS": "true"}


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up after {seconds} seconds."
        time.sleep(0.05)
    return result


def sandbox_for(example):
    return Sandbox(ROOT / "examples" / example)


def write_stack(folder, name, keys):
    config = {key if ":" in key else f"energon:{key}": value for key, value in keys.items()}
    config = {"aws:region": "us-east-1"} | config
    file = folder / f"Pulumi.{name}.yaml"
    # A sandbox's copy holds the stack's encryption salt.
    earlier = yaml.safe_load(file.read_text()) if file.exists() else {}
    file.write_text(yaml.safe_dump(earlier | {"config": config}))


def write_project(folder, **stacks):
    """A project that runs our own program, with each stack's keys."""
    projects.write_project(folder)
    for name, keys in stacks.items():
        write_stack(folder, name, keys)
    return folder


@contextmanager
def deployed(folder, keys, account=None):
    """A stack with these keys, after its first update. By default the account fits the keys."""
    with Sandbox(write_project(folder, dev=keys), account) as sandbox:
        stack = Stack(sandbox)
        stack.up()
        yield stack


def flags_asked_for(stopped):
    """The flags that a stopped rollout tells the user to add."""
    return stopped.stderr.partition("If you mean it, add: ")[2].splitlines()[0].split()


class Stack:
    def __init__(self, sandbox, name="dev", saves_every_step=False):
        """Pulumi spends most of a first `up` or a `destroy` on saving its state after each step.
        Those two save it only at their end, unless `saves_every_step` is true. Edits always do."""
        self.sandbox = sandbox
        self.name = name
        self.aws = Control(sandbox.aws_url)
        self.printed = ""
        self._saves_every_step = saves_every_step
        self._is_new = True

    def run(self, *command, check=True):
        if command[0] == "energon":  # A fork saves the command's imports.
            server = self.sandbox.root / environment.FORK_SOCKETS[0]
            command = (sys.executable, "-IS", forks.__file__, server, "-P", "-m", *command)
        result = self.sandbox.run(command, input="", capture_output=True, text=True, timeout=900)
        self.printed += result.stdout + result.stderr
        said = re.sub(r"(?ms)^Outputs:$.*?^(?=\S)", "", result.stdout) + result.stderr
        assert not (check and result.returncode), said[-4000:]
        return result

    def pulumi(self, *arguments, check=True):
        return self.run("pulumi", *arguments, "--stack", self.name, check=check)

    def configure(self, keys):
        write_stack(self.sandbox.workdir, self.name, keys)

    def up(self, check=True):
        is_first, self._is_new = self._is_new, False
        with self._saving_once() if is_first and check else nullcontext():
            return self.pulumi("up", "--yes", "--skip-preview", check=check)

    def refusal(self, *command):
        """What an update, or another Pulumi command, prints as it is refused with AWS unchanged."""
        calls = self.aws.calls()
        result = self.pulumi(*command, check=False) if command else self.up(check=False)
        assert result.returncode
        assert "Energon refused the config" in result.stdout
        assert self.aws.calls() == calls
        return result.stdout

    def made_by(self, action):
        """The operations with which `action` changes AWS, in order."""
        before = len(self.aws.calls())
        action()
        return [call.operation for call in self.aws.calls()[before:]]

    def destroy(self):
        with self._saving_once():
            self.pulumi("destroy", "--yes", "--skip-preview")

    def _saving_once(self):
        return patch.dict(self.sandbox.env, {} if self._saves_every_step else SAVE_ONCE)

    def changes(self):
        """What a preview would do: each resource's name, operation and changed properties."""
        steps = json.loads(self.pulumi("preview", "--json").stdout)["steps"]
        return [
            (step["urn"].rpartition("::")[2], step["op"], sorted(step.get("detailedDiff") or []))
            for step in steps
            if step["op"] != "same"
        ]

    def resources(self):
        state = json.loads(self.pulumi("stack", "export").stdout)["deployment"] or {}
        return state.get("resources", [])

    def outputs(self):
        return json.loads(self.pulumi("stack", "output", "--json").stdout)

    def kubectl(self, *arguments):
        kubeconfig = Path(self.sandbox.env["KUBECONFIG"])
        if not kubeconfig.exists():
            kubeconfig.write_text(self.outputs()["kubeconfig"])
        return json.loads(self.run("kubectl", *arguments, "--output", "json").stdout)

    def api(self, role=None, kubeconfig=None):
        """Signs in to Kubernetes with the stack's kubeconfig, as the deployer or as a role."""
        config = yaml.safe_load(kubeconfig or self.outputs()["kubeconfig"])
        cluster, login = config["clusters"][0]["cluster"], config["users"][0]["user"]["exec"]
        answer = self.run(login["command"], *login["args"], *(["--role-arn", role] if role else []))
        authority = b64decode(cluster["certificate-authority-data"]).decode()
        return Api(cluster["server"], authority, json.loads(answer.stdout)["status"]["token"])

    def releases(self):
        """Helm's record of each release. Not part of `printed`, as it holds secret values too."""
        printed = self.printed
        secrets = self.kubectl("get", "secrets", "-A", "--selector", "owner=helm,status=deployed")
        self.printed = printed
        return [*map(record_in, secrets["items"])]

    def client(self, service):
        """For changes by hand, behind Pulumi's back. The deployer needs no right to make them."""
        session = boto3.Session("sandbox", "sandbox", region_name=self.sandbox.env["AWS_REGION"])
        config = Config(proxies={}, user_agent_appid=BY_HAND)
        return session.client(service, endpoint_url=self.sandbox.aws_url, config=config)

    def store_secret(self, name, text):
        self.client("secretsmanager").put_secret_value(SecretId=name, SecretString=text)

    def state_files(self):
        files = (self.sandbox.root / "backend").rglob("*")
        return "".join(path.read_text() for path in files if path.is_file())

    def assert_settled(self):
        """No diff, and no drift: after a refresh, Pulumi still has nothing to change."""
        assert self.changes() == []
        before = {resource["urn"] for resource in self.resources()}
        self.pulumi("refresh", "--yes", "--skip-preview")
        assert {resource["urn"] for resource in self.resources()} == before
        assert self.changes() == []

    def assert_destroys_cleanly(self):
        assert self.aws.inventory()
        self.destroy()
        assert self.resources() == []
        assert self.aws.inventory() == []
