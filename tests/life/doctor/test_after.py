"""`energon doctor` on a running cluster. Each test breaks one thing, and then puts it back.

The tests run in order. The last ones break what cannot be put back.
"""

import json
import re
from contextlib import ExitStack
from datetime import timedelta

import botocore.session
import pytest
from botocore import xform_name

from energon.automation.checkup.after import boot, live
from energon.resource_types import HELM_RELEASE
from energon.sandbox.kube.api import reference
from tests import deployer
from tests.eks_features import KRO
from tests.helpers import DEPLOYER, ROOT
from tests.life.doctor.clinic import NAME, PASSWORD, failing, not_run, only, opened, passed
from tests.life.doctor.controllers import (
    APPLICATION,
    HOST,
    INGRESS,
    LONG_AGO,
    MERGE,
    NODE_CLASS,
    POD,
    POOL,
    READY,
    SYNCED,
    Controllers,
    conditions,
)
from tests.life.stack import eventually

pytestmark = pytest.mark.sandbox

MORE = {
    "enable_efs": True,
    "enable_buckets": True,
    "fargate_profiles": {"jobs": {"selectors": [{"namespace": "jobs"}]}},
    "capabilities": {"kro": KRO},
    "helm_releases": {
        "agent": {
            "repository": "https://example.com",
            "chart": "agent",
            "version": "1.0.0",
            "namespace": "shared",
        }
    },
}
QUICKLY = {"Delay": 0.2, "MaxAttempts": 200}
CLUSTER = {"clusterName": NAME}
REGION = "--region us-east-1"
EVERYWHERE = {"DestinationCidrBlock": "0.0.0.0/0"}


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    with opened(tmp_path_factory.mktemp("clinic"), **MORE) as clinic:
        assert clinic.doctor().findings == []
        clinic.uses_before_the_update = set(clinic.aws.uses())
        clinic.up()
        clinic.uses_of_the_update = set(clinic.aws.uses()) - clinic.uses_before_the_update
        clinic.edit()
        yield clinic


@pytest.fixture(scope="module")
def world(clinic):
    controllers = Controllers(clinic)
    controllers.start()
    return controllers


@pytest.fixture(autouse=True)
def _time_has_passed(monkeypatch):
    monkeypatch.setattr(live, "TIME_TO_START", timedelta(seconds=-60))


@pytest.fixture
def undo():
    with ExitStack() as stack:
        yield stack.callback


@pytest.fixture
def status(world, undo):
    """Sets an object's status for the length of a test."""

    def replace(target, new):
        undo(world.set_status, target, world.api.get(target)["status"])
        world.set_status(target, new)

    return replace


def test_the_simulator_was_asked_about_every_call_that_the_provider_then_made(clinic):
    asked = {action for _, _, given in clinic.calls for action in given.get("ActionNames", [])}
    made = {deployer.action_for(use.service, use.operation) for use in clinic.uses_of_the_update}
    assert "eks:CreateCluster" in made
    assert sorted(made - asked) == []


def test_what_has_no_meaning_in_the_sandbox_is_not_run(clinic):
    done = clinic.run("energon", "doctor", "dev")
    assert done.stdout.endswith("Found no problems in stack dev.\n")
    for check in ("nodes", "pods", "karpenter", "argocd_address", "argocd_applications"):
        assert f"\n  {check}: The sandbox runs no kubelet and no controller.\n" in done.stdout
    assert re.search(
        r"eks: the cluster, 1 node group, \d add-ons, 1 Fargate profile, 1 cap", done.stdout
    )


def test_a_sound_cluster_has_no_finding_and_nothing_is_changed(clinic, world):
    calls = clinic.aws.calls()
    report = clinic.verify()
    assert (report.findings, report.not_run) == ([], [])
    assert len({each.check for each in report.passed}) == 8
    assert clinic.aws.calls() == calls


def test_credentials_for_another_account(clinic, world, monkeypatch):
    clinic.verify()
    role = {"RoleArn": "arn:aws:iam::999999999999:role/other", "RoleSessionName": "me"}
    keys = clinic.client("sts").assume_role(**role)["Credentials"]
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", keys["AccessKeyId"])
    only(clinic.verify(), "credentials", "in account 123456789012", "999999999999")


def test_an_api_that_does_not_let_this_identity_in(clinic, world, undo):
    eks, entry = clinic.client("eks"), CLUSTER | {"principalArn": DEPLOYER}
    (granted,) = eks.list_associated_access_policies(**entry)["associatedAccessPolicies"]
    eks.disassociate_access_policy(**entry, policyArn=granted["policyArn"])
    undo(clinic.api)  # The first login after a new grant is refused, as it can be on AWS.
    undo(
        eks.associate_access_policy,
        **entry,
        policyArn=granted["policyArn"],
        accessScope={"type": "cluster"},
    )
    report = clinic.verify()
    only(report, "endpoint", "answered 403", "cluster_admins")
    assert not_run(report, "pods") == "It needs the Kubernetes API."


