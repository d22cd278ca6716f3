"""A value for a chart or an add-on never cancels one of Energon's keys without a word."""

from fnmatch import fnmatch
from functools import cache, reduce

import pytest

from energon.config.framework.documents import value_at
from energon.config.framework.schemas import table
from energon.config.platform.claims import Found, steps_of
from energon.config.platform.controllers import CONTROLLERS
from energon.config.platform.overrides import documents
from energon.offline.account import Account
from energon.offline.samples import furnished
from tests.config.test_chart_values import SECRET, findings
from tests.helpers import (
    SSO,
    account,
    addon_values,
    by_key,
    chart_values,
    config,
    invalid,
    planned,
    refused,
    warnings,
)

TAINTED = {"node_taints": {"system": "NoSchedule"}}
OTHER = [{"key": "other", "operator": "Exists"}]
PROD = {"is_prod_cluster": True}
MIRROR = {"image_registry": "mirror.example.com"}
HYBRID = {"remote_network_config": {"remote_node_networks": {"cidrs": ["172.16.0.0/18"]}}}
WINDOWS = {"eks_managed_node_groups": {"win": {"ami_type": "WINDOWS_CORE_2022_x86_64"}}}
ON_FARGATE = {
    "create_main_node_group": False,
    "enable_karpenter": False,
    "fargate_profiles": {"all": {"selectors": [{"namespace": "*"}]}},
}
ARN = "arn:aws:acm:us-east-1:123456789012:certificate/"
ALB = "argocd_values.server.ingress.annotations alb.ingress.kubernetes.io/"
DNS = "addons.external-dns.configuration_values"
CNI = "addons.vpc-cni.configuration_values"
EBS = "addons.aws-ebs-csi-driver.configuration_values"
ROLE = "karpenter_values.serviceAccount.annotations eks.amazonaws.com/role-arn"


def at(path, value):
    return reduce(lambda inner, key: {key: inner}, reversed(steps_of(path)), value)


@pytest.mark.parametrize(
    ("keys", "path", "value", "key"),
    [
        (TAINTED, "argocd_values.global.tolerations", OTHER, "node_taints"),
        (TAINTED, "argocd_values.server.tolerations", OTHER, "node_taints"),
        (TAINTED | PROD, "argocd_values.redis-ha.tolerations", [], "node_taints"),
        (TAINTED, "addons.coredns.configuration_values.tolerations", OTHER, "node_taints"),
        (MIRROR, "argocd_values.repoServer.image.repository", "quay.io/a", "image_registry"),
        (MIRROR, "karpenter_values.controller.image.repository", "quay.io/a", "image_registry"),
        (MIRROR, "argocd_values.dex.enabled", True, "image_registry"),
        ({}, "argocd_values.configs.params.create", False, "argocd_ingress_enabled"),
        ({}, "argocd_values.global.domain", "cd.example.com", "domain_name"),
        ({}, "argocd_values.server.ingress.hostname", "cd.example.com", "domain_name"),
        ({}, "argocd_values.configs.cm.url", "https://cd.example.com", "domain_name"),
        ({}, "argocd_values.server.ingress.enabled", False, "argocd_ingress_enabled"),
        ({}, "argocd_values.server.ingress.annotations", None, "argocd_access"),
        ({}, f"{ALB}scheme", "internet-facing", "argocd_ingress_enabled"),
        ({}, f"{ALB}inbound-cidrs", "10.0.0.0/8", "argocd_access"),
        ({"argocd_certificate_arn": f"{ARN}a"}, f"{ALB}certificate-arn", f"{ARN}b", "argocd_cert"),
        ({"load_balancer_log_bucket": "logs"}, f"{ALB}load-balancer-attributes", "a=1", "_bucket"),
        (PROD, "argocd_values.server.replicas", 1, "is_prod_cluster"),
        (PROD, "argocd_values.server.autoscaling.enabled", True, "is_prod_cluster"),
        (PROD, "argocd_values.server.pdb.minAvailable", 2, "is_prod_cluster"),
        (PROD, "argocd_values.redis-ha.enabled", False, "is_prod_cluster"),
        ({}, "karpenter_values.settings.clusterEndpoint", "https://a", "cluster_custom_name"),
        ({}, ROLE, "arn:aws:iam::123456789012:role/a", "enable_eks_pod_identities"),
        ({"tags": {"team": "a"}}, f"{CNI}.env.ADDITIONAL_ENI_TAGS", '{"b": "c"}', "tags"),
        ({"tags": {"a.b/c": "a"}}, f"{EBS}.controller.extraVolumeTags a.b/c", "b", "tags.a.b/c"),
        ({}, f"{DNS}.domainFilters", ["example.com"], "domain_name"),
        ({"route53_zone_id": "Z1"}, f"{DNS}.extraArgs", ["--dry-run"], "route53_zone_id"),
    ],
)
def test_a_clash_is_named_with_both_keys(keys, path, value, key):
    typed = path.replace(" ", ".")
    assert key in warnings(**keys, **at(path, value))[typed]
    assert list(invalid(strict=True, **keys, **at(path, value))) == [typed]


