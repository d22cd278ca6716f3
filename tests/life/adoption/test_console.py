"""A bare cluster, as the console makes it: no key, no launch template and no security group.

The classes share one stack, and run in order.
"""

import pytest

from tests.life.adoption.foreign import NODE_POLICIES, Tool, trusting
from tests.life.adoption.life import Adoption, Ending, open_stack

pytestmark = pytest.mark.sandbox

COMMENT = "# The shop's own account."


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with open_stack(tmp_path_factory.mktemp("console"), "Shop_1") as stack:
        tool = Tool(stack, stack.cluster)
        role = tool.role("AmazonEKSClusterRole", trusting("eks"), "AmazonEKSClusterPolicy")
        nodes = tool.role("AmazonEKSNodeRole", trusting("ec2"), *NODE_POLICIES)
        network = {"endpointPublicAccess": True, "endpointPrivateAccess": True}
        tool.cluster(role, network, accessConfig={"authenticationMode": "API_AND_CONFIG_MAP"})
        for name in ("vpc-cni", "kube-proxy"):
            tool.addon(name)
        size = {"minSize": 1, "maxSize": 4, "desiredSize": 2}
        tool.group("Workers", nodes, instanceTypes=["t3.medium"], diskSize=20, scalingConfig=size)
        tool.addon("coredns")
        stack.file.write_text(f"{COMMENT}\n{stack.file.read_text()}")
        stack.left = []
        yield stack


def refusal(result, status):
    assert result.returncode == status, result.stdout + result.stderr
    return " ".join(result.stderr.split())


class TestBeforeAdoption:
    def test_an_unknown_cluster_is_refused_with_those_that_exist(self, stack):
        result = stack.run("energon", "adopt", "shop", "-s", stack.name, check=False)
        assert "no EKS cluster shop in us-east-1. It has Shop_1." in refusal(result, 2)

    def test_energons_keys_are_not_overwritten_unasked(self, stack):
        text = stack.file.read_text()
        with stack.editing() as keys:
            keys["eks_version"] = "1.33"
        assert "already sets eks_version" in refusal(stack.adopt("--yes", check=False), 3)
        assert stack.keys()["eks_version"] == "1.33"
        stack.file.write_text(text)

    def test_without_agreement_it_shows_the_report_and_writes_nothing(self, stack):
        text, result = stack.file.read_text(), stack.adopt(check=False)
        assert "pass --yes" in refusal(result, 3)
        assert "NodeGroup: Shop_1:Workers" in result.stdout
        assert "Remove adopted.kept.nodes-workers-template." in result.stdout
        assert (stack.file.read_text(), stack.resources()) == (text, [])

    def test_an_adoption_is_protected_and_can_be_undone(self, stack):
        calls, keys = stack.aws.calls(), stack.keys()
        stack.adopt("--yes")
        assert "protected" in stack.pulumi("destroy", "--yes", check=False).stdout
        stack.adopted_text = stack.file.read_text()
        stack.adopt("--undo")
        assert (stack.keys(), stack.resources(), stack.aws.calls()) == (keys, [], calls)

    def test_an_update_refuses_an_adoption_that_wrote_only_the_file(self, stack):
        """`TestAdoption` then runs this interrupted adoption again."""
        stack.file.write_text(stack.adopted_text)
        calls = stack.aws.calls()
        assert "Run `energon adopt Shop_1`" in " ".join(stack.up(check=False).stdout.split())
        assert stack.aws.calls() == calls


class TestAdoption(Adoption):
    def test_the_file_keeps_its_comment_and_the_cluster_gains_no_key(self, stack):
        assert COMMENT in stack.file.read_text()
        assert not stack.view().get("encryptionConfig")
        assert [each for each in stack.aws.inventory() if each.startswith("kms:")] == []

    def test_it_is_too_late_to_undo_or_repeat(self, stack):
        assert "has been updated" in refusal(stack.adopt("--undo", check=False), 3)
        assert "already been updated" in refusal(stack.adopt("--yes", check=False), 2)


class TestSteps:
    def test_a_group_is_resized_with_no_step_taken(self, stack):
        calls = len(stack.aws.calls())
        with stack.editing() as keys:
            keys["eks_managed_node_groups"]["Workers"]["max_size"] = 6
        stack.up()
        assert stack.members("nodegroup")["Workers"]["scalingConfig"]["maxSize"] == 6
        asked = {call.operation for call in stack.aws.calls()[calls:]}
        assert asked - {"CreateOrUpdateTags"} == {"UpdateNodegroupConfig"}

    def test_a_key_that_a_kept_entry_blocks_is_refused_until_the_entry_goes(self, stack):
        with stack.editing() as keys:
            keys["eks_managed_node_groups"]["Workers"]["disk_size"] = 50
        assert "adopted.kept.nodes-workers-template" in stack.up(check=False).stdout
        with stack.editing() as keys:
            del keys["adopted"]["kept"]["nodes-workers-template"]
        stack.up()
        (group,) = stack.members("nodegroup").values()
        (template,) = stack.client("ec2").describe_launch_template_versions(
            LaunchTemplateId=group["launchTemplate"]["id"]
        )["LaunchTemplateVersions"]
        assert template["LaunchTemplateData"]["BlockDeviceMappings"][0]["Ebs"]["VolumeSize"] == 50

    def test_every_other_step_leads_to_energons_defaults(self, stack):
        stack.take_steps(but=["enable_argocd"])  # test_energon_kube.py covers Argo CD.
        stack.up()
        assert stack.view()["encryptionConfig"]
        assert stack.kubectl("get", "nodepools")["items"]
        assert stack.changes() == []


class TestEnding(Ending):
    pass