def test_an_api_that_this_machine_does_not_reach(clinic, world, monkeypatch):
    monkeypatch.setenv("https_proxy", clinic.sandbox.aws_url)  # That server is no proxy.
    monkeypatch.setattr("urllib.request._opener", None)
    only(clinic.verify(), "endpoint", "could not be reached", "admits 203.0.113.7/32")


def test_a_call_that_is_denied_is_not_run_and_one_that_fails_is_a_finding(clinic, world, undo):
    undo(clinic.aws.refuse)
    clinic.aws.refuse("ListAddons", "AccessDeniedException")
    report = clinic.verify()
    assert report.findings == []
    assert not_run(report, "eks") == "Your AWS identity may not call ListAddons."
    assert "1 Fargate profile" in passed(report, "eks")

    clinic.aws.refuse("ListAddons", "ClientException")
    only(clinic.verify(), "eks", "could not finish", "ListAddons")


def test_verify_does_not_pass_a_cluster_that_it_could_not_look_at(clinic, world, undo):
    undo(clinic.aws.refuse)
    clinic.aws.refuse("DescribeCluster", "AccessDeniedException")
    only(clinic.verify(), "endpoint", "could not be verified", "may not call DescribeCluster")


def test_an_answer_that_a_check_cannot_read_leaves_the_other_checks(clinic, world, monkeypatch):
    failing(monkeypatch, lambda operation, _: operation == "ListAddons" and KeyError(PASSWORD))
    report = clinic.verify()
    only(report, "eks", "could not finish", "KeyError in health.py")
    assert passed(report, "pods")


@pytest.fixture
def disable_key(clinic, undo):
    def disable(purpose):
        kms, key = clinic.client("kms"), clinic.outputs()["kms_key_arns"][purpose]
        kms.disable_key(KeyId=key)
        undo(kms.enable_key, KeyId=key)
        return key

    return disable


def test_a_clusters_health_issue(clinic, world, disable_key):
    key = disable_key("secrets")
    only(clinic.verify(), "eks", f"KmsKeyDisabled for the cluster {NAME}", key, "enable-key")


def test_a_status_for_which_eks_gives_no_reason(clinic, world, undo):
    arn = clinic.client("eks").describe_addon(**CLUSTER, addonName="coredns")["addon"]["addonArn"]
    undo(clinic.aws.set_status, arn, "ACTIVE")
    clinic.aws.set_status(arn, "UPDATE_FAILED")
    only(clinic.verify(), "eks", "The add-on coredns is UPDATE_FAILED.", "gives no reason")

    clinic.aws.set_status(arn, "UPDATING")
    report = clinic.verify()
    assert (report.findings, not_run(report, "eks")) == ([], "The add-on coredns is UPDATING.")


def test_an_addon_that_is_gone(clinic, world, undo):
    eks, addon = clinic.client("eks"), CLUSTER | {"addonName": "kube-proxy"}
    eks.delete_addon(**addon)
    eks.get_waiter("addon_deleted").wait(**addon, WaiterConfig=QUICKLY)
    undo(
        eks.get_waiter("addon_active").wait,
        **addon,
        WaiterConfig=QUICKLY,
    )
    undo(eks.create_addon, **addon)
    only(clinic.verify(), "eks", "The add-on kube-proxy is gone.", "`energon drift STACK`")


@pytest.fixture
def grow(clinic, undo):
    """Asks the self-managed group for one more instance."""
    scaling, name = clinic.client("autoscaling"), scaling_group(clinic, "self_managed_node_groups")
    undo(scaling.set_desired_capacity, AutoScalingGroupName=name, DesiredCapacity=1)
    return lambda: scaling.set_desired_capacity(AutoScalingGroupName=name, DesiredCapacity=2)


def scaling_group(clinic, kind):
    (group,) = clinic.outputs()[kind].values()
    return next(value for key, value in group.items() if "autoscaling_group_name" in key)


def test_a_group_that_cannot_launch_for_its_key(clinic, world, grow, disable_key):
    key = disable_key("ebs")
    grow()
    only(clinic.verify(), "launches", "has 1 of its 2 instances", f"{key}, is Disabled")

    clinic.client("kms").enable_key(KeyId=key)
    only(clinic.verify(), "launches", "Client.InvalidKMSKey.InvalidState", "ami_kms_key_arn")


