import json
import os
import pty
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import PathDistribution, version
from pathlib import Path

import jsonschema
import pytest
import yaml
from click.testing import CliRunner

from energon.cli import main
from energon.cli.init_files import pinned
from energon.testing import plan_project

COMMIT = {"vcs_info": {"vcs": "git", "commit_id": "abc123", "requested_revision": "main"}}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("AWS_REGION", "AWS_DEFAULT_REGION"):
        monkeypatch.delenv(variable, raising=False)


def energon(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def keys_of(stack="dev"):
    config = yaml.safe_load(Path(f"Pulumi.{stack}.yaml").read_text())["config"]
    return {key.removeprefix("energon:"): value for key, value in config.items()}


def on_a_terminal(typed, *arguments):
    """Runs `energon init` with these lines typed ahead, and returns its status and the screen."""
    ours, theirs = pty.openpty()
    os.write(ours, typed.encode())
    command = [sys.executable, "-c", "from energon.cli import main; main()", "init", *arguments]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        screen = b""
        # Linux ends a closed terminal's output with an error.
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                screen += chunk
    os.close(ours)
    return process.returncode, screen.decode()


@pytest.mark.parametrize(
    ("folder", "cluster"),
    [("new/My Platform: {1}", "my-platform-1-dev"), ("2026", "2026-dev"), ("平台", "platform-dev")],
)
def test_a_new_project_plans_with_no_warning(folder, cluster, monkeypatch):
    assert "energon plan" in energon("init", folder, "--api-cidr", "203.0.113.7").stdout
    monkeypatch.chdir(folder)
    plan = json.loads(energon("plan", "--json").stdout)
    assert (plan["errors"], plan["warnings"]) == ([], [])
    assert plan["outputs"]["cluster_name"] == cluster


def test_the_dev_stack_is_small_has_its_own_vpc_and_admits_only_the_given_ranges():
    result = energon("init", "--api-cidr", "203.0.113.7", "--api-cidr", "198.51.100.0/24")
    assert "Note:" not in result.stdout
    plan = plan_project(Path(), "dev")
    assert (plan.errors, plan.warnings) == ([], [])
    endpoint = plan.one("Cluster").inputs["vpcConfig"]
    assert (endpoint["endpointPublicAccess"], endpoint["endpointPrivateAccess"]) == (True, True)
    assert sorted(endpoint["publicAccessCidrs"]) == ["198.51.100.0/24", "203.0.113.7/32"]
    group = plan.one("NodeGroup").inputs
    assert (group["instanceTypes"], group["scalingConfig"]["desiredSize"]) == (["t3.large"], 2)
    assert plan.one("Vpc")
    assert not any(Path(name).exists() for name in ("Pulumi.prod.yaml", ".github"))


def test_with_no_range_the_endpoint_is_private_and_the_file_shows_how_to_open_it():
    assert "The Kubernetes API is private" in energon("init").stdout
    assert "endpoint_public_access" not in keys_of()
    file = Path("Pulumi.dev.yaml")
    file.write_text(file.read_text().replace("# energon:", "energon:"))
    plan = plan_project(Path(), "dev")
    assert plan.errors == []
    assert plan.one("Cluster").inputs["vpcConfig"]["publicAccessCidrs"] == ["203.0.113.7/32"]


@pytest.mark.parametrize("ranges", ["0.0.0.0/0", "0.0.0.0/1,128.0.0.0/1"])
def test_an_endpoint_that_is_open_to_everyone_is_announced(ranges):
    assert "open to the whole internet" in energon("init", "--api-cidr", ranges).stdout


def test_a_named_vpc_is_used_and_none_is_created():
    energon("init", "--vpc-id", "vpc-0a1", "--subnet-ids", "subnet-0a1, subnet-0b2")
    plan = plan_project(Path(), "dev")
    assert (plan.errors, plan.warnings, plan.all("Vpc")) == ([], [], [])
    assert plan.one("Cluster").inputs["vpcConfig"]["subnetIds"] == ["subnet-0a1", "subnet-0b2"]


@pytest.mark.parametrize("name", ["no", "007", "1e3", "My_Shop"])
def test_a_name_stays_text(name):
    energon("init", "--name", name)
    assert yaml.safe_load(Path("Pulumi.yaml").read_text())["name"] == name
    assert keys_of()["cluster_custom_name"] == f"{name}-dev"


@pytest.mark.parametrize(
    ("arguments", "region"), [([], "eu-west-2"), (["--region", " US-GOV-West-1"], "us-gov-west-1")]
)
def test_the_region_comes_from_the_flag_or_the_environment(arguments, region, monkeypatch):
    monkeypatch.setenv("AWS_REGION", "eu-west-2")
    energon("init", *arguments)
    assert keys_of()["aws:region"] == region


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--name", "a\n  energon:strict: false"], "one line"),
        (["--name", ""], "letters, digits"),
        (["--name", "a" * 96], "at most 100"),
        (["--region", "us-east-1a"], "such as us-east-1"),
        (["--api-cidr", "192.168.1.20"], "private range"),
        (["--api-cidr", "2001:db8::1"], "endpoint_public_access_cidrs"),
        (["--api-cidr", ""], "endpoint_public_access_cidrs"),
        (["--vpc-id", "main"], "vpc_id"),
        (["--vpc-id", ""], "vpc_id"),
        (["--subnet-ids", "subnet-0a,b", "--vpc-id", "vpc-0a"], "subnet_ids.1"),
        (["--subnet-ids", "subnet-0a", "--vpc-id", "vpc-0a"], "two or more"),
        (["--subnet-ids", "subnet-0a,subnet-0a", "--vpc-id", "vpc-0a"], "two or more"),
        (["--subnet-ids", "subnet-0a,subnet-0b"], "needs --vpc-id"),
    ],
)
def test_a_bad_answer_is_refused_by_its_flag_and_nothing_is_written(tmp_path, arguments, reason):
    result = energon("init", "project", *arguments)
    assert result.exit_code == 2
    assert arguments[0] in result.stderr
    assert reason in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_named_vpc_needs_its_subnets():
    assert "--subnet-ids is required" in energon("init", "--vpc-id", "vpc-0a").stderr


