from base64 import b64encode

import pytest

WITHOUT_CNI_POLICY = ("ec2", "AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryPullOnly")
SCRIPT = {"UserData": b64encode(b"#!/bin/bash\necho hello\n").decode()}


def failure(nodegroup):
    assert nodegroup["status"] == "CREATE_FAILED"
    return nodegroup["health"]["issues"][0]["message"]


@pytest.mark.parametrize(
    ("template", "request_", "message"),
    [
        ({}, {"diskSize": 50}, "excludes diskSize"),
        ({}, {"remoteAccess": {}}, "excludes remoteAccess"),
        ({"ImageId": "ami-0a"}, {"amiType": "AL2023_x86_64_STANDARD"}, "excludes amiType"),
        ({"ImageId": "ami-0a"}, {"version": "1.35"}, "excludes version"),
        ({"ImageId": "ami-0a"}, {"releaseVersion": "1.35.0-1"}, "excludes releaseVersion"),
        ({"ImageId": "ami-0a"}, {"instanceTypes": ["m7g.large"]}, "cannot run"),
        ({"ImageId": "ami-0f"}, {}, "does not exist"),
        ({"InstanceType": "m5.large"}, {"instanceTypes": ["m5.large"]}, "group or in the template"),
        ({"IamInstanceProfile": {"Name": "p"}}, {}, "instance profile"),
        ({"NetworkInterfaces": [{"SubnetId": "subnet-0a"}]}, {}, "a subnet"),
        ({"InstanceMarketOptions": {"MarketType": "spot"}}, {}, "Spot"),
        ({"HibernationOptions": {"Configured": True}}, {}, "hibernation"),
        ({"SecurityGroupIds": ["sg-0f"]}, {}, "sg-0f does not exist"),
        ({"KeyName": "none"}, {}, "Key pair"),
        (SCRIPT, {}, "MIME multipart"),
        (SCRIPT, {"amiType": "BOTTLEROCKET_x86_64"}, "TOML"),
        (None, {"launchTemplate": {"id": "lt-0f"}}, "does not exist"),
        (None, {"amiType": "CUSTOM"}, "needs a launch template"),
        (None, {"amiType": "AL2_x86_64"}, "no AL2_x86_64 image"),
        (None, {"version": "1.34"}, "must be the cluster's"),
        (None, {"instanceTypes": ["m5.enormous"]}, "does not exist"),
        (None, {"nodegroupName": "n" * 64}, "1 to 63"),
        (None, {"labels": {"kubernetes.io/role": "a"}}, "reserved prefix"),
        (None, {"taints": [{"key": "a", "effect": "NoSchedule"}]}, "must be one of"),
        (None, {"scalingConfig": {"minSize": 3, "maxSize": 4, "desiredSize": 2}}, "between"),
        (None, {"updateConfig": {"maxUnavailable": 1, "maxUnavailablePercentage": 1}}, "not both"),
    ],
)
def test_a_bad_node_group_is_refused(aws, cluster, template, request_, message):
    if template is not None:
        request_ = request_ | {"launchTemplate": aws.template(**template)}
    with aws.refuses(message):
        aws.nodegroup(cluster, **request_)


def test_empty_user_data_needs_no_format(aws, cluster):
    assert aws.nodegroup(cluster, launchTemplate=aws.template(UserData=""))["status"] == "ACTIVE"


def test_nodes_need_a_cni_that_has_its_rights(aws):
    cluster = aws.cluster(bootstrapSelfManagedAddons=False)
    role = aws.role(*WITHOUT_CNI_POLICY)
    assert "no CNI add-on" in failure(aws.nodegroup(cluster))
    aws.addon(cluster, "vpc-cni")
    assert "AssignPrivateIpAddresses" in failure(aws.nodegroup(cluster, nodeRole=role))

    identity = {
        "serviceAccount": "aws-node",
        "roleArn": aws.role("pods.eks", "AmazonEKS_CNI_Policy"),
    }
    update = aws.eks.update_addon(
        clusterName=cluster, addonName="vpc-cni", podIdentityAssociations=[identity]
    )
    aws.finish(cluster, update, addonName="vpc-cni")
    assert "no Pod Identity agent" in failure(aws.nodegroup(cluster, nodeRole=role))
    aws.addon(cluster, "eks-pod-identity-agent")
    assert aws.nodegroup(cluster, nodeRole=role)["status"] == "ACTIVE"