@pytest.fixture
def launch(clinic, world, undo):
    """Starts an instance like the group's own, as Karpenter would, with some settings changed."""
    like, ec2 = world.instance, world.ec2
    tags = {f"kubernetes.io/cluster/{NAME}": "owned", "karpenter.sh/nodepool": "default"}
    profile = clinic.client("iam").list_instance_profiles()["InstanceProfiles"]
    settings = {
        "ImageId": like["ImageId"],
        "SubnetId": like["SubnetId"],
        "SecurityGroupIds": [each["GroupId"] for each in like["SecurityGroups"]],
        "IamInstanceProfile": {"Arn": next(p["Arn"] for p in profile if "own" in p["Arn"])},
        "TagSpecifications": [
            {"ResourceType": "instance", "Tags": [{"Key": k, "Value": v} for k, v in tags.items()]}
        ],
    }

    def start(**changes):
        given = {key: value for key, value in (settings | changes).items() if value}
        (instance,) = ec2.run_instances(MinCount=1, MaxCount=1, **given)["Instances"]
        undo(ec2.terminate_instances, InstanceIds=[instance["InstanceId"]])
        return instance

    return start


def test_a_pools_instance_that_ended_for_its_key(clinic, launch, disable_key, monkeypatch):
    key = disable_key("ebs")
    disk = {
        "DeviceName": "/dev/xvda",
        "Ebs": {"VolumeSize": 20, "Encrypted": True, "KmsKeyId": key},
    }
    ended = launch(BlockDeviceMappings=[disk])["InstanceId"]
    only(clinic.verify(), "launches", f"EC2 ended {ended} of the pool default", "is Disabled")

    launch()
    monkeypatch.setattr(live, "TIME_TO_START", timedelta(hours=1))
    report = clinic.verify()
    assert report.findings == []
    assert [(each.check, each.is_too_early) for each in report.not_run] == [("nodes", True)]


def test_an_instance_with_no_known_fault(clinic, launch):
    id_ = launch()["InstanceId"]
    only(
        clinic.verify(),
        "nodes",
        f"{id_} of the pool default never became",
        "found no fault",
        REGION,
    )


def test_an_instance_of_no_group_need_not_be_a_node(clinic, launch):
    tags = [{"Key": f"kubernetes.io/cluster/{NAME}", "Value": "shared"}]
    launch(TagSpecifications=[{"ResourceType": "instance", "Tags": tags}])
    report = clinic.verify()
    assert (report.findings, report.not_run) == ([], [])


def test_the_instances_that_ec2_hides_for_auto_mode_are_asked_for(clinic, world):
    clinic.verify()
    asked = [given for _, name, given in clinic.calls if name == "DescribeInstances"]
    assert {each.get("IncludeManagedResources") for each in asked} == {True}


def test_a_groups_instance_that_is_no_node(clinic, world, undo):
    stranger = reference("v1", "Node", "other") | {"spec": {"providerID": "aws:///i-0"}}
    world.add(stranger, READY)
    world.api.delete(world.node)
    undo(world.api.delete, stranger)
    undo(world.add, world.node, READY)
    only(clinic.verify(), "nodes", f"{world.instance['InstanceId']} of the Auto Scaling group")


def test_an_instance_with_no_role(clinic, launch):
    launch(IamInstanceProfile=None)
    only(clinic.verify(), "nodes", "It has no IAM role")


def test_a_role_with_no_access_entry_or_one_of_the_wrong_type(clinic, launch):
    iam = clinic.client("iam")
    role = iam.create_role(RoleName="new", Path="/nodes/", AssumeRolePolicyDocument="{}")["Role"][
        "Arn"
    ]
    profile = iam.create_instance_profile(InstanceProfileName="new")["InstanceProfile"]["Arn"]
    iam.add_role_to_instance_profile(InstanceProfileName="new", RoleName="new")
    launch(IamInstanceProfile={"Arn": profile})
    only(clinic.verify(), "nodes", f"{role}, has no access entry", "--type EC2_LINUX")

    clinic.client("eks").create_access_entry(**CLUSTER, principalArn=role)
    only(clinic.verify(), "nodes", "has the type STANDARD and not EC2_LINUX")


def test_a_role_that_aws_auth_does_not_list(clinic, world, launch, undo, monkeypatch):
    """EKS cannot take a cluster back to CONFIG_MAP, so only the description is changed."""
    view = clinic.client("eks").describe_cluster(name=NAME)["cluster"]
    mode = {"accessConfig": {"authenticationMode": "CONFIG_MAP"}}
    monkeypatch.setattr(live.Live, "view", view | mode)
    launch()
    cause = only(clinic.verify(), "nodes", "The aws-auth ConfigMap does not list its role").cause

    aws_auth = reference("v1", "ConfigMap", "aws-auth", "kube-system")
    world.add(aws_auth | {"data": {"mapRoles": f"- rolearn: {cause.split()[-1].rstrip('.')}\n"}})
    undo(world.api.delete, aws_auth)
    only(clinic.verify(), "nodes", "found no fault")


