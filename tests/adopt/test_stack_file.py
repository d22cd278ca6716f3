"""An adoption writes Energon's keys into the user's file, and leaves the rest of it as it was."""

import json

import pytest
import yaml

from energon.adopt.stack_file import energon_keys, write_keys
from energon.adopt.trial import copy_project
from energon.config.framework.yaml_text import load_yaml

OWN = """\
# Équipe shop
config:
  aws:region: us-east-1 # Virginia
  aws:profile: "007"
"""
KEYS = {"cluster_custom_name": "shop", "adopted": {"kept": {}}}


@pytest.fixture
def file(tmp_path):
    (file := tmp_path / "Pulumi.live.yaml").write_text(OWN, encoding="utf-8")
    return file


def test_writing_twice_gives_the_same_file_and_an_undo_gives_the_first(file):
    write_keys(file, KEYS)
    once = file.read_text("utf-8")
    assert once.startswith(OWN)
    write_keys(file, KEYS)
    assert file.read_text("utf-8") == once
    write_keys(file, {})
    assert file.read_text("utf-8") == OWN


@pytest.mark.parametrize("key", ["kubeconfig_role_arn", "chart_repositories"])
def test_an_undo_keeps_a_key_that_the_user_set_beforehand(file, key):
    file.write_text(text := f"{OWN}  energon:{key}: mine\n", encoding="utf-8")
    write_keys(file, KEYS | {key: "mine"})
    write_keys(file, {})
    assert file.read_text("utf-8") == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_gives_the_same_result(file, encoding):
    write_keys(file, KEYS)
    clean = file.read_text("utf-8")
    for text in (OWN, clean):
        file.write_text(text, encoding=encoding, newline="\r\n")
        write_keys(file, KEYS)
        assert file.read_text("utf-8") == clean


@pytest.mark.parametrize(
    "text",
    [
        *("1.30", "007", "1e3", "no", "null", "~", "2026-01-02", "0o17", ".5", "+1", "-.inf", ""),
        *("-0X1F", "-089", ".5e3"),
        *("a: b", "# c", "*d", "<<", "=", " e", "f\ng", " h\n", "i\r\nj", "k\t\n\n", "\x85", "é"),
    ],
)
def test_a_live_name_or_tag_stays_text(file, text):
    write_keys(file, {"tags": {text: text}})
    assert yaml.safe_load(file.read_bytes())["config"]["energon:tags"] == {text: text}
    assert load_yaml(file.read_bytes())["config"]["energon:tags"] == {text: text}
    assert energon_keys(file) == {"tags": {text: text}}


def test_the_trial_gets_the_projects_own_text_as_text(tmp_path):
    owners = {"energon:gold_image_owners": {"value": ["089100000001"]}}
    content = {"name": "shop", "runtime": "python", "config": owners}
    (tmp_path / "Pulumi.yaml").write_text(json.dumps(content | {"backend": {"url": "s3://a"}}))
    (copy := tmp_path.with_name("copy")).mkdir()
    copy_project(tmp_path, copy)
    assert load_yaml((copy / "Pulumi.yaml").read_bytes()) == content


def test_a_link_stays_a_link_and_the_file_keeps_its_permissions(file):
    file.chmod(0o600)
    (link := file.with_name("Pulumi.other.yaml")).symlink_to(file)
    write_keys(link, KEYS)
    assert link.is_symlink()
    assert energon_keys(file) == KEYS
    assert file.stat().st_mode & 0o777 == 0o600
