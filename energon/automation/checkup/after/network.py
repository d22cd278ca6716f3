"""Whether routes and rules let an instance reach the Kubernetes API and AWS's services."""

from collections.abc import Iterator
from ipaddress import ip_address, ip_network
from typing import Any

from energon.automation.checkup.after.health import RESTORE
from energon.automation.checkup.after.joining import Stranded
from energon.automation.checkup.after.live import Json
from energon.automation.checkup.report import Results
from energon.config.foundation.network import DEFAULT_ROUTES, FOR_NODES
from energon.config.framework.problems import listed

_HTTPS = 443
_A_REPLYS_PORT = 50_000
_NEW_WAY_OUT = "Route the subnet through a NAT gateway that is available."


def causes_in_routes(stranded: Stranded) -> Results:
    instance, access = stranded.instance, stranded.live.view["resourcesVpcConfig"]
    subnet = instance["SubnetId"]
    tables = _described(stranded, "route_tables", {"association.subnet-id": subnet})
    tables = tables or _described(stranded, "route_tables", {"association.main": "true"})
    routes = (route for table in tables for route in table["Routes"])
    route = next(
        (each for each in routes if each.get("DestinationCidrBlock") in DEFAULT_ROUTES), None
    )
    addresses = []
    if route is None:
        endpoints = _described(stranded, "vpc_endpoints", {"vpc-endpoint-state": "available"})
        names = [each["ServiceName"].removesuffix(".cn") for each in endpoints]
        if missing := [s for s in FOR_NODES if not any(n.endswith(f".{s}") for n in names)]:
            cause = f"{subnet} has no default route, and no VPC endpoint for {listed(missing)}."
            fix = f"{_NEW_WAY_OUT} If the nodes use a proxy, check that they reach it."
            yield stranded.because(cause, fix)
    elif route["State"] == "blackhole":
        cause = f"The default route of {subnet} leads to a gateway that is gone."
        yield stranded.because(cause, _NEW_WAY_OUT)
    elif route.get("GatewayId", "").startswith("igw-"):
        addresses = [instance.get("PublicIpAddress")]
        if not addresses[0]:
            cause = (
                f"{subnet} routes to an internet gateway, but the instance has no public address."
            )
            yield stranded.because(cause, _NEW_WAY_OUT)
    elif nat_id := route.get("NatGatewayId"):
        for gateway in _described(stranded, "nat_gateways", {"nat-gateway-id": nat_id}):
            addresses = [each.get("PublicIp") for each in gateway["NatGatewayAddresses"]]
    shut_out = [a for a in addresses if a and not _is_in(a, access.get("publicAccessCidrs", []))]
    if shut_out and not access["endpointPrivateAccess"]:
        yield stranded.because(
            f"It calls the public endpoint from {listed(shut_out)}, which that does not admit.",
            "Turn on endpoint_private_access, or add the address to endpoint_public_access_cidrs.",
        )


def causes_in_rules(stranded: Stranded) -> Results:
    instance, access = stranded.instance, stranded.live.view["resourcesVpcConfig"]
    own = {each["GroupId"] for each in instance["SecurityGroups"]}
    planes = {access["clusterSecurityGroupId"], *access["securityGroupIds"]}
    groups = _described(stranded, "security_groups", {"group-id": sorted(own | planes)})

    def https_rules(ids: set[str], direction: str) -> Iterator[Json]:
        rules = (rule for g in groups if g["GroupId"] in ids for rule in g.get(direction, []))
        for rule in rules:
            is_tcp = rule["IpProtocol"] in ("tcp", "6")
            if rule["IpProtocol"] == "-1" or (
                is_tcp and rule["FromPort"] <= _HTTPS <= rule["ToPort"]
            ):
                yield rule

    def admits(rule: Json) -> bool:
        """A prefix list or an IPv6 range is taken to hold the instance."""
        ranges = [each["CidrIp"] for each in rule["IpRanges"]]
        is_named = any(each["GroupId"] in own for each in rule["UserIdGroupPairs"])
        is_unread = rule.get("PrefixListIds") or rule.get("Ipv6Ranges")
        return is_named or bool(is_unread) or _is_in(instance["PrivateIpAddress"], ranges)

    if not any(https_rules(own, "IpPermissionsEgress")):
        cause = f"No rule of its security groups, {listed(sorted(own))}, lets it call port 443."
        yield stranded.because(cause, RESTORE)
    elif access["endpointPrivateAccess"] and not any(
        map(admits, https_rules(planes, "IpPermissions"))
    ):
        cause = (
            f"No rule of the cluster's security groups, {listed(sorted(planes))}, admits it on 443."
        )
        yield stranded.because(cause, RESTORE)
    for acl in _described(
        stranded, "network_acls", {"association.subnet-id": instance["SubnetId"]}
    ):
        if _blocks(acl, True, _HTTPS) or _blocks(acl, False, _A_REPLYS_PORT):
            yield stranded.because(
                f"Its subnet's network ACL, {acl['NetworkAclId']}, blocks HTTPS or its replies.",
                "Allow port 443 outbound, and the ports 1024 to 65535 inbound.",
            )


def _blocks(acl: Json, is_outbound: bool, port: int) -> bool:
    """Whether the port is shut to every address. A rule that allows some of them may suffice."""
    for entry in sorted(acl["Entries"], key=lambda each: each["RuleNumber"]):
        ports = entry.get("PortRange") or {"From": 0, "To": 65535}
        is_for_port = entry["Protocol"] in ("-1", "6") and ports["From"] <= port <= ports["To"]
        if is_for_port and entry["Egress"] == is_outbound and entry.get("CidrBlock"):
            if entry["RuleAction"] == "allow":
                return False
            if entry["CidrBlock"] == "0.0.0.0/0":
                return True
    return True


def _described(stranded: Stranded, kind: str, filters: Json) -> list[Any]:
    """The resources of a kind in the instance's VPC."""
    wanted = {"vpc-id": stranded.instance["VpcId"], **filters}
    given = [{"Name": k, "Values": v if isinstance(v, list) else [v]} for k, v in wanted.items()]
    # This one operation spells the argument differently.
    argument = "Filter" if kind == "nat_gateways" else "Filters"
    member = kind.title().replace("_", "")
    return stranded.live.aws.listed("ec2", f"describe_{kind}", member, **{argument: given})


def _is_in(address: str, ranges: list[str]) -> bool:
    return any(ip_address(address) in ip_network(each) for each in ranges)
