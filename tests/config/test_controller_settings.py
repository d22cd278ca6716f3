"""Karpenter's budgets and Argo CD's settings are judged as those programs read them."""

import pytest
from pulumi import Output

from energon import ClusterConfig
from energon.config.framework.problems import ConfigError
from energon.config.framework.schemas import table
from energon.config.platform.claims import Found
from energon.config.platform.overrides import clashes
from tests.helpers import SSO, addon_values, config, invalid, planned

HASH = "$2a$10$" + "a" * 53
SECRET = Output.secret("x")
ALWAYS = {"nodes": "10%"}


def kind(problem):
    return "error" if problem.fatal else "advice" if problem.is_advice else "warning"


def found(**keys):
    try:
        return list(config(**keys).problems())
    except ConfigError as refusal:
        return refusal.errors


def pool(*budgets, **keys):
    pools = {"a": {"disruption": {"budgets": list(budgets), **keys}}}
    return [f"{kind(p)} {p.key.rpartition('.')[2]}" for p in found(karpenter_node_pools=pools)]


def window(schedule, duration, nodes="1", **keys):
    return {"nodes": nodes, "schedule": schedule, "duration": duration, **keys}


@pytest.mark.parametrize(
    "days",
    ["* * 7", "* * fri-sun", "0 * *", "L * *", "* 13 *", "*/0 * *", "* * 1#2", "* * monday"],
)
def test_a_schedule_that_karpenter_cannot_parse_is_refused(days):
    assert pool(ALWAYS, window(f"0 0 {days}", "1h")) == ["error schedule"]


@pytest.mark.parametrize(
    "schedule", ["0 9 ? JAN-mar Mon-FRI", "5/20 0,12, */2 * sun", "0 0 29 2 *", "0 0 30 2 mon"]
)
def test_a_sound_schedule_passes(schedule):
    assert pool(ALWAYS, window(schedule, "10m")) == []


@pytest.mark.parametrize(
    ("schedule", "endless", "shorter"),
    [("@daily", "24h", "23h59m"), ("0 0 * * 1-5", "72h", "71h"), ("@monthly", "744h", "743h")],
)
def test_a_window_that_never_closes_is_named(schedule, endless, shorter):
    assert pool(ALWAYS, window(schedule, endless)) == ["warning schedule"]
    assert pool(ALWAYS, window(schedule, shorter)) == []


def test_a_date_that_never_comes_is_named():
    assert pool(window("0 0 30 2 *", "1h")) == ["warning schedule"]


def test_budgets_must_together_cover_every_time_and_every_reason_in_use():
    day, some = window("0 8 * * *", "12h"), {"nodes": "1", "reasons": ["Empty", "Drifted"]}
    assert pool(day, window("0 20 * * *", "12h")) == []
    assert pool(day, window("0 20 * * *", "11h59m")) == ["advice budgets"]
    assert pool(some) == ["advice budgets"]
    assert pool(some, consolidation_policy="WhenEmpty") == []


def test_expiry_is_compared_with_the_whole_freeze():
    weekend = window("0 0 * * sat,sun", "24h", "0%")
    assert pool(ALWAYS, weekend, expire_after="47h") == ["warning expire_after"]
    assert pool(ALWAYS, weekend, expire_after="48h") == ["advice expire_after"]
    assert pool({"nodes": "0"}) == ["advice expire_after"]
    assert pool(ALWAYS, weekend) == pool({"nodes": "0"}, expire_after="Never") == []


def test_the_table_is_that_of_the_default_chart():
    default = ClusterConfig.model_fields["argocd_chart_version"].default
    assert table("argocd-settings")["version"] == default


@pytest.mark.parametrize(
    ("section", "name", "value", "words"),
    [
        ("cm", "exec.enable", True, "nearest is exec.enabled"),
        ("cm", "exec", {"enabled": True}, "without nesting"),
        ("cm", "exec.enabled", "True", "lower case"),
        ("cm", "server.insecure", True, "configs.params"),
        ("cm", "users.session.duration", "1h30m", "one unit"),
        ("cm", "accounts.ci", "apikey", "apiKey"),
        ("cm", "resource.customizations.helth.a_B", "x", "GROUP_KIND"),
        ("cm", "resource.exclusions", [{"kinds": ["A"]}], "must be text"),
        ("cm", "resource.exclusions", "- a: [canary", "valid YAML"),
        ("cm", "dex.config", "connectors: [canary", "valid YAML"),
        ("params", "timeout.reconciliation", "1h", "configs.cm"),
        ("params", "controller.status.processors", "canary", "whole number"),
        ("params", "controller.k8s.client.qps", 100, "ARGOCD_K8S_CLIENT_QPS"),
        ("params", "server.log.level", "canary", "does not start"),
        ("secret", "extra", {"accounts.ci.password": "canary"}, "bcrypt"),
        ("rbac", "policy.default", "role:admin", "administrator"),
    ],
)
def test_a_setting_that_argo_cd_cannot_use_is_named_once(section, name, value, words):
    sso = SSO | {"argocd_group_roles": {"a": "readonly"}}
    [problem] = found(argocd_values={"configs": {section: {name: value}}}, **sso)
    assert words in problem.message
    assert "canary" not in problem.message


