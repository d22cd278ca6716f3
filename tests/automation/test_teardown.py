"""What a teardown decides, without a sandbox."""

import json
from contextlib import closing
from threading import Thread
from types import SimpleNamespace

import pytest

from energon.automation.clusters import clusters_in
from energon.automation.errors import AutomationError, Guarded
from energon.automation.identifiers import candidates
from energon.automation.resources import Resource
from energon.automation.teardown import stages
from energon.automation.teardown.account import Account
from energon.automation.teardown.data import _delete_if_empty, _why_keep_file_system, settle_data
from energon.automation.teardown.footprint import Footprint
from energon.automation.teardown.guards import refuse_live
from energon.automation.teardown.state import without
from energon.offline.account import Account as SampleAccount
from energon.resource_types import CLUSTER, COMPONENT, KMS_KEY, LAUNCH_TEMPLATE, SECURITY_GROUP
from energon.sandbox.aws.eks.control_planes import ControlPlanes
from energon.sandbox.aws.server import bind
from tests.helpers import shipped

HOME, OTHER = "345678901234", "210987654321"


def stack_of(name="demo", account=HOME, region="us-west-2", type_=CLUSTER, **provider):
    outputs = {
        "arn": f"arn:aws:eks:{region}:{account}:cluster/{name}",
        "endpoint": f"https://{name}.example",
        "tags": {"energon:cluster": name},
    }
    member = {"id": name, "parent": name, "provider": f"{name}-aws::id", "outputs": outputs}
    return [
        Resource({"urn": f"{name}-aws", "type": "pulumi:providers:aws", "inputs": provider}),
        Resource({"urn": name, "type": COMPONENT}),
        Resource({"urn": f"{name}-member", "type": type_} | member),
    ]


def store(id_):
    return Resource({"urn": id_, "type": "store", "id": id_})


def cluster_of(**settings):
    return clusters_in(stack_of(**settings))[0]


@pytest.fixture(scope="module")
def aws():
    place = {"zone": "us-west-2a", "zone_id": "usw2-az1"}
    subnet = {"id": "subnet-0a", "cidr_block": "10.0.1.0/24"} | place
    vpc = {"id": "vpc-0a", "cidr_blocks": ["10.0.0.0/16"], "subnets": [subnet]}
    sample = SampleAccount.model_validate({"id": HOME, "region": "us-west-2", "vpcs": [vpc]})
    with pytest.MonkeyPatch.context() as patch, closing(ControlPlanes(None)) as planes:
        server = bind(sample, planes)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        patch.delenv("AWS_PROFILE", raising=False)
        patch.setenv("AWS_ACCESS_KEY_ID", "sandbox")
        patch.setenv("AWS_SECRET_ACCESS_KEY", "sandbox")
        patch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.port}")
        yield
        server.shutdown()


@pytest.mark.parametrize(
    ("tags", "is_ours"),
    [
        ({"energon:cluster": "demo"}, True),
        ({"elbv2.k8s.aws/cluster": "demo"}, True),
        ({"kubernetes.io/cluster/demo": "owned", "kubernetes.io/cluster/b": "shared"}, True),
        ({"kubernetes.io/cluster/demo": "shared"}, False),
        ({"kubernetes.io/cluster/demo-2": "owned"}, False),
        ({"energon:cluster": "Demo"}, False),
        ({"energon:cluster": "demo", "eks:eks-cluster-name": "other"}, False),
        ({"Name": "demo"}, False),
    ],
    ids=str,
)
def test_only_its_own_tags_make_a_thing_the_clusters(tags, is_ours):
    assert cluster_of().owns({"Key": key, "Value": value} for key, value in tags.items()) == is_ours


def test_each_cluster_has_its_own_place_even_once_only_a_key_is_left():
    resources = stack_of() + stack_of("two", OTHER, "eu-west-1", KMS_KEY)
    assert [(c.name, c.account_id, c.region, c.provider.urn) for c in clusters_in(resources)] == [
        ("demo", HOME, "us-west-2", "demo-aws"),
        ("two", OTHER, "eu-west-1", "two-aws"),
    ]


def test_credentials_of_another_account_are_refused(aws):
    with pytest.raises(AutomationError, match=f"account {OTHER}.* account {HOME}"):
        Account(cluster_of(account=OTHER))


