import json
import shutil

import pytest
from click.testing import CliRunner

from energon.cli import main
from tests.helpers import ROOT


@pytest.fixture
def project(tmp_path, monkeypatch):
    for name in ("Pulumi.yaml", "Pulumi.dev.yaml", "__main__.py"):
        shutil.copy(ROOT / name, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def energon(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def append(file, text):
    file.write_text(file.read_text() + text)


def test_the_tree_is_in_creation_order_with_warnings(project):
    append(project / "Pulumi.dev.yaml", "  energon:endpoint_public_access: true\n")
    result = energon("plan")
    places = [result.stdout.index(f"─ {kind} ") for kind in ("Cluster", "NodeGroup", "NodePool")]
    assert result.exit_code == 0
    assert places == sorted(places)
    assert "warning: endpoint_public_access" in result.stderr


def test_json_is_one_object_even_if_the_program_prints(project):
    append(project / "__main__.py", "print('hello')\n")
    plan = json.loads(energon("plan", "--json").stdout)
    fields = {"urn", "type", "name", "parent", "inputs", "depends_on", "protect"}
    assert list(plan) == ["resources", "outputs", "warnings", "errors"]
    assert set(plan["resources"][0]) == fields
    assert plan["outputs"]["cluster_name"] == "batcave-dev"


def test_a_refusal_exits_with_2_and_is_json_too(project):
    append(project / "Pulumi.dev.yaml", "  energon:nonsense: 1\n  energon:vpc_id: x\n")
    result = energon("plan", "--json")
    plan = json.loads(result.stdout)
    assert result.exit_code == 2
    assert plan["resources"] == []
    assert {error["key"] for error in plan["errors"]} == {"nonsense", "vpc_id"}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-s", "qa"], "Pulumi.qa.yaml: cannot be read"),
        (["--config-file", "broken.yaml"], "line 2"),
        (["--account", "account.yaml"], "account.yaml.vpcs"),
    ],
)
def test_a_missing_or_broken_file_is_named(project, arguments, words):
    (project / "broken.yaml").write_text("config:\n  a: b: c\n")
    (project / "account.yaml").write_text("vpcs: 3\n")
    result = energon("plan", *arguments)
    assert result.exit_code == 2
    assert words in result.stderr
