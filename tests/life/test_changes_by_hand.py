"""`energon drift` and `energon destroy` after changes behind Pulumi's back, on the real engine."""

import json

import pytest

from tests.helpers import BARE, BASE, SSO, account
from tests.life.controllers import NAME, Controllers
from tests.life.stack import deployed, eventually

pytestmark = pytest.mark.sandbox

KEYS = (
    BASE | BARE | SSO | {"argocd_ingress_enabled": False, "self_managed_node_groups": {"own": {}}}
)
KEYS |= dict.fromkeys(("enable_karpenter", "enable_argocd", "enable_buckets", "enable_efs"), True)
CANARY = "canary-51d0c9aa"
ADMIN = "arn:aws:iam::aws:policy/AdministratorAccess"


def open_port(stack, group, port, description):
    ranges = [{"CidrIp": "10.0.0.0/8", "Description": description}]
    rule = {"IpProtocol": "tcp", "FromPort": port, "ToPort": port, "IpRanges": ranges}
    stack.client("ec2").authorize_security_group_ingress(GroupId=group, IpPermissions=[rule])


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    """One stack for the tests in turn. The last of them destroys it."""
    with deployed(tmp_path_factory.mktemp("by-hand"), KEYS, account(**KEYS)) as stack:
        yield stack


def test_drift_shows_what_people_changed_and_not_what_controllers_did(stack):
    resources = stack.resources()

    def id_of(kind, name):
        (found,) = [r for r in resources if r["type"].endswith(kind) and r["urn"].endswith(name)]
        return found["id"]

    scaling, nodes = stack.client("autoscaling"), id_of(":SecurityGroup", "nodes")
    for group in scaling.describe_auto_scaling_groups()["AutoScalingGroups"]:
        assert group["DesiredCapacity"] != group["MaxSize"]
        scaling.set_desired_capacity(
            AutoScalingGroupName=group["AutoScalingGroupName"], DesiredCapacity=group["MaxSize"]
        )
    open_port(stack, nodes, 8080, "elbv2.k8s.aws/targetGroupBinding=shared")
    stack.kubectl("annotate", "nodepool", "default", "karpenter.sh/nodepool-hash=1")
    assert stack.run("energon", "drift", "dev").stdout == "Stack dev has no drift.\n"

    open_port(stack, nodes, 22, "debugging")
    iam, role = stack.client("iam"), id_of(":Role", "nodes-main")
    iam.attach_role_policy(RoleName=role, PolicyArn=ADMIN)
    stack.client("s3").delete_bucket_policy(Bucket=id_of(":Bucket", "main"))
    cluster, group = id_of(":NodeGroup", "").split(":")
    stack.client("eks").update_nodegroup_config(
        clusterName=cluster,
        nodegroupName=group,
        scalingConfig={"maxSize": 19},
        labels={"addOrUpdateLabels": {"token": CANARY}},
    )
    patch = ("patch", "--type", "merge", "--patch")
    stack.kubectl(*patch, '{"spec": {"weight": 7}}', "nodepool", "default")
    secret = json.dumps({"stringData": {"clientSecret": CANARY}})
    stack.kubectl(*patch, secret, "secret", "argocd-okta", "--namespace", "argocd")

    state, calls, stack.printed = stack.state_files(), stack.aws.calls(), ""
    result = stack.run("energon", "drift", "dev", "--json", check=False)
    assert result.returncode == 3
    assert (stack.state_files(), stack.aws.calls()) == (state, calls)
    assert CANARY not in stack.printed
    (report,) = json.loads(result.stdout)["stacks"]
    assert {
        each["type"].rpartition(":")[2]: each["deleted"]
        or [f"{one['property']}: {one['change']}" for one in each["differences"]]
        for each in report["resources"]
    } == {
        "BucketPolicy": True,
        "NodeGroup": ["labels.token: added", "scalingConfig.maxSize: 6 -> 19"],
        "NodePool": ["spec.weight: added"],
        "Role": [f"managedPolicyArns: added {ADMIN}"],
        "Secret": ["data: changed"],
        "SecurityGroup": ["ingress: added tcp 22-22 from 10.0.0.0/8"],
    }
    iam.detach_role_policy(RoleName=role, PolicyArn=ADMIN)


def test_a_stack_whose_cluster_is_gone_is_finished_off(stack):
    made, eks = Controllers(stack), stack.client("eks")
    made.instance(NAME)
    made.load_balancer(NAME)
    made.interface(NAME)
    logs = made.outputs("Bucket", "logs")["id"]
    stack.client("s3").put_object(Bucket=logs, Key="s3/first", Body=b"log")
    for group in eks.list_nodegroups(clusterName=NAME)["nodegroups"]:
        eks.delete_nodegroup(clusterName=NAME, nodegroupName=group)
    eventually(lambda: not eks.list_nodegroups(clusterName=NAME)["nodegroups"])
    eks.delete_cluster(name=NAME)
    eks.get_waiter("cluster_deleted").wait(name=NAME, WaiterConfig={"Delay": 1})

    result = stack.run("energon", "destroy", "dev", "--yes")
    assert f"Cluster {NAME} is gone" in result.stderr
    assert result.stdout.splitlines()[2:] == [
        f"  bucket {logs} in us-east-1: holds objects or old versions"
    ]
    assert stack.resources() == []
    assert [line.rpartition(":")[2] for line in stack.aws.inventory()] == [logs]
