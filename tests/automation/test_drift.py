"""Telling a change by hand from what AWS and controllers write."""

import pytest
from click.testing import CliRunner
from pulumi.automation import StepEventMetadata

from energon import automation
from energon.automation.drift_report import DriftReport, drifted
from energon.cli import main
from energon.resource_types import SECURITY_GROUP
from tests.automation.events import SENT_SECRET

RULE = "aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule"
DEPLOYMENT = "kubernetes:apps/v1:Deployment"


def step(type_, before, after, inputs=None, **more):
    urn = f"urn:pulumi:dev::p::energon:index:EnergonCluster${type_}::it"
    side = {"custom": True, "id": "sg-1", "inputs": before if inputs is None else inputs}
    sides = {"old": side | {"outputs": before}, "new": side | {"outputs": after}}
    return StepEventMetadata.from_json({"op": "update", "urn": urn, "type": type_} | sides | more)


def found(*steps):
    return [f"{one.property}: {one.change}" for each in drifted(steps) for one in each.differences]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, []),
        (None, {}),
        ("", None),
        (["a", "b"], ["b", "a"]),
        ('{"Action": ["a"], "Sid": ""}', '{"Action":"a"}'),
        ([{"key": "a", "value": None}], [{"key": "a"}]),
    ],
)
def test_another_spelling_is_no_drift(before, after):
    assert found(step("aws:x:Y", {"p": before}, {"p": after})) == []


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (True, False, "p: true -> false"),
        (0, 3, "p: 0 -> 3"),
        ({"a": "1"}, None, "p.a: removed"),
        ('{"Effect": "Deny"}', '{"Effect": "Allow"}', "p: changed"),
        ([], ["password"], "p: added"),
    ],
)
def test_a_change_is_named_without_its_text(before, after, expected):
    assert found(step("aws:x:Y", {"p": before}, {"p": after})) == [expected]


def test_what_only_aws_writes_is_no_drift_but_an_unset_boundary_counts():
    after = {"name": "a", "lastUsed": "today", "permissionsBoundary": "arn"}
    assert found(step("aws:iam/role:Role", {"name": "a"}, after)) == ["permissionsBoundary: added"]


def test_a_secret_counts_only_when_the_engine_saw_it_change():
    sides = ("aws:x:Y", {"pin": SENT_SECRET, "pi": SENT_SECRET}, {"pin": 1234, "pi": SENT_SECRET})
    assert found(step(*sides)) == []
    assert found(step(*sides, diffs=["pin"])) == ["pin: changed"]


def test_kubernetes_counts_only_our_labels_and_replicas_that_we_set():
    ours = {"metadata": {"labels": {"a": "1"}}, "spec": {}}
    before = ours | {"spec": {"replicas": 1}}
    metadata = {"labels": {"a": "2", "b": "1"}, "managedFields": [{"manager": "hpa"}]}
    after = {"metadata": metadata, "spec": {"replicas": 4}, "status": {"ready": 4}}
    assert found(step(DEPLOYMENT, before, after, ours)) == ["metadata.labels.a: changed"]
    assert "spec.replicas: 1 -> 4" in found(step(DEPLOYMENT, before, after))


def test_a_foreign_source_shows_in_a_rule_that_aws_merged_with_ours():
    ours = {"securityGroupId": "sg-1", "ipProtocol": "-1", "referencedSecurityGroupId": "sg-1"}
    rule = {"protocol": "-1", "fromPort": 0, "toPort": 0, "self": True, "securityGroups": ["sg-9"]}
    controller = rule | {"securityGroups": ["sg-8"], "description": "elbv2.k8s.aws/target"}
    group = step(SECURITY_GROUP, {}, {"ingress": [rule, controller]})
    assert found(group, step(RULE, ours, ours)) == ["ingress: added all traffic from sg-9"]


def test_a_tag_that_someone_added_cannot_control_the_terminal(monkeypatch):
    tagged = step("aws:x:Y", {"tags": {"a": "1"}}, {"tags": {"a": "1", "\x1b]0;b\x07": "1"}})
    monkeypatch.setattr(automation, "drift", lambda name: DriftReport(name, drifted([tagged])))
    result = CliRunner().invoke(main, ["drift", "dev"])
    assert result.exit_code == 3
    assert result.stdout.endswith("    tags. ]0;b : added\n")
