import pytest
import yaml

from energon.sandbox.errors import ProjectError
from energon.sandbox.passphrase import Passphrase
from energon.sandbox.workcopy import Project

SETTINGS = (
    "name: p\nruntime: {name: python, options: {virtualenv: .venv}}\nbackend: {url: s3://a}\n"
)
STACK = """\
secretsprovider: awskms://alias/real
encryptedkey: real
config:
  aws:profile: real
  p:version: 1.30
  p:account: 012345678901
  p:switch: on
  p:quoted: "1.30"
  p:template: ../shared/boot.tpl
  p:script: |
    echo "héllo"
  p:nested:
    - token: {secure: real}
    - secure: true
      other: 1
"""


@pytest.fixture(scope="module")
def passphrase():
    return Passphrase()


def make_project(tmp_path, files):
    for name, text in {"Pulumi.yaml": SETTINGS, **files}.items():
        path = tmp_path / "repo/project" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    return tmp_path / "repo/project"


@pytest.mark.parametrize(
    "stack", [STACK, "\ufeff" + STACK.replace("\n", "\r\n"), STACK.replace(": on", ":\ton\t")]
)
def test_a_stack_file_keeps_its_meaning_and_loses_what_leads_outside(tmp_path, passphrase, stack):
    project = make_project(tmp_path, {"Pulumi.dev.yaml": stack})
    copy = Project(project).copy_into(tmp_path / "work", passphrase)

    text = (copy / "Pulumi.dev.yaml").read_text()
    assert "real" not in text
    assert "".join(STACK.splitlines(keepends=True)[4:11]) in text
    token, plain = yaml.safe_load(text)["config"]["p:nested"]
    assert token["token"]["secure"].startswith("v1:")
    assert plain == {"secure": True, "other": 1}
    settings = yaml.safe_load((copy / "Pulumi.yaml").read_text())
    assert settings == {"name": "p", "runtime": {"name": "python", "options": {}}}
    assert (project / "Pulumi.dev.yaml").read_bytes() == stack.encode()


def test_the_copy_has_the_files_that_a_config_names_and_no_link_back(tmp_path, passphrase):
    left_out = {".git/HEAD": "", "env/pyvenv.cfg": "", "../shared/other": ""}
    files = {"Pulumi.dev.yaml": STACK, "../shared/boot.tpl": "boot", **left_out}
    project = make_project(tmp_path, files)
    (project / "link").symlink_to(project / "../shared/boot.tpl")
    (project / "loop").symlink_to(project)
    copy = Project(project).copy_into(tmp_path / "work", passphrase)

    assert (copy / "../shared/boot.tpl").read_text() == (copy / "link").read_text() == "boot"
    assert not (copy / "link").is_symlink()
    assert [name for name in [*left_out, "loop"] if (copy / name).exists()] == []


@pytest.mark.parametrize("stack", ["config: [", "- a list"])
def test_a_broken_stack_file_is_refused_by_name(tmp_path, stack):
    with pytest.raises(ProjectError, match=r"Pulumi\.dev\.yaml"):
        Project(make_project(tmp_path, {"Pulumi.dev.yaml": stack}))