def test_sound_settings_pass():
    cm = {"accounts.ci": "apiKey, login", "accounts.ci.enabled": False, "helm.enable": False}
    cm |= {"timeout.reconciliation": 0, "users.session.duration": "7d", "mine": "a"}
    cm |= {"kustomize.path.v5": "/a", "resource.customizations.health.a.io_B": "return {"}
    cm |= {"server.maxPodLogsToRender": SECRET, "additionalUrls": ["https://a.io"]}
    params = {"server.log.level": "WARN", "reposerver.parallelism.limit": 4.0}
    secret = {"argocdServerAdminPassword": HASH, "extra": {"admin.password": SECRET}}
    env = [{"name": "A", "valueFrom": {"configMapKeyRef": {"name": "argocd-cm", "key": "mine"}}}]
    configs = {"cm": cm, "params": params, "secret": secret}
    assert found(argocd_values={"configs": configs, "server": {"env": env}}) == []


def test_another_image_may_read_other_settings():
    values = {"global": {"image": {"tag": "v9"}}, "configs": {"cm": {"new": "a"}}}
    assert [*map(kind, found(argocd_values=values))] == ["advice"]


@pytest.mark.parametrize(
    ("values", "name"),
    [
        ({"redisSecretInit": {"enabled": False}}, "argocd-redis"),
        ({"externalRedis": {"host": "a"}}, "argocd-redis"),
        ({"configs": {"secret": {"createSecret": False}}}, "argocd-secret"),
        ({"configs": {"tls": {"create": False}}}, "argocd-tls-certs-cm"),
        ({"server": {"serviceAccount": {"create": False, "name": "mine"}}}, "mine"),
    ],
)
def test_a_needed_object_is_refused_only_where_it_cannot_exist(values, name):
    def kinds(is_new, **more):
        return [*map(kind, clashes(config(argocd_values=values | more), Found(is_new)))]

    assert (kinds(True), kinds(False)) == (["error"], ["advice"])
    assert kinds(True, extraObjects=[{"metadata": {"name": name}}]) == []


def test_a_redis_of_ones_own_replaces_the_charts():
    off = {"redis": {"enabled": False}, "redisSecretInit": {"enabled": False}}
    assert found(argocd_values=off | {"externalRedis": {"host": "a"}}) == []
    assert found(argocd_values=off | {"configs": {"params": {"redis.server": "a:1"}}}) == []
    no_proxy = {"redis-ha": {"enabled": True, "haproxy": {"enabled": False}}}
    assert "argocd_values.redis-ha.haproxy.enabled" in invalid(argocd_values=no_proxy)


def test_replicated_redis_needs_three_nodes_only_if_its_pods_repel():
    sizes = {f"eks_main_nodes_{each}_size": 2 for each in ("min", "desired", "max")}
    soft = {"enabled": True, "hardAntiAffinity": False}
    assert invalid(argocd_values={"redis-ha": soft}, **sizes)
    both = soft | {"haproxy": {"hardAntiAffinity": False}}
    assert found(argocd_values={"redis-ha": both}, **sizes) == []


def test_https_to_a_server_without_tls_is_refused():
    server = {"ingress": {"annotations": {"alb.ingress.kubernetes.io/backend-protocol": "HTTPS"}}}
    assert invalid(argocd_values={"server": server})
    tls = {"params": {"server.insecure": False}}
    assert found(argocd_values={"server": server, "configs": tls}) == []


def test_cluster_dns_has_a_place_when_only_karpenter_was_given_a_fargate_profile():
    selector = {"namespace": "*", "labels": {"app.kubernetes.io/name": "karpenter"}}
    profiles = {"karpenter": {"selectors": [selector]}}
    plan = planned(create_main_node_group=False, fargate_profiles=profiles)
    assert addon_values(plan, "coredns")["computeType"] == "Fargate"
    selectors = [each for r in plan.resources for each in r.inputs.get("selectors", [])]
    assert {"namespace": "kube-system"} in selectors
