"""Values that a chart does not read, or cannot render, are named. No others are."""

import pytest
import yaml
from pulumi import Output

from energon import ClusterConfig
from energon.config.framework.documents import nested
from energon.config.framework.schemas import table
from energon.config.platform.chart_values import value_problems
from energon.config.platform.controllers import (
    ARGO_CD,
    CONTROLLERS,
    KARPENTER,
    LOAD_BALANCER_CONTROLLER,
)
from scripts.tables.charts import table_of
from tests.helpers import chart_values, config, invalid, planned, schemas, shipped, warnings

SECRET = Output.secret("x")


def findings(row, values):
    unchecked = config().model_construct(**vars(config()) | {row.values_key: values})
    return [str(each) for each in value_problems(unchecked, row)]


@pytest.mark.parametrize("row", [r for r in CONTROLLERS if r.values_key], ids=lambda r: r.chart)
def test_the_table_is_that_of_the_default_version(row):
    assert table(row.chart)["version"] == ClusterConfig.model_fields[row.version_key].default


@pytest.mark.parametrize(
    ("path", "value", "nearest"),
    [
        ("argocd_values.global.rbac", {"policy.csv": "g, ops, role:admin"}, "configs.rbac"),
        ("argocd_values.server.rbacConfig", {"policy.csv": "x"}, "configs.rbac"),
        ("argocd_values.server.replica", 2, "server.replicas"),
        ("argocd_values.argo-cd", {"configs": {}}, "configs"),
        ("argocd_values.redis-ha.haproxy.replicaCount", 2, "redis-ha.haproxy.replicas"),
        ("load_balancer_controller_values.replicaCont", 3, "replicaCount"),
        ("karpenter_values.resources", {"limits": {}}, "controller.resources"),
        ("karpenter_values.settings.featureGates.spotToSpot", True, "spotToSpotConsolidation"),
        ("karpenter_values.controller.securityContext.seccomp", {}, "seccompProfile"),
    ],
)
def test_an_unread_path_is_named_with_the_nearest(path, value, nearest):
    assert nearest in warnings(**nested(path, value))[path]
    assert list(invalid(strict=True, **nested(path, value))) == [path]


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("argocd_values.configs.cm", {"accounts.ci": "apiKey"}),
        ("argocd_values.server.podAnnotations", {"example.com/port": 8083}),
        ("argocd_values.server.replicas", "3"),
        ("argocd_values.server.resources", None),
        ("argocd_values.server.pdb.minAvailable", "50%"),
        ("argocd_values.global.compatibility.openshift.adaptSecurityContext", "auto"),
        ("argocd_values.redis-ha.haproxy.service.loadBalancerIP", "10.0.0.1"),
        ("argocd_values.extraObjects", ["kind: ConfigMap", {"kind": "ConfigMap"}]),
        ("karpenter_values.initContainers", [{"name": "wait"}]),
        ("karpenter_values.controller.env", [{"name": "A", "value": SECRET}]),
    ],
)
def test_what_a_template_reads_is_accepted(path, value):
    assert warnings(**nested(path, value)) == {}


def test_a_key_that_the_users_own_template_reads_is_accepted():
    objects = [{"data": {"a": "{{ .Values.team }}"}}]
    assert list(warnings(argocd_values={"team": "a", "tram": "b", "extraObjects": objects})) == [
        "argocd_values.tram"
    ]


@pytest.mark.parametrize(
    ("path", "value", "below", "words"),
    [
        ("argocd_values.server.image", "canary:v1", "", "a mapping"),
        ("argocd_values.configs.rbac", None, "", "a mapping"),
        ("argocd_values.server.env", {"A": "canary"}, "", "a list"),
        ("argocd_values.configs.repositories.a.enableOCI", True, "", "text in quotes"),
        ("karpenter_values.tolerations", {"key": "canary"}, "", "a list"),
        ("karpenter_values.replicas", "canary", "", "a number"),
        ("karpenter_values.podAnnotations.scrape", True, "", "text in quotes"),
        ("karpenter_values.controller.env", [{"name": "A", "value": 1}], ".0.value", "text"),
    ],
)
def test_a_type_that_cannot_install_is_refused(path, value, below, words):
    errors = invalid(**nested(path, value))
    assert list(errors) == [path + below]
    assert f"must be {words}" in errors[path + below]
    assert "canary" not in errors[path + below]