@pytest.mark.parametrize(
    ("keys", "path", "value", "key"),
    [
        (TAINTED, "karpenter_values.tolerations", OTHER, "node_taints"),
        (TAINTED | {"enable_karpenter": False}, "argocd_values.global.tolerations", [], "taints"),
        ({}, "karpenter_values.settings.clusterName", "other", "cluster_custom_name"),
        ({}, "karpenter_values.settings", None, "cluster_custom_name"),
        ({}, "karpenter_values.controller.env", [{"name": "CLUSTER_NAME", "value": "a"}], "name"),
        ({}, "karpenter_values.serviceAccount.name", "other", "enable_karpenter"),
        ({"enable_eks_pod_identities": False}, ROLE, None, "enable_karpenter"),
        ({}, "argocd_values.configs.params server.insecure", False, "argocd_ingress_enabled"),
        (SSO, "argocd_values.namespaceOverride", "other", "enable_argocd"),
    ],
)
def test_a_clash_that_cannot_work_is_refused(keys, path, value, key):
    assert key in invalid(**keys, **at(path, value))[path.replace(" ", ".")]


@pytest.mark.parametrize(
    ("keys", "path", "value"),
    [
        ({}, "karpenter_values.tolerations", OTHER),
        (TAINTED, "karpenter_values.tolerations", [{"operator": "Exists"}]),
        (TAINTED, "argocd_values.server.tolerations", [*OTHER, {"key": "system"}]),
        (TAINTED, "argocd_values.server.tolerations", []),
        (TAINTED, "argocd_values.dex.tolerations", OTHER),
        (MIRROR, "argocd_values.server.image.repository", "mirror.example.com/own"),
        (PROD, "argocd_values.server.replicas", 5),
        (PROD, "argocd_values.server.autoscaling", {"enabled": True, "minReplicas": 2}),
        ({"argocd_certificate_arn": f"{ARN}a"}, f"{ALB}certificate-arn", f"{ARN}b, {ARN}a"),
        ({}, f"{ALB}listen-ports", '[{"HTTP": 80}, {"HTTPS":443}]'),
        ({}, "karpenter_values.serviceAccount.name", ""),
        ({}, "karpenter_values.settings.clusterName", "demo-dev"),
        ({}, f"{DNS}.extraArgs", ["--dry-run", "--zone-id-filter=Z1"]),
    ],
)
def test_a_value_that_keeps_the_key_in_effect_is_accepted(keys, path, value):
    assert warnings(**keys, **at(path, value)) == warnings(**keys)


def test_an_output_gets_advice_that_strict_lets_through():
    name = at("karpenter_values.settings.clusterName", SECRET)
    assert (
        "cannot compare" in warnings(strict=True, **name)["karpenter_values.settings.clusterName"]
    )


def test_add_ons_cannot_wait_for_karpenters_nodes_on_a_new_cluster():
    path = "addons.coredns.configuration_values.tolerations"
    assert "node_taints" in refused(**TAINTED, **at(path, OTHER))[path]


def test_values_that_the_lookups_decide_are_claimed_too():
    subnets = [each.id for each in account().vpcs[0].subnets if "unroutable" in each.name]
    values = {"settings": {"reservedENIs": "0", "interruptionQueue": "mine"}}
    enis, queue = (f"karpenter_values.settings.{name}" for name in values["settings"])
    errors = refused(account(), strict=True, container_subnet_ids=subnets, karpenter_values=values)
    assert "container_subnet_ids" in errors[enis]
    assert "enable_karpenter" in errors[queue]
    assert "sample account" in by_key(planned(karpenter_values=values).warnings)[enis]


