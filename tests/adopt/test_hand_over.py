"""What the report says about making Terraform or CloudFormation let go."""

import json
import os
import re
import shlex
import shutil
import subprocess

import jmespath
import pytest

from energon import resource_types as types
from energon.adopt.hand_over import hand_over
from energon.automation.errors import StackRefused
from tests.adopt.terraform import SECRET, blocks, commands, resource, state

REGION = "us-east-1"
ARN = "arn:aws:eks:us-east-1:111122223333:cluster/shop"
POLICY = "arn:aws:iam::aws:policy/AmazonEKSClusterPolicy"
SHARED_ROLE = "arn:aws:iam::111122223333:role/shared"


def entry(type_, id_, **outputs):
    return {"type": type_, "id": id_, "outputs": outputs}


def rule(id_, direction="Ingress", **outputs):
    type_ = f"aws:vpc/securityGroup{direction}Rule:SecurityGroup{direction}Rule"
    https = {"securityGroupId": "sg-1", "ipProtocol": "tcp", "fromPort": 443, "toPort": 443}
    return entry(type_, id_, **https | outputs)


TAKEN = [
    entry(types.CLUSTER, "shop", arn=ARN, vpcConfig={"clusterSecurityGroupId": "sg-primary"}),
    entry(types.ROLE, "shop-cluster"),
    entry(
        "aws:iam/rolePolicyAttachment:RolePolicyAttachment",
        f"shop-cluster/{POLICY}",
        role="shop-cluster",
        policyArn=POLICY,
    ),
    entry("aws:iam/openIdConnectProvider:OpenIdConnectProvider", "oidc"),
    entry(types.SECURITY_GROUP, "sg-1"),
    rule("sgr-1", cidrIpv4="10.0.0.0/16"),
    rule("sgr-2", referencedSecurityGroupId="sg-1"),
    rule("sgr-3", "Egress", ipProtocol="-1", fromPort=None, toPort=None, cidrIpv4="0.0.0.0/0"),
    rule("sgr-4", ipProtocol="icmp", fromPort=None, toPort=None, cidrIpv4="10.0.0.0/8"),
    entry(types.LAUNCH_TEMPLATE, "lt-1"),
    entry(
        types.NODE_GROUP,
        "shop:web",
        nodeRoleArn=SHARED_ROLE,
        resources=[{"autoscalingGroups": [{"name": "eks-web"}]}],
    ),
    entry(types.POD_IDENTITY, "shop,a-1", associationId="a-1"),
    entry("aws:sqs/queue:Queue", "https://sqs.example/111122223333/events", name="events"),
    entry("aws:sqs/queuePolicy:QueuePolicy", "x", queueUrl="https://a.example/1/events"),
    entry("aws:cloudwatch/eventTarget:EventTarget", "spot/q", rule="spot", targetId="q"),
    entry("aws:s3/bucketVersioning:BucketVersioning", "shop-main"),
    entry(types.HELM_RELEASE, "kube-system/karpenter"),
    entry(types.NAMESPACE, "argocd"),
    entry("kubernetes:karpenter.sh/v1:NodePool", "default"),
    entry("kubernetes:storage.k8s.io/v1:StorageClass", "gp3"),
]


CLUSTER = resource("module.eks.aws_eks_cluster.this", {0: {}}, id="shop", arn=ARN)


@pytest.fixture
def advice(tmp_path):
    def for_state(*resources, encoding="utf-8"):
        (file := tmp_path / "state.json").write_text(state(*resources), encoding, newline="\r\n")
        text = "\n".join(hand_over({}, REGION, TAKEN, file))
        assert SECRET not in text
        return text

    return for_state


def listed_after(words, text):
    (part,) = (each for each in text.split("\n\n") if words in " ".join(each.split()))
    return re.findall(r"^  - (.+)", part, re.MULTILINE)


