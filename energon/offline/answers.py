"""Answers lookups from a sample account, in the provider's shapes and words."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from ipaddress import IPv4Network
from typing import Any, TypeVar

from energon.offline import catalog, instance_types
from energon.offline.account import Account, Image, Subnet, Vpc, partition_of
from energon.offline.stand_ins import place_of

_T = TypeVar("_T")
Answer = dict[str, Any]


class NoAnswer(Exception):
    """The lookup fails, as it would on AWS."""


@dataclass(frozen=True)
class Question:
    account: Account
    region: str
    arguments: Mapping[str, Any]

    def __getitem__(self, name: str) -> Any:
        return self.arguments.get(name)

    def arn(self, service: str, resource: str) -> str:
        return place_of(self.account.id, self.region).arn(service, resource)

    def filter(self, name: str) -> list[str]:
        filters = self["filters"] or []
        return [value for each in filters if each["name"] == name for value in each["values"]]

    def accepts(self, **attributes: str) -> bool:
        """Whether a thing passes the EC2 filters and tags. `Name` is its tag."""
        wanted = [(each["name"], each["values"]) for each in self["filters"] or []]
        wanted += [(f"tag:{key}", [value]) for key, value in (self["tags"] or {}).items()]
        return all(
            any(wildcard(value).fullmatch(actual) for value in values)
            if (actual := attributes.get(name.removeprefix("tag:").replace("-", "_"))) is not None
            else False
            for name, values in wanted
        )

    @property
    def vpcs(self) -> list[Vpc]:
        return [v for v in self.account.vpcs if (v.region or self.account.region) == self.region]

    @property
    def subnets(self) -> list[tuple[Vpc, Subnet]]:
        return [(vpc, subnet) for vpc in self.vpcs for subnet in vpc.subnets]


def wildcard(pattern: str) -> re.Pattern[str]:
    """EC2's filters know only `*` and `?`."""
    return re.compile(re.sub(r"(\\\*)+", ".*", re.escape(pattern)).replace(r"\?", "."))


def _only(matches: Iterable[_T], kind: str) -> _T:
    found = list(matches)
    if len(found) != 1:
        raise NoAnswer(f"multiple {kind}s matched" if found else f"no matching {kind} found")
    return found[0]


ANSWERS: dict[str, Callable[[Question], Answer]] = {}


def _answers(module: str, name: str) -> Callable[[Callable[[Question], Answer]], None]:
    return lambda answer: ANSWERS.update({f"aws:{module}/{name}:{name}": answer})


@_answers("index", "getPartition")
def _partition(ask: Question) -> Answer:
    partition, suffix = partition_of(ask.region)
    return {"partition": partition, "dnsSuffix": suffix}


@_answers("index", "getRegion")
def _region(ask: Question) -> Answer:
    return {"region": ask.region, "name": ask.region}


@_answers("index", "getCallerIdentity")
def _caller(ask: Question) -> Answer:
    return {"accountId": ask.account.id, "arn": ask.account.session_arn}


@_answers("index", "getAvailabilityZones")
def _zones(ask: Question) -> Answer:
    names = [ask.region + letter for letter in "abc"]
    return {"names": names, "zoneIds": [catalog.zone_id(name) for name in names]}


@_answers("iam", "getSessionContext")
def _session(ask: Question) -> Answer:
    return {"issuerArn": ask.account.caller_arn}


@_answers("ec2", "getVpcs")
def _vpcs(ask: Question) -> Answer:
    return {"ids": [vpc.id for vpc in ask.vpcs if ask.accepts(vpc_id=vpc.id, Name=vpc.name)]}


@_answers("ec2", "getVpc")
def _vpc(ask: Question) -> Answer:
    candidates = (v for v in ask.vpcs if ask["id"] in (None, v.id) and ask.accepts(Name=v.name))
    vpc = _only(candidates, "EC2 VPC")
    return {
        "id": vpc.id,
        "arn": ask.arn("ec2", f"vpc/{vpc.id}"),
        "cidrBlock": vpc.cidr_blocks[0],
        "cidrBlockAssociations": [{"cidrBlock": c, "state": "associated"} for c in vpc.cidr_blocks],
        "ipv6CidrBlock": vpc.ipv6_cidr_block or "",
        "enableDnsSupport": True,
        "enableDnsHostnames": vpc.dns_hostnames,
        "tags": {"Name": vpc.name} if vpc.name else {},
    }


@_answers("ec2", "getSubnets")
def _subnets(ask: Question) -> Answer:
    return {"ids": [s.id for vpc, s in ask.subnets if ask.accepts(vpc_id=vpc.id, Name=s.name)]}


