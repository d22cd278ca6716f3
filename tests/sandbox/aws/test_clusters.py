import pytest

AUTO_POLICIES = [
    f"AmazonEKS{duty}Policy"
    for duty in ("Cluster", "Compute", "BlockStorage", "LoadBalancing", "Networking")
]
AUTO_MODE = {
    "computeConfig": {"enabled": True},
    "storageConfig": {"blockStorage": {"enabled": True}},
    "kubernetesNetworkConfig": {"elasticLoadBalancing": {"enabled": True}},
}
AUDIT = {"clusterLogging": [{"types": ["audit"], "enabled": True}]}


def services(block):
    return {"kubernetesNetworkConfig": {"serviceIpv4Cidr": block}}


def remote(nodes, pods=None):
    kinds = {"remoteNodeNetworks": nodes, "remotePodNetworks": pods}
    return {"remoteNetworkConfig": {kind: [{"cidrs": [c]}] for kind, c in kinds.items() if c}}


def test_a_cluster_is_described_with_awss_defaults(aws, cluster):
    view = aws.describe(cluster)
    assert view["kubernetesNetworkConfig"]["serviceIpv4Cidr"] == "172.20.0.0/16"
    assert view["upgradePolicy"] == {"supportType": "EXTENDED"}
    assert view["identity"]["oidc"]["issuer"].startswith(
        "https://oidc.eks.us-east-1.amazonaws.com/"
    )
    assert (view["endpoint"], view["certificateAuthority"]) == (
        "https://kube.invalid",
        {"data": "UEVN"},
    )


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"name": "-a"}, "name must match"),
        ({"name": "a" * 101}, "at most 100"),
        ({"roleArn": None}, "roleArn is required"),
        ({"upgradePolicy": {"supportType": "LONG"}}, "must be one of"),
        ({"tags": {"AWS:x": "y"}}, "reserved"),
        ({"version": "1.31"}, "not supported"),
        ({"version": "1.33", "upgradePolicy": {"supportType": "STANDARD"}}, "extended support"),
        ({"roleArn": "arn:aws:iam::123456789012:role/none"}, "has no role"),
        ({"vpc": {"subnetIds": ["subnet-0a", "subnet-0d"]}}, "two different"),
        ({"vpc": {"subnetIds": ["subnet-0a", "subnet-0z"]}}, "does not exist"),
        ({"vpc": {"subnetIds": ["subnet-0a", "subnet-0f"]}}, "six free"),
        ({"vpc": {"securityGroupIds": ["sg-0z"]}}, "sg-0z does not exist"),
        ({"vpc": {"endpointPublicAccess": False}}, "both be false"),
        ({"vpc": {"publicAccessCidrs": ["10.0.0.0/8"]}}, "private range"),
        (services("10.0.0.0/20"), "overlaps the VPC"),
        (services("8.8.0.0/16"), "RFC 1918"),
        (services("192.168.0.0/25"), "/12 to /24"),
        (services("everything"), "not an IPv4"),
        (remote(None, "10.8.0.0/16"), "need remote node networks"),
        (remote("10.8.0.0/16", "10.8.1.0/24"), "overlap"),
        (remote("172.20.0.0/24"), "service range"),
        (remote("8.8.0.0/16"), "not private"),
        (remote("10.8.0.0/16") | {"accessConfig": {}}, "API authentication"),
        ({"computeConfig": {"enabled": True}}, "all on or all off"),
        (AUTO_MODE, "AmazonEKSComputePolicy"),
        ({"encryptionConfig": [{"resources": ["secrets"], "provider": {"keyArn": "k"}}]}, "key"),
    ],
)
def test_a_bad_cluster_is_refused(aws, request_, message):
    before = aws.eks.list_clusters()["clusters"]
    with aws.refuses(message):
        aws.cluster(**request_)
    assert aws.eks.list_clusters()["clusters"] == before


def test_an_unsupported_zone_is_refused(aws):
    with aws.refuses("use1-az3", "UnsupportedAvailabilityZoneException"):
        aws.cluster({"subnetIds": ["subnet-0a", "subnet-0e"]})


def test_the_role_needs_its_trust_and_policy(aws):
    with aws.refuses("must trust eks"):
        aws.cluster(roleArn=aws.node_role())
    with aws.refuses("needs AmazonEKSClusterPolicy"):
        aws.cluster(roleArn=aws.role("eks"))


def test_ipv6_needs_dual_stack_subnets(aws):
    ipv6 = {"kubernetesNetworkConfig": {"ipFamily": "ipv6"}}
    assert "serviceIpv6Cidr" in aws.describe(aws.cluster(**ipv6))["kubernetesNetworkConfig"]
    with aws.refuses("no IPv6 range"):
        aws.cluster({"subnetIds": ["subnet-0a", "subnet-0c"]}, **ipv6)


def test_keys_and_remote_networks_are_echoed(aws):
    key = {"keyArn": aws.kms.create_key()["KeyMetadata"]["Arn"]}
    request = remote("100.64.0.0/16", "10.9.0.0/16")
    request["encryptionConfig"] = [{"resources": ["secrets"], "provider": key}]
    assert request.items() <= aws.describe(aws.cluster(**request)).items()