HTTPS = {"security_group_id": "sg-1", "type": "ingress", "protocol": "tcp"}
HTTPS |= {"from_port": 443, "to_port": 443, "id": "sgrule-77"}
OUT = HTTPS | {"type": "egress", "protocol": "-1", "from_port": 0, "to_port": 0}
PING = HTTPS | {"protocol": "icmp", "from_port": -1, "to_port": -1}
POOL = {"value": {"kind": "NodePool", "metadata": {"name": "default"}}}


# Each row has the attributes of a taken resource, and a change that makes it another resource.
@pytest.mark.parametrize(
    ("type_", "attributes", "change"),
    [
        ("aws_eks_cluster", {"id": "shop", "arn": ARN}, {"arn": ARN.replace("east", "west")}),
        ("aws_eks_cluster", {"id": "shop", "arn": ARN}, {"arn": ARN.replace("1111", "9999")}),
        ("aws_eks_node_group", {"id": "shop:web", "region": REGION}, {"region": "eu-west-1"}),
        ("aws_iam_role", {"id": "shop-cluster"}, {"id": "shop"}),
        ("aws_iam_openid_connect_provider", {"id": "oidc"}, {"id": "other"}),
        ("aws_launch_template", {"id": "lt-1"}, {"id": "lt-2"}),
        ("aws_s3_bucket_versioning", {"id": "shop-main"}, {"id": "shop-logs"}),
        ("aws_vpc_security_group_ingress_rule", {"id": "sgr-1"}, {"id": "sgr-3"}),
        ("aws_security_group_rule", HTTPS | {"self": True}, {"to_port": 444}),
        ("aws_security_group_rule", HTTPS | {"self": True}, {"cidr_blocks": ["10.1.0.0/16"]}),
        ("aws_security_group_rule", HTTPS | {"cidr_blocks": ["10.0.0.0/16"]}, {"type": "egress"}),
        ("aws_security_group_rule", PING | {"cidr_blocks": ["10.0.0.0/8"]}, {"from_port": 0}),
        ("aws_security_group_rule", OUT | {"cidr_blocks": ["0.0.0.0/0"]}, {"protocol": "udp"}),
        (
            "aws_iam_role_policy_attachment",
            {"id": "shop-cluster-2024", "role": "shop-cluster", "policy_arn": POLICY},
            {"role": "other"},
        ),
        (
            "aws_iam_policy_attachment",
            {"roles": ["shop-cluster"], "policy_arn": POLICY},
            {"users": ["ann"]},
        ),
        ("aws_eks_pod_identity_association", {"association_id": "a-1"}, {"association_id": "a-2"}),
        ("aws_sqs_queue", {"id": "https://b.example/1/events", "name": "events"}, {"name": "x"}),
        ("aws_sqs_queue_policy", {"queue_url": "https://b.example/1/events"}, {"queue_url": "x"}),
        ("aws_cloudwatch_event_target", {"rule": "spot", "target_id": "q"}, {"target_id": "r"}),
        ("aws_ec2_tag", {"resource_id": "sg-primary"}, {"resource_id": "subnet-1"}),
        (
            "aws_autoscaling_group_tag",
            {"autoscaling_group_name": "eks-web"},
            {"autoscaling_group_name": "other"},
        ),
        ("helm_release", {"name": "karpenter", "namespace": "kube-system"}, {"namespace": "a"}),
        ("kubectl_manifest", {"kind": "NodePool", "name": "default"}, {"kind": "EC2NodeClass"}),
        ("kubernetes_manifest", {"manifest": POOL}, {"manifest": None}),
        ("kubernetes_namespace", {"id": "argocd"}, {"id": "shop"}),
        ("kubernetes_storage_class_v1", {"id": "gp3"}, {"id": "gp2"}),
    ],
)
def test_only_the_taken_resource_is_removed(advice, type_, attributes, change):
    ours = resource(f"{type_}.ours", **attributes)
    text = advice(ours, resource(f"{type_}.other", **attributes | change))
    assert (blocks(text), commands(text)) == ([f"{type_}.ours"], [])
    assert ".other" not in text


