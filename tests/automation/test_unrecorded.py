"""How a repair edits the state, for the cases that a kill in the sandbox seldom hits."""

from contextlib import chdir

import pytest
from click.testing import CliRunner

from energon.automation.errors import Guarded
from energon.automation.repair import pending_advice
from energon.automation.search import find_ids
from energon.automation.unrecorded import _settled, _with_unread
from energon.cli import main
from energon.resource_types import SIGNATURE_KEY


def entry(type_="kubernetes:core/v1:Namespace", **fields):
    return {"urn": f"urn:pulumi:dev::p::{type_}::it", "type": type_} | fields


def named(name, **fields):
    return entry(inputs={"metadata": {"name": name}}, **fields)


def killed(pending, *resources):
    return {
        "resources": [*resources],
        "pending_operations": [{"type": "creating", "resource": pending}],
    }


OLD, NEW = named("old", id="old", created="2026-01-01"), named("new")
URN = NEW["urn"]


def test_a_replacement_is_adopted_only_when_the_user_says_so():
    with pytest.raises(Guarded, match="next update is to delete old: --adopt"):
        find_ids("dev", killed(NEW, OLD), {})
    ids = find_ids("dev", killed(NEW, OLD), {URN: "new"})
    entries = _with_unread([OLD], [NEW], ids)
    assert [(each["id"], each.get("delete")) for each in entries] == [("new", None), ("old", True)]
    # If the refresh finds no replacement, the old resource is not deleted.
    assert _settled(entries[1:], [NEW]) == [OLD]


def test_a_create_that_a_later_update_finished_is_forgotten():
    assert find_ids("dev", killed(named("old"), OLD), {}) == {URN: None}


def test_what_was_deleted_first_gives_way_to_its_replacement():
    gone, again = OLD | {"pendingReplacement": True}, named("old")
    (adopted,) = _with_unread([gone], [again], find_ids("dev", killed(again, gone), {}))
    assert adopted["id"] == "old"
    assert not adopted.keys() & {"pendingReplacement", "delete"}


def test_a_helm_release_is_to_be_uninstalled():
    release = entry("kubernetes:helm.sh/v3:Release", inputs={"name": "argocd", "namespace": "cd"})
    with pytest.raises(Guarded, match="helm uninstall argocd -n cd"):
        find_ids("dev", killed(release), {})
    # An import would store the release's values in the state as plain text.
    with pytest.raises(Guarded, match="helm uninstall argocd -n cd"):
        find_ids("dev", killed(release), {release["urn"]: "cd/argocd"})
    assert find_ids("dev", killed(release), {release["urn"]: None}) == {release["urn"]: None}


def test_a_release_that_a_later_update_installed_is_not_to_be_uninstalled():
    release = entry("kubernetes:helm.sh/v3:Release", inputs={"name": "argocd", "namespace": "cd"})
    installed = release | {"id": "cd/argocd"}
    assert find_ids("dev", killed(release, installed), {}) == {release["urn"]: None}
    renamed = release | {"inputs": {"name": "argo", "namespace": "cd"}}
    with pytest.raises(Guarded, match="helm uninstall argo -n cd"):
        find_ids("dev", killed(renamed, installed), {})


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--adopt", URN, "new", "--forget", URN], "more than once"),
        (["--adopt", URN, "new", "--adopt", URN, "other"], "more than once"),
        (["--adopt", URN, " "], "empty ID"),
    ],
)
def test_an_unclear_answer_is_refused_before_the_stack_is_opened(options, said, tmp_path):
    with chdir(tmp_path):
        result = CliRunner().invoke(main, ["repair", "dev", *options])
    assert result.exit_code == 2
    assert said in result.stderr


def test_a_cluster_that_is_still_being_created_stays_pending():
    cluster = entry("aws:eks/cluster:Cluster", inputs={"name": "demo"})
    for status, is_pending in (("CREATING", True), ("ACTIVE", False)):
        read = cluster | {"id": "demo", "outputs": {"status": status}}
        advice = pending_advice("dev", {"resources": _settled([read], [cluster])})
        assert ("energon repair dev" in advice) == is_pending


def test_a_secret_input_is_a_secret_output_before_the_provider_reads_it():
    secret = {SIGNATURE_KEY: "secret", "ciphertext": "v1:abc"}
    template = entry("aws:ec2/launchTemplate:LaunchTemplate", inputs={"userData": secret})
    (adopted,) = _with_unread([], [template], {template["urn"]: "lt-1"})
    assert adopted["outputs"] == {"userData": secret}
