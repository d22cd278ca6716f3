"""The trust policy of a role that is given to an add-on or a workload."""

from copy import deepcopy
from functools import cache

import pytest

from energon.config.platform.addon_kinds import EBS_CSI, EFS_CSI
from energon.offline.stand_ins import place_of
from energon.policies import trust
from energon.policies.document import policy
from tests.helpers import OURS, SMALL, account, attempt, by_key, planned

ROLE = "arn:aws:iam::123456789012:role/own"
PLACE = place_of("123456789012", "us-east-1")
ACCOUNT = ("kube-system", "ebs-csi-controller-sa")
WITH_IRSA = SMALL | {"enable_eks_pod_identities": False}
ASSOCIATION = {"role_arn": ROLE, "service_account": ACCOUNT[1]}
WORKLOAD = {"pod_identities": {"a": {"role_arn": ROLE, "namespace": "a", "service_account": "b"}}}
POD_IDENTITY = [
    ("pod_identities.a.role_arn", SMALL | WORKLOAD, ("a", "b")),
    (
        f"addons.{EBS_CSI}.pod_identity_association.0.role_arn",
        SMALL | {"addons": {EBS_CSI: {"pod_identity_association": [ASSOCIATION]}}},
        ACCOUNT,
    ),
]
PODS, BOTH = {"Service": "pods.eks.amazonaws.com"}, ("sts:AssumeRole", "sts:TagSession")
OLD_ISSUER = "oidc.eks.us-east-1.amazonaws.com/id/0123456789ABCDEF0123456789ABCDEF"


def irsa(addon=EBS_CSI):
    return WITH_IRSA | {"addons": {addon: {"service_account_role_arn": ROLE}}}


def irsa_key(addon=EBS_CSI):
    return f"addons.{addon}.service_account_role_arn"


def plan_with(document, keys, deployed=None):
    held = {"trust_policies": {ROLE: document}, "clusters": [OURS] if deployed else []}
    return attempt(account(held, **keys), deployed, **keys)


def errors_with(document, keys, deployed=None):
    return by_key(plan_with(document, keys, deployed).errors)


@cache
def live():
    return planned(**WITH_IRSA)


def provider_of(issuer):
    return PLACE.arn("iam", f"oidc-provider/{issuer}")


def web_identity(issuer, service_account=ACCOUNT):
    return trust.irsa(provider_of(issuer), issuer, *service_account)


def statement(principal, *actions, **more):
    return {"Effect": "Allow", "Principal": principal, "Action": list(actions)} | more


OF_THE_OLD_CLUSTER = web_identity(OLD_ISSUER)


def test_no_role_can_name_a_new_clusters_provider():
    assert "does not exist yet" in errors_with(OF_THE_OLD_CLUSTER, irsa())[irsa_key()]
    assert errors_with(policy(statement("*", "sts:AssumeRole*")), irsa()) == {}
    assert errors_with(OF_THE_OLD_CLUSTER, irsa() | {"skip_checks": ["iam"]}) == {}


def test_a_live_clusters_role_must_trust_its_provider_and_the_service_account():
    state, key = live(), irsa_key()
    issuer, provider = state.outputs["oidc_provider"], state.outputs["oidc_provider_arn"]
    assert errors_with(web_identity(issuer), irsa(), state) == {}
    assert f"Add {provider}" in errors_with(OF_THE_OLD_CLUSTER, irsa(), state)[key]
    half_edited = trust.irsa(provider, OLD_ISSUER, *ACCOUNT)
    assert f"conditions on {issuer}" in errors_with(half_edited, irsa(), state)[key]
    errors = errors_with(web_identity(issuer, ("default", "other")), irsa(), state)
    assert "system:serviceaccount:kube-system:ebs-csi-controller-sa" in errors[key]