def test_a_terminal_is_asked_what_no_flag_gives_until_the_answer_is_good():
    typed = ["shop", "", "10.0.0.1", "203.0.113.7", "vpc-0a", "subnet-0a subnet-0b", "y", ""]
    status, screen = on_a_terminal("\n".join(typed) + "\n", "--region", "eu-west-1")
    assert status == 0, screen
    assert "private range" in screen
    assert "AWS region" not in screen
    expected = {
        "aws:region": "eu-west-1",
        "cluster_custom_name": "shop-prod",
        "endpoint_public_access_cidrs": ["203.0.113.7/32"],
        "vpc_id": "vpc-0a",
        "subnet_ids": ["subnet-0a", "subnet-0b"],
    }
    assert {key: keys_of("prod")[key] for key in expected} == expected
    assert not Path(".github").exists()


def test_leaving_the_questions_writes_nothing_and_yes_skips_them(tmp_path):
    end_of_input = "\x04"
    assert on_a_terminal(f"shop\n{end_of_input}")[0] == 1
    assert list(tmp_path.iterdir()) == []
    assert on_a_terminal(end_of_input, "--yes")[0] == 0
    assert keys_of()["create_vpc"] is True


@pytest.mark.parametrize(("flag", "stacks"), [("--prod", ["dev", "prod"]), ("--no-prod", ["dev"])])
def test_the_workflow_has_a_job_for_each_stack(flag, stacks):
    assert "GitHub environments" in energon("init", "--github", flag).stdout
    fleet = Path(".github/workflows/fleet.yml").read_text()
    (command,) = re.findall(r"\$\(energon (.*)\)", fleet)
    waves = json.loads(energon(*command.split()).stdout)["waves"]
    assert [each["stack"] for wave in waves for each in wave["include"]] == stacks
    assert re.findall(r"waves\[(\d)]", fleet) == [str(n) for n in range(len(stacks))]
    assert all(
        Path(job["uses"]).exists() for job in list(yaml.safe_load(fleet)["jobs"].values())[1:]
    )


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
@pytest.mark.parametrize("flag", ["--prod", "--no-prod"])
def test_the_workflows_pass_actionlint(flag):
    energon("init", "--github", flag)
    Path(".git").mkdir()
    result = subprocess.run(["actionlint"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_a_workflow_in_the_way_stops_every_write(tmp_path):
    Path(".github/workflows").mkdir(parents=True)
    Path(".github/workflows/wave.yml").touch()
    assert "wave.yml, so nothing was written" in energon("init", "--github").stderr
    assert [each.name for each in tmp_path.iterdir()] == [".github"]


def test_the_production_stack_is_protected_and_backs_up_its_file_system():
    energon("init", "--prod", "--api-cidr", "203.0.113.7")
    plan = plan_project(Path(), "prod")
    assert (plan.errors, plan.warnings) == ([], [])
    assert plan.one("Cluster").inputs["deletionProtection"]
    assert plan.one("BackupPolicy").inputs["backupPolicy"] == {"status": "ENABLED"}


def test_the_stack_file_links_a_schema_that_it_meets_and_the_sdks_are_pinned(tmp_path):
    assert "cd " not in energon("init").stdout
    stack = (tmp_path / "Pulumi.dev.yaml").read_text()
    link = stack.splitlines()[0].removeprefix("# yaml-language-server: $schema=")
    schema = jsonschema.Draft202012Validator(json.loads((tmp_path / link).read_text()))
    assert schema.is_valid(yaml.safe_load(stack))
    assert not schema.is_valid(yaml.safe_load(stack + "  energon:typo: 1\n"))
    assert f"pulumi-aws=={version('pulumi-aws')}\n" in (tmp_path / "requirements.txt").read_text()


@pytest.mark.parametrize("name", [".gitignore", "Pulumi.yml", "energon.schema.json"])
def test_with_one_file_in_the_way_nothing_is_written(tmp_path, name):
    (tmp_path / name).write_text("mine")
    result = energon("init")
    assert result.exit_code == 2
    assert name in result.stderr
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {name: "mine"}


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    result = energon("init", "file/project")
    assert result.exit_code == 1
    assert "file/project cannot be written" in result.stderr


@pytest.mark.parametrize(
    ("origin", "ending"),
    [
        (None, "==1.2.3"),
        ({"url": "file:///src/e", "dir_info": {"editable": True}}, " @ file:///src/e"),
        ({"url": "file:///src/e", **COMMIT}, " @ git+file://localhost/src/e@abc123"),
        ({"url": "https://token@x.example/e", **COMMIT}, " @ git+https://x.example/e@abc123"),
        ({"url": "ssh://git:pw@x.example/e", **COMMIT}, " @ git+ssh://git@x.example/e@abc123"),
        (
            {"url": "https://me:p@ss@x.example:8443/e", "subdirectory": "a/b", **COMMIT},
            " @ git+https://x.example:8443/e@abc123#subdirectory=a/b",
        ),
        (
            {"url": "https://x.example/e.whl?sig=s", "archive_info": {"hashes": {"sha256": "ff"}}},
            " @ https://x.example/e.whl#sha256=ff",
        ),
    ],
)
def test_energon_is_pinned_to_where_it_came_from_without_credentials(tmp_path, origin, ending):
    (tmp_path / "METADATA").write_text("Name: pulumi-energon\nVersion: 1.2.3\n")
    if origin:
        (tmp_path / "direct_url.json").write_text(json.dumps(origin))
    assert pinned(PathDistribution(tmp_path)) == "pulumi-energon[sandbox]" + ending