def test_a_module_that_was_taken_whole_is_one_block(advice):
    text = advice(
        CLUSTER,
        resource("module.eks.time_sleep.this", id="2024"),
        resource("module.eks.data_source.this", id="x") | {"mode": "data"},
        resource('module.eks.module.group["web"].aws_launch_template.this', id="lt-1"),
        resource("module.vpc.aws_vpc.this", id="vpc-1"),
    )
    assert (blocks(text), commands(text)) == (["module.eks"], [])
    assert "would destroy" not in text


def test_what_a_module_keeps_is_listed_by_whether_the_cluster_needs_it(advice):
    group = 'module.eks.module.group["web"]'
    text = advice(
        CLUSTER,
        resource(f"{group}.aws_eks_node_group.this", {0: {}}, id="shop:web"),
        resource(f"{group}.aws_iam_role.this", id="shared", arn=SHARED_ROLE),
        resource(f"{group}.aws_iam_role_policy_attachment.this", role="shared", policy_arn="p"),
        resource(f"{group}.aws_autoscaling_schedule.this", autoscaling_group_name="eks-web"),
        resource("module.eks.aws_iam_policy.own", id="p"),
        resource("module.eks.aws_sns_topic.alerts", id="t", tags={"cluster": "shop"}),
        resource("module.vpc.aws_vpc.this", id="vpc-1"),
    )
    assert blocks(text) == [
        "module.eks.aws_eks_cluster.this",
        "module.eks.module.group.aws_eks_node_group.this",
    ]
    assert listed_after("still needs", text) == [
        "module.eks.aws_iam_policy.own",
        f"{group}.aws_autoscaling_schedule.this",
        f"{group}.aws_iam_role.this",
        f"{group}.aws_iam_role_policy_attachment.this",
    ]
    assert listed_after("no workload needs", text) == ["module.eks.aws_sns_topic.alerts"]


@pytest.mark.parametrize(
    ("key", "written"),
    [(0, "0"), ("it's $(x)", '"it\'s $(x)"'), ('a"\\${b}\n', r'"a\"\\$${b}\n"')],
)
def test_one_instance_among_several_gets_a_quoted_command(advice, key, written):
    text = advice(resource("aws_launch_template.all", {key: {"id": "lt-1"}, 7: {"id": "lt-2"}}))
    assert (blocks(text), commands(text)) == ([], [[f"aws_launch_template.all[{written}]"]])


def test_the_same_module_in_another_region_is_left_out(advice):
    def module(key, arn):
        attachment = {"role": "shop-cluster", "policy_arn": POLICY}
        return [
            resource(f'module.eks["{key}"].aws_eks_cluster.this', None, key, id="shop", arn=arn),
            resource(
                f'module.eks["{key}"].aws_iam_role_policy_attachment.a', {}, key, **attachment
            ),
        ]

    text = advice(*module("a.b", ARN), *module("far", ARN.replace("east", "west")))
    assert (blocks(text), commands(text)) == ([], [['module.eks["a.b"]']])
    assert "far" not in text


def test_namesakes_in_two_clusters_are_left_to_the_user(advice):
    release = {"name": "karpenter", "namespace": "kube-system"}
    text = advice(CLUSTER, *(resource(f"helm_release.{x}", None, x, **release) for x in "ab"))
    assert blocks(text) == ["module.eks"]
    assert listed_after("does not tell", text) == ["helm_release.a", "helm_release.b"]