def test_it_acts_with_the_providers_profile_and_last_role(aws, monkeypatch, tmp_path):
    (tmp_path / "keys").write_text("[ops]\naws_access_key_id=ops\naws_secret_access_key=ops\n")
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "keys"))
    assert Account(cluster_of(profile="ops"))._session.get_credentials().access_key == "ops"

    roles = [{"roleArn": f"arn:aws:iam::{HOME}:role/{name}"} for name in ("hub", "deployer")]
    account = Account(cluster_of(assumeRoles=json.dumps(roles)))
    assert ":assumed-role/deployer/" in account.client("sts").get_caller_identity()["Arn"]
    assert account.client("ec2").meta.region_name == "us-west-2"


@pytest.mark.parametrize(
    ("live", "message"),
    [
        ({"endpoint": "https://later.example"}, "not the one in this stack"),
        ({"endpoint": "https://demo.example", "deletionProtection": True}, "--no-deletion-prot"),
    ],
)
def test_a_namesake_or_a_protected_cluster_is_refused(live, message):
    with pytest.raises(Guarded, match=message):
        refuse_live(cluster_of(), live)


def test_an_unrecorded_resource_is_found_by_its_name_or_prefix(aws):
    account = Account(cluster_of())
    ec2, name = account.client("ec2"), "web-" + "0" * 26
    vpc = ec2.describe_vpcs()["Vpcs"][0]["VpcId"]
    group = ec2.create_security_group(GroupName=name, Description="d", VpcId=vpc)["GroupId"]
    made = ec2.create_launch_template(LaunchTemplateName=name, LaunchTemplateData={"KeyName": "k"})
    template = made["LaunchTemplate"]["LaunchTemplateId"]
    for type_, id_ in ((SECURITY_GROUP, group), (LAUNCH_TEMPLATE, template)):
        assert candidates(type_, {"vpcId": vpc, "name": name}, account) == [id_]
        assert candidates(type_, {"vpcId": vpc, "namePrefix": "web-"}, account) == [id_]
        assert candidates(type_, {"vpcId": vpc, "namePrefix": "we"}, account) == []


def test_a_classic_load_balancer_is_waited_for_unless_the_stack_declares_it(aws):
    account = Account(cluster_of())
    for name in ("service", "declared"):
        account.client("elb").create_load_balancer(
            LoadBalancerName=name,
            Listeners=[{"Protocol": "tcp", "LoadBalancerPort": 80, "InstancePort": 80}],
            Subnets=["subnet-0a"],
            Tags=[{"Key": "kubernetes.io/cluster/demo", "Value": "owned"}],
        )
    assert Footprint(account, {"declared"}).lingering() == ["load balancer service"]


def test_no_controllers_group_stays_to_block_the_vpc_though_each_holds_the_one_before(aws):
    account, ids = Account(cluster_of()), []
    ec2, owned = account.client("ec2"), {"Key": "kubernetes.io/cluster/demo", "Value": "owned"}
    for name, tag in {
        "users-own": owned,
        "k8s-traffic": {"Key": "elbv2.k8s.aws/cluster", "Value": "demo"},
        "k8s-web": {"Key": "elbv2.k8s.aws/cluster", "Value": "demo"},
        "k8s-elb-a1": owned,
    }.items():
        tags = [{"ResourceType": "security-group", "Tags": [tag]}]
        group = ec2.create_security_group(
            GroupName=name, Description="-", VpcId="vpc-0a", TagSpecifications=tags
        )["GroupId"]
        if ids:
            rule = {"IpProtocol": "-1", "UserIdGroupPairs": [{"GroupId": ids[-1]}]}
            ec2.authorize_security_group_ingress(GroupId=group, IpPermissions=[rule])
        ids.append(group)
    Footprint(account, set()).remove_security_groups()
    left = ec2.describe_security_groups()["SecurityGroups"]
    assert [each["GroupName"] for each in left if each["GroupId"] in ids] == ["users-own"]


