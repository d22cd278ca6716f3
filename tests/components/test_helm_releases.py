"""The user's own charts, and the user's values for the load balancer controller."""

from functools import cache

import pytest

from energon.automation.resources import Resource
from energon.automation.teardown import stages
from tests.helpers import (
    BARE,
    attempt,
    chart_values,
    invalid,
    planned,
    refused,
    warnings,
)
from tests.life.edits import NEEDS

KEY = "helm_releases.vault"
VAULT = {"chart": "vault", "repository": "https://charts.example.com/", "version": "v1.2.3"}
WITH_ROLE = VAULT | {"role": {"policy_arns": ["arn:aws:iam::aws:policy/ReadOnlyAccess"]}}
BALANCER = VAULT | {"chart": "aws-load-balancer-controller", "namespace": "kube-system"}
ON_FARGATE = {
    "create_main_node_group": False,
    "ami_type": None,
    "fargate_profiles": {"apps": {"selectors": [{"namespace": "apps"}]}},
}
EGRESS = NEEDS["node_security_group_enable_recommended_rules"]
ROLE_ARN = "eks.amazonaws.com/role-arn"


def stack(**releases):
    return BARE | {"domain_name": None, "helm_releases": releases}


@cache
def deployed():
    return planned(**stack(vault=WITH_ROLE))


def test_a_release_is_installed_in_its_own_namespace_with_its_role():
    release = deployed().one("Release")
    wanted = {"name": "vault", "namespace": "vault", "createNamespace": True, "version": "v1.2.3"}
    assert wanted.items() <= release.inputs.items()
    assert release.inputs["repositoryOpts"] == {"repo": "https://charts.example.com"}
    assert release.inputs["values"] == {"serviceAccount": {"name": "vault"}}
    assert deployed().one("PodIdentityAssociation", "vault/vault") in deployed().before(release)


def test_on_fargate_the_role_goes_where_the_chart_takes_its_account():
    paths = {"value_paths": {"service_account": "server.account"}, "namespace": "apps"}
    plan = planned(**stack(vault=WITH_ROLE | paths) | ON_FARGATE)
    assert list(chart_values(plan, "vault")["server"]["account"]["annotations"]) == [ROLE_ARN]
    assert plan.all("PodIdentityAssociation") == []


def test_a_role_that_moves_from_pod_identities_stays_the_same_role():
    identity = WITH_ROLE["role"] | {"namespace": "vault", "service_account": "vault"}
    before = planned(**stack(vault=VAULT), pod_identities={"own": identity})
    after = planned(deployed=before, **stack(vault=WITH_ROLE))
    assert {each.urn for each in after.resources} == {each.urn for each in before.resources}
    errors = invalid(**stack(vault=WITH_ROLE), pod_identities={"own": identity})
    assert list(errors) == [f"{KEY}.role.service_account"]


def test_releases_come_after_the_controllers_and_before_argo_cd_and_go_in_the_first_stage():
    agent = VAULT | {"chart": "agent", "depends_on": ["vault"]}
    plan = planned(helm_releases={"agent": agent, "vault": WITH_ROLE, "other": VAULT})
    agent, vault, other = (plan.one("Release", f"/{name}") for name in ("agent", "vault", "other"))
    balancer = plan.one("Release", "/aws-load-balancer-controller")
    assert {balancer, plan.one("NodePool")} <= plan.before(vault)
    assert {vault, other} & plan.before(agent) == {vault}
    assert {agent, vault, other} <= plan.before(plan.one("Release", "/argo-cd"))

    entries = [
        {"urn": each.urn, "type": each.type, "custom": not each.is_component}
        | {"dependencies": each.depends_on, "parent": each.parent}
        for each in plan.resources
    ]
    first = stages.workloads([Resource(entry) for entry in entries])
    assert {agent.urn, vault.urn, other.urn} <= first
    assert not {balancer.urn, plan.one("PodIdentityAssociation", "vault/vault").urn} & first


def test_a_release_follows_the_mirrors_and_only_a_mirror_gets_the_login():
    login = {"chart_repository_username": "me", "chart_repository_password": {"secure": "v1:a"}}
    mirrors = {"vault": "https://mirror.example.com", "agent": "oci://mirror.example.com/charts"}
    keys = stack(vault=VAULT, agent=VAULT | {"chart": "agent"}, own=VAULT | {"chart": "own"})
    plan = planned(**keys, **login, chart_repositories=mirrors, strict=True)
    vault, agent, own = (plan.one("Release", f"/{n}").inputs for n in ("vault", "agent", "own"))
    assert vault["repositoryOpts"] == {
        "repo": mirrors["vault"],
        "username": "me",
        "password": "[secret]",
    }
    assert agent["chart"] == "oci://mirror.example.com/charts/agent"
    assert own["repositoryOpts"] == {"repo": "https://charts.example.com"}
    errors = invalid(**keys, chart_repositories={"valut": "https://mirror.example.com"})
    assert "Did you mean vault?" in errors["chart_repositories.valut"]


@pytest.mark.parametrize("values", [{"token": {"secure": "v1:a"}}, {"secure": "v1:a"}])
def test_a_secret_in_the_values_stays_one(values):
    plan = planned(**stack(vault=VAULT | {"values": values}))
    assert list(chart_values(plan, "vault").values()) == ["[secret]"]
    assert plan.one("Release").inputs["chart"] == "vault"