def test_a_state_of_something_else_is_pointed_out(advice):
    assert "none of the resources" in advice(resource("aws_vpc.this", id="vpc-1"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_state_that_powershell_saved_gives_the_same_advice(advice, encoding):
    topic = resource("module.eks.aws_sns_topic.alerts", display_name="Café")
    assert advice(CLUSTER, topic, encoding=encoding) == advice(CLUSTER, topic)


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("\n", "is empty"),
        (state(CLUSTER)[:-40], "is not valid JSON, at line"),
        (f"PK\x03\x04{SECRET}", "is not valid JSON"),
        ("[" * 100_000, "is not valid JSON"),
        (json.dumps([SECRET]), "is not a Terraform state"),
        ('{"version": 3, "deployment": {}}', "is not a Terraform state"),
        ('{"version": 3, "lineage": "l", "modules": []}', "has the state format 3"),
        ('{"version": 3, "backend": {"type": "s3"}}', "only the backend's settings"),
        ('{"lineage": "l", "encrypted_data": "x"}', "is encrypted"),
        ('{"format_version": "1.0", "values": {}}', "terraform show -json"),
        (state(CLUSTER | {"instances": SECRET}), "is damaged, at resources.0.instances"),
        (state(CLUSTER | {"name": f"a\n{SECRET}"}), "is damaged, at resources.0.name"),
        (state(CLUSTER | {"module": f"module.a }} {SECRET}"}), "damaged, at resources.0.module"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_file_is_refused_without_its_content(tmp_path, content, fault):
    (file := tmp_path / "state.json").write_text(content)
    with pytest.raises(StackRefused, match=fault) as refusal:
        hand_over({}, REGION, [], file)
    assert "terraform state pull" in str(refusal.value)
    assert SECRET not in str(refusal.value)


def test_a_pipe_is_refused_because_the_state_is_read_twice(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(StackRefused, match="is not a regular file"):
        hand_over({}, REGION, [], pipe)


def test_without_a_state_it_says_how_to_pass_one():
    text = " ".join(hand_over({"team": "a"}, REGION, TAKEN, None))
    assert "terraform state pull" in text
    assert "--terraform-state" in text
    assert "eksctl" not in text


def eksctl_scripts(name="shop"):
    text = "\n".join(hand_over({"alpha.eksctl.io/cluster-name": name}, REGION, TAKEN, None))
    return re.findall(r"(?:^  .*\n)+", text, re.MULTILINE)


@pytest.mark.parametrize("as_list", [False, True])
def test_eksctl_is_recognised_by_a_group_that_it_added(as_list):
    key = "alpha.eksctl.io/cluster-name"
    tags = [{"key": key, "value": "shop"}] if as_list else {key: "shop"}
    text = "\n".join(
        hand_over({}, REGION, [*TAKEN, entry(types.SCALING_GROUP, "a", tags=tags)], None)
    )
    assert eksctl_scripts()[0] in text


@pytest.mark.parametrize("name", ["shop", "it's $(x)"])
def test_the_query_finds_only_the_clusters_stacks(name):
    def stack(title, cluster):
        tags = [{"Key": "alpha.eksctl.io/cluster-name", "Value": cluster}]
        return {"StackName": title, "Tags": tags}

    stacks = [stack("ours", name), stack("other", f"{name}-2"), {"StackName": "x", "Tags": []}]
    query = shlex.split(eksctl_scripts(name)[0])[-1]
    assert jmespath.search(query, {"Stacks": stacks}) == ["ours"]


@pytest.mark.skipif(not shutil.which("jq"), reason="The commands need jq.")
@pytest.mark.parametrize("failing", ["", "get-template", "update-stack", "stack-update-complete"])
def test_a_stack_is_deleted_only_once_every_resource_is_retained(tmp_path, failing):
    resources = {"ControlPlane": {"Type": "AWS::EKS::Cluster"}, "VPC": {"Type": "AWS::EC2::VPC"}}
    (tmp_path / "answer").write_text(json.dumps({"TemplateBody": {"Resources": resources}}))
    aws = f'aws() {{ echo "$*" >> calls; case " $* " in *" {failing} "*) return 1;; esac; '
    script = f"{aws}cat answer; }}\nSTACK=ours\n{eksctl_scripts()[1]}"
    subprocess.run(["sh", "-c", script], cwd=tmp_path, capture_output=True, check=not failing)
    assert ("delete-stack --stack-name ours" in (tmp_path / "calls").read_text()) == (not failing)
    if not failing:
        sent = json.loads((tmp_path / "retain.json").read_text())["Resources"]
        assert sent.pop("Retained2") == {"Type": "AWS::CloudFormation::WaitConditionHandle"}
        assert sent == {k: v | {"DeletionPolicy": "Retain"} for k, v in resources.items()}
