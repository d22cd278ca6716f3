"""EC2: the order in which a VPC's parts can come and go, and what the provider reads back."""

from ipaddress import ip_network
from typing import Any

from moto.ec2.models import EC2Backend
from moto.ec2.models.route_tables import Route
from moto.ec2.models.subnets import Subnet
from moto.ec2.responses import EC2Response

from energon.sandbox.aws.errors import requirement
from energon.sandbox.aws.moto_fixes.patching import Method, around, param

_require_unused = requirement("DependencyViolation")


@around(EC2Backend, "create_subnet")
def _assign_no_public_addresses(original: Method, ec2: Any, *more: Any, **named: Any) -> object:
    """moto takes each zone's first subnet for a default subnet."""
    subnet = original(ec2, *more, **named)
    subnet.default_for_az = subnet.map_public_ip_on_launch = False
    return subnet


@around(EC2Response, "create_nat_gateway")
def _check_nat_gateway(original: Method, call: Any) -> object:
    """AWS accepts the call, and the gateway then fails. The sandbox refuses the call."""
    ec2 = call.ec2_backend
    vpc_id = ec2.get_subnet(param(call, "SubnetId")).vpc_id
    is_usable = param(call, "ConnectivityType") == "private" or _has_internet_gateway(ec2, vpc_id)
    requirement("Gateway.NotAttached")(is_usable, f"Network {vpc_id} has no internet gateway.")
    return original(call)


@around(EC2Response, "create_vpc_endpoint")
def _check_interface_endpoint(original: Method, call: Any) -> object:
    if param(call, "VpcEndpointType") != "Interface":
        return original(call)
    ec2 = call.ec2_backend
    vpc = ec2.get_vpc(param(call, "VpcId"))
    has_dns = vpc.enable_dns_support and vpc.enable_dns_hostnames
    message = "Private DNS needs a VPC with enableDnsSupport and enableDnsHostnames."
    requirement("InvalidParameter")(has_dns or not param(call, "PrivateDnsEnabled", True), message)
    zones = [ec2.get_subnet(each).availability_zone for each in param(call, "SubnetIds", [])]
    message = "An endpoint takes one subnet in each zone."
    requirement("DuplicateSubnetsInSameZone")(len(set(zones)) == len(zones), message)
    return original(call)


@around(EC2Backend, "create_vpc_endpoint")
def _hold_its_groups(original: Method, ec2: Any, *more: Any, **named: Any) -> object:
    endpoint = original(ec2, *more, **named)
    for interface in map(ec2.get_network_interface, endpoint.network_interface_ids):
        interface.status, interface.requester_managed = "in-use", True
        interface._group_set = [*map(ec2.get_security_group_from_id, endpoint.security_group_ids)]
    return endpoint


@around(EC2Response, "delete_network_interface")
def _keep_interface_in_use(original: Method, call: Any) -> object:
    interface = call.ec2_backend.get_network_interface(param(call, "NetworkInterfaceId"))
    message = f"Network interface '{interface.id}' is currently in use."
    requirement("InvalidParameterValue")(interface.status != "in-use", message)
    return original(call)


@around(EC2Backend, "release_address")
def _keep_address_in_use(
    original: Method, ec2: Any, address: str | None = None, allocation_id: str | None = None
) -> object:
    for each in ec2.addresses:
        if each.public_ip == address or (allocation_id and each.allocation_id == allocation_id):
            requirement("InvalidIPAddress.InUse")(not each.eni, f"{each.public_ip} is in use.")
    return original(ec2, address, allocation_id)


@around(EC2Backend, "detach_internet_gateway")
def _keep_gateway_in_use(original: Method, ec2: Any, gateway_id: str, vpc_id: str) -> object:
    mapped = [each for each in ec2.addresses if each.eni and each.eni.subnet.vpc_id == vpc_id]
    _require_unused(not mapped, f"Network {vpc_id} has some mapped public addresses.")
    return original(ec2, gateway_id, vpc_id)


@around(EC2Backend, "disassociate_vpc_cidr_block")
def _keep_range_in_use(original: Method, ec2: Any, association_id: str) -> object:
    for subnet in ec2.describe_subnets():
        for each in ec2.get_vpc(subnet.vpc_id).get_cidr_block_association_set():
            if each["association_id"] == association_id:
                is_unused = not subnet.cidr.overlaps(ip_network(each["cidr_block"]))
                message = f"The VPC {subnet.vpc_id} has a subnet within {each['cidr_block']}."
                requirement("InvalidCidrBlock.InUse")(is_unused, message)
    return original(ec2, association_id)


@around(EC2Backend, "delete_vpc")
def _keep_vpc_in_use(original: Method, ec2: Any, vpc_id: str) -> object:
    """moto itself looks only for subnets, route tables and VPN gateways."""
    parts = [*ec2.egress_only_internet_gateways.values(), *ec2.vpc_end_points.values()]
    is_used = (
        _has_internet_gateway(ec2, vpc_id)
        or any(each.vpc_id == vpc_id and each.state != "deleted" for each in parts)
        or any(group.name != "default" for group in ec2.groups[vpc_id].values())
    )
    _require_unused(not is_used, f"The vpc '{vpc_id}' has dependencies and cannot be deleted.")
    return original(ec2, vpc_id)


@around(Subnet, "get_filter_value")
def _filter_subnets(original: Method, subnet: Any, name: str, *more: Any) -> object:
    if name == "ipv6-cidr-block-association.association-id":
        return list(subnet.ipv6_cidr_block_associations)
    return original(subnet, name, *more)


@around(EC2Backend, "delete_nat_gateway")
def _delete_its_interface(original: Method, ec2: Any, *more: Any, **named: Any) -> object:
    """EC2 deletes a NAT gateway's interface, and disassociates its address."""
    gateway: Any = original(ec2, *more, **named)
    for address in [each for each in ec2.addresses if each.eni is gateway._eni]:
        ec2.disassociate_address(association_id=address.association_id)
    ec2.enis.pop(gateway._eni.id, None)
    return gateway


@around(EC2Backend, "delete_subnet")
def _delete_only_if_empty(original: Method, ec2: Any, subnet_id: str) -> object:
    is_empty = all(interface.subnet.id != subnet_id for interface in ec2.enis.values())
    _require_unused(is_empty, f"The subnet '{subnet_id}' has dependencies and cannot be deleted.")
    deleted = original(ec2, subnet_id)
    ec2.tags.pop(subnet_id, None)
    return deleted


def _has_internet_gateway(ec2: Any, vpc_id: str) -> bool:
    return any(each.vpc and each.vpc.id == vpc_id for each in ec2.internet_gateways.values())


def _ipv6_ranges(subnet: Any) -> list[dict[str, Any]]:
    """moto nests each range's state once too often."""
    ranges = subnet.ipv6_cidr_block_associations.values()
    return [each for each in ranges if each["ipv6CidrBlockState"]["State"] == "associated"]


setattr(Subnet, "ipv6_cidr_block_association_set", property(_ipv6_ranges))  # noqa: B010


def _state_of(route: Any) -> str:
    return "blackhole" if route.nat_gateway and route.nat_gateway.state == "deleted" else "active"


setattr(Route, "state", property(_state_of))  # noqa: B010
