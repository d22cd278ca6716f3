"""Energon as its users get it: installed outside the checkout, from a wheel or a git URL."""

import ast
import hashlib
import json
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from tests.helpers import ROOT

OFFLINE = ("--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir", "--no-compile")
LIFE = """
count() {
  python -c 'import boto3
vpcs = [each for each in boto3.client("ec2").describe_vpcs()["Vpcs"] if not each["IsDefault"]]
print("VPCs and clusters:", len(vpcs), len(boto3.client("eks").list_clusters()["clusters"]))'
}
count
energon doctor dev
pulumi up --yes --stack dev
count
energon doctor dev
energon destroy dev --yes
count
"""


def run(*command, cwd):
    done = subprocess.run(
        command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of the files as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("source")
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    bytecode = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "energon", folder / "energon", ignore=bytecode)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Energon"]):
        run("git", *author, *command, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=source)
    return next(folder.glob("*.whl"))


def start_project(folder, requirement):
    """Installs Energon in a new environment, and returns its command and a project that plans."""
    prefix, project = folder / "venv", folder / "my-platform"
    venv.create(prefix, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(prefix)}))
    # This lends the dependencies. Python skips the .pth files there, so the checkout stays unseen.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    python, energon = prefix / "bin/python", prefix / "bin/energon"
    run(python, "-m", "pip", "install", *OFFLINE, "--ignore-installed", requirement, cwd=folder)
    found = run(python, "-c", "import energon; print(energon.__file__)", cwd=folder).stdout
    assert Path(found.strip()).is_relative_to(packages)

    answers = ("--region", "us-east-1", "--api-cidr", "203.0.113.7")
    run(energon, "init", project.name, *answers, cwd=folder)
    plan = json.loads(run(energon, "plan", "--json", cwd=project).stdout)
    assert (plan["outputs"]["cluster_name"], plan["warnings"]) == ("my-platform-dev", [])
    # pip accepts the pins, and they are what is installed.
    run(
        python, "-m", "pip", "install", *OFFLINE, "--dry-run", "-r", "requirements.txt", cwd=project
    )
    return energon, project


def live_in_an_empty_account(energon, project):
    """Creates, checks and destroys the dev stack, exactly as `energon init` wrote it."""
    account = project.parent / "empty-account.yaml"
    account.write_text("vpcs: []\n")
    life = run(
        energon, "sandbox", "run", "--account", account, "--", "sh", "-ec", LIFE, cwd=project
    )
    for kind in ("aws:ec2:Vpc", "aws:eks:NodeGroup", "kubernetes:helm.sh/v3:Release"):
        assert re.search(rf"{kind} \S+ created", life.stdout)
    assert "port-forward svc/argocd-server" in life.stdout
    assert life.stdout.count("Found no problems in stack dev.") == 2
    assert "endpoint: this machine can use the Kubernetes API" in life.stdout
    before, running, after = re.findall(r"^VPCs and clusters: (.*)", life.stdout, re.MULTILINE)
    assert (before, running, after) == ("0 0", "1 1", "0 0")


@pytest.mark.sandbox
def test_from_a_wheel_a_new_project_comes_up_and_goes(wheel, tmp_path):
    energon, project = start_project(tmp_path, wheel)
    digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
    assert f" @ {wheel.as_uri()}#sha256={digest}\n" in (project / "requirements.txt").read_text()
    live_in_an_empty_account(energon, project)


@pytest.mark.sandbox
def test_from_a_git_url_a_new_project_pins_the_commit_and_comes_up_and_goes(source, tmp_path):
    energon, project = start_project(tmp_path, f"git+{source.as_uri()}")
    commit = run("git", "rev-parse", "HEAD", cwd=source).stdout.strip()
    assert (
        f" @ git+file://localhost{source}@{commit}\n" in (project / "requirements.txt").read_text()
    )
    live_in_an_empty_account(energon, project)


def test_the_wheel_holds_every_file_of_the_package(source, wheel):
    files = filter(Path.is_file, (source / "energon").rglob("*"))
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert "energon/py.typed" in packed
    assert packed == {file.relative_to(source).as_posix() for file in files}


def test_the_core_imports_only_declared_dependencies():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = {re.split(r"[^\w.-]", each)[0] for each in project["dependencies"]}
    # Each is a part of a declared one's own API, which chooses its version.
    declared |= {"botocore", "pydantic-core", "protobuf", "grpcio"}
    imported = set()
    for file in (ROOT / "energon").rglob("*.py"):
        if file.relative_to(ROOT).parts[1] not in ("sandbox", "migrate"):
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Import):
                    imported |= {each.name.partition(".")[0] for each in node.names}
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    imported.add(node.module.partition(".")[0])
    owners = packages_distributions()
    undeclared = {
        module
        for module in imported - sys.stdlib_module_names - {"energon"}
        if not declared & {name.lower().replace("_", "-") for name in owners[module]}
    }
    assert "pulumi_aws" in imported
    assert undeclared == set()