@_answers("ec2", "getSubnet")
def _subnet(ask: Question) -> Answer:
    vpc, subnet = _only((each for each in ask.subnets if each[1].id == ask["id"]), "EC2 Subnet")
    free = subnet.free_addresses
    return {
        "id": subnet.id,
        "vpcId": vpc.id,
        "availabilityZone": subnet.zone,
        "availabilityZoneId": subnet.zone_id,
        "cidrBlock": subnet.cidr_block,
        "ipv6CidrBlock": subnet.ipv6_cidr_block or "",
        "availableIpAddressCount": (
            IPv4Network(subnet.cidr_block).num_addresses - 5 if free is None else free
        ),
        "assignIpv6AddressOnCreation": subnet.ipv6_cidr_block is not None,
        "mapPublicIpOnLaunch": subnet.default_route == "internet",
        "tags": {"Name": subnet.name} if subnet.name else {},
    }


@_answers("ec2", "getRouteTable")
def _route_table(ask: Question) -> Answer:
    subnet = _only((s for _, s in ask.subnets if s.id == ask["subnetId"]), "EC2 Route Table")
    target = {
        "nat": {"natGatewayId": "nat-0123456789abcdef0"},
        "internet": {"gatewayId": "igw-0123456789abcdef0"},
        "transit": {"transitGatewayId": "tgw-0123456789abcdef0"},
    }.get(subnet.default_route)
    return {"routes": [{"cidrBlock": "0.0.0.0/0", **target}] if target else []}


@_answers("ec2", "getVpcEndpoint")
def _vpc_endpoint(ask: Question) -> Answer:
    matches = (
        endpoint
        for vpc in ask.vpcs
        for endpoint in vpc.endpoints
        if ask.accepts(
            vpc_id=vpc.id,
            service_name=f"com.amazonaws.{ask.region}.{endpoint.service}",
            vpc_endpoint_type=endpoint.kind,
            Name=endpoint.name,
        )
    )
    return {"id": _only(matches, "EC2 VPC Endpoint").id}


@_answers("ec2", "getAmi")
def _image(ask: Question) -> Answer:
    def owner(name: str) -> str:
        return ask.account.id if name == "self" else name

    def is_wanted(image: Image) -> bool:
        return owner(image.owner) in map(owner, ask["owners"] or [image.owner]) and ask.accepts(
            image_id=image.id, name=image.name, architecture=image.architecture, state="available"
        )

    found = list(filter(is_wanted, [*ask.account.images, *catalog.stock_images().values()]))
    if not found:
        raise NoAnswer("Your query returned no results.")
    image = max(found, key=lambda each: each.created)
    return {
        "id": image.id,
        "name": image.name,
        "ownerId": owner(image.owner),
        "description": image.description,
        "architecture": image.architecture,
        "platform": "windows" if image.windows else "",
        "creationDate": image.created,
        "rootDeviceName": next(iter(image.volumes)),
        "blockDeviceMappings": [
            {"deviceName": device, "ebs": {"volume_size": str(size)}}
            for device, size in image.volumes.items()
        ],
    }


@_answers("ec2", "getInstanceTypes")
def _instance_types(ask: Question) -> Answer:
    patterns = ask.filter("instance-type")
    return {"instanceTypes": [name for each in patterns for name in instance_types.matching(each)]}


@_answers("ec2", "getInstanceType")
def _instance_type(ask: Question) -> Answer:
    return _only(filter(None, [instance_types.describe(ask["instanceType"])]), "EC2 Instance Type")


@_answers("ec2", "getInstanceTypeOfferings")
def _offerings(ask: Question) -> Answer:
    (name,), lacking = ask.filter("instance-type"), ask.account.unoffered_types
    zones = {subnet.zone for _, subnet in ask.subnets} | {ask.region + z for z in "abcdef"}
    return {"locations": [zone for zone in sorted(zones) if name not in lacking.get(zone, [])]}


@_answers("ec2", "getSecurityGroups")
def _security_groups(ask: Question) -> Answer:
    return {"ids": [i for v in ask.vpcs if ask.accepts(vpc_id=v.id) for i in v.security_group_ids]}


@_answers("ec2", "getLaunchTemplate")
def _launch_template(ask: Question) -> Answer:
    raise NoAnswer("no matching EC2 Launch Template found")


@_answers("cloudwatch", "getLogGroup")
def _log_group(ask: Question) -> Answer:
    return {"name": _only((n for n in ask.account.log_groups if n == ask["name"]), "Log Group")}