@pytest.fixture
def subnet(world):
    """A new subnet with a route table of its own, and no route out."""
    ec2, vpc = world.ec2, world.instance["VpcId"]
    prefix = ".".join(world.instance["PrivateIpAddress"].split(".")[:2])
    block = f"{prefix}.255.{16 * len(ec2.describe_subnets()['Subnets']) % 256}/28"
    id_ = ec2.create_subnet(VpcId=vpc, CidrBlock=block)["Subnet"]["SubnetId"]
    table = ec2.create_route_table(VpcId=vpc)["RouteTable"]["RouteTableId"]
    ec2.associate_route_table(RouteTableId=table, SubnetId=id_)
    return id_, EVERYWHERE | {"RouteTableId": table}


def test_a_subnet_with_no_way_out(clinic, launch, subnet):
    launch(SubnetId=subnet[0])
    only(
        clinic.verify(), "nodes", "no default route, and no VPC endpoint for ec2, ecr.api, ecr.dkr."
    )


def test_a_public_subnet_with_no_public_address(clinic, world, launch, subnet):
    (gateway,) = world.ec2.describe_internet_gateways()["InternetGateways"]
    world.ec2.create_route(**subnet[1], GatewayId=gateway["InternetGatewayId"])
    launch(SubnetId=subnet[0])
    only(clinic.verify(), "nodes", "the instance has no public address")


def test_a_nat_gateway_that_was_deleted(clinic, world, launch, subnet):
    made = world.ec2.create_nat_gateway(SubnetId=subnet[0], ConnectivityType="private")
    nat = {"NatGatewayId": made["NatGateway"]["NatGatewayId"]}
    world.ec2.create_route(**subnet[1], **nat)
    world.ec2.delete_nat_gateway(**nat)
    launch(SubnetId=subnet[0])
    only(clinic.verify(), "nodes", "leads to a gateway that is gone")


def test_a_public_endpoint_that_does_not_admit_the_nat_gateway(clinic, launch, undo):
    eks = clinic.client("eks")

    def set_private_access(is_on):
        eks.update_cluster_config(name=NAME, resourcesVpcConfig={"endpointPrivateAccess": is_on})
        eks.get_waiter("cluster_active").wait(name=NAME, WaiterConfig=QUICKLY)

    set_private_access(False)
    undo(set_private_access, True)
    launch()
    only(clinic.verify(), "nodes", "It calls the public endpoint from", "endpoint_private_access")


def test_security_groups_that_block_the_api(clinic, world, launch, undo):
    ec2, vpc = world.ec2, world.instance["VpcId"]
    group = ec2.create_security_group(GroupName="lone", Description="-", VpcId=vpc)["GroupId"]
    launch(SecurityGroupIds=[group])
    plane = clinic.outputs()["cluster_security_group_id"]
    (described,) = ec2.describe_security_groups(GroupIds=[plane])["SecurityGroups"]
    from_the_vpc = [
        {k: r[k] for k in ("IpProtocol", "FromPort", "ToPort", "IpRanges")}
        for r in described["IpPermissions"]
        if r["IpRanges"]
    ]
    ec2.revoke_security_group_ingress(GroupId=plane, IpPermissions=from_the_vpc)
    undo(ec2.authorize_security_group_ingress, GroupId=plane, IpPermissions=from_the_vpc)
    only(clinic.verify(), "nodes", "No rule of the cluster's security groups", plane)

    everything = [{"IpProtocol": "-1", "IpRanges": [{"CidrIp": "0.0.0.0/0"}]}]
    ec2.revoke_security_group_egress(GroupId=group, IpPermissions=everything)
    only(clinic.verify(), "nodes", f"{group}, lets it call port 443")


@pytest.mark.parametrize(("is_outbound", "ports"), [(True, (443, 443)), (False, (1024, 65535))])
def test_a_network_acl_that_blocks_https(clinic, world, launch, undo, is_outbound, ports):
    ours = [{"Name": "association.subnet-id", "Values": [world.instance["SubnetId"]]}]
    (acl,) = world.ec2.describe_network_acls(Filters=ours)["NetworkAcls"]
    entry = {"NetworkAclId": acl["NetworkAclId"], "RuleNumber": 1, "Egress": is_outbound}
    denied = {"Protocol": "6", "PortRange": dict(zip(("From", "To"), ports, strict=True))}
    world.ec2.create_network_acl_entry(**entry, **denied, RuleAction="deny", CidrBlock="0.0.0.0/0")
    undo(world.ec2.delete_network_acl_entry, **entry)
    launch()
    only(clinic.verify(), "nodes", f"network ACL, {acl['NetworkAclId']}, blocks")