def test_nodes_need_their_roles_policies(aws, cluster):
    assert "does not allow" in failure(aws.nodegroup(cluster, nodeRole=aws.role("ec2")))


def test_nodes_in_their_own_group_need_a_rule_to_the_private_api(aws):
    api_group, node_group = aws.group(), aws.group()
    cluster = aws.cluster({"endpointPrivateAccess": True, "securityGroupIds": [api_group]})
    template = aws.template(SecurityGroupIds=[node_group])
    assert "port 443" in failure(aws.nodegroup(cluster, launchTemplate=template))
    https = {"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443}
    rule = https | {"UserIdGroupPairs": [{"GroupId": node_group}]}
    aws.ec2.authorize_security_group_ingress(GroupId=api_group, IpPermissions=[rule])
    assert aws.nodegroup(cluster, launchTemplate=template)["status"] == "ACTIVE"
    assert aws.nodegroup(cluster)["status"] == "ACTIVE"


def test_the_autoscaler_owns_the_desired_size(aws, cluster):
    view = aws.nodegroup(cluster, scalingConfig={"minSize": 1, "maxSize": 9, "desiredSize": 2})
    names = {"clusterName": cluster, "nodegroupName": view["nodegroupName"]}
    scaling_group = view["resources"]["autoScalingGroups"][0]["name"]
    aws.autoscaling.set_desired_capacity(AutoScalingGroupName=scaling_group, DesiredCapacity=5)
    with aws.refuses("size 5 must be between 6 and 9"):
        aws.eks.update_nodegroup_config(**names, scalingConfig={"minSize": 6})
    update = aws.eks.update_nodegroup_config(**names, scalingConfig={"minSize": 3})
    with aws.refuses("in progress", "ResourceInUseException"):
        aws.eks.update_nodegroup_version(**names)
    aws.finish(cluster, update, nodegroupName=view["nodegroupName"])
    described = aws.autoscaling.describe_auto_scaling_groups(AutoScalingGroupNames=[scaling_group])
    (group,) = described["AutoScalingGroups"]
    assert (group["MinSize"], group["DesiredCapacity"]) == (3, 5)
    assert {tag["Key"]: tag["Value"] for tag in group["Tags"]}["eks:cluster-name"] == cluster


def test_a_release_cannot_be_rolled_back(aws, cluster):
    view = aws.nodegroup(cluster)
    names = {"clusterName": cluster, "nodegroupName": view["nodegroupName"]}
    with aws.refuses("rolled back"):
        aws.eks.update_nodegroup_version(**names, releaseVersion=f"{view['version']}.0-20260101")


def test_labels_and_taints_are_edited(aws, cluster):
    old, new = ({"key": key, "effect": "NO_SCHEDULE"} for key in ("old", "new"))
    view = aws.nodegroup(cluster, labels={"a": "1", "b": "2"}, taints=[old])
    names = {"clusterName": cluster, "nodegroupName": view["nodegroupName"]}
    aws.eks.update_nodegroup_config(
        **names,
        labels={"removeLabels": ["a"], "addOrUpdateLabels": {"c": "3"}},
        taints={"removeTaints": [old], "addOrUpdateTaints": [new]},
    )
    view = aws.eks.describe_nodegroup(**names)["nodegroup"]
    assert (view["labels"], view["taints"]) == ({"b": "2", "c": "3"}, [new])


def test_a_custom_image_is_updated_through_the_same_template(aws, cluster):
    template = aws.template(ImageId="ami-0a")
    view = aws.nodegroup(cluster, launchTemplate=template)
    assert (view["amiType"], view["releaseVersion"]) == ("CUSTOM", "ami-0a")
    names = {"clusterName": cluster, "nodegroupName": view["nodegroupName"]}
    with aws.refuses("keeps the launch template"):
        aws.eks.update_nodegroup_version(**names, launchTemplate=aws.template(ImageId="ami-0a"))
    with aws.refuses("excludes version"):
        aws.eks.update_nodegroup_version(**names, launchTemplate=template, version="1.35")
    aws.ec2.create_launch_template_version(
        LaunchTemplateId=template["id"], LaunchTemplateData={"ImageId": "ami-0a"}
    )
    aws.eks.update_nodegroup_version(**names, launchTemplate=template | {"version": "$Latest"})
    assert aws.eks.describe_nodegroup(**names)["nodegroup"]["launchTemplate"]["version"] == "2"
