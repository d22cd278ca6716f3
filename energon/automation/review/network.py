"""Readers of what is open to the network."""

import re
from collections.abc import Iterator
from dataclasses import replace

from energon import resource_types as types
from energon.automation.attachments import RULE_PEERS
from energon.automation.review.facts import (
    Fact,
    Reader,
    Side,
    as_words,
    facts,
    members,
    membership,
    never,
    opaque,
    stated,
    switch,
    toggle,
)
from energon.config.framework.documents import as_list
from energon.masking import at, is_masked, known

_EVERYWHERE = ("0.0.0.0/0", "::/0")
_RULE = ("securityGroupId", "ipProtocol", "fromPort", "toPort", *RULE_PEERS)
_RULE_NAME = re.compile(r"/([^/]+)/\w+(?:--?\d+)*-(?:from|to)-(.+)")
_ENDPOINT = ("vpcConfig.endpointPublicAccess", "vpcConfig.publicAccessCidrs")
_BLOCKS = ("blockPublicAcls", "blockPublicPolicy", "ignorePublicAcls", "restrictPublicBuckets")
_DESTINATIONS = ("destinationCidrBlock", "destinationIpv6CidrBlock")
_GATEWAYS = {
    "gatewayId": "the gateway",
    "natGatewayId": "the NAT gateway",
    "egressOnlyGatewayId": "the egress-only gateway",
    "transitGatewayId": "the transit gateway",
}


def _range(cidr: str) -> str:
    return f"every address ({cidr})" if cidr in _EVERYWHERE else cidr


def _public_endpoint(side: Side) -> list[Fact]:
    # The provider turns the public endpoint on unless it is told otherwise.
    if known(side["vpcConfig.endpointPublicAccess"]) is False:
        return []
    ranges = [*map(_range, side.all("vpcConfig.publicAccessCidrs") or _EVERYWHERE[:1])]
    what = "the cluster's public endpoint"
    return switch(True, what) + facts(f"Opens {what} to {{}}.", f"Closes {what} to {{}}.", ranges)


def _remote_networks(side: Side) -> Iterator[Fact]:
    for kind in ("Node", "Pod"):
        rule = "the cluster to the remote {} network {}."
        cidrs = side.all(f"remoteNetworkConfig.remote{kind}Networks.cidrs")
        yield from facts(f"Opens {rule}", f"Closes {rule}", kind.lower(), cidrs)


def _rule(is_inbound: bool) -> Reader:
    word = "from" if is_inbound else "to"

    def read(side: Side) -> list[Fact]:
        protocol = as_words(side["ipProtocol"])
        ports = "-".join(dict.fromkeys(map(as_words, side.all("fromPort") + side.all("toPort"))))
        traffic = "all traffic" if protocol == "-1" else f"{protocol} {ports}".strip()
        group = as_words(side["securityGroupId"])
        peers = [_range(as_words(side[key])) for key in RULE_PEERS if side[key]]
        # A rule's name has the labels of its groups, which say more than their IDs.
        if side.step.is_energons and (labels := _RULE_NAME.search(side.step.name)):
            group, label = labels.groups()
            if peer := side["referencedSecurityGroupId"]:
                is_named = is_masked(peer) or peer in label
                peers = [f"the security group {label}" + ("" if is_named else f" ({peer})")]
        way = "into" if is_inbound else "out of"
        rule = f"Allows {{}} {way} the security group {{}} {word} {{}}."
        return stated(rule, [traffic], group, peers)

    def is_routine(side: Side) -> bool:
        return not is_inbound or bool(side["referencedSecurityGroupId"])

    return Reader("network", "the security group rule {}", _RULE, read, is_routine, reads_name=True)


def _ssh(side: Side) -> list[Fact]:
    rule = "Lets the key pair {} log in to the nodes of {} over SSH."
    return stated(rule, side.all("keyName"), side.step.name)


def _attached(path: str, key: str) -> Reader:
    """For a list of mappings, each of which names security groups under `key`."""

    def read(side: Side) -> list[Fact]:
        groups = [group for each in side.all(path) for group in as_list(at(each, key))]
        return membership("the security groups of {}", side, groups)

    return Reader("network", "the security groups of {}", (path,), read)


