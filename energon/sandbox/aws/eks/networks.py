"""EKS's rules for subnets, security groups and address ranges.

Energon's checks state the same facts. The sandbox keeps its own, so that it can disagree with them.
"""

from contextlib import suppress
from ipaddress import IPv4Network
from itertools import combinations
from typing import Any

from energon.sandbox.aws.eks.refusals import invalid, require
from energon.sandbox.aws.eks.state import Eks, Json
from energon.sandbox.aws.errors import AwsError

_UNSUPPORTED_ZONES = {"use1-az3", "usw1-az2", "cac1-az3"}
_PRIVATE = [IPv4Network(block) for block in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")]
_SHARED = IPv4Network("100.64.0.0/10")


def existing_subnets(eks: Eks, ids: list[str], vpc_id: str | None = None) -> list[Any]:
    known = {subnet.id: subnet for subnet in eks.aws.ec2.describe_subnets()}
    require(ids, "At least one subnet is required.")
    for subnet_id in ids:
        require(subnet_id in known, f"The subnet ID '{subnet_id}' does not exist.")
        vpc_id = vpc_id or known[subnet_id].vpc_id
        require(known[subnet_id].vpc_id == vpc_id, f"Subnet {subnet_id} is not in {vpc_id}.")
    return [known[subnet_id] for subnet_id in ids]


def existing_groups(eks: Eks, ids: list[str], vpc_id: str) -> list[Any]:
    groups = eks.aws.ec2.groups[vpc_id]
    for group_id in ids:
        require(group_id in groups, f"Security group {group_id} does not exist in {vpc_id}.")
    return [groups[group_id] for group_id in ids]


def control_plane_subnets(eks: Eks, ids: list[str], vpc_id: str | None = None) -> list[Any]:
    subnets = existing_subnets(eks, ids, vpc_id)
    zones = {subnet.availability_zone for subnet in subnets}
    require(len(zones) >= 2, "Subnets must be in at least two different availability zones.")
    for subnet in subnets:
        if subnet.availability_zone_id in _UNSUPPORTED_ZONES:
            message = f"EKS runs no control plane in {subnet.availability_zone_id} ({subnet.id})."
            raise AwsError("UnsupportedAvailabilityZoneException", message)
        require(subnet.available_ip_address_count >= 6, f"{subnet.id} needs six free addresses.")
    return subnets


def is_public(eks: Eks, subnet: Any) -> bool:
    own = {"association.subnet-id": [subnet.id]}
    main = {"vpc-id": [subnet.vpc_id], "association.main": ["true"]}
    describe = eks.aws.ec2.describe_route_tables
    (table,) = describe(filters=own) or describe(filters=main)
    gateways = (route.gateway.id for route in table.routes if route.gateway)
    return any(gateway.startswith("igw-") for gateway in gateways)


def check_endpoints(vpc_config: Json) -> None:
    require(
        vpc_config["endpointPublicAccess"] or vpc_config["endpointPrivateAccess"],
        "Private and public endpoint access cannot both be false.",
    )
    for text in vpc_config["publicAccessCidrs"]:
        if ":" not in text:
            is_private = _within(_block(text), _PRIVATE)
            require(not is_private, f"publicAccessCidrs cannot hold the private range {text}.")


def service_network(eks: Eks, wanted: Json, subnets: list[Any]) -> Json:
    if wanted.get("ipFamily") == "ipv6":
        require("serviceIpv4Cidr" not in wanted, "An IPv6 cluster takes no serviceIpv4Cidr.")
        require(eks.aws.partition != "aws-cn", "China has no IPv6 clusters.")
        for subnet in subnets:
            require(subnet.ipv6_cidr_block_associations, f"{subnet.id} has no IPv6 range.")
        return {"ipFamily": "ipv6", "serviceIpv6Cidr": "fd4b:1c6e:9a20::/108"}
    vpc_blocks = _vpc_blocks(eks, subnets[0].vpc_id)
    default = "172.20.0.0/16" if _within(vpc_blocks[0], _PRIVATE[:1]) else "10.100.0.0/16"
    if text := wanted.get("serviceIpv4Cidr"):
        block = _block(text)
        require(_within(block, _PRIVATE), f"serviceIpv4Cidr {text} is not an RFC 1918 range.")
        require(12 <= block.prefixlen <= 24, f"serviceIpv4Cidr {text} must be /12 to /24.")
        require(
            not any(map(block.overlaps, vpc_blocks)), f"serviceIpv4Cidr {text} overlaps the VPC."
        )
    return {"ipFamily": "ipv4", "serviceIpv4Cidr": text or default}


def check_remote_networks(eks: Eks, view: Json) -> None:
    config = view.get("remoteNetworkConfig", {})
    nodes, pods = (
        [_block(text) for network in config.get(kind, []) for text in network.get("cidrs", [])]
        for kind in ("remoteNodeNetworks", "remotePodNetworks")
    )
    if not nodes:
        require(not pods, "Remote pod networks need remote node networks.")
        return
    mode = view["accessConfig"]["authenticationMode"]
    require(mode != "CONFIG_MAP", "Remote networks need the API authentication mode.")
    services = view["kubernetesNetworkConfig"]
    require(services["ipFamily"] == "ipv4", "Remote networks need an IPv4 cluster.")
    vpc_blocks = _vpc_blocks(eks, view["resourcesVpcConfig"]["vpcId"])
    taken = [*vpc_blocks, _block(services["serviceIpv4Cidr"])]
    for block in (*nodes, *pods):
        require(_within(block, [*_PRIVATE, _SHARED]), f"Remote network {block} is not private.")
        overlaps = any(map(block.overlaps, taken))
        require(not overlaps, f"Remote network {block} overlaps the VPC or the service range.")
    for one, other in combinations([*nodes, *pods], 2):
        require(not one.overlaps(other), f"Remote networks {one} and {other} overlap.")


def _vpc_blocks(eks: Eks, vpc_id: str) -> list[IPv4Network]:
    associations = eks.aws.ec2.get_vpc(vpc_id).get_cidr_block_association_set()
    return [IPv4Network(association["cidr_block"], strict=False) for association in associations]


def _block(text: str) -> IPv4Network:
    if "/" in text:
        with suppress(ValueError):
            return IPv4Network(text)
    raise invalid(f"{text} is not an IPv4 CIDR block.")


def _within(block: IPv4Network, ranges: list[IPv4Network]) -> bool:
    return any(map(block.subnet_of, ranges))