FAILED = "[\x1b[0;1;31mFAILED\x1b[0m] Failed to start \x1b[0;1;39m"
CONSOLES = {
    "its image is AL2023": f"{FAILED}nodeadm-co.service\x1b[0m - EKS Nodeadm Config.\n"
    "ERROR: bootstrap.sh has been removed from AL2023-based EKS AMIs.",
    "its disk is full": "cloud-init[1829]: tar: write error: No space left on device",
    "Bottlerocket could not ask EC2": "pluto[1534]: Timed out retrieving private DNS name from EC2",
    "Bottlerocket refused": f"{FAILED}Bottlerocket userdata configuration system\x1b[0m.",
    "nodeadm could not read": f"{FAILED}nodeadm-co.service\x1b[0m - EKS Nodeadm Config.",
    "a boot script failed": "cc_scripts_user.py[WARNING]: Failed to run module scripts-user",
    "the kubelet or containerd": f"{FAILED}nodeadm-run.service\x1b[0m - EKS Nodeadm Run.",
    "the operating system did not boot": "Kernel panic - not syncing: VFS: Unable to mount root fs",
}


def test_each_known_failure_on_the_console_is_named_and_the_output_is_not_shown(clinic, launch):
    id_ = launch()["InstanceId"]
    assert len(CONSOLES) == len(boot.FAILURES)
    for cause, lines in CONSOLES.items():
        clinic.aws.set_console_output(id_, f"+ export TOKEN=canary\n{lines} canary\n")
        only(clinic.verify(), "nodes", f"console output shows that {cause}", f"{id_} {REGION}")


def test_a_console_that_may_not_be_read_leaves_the_other_causes(clinic, launch, undo):
    launch(IamInstanceProfile=None)
    clinic.aws.refuse("GetConsoleOutput", "UnauthorizedOperation")
    undo(clinic.aws.refuse)
    report = clinic.verify()
    only(report, "nodes", "It has no IAM role")
    assert "may not call GetConsoleOutput" in not_run(report, "nodes")


def test_a_node_that_is_not_ready(clinic, world, status):
    status(world.node, conditions("cni plugin not initialized", Ready="False"))
    only(clinic.verify(), "nodes", "not Ready: own-1", "cni plugin not initialized", "aws-node")


def test_a_hybrid_node_that_is_not_ready_has_a_cni_of_the_users(clinic, world, undo):
    node = reference("v1", "Node", "mi-1") | {"spec": {"providerID": "eks-hybrid:///r/c/mi-1"}}
    world.add(node, conditions("cni plugin not initialized", Ready="False"))
    undo(world.api.delete, node)
    assert "aws-node" not in only(clinic.verify(), "nodes", "mi-1", "Cilium").fix


def add_daemon(world, undo, node):
    """A DaemonSet's pod, which names its node before it is scheduled."""
    term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node]}]}
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}
    pod = reference("v1", "Pod", "agent-x7k2p", "kube-system")
    containers = [{"name": "agent", "image": "agent"}]
    world.add(pod | {"spec": {"containers": containers, "affinity": {"nodeAffinity": required}}})
    undo(world.api.delete, pod)


def test_a_node_that_went_back_to_its_warm_pool_is_sound(clinic, world, undo):
    taint = {"key": "node.cloudprovider.kubernetes.io/shutdown", "effect": "NoSchedule"}
    node = reference("v1", "Node", "warm") | {"spec": {"taints": [taint]}}
    world.add(node, conditions("Kubelet stopped posting node status.", Ready="Unknown"))
    undo(world.api.delete, node)
    add_daemon(world, undo, "warm")
    report = clinic.verify()
    assert (report.findings, report.not_run) == ([], [])


def test_a_daemon_that_fargate_will_never_run_is_no_finding(clinic, world, undo):
    add_daemon(world, undo, "fargate-ip-10-0-1-5.ec2.internal")
    assert clinic.verify().findings == []


def container(state, restarts=0, last=None):
    one = {"name": "controller", "image": "karpenter:1", "imageID": "", "ready": False}
    one |= {"state": {"waiting": state}, "restartCount": restarts}
    last = {"lastState": {"terminated": last | {"message": PASSWORD}}} if last else {}
    return {"phase": "Running", "containerStatuses": [one | last]}


BACKING_OFF = {"reason": "CrashLoopBackOff"}
TAINTED = "0/3 nodes are available: 3 node(s) had untolerated taint(s)."


