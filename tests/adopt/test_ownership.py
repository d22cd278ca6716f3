"""A teardown deletes what the stack owns, so the readers take only what is the cluster's alone."""

import json
from unittest.mock import patch

import pytest
from botocore.exceptions import ConnectTimeoutError

from energon.adopt.imported import corrected
from energon.adopt.readers import read_cluster
from energon.adopt.survey import Survey
from energon.automation.errors import StackRefused
from energon.direct.aws import Clients
from energon.resource_types import ADDON
from tests.life.adoption.foreign import document, pairs
from tests.sandbox.aws.conftest import NODE_POLICIES


@pytest.fixture
def read(aws, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", aws.url)
    monkeypatch.setattr(Survey, "kubernetes_obstacle", "No server runs.")

    def read(cluster):
        keys = {"accessKey": "sandbox", "secretKey": "sandbox"}
        found = read_cluster(Survey(keys, aws.account.region, cluster, None))
        found.owned = {claim.id for claim in found.claims}
        return found

    return read


def security_group(aws, name, tags=None):
    id_ = aws.ec2.create_security_group(GroupName=name, Description="-", VpcId="vpc-0a")["GroupId"]
    if tags:
        aws.ec2.create_tags(Resources=[id_], Tags=pairs(tags))
    return id_


def tagged(cluster):
    return {f"kubernetes.io/cluster/{cluster}": "owned"}


def instance_profile(aws, name, role):
    aws.iam.create_instance_profile(InstanceProfileName=name)
    aws.iam.add_role_to_instance_profile(InstanceProfileName=name, RoleName=role)
    return name


def empty_group(aws, cluster, **launch):
    aws.autoscaling.create_auto_scaling_group(
        AutoScalingGroupName=aws.name(),
        MinSize=0,
        MaxSize=1,
        VPCZoneIdentifier="subnet-0a",
        Tags=pairs(tagged(cluster)),
        **launch,
    )


def test_the_nodes_group_is_the_one_that_load_balancers_already_use(aws, read):
    """Energon would tag any other, and a load balancer fails if a node has two tagged groups."""
    cluster = aws.cluster()
    shared = security_group(aws, f"eksctl-{cluster}-shared")
    aws.nodegroup(cluster, launchTemplate=aws.template(SecurityGroupIds=[shared]))
    assert shared not in read(cluster).owned

    own = security_group(aws, "nodes", tagged(cluster))
    aws.nodegroup(cluster, launchTemplate=aws.template(SecurityGroupIds=[shared, own]))
    assert read(cluster).owned & {shared, own} == {own}


def test_the_nodes_group_is_taken_though_only_karpenters_nodes_have_it(aws, read):
    plane, nodes = (
        security_group(aws, name, tagged("bare")) for name in ("bare-plane", "bare-nodes")
    )
    of_a_balancer = security_group(aws, "k8s-elb-b", tagged("bare"))
    rule = {"IpProtocol": "-1", "UserIdGroupPairs": [{"GroupId": nodes}]}
    aws.ec2.authorize_security_group_ingress(GroupId=plane, IpPermissions=[rule])
    found = read(aws.cluster({"securityGroupIds": [plane]}, name="bare"))
    assert found.owned & {plane, nodes, of_a_balancer} == {plane, nodes}


def test_a_security_group_is_not_taken_for_a_likeness_of_name_or_if_a_database_has_it(aws, read):
    alike = security_group(aws, "database-clients", {"Environment": "production"})
    in_use, own = security_group(aws, "prod-api"), security_group(aws, "prod-cluster")
    aws.ec2.create_network_interface(
        SubnetId="subnet-0a", Groups=[in_use], Description="RDSNetworkInterface"
    )
    found = read(aws.cluster({"securityGroupIds": [alike, in_use, own]}, name="prod"))
    assert found.owned & {alike, in_use, own} == {own}
    why = {note.what.split()[3]: note.why for note in found.referred if "group" in note.what}
    assert "not named or tagged after the cluster" in why[alike]
    assert "(RDSNetworkInterface) uses it too" in why[in_use]


def test_a_security_group_that_a_template_names_but_is_gone_is_skipped(aws, read):
    cluster = aws.cluster()
    gone, own = security_group(aws, aws.name()), security_group(aws, aws.name(), tagged(cluster))
    profile = {"Name": instance_profile(aws, aws.name(), nodes_role(aws, cluster))}
    data = {"ImageId": "ami-0a", "InstanceType": "m5.large", "IamInstanceProfile": profile}
    template = aws.template(SecurityGroupIds=[gone, own], **data)
    empty_group(aws, cluster, LaunchTemplate={"LaunchTemplateId": template["id"], "Version": "1"})
    aws.ec2.delete_security_group(GroupId=gone)
    assert read(cluster).owned & {gone, own} == {own}


def test_rules_between_the_primary_group_and_the_nodes_are_not_created_again(aws, read):
    plane, nodes = (security_group(aws, f"both-{use}", tagged("both")) for use in ("a", "b"))
    cluster = aws.cluster({"securityGroupIds": [plane]}, name="both")
    aws.nodegroup(cluster, launchTemplate=aws.template(SecurityGroupIds=[nodes]))
    primary = aws.describe(cluster)["resourcesVpcConfig"]["clusterSecurityGroupId"]
    balancer = security_group(aws, "k8s-elb-both")
    for group, source in ((nodes, primary), (primary, nodes), (nodes, balancer)):
        rule = {"IpProtocol": "-1", "UserIdGroupPairs": [{"GroupId": source}]}
        aws.ec2.authorize_security_group_ingress(GroupId=group, IpPermissions=[rule])
    found = read(cluster)
    assert [ref for ref, _ in found.live if "Rule/" in ref] == [
        "SecurityGroupIngressRule/security/primary/all-from-nodes",
        "SecurityGroupIngressRule/security/nodes/all-from-primary",
    ]
    assert [note.why for note in found.left].count("a controller in the cluster manages it") == 1


def test_a_classic_load_balancers_rule_is_left_to_kubernetes(aws, read):
    cluster = aws.cluster()
    rule = {"IpProtocol": "-1", "UserIdGroupPairs": [{"GroupId": security_group(aws, "k8s-elb-a")}]}
    primary = aws.describe(cluster)["resourcesVpcConfig"]["clusterSecurityGroupId"]
    aws.ec2.authorize_security_group_ingress(GroupId=primary, IpPermissions=[rule])
    found = read(cluster)
    assert "eks_security_group_additional_rules" not in found.keys
    assert "a controller in the cluster manages it" in [note.why for note in found.left]


@pytest.mark.parametrize(
    ("aliases", "description", "is_owned"),
    [
        (["eks/{}"], "Whatever", True),
        ([], "{} cluster encryption key", True),
        (["{}-data-warehouse"], "{}", False),
        (["eks/{}", "backups-of-{}"], "", False),
        ([], "For {} and the databases", False),
        (["eks-secrets"], "", False),
    ],
)
def test_a_key_is_taken_only_if_its_names_speak_of_the_cluster_alone(
    aws, read, aliases, description, is_owned
):
    name = aws.name()
    key = aws.kms.create_key(Description=description.format(name))["KeyMetadata"]
    for alias in aliases:
        aws.kms.create_alias(AliasName=f"alias/{alias.format(name)}", TargetKeyId=key["KeyId"])
    encryption = [{"resources": ["secrets"], "provider": {"keyArn": key["Arn"]}}]
    assert (
        key["KeyId"] in read(aws.cluster(name=name, encryptionConfig=encryption)).owned
    ) is is_owned


def nodes_role(aws, cluster):
    """The name of a role that one managed group has."""
    arn = aws.new_role("ec2", *NODE_POLICIES)
    aws.nodegroup(cluster, nodeRole=arn)
    return arn.rpartition("/")[2]


@pytest.mark.parametrize(
    "principal",
    [{"Service": "lambda.amazonaws.com"}, {"Federated": "arn:aws:iam::1:saml-provider/okta"}, "*"],
)
def test_a_role_that_also_trusts_an_outsider_is_not_taken(aws, read, principal):
    role = nodes_role(aws, cluster := aws.cluster())
    assert role in read(cluster).owned
    trusted = ({"Service": "ec2.amazonaws.com"}, principal)
    trust = document(*({"Principal": each, "Action": "sts:AssumeRole"} for each in trusted))
    aws.iam.update_assume_role_policy(RoleName=role, PolicyDocument=trust)
    assert role not in read(cluster).owned


def test_a_role_that_a_karpenter_left_alone_uses_is_not_taken(aws, read):
    role = nodes_role(aws, cluster := aws.cluster())
    instance_profile(aws, f"{cluster}_1234567890", role)
    assert role not in read(cluster).owned


def test_a_role_that_a_group_left_alone_uses_is_not_taken(aws, read):
    role = nodes_role(aws, cluster := aws.cluster())
    name = instance_profile(aws, aws.name(), role)
    aws.autoscaling.create_launch_configuration(
        LaunchConfigurationName=name,
        ImageId="ami-0a",
        InstanceType="m5.large",
        IamInstanceProfile=name,
    )
    empty_group(aws, cluster, LaunchConfigurationName=name)
    assert role not in read(cluster).owned


def test_a_cluster_that_has_no_endpoint_yet_is_refused():
    view = {"name": "shop", "arn": "arn:aws:eks:us-east-1:1:cluster/shop", "status": "CREATING"}
    view |= {"resourcesVpcConfig": {}, "certificateAuthority": {}}
    with patch("energon.adopt.survey.Clients") as clients:
        clients().listed = lambda _, operation, *__, **___: ["shop"] * ("clusters" in operation)
        clients().client("eks").describe_cluster.return_value = {"cluster": view}
        with pytest.raises(StackRefused, match="shop is CREATING"):
            read_cluster(Survey({}, "us-east-1", "shop", None))


def test_a_region_that_could_not_be_searched_is_named(aws, read):
    listed = Clients.listed

    def silent_in_ohio(self, service, *request, **arguments):
        if self.client(service).meta.region_name == "us-east-2":
            raise ConnectTimeoutError(endpoint_url="eks")
        return listed(self, service, *request, **arguments)

    with patch.object(Clients, "listed", silent_in_ohio):
        (warning,) = read(aws.cluster()).warnings
    assert "could not read the clusters of us-east-2." in warning


@pytest.mark.parametrize(
    ("values", "is_written"),
    [
        ({"env": {"WARM_IP_TARGET": "5"}, "podLabels": {"secretName": "tls"}}, True),
        ({"podLabels": {"apiKey": "s3cret"}}, False),
        ({"podAnnotations": {"proxy": "http://me:s3cret@proxy:3128"}}, False),
        ("podLabels: {a: b}\npodLabels: {a: s3cret}", False),
    ],
)
def test_an_addons_values_are_written_unless_they_may_hold_a_secret(aws, read, values, is_written):
    cluster = aws.cluster()
    text = values if isinstance(values, str) else json.dumps(values, indent="\t")
    aws.addon(cluster, "vpc-cni", configurationValues=text)
    found = read(cluster)
    assert found.keys["addons"]["vpc-cni"].get("configuration_values") == (
        (is_written and values) or None
    )
    assert (("Addon/addons/vpc-cni", "configurationValues") in found.live) is not is_written

    key = "configurationValues"
    entry = corrected({"type": ADDON, "inputs": {key: text}, "outputs": {key: text}})
    assert [entry[side][key] == text for side in ("inputs", "outputs")] == [is_written] * 2
