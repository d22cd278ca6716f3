"""Which Helm releases an adoption takes, and what it makes of their values."""

import json
from base64 import b64encode
from types import SimpleNamespace

import pytest

from energon import resource_types as types
from energon.adopt.findings import Findings
from energon.adopt.imported import corrected
from energon.adopt.readers.releases import find_releases
from energon.adopt.readers.releases import read as take
from energon.config.framework.yaml_text import load_yaml
from energon.config.framework.yaml_writing import dump_yaml
from tests.life.adoption.energon_kube import ARGO_CD_VALUES, helm_record, manifest

ARGO_CD = ("argocd", "argocd", "argo-cd", "7.3.6", {})
HOME = "https://github.com/argoproj/argo-helm"


def read(records, deployments=(), others=()):
    def objects(path):
        if "fieldSelector" in path:
            ending = "/argocd/{0[kind]}s?fieldSelector=metadata.name%3D{0[metadata][name]}"
            return [each for each in others if path.lower().endswith(ending.format(each).lower())]
        return list(deployments) if path.endswith("/deployments") else records

    live = SimpleNamespace(kubernetes_obstacle=None, view={"version": "1.34"}, objects=objects)
    found = Findings()
    return find_releases(live, found), [each.why for each in found.left]


def deployment(**labels):
    return {"metadata": {"annotations": {"meta.helm.sh/release-name": "argocd"}, "labels": labels}}


def test_the_newest_of_two_deployed_revisions_is_taken():
    newer = helm_record(*ARGO_CD[:4], {"a": 1}, HOME, revision=10)
    charts, left = read([newer, helm_record(*ARGO_CD, HOME, revision=9)], [deployment()])
    assert (charts["argo-cd"].values, left) == ({"a": 1}, [])


@pytest.mark.parametrize(
    ("records", "labels", "why"),
    [
        ([helm_record(*ARGO_CD, "https://bitnami.com")], {}, "is not the one from"),
        ([helm_record(*ARGO_CD)], {}, "is not the one from"),
        (
            [helm_record(*ARGO_CD, HOME), helm_record(*ARGO_CD, HOME, 2, "failed")],
            {},
            "reports it as failed",
        ),
        ([helm_record(*ARGO_CD, HOME)], {"argocd.argoproj.io/instance": "a"}, "Argo CD manages"),
        ([helm_record(*ARGO_CD, HOME)], {"helm.toolkit.fluxcd.io/name": "a"}, "Flux manages"),
        ([helm_record("cd", *ARGO_CD[1:], HOME)], {}, "runs in argocd"),
        (
            [
                helm_record(
                    "karpenter", "karpenter", "karpenter", "0.37.0", {}, "https://karpenter.sh/"
                )
            ],
            {},
            "Upgrade it before you adopt",
        ),
    ],
)
def test_a_release_that_an_upgrade_could_change_is_left_alone(records, labels, why):
    charts, (reason,) = read(records, [deployment(**labels)])
    assert not charts
    assert why in reason


RBAC = manifest("v1", "ConfigMap", "argocd-rbac-cm", data={"policy.csv": "a\n---\n", "b": None})
LOGIN = manifest("v1", "Secret", "argocd-secret", stringData={"admin.password": "first"})
EMPTY = manifest("v1", "ConfigMap", "argocd-tls-certs-cm", data=None)


@pytest.mark.parametrize(
    ("policy", "password", "named"),
    [
        ("a\n---\n", b"first", None),
        ("g, canary, role:admin", b"first", "to policy.csv in the ConfigMap argocd-rbac-cm."),
        ("a\n---\n", b"canary", "to admin.password in the Secret argocd-secret."),
    ],
)
def test_a_release_is_left_alone_if_helm_would_undo_an_edit(policy, password, named):
    live = [
        RBAC | {"data": {"policy.csv": policy, "b": "", "policy.added.csv": "Helm leaves this"}},
        manifest(
            "v1", "Secret", "argocd-secret", data={"admin.password": b64encode(password).decode()}
        ),
    ]
    charts, left = read([helm_record(*ARGO_CD, HOME, objects=[RBAC, LOGIN, EMPTY])], others=live)
    assert list(charts) == ([] if named else ["argo-cd"])
    assert [named in why and "canary" not in why for why in left] == [True] * bool(named)


def test_a_secret_that_holds_no_record_and_an_uninstalled_release_are_skipped():
    broken = helm_record(*ARGO_CD, HOME) | {"data": {"release": "bm8="}}
    assert read([broken, helm_record(*ARGO_CD, HOME, status="uninstalled")]) == ({}, [])


@pytest.mark.parametrize(
    ("values", "is_secret"),
    [
        ({"server": {"replicas": 2}, "nodeSelector": {"pool": "system"}}, False),
        ({"controller": {"resources": {"limits": {"memory": "1Gi"}}}}, False),
        ({"controller": {"env": [{"name": "DD", "value": "4f9a"}]}}, True),
        ({"notifications": {"notifiers": {"service.webhook.chat": "url: https://x/4f9a"}}}, True),
        ({"configs": {"secret": {"extra": {"serviceAccount": "4f9a"}}}}, True),
    ],
)
def test_values_are_secret_unless_all_their_text_is_known_to_be_harmless(values, is_secret):
    (charts, _), found = read([helm_record(*ARGO_CD[:4], values, HOME)]), Findings()
    take(None, found, None, charts)
    assert found.secret_keys == ({"argocd_values"} if is_secret else set())
    given = found.keys["argocd_values"]
    assert (load_yaml(given) if is_secret else given) == values


def test_values_keep_their_types_as_text():
    texts = ["0o17", "-1_0", ".5e3", "1:30", "2026-1-2", "~", "", "<<", " a\n b \n\n", "é\n🙂"]
    for values in (ARGO_CD_VALUES, {text: text for text in texts}):
        assert load_yaml(dump_yaml(values)) == values


def test_the_providers_own_secret_is_not_wrapped_again():
    """The provider would panic on a secret inside a secret."""
    secret = {types.SIGNATURE_KEY: types.SECRET_SIGNATURE}
    inputs = {"values": {"a": "b"}}
    copy = secret | {"plaintext": json.dumps(inputs)}
    entry = {"type": types.HELM_RELEASE, "inputs": inputs, "outputs": inputs | {"__inputs": copy}}
    hidden = {"values": secret | {"plaintext": '{"a": "b"}'}}
    assert corrected(entry) == entry | {"inputs": hidden, "outputs": hidden | {"__inputs": copy}}


def test_a_custom_resource_gets_its_spec_in_both_copies_of_its_inputs():
    inputs, spec = {"metadata": {"name": "a"}}, {"spec": {"weight": 1}}
    outputs = inputs | spec | {"__inputs": inputs}
    entry = {"type": "kubernetes:karpenter.sh/v1:NodePool", "inputs": inputs, "outputs": outputs}
    assert corrected(entry)["inputs"] == corrected(entry)["outputs"]["__inputs"] == inputs | spec
