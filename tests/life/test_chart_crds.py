import json

import pytest

from energon.sandbox import Sandbox
from energon.sandbox.kube import crds
from tests.helpers import BARE, BASE
from tests.life.stack import Stack, write_project
from tests.life.test_releases import NOTE_THE_SOURCE, deploy_with
from tests.stored_format.releases import unpack

pytestmark = pytest.mark.sandbox

KEYS = BASE | BARE | {"domain_name": None, "enable_load_balancer_controller": True}
MIRROR = {
    "chart_repositories": "https://charts.example.com",
    "chart_repository_username": "reader",
}
(PARAMS,) = (kind for kind in crds.LOAD_BALANCER if kind.name == "IngressClassParams")
OWN_OBJECT = {"apiVersion": f"{PARAMS.group}/{PARAMS.version}", "kind": PARAMS.name}


def publish_chart(stack, edition):
    """Makes the sandbox's chart hold a CRD whose description names the edition."""
    crd = crds.definition(PARAMS)
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["description"] = edition
    folder = stack.sandbox.root / edition
    folder.mkdir()
    (folder / "crd.yaml").write_text(json.dumps(crd))
    stack.sandbox.env["ENERGON_SANDBOX_CRDS"] = str(folder)


def live_edition(stack):
    crd = stack.kubectl("get", "crd", PARAMS.crd["metadata"]["name"])
    return crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["description"]


def test_crds_that_helm_installed_follow_the_chart_and_keep_their_objects(tmp_path):
    source = unpack("0.1.0", tmp_path / "release")
    (project := tmp_path / "project").mkdir()
    with Sandbox(write_project(project, dev=KEYS)) as sandbox:
        with (sandbox.workdir / "__main__.py").open("a") as program:
            program.write(NOTE_THE_SOURCE)
        stack = Stack(sandbox)
        publish_chart(stack, "first")
        deploy_with(source, stack)
        assert live_edition(stack) == "first"
        manifest = sandbox.root / "own.json"
        manifest.write_text(json.dumps(OWN_OBJECT | {"metadata": {"name": "own"}}))
        uid = stack.kubectl("create", "--filename", manifest)["metadata"]["uid"]

        publish_chart(stack, "second")
        stack.up()
        assert live_edition(stack) == "second"

        publish_chart(stack, "third")
        stack.configure(KEYS | MIRROR)
        stack.pulumi("config", "set", "--secret", "energon:chart_repository_password", "canary-41")
        stack.pulumi("up", "--yes", "--diff")
        assert live_edition(stack) == "third"
        assert "canary-41" not in stack.printed + stack.state_files()

        stack.configure(KEYS | {"enable_load_balancer_controller": False})
        stack.up()
        assert live_edition(stack) == "third"
        assert stack.kubectl("get", PARAMS.plural, "own")["metadata"]["uid"] == uid
