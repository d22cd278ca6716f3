"""The order in which EC2 lets a VPC's parts come and go."""

import pytest

BLOCKED = "DependencyViolation"


@pytest.fixture
def vpc(aws):
    return aws.ec2.create_vpc(CidrBlock="10.1.0.0/16")["Vpc"]["VpcId"]


def subnet(aws, vpc, block="10.1.0.0/24"):
    made = aws.ec2.create_subnet(VpcId=vpc, CidrBlock=block, AvailabilityZone="us-east-1d")
    return made["Subnet"]["SubnetId"]


def group(aws, vpc):
    return aws.ec2.create_security_group(GroupName="own", Description="-", VpcId=vpc)["GroupId"]


def attach_gateway(aws, vpc):
    made = aws.ec2.create_internet_gateway()["InternetGateway"]
    attachment = {"InternetGatewayId": made["InternetGatewayId"], "VpcId": vpc}
    aws.ec2.attach_internet_gateway(**attachment)
    return attachment


def test_a_zones_first_subnet_assigns_no_public_addresses(aws, vpc):
    (described,) = aws.ec2.describe_subnets(SubnetIds=[subnet(aws, vpc)])["Subnets"]
    assert not described["MapPublicIpOnLaunch"]


def test_an_interface_holds_its_subnet_which_holds_its_range(aws, vpc):
    added = aws.ec2.associate_vpc_cidr_block(VpcId=vpc, CidrBlock="100.64.0.0/16")
    pods = subnet(aws, vpc, "100.64.0.0/24")
    association = added["CidrBlockAssociation"]["AssociationId"]
    interface = aws.ec2.create_network_interface(SubnetId=pods)["NetworkInterface"]
    with aws.refuses("has dependencies", BLOCKED):
        aws.ec2.delete_subnet(SubnetId=pods)
    with aws.refuses("has a subnet", "InvalidCidrBlock.InUse"):
        aws.ec2.disassociate_vpc_cidr_block(AssociationId=association)
    aws.ec2.delete_network_interface(NetworkInterfaceId=interface["NetworkInterfaceId"])
    aws.ec2.delete_subnet(SubnetId=pods)
    aws.ec2.disassociate_vpc_cidr_block(AssociationId=association)
    aws.ec2.delete_vpc(VpcId=vpc)


@pytest.mark.parametrize(
    "make",
    [
        group,
        attach_gateway,
        lambda aws, vpc: aws.ec2.create_egress_only_internet_gateway(VpcId=vpc),
        lambda aws, vpc: aws.ec2.create_vpc_endpoint(
            VpcId=vpc, ServiceName="com.amazonaws.us-east-1.s3"
        ),
    ],
)
def test_a_vpc_that_holds_something_cannot_be_deleted(aws, vpc, make):
    make(aws, vpc)
    with aws.refuses("has dependencies", BLOCKED):
        aws.ec2.delete_vpc(VpcId=vpc)


def test_a_nat_gateway_needs_and_holds_its_address_and_the_internet_gateway(aws, vpc):
    address = {"AllocationId": aws.ec2.allocate_address(Domain="vpc")["AllocationId"]}
    public = subnet(aws, vpc)
    with aws.refuses("no internet gateway", "Gateway.NotAttached"):
        aws.ec2.create_nat_gateway(SubnetId=public, **address)
    attachment = attach_gateway(aws, vpc)
    nat = aws.ec2.create_nat_gateway(SubnetId=public, **address)["NatGateway"]
    with aws.refuses("mapped public address", BLOCKED):
        aws.ec2.detach_internet_gateway(**attachment)
    with aws.refuses("in use", "InvalidIPAddress.InUse"):
        aws.ec2.release_address(**address)
    aws.ec2.delete_nat_gateway(NatGatewayId=nat["NatGatewayId"])
    aws.ec2.release_address(**address)
    aws.ec2.detach_internet_gateway(**attachment)


def test_an_interface_endpoint_needs_dns_and_one_subnet_a_zone_and_holds_its_groups(aws, vpc):
    own, subnets = group(aws, vpc), [subnet(aws, vpc), subnet(aws, vpc, "10.1.1.0/24")]
    request = {"VpcId": vpc, "VpcEndpointType": "Interface", "SecurityGroupIds": [own]}
    request |= {"ServiceName": "com.amazonaws.us-east-1.sts", "PrivateDnsEnabled": True}
    with aws.refuses("Private DNS needs", "InvalidParameter"):
        aws.ec2.create_vpc_endpoint(**request, SubnetIds=subnets[:1])
    aws.ec2.modify_vpc_attribute(VpcId=vpc, EnableDnsHostnames={"Value": True})
    with aws.refuses("one subnet in each zone", "DuplicateSubnetsInSameZone"):
        aws.ec2.create_vpc_endpoint(**request, SubnetIds=subnets)
    endpoint = aws.ec2.create_vpc_endpoint(**request, SubnetIds=subnets[:1])["VpcEndpoint"]
    with aws.refuses("dependent", BLOCKED):
        aws.ec2.delete_security_group(GroupId=own)
    with aws.refuses("in use", "InvalidParameterValue"):
        aws.ec2.delete_network_interface(NetworkInterfaceId=endpoint["NetworkInterfaceIds"][0])
    aws.ec2.delete_vpc_endpoints(VpcEndpointIds=[endpoint["VpcEndpointId"]])
    aws.ec2.delete_security_group(GroupId=own)