# Values that no key of Energon's asks for, so that the user may replace them without a word.
DEFAULTS = """
    argocd_values.fullnameOverride  *.resources.*  *.pdb.maxUnavailable
    *.deploymentStrategy.*  *.ingress.aws.*  *.topologySpreadConstraints
    *.additionalArgs.-b  *.monitorAllServices  *.syncSecret.enabled
    *.enableServiceMutatorWebhook  *.keepTLSSecret  *.enableWafv2  *.defaultTargetType
    *dns*.policy  *dns*.triggerLoopOnEvent  *dns*.txtPrefix
"""
# The redis-ha chart does not read the first. The user's entries are merged into the others, or
# A check in argocd_values/ or the check of Windows nodes names the clash.
ELSEWHERE = """
    *.haproxy.tolerations  *.policy.csv  *.oidc.config  *.rbac.scopes
    *.rbac.policy.default  *.enableWindowsIpam  load_balancer*.affinity.nodeAffinity.*
"""
ALL_ADDONS = {name: {} for name in ("metrics-server", "cert-manager", "snapshot-controller")}
VARIANTS = [
    ("us-east-1", SSO | PROD | TAINTED | MIRROR | WINDOWS | {"addons": ALL_ADDONS}),
    ("us-east-1", HYBRID | MIRROR | {"enable_secrets_store_csi": True, "tags": {"team": "a"}}),
    ("us-east-1", {"ip_family": "ipv6", "load_balancer_log_bucket": "logs"}),
    ("us-east-1", ON_FARGATE | {"argocd_ingress_enabled": False}),
    ("us-gov-west-1", {"enable_eks_pod_identities": False}),
    ("us-east-1", {"fips": True, "ami_type": "BOTTLEROCKET_x86_64_FIPS"}),
]


def leaves(value, path=()):
    for key, item in value.items():
        yield from leaves(item, (*path, key)) if isinstance(item, dict) else [(*path, key)]


@cache
def sent(number):
    """Each document of a plan: its key, the values that were sent, and the claims on them."""
    region, keys = VARIANTS[number]
    plan = planned(furnished(Account(region=region), config(**keys), region), **keys)
    charts = {row.values_key: f"/{row.chart}" for row in CONTROLLERS}
    found = Found(True, "queue", "container_subnet_ids", "", "gov" in region)
    return [
        (
            key,
            chart_values(plan, charts[key])
            if key in charts
            else addon_values(plan, key.split(".")[1]),
            claims,
        )
        for key, _, claims in documents(config(**keys), found)
    ]


@pytest.mark.sweep
def test_every_value_that_a_plan_sends_is_claimed_or_known_to_be_a_default():
    everything = [each for number in range(len(VARIANTS)) for each in sent(number)]
    claimed = {(key, *steps_of(c.path)) for key, _, claims in everything for c in claims}
    claimed_whole = ("nodeSelector", "env")
    unclaimed = {
        ".".join(path)
        for key, values, _ in everything
        for path in leaves(values, (key,))
        if path not in claimed and not (path[-2] in claimed_whole and path[:-1] in claimed)
    }
    patterns = (DEFAULTS + ELSEWHERE).split()
    assert [path for path in unclaimed if not any(fnmatch(path, p) for p in patterns)] == []
    assert [p for p in patterns if not any(fnmatch(path, p) for path in unclaimed)] == []


@pytest.mark.sweep
@pytest.mark.parametrize("number", range(len(VARIANTS)))
def test_claims_and_switches_agree_with_what_a_plan_sends(number):
    rows = {row.values_key: row for row in CONTROLLERS}
    for key, values, claims in sent(number):
        for claim in claims:
            ours = value_at(values, *steps_of(claim.path))
            if ours is not None and not claim.shadows:
                removed = at(f"values.{claim.path}", None)["values"]
                assert claim.key in str(next(claim.clashes(removed)))
        if row := rows.get(key):
            assert findings(row, values) == []
            # The check of types must know each switch that Energon turns off.
            switches = row.port_values(config(**VARIANTS[number][1]))
            for path in table(row.chart)["true_by_default"]:
                steps = path.split(".")
                assert value_at(values, *steps) in (None, True, value_at(switches, *steps)), path
            for claim in claims:
                shape = reduce(
                    lambda shape, step: (
                        shape if shape == "any" else shape.get(step, shape.get("*"))
                    ),
                    steps_of(claim.path),
                    table(row.chart)["keys"],
                )
                assert shape, claim.path