def test_auto_mode_admits_its_nodes_and_runs_pods(aws):
    compute = {"enabled": True, "nodePools": ["system"], "nodeRoleArn": aws.node_role()}
    request = AUTO_MODE | {"computeConfig": compute, "roleArn": aws.role("eks", *AUTO_POLICIES)}
    with aws.refuses("bootstrapSelfManagedAddons"):
        aws.cluster(**request, bootstrapSelfManagedAddons=True)
    name = aws.cluster(**request, bootstrapSelfManagedAddons=False)
    assert [*aws.kubes.values()][-1].has_auto_mode
    entry = aws.eks.describe_access_entry(clusterName=name, principalArn=aws.node_role())
    assert entry["accessEntry"]["type"] == "EC2"
    assert aws.addon(name, "metrics-server")["status"] == "ACTIVE"
    with aws.refuses("cannot be changed"):
        aws.eks.update_cluster_config(name=name, computeConfig=compute | {"nodeRoleArn": "other"})


def test_an_upgrade_is_one_minor_version_with_nodes_caught_up(aws):
    name = aws.cluster()
    aws.nodegroup(name, nodegroupName="main")
    with aws.refuses("minor version"):
        aws.eks.update_cluster_version(name=name, version="1.37")
    aws.finish(name, aws.eks.update_cluster_version(name=name, version="1.36"))
    with aws.refuses("first: main", "InvalidRequestException"):
        aws.eks.update_cluster_version(name=name, version="1.37")
    update = aws.eks.update_nodegroup_version(clusterName=name, nodegroupName="main")
    aws.finish(name, update, nodegroupName="main")
    aws.finish(name, aws.eks.update_cluster_version(name=name, version="1.37"))
    aws.finish(name, aws.eks.update_cluster_version(name=name, version="1.36"))
    assert aws.describe(name)["version"] == "1.36"
    assert len(aws.eks.list_updates(name=name)["updateIds"]) == 3


def test_updates_come_one_at_a_time(aws):
    name = aws.cluster()
    with aws.refuses("one type"):
        aws.eks.update_cluster_config(name=name, logging=AUDIT, deletionProtection=True)
    update = aws.eks.update_cluster_config(name=name, logging=AUDIT)
    with aws.refuses("in progress", "ResourceInUseException"):
        aws.eks.update_cluster_version(name=name, version="1.36")
    aws.finish(name, update)
    assert aws.describe(name)["logging"]["clusterLogging"][0] == AUDIT["clusterLogging"][0]
    with aws.refuses("already exists", "ResourceAlreadyExistsException"):
        aws.logs.create_log_group(logGroupName=f"/aws/eks/{name}/cluster")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"accessConfig": {"authenticationMode": "API_AND_CONFIG_MAP"}}, "Unsupported"),
        ({"resourcesVpcConfig": {"subnetIds": ["subnet-0a", "subnet-0c"]}}, "these zones"),
        ({"resourcesVpcConfig": {"endpointPublicAccess": True}}, "already at"),
        (services("10.100.0.0/16"), "cannot be changed"),
    ],
)
def test_a_bad_update_is_refused(aws, cluster, change, message):
    with aws.refuses(message):
        aws.eks.update_cluster_config(name=cluster, **change)


def test_deletion_waits_for_protection_and_nodes_then_leaves_nothing(aws):
    aws.node_role(), aws.role("eks", "AmazonEKSClusterPolicy")
    before = aws.control.inventory()
    name = aws.cluster(deletionProtection=True)
    *_, kube = aws.kubes.values()
    aws.nodegroup(name, nodegroupName="main")
    assert kube.running
    with aws.refuses("deletion protection", "InvalidRequestException"):
        aws.eks.delete_cluster(name=name)
    aws.finish(name, aws.eks.update_cluster_config(name=name, deletionProtection=False))
    aws.eks.delete_nodegroup(clusterName=name, nodegroupName="main")
    with aws.refuses("has node groups", "ResourceInUseException"):
        aws.eks.delete_cluster(name=name)
    with aws.refuses("No node group", "ResourceNotFoundException"):
        aws.eks.describe_nodegroup(clusterName=name, nodegroupName="main")
    aws.eks.delete_cluster(name=name)
    with aws.refuses("No cluster", "ResourceNotFoundException"):
        aws.describe(name)
    assert not kube.running
    assert aws.control.inventory() == before


def test_tags_are_added_and_removed(aws, cluster):
    arn = aws.describe(cluster)["arn"]
    aws.eks.tag_resource(resourceArn=arn, tags={"a": "1", "b/c": "2"})
    aws.eks.untag_resource(resourceArn=arn, tagKeys=["a"])
    assert aws.describe(cluster)["tags"] == {"b/c": "2"}


def test_versions_come_in_pages(aws):
    pages = aws.eks.get_paginator("describe_cluster_versions").paginate(
        versionStatus="STANDARD_SUPPORT", PaginationConfig={"PageSize": 2}
    )
    versions = [[one["clusterVersion"] for one in page["clusterVersions"]] for page in pages]
    assert versions == [["1.37", "1.36"], ["1.35"]]
