"""The audit that ends every test's sandbox, and a life that gives it the rarer calls."""

import pytest

from energon.automation.checkup.before.rights import actions_in, actions_table
from energon.sandbox import Sandbox
from tests.deployer import action_for
from tests.egress import authority
from tests.helpers import BASE, DEPLOYER, SSO, account
from tests.life.stack import Stack, write_project

pytestmark = pytest.mark.sandbox

IAM = "arn:aws:iam::aws:policy"
EVERYTHING = (
    BASE
    | SSO
    | {
        "ssh": {"generate_key": True, "cidr_blocks": ["10.0.0.0/24"]},
        "self_managed_node_groups": {"own": {}},
        "fargate_profiles": {"jobs": {"selectors": [{"namespace": "jobs"}]}},
        "remote_network_config": {"remote_node_networks": {"cidrs": ["172.16.0.0/18"]}},
        "hybrid_node_role": {
            "enable_ira": True,
            "ira_trust_anchor_x509_certificate_data": authority("anchor").pem,
        },
        "pod_identities": {"app": {"namespace": "app", "service_account": "app"}},
        "cluster_admins": [DEPLOYER],
        "tags": {"dropped": "later"},
    }
)
EDITS = {
    "tags": {"added": "now"},
    "ssh": {"generate_key": True, "cidr_blocks": ["10.0.1.0/24"]},
    "iam_role_permissions_boundary": f"{IAM}/PowerUserAccess",
    "cloudwatch_log_group_retention_in_days": 731,
    "efs_throughput_mode": "provisioned",
    "efs_provisioned_throughput_in_mibps": 10,
    "kms_key_administrators": [DEPLOYER],
    "endpoint_public_access": True,
    "endpoint_public_access_cidrs": ["203.0.113.0/24"],
}


def test_a_sandbox_fails_on_a_programs_call_that_the_deployer_may_not_make(tmp_path):
    script = "import boto3; boto3.client('iam').list_users()"
    with (
        pytest.raises(AssertionError, match=r"allows: iam:ListUsers$"),
        Sandbox(write_project(tmp_path, dev=BASE)) as sandbox,
    ):
        stack = Stack(sandbox)
        stack.run("python", "-c", script)
        stack.client("iam").list_groups()
        assert [use.operation for use in stack.aws.uses()] == ["ListUsers", "ListGroups"]
        assert stack.aws.calls() == []


@pytest.mark.soak
def test_the_deployer_can_create_edit_inspect_and_destroy_every_kind_of_resource(tmp_path):
    with Sandbox(write_project(tmp_path, dev=EVERYTHING), account(**EVERYTHING | EDITS)) as sandbox:
        stack = Stack(sandbox)
        stack.up()
        stack.configure(EVERYTHING | EDITS)
        stack.up()
        stack.run("energon", "drift", "dev")
        stack.run("energon", "doctor", "dev")
        stack.run("energon", "destroy", "dev", "--yes")

        columns = ("create", "update", "delete")
        known = {each for row in actions_table().values() for each in actions_in(row, *columns)}
        assert {action_for(*call) for call in stack.aws.calls()} - known == set()

        made = {(use.service, use.operation) for use in stack.aws.uses()}
        assert made >= {
            ("route53", "ListResourceRecordSets"),
            ("rolesanywhere", "CreateTrustAnchor"),
            ("ec2", "ImportKeyPair"),
            ("eks", "DeleteFargateProfile"),
            ("iam", "UntagRole"),
            ("efs", "UpdateFileSystem"),
        }
