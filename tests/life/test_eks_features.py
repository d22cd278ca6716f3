"""An identity provider, capabilities, a target role and the control plane's settings, from their
creation through edits to their removal, on the real engine and AWS provider."""

import json
import re
import shlex

import pytest

from tests.eks_features import ACK, ANN, BOB, CHAINED, KRO, OKTA, TARGET, argocd
from tests.helpers import BARE, BASE, account
from tests.life.stack import deployed

pytestmark = pytest.mark.sandbox

NAME = BASE["cluster_custom_name"]
IN_CLUSTER = {"clusterName": NAME}
POLICY = "arn:aws:iam::aws:policy/CloudWatchAgentServerPolicy"
PLAIN = BASE | BARE | {"compute_config": {"enabled": True}, "eks_version": "1.35"}
FIRST = PLAIN | {
    "control_plane_scaling_config": {"tier": "tier-xl"},
    "openid_connect_audiences": ["vault"],
    "iam_role_additional_policies": [POLICY],
    "node_iam_role_additional_policies": [POLICY],
    "enable_auto_mode_custom_tags": True,
    "identity_providers": {"okta": OKTA | {"group_roles": {"sre": "cluster-admin", "web": "view"}}},
    "pod_identities": {"reports": CHAINED},
    "capabilities": {"ack": ACK, "kro": KRO, "cd": argocd(network_access={"vpce_ids": ["vpce-1"]})},
}
EDITED = FIRST | {
    "eks_version": "1.36",
    "force_update_version": True,
    "control_plane_scaling_config": {"tier": "standard"},
    "openid_connect_audiences": ["other"],
    "identity_providers": {"sso": OKTA | {"group_roles": {"web": "edit"}}},
    "pod_identities": {"reports": CHAINED | {"target_role_arn": f"{TARGET}-2"}},
    "capabilities": {"composer": KRO, "cd": argocd(ANN, BOB)},
}
REDUCED = PLAIN | {
    "eks_version": "1.36",
    "pod_identities": {"reports": CHAINED | {"target_role_arn": None}},
    "capabilities": {"cd": argocd(BOB)},
}


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with deployed(tmp_path_factory.mktemp("features"), FIRST, account(**PLAIN)) as stack:
        yield stack


def held(stack):
    """What EKS and IAM hold of each feature."""
    eks, iam = stack.client("eks"), stack.client("iam")
    cluster = eks.describe_cluster(name=NAME)["cluster"]
    (oidc,) = iam.list_open_id_connect_providers()["OpenIDConnectProviderList"]
    audiences = iam.get_open_id_connect_provider(OpenIDConnectProviderArn=oidc["Arn"])
    (pod,) = eks.list_pod_identity_associations(**IN_CLUSTER)["associations"]
    pod = eks.describe_pod_identity_association(**IN_CLUSTER, associationId=pod["associationId"])
    cd = eks.describe_capability(**IN_CLUSTER, capabilityName="cd")["capability"]["configuration"]
    providers = eks.list_identity_provider_configs(**IN_CLUSTER)["identityProviderConfigs"]
    capabilities = eks.list_capabilities(**IN_CLUSTER)["capabilities"]
    edit = KRO["policy_associations"]["edit"]["policy_arn"]
    editors = eks.list_access_entries(**IN_CLUSTER, associatedPolicyArn=edit)["accessEntries"]
    return {
        "cluster": (cluster["version"], cluster["controlPlaneScalingConfig"]["tier"]),
        "audiences": set(audiences["ClientIDList"]) - {"sts.amazonaws.com"},
        "providers": [each["name"] for each in providers],
        "target": pod["association"].get("targetRoleArn"),
        "capabilities": {each["capabilityName"] for each in capabilities},
        "editors": len(editors),
        "admins": cd["argoCd"]["rbacRoleMappings"][0]["identities"],
        "endpoints": cd["argoCd"]["networkAccess"]["vpceIds"],
    }


def test_they_are_created_and_stay_settled(stack):
    assert held(stack) == {
        "cluster": ("1.35", "tier-xl"),
        "audiences": {"vault"},
        "providers": ["okta"],
        "target": TARGET,
        "capabilities": {"ack", "kro", "cd"},
        "editors": 1,
        "admins": [ANN],
        "endpoints": ["vpce-1"],
    }
    outputs = stack.outputs()
    assert outputs["pod_identity_targets"]["reports"]["external_id"].endswith("/reports/reports")
    assert outputs["capabilities"]["cd"]["argocd_server_url"].startswith("https://")
    kinds = {line.split(":")[1] for line in stack.aws.inventory()}
    assert {"capability", "identityproviderconfig"} <= kinds
    stack.pulumi("refresh", "--yes", "--skip-preview")
    assert stack.changes() == []


def test_one_update_edits_and_replaces_them_beside_an_upgrade(stack):
    stack.configure(EDITED)
    stack.up()
    assert held(stack) == {
        "cluster": ("1.36", "standard"),
        "audiences": {"other"},
        "providers": ["sso"],
        "target": f"{TARGET}-2",
        "capabilities": {"composer", "cd"},
        "editors": 1,
        "admins": [ANN, BOB],
        "endpoints": [],
    }
    binding = stack.kubectl("get", "clusterrolebinding", "energon-oidc-edit")
    assert [each["name"] for each in binding["subjects"]] == ["okta:web"]
    assert stack.changes() == []


def test_they_are_removed_after_the_steps_that_the_refusals_give(stack):
    stack.configure(REDUCED)
    refusal = stack.up(check=False)
    commands = set(re.findall(r"`aws eks (.*?)`", refusal.stdout + refusal.stderr))
    assert refusal.returncode
    assert len(commands) == 2
    for operation, *words in map(shlex.split, commands):
        options = {
            re.sub(r"-(\w)", lambda letter: letter[1].upper(), option[2:]): value
            for option, value in zip(words[::2], words[1::2], strict=True)
            if option != "--region"
        }
        if "configuration" in options:
            options["configuration"] = json.loads(options["configuration"])
        getattr(stack.client("eks"), operation.replace("-", "_"))(**options)
    stack.pulumi("refresh", "--yes", "--skip-preview")
    stack.up()
    assert held(stack) == {
        "cluster": ("1.36", "standard"),
        "audiences": set(),
        "providers": [],
        "target": None,
        "capabilities": {"cd"},
        "editors": 0,
        "admins": [BOB],
        "endpoints": [],
    }


def test_a_teardown_deletes_the_capability_and_then_the_auto_mode_cluster(stack):
    stack.run("energon", "destroy", "dev", "--yes")
    assert stack.aws.inventory() == []
