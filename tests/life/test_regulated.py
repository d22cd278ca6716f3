"""The whole life of examples/regulated, on the real engine, AWS provider and API server.

The tests share one stack, and run in order.
"""

import json
from base64 import b64decode, b64encode

import pytest
import yaml

from tests.egress import CA, variables
from tests.helpers import ROOT
from tests.life.stack import Stack, sandbox_for

pytestmark = pytest.mark.sandbox

FILE = yaml.safe_load((ROOT / "examples/regulated/Pulumi.prod.yaml").read_text())
EXAMPLE = {key.removeprefix("energon:"): value for key, value in FILE["config"].items()}
NAME, PROXY = EXAMPLE["cluster_custom_name"], EXAMPLE["proxy"]
TOKEN, ROTATED, PASSWORD = "canary-3c91d0", "canary-b27e45", "canary-7f3a68"
UPGRADED = EXAMPLE | {"eks_version": "1.36"}
AGENT, LOGS = "eks-pod-identity-agent", ("amazon-cloudwatch", "fluent-bit")
MORE_PARTS = {"self_managed_node_groups": {"own": {}}, "enable_secrets_store_csi": True}


class Regulated(Stack):
    def configure(self, keys):
        super().configure({key: value for key, value in keys.items() if value is not None})

    def store_token(self, token):
        self.store_secret(EXAMPLE["argocd_repositories"]["ledger"]["secret_name"], token)

    def get(self, kind, namespace, name):
        return self.kubectl("get", kind, "--namespace", namespace, name)

    def daemon(self, namespace, name):
        return self.get("daemonset", namespace, name)["spec"]["template"]["spec"]

    def env(self, *daemon):
        (container,) = self.daemon(*daemon)["containers"]
        found = variables(container["env"])
        for source in container.get("envFrom", []):
            found |= self.get("configmap", daemon[0], source["configMapRef"]["name"])["data"]
        return found

    def chart_values(self):
        return {
            each["chart"]["metadata"]["name"]: json.dumps(each["config"], ensure_ascii=False)
            for each in self.releases()
        }

    def main_group(self):
        eks = self.client("eks")
        (name,) = eks.list_nodegroups(clusterName=NAME)["nodegroups"]
        return eks.describe_nodegroup(clusterName=NAME, nodegroupName=name)["nodegroup"]

    def addon(self, name):
        return self.client("eks").describe_addon(clusterName=NAME, addonName=name)["addon"]

    def user_data(self):
        """That of each group's newest launch template, and of each pool."""
        ec2 = self.client("ec2")
        groups = [
            ec2.describe_launch_template_versions(
                LaunchTemplateId=each["LaunchTemplateId"], Versions=["$Latest"]
            )["LaunchTemplateVersions"][0]["LaunchTemplateData"].get("UserData", "")
            for each in ec2.describe_launch_templates()["LaunchTemplates"]
        ]
        pools = [each["spec"]["userData"] for each in self.kubectl("get", "ec2nodeclass")["items"]]
        return [*(b64decode(each).decode() for each in groups), *pools]

    def assert_keeps_secret(self, token):
        """`token` is in the repository's Secret, and no canary is anywhere else."""
        printed, secret = self.printed, self.get("secret", "argocd", "repository-ledger")
        self.printed = printed  # This call alone may print the token.
        assert b64decode(secret.pop("data")["password"]).decode() == token
        outputs = self.pulumi("stack", "output", "--json", "--show-secrets").stdout
        objects = self.kubectl("get", "configmaps,applications,appprojects", "-A")
        places = {
            "state": self.state_files(),
            "printed": printed,
            "outputs": outputs,
            "user data": str(self.user_data()),
            "chart values and other objects": json.dumps([self.releases(), objects, secret]),
        }
        assert "repository-ledger" in places["state"]
        assert PROXY["url"] in places["chart values and other objects"]
        for canary in (TOKEN, ROTATED, PASSWORD):
            for form in (canary, b64encode(canary.encode()).decode()):
                assert [place for place, text in places.items() if form in text] == []


@pytest.fixture(scope="module")
def stack():
    with sandbox_for("regulated") as sandbox:
        stack = Regulated(sandbox, "prod")
        stack.store_token(TOKEN)
        stack.up()
        yield stack


def test_it_comes_up_with_no_warning_and_settles(stack):
    assert "warning" not in stack.printed
    stack.assert_settled()
    assert "arn:aws:" not in json.dumps(stack.resources())


def test_the_data_is_under_the_users_keys_and_backed_up(stack):
    kms, efs, outputs = stack.client("kms"), stack.client("efs"), stack.outputs()
    own = {
        purpose: kms.describe_key(KeyId=alias)["KeyMetadata"]["Arn"]
        for purpose, alias in EXAMPLE["kms_keys"].items()
    }
    assert outputs["kms_key_arns"] == own | {"logs": EXAMPLE["cloudwatch_log_group_kms_key_id"]}
    cluster = stack.client("eks").describe_cluster(name=NAME)["cluster"]
    assert cluster["encryptionConfig"][0]["provider"]["keyArn"] == own["secrets"]
    (files,) = efs.describe_file_systems()["FileSystems"]
    assert files["KmsKeyId"] == own["efs"]
    backups = efs.describe_backup_policy(FileSystemId=files["FileSystemId"])["BackupPolicy"]
    assert backups["Status"] == "ENABLED"
    disks = stack.kubectl("get", "ec2nodeclass", "default")["spec"]["blockDeviceMappings"]
    assert [each["ebs"]["kmsKeyID"] for each in disks] == [own["ebs"]] * 2