@_answers("s3", "getBucket")
def _bucket(ask: Question) -> Answer:
    _only((name for name in ask.account.buckets if name == ask["bucket"]), "S3 Bucket")
    return {"bucketRegion": ask.account.region}


def _principal(ask: Question, kind: str, name: str) -> Answer:
    own = ask.arn("iam", f"{kind}/")
    arns = dict.fromkeys([ask.account.caller_arn, *ask.account.principals])
    found = [arn for arn in arns if arn.startswith(own) and arn.endswith(f"/{name}")]
    return {"arn": _only(found[:1], f"IAM {kind}")}


_answers("iam", "getRole")(lambda ask: _principal(ask, "role", ask["name"]))
_answers("iam", "getUser")(lambda ask: _principal(ask, "user", ask["userName"]))


@_answers("iam", "getPolicy")
def _policy(ask: Question) -> Answer:
    """Any of AWS's own is taken to exist."""
    if ":aws:policy/" not in ask["arn"] and ask["arn"] not in ask.account.policies:
        raise NoAnswer(f"reading IAM Policy ({ask['arn']}): couldn't find resource")
    return {}


@_answers("ec2", "getKeyPair")
def _key_pair(ask: Question) -> Answer:
    names = (name for name in ask.account.key_pairs if name == ask["keyName"])
    return {"keyName": _only(names, "EC2 Key Pair")}


@_answers("ssm", "getParameter")
def _parameter(ask: Question) -> Answer:
    value = ask.account.parameters.get(ask["name"]) or catalog.stock_parameters().get(ask["name"])
    if value is None:
        raise NoAnswer(f"reading SSM Parameter ({ask['name']}): couldn't find resource")
    return {"value": value}


@_answers("secretsmanager", "getSecretVersion")
def _secret(ask: Question) -> Answer:
    name = catalog.secret_name(ask["secretId"])
    if name not in ask.account.secrets:
        raise NoAnswer(f"reading Secrets Manager Secret Version ({name}): couldn't find resource")
    return {"secretString": ask.account.secrets[name]}


@_answers("eks", "getClusters")
def _clusters(ask: Question) -> Answer:
    return {"names": [cluster.name for cluster in ask.account.clusters]}


@_answers("eks", "getCluster")
def _cluster(ask: Question) -> Answer:
    cluster = _only((c for c in ask.account.clusters if c.name == ask["name"]), "EKS Cluster")
    return {"version": cluster.version, "tags": cluster.tags}


# The account's clusters have no groups.
_answers("eks", "getNodeGroups")(lambda _: {"names": []})
_answers("autoscaling", "getAmiIds")(lambda _: {"names": []})


@_answers("eks", "getAccessEntry")
def _access_entry(ask: Question) -> Answer:
    """The caller made the account's clusters, and nobody else has an entry."""
    if ask["principalArn"] != ask.account.caller_arn:
        raise NoAnswer("reading EKS Access Entry: couldn't find resource")
    return {"tags": {}}


@_answers("eks", "getAddonVersion")
def _addon_version(ask: Question) -> Answer:
    name, version = ask["addonName"], ask["kubernetesVersion"]
    if not (versions := catalog.addon_versions(name, version)):
        raise NoAnswer(f"reading EKS Add-On version info ({name}, {version}): empty result")
    return {
        "version": versions[0]
        if ask["mostRecent"]
        else catalog.default_addon_version(name, version)
    }


@_answers("iam", "getRoles")
def _roles(ask: Question) -> Answer:
    account = ask.account
    spot = ["role/aws-service-role/spot.amazonaws.com/AWSServiceRoleForEC2Spot"]
    arns = [account.caller_arn, *account.principals]
    arns += [ask.arn("iam", role) for role in spot if account.spot_service_role]
    return {"arns": [arn for arn in arns if f":role{ask['pathPrefix'] or '/'}" in arn]}


@_answers("route53", "getZone")
def _hosted_zone(ask: Question) -> Answer:
    wanted = (ask["name"], bool(ask["privateZone"]))
    zones = ask.account.hosted_zones
    matches = (z for z in zones if z.id == ask["zoneId"] or (z.name, z.private) == wanted)
    zone = _only(matches, "Route 53 Hosted Zone")
    return {"zoneId": zone.id, "name": zone.name}


@_answers("acm", "getCertificate")
def _certificate(ask: Question) -> Answer:
    here = [each for each in ask.account.certificates if f":{ask.region}:" in each.arn]
    found = [each for each in here if each.domain == ask["domain"]]
    certificate = _only(found[-1:], "ACM Certificate")
    return {"arn": certificate.arn, "certificate": catalog.certificate_pem(certificate)}
