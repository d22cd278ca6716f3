"""Admins and pods keep working credentials through edits, on the real engine and provider."""

import json
import shlex

import pytest

from energon.offline.stand_ins import place_of
from energon.policies import trust
from energon.sandbox import Sandbox
from tests.helpers import BARE, BASE, DEPLOYER
from tests.life.stack import Stack, write_project

pytestmark = pytest.mark.sandbox

OTHER_ROLE = "arn:aws:iam::999999999999:role/pipeline"
FIRST = BASE | BARE | {"domain_name": None, "cluster_admins": [DEPLOYER]}
NO_PATIENCE = """
import energon.components.foundation.kubernetes
energon.components.foundation.kubernetes._FIRST_CONTACT_SECONDS = 0
"""
# The CNI has the only service account role here, so every change of trust is to its role.
KEYS = FIRST | {"addons": {"aws-ebs-csi-driver": {"enabled": False}}}
CLUSTER = {"clusterName": BASE["cluster_custom_name"]}


def working_ways(stack):
    """The ways by which a pod of the CNI could get its role now."""
    eks, iam = stack.client("eks"), stack.client("iam")
    cni = eks.describe_addon(**CLUSTER, addonName="vpc-cni")["addon"]
    (role,) = (role for role in iam.list_roles()["Roles"] if "vpc-cni" in role["RoleName"])
    trusted = [each["Principal"] for each in role["AssumeRolePolicyDocument"]["Statement"]]
    providers = iam.list_open_id_connect_providers()["OpenIDConnectProviderList"]
    works = {
        "Pod Identity": {"Service": "pods.eks.amazonaws.com"} in trusted
        and cni.get("podIdentityAssociations")
        and "eks-pod-identity-agent" in eks.list_addons(**CLUSTER)["addons"],
        "IRSA": any({"Federated": provider["Arn"]} in trusted for provider in providers)
        and cni.get("serviceAccountRoleArn") == role["Arn"],
    }
    return {way for way, is_working in works.items() if is_working}


def command(printed, start):
    return shlex.split(printed[printed.index(f"`{start}") :].split("`")[1])


def edit(stack, **keys):
    """What one update prints, and its changes to IAM and EKS in order."""
    stack.configure(KEYS | keys)
    before = len(stack.aws.calls())
    printed = stack.up().stdout
    calls = [call for call in stack.aws.calls()[before:] if call.service in ("iam", "eks")]
    stack.assert_settled()
    return printed, [call.operation for call in calls]


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    """One stack for the tests in turn. EKS lets each new admin in only at the fourth try."""
    project = write_project(tmp_path_factory.mktemp("credentials"), dev=FIRST)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ENERGON_SANDBOX_EARLY_LOGINS", "3")
        with Sandbox(project) as sandbox:
            patch.undo()
            yield Stack(sandbox)


def test_updates_wait_until_a_new_admin_is_let_in(stack):
    """EKS answers before an access entry works, and the Kubernetes provider tries only once."""
    program = stack.sandbox.workdir / "__main__.py"
    text = program.read_text()
    program.write_text(NO_PATIENCE + text)
    assert stack.up(check=False).returncode
    program.write_text(text)
    assert "answered 401 Unauthorized. Check that cluster_admins" in stack.printed
    assert not [each for each in stack.resources() if "kubernetes:" in each["type"]]

    stack.up()
    assert stack.kubectl("get", "storageclass", "gp3")["reclaimPolicy"] == "Retain"

    new_admin = {
        "cluster_admins": [DEPLOYER, OTHER_ROLE],
        "kubeconfig_role_arn": OTHER_ROLE,
        "eks_gp3_reclaim_policy": "Delete",
    }
    stack.configure(FIRST | new_admin)
    stack.up()
    assert stack.kubectl("get", "storageclass", "gp3")["reclaimPolicy"] == "Delete"
    assert stack.changes() == []


def test_the_cni_has_a_working_role_all_the_way_to_irsa_and_back(stack):
    stack.configure(KEYS)
    stack.up()
    assert working_ways(stack) == {"Pod Identity"}

    printed, calls = edit(stack, enable_eks_pod_identities=False)
    assert calls == ["UpdateAssumeRolePolicy"]
    assert working_ways(stack) == {"Pod Identity"}

    # The warning's own command finishes the move.
    words = command(printed, "aws eks update-addon")
    given = dict(zip(words[3::2], words[4::2], strict=True))
    assert given["--pod-identity-associations"] == "[]"
    stack.client("eks").update_addon(
        clusterName=given["--cluster-name"],
        addonName=given["--addon-name"],
        serviceAccountRoleArn=given["--service-account-role-arn"],
        podIdentityAssociations=[],
    )
    stack.pulumi("refresh", "--yes", "--skip-preview")
    assert working_ways(stack) == {"IRSA"}
    printed, calls = edit(stack, enable_eks_pod_identities=False)
    assert calls == ["UpdateAssumeRolePolicy", "DeleteAddon"]
    assert "update-addon" not in printed
    assert working_ways(stack) == {"IRSA"}

    _, calls = edit(stack)
    assert (sorted(calls[:2]), calls[2:]) == (
        ["CreateAddon", "UpdateAssumeRolePolicy"],
        ["UpdateAddon"],
    )
    assert working_ways(stack) == {"Pod Identity", "IRSA"}


@pytest.mark.soak
def test_a_renamed_workload_and_an_own_role_take_nothing_from_running_pods(tmp_path):
    reports = {"namespace": "reports", "service_account": "reports"}
    project = write_project(tmp_path, dev=KEYS | {"pod_identities": {"old": reports}})
    with Sandbox(project) as sandbox:
        stack = Stack(sandbox)
        stack.up()
        iam = stack.client("iam")
        trusted = trust.pod_identity(
            place_of("123456789012", "us-east-1"), "demo-dev", "kube-system", "aws-node"
        )
        own = iam.create_role(RoleName="own", AssumeRolePolicyDocument=json.dumps(trusted))["Role"]
        association = {"role_arn": own["Arn"], "service_account": "aws-node"}
        keys = {
            "pod_identities": {"new": reports},
            "addons": KEYS["addons"] | {"vpc-cni": {"pod_identity_association": [association]}},
        }
        printed, calls = edit(stack, **keys)
        assert calls == ["UpdateAddon"]

        stack.run(*command(printed, "pulumi destroy"), "--yes", "--stack", stack.name)
        assert not [role for role in iam.list_roles()["Roles"] if "vpc-cni" in role["RoleName"]]
        assert stack.changes() == []