@pytest.mark.parametrize(
    ("release", "others", "key", "words"),
    [
        ({"depends_on": ["karpenter"]}, {}, "depends_on", "names karpenter"),
        ({"depends_on": ["vault"]}, {}, "depends_on", "vault waits for vault"),
        ({"version": "1.x"}, {}, "version", "one full version"),
        ({"chart": "hashicorp/vault"}, {}, "chart", "name alone"),
        ({"repository": "https://a.example/vault-1.2.3.tgz"}, {}, "repository", "helm repo add"),
        ({"namespace": "argocd"}, {}, "namespace", "deletes with Argo CD"),
        (BALANCER, {"enable_load_balancer_controller": True}, "chart", "already installs"),
    ],
)
def test_a_release_that_cannot_work_is_refused(release, others, key, words):
    errors = invalid(**stack(vault=VAULT | release) | others)
    assert list(errors) == [f"{KEY}.{key}"]
    assert words in errors[f"{KEY}.{key}"]


def test_the_name_or_chart_of_one_of_energons_releases_is_refused():
    keys = stack(karpenter=VAULT | {"namespace": "kube-system"}) | {"enable_karpenter": True}
    assert "Energon's own release" in invalid(**keys)["helm_releases.karpenter"]
    gpus = {"eks_managed_node_groups": {"gpu": {"instance_types": ["g5.xlarge"]}}}
    keys = stack(vault=VAULT | {"chart": "nvidia-device-plugin"}) | gpus
    assert "GPU plugin" in refused(**keys)[f"{KEY}.chart"]


@pytest.mark.parametrize(
    ("release", "others", "key", "words"),
    [
        ({}, ON_FARGATE, "namespace", "no Fargate profile selects"),
        ({"chart": "aws-ebs-csi-driver"}, {}, "chart", "EKS add-on"),
        ({}, {"image_registry": "mirror.example.com"}, "values", "does not name mirror"),
        ({}, {"node_taints": {"system": "NoSchedule"}}, "values", "no tolerations"),
        ({"value_paths": {"service_account": "a"}}, {}, "value_paths.service_account", "no effect"),
        (
            WITH_ROLE | {"values": {"serviceAccount": {"name": "other"}}},
            {},
            "values.serviceAccount.name",
            f"{KEY}.role sets",
        ),
    ],
)
def test_a_release_that_may_not_work_is_named(release, others, key, words):
    assert words in warnings(**stack(vault=VAULT | release) | others)[f"{KEY}.{key}"]
    assert warnings(**stack(vault=WITH_ROLE)) == {}


@pytest.mark.parametrize(
    ("releases", "key"),
    [
        ({}, KEY),
        ({"vault": WITH_ROLE | {"namespace": "other"}}, f"{KEY}.namespace"),
        ({"vault": WITH_ROLE | {"chart": "other"}}, f"{KEY}.chart"),
    ],
)
def test_an_edit_that_deletes_a_releases_objects_is_a_loss(releases, key):
    errors = refused(deployed=deployed(), **stack(**releases))
    assert list(errors) == [key]
    assert errors[key].endswith(f"allow_data_loss: [{KEY}]")
    assert attempt(deployed=deployed(), **stack(**releases), allow_data_loss=[KEY]).errors == []


def test_an_upgrade_or_a_mirror_is_no_loss():
    keys = stack(vault=VAULT | {"version": "2.0.0"}) | {"chart_repositories": "oci://a.example/b"}
    mirrored = planned(deployed=deployed(), **keys)
    assert attempt(deployed=mirrored, **stack(vault=VAULT)).errors == []


def test_a_chart_cannot_change_its_release_in_one_update():
    errors = refused(deployed=deployed(), **stack(safe=VAULT), allow_data_loss=[KEY])
    assert "cannot rename" in errors["helm_releases.safe"]
    ours, theirs = stack() | {"enable_load_balancer_controller": True}, stack(vault=BALANCER)
    assert list(refused(deployed=planned(**ours), **theirs)) == [KEY]
    errors = refused(deployed=planned(**theirs), **ours, allow_data_loss=[KEY])
    assert list(errors) == ["enable_load_balancer_controller"]


def test_the_load_balancer_controller_takes_values_and_opens_its_webhooks_port():
    values = {"replicaCount": 3, "webhookBindPort": 9555, "defaultTags": {"team": "blue"}}
    (doubt,) = warnings(load_balancer_controller_values=values, strict=True).values()
    assert "unable to reach the webhook" in doubt
    narrow = {"node_security_group_enable_recommended_rules": False}
    plan = planned(load_balancer_controller_values=values, **narrow, **EGRESS)
    sent = chart_values(plan, "/aws-load-balancer-controller")
    assert (sent["replicaCount"], {"team", "ado"} <= set(sent["defaultTags"])) == (3, True)
    assert 9555 in [each.inputs.get("fromPort") for each in plan.all("SecurityGroupIngressRule")]
    key = "load_balancer_controller_chart_version"
    assert "older than" in invalid(**{key: "1.17.0"})[key]


@pytest.mark.parametrize(
    ("values", "key", "is_fatal"),
    [
        ({"clusterName": "other"}, "cluster_custom_name", True),
        ({"serviceAccount": {"name": "other"}}, "enable_load_balancer_controller", True),
        ({"enableShield": True}, "enable_load_balancer_controller", False),
        ({"ingressClass": "other"}, "argocd_ingress_enabled", False),
        ({"defaultTags": {"env": "other"}}, "tags", False),
    ],
)
def test_a_load_balancer_value_that_cancels_a_key_is_named(values, key, is_fatal):
    found = (invalid if is_fatal else warnings)(load_balancer_controller_values=values)
    assert [f"{key} sets" in message for message in found.values()] == [True]