def test_a_policy_that_may_admit_the_pods_is_accepted_however_it_is_written():
    issuer = live().outputs["oidc_provider"]
    both = {"Federated": [provider_of(OLD_ISSUER), provider_of(issuer)]}
    for condition in (
        {},
        {"StringLike": {f"{issuer}:sub": "system:serviceaccount:kube-system:ebs-*"}},
        {
            "ForAnyValue:StringEquals": {
                f"{issuer}:sub": ["a", ":".join(["system:serviceaccount", *ACCOUNT])]
            }
        },
        {"StringEqualsIfExists": {f"{OLD_ISSUER}:sub": "other"}},
        {"IpAddress": {"aws:SourceIp": "192.0.2.0/24"}},
    ):
        document = {"Statement": statement(both, "sts:*", Condition=condition)}
        assert errors_with(document, irsa(), live()) == {}, condition


@pytest.mark.parametrize("addon", [EFS_CSI, "adot"])
def test_an_addon_that_starts_without_credentials_gets_only_a_warning(addon):
    keys = irsa(addon)
    keys["addons"]["cert-manager"] = {}
    plan = plan_with(OF_THE_OLD_CLUSTER, keys, live())
    assert plan.errors == []
    assert "does not trust this cluster" in by_key(plan.warnings)[irsa_key(addon)]
    of_nodes = web_identity(live().outputs["oidc_provider"], ("kube-system", "efs-csi-node-sa"))
    assert irsa_key(addon) not in by_key(plan_with(of_nodes, keys, live()).warnings)


def test_an_irsa_role_that_an_association_overrules_is_not_judged():
    addon = {"service_account_role_arn": ROLE, "pod_identity_association": [ASSOCIATION]}
    assert errors_with(policy(statement(PODS, *BOTH)), SMALL | {"addons": {EBS_CSI: addon}}) == {}


def test_a_plan_with_no_state_does_not_call_a_running_cluster_new():
    assert errors_with(OF_THE_OLD_CLUSTER, irsa() | {"adopted": {}}) == {}
    held = {"trust_policies": {ROLE: OF_THE_OLD_CLUSTER}, "clusters": [OURS]}
    assert attempt(account(held, **irsa()), **irsa()).errors == []


@pytest.mark.parametrize(("key", "keys", "pods"), POD_IDENTITY, ids=["workload", "add-on"])
class TestPodIdentity:
    def test_it_needs_both_actions(self, key, keys, pods):
        assert errors_with(policy(statement(PODS, *BOTH)), keys) == {}
        assert "with sts:TagSession." in errors_with(policy(statement(PODS, BOTH[0])), keys)[key]
        denied = policy(statement(PODS, *BOTH), statement("*", BOTH[1], Effect="Deny"))
        assert "with sts:TagSession." in errors_with(denied, keys)[key]
        assert "does not trust pods.eks" in errors_with(trust.instances(PLACE), keys)[key]

    def test_its_conditions_must_allow_these_pods(self, key, keys, pods):
        assert errors_with(trust.pod_identity(PLACE, "demo-dev", *pods), keys) == {}
        for other in (("old", *pods), ("demo-dev", "other", pods[1]), ("demo-dev", pods[0], "x")):
            assert "trust these pods" in errors_with(trust.pod_identity(PLACE, *other), keys)[key]

    def test_a_role_that_the_pods_have_is_not_judged_again(self, key, keys, pods):
        assert errors_with(OF_THE_OLD_CLUSTER, keys, planned(**keys)) == {}


def test_an_irsa_role_that_the_addon_has_is_not_judged_again():
    assert errors_with(OF_THE_OLD_CLUSTER, irsa(), planned(**irsa())) == {}


def test_an_association_with_no_session_tags_needs_no_right_to_tag():
    state = deepcopy(planned(**SMALL | WORKLOAD))
    changes = {"roleArn": f"{ROLE}-earlier", "disableSessionTags": True}
    state.one("PodIdentityAssociation").outputs.update(changes)
    assert errors_with(policy(statement(PODS, BOTH[0])), SMALL | WORKLOAD, state) == {}
