"""A generated SDK constructs the component through the plugin, on the real engine."""

import re
import shutil

import pytest
import yaml

from energon.offline.project import account_for_project
from energon.sandbox import Sandbox
from tests.helpers import BARE, BASE, ROOT
from tests.life.stack import Stack, write_project

pytestmark = pytest.mark.sandbox

KEYS = {**BASE, **BARE, "create_main_node_group": False}
del KEYS["domain_name"]


@pytest.fixture
def sandbox(tmp_path):
    group = {"eks_managed_node_groups": {"batch_jobs": {}}}
    account = account_for_project(write_project(tmp_path, dev=KEYS | group))
    shutil.copy(ROOT / "tests/provider/program.py", tmp_path / "__main__.py")
    plugins = {"providers": [{"name": "energon", "path": str(ROOT / "provider")}]}
    project = {"name": "app", "runtime": "python", "plugins": plugins}
    (tmp_path / "Pulumi.yaml").write_text(yaml.safe_dump(project))
    for name in ("dev", "bad"):
        config = {"aws:region": "us-east-1", "app:keys": KEYS, "app:bad": name == "bad"}
        (tmp_path / f"Pulumi.{name}.yaml").write_text(yaml.safe_dump({"config": config}))
    with Sandbox(tmp_path, account) as started:
        yield started


def test_a_generated_sdk_builds_a_cluster_and_hears_every_error(sandbox):
    stack, bad = Stack(sandbox), Stack(sandbox, "bad")
    stack.run("pulumi", "package", "gen-sdk", str(ROOT / "provider"), "--language", "python")
    stack.run("mv", "sdk/python/pulumi_energon", ".")

    assert bad.pulumi("preview", check=False).returncode
    assert "Energon refused the config (4 problems)" in bad.printed, bad.printed
    for key in ("vpc_id", "env", "tags.policy", "eks_version"):
        assert f"- {key}: " in bad.printed
    # The program's own SDK prints its frames for any failed component. The plugin adds none.
    assert not re.search(r'File ".*(/provider/|/energon/config/)', bad.printed)
    assert "hunter2" not in bad.printed

    stack.up()
    outputs = stack.outputs()
    assert (outputs["name"], outputs["has_argocd"]) == ("demo-dev", False)
    group = stack.client("eks").describe_nodegroup(
        clusterName="demo-dev", nodegroupName=outputs["groups"]["batch_jobs"]["node_group_name"]
    )["nodegroup"]
    assert group["scalingConfig"]["maxSize"] == 4
    assert group["labels"].items() >= {("team_name", "a"), ("maxSize", "b")}

    resources = [each for each in stack.resources() if each["type"].startswith("aws:")]
    (policy,) = (each for each in resources if "EnergonCluster" not in each["urn"])
    (attached,) = (each for each in resources if each["inputs"].get("policyArn") == policy["id"])
    assert policy["urn"] in attached["dependencies"]
    assert all("::mine::" in each["provider"] for each in resources if each is not policy)
