"""The edges of the graph. Each is also the order of destruction, backwards."""

import pytest

from energon.testing import is_slow
from tests.helpers import BARE, planned, shipped

BEFORE_COMPUTE = ("vpc-cni", "kube-proxy", "eks-pod-identity-agent")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("LogGroup", "cluster"), ("Cluster", "")),
        (("RolePolicyAttachment", "AmazonEKSClusterPolicy"), ("Cluster", "")),
        (("RolePolicyAttachment", "AmazonEKS_CNI_Policy"), ("Addon", "vpc-cni")),
        *((("Addon", name), ("NodeGroup", "")) for name in BEFORE_COMPUTE),
        (("RolePolicyAttachment", "nodes-main/AmazonEKSWorkerNodePolicy"), ("NodeGroup", "")),
        (("NodeGroup", ""), ("Addon", "coredns")),
        (("Addon", "coredns"), ("Release", "/karpenter")),
        (("Release", "karpenter-crd"), ("Release", "/karpenter")),
        (("PodIdentityAssociation", "/karpenter"), ("Release", "/karpenter")),
        (("RolePolicy", "karpenter"), ("Release", "/karpenter")),
        (("QueuePolicy", "karpenter"), ("Release", "/karpenter")),
        (("AccessEntry", "karpenter"), ("Release", "/karpenter")),
        (("InstanceProfile", "karpenter"), ("Release", "/karpenter")),
        (("Release", "/karpenter"), ("EC2NodeClass", "default")),
        (("EC2NodeClass", "default"), ("NodePool", "default")),
        (("Addon", "aws-ebs-csi-driver"), ("NodePool", "default")),
        (("NodePool", "default"), ("Application", "platform")),
        (("Addon", "observability"), ("Application", "platform")),
        (("Addon", "vpc-cni"), ("ENIConfig", "us-east-1a")),
        (("ENIConfig", "us-east-1c"), ("NodeGroup", "")),
        (("LogGroup", "application"), ("Addon", "observability")),
        (("MountTarget", "us-east-1a"), ("StorageClass", "efs-sc")),
        (("Addon", "external-dns"), ("Release", "argo-cd")),
        (("RolePolicy", "load-balancer"), ("Release", "load-balancer-controller")),
        (("Release", "load-balancer-controller"), ("Release", "argo-cd")),
        (("SecurityGroup", "argocd"), ("Release", "argo-cd")),
        (("Release", "argo-cd"), ("Application", "platform")),
        (("Key", "s3"), ("Bucket", "main")),
        (("Secret", "okta"), ("Release", "argo-cd")),
    ],
    ids=str,
)
def test_the_first_is_ready_before_the_second(first, second):
    plan = shipped("dev")
    assert plan.one(*first) in plan.before(plan.one(*second))


def test_a_controller_waits_only_for_what_it_needs():
    plan = shipped("dev")
    addons = {each.inputs["addonName"]: each for each in plan.all("Addon")}
    for chart, more in (("/karpenter", ()), ("argo-cd", ["external-dns"])):
        before = plan.before(plan.one("Release", chart))
        needed = {name for name, addon in addons.items() if addon in before}
        assert needed == {*BEFORE_COMPUTE, "coredns", *more}
    karpenter = {*plan.all("NodePool"), plan.one("Release", "/karpenter")}
    assert not karpenter & plan.before(plan.one("Release", "argo-cd"))


def test_a_controller_waits_for_whatever_energon_cannot_judge():
    plan = planned(addons={"metrics-server": {}}, argocd_values={"server": {"replicas": 2}})
    assert plan.one("Addon", "metrics-server") in plan.before(plan.one("Release", "/karpenter"))
    assert {*plan.all("Addon"), plan.one("NodePool")} <= plan.before(plan.one("Release", "argo-cd"))


@pytest.mark.parametrize("stack", ["dev", "prod"])
def test_no_path_has_more_than_six_slow_steps(stack):
    assert max(shipped(stack).chain_lengths(is_slow).values()) == 6


def test_nodes_wait_for_the_rules_of_their_security_groups():
    plan = shipped("dev")
    rules = [r for r in plan.resources if r.kind.endswith("gressRule") and "security" in r.name]
    rules = [rule for rule in rules if "argocd" not in rule.name]
    assert len(rules) > 10
    assert set(rules) <= plan.before(plan.one("NodeGroup"))


def test_everything_in_kubernetes_waits_for_the_rule_that_opens_the_endpoint():
    plan = shipped("dev")
    rule = plan.one("SecurityGroupIngressRule", "cluster/tcp-443-from-10.42.0.0/16")
    inside = [each for each in plan.resources if each.type.startswith("kubernetes:")]
    assert inside
    assert all(rule.urn in each.depends_on for each in inside)


def test_iam_keys_and_queues_are_built_while_the_control_plane_is():
    plan = shipped("dev")
    for kind in (
        "Role",
        "RolePolicy",
        "InstanceProfile",
        "Key",
        "Queue",
        "EventRule",
        "Bucket",
        "MountTarget",
    ):
        assert plan.all(kind)
        for resource in plan.all(kind):
            assert plan.one("Cluster") not in plan.before(resource), resource.name


def test_karpenters_crds_need_only_the_control_plane():
    plan = shipped("dev")
    slow = filter(is_slow, plan.before(plan.one("Release", "karpenter-crd")))
    assert [each.kind for each in slow] == ["Cluster"]


def test_before_compute_moves_an_addon_without_replacing_it():
    plan = planned(addons={"kube-proxy": {"before_compute": False}}, **BARE)
    assert plan.one("NodeGroup") in plan.before(plan.one("Addon", "kube-proxy"))
    assert plan.one("Addon", "kube-proxy").urn == shipped("dev").one("Addon", "kube-proxy").urn
