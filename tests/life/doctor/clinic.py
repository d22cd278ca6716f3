"""A stack whose every outside address is on loopback, and the doctor run in the test's process."""

import json
import os
import urllib.request
from contextlib import ExitStack, contextmanager
from threading import Event
from unittest.mock import patch

import pytest
import yaml
from botocore.client import BaseClient

from energon import automation
from energon.automation.checkup import run
from energon.automation.checkup.before import new_endpoint
from energon.automation.checkup.before.update import Update
from energon.automation.checkup.stack import StackFacts
from energon.config.platform.controllers import TERMINATION_HANDLER
from energon.sandbox import Sandbox
from tests.helpers import BARE, BASE, SSO, account, planned
from tests.life.chart_repository import package, serving
from tests.life.doctor.modelled import watch
from tests.life.stack import Stack, write_project

USER, PASSWORD = "reader-5d1e", "canary-3b9f60c2"
NAME, ADDRESS = BASE["cluster_custom_name"], "203.0.113.7"
DISCOVERY = "/okta/.well-known/openid-configuration"
KEYS = (BASE | BARE | SSO) | {
    "create_vpc": True,
    "endpoint_public_access": True,
    "endpoint_public_access_cidrs": [f"{ADDRESS}/32"],
    "enable_karpenter": True,
    "enable_argocd": True,
    "enable_load_balancer_controller": True,
    "chart_repository_username": USER,
    "self_managed_node_groups": {
        "own": {"instance_type": "m5.large", "min_size": 0, "desired_size": 1}
    },
    "argocd_applications": {"shop": {"repository": "https://example.com/shop.git", "path": "."}},
}


class Clinic(Stack):
    def __init__(self, sandbox, web, keys, calls):
        super().__init__(sandbox)
        self.web, self.calls = web, calls
        self.keys = keys | {"chart_repository_password": self.encrypted(PASSWORD)}
        self.opened = automation.open_stack(self.name, sandbox.workdir)
        self.edit()

    def encrypted(self, text):
        self.pulumi("config", "set", "--secret", "scratch:text", text)
        stack_file = yaml.safe_load((self.sandbox.workdir / "Pulumi.dev.yaml").read_text())
        return stack_file["config"]["scratch:text"]

    def edit(self, **changes):
        """Changes the stack's file, and forgets what the doctor has read of the stack."""
        self.configure({k: v for k, v in (self.keys | changes).items() if v is not None})
        self._facts = self._update = None

    @contextmanager
    def edited(self, **changes):
        before = self._facts, self._update
        self.edit(**changes)
        try:
            yield
        finally:
            self.edit()
            self._facts, self._update = before

    @contextmanager
    def _remembering(self):
        """Pulumi takes seconds to read a stack or preview it, and most tests change neither."""

        def facts(stack):
            self._facts = self._facts or StackFacts(stack)
            return self._facts

        def update(facts):
            self._update = self._update or Update(facts)
            return self._update

        with patch.multiple(run, StackFacts=facts, Update=update):
            yield

    def resources(self, type_):
        """What the doctor has read of the stack, for a test to change."""
        self.verify()
        return [each for each in self._facts.resources if each.type == type_]

    def doctor(self):
        with self._remembering():
            return self._without_secrets(automation.doctor(self.opened))

    def verify(self, seconds=0):
        with self._remembering():
            return self._without_secrets(run.verify(self.opened, seconds, Event(), print))

    def _without_secrets(self, report):
        assert "canary" not in str(report) + json.dumps(report.as_json())
        return report


def only(report, check, *words):
    """The report's one finding, which must be of that check and hold these words."""
    assert [each.check for each in report.findings] == [check], str(report)
    (found,) = report.findings
    assert report.status == 3
    assert found.problem and found.cause and found.fix
    for each in words:
        assert each in f"{found.problem} {found.cause} {found.fix}", str(report)
    return found


def failing(monkeypatch, error_for):
    """Has each of the doctor's calls raise what `error_for(operation, arguments)` returns."""
    make_call = BaseClient._make_api_call

    def call(client, name, arguments):
        if error := error_for(name, arguments):
            raise error
        return make_call(client, name, arguments)

    monkeypatch.setattr(BaseClient, "_make_api_call", call)


def not_run(report, check):
    return " ".join(each.reason for each in report.not_run if each.check == check)


def passed(report, check):
    return [each.what for each in report.passed if each.check == check]


@contextmanager
def opened(folder, **more):
    with ExitStack() as cleanup:
        web = cleanup.enter_context(serving(folder, USER, PASSWORD))
        site = web.https.removesuffix("/charts")
        mirrors = {"default": web.https, TERMINATION_HANDLER.chart: web.oci}
        keys = KEYS | more | {"chart_repositories": mirrors, "okta_issuer": f"{site}/okta"}
        for release in planned(**keys | {"chart_repository_password": "x"}).all("Release"):
            name, version = release.inputs["chart"].rpartition("/")[2], release.inputs["version"]
            web.publish(name, version, package(name, version, {}))
        web.files[DISCOVERY] = json.dumps({"issuer": keys["okta_issuer"]}).encode()
        web.files["/address"] = f"{ADDRESS}\n".encode()

        (folder / "project").mkdir()
        project = write_project(folder / "project", dev=keys)
        sample = account(**keys | {"chart_repository_password": "x"})
        sandbox = cleanup.enter_context(Sandbox(project, sample))
        sandbox.env["SSL_CERT_FILE"] = str(web.authority)
        cleanup.enter_context(patch.dict(os.environ, sandbox.env, clear=True))
        patches = cleanup.enter_context(pytest.MonkeyPatch.context())
        patches.setattr(new_endpoint, "ADDRESS_SERVICE", f"{site}/address")
        # An opener from an earlier test has not read SSL_CERT_FILE.
        patches.setattr(urllib.request, "_opener", None)
        yield Clinic(sandbox, web, keys, watch(patches))