def test_a_file_system_is_kept_for_writes_that_its_size_does_not_show_yet(aws):
    account = Account(cluster_of())
    id_ = account.client("efs").create_file_system(CreationToken="a")["FileSystemId"]
    assert _why_keep_file_system(account, store(id_)) is None
    dimensions = [{"Name": "FileSystemId", "Value": id_}]
    written = {"MetricName": "DataWriteIOBytes", "Dimensions": dimensions, "Value": 9}
    account.client("cloudwatch").put_metric_data(Namespace="AWS/EFS", MetricData=[written])
    assert "written" in _why_keep_file_system(account, store(id_))


def test_a_bucket_is_deleted_only_if_it_is_empty(aws):
    account = Account(cluster_of())
    s3, place = account.client("s3"), {"LocationConstraint": "us-west-2"}
    for name in ("empty", "full"):
        s3.create_bucket(Bucket=name, CreateBucketConfiguration=place)
    s3.put_object(Bucket="full", Key="report", Body=b"data")
    reasons = [_delete_if_empty(account, store(id_)) for id_ in ("empty", "gone", "full")]
    assert reasons == [None, None, "holds objects or old versions"]
    assert [each["Name"] for each in s3.list_buckets()["Buckets"]] == ["full"]


def test_a_file_system_is_kept_for_its_size():
    described = {"FileSystems": [{"SizeInBytes": {"Value": 12288}}]}
    efs = SimpleNamespace(describe_file_systems=lambda **_: described)
    account = SimpleNamespace(client=lambda _: efs)
    assert _why_keep_file_system(account, store("fs-1")) == "holds files"


def test_dropping_a_resource_keeps_the_order_of_the_others():
    entries = [
        {"urn": "cluster"},
        {"urn": "service", "dependencies": ["cluster"]},
        {"urn": "dns", "dependencies": ["service"], "propertyDependencies": {"a": ["service"]}},
    ]
    assert without(entries, {"service"})[1:] == [
        {"urn": "dns", "dependencies": ["cluster"], "propertyDependencies": {"a": ["cluster"]}}
    ]


@pytest.mark.parametrize("stack", ["dev", "prod"])
def test_workloads_go_before_controllers_and_nodes_before_security_groups(stack):
    plan = shipped(stack)
    resources = [
        Resource(
            {
                "urn": each.urn,
                "type": each.type,
                "custom": True,
                "parent": each.parent,
                "dependencies": list(each.depends_on),
            }
        )
        for each in sorted(plan.resources, key=lambda each: len(plan.before(each)))
    ]

    def urns(*kinds):
        return {each.urn for kind in kinds for each in plan.all(kind)}

    first, second = stages.workloads(resources), stages.nodes(resources)
    releases = {
        each.name.rpartition("/")[2] for each in plan.all("Release") if each.urn not in first
    }
    assert releases == {"karpenter", "karpenter-crd", "aws-load-balancer-controller"}
    assert urns("NodePool", "EC2NodeClass", "Application", "Namespace") <= first
    assert not first & urns("Addon", "NodeGroup", "ENIConfig", "RolePolicy")
    assert urns("Release", "NodeGroup", "Addon") <= second
    assert not second & urns("Cluster", "SecurityGroup", "Key", "Bucket", "FileSystem")


def test_a_key_of_the_users_program_is_kept_only_if_kept_data_needs_it(aws):
    provider, component, member = stack_of()
    account = Account(cluster_of())

    def key(name):
        arn = account.client("kms").create_key()["KeyMetadata"]["Arn"]
        return Resource(
            {
                "urn": f"urn::p::{KMS_KEY}::{name}",
                "type": KMS_KEY,
                "id": name,
                "outputs": {"arn": arn},
            }
        )

    of_volume, of_bucket, unused = key("volume"), key("bucket"), key("unused")
    account.client("ec2").create_volume(
        AvailabilityZone="us-west-2a", Size=1, Encrypted=True, KmsKeyId=of_volume.outputs["arn"]
    )
    bucket = {
        "urn": "bucket",
        "type": "aws:s3/bucket:Bucket",
        "parent": "demo",
        "retainOnDelete": True,
    }
    bucket = Resource(bucket | {"id": "kept", "dependencies": [of_bucket.urn]})
    keys = [of_volume, of_bucket, unused]
    resources = [provider, *keys, component, member, bucket]

    assert stages.users_keys(resources) == keys
    _, settled = settle_data(Account(clusters_in(resources)[0]), resources)
    assert settled == {of_volume.urn, of_bucket.urn, "bucket"}
