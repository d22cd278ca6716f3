"""Edits to a stack that holds data, under plain `pulumi up` and under a rollout."""

import json

import pytest

from energon.sandbox import Sandbox
from tests.helpers import BARE, BASE, DEPLOYER, account
from tests.life.stack import Stack, flags_asked_for, write_project
from tests.life.stored_data import APPLICATIONS, StoredData, entries_asked_for

pytestmark = pytest.mark.sandbox

SHOP = {"repository": "https://github.com/example/shop.git", "path": "shop"}
KEYS = BASE | BARE | {"enable_efs": True, "enable_buckets": True, "enable_argocd": True}
KEYS |= {"argocd_ingress_enabled": False, "iam_role_name": "team-cluster"}
KEYS |= {"argocd_applications": {"shop": SHOP}, "efs_availability_zone_name": "us-east-1a"}


class Live:
    """One stack for the module. Each test leaves it deployed with `keys`, for the next."""

    def __init__(self, stack):
        self.stack, self.keys = stack, KEYS | {"deletion_protection": True}
        self.apply()
        self.data = StoredData(stack)

    def write(self, **edit):
        self.stack.configure(self.keys | edit)

    def apply(self, allow_data_loss=(), **edit):
        self.keys = self.keys | edit
        self.write(allow_data_loss=list(allow_data_loss))
        return self.stack.up().stdout

    def refusal(self, *command, **edit):
        self.write(**edit)
        return self.stack.refusal(*command or ["preview"])

    def patch(self, name, changes, *options):
        target = ("application", name, "--namespace", "argocd", "--type", "merge")
        self.stack.run("kubectl", "patch", *target, "--patch", json.dumps(changes), *options)

    def applications(self):
        listing = json.loads(self.stack.run("kubectl", "get", "--raw", APPLICATIONS).stdout)
        return {each["metadata"]["name"]: each["spec"] for each in listing["items"]}

    def file_system(self):
        (described,) = self.stack.client("efs").describe_file_systems()["FileSystems"]
        return described


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    folder = write_project(tmp_path_factory.mktemp("data"), dev=KEYS)
    with Sandbox(folder, account(**KEYS)) as sandbox:
        yield Live(Stack(sandbox))


def test_protection_is_lifted_in_an_update_of_its_own(live):
    edit = {"deletion_protection": False, "efs_availability_zone_name": "us-east-1b"}
    said = live.refusal("up", "--yes", "--skip-preview", **edit, allow_data_loss=["efs"])
    assert "efs_availability_zone_name: This change would replace the file system" in said
    assert "in an update of its own" in said

    rolled = live.stack.run("energon", "rollout", "dev", "--yes", check=False)
    assert (rolled.returncode, "replace main-efs" in rolled.stderr) == (3, True)
    live.apply(deletion_protection=False)
    live.data.assert_whole()


def test_every_loss_is_refused_at_preview_by_its_key(live):
    edit = {
        "enable_buckets": False,
        "enable_efs": False,
        "cloudwatch_log_group_class": "INFREQUENT_ACCESS",
        "argocd_applications": {},
    }
    said = live.refusal(**edit)
    assert "(4 problems)" in said
    for key in [*list(edit)[:3], "argocd_applications.shop"]:
        assert f"- {key}: This change would delete" in said
    assert "could not look" not in said
    assert entries_asked_for(said) == ["efs", "buckets", "logs", "argocd_applications.shop"]

    said = live.refusal(cluster_custom_name="renamed")
    assert "holds the claim to the EBS volume" in said
    # No line would let this edit through, so none is offered.
    said = live.refusal(service_ipv4_cidr="10.222.0.0/16")
    assert ("That replaces the cluster" in said, entries_asked_for(said)) == (True, None)
    assert "older logs" in live.refusal(cloudwatch_log_group_retention_in_days=7)
    live.data.assert_whole()


def test_a_renamed_application_keeps_its_workloads_and_an_edit_in_argo_cd_is_overruled(live):
    live.patch("shop", {"status": {"sourceType": "Helm"}})
    live.data.fill()
    # No log is as old as this.
    live.apply(argocd_applications={"store": SHOP}, cloudwatch_log_group_retention_in_days=30)
    live.data.assert_whole()
    (spec,) = live.applications().values()
    assert list(live.applications()) == ["store"]
    assert (spec["destination"]["namespace"], spec["source"]["helm"]) == (
        "shop",
        {"releaseName": "shop"},
    )
    assert live.stack.changes() == []

    by_hand = {"spec": {"source": {"targetRevision": "hotfix"}}}
    live.patch("store", by_hand, "--field-manager", "argocd-server")
    live.apply(argocd_applications={"store": SHOP | {"revision": "v2"}})
    assert live.applications()["store"]["source"]["targetRevision"] == "v2"