@pytest.mark.parametrize(
    ("state", "words"),
    [
        (
            {"phase": "Pending"} | conditions(TAINTED, PodScheduled="False"),
            ("fit on no node", TAINTED),
        ),
        (
            container({"reason": "ImagePullBackOff", "message": "manifest unknown"}),
            ("cannot pull the image karpenter:1", "manifest unknown"),
        ),
        (
            container({"reason": "CreateContainerConfigError", "message": f"bad value {PASSWORD}"}),
            ("cannot start", "bad value [secret]"),
        ),
        (
            container(BACKING_OFF, 7, {"exitCode": 2}),
            ("keep crashing", "7 times, last with status 2", "kubectl logs --previous"),
        ),
        (container(BACKING_OFF, 3, {"exitCode": 137, "reason": "OOMKilled"}), ("out of memory",)),
        ({"phase": "Running"} | conditions(Ready="False"), ("are not ready", "has no warning")),
        (
            container(
                {"reason": "ContainerCreating"}, 2, {"exitCode": 255, "finishedAt": LONG_AGO}
            ),
            ("are not ready",),
        ),
    ],
)
def test_a_platform_pod_that_does_not_run(clinic, status, state, words):
    status(POD, state)
    only(clinic.verify(), "pods", "kube-system/karpenter-5d8f-x7k2p", *words)


def warn(world, undo, target, message):
    metadata = world.api.get(target)["metadata"]
    event = reference("v1", "Event", "warning", metadata["namespace"])
    about = {key: metadata[key] for key in ("uid", "name", "namespace")}
    world.add(event | {"type": "Warning", "message": message, "involvedObject": about})
    undo(world.api.delete, event)


def test_a_pending_pod_is_given_time_and_then_named_with_its_warning(
    clinic, world, status, undo, monkeypatch
):
    status(POD, container({"reason": "ContainerCreating"}) | {"phase": "Pending"})
    warn(world, undo, POD, "failed to assign an IP address to container")
    only(clinic.verify(), "pods", "stuck in Pending", "failed to assign an IP address")

    monkeypatch.setattr(live, "TIME_TO_START", timedelta(hours=1))
    report = clinic.verify()
    assert (report.findings, [each.is_too_early for each in report.not_run]) == ([], [True])


def test_in_a_shared_namespace_only_the_releases_pods_are_the_platforms(clinic, world, undo):
    for name in ("shop", "agent"):
        pod = reference("v1", "Pod", name, "shared")
        pod["metadata"]["labels"] = {"app.kubernetes.io/instance": name}
        world.add(pod | {"spec": {"containers": [{"name": name, "image": name}]}})
        undo(world.api.delete, pod)
    only(clinic.verify(), "pods", "stuck in Pending: shared/agent.")


NO_IMAGE = conditions(
    "AMISelector did not match any AMIs",
    Ready="False",
    ValidationSucceeded="False",
    AMIsReady="False",
)


@pytest.mark.parametrize(
    ("target", "state", "words"),
    [
        (
            NODE_CLASS,
            NO_IMAGE,
            ("EC2NodeClass default is not Ready", "AMIsReady is False", "image_revision"),
        ),
        (
            POOL,
            conditions(Ready="False", NodeClassReady="False"),
            ("NodePool default", "node class"),
        ),
        (POOL, {}, ("NodePool default is not Ready", "has not finished judging it")),
    ],
)
def test_a_class_or_a_pool_that_is_not_ready(clinic, status, target, state, words):
    status(target, state)
    only(clinic.verify(), "karpenter", *words)


def test_the_fix_names_karpenters_own_namespace(clinic, status, monkeypatch):
    (release,) = (e for e in clinic.resources(HELM_RELEASE) if e.inputs["name"] == "karpenter")
    monkeypatch.setitem(release.inputs, "namespace", "adopted")
    status(POOL, {})
    only(clinic.verify(), "karpenter", "kubectl logs --namespace adopted")


def add_claim(world, undo, state):
    claim = reference("karpenter.sh/v1", "NodeClaim", "default-x7k2p")
    claim["metadata"]["labels"] = {"karpenter.sh/nodepool": "default"}
    node_class = {"group": "karpenter.k8s.aws", "kind": "EC2NodeClass", "name": "default"}
    claim["spec"] = {"nodeClassRef": node_class, "requirements": []}
    world.add(claim, state)
    undo(world.api.delete, claim)


def test_a_pools_failures_to_join_count_only_while_a_claim_waits(clinic, world, status, undo):
    status(POOL, conditions(Ready="True", NodeRegistrationHealthy="False"))
    report = clinic.verify()
    assert report.findings == []
    assert "NodePool default failed to join earlier" in not_run(report, "karpenter")

    add_claim(world, undo, conditions(Launched="True", Registered="Unknown"))
    only(clinic.verify(), "karpenter", "NodePool default does not work", "do not join")