def _public_addresses(side: Side) -> list[Fact]:
    asked = [known(at(each, "associatePublicIpAddress")) for each in side.all("networkInterfaces")]
    is_on = any(as_words(each) == "true" for each in asked)
    return switch(is_on, "public addresses for the nodes of {}", side.step.name)


def _public_access_block(side: Side) -> list[Fact]:
    blocks = [key for key in _BLOCKS if known(side[key])]
    return switch(True, "the public access block {} of the bucket {}", blocks, side.name("bucket"))


def _route(side: Side) -> list[Fact]:
    ranges = [_range(side[key]) for key in _DESTINATIONS if side[key]]
    ways = [f"{noun} {side[key]}" for key, noun in _GATEWAYS.items() if side[key]]
    rule = "the route {} to {} through {}."
    return facts(f"Adds {rule}", f"Removes {rule}", side.step.name, ranges, ways)


def _exists(what: str) -> Reader:
    return Reader("network", what, (), lambda side: switch(True, what, side.step.name))


def _groups(path: str) -> Reader:
    return members("network", "the security groups of {}", path)


READERS = {
    types.CLUSTER: [
        Reader("network", "the cluster's public endpoint", _ENDPOINT, _public_endpoint, never),
        replace(
            toggle("network", "the cluster's private endpoint", "vpcConfig.endpointPrivateAccess"),
            is_routine=never,
        ),
        members("network", "the control plane's security groups", "vpcConfig.securityGroupIds"),
        members("network", "the control plane's subnets", "vpcConfig.subnetIds"),
        Reader("network", "the remote networks", ("remoteNetworkConfig",), _remote_networks, never),
    ],
    "aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule": [_rule(is_inbound=True)],
    "aws:vpc/securityGroupEgressRule:SecurityGroupEgressRule": [_rule(is_inbound=False)],
    types.SECURITY_GROUP: [
        members("network", "the inbound rules of the security group {}", "ingress"),
        members("network", "the outbound rules of the security group {}", "egress"),
    ],
    types.LAUNCH_TEMPLATE: [
        Reader("network", "the SSH key of {}", ("keyName",), _ssh, never),
        _groups("vpcSecurityGroupIds"),
        _attached("networkInterfaces", "securityGroups"),
        Reader("network", "the interfaces of {}", ("networkInterfaces",), _public_addresses, never),
    ],
    "aws:ec2/keyPair:KeyPair": [opaque("network", "the SSH key {}", "publicKey")],
    types.NODE_GROUP: [members("network", "the subnets of {}", "subnetIds")],
    types.SCALING_GROUP: [
        members("network", "the subnets of {}", "vpcZoneIdentifiers"),
        members("network", "the target groups that send traffic to {}", "targetGroupArns"),
    ],
    types.NODE_CLASS: [
        _attached("spec.securityGroupSelectorTerms", "id"),
        toggle("network", "public addresses for the nodes of {}", "spec.associatePublicIPAddress"),
    ],
    "kubernetes:crd.k8s.amazonaws.com/v1alpha1:ENIConfig": [_groups("spec.securityGroups")],
    "aws:efs/mountTarget:MountTarget": [_groups("securityGroups")],
    types.CAPABILITY: [
        members(
            "network",
            "the VPC endpoints of {}, which is public if it has none",
            "configuration.argoCd.networkAccess.vpceIds",
        )
    ],
    "aws:s3/bucketPublicAccessBlock:BucketPublicAccessBlock": [
        Reader("network", "the public access block of {}", _BLOCKS, _public_access_block)
    ],
    "aws:ec2/subnet:Subnet": [
        toggle("network", "public addresses in the subnet {}", "mapPublicIpOnLaunch")
    ],
    "aws:ec2/internetGateway:InternetGateway": [_exists("the internet gateway {}")],
    "aws:ec2/route:Route": [
        Reader("network", "the route {}", (*_DESTINATIONS, *_GATEWAYS), _route)
    ],
    "aws:ec2/routeTable:RouteTable": [members("network", "the routes of {}", "routes")],
    "aws:ec2/routeTableAssociation:RouteTableAssociation": [
        members("network", "the route tables of {}", "routeTableId")
    ],
    "aws:ec2/vpcEndpoint:VpcEndpoint": [
        _exists("the VPC endpoint {}"),
        _groups("securityGroupIds"),
    ],
}