def test_a_deleted_choices_parameter_is_written_again_as_it_was(live):
    ssm, name = live.stack.client("ssm"), "/energon/demo-dev/choices"
    choices = ssm.get_parameter(Name=name)["Parameter"]["Value"]
    ssm.delete_parameter(Name=name)
    live.write()
    before = len(live.stack.aws.calls())
    said = live.stack.pulumi("up", "--yes", "--skip-preview", "--refresh").stdout
    assert "has lost the SSM parameter" in said
    assert [call.operation for call in live.stack.aws.calls()[before:]] == ["PutParameter"]
    assert ssm.get_parameter(Name=name)["Parameter"]["Value"] == choices


INLINE = """
import sys
from pulumi import automation as auto
from energon import ClusterConfig, EnergonCluster
from energon.automation import rollout

program = lambda: EnergonCluster("main", ClusterConfig.from_stack()).export()
stack = auto.select_stack("dev", "energon", program, opts=auto.LocalWorkspaceOptions(work_dir="."))
(result,) = rollout([[stack]], allow=sys.argv[1:]).stacks
print(result.outcome, result.error, stack.workspace.env_vars)
"""


def test_a_rollout_asks_about_logs_and_applications_and_its_flags_are_enough(live):
    live.data.fill()
    live.keys |= {"cloudwatch_log_group_class": "INFREQUENT_ACCESS", "argocd_applications": {}}
    live.write()
    stopped = live.stack.run("energon", "rollout", "dev", "--yes", check=False)
    assert stopped.returncode == 3
    assert "Deletes the Argo CD application store and all that it deployed." in stopped.stderr
    assert "Replaces the log group cluster and all its logs, because its class" in stopped.stderr
    flags = flags_asked_for(stopped)
    live.data.assert_whole()

    live.stack.run("energon", "rollout", "dev", "--yes", *flags)
    live.data.assert_whole(but=["logs", "argocd_applications.store"])
    assert live.applications() == {}

    live.data.fill()
    live.keys |= {"cloudwatch_log_group_class": "STANDARD"}
    live.write()
    flag = "dev:main-control-plane/cluster"
    assert live.stack.run("python", "-c", INLINE, flag).stdout.split() == ["updated", "None", "{}"]


def test_a_renamed_cluster_keeps_its_file_system_and_gives_up_its_full_buckets(live):
    live.data.fill()
    said = live.refusal(cluster_custom_name="renamed")
    assert "(1 problem)" in said
    assert entries_asked_for(said) == ["buckets", "logs", "volumes"]
    # The new cluster must not make its creator an admin too, as the old one did.
    live.apply(entries_asked_for(said), cluster_custom_name="renamed", cluster_admins=[DEPLOYER])
    live.data.assert_whole(but=entries_asked_for(said))
    buckets = live.stack.client("s3").list_buckets()["Buckets"]
    assert [each["Name"].partition("-")[0] for each in buckets] == ["renamed", "renamed"]
    assert live.stack.changes() == []


def test_the_line_allows_the_loss_and_an_empty_store_needs_none(live):
    live.data.fill()
    first = live.file_system()
    # The provider itself sees no diff in a zone that is unset.
    live.apply(["efs", "buckets"], enable_buckets=False, efs_availability_zone_name=None)
    live.data.assert_whole(but=["efs", "buckets"])
    assert live.stack.client("s3").list_buckets()["Buckets"] == []
    second = live.file_system()
    assert second["FileSystemId"] != first["FileSystemId"]
    assert not second.get("AvailabilityZoneName")
    assert live.stack.changes() == []
    assert "efs has nothing left to allow" in live.stack.printed

    live.apply(enable_buckets=True, efs_encryption_enabled=False)
    assert live.file_system()["FileSystemId"] != second["FileSystemId"]
    assert live.file_system().get("KmsKeyId") != second["KmsKeyId"]
    assert live.stack.changes() == []
    live.apply(enable_buckets=False, enable_efs=False)
    assert live.stack.client("s3").list_buckets()["Buckets"] == []
    assert live.stack.client("efs").describe_file_systems()["FileSystems"] == []