def test_a_claim_that_karpenter_cannot_launch(clinic, world, undo):
    add_claim(world, undo, conditions("creating instance, VcpuLimitExceeded", Launched="Unknown"))
    only(clinic.verify(), "karpenter", "for the pool default", "VcpuLimitExceeded")


def test_an_ingress_with_no_load_balancer(clinic, world, status, undo):
    status(INGRESS, {})
    warn(world, undo, INGRESS, "Failed deploy model due to CertificateNotFound")
    only(clinic.verify(), "argocd_address", "has no address", "CertificateNotFound")


def test_an_ingress_that_the_user_wrote_is_not_judged(clinic, status, monkeypatch):
    (release,) = (e for e in clinic.resources(HELM_RELEASE) if e.inputs["name"] == "argocd")
    own = {"enabled": True, "ingressClassName": "nginx"}
    monkeypatch.setitem(release.inputs["values"]["server"], "ingress", own)
    status(INGRESS, {"loadBalancer": {"ingress": [{"hostname": "classic.elb.amazonaws.com"}]}})
    report = clinic.verify()
    assert report.findings == []
    assert "your own" in not_run(report, "argocd_address")


def test_an_ingress_that_is_gone(clinic, world, undo):
    world.api.delete(INGRESS)
    undo(world.add, world.ingress, world.served)
    only(clinic.verify(), "argocd_address", "Its Ingress is gone")


def test_a_load_balancer_that_is_gone(clinic, world, status, undo):
    status(INGRESS, {"loadBalancer": {"ingress": [{"hostname": "old.elb.amazonaws.com"}]}})
    world.point_record("old.elb.amazonaws.com")
    undo(world.point_record, world.address)
    only(clinic.verify(), "argocd_address", "The load balancer is gone")


def test_a_load_balancer_that_reaches_no_server(clinic, world, undo):
    world.elbv2.deregister_targets(**world.server)
    undo(world.elbv2.register_targets, **world.server)
    only(clinic.verify(), "argocd_address", "No pod of the server is registered")

    nobody = world.server | {"Targets": [{"Id": "10.255.255.4"}]}
    world.elbv2.register_targets(**nobody)
    undo(world.elbv2.deregister_targets, **nobody)
    only(clinic.verify(), "argocd_address", "No pod of the server is healthy: Request timed out")


def test_a_dns_record_that_is_wrong_or_missing(clinic, world, undo):
    undo(world.point_record, world.address)
    world.point_record("old.elb.amazonaws.com")
    only(clinic.verify(), "argocd_address", f"{HOST} does not lead", "leads to old.elb")

    world.point_record("old.elb.amazonaws.com", "DELETE")
    only(clinic.verify(), "argocd_address", "Route 53 has no record for it", "external-dns")


def health(state, **more):
    return {"health": {"status": state, "lastTransitionTime": LONG_AGO}, **more}


NO_LOGIN = [{"type": "ComparisonError", "message": f"authentication required for {PASSWORD}"}]
REFUSED = {"operationState": {"phase": "Failed", "message": "namespaces is forbidden"}}
RETRYING = {
    "operationState": REFUSED["operationState"] | {"phase": "Running", "startedAt": LONG_AGO}
}
WEB = [{"kind": "Deployment", "name": "web", "health": {"status": "Degraded"}}]


@pytest.mark.parametrize(
    ("state", "words"),
    [
        (
            SYNCED | {"conditions": NO_LOGIN},
            ("ComparisonError", "required for [secret]", "its repository, path"),
        ),
        (
            health("Missing", sync={"status": "OutOfSync"}) | REFUSED,
            ("failed to sync", "forbidden"),
        ),
        (SYNCED | health("Degraded", resources=WEB), ("is Degraded", "Deployment web")),
        (SYNCED | health("Progressing"), ("is still Progressing",)),
        ({}, ("has no status",)),
        (health("Healthy", sync={"status": "OutOfSync"}) | RETRYING, ("not finished", "forbidden")),
        (health("Healthy", sync={"status": "Unknown"}), ("has no status",)),
    ],
)
def test_an_application_that_is_not_well(clinic, status, state, words):
    status(APPLICATION, state)
    only(clinic.verify(), "argocd_applications", "The application shop", *words)


def test_what_is_new_is_given_time_and_is_a_finding_if_verify_waits_in_vain(
    clinic, world, status, monkeypatch
):
    monkeypatch.setattr(live, "TIME_TO_START", timedelta(hours=1))
    for target in (world.node, POOL, INGRESS, APPLICATION):
        status(target, {})
    report = clinic.verify()
    starting = ["nodes", "karpenter", "argocd_address", "argocd_applications"]
    assert report.findings == []
    assert [each.check for each in report.not_run if each.is_too_early] == starting

    found = clinic.verify(seconds=0.1).findings
    assert [each.check for each in found] == starting
    assert all("did not finish starting" in each.problem for each in found)


