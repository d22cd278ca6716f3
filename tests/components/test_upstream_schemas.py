"""A chart ignores a value that it does not know, so each of ours must be one that it reads.

This version has no table. tests/config/test_chart_values.py covers those that have one.
"""

import pytest
import yaml

from energon.config.framework.documents import merged
from tests.helpers import SSO, chart_values, planned, schemas

pytestmark = pytest.mark.sweep

# Maps whose keys are Argo CD's own settings, which the chart passes on.
PASSED_ON = {"configs.cm.oidc.config", "configs.params.server.insecure"}
# The redis-ha chart passes a whole strategy to its Deployment.
PASSED_ON |= {"redis-ha.haproxy.deploymentStrategy.rollingUpdate"}

VARIANTS = [
    SSO,
    SSO | {"is_prod_cluster": True, "node_taints": {"a": "NoSchedule"}},
    {"image_registry": "mirror.example.com", "is_prod_cluster": True},
    {"enable_eks_pod_identities": False, "argocd_ingress_enabled": False},
    {"remote_network_config": {"remote_node_networks": {"cidrs": ["172.16.0.0/18"]}}},
]


def defaults_of(chart):
    file = schemas() / "chart-values" / f"{chart}.yaml"
    return yaml.load(file.read_bytes(), yaml.CSafeLoader)


def unread(ours, defaults, path=""):
    for key, value in ours.items():
        if key not in defaults:
            yield f"{path}{key}"
        elif isinstance(value, dict) and defaults[key]:
            yield from unread(value, defaults[key], f"{path}{key}.")


def test_the_check_finds_a_misspelt_value():
    assert list(unread({"a": {"c": 1}, "free": {"x": 1}}, {"a": {"b": 1}, "free": {}})) == ["a.c"]


def test_an_older_argo_cd_chart_reads_every_value_that_we_set():
    version = "7.3.6"
    defaults = merged(
        {"redis-ha": defaults_of("redis-ha-4.38.0")}, defaults_of(f"argo-cd-{version}")
    )
    for keys in VARIANTS:
        plan = planned(**keys, argocd_chart_version=version)
        assert plan.one("Release", "/argo-cd").inputs["version"] == version
        assert set(unread(chart_values(plan, "/argo-cd"), defaults)) <= PASSED_ON
