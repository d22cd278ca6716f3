"""Edits to live node groups, on the real engine and provider."""

from contextlib import ExitStack

import pytest

from energon.sandbox import Sandbox
from tests.helpers import BARE, BASE, account
from tests.life.stack import Stack, write_project

pytestmark = [pytest.mark.sandbox, pytest.mark.soak]

PIN, NEWEST = "1.35.0-20260901", "1.35.2-20261201"
APPS = {"selectors": [{"namespace": "apps"}]}


class Edited(Stack):
    """A stack whose edits add up."""

    def __init__(self, sandbox, keys):
        super().__init__(sandbox)
        self.keys = keys
        self.up()

    def edit(self, **keys):
        self.keys |= keys
        self.configure(self.keys)
        return self.up().stdout

    def refusal_of(self, **keys):
        self.configure(self.keys | keys)
        return " ".join(self.refusal().split())

    def group(self, key):
        eks, cluster = self.client("eks"), {"clusterName": self.keys["cluster_custom_name"]}
        (name,) = (n for n in eks.list_nodegroups(**cluster)["nodegroups"] if n.startswith(key))
        return eks.describe_nodegroup(**cluster, nodegroupName=name)["nodegroup"]

    def scale(self, key, size):
        name = self.group(key)["resources"]["autoScalingGroups"][0]["name"]
        scaling = self.client("autoscaling")
        scaling.set_desired_capacity(AutoScalingGroupName=name, DesiredCapacity=size)

    def size(self, key):
        return self.group(key)["scalingConfig"]["desiredSize"]


@pytest.fixture
def deploy(tmp_path):
    def deployed(**own):
        keys = BASE | BARE | own
        sandbox = Sandbox(write_project(tmp_path, dev=keys), account(**keys))
        return Edited(cleanup.enter_context(sandbox), keys)

    with ExitStack() as cleanup:
        yield deployed


def test_a_pin_a_size_and_a_hold_survive_edits(deploy):
    pinned = {"ami_release_version": PIN, "enable_monitoring": True}
    stack = deploy(
        eks_version="1.35", eks_managed_node_groups={"work": pinned}, ssh={"generate_key": True}
    )
    stack.scale("work", 3)
    stack.scale("main", 5)

    # A new template replaces the pinned group.
    stack.edit(tags={"team": "blue"})
    assert (stack.group("work")["releaseVersion"], stack.size("work")) == (PIN, 3)

    # The roll recorded five nodes in the state, so the provider sees no change in this edit.
    stack.scale("main", 6)
    printed = stack.edit(eks_main_nodes_desired_size=5, eks_managed_node_groups={"work": {}})
    assert "is the size that Pulumi's state records" in printed
    assert stack.group("work")["releaseVersion"] == NEWEST
    stack.pulumi("up", "--yes", "--skip-preview", "--refresh")
    assert stack.size("main") == 5

    held = {"work": {"kubernetes_version": "1.35", "labels": {"team": "blue"}}}
    stack.edit(eks_version="1.36", eks_managed_node_groups=held)
    assert "changes the group's tags." in stack.refusal_of(tags={"team": "red"})
    assert stack.group("work")["version"] == "1.35"

    stack.edit(tags={"team": "red"}, eks_managed_node_groups={"work": {}})
    assert stack.group("work")["version"] == "1.36"
    assert stack.changes() == []


def test_a_failed_roll_is_reported_and_a_refresh_repeats_it(deploy):
    stack = deploy()
    # The template's new version, its new default, and then the roll.
    stack.aws.fail_call(3)
    stack.configure(stack.keys | {"node_pre_bootstrap_script": "true"})
    assert "UpdateNodegroupVersion was told to fail" in stack.up(check=False).stdout
    assert "after a failed roll" in stack.up().stdout
    stack.pulumi("up", "--yes", "--skip-preview", "--refresh")
    assert stack.group("main")["launchTemplate"]["version"] == "2"


def test_names_and_the_security_group_move_only_in_ways_that_aws_accepts(deploy):
    own = {"launch_template_name": "kept"}
    stack = deploy(
        iam_role_name="control",
        self_managed_node_groups={"a": own},
        fargate_profiles={"a": APPS | {"iam_role_name": "pods"}},
    )
    refusal = stack.refusal_of(
        self_managed_node_groups={"b": own},
        fargate_profiles={"b": APPS | {"iam_role_name": "pods"}},
    )
    assert "self_managed_node_groups.b.launch_template_name: kept would name" in refusal
    assert "fargate_profiles.b.iam_role_name: pods would name" in refusal
    refusal = stack.refusal_of(create_node_security_group=False)
    assert "self_managed_node_groups.a would still carry it" in refusal

    # Each way out that the refusals name.
    stack.edit(
        create_node_security_group=False,
        self_managed_node_groups={"b": {}},
        fargate_profiles={"b": APPS | {"name": "a", "iam_role_name": "pods"}},
    )
    stack.edit(create_node_security_group=True, self_managed_node_groups={"b": own})
    assert stack.changes() == []
