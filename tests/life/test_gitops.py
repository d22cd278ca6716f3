"""The real Argo CD reads private repositories through the objects that a real update deployed.

The tests share one stack, and run in order.
"""

import json
import shutil
import socket
import subprocess
from base64 import b64encode
from types import SimpleNamespace

import pytest
import yaml

from energon.sandbox import Sandbox, toolchain
from energon.sandbox.charts import records
from energon.sandbox.kube.api import reference
from tests.helpers import BARE, BASE
from tests.life.chart_repository import package, serving
from tests.life.sign_in import LOOPBACK, ArgoCd
from tests.life.stack import Stack, write_project

pytestmark = pytest.mark.sandbox

USER, PASSWORD, ROTATED, TOKEN = "reader", "canary-5a1f7c", "canary-90be33", "canary-d47e02"
SECRET_NAME = "argocd/git"
CHART = {
    "values.yaml": "{greeting: hello, dropped: default, size: 1}",
    "values-prod.yaml": "{size: 2}",
    "templates/map.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: {{ .Release.Name }} }"
    ", data: {values: {{ toJson .Values | quote }} } }",
}
VALUES = {"greeting": "no: {{ ü 😀 }}", "dropped": None}
OPEN_TO_ALL = {
    "cm": {"users.anonymous.enabled": "true"},
    "rbac": {"policy.default": "role:admin"},
    "params": {"server.insecure": True},
}


class WithGitAndHelm(ArgoCd):
    def _spawn(self, program, name, arguments, variables=None):
        """Git runs `argocd` from its own folder, to ask for the password through this socket."""
        tools = [
            self._tools / "bin",
            toolchain.ensure_helm().parent,
            self.stack.sandbox.env["PATH"],
        ]
        more = {"PATH": ":".join(map(str, tools)), "ARGOCD_ASK_PASS_SOCK": str(self.folder / "s")}
        # Unlike Go, Git would send even its calls to loopback through the dead-end proxy.
        more["NO_PROXY"] = LOOPBACK
        return super()._spawn(program, name, arguments, (variables or {}) | more)


def git_repository(folder):
    (folder / "inner").mkdir()
    for path, name in (("map.yaml", "outer"), ("inner/map.yaml", "inner")):
        (folder / path).write_text(yaml.safe_dump(reference("v1", "ConfigMap", name)))
    git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add two maps"]):
        subprocess.run([*git, *arguments], check=True)
    return folder


def keys_for(server):
    git = f"{server.https}/repository.git"
    chart = {"repository": server.https, "chart": "shop"}
    return (BASE | BARE) | {
        "strict": True,
        "domain_name": None,
        "enable_argocd": True,
        "argocd_ingress_enabled": False,
        "argocd_values": {"configs": OPEN_TO_ALL},
        "argocd_repositories": {
            "git": {"url": f"{server.https}/", "match_prefix": True}
            | {"username": USER, "secret_name": SECRET_NAME},
            "charts": {"url": server.https, "type": "helm", "project": "default"}
            | {"username": USER, "password": {"secure": "v1:unreadable"}},
        },
        "argocd_applications": {
            "flat": {"repository": git, "recurse": False, "prune": False},
            "deep": {"repository": git, "recurse": True, "auto_sync": False},
            "shop": chart
            | {"revision": "1.0.0", "values": VALUES, "value_files": ["values-prod.yaml"]},
        },
        "helm_releases": {
            "first": chart | {"version": "1.0.0", "role": {}, "values": {"token": "unset"}},
            "second": chart | {"version": "1.0.0", "namespace": "first", "depends_on": ["first"]},
        },
    }


@pytest.fixture(scope="module")
def argocd(tmp_path_factory):
    with (
        serving(tmp_path_factory.mktemp("server"), USER, PASSWORD) as server,
        socket.create_server((LOOPBACK, 0)) as dead_end,
    ):
        server.publish("shop", "1.0.0", package("shop", "1.0.0", CHART))
        server.git = git_repository(tmp_path_factory.mktemp("git"))
        project = write_project(tmp_path_factory.mktemp("project"), dev=keys_for(server))
        with Sandbox(project) as sandbox:
            stack = Stack(sandbox)
            for path, text in {
                "argocd_repositories.charts.password": PASSWORD,
                "helm_releases.first.values.token": TOKEN,
            }.items():
                stack.pulumi("config", "set", "--secret", "--path", f"energon:{path}", text)
            stack.store_secret(SECRET_NAME, json.dumps({"password": PASSWORD}))
            stack.up()
            trusted = SimpleNamespace(certificate=str(server.authority))
            argocd = WithGitAndHelm(stack, trusted, dead_end)
            # Argo CD finds a server's authority under that server's name.
            shutil.copy(server.authority, argocd.folder / LOOPBACK)
            argocd.install()
            argocd.start()
            yield argocd


def manifests(argocd, application):
    answer = argocd.request("GET", f"/api/v1/applications/{application}/manifests")
    assert answer.ok, answer.text + argocd.log("repo-server")[-2000:]
    found = map(json.loads, answer.json()["manifests"])
    return {each["metadata"]["name"]: each for each in found}


def test_a_private_git_repository_is_read_and_subfolders_need_recurse(argocd):
    assert set(manifests(argocd, "flat")) == {"outer"}
    assert set(manifests(argocd, "deep")) == {"outer", "inner"}


def test_a_private_chart_is_rendered_with_its_values(argocd):
    values = json.loads(manifests(argocd, "shop")["shop"]["data"]["values"])
    assert values == {"greeting": VALUES["greeting"], "size": 2}


def test_an_edit_rotates_the_password_and_removes_a_release_but_not_its_namespace(argocd):
    stack, kube = argocd.stack, argocd.kube
    flat = reference("argoproj.io/v1alpha1", "Application", "flat", "argocd")
    identity = kube.get(flat)["metadata"]["uid"]
    keys = yaml.safe_load((stack.sandbox.workdir / "Pulumi.dev.yaml").read_text())["config"]
    releases = keys["energon:helm_releases"]
    del releases["second"]
    releases["first"]["namespace"] = "moved"
    stack.store_secret(SECRET_NAME, ROTATED)

    stack.configure(keys)
    refusal = stack.run("energon", "rollout", "dev", "--yes", check=False)
    assert refusal.returncode
    assert "second" in refusal.stdout + refusal.stderr

    allowed = {"allow_data_loss": ["helm_releases.first", "helm_releases.second"]}
    stack.configure(keys | allowed)
    stack.up()
    secret = kube.get(reference("v1", "Secret", "repository-git", "argocd"))
    assert secret["data"]["password"] == b64encode(ROTATED.encode()).decode()
    assert kube.get(flat)["metadata"]["uid"] == identity
    values = {each["namespace"]: json.dumps(each["config"]) for each in records.installed(kube)}
    assert set(values) == {"argocd", "moved"}
    assert TOKEN in values["moved"]
    assert "canary" not in values["argocd"]
    assert "deletionTimestamp" not in kube.get(reference("v1", "Namespace", "first"))["metadata"]
    assert stack.changes() == []


def test_no_credential_is_in_the_state_or_in_what_was_printed(argocd):
    seen = argocd.stack.state_files() + argocd.stack.printed
    assert "repository-git" in seen
    for canary in (PASSWORD, ROTATED, TOKEN):
        assert canary not in seen
        assert b64encode(canary.encode()).decode() not in seen