def test_a_wrong_type_in_a_part_that_is_off_is_only_a_warning():
    assert "argocd_values.dex.image" in warnings(argocd_values={"dex": {"image": "dex"}})
    assert invalid(argocd_values={"dex": {"image": "dex", "enabled": True}})
    redis = {"redis-ha": {"image": "redis"}}
    assert "argocd_values.redis-ha.image" in warnings(argocd_values=redis)
    assert invalid(argocd_values=redis, is_prod_cluster=True)


def test_false_in_quotes_is_named():
    said = warnings(argocd_values={"notifications": {"enabled": "false"}})
    assert "takes as true" in said["argocd_values.notifications.enabled"]


def test_another_version_is_not_checked_and_says_so_only_if_there_are_values():
    keys = {"strict": True, "argocd_chart_version": "9.0.0"}
    assert "not checked" in warnings(**keys, argocd_values={"x": 1})["argocd_values"]
    assert warnings(**keys) == {}


def test_a_strict_plan_accepts_a_document_that_is_one_secret():
    plan = planned(strict=True, argocd_values={"secure": "x"})
    assert "argocd_values" in {each.key for each in plan.warnings}


@pytest.mark.parametrize(
    ("row", "file", "under"),
    [
        (ARGO_CD, "argo-cd-10.1.1", None),
        (ARGO_CD, "redis-ha-4.38.0", "redis-ha"),
        (KARPENTER, "karpenter-1.14.1", None),
        (LOAD_BALANCER_CONTROLLER, "aws-load-balancer-controller-3.5.0", None),
    ],
)
def test_every_key_of_upstreams_values_is_accepted(row, file, under):
    values = yaml.load((schemas() / f"chart-values/{file}.yaml").read_bytes(), yaml.CSafeLoader)

    def filled(value):
        """A null would not be looked at."""
        if isinstance(value, dict):
            return {key: filled(item) for key, item in value.items()}
        return SECRET if value is None else value

    for each in (values, filled(values)):
        assert findings(row, {under: each | {"enabled": True}} if under else each) == []


@pytest.mark.parametrize("stack", ["dev", "prod"])
@pytest.mark.parametrize("row", [r for r in CONTROLLERS if r.values_key], ids=lambda r: r.chart)
def test_all_that_the_shipped_stacks_send_is_accepted(stack, row):
    assert findings(row, chart_values(shipped(stack), f"/{row.chart}")) == []


def test_the_script_follows_scopes_helpers_and_conditions(tmp_path):
    (tmp_path / "templates").mkdir()
    (tmp_path / "Chart.yaml").write_text("version: 1.0.0")
    (tmp_path / "values.yaml").write_text("{web: {enabled: true, name: a}, unused: 1}")
    (tmp_path / "templates/a.yaml").write_text("""
        {{/* {{ .Values.comment }} */}}
        {{ define "name" }}{{ .part.name | trunc 63 }}{{ end }}
        {{ if .Values.web.enabled }}{{ include "name" (dict "part" .Values.web) }}
        {{ else }}{{ with $.Values.other }}{{ toYaml .open }}{{ end }}{{ end }}
        {{ range $host := index .Values "my-hosts" }}{{ $host.port }}{{ end }}
    """)
    made = table_of(tmp_path)
    assert made["keys"] == {
        "web": {"enabled": "boolean", "name": "string"},
        "other": {"open": "any"},
        "my-hosts": {"*": {"port": "any"}, "[]": {"port": "any"}},
        "unused": "number",
    }
    assert made["types"]["web.enabled"] == {"text": ["web.name"]}
    assert made["true_by_default"] == ["web.enabled"]