def test_a_new_load_balancer_and_its_record_are_given_time(clinic, world, undo, monkeypatch):
    monkeypatch.setattr(live, "TIME_TO_START", timedelta(hours=1))
    world.elbv2.deregister_targets(**world.server)
    undo(world.elbv2.register_targets, **world.server)
    world.point_record("old.elb.amazonaws.com")
    undo(world.point_record, world.address)
    report = clinic.verify()
    assert (report.findings, [each.is_too_early for each in report.not_run]) == ([], [True, True])


def test_a_rollout_stops_at_a_wave_that_is_not_healthy(clinic, status):
    def roll():
        command = ("rollout", "dev", "--yes", "--json", "--verify", "--verify-wait", "0")
        done = clinic.run("energon", *command, check=False)
        return done, json.loads(done.stdout)["stacks"][0]

    status(POD, container(BACKING_OFF, 7, {"exitCode": 2}))
    done, result = roll()
    assert (done.returncode, result["outcome"]) == (3, "unhealthy")
    assert [each["check"] for each in result["doctor"]["findings"]] == ["pods"]
    assert "Stack dev was updated, but is not healthy.\n\npods: These pods keep" in done.stderr


def test_everything_was_put_back(clinic, world):
    report = clinic.verify()
    assert (report.findings, report.not_run) == ([], [])


def causes(report, check):
    return " ".join(f"{e.problem} {e.cause}" for e in report.findings if e.check == check)


def test_objects_that_are_gone(clinic, world):
    world.api.request(
        "PATCH",
        world.api.path(APPLICATION),
        {"metadata": {"finalizers": []}},
        MERGE,
    )
    world.api.delete(APPLICATION)
    only(clinic.verify(), "argocd_applications", "The application shop is gone")
    world.api.delete(POOL)
    assert "The NodePool default is gone" in causes(clinic.verify(), "karpenter")


def test_a_group_whose_template_names_something_that_is_gone(clinic, world, grow):
    iam = clinic.client("iam")
    (profile,) = (p for p in iam.list_instance_profiles()["InstanceProfiles"] if "own" in p["Arn"])
    name = {"InstanceProfileName": profile["InstanceProfileName"]}
    iam.remove_role_from_instance_profile(**name, RoleName=profile["Roles"][0]["RoleName"])
    iam.delete_instance_profile(**name)
    grow()
    assert f"{profile['Arn']} does not exist" in causes(clinic.verify(), "launches")


def test_the_health_issues_of_a_group_and_of_an_addon(clinic, world):
    scaling = clinic.client("autoscaling")
    for kind in ("eks_managed_node_groups", "self_managed_node_groups"):
        name = scaling_group(clinic, kind)
        scaling.delete_auto_scaling_group(AutoScalingGroupName=name, ForceDelete=True)
    found = causes(clinic.verify(), "eks")
    assert "EKS reports AutoScalingGroupNotFound for the node group" in found
    assert "EKS reports InsufficientNumberOfReplicas for the add-on coredns" in found


def test_a_cluster_that_is_gone(clinic, world):
    eks = clinic.client("eks")
    (group,) = eks.list_nodegroups(**CLUSTER)["nodegroups"]
    (profile,) = eks.list_fargate_profiles(**CLUSTER)["fargateProfileNames"]
    eks.delete_nodegroup(**CLUSTER, nodegroupName=group)
    eks.delete_fargate_profile(**CLUSTER, fargateProfileName=profile)
    eks.delete_capability(**CLUSTER, capabilityName="kro")
    eventually(lambda: causes(clinic.verify(), "eks").count("is gone") == 3)
    eks.delete_cluster(name=NAME)
    eks.get_waiter("cluster_deleted").wait(name=NAME, WaiterConfig=QUICKLY)
    only(clinic.verify(), "eks", f"The cluster {NAME} is gone.")


def test_every_operation_in_the_source_was_held_to_its_model(clinic):
    """The checks before an update ran too, at the start."""
    source = "".join(f.read_text() for f in ROOT.glob("energon/automation/checkup/**/*.py"))
    named = set(re.findall(r"\b(?:describe|get|list|simulate)_[a-z_]+\b", source))
    services = set(re.findall(r'(?:client|listed)\(\s*"([a-z0-9-]+)"', source))
    models = map(botocore.session.get_session().get_service_model, services)
    operations = {xform_name(name) for model in models for name in model.operation_names}
    called = {xform_name(name) for _, name, _ in clinic.calls}
    assert len(called) > 30
    assert named - operations == {"get_all_config"}
    assert named & operations <= called