def test_every_node_and_chart_gets_the_proxy_and_fips(stack):
    assert stack.main_group()["amiType"] == EXAMPLE["ami_type"]
    assert [PROXY["url"] in each for each in stack.user_data()] == [True, True]
    assert stack.env(*LOGS)["HTTP_PROXY"] == PROXY["url"]
    no_proxy, charts = stack.outputs()["no_proxy"].split(","), stack.chart_values()
    assert {"s3.us-gov-west-1.amazonaws.com", *PROXY["no_proxy"]} <= set(no_proxy)
    wanted = [PROXY["url"], *no_proxy]
    lacking = {name for name, values in charts.items() if any(x not in values for x in wanted)}
    assert lacking == {"karpenter-crd"}
    lacking = {name for name, values in charts.items() if "AWS_USE_FIPS_ENDPOINT" not in values}
    assert lacking == {"karpenter-crd", "argo-cd"}


def test_a_proxys_password_and_an_image_without_fips_are_refused(stack):
    calls, url = stack.aws.calls(), PROXY["url"].replace("//", f"//alice:{PASSWORD}@")
    stack.pulumi("config", "set", "--secret", "--path", "energon:proxy.url", url)
    as_secret = stack.up(check=False).stdout
    # An update would copy the plain config into Pulumi's history, before any program runs.
    stack.configure(EXAMPLE | {"proxy": {"url": url}})
    in_plain_text = stack.pulumi("preview", check=False).stdout
    for refusal in (as_secret, in_plain_text):
        assert "user data, which is not encrypted" in " ".join(refusal.split())

    stack.configure(EXAMPLE | {"ami_type": "AL2023_x86_64_STANDARD", "karpenter_node_pools": None})
    assert "is not a FIPS image" in " ".join(stack.up(check=False).stdout.split())
    assert stack.aws.calls() == calls
    stack.assert_keeps_secret(TOKEN)


def test_an_upgrade_keeps_the_image_type_and_the_patches(stack):
    image = stack.kubectl("get", "ec2nodeclass", "default")["spec"]["amiSelectorTerms"]
    stack.configure(UPGRADED)
    stack.up()
    group = stack.main_group()
    assert (group["version"], group["amiType"]) == ("1.36", EXAMPLE["ami_type"])
    assert stack.kubectl("get", "ec2nodeclass", "default")["spec"]["amiSelectorTerms"] != image
    assert stack.env(*LOGS)["HTTP_PROXY"] == PROXY["url"]
    assert stack.changes() == []


def test_an_edit_brings_certificates_another_proxy_and_a_new_token(stack):
    other, teams = "http://other.agency.example:8080", EXAMPLE["teams"]
    ((name, release),) = EXAMPLE["helm_releases"].items()
    stack.store_token(ROTATED)
    stack.configure(
        UPGRADED
        | MORE_PARTS
        | {"proxy": {"url": other}, "ca_certificates": [CA], "enable_eks_pod_identities": True}
        | {"teams": teams | {"claims": teams["claims"] | {"quota": {"pods": 7}}}}
        | {"helm_releases": {name: release | {"calls_out": True}}}
        | {"fips": False, "ami_type": "BOTTLEROCKET_x86_64"}
    )
    assert "repositories/ledger" in stack.pulumi("preview", "--diff").stdout
    stack.up()
    assert stack.get("resourcequota", "claims", "energon-team")["spec"]["hard"] == {"pods": "7"}
    assert [other in each for each in stack.user_data()] == [True] * 3
    assert stack.env(*LOGS)["HTTP_PROXY"] == other
    assert stack.daemon("kube-system", AGENT)["volumes"][0]["downwardAPI"]
    stack.assert_keeps_secret(ROTATED)


def test_a_patch_survives_an_update_of_its_addon(stack):
    eks, running = stack.client("eks"), stack.addon(AGENT)["addonVersion"]
    newer = running.replace(".0-", ".1-")
    assert newer != running
    update = eks.update_addon(
        clusterName=NAME, addonName=AGENT, addonVersion=newer, resolveConflicts="OVERWRITE"
    )
    eks.describe_update(name=NAME, addonName=AGENT, updateId=update["update"]["id"])
    assert stack.daemon("kube-system", AGENT)["containers"][0]["image"].endswith(newer)
    assert "HTTPS_PROXY" in stack.env("kube-system", AGENT)


def test_fips_returns_to_a_running_cluster_and_the_patches_go_with_the_proxy(stack):
    edit = {"proxy": None, "enable_eks_pod_identities": True, "deletion_protection": False}
    stack.configure(UPGRADED | MORE_PARTS | edit)
    stack.up()
    assert stack.main_group()["amiType"] == EXAMPLE["ami_type"]
    assert json.loads(stack.addon("aws-ebs-csi-driver")["configurationValues"])["fips"] is True
    assert list(stack.env("kube-system", AGENT)) == list(stack.env(*LOGS)) == ["AWS_REGION"]
    assert "volumes" not in stack.daemon("kube-system", AGENT)
    assert stack.changes() == []


def test_a_teardown_leaves_nothing_but_the_users_keys(stack):
    assert stack.aws.inventory()
    stack.run("energon", "destroy", "prod", "--yes")
    assert stack.resources() == stack.aws.inventory() == []
    for key in (*EXAMPLE["kms_keys"].values(), EXAMPLE["cloudwatch_log_group_kms_key_id"]):
        assert stack.client("kms").describe_key(KeyId=key)["KeyMetadata"]["KeyState"] == "Enabled"
