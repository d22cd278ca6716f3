"""Realistic values for what AWS assigns, so that a plan's policies and user data can be read."""

import base64
import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from energon.offline.account import partition_of
from energon.offline.catalog import stand_in_id
from energon.policies.document import Place
from energon.resource_types import kind_of

Assigned = dict[str, Any]

_EC2_PREFIXES = {
    "SecurityGroup": "sg",
    "SecurityGroupIngressRule": "sgr",
    "SecurityGroupEgressRule": "sgr",
    "LaunchTemplate": "lt",
    "Vpc": "vpc",
    "Subnet": "subnet",
    "FileSystem": "fs",
    "MountTarget": "fsmt",
    "RouteTable": "rtb",
    "NatGateway": "nat",
    "InternetGateway": "igw",
    "EgressOnlyInternetGateway": "eigw",
    "Eip": "eipalloc",
    "VpcEndpoint": "vpce",
}


@dataclass(frozen=True)
class New:
    urn: str
    token: str
    inputs: Mapping[str, Any]
    place: Place

    @property
    def kind(self) -> str:
        return kind_of(self.token)

    @property
    def name(self) -> str:
        return str(self.inputs.get("name") or self.urn.rpartition("::")[2])

    @property
    def digits(self) -> str:
        return hashlib.sha256(self.urn.encode()).hexdigest()


def place_of(account_id: str, region: str) -> Place:
    return Place(*partition_of(region), region, account_id)


def _iam(resource: str) -> Callable[[New], Assigned]:
    return lambda new: {
        "arn": new.place.arn("iam", f"{resource}{new.inputs.get('path', '/')}{new.name}"),
        "uniqueId": f"AROA{new.digits[:17].upper()}",
    }


def _oidc_provider(new: New) -> Assigned:
    host = new.inputs["url"].removeprefix("https://")
    return {"arn": new.place.arn("iam", f"oidc-provider/{host}")}


def _key(new: New) -> Assigned:
    key_id = str(UUID(new.digits[:32], version=4))
    return {"id": key_id, "keyId": key_id, "arn": new.place.arn("kms", f"key/{key_id}")}


def _cluster(new: New) -> Assigned:
    place, token = new.place, new.digits[:32].upper()
    body = base64.encodebytes((new.digits * 12).encode()).decode()
    pem = f"-----BEGIN CERTIFICATE-----\n{body}-----END CERTIFICATE-----\n"
    network = new.inputs.get("kubernetesNetworkConfig", {})
    is_ipv6 = network.get("ipFamily") == "ipv6"
    ranges = {"serviceIpv6Cidr": "fd12:3456:789a::/108"} if is_ipv6 else {}
    issuer = f"https://oidc.eks.{place.region}.{place.dns_suffix}/id/{token}"
    return {
        "arn": place.arn("eks", f"cluster/{new.name}"),
        "endpoint": f"https://{token}.gr7.{place.region}.eks.{place.dns_suffix}",
        "certificateAuthority": {"data": base64.b64encode(pem.encode()).decode()},
        "identities": [{"oidcs": [{"issuer": issuer}]}],
        "kubernetesNetworkConfig": (ranges or {"serviceIpv4Cidr": "172.20.0.0/16"}) | network,
        "vpcConfig": {"clusterSecurityGroupId": stand_in_id("sg", new.urn)}
        | new.inputs["vpcConfig"],
        "platformVersion": "eks.1",
        "status": "ACTIVE",
    }


def _node_group(new: New) -> Assigned:
    name = f"{new.inputs.get('nodeGroupNamePrefix', '')}{new.digits[:26]}"
    cluster, suffix = new.inputs["clusterName"], UUID(new.digits[:32])
    return {
        "id": f"{cluster}:{name}",
        "nodeGroupName": name,
        "arn": new.place.arn("eks", f"nodegroup/{cluster}/{name}/{suffix}"),
        "resources": [{"autoscalingGroups": [{"name": f"eks-{name}-{suffix}"}]}],
        "status": "ACTIVE",
        "labels": new.inputs.get("labels", {}),
    }


def _capability(new: New) -> Assigned:
    inputs, place = new.inputs, new.place
    path = f"{inputs['clusterName']}/{inputs['type'].lower()}/{inputs['capabilityName']}"
    values: Assigned = {"arn": place.arn("eks", f"capability/{path}/{UUID(new.digits[:32])}")}
    if argocd := inputs.get("configuration", {}).get("argoCd"):
        url = f"https://{new.digits[:32]}.eks-capabilities.{place.region}.{place.dns_suffix}"
        values["configuration"] = {"argoCd": argocd | {"serverUrl": url}}
    return values


def _pod_identity(new: New) -> Assigned:
    whose = (str(new.inputs.get(key)) for key in ("clusterName", "namespace", "serviceAccount"))
    return {"externalId": "/".join([new.place.region, new.place.account_id, *whose])}


def _queue(new: New) -> Assigned:
    place = new.place
    url = f"https://sqs.{place.region}.{place.dns_suffix}/{place.account_id}/{new.name}"
    return {"id": url, "url": url, "arn": place.arn("sqs", new.name)}


def _file_system(new: New) -> Assigned:
    place, name = new.place, stand_in_id("fs", new.urn)
    return {
        "arn": place.arn("elasticfilesystem", f"file-system/{name}"),
        "dnsName": f"{name}.efs.{place.region}.{place.dns_suffix}",
        "availabilityZoneName": new.inputs.get("availabilityZoneName", ""),
        "ownerId": place.account_id,
        "tagsAll": new.inputs.get("tags", {}),
    }


def _mount_target(new: New) -> Assigned:
    place, system, zone = new.place, new.inputs["fileSystemId"], new.name.rpartition("/")[2]
    return {
        "availabilityZoneName": zone,
        "availabilityZoneId": f"az-{new.digits[:2]}",
        "dnsName": f"{system}.efs.{place.region}.{place.dns_suffix}",
        "fileSystemArn": place.arn("elasticfilesystem", f"file-system/{system}"),
        "networkInterfaceId": stand_in_id("eni", new.urn),
        "ownerId": place.account_id,
    }


_BY_TOKEN: dict[str, Callable[[New], Assigned]] = {
    "aws:iam/role:Role": _iam("role"),
    "aws:iam/policy:Policy": _iam("policy"),
    "aws:iam/instanceProfile:InstanceProfile": _iam("instance-profile"),
    "aws:iam/openIdConnectProvider:OpenIdConnectProvider": _oidc_provider,
    "aws:kms/key:Key": _key,
    "aws:ec2/eip:Eip": lambda new: {"allocationId": stand_in_id("eipalloc", new.urn)},
    "aws:ec2/vpc:Vpc": lambda new: (
        {"ipv6CidrBlock": "2001:db8:42::/56"}
        if new.inputs.get("assignGeneratedIpv6CidrBlock")
        else {}
    ),
    "aws:eks/cluster:Cluster": _cluster,
    "aws:eks/capability:Capability": _capability,
    "aws:eks/podIdentityAssociation:PodIdentityAssociation": _pod_identity,
    "aws:eks/nodeGroup:NodeGroup": _node_group,
    "aws:autoscaling/group:Group": lambda new: {
        "name": new.inputs.get("name") or new.inputs.get("namePrefix", "") + new.digits[:26]
    },
    "tls:index/privateKey:PrivateKey": lambda new: {
        "privateKeyPem": "stand-in-for-a-private-key",
        "publicKeyOpenssh": f"ssh-rsa {base64.b64encode(new.digits.encode()).decode()}\n",
    },
    "aws:sqs/queue:Queue": _queue,
    "aws:efs/fileSystem:FileSystem": _file_system,
    "aws:efs/mountTarget:MountTarget": _mount_target,
    "aws:eks/accessEntry:AccessEntry": lambda new: {
        "accessEntryArn": new.place.arn("eks", f"access-entry/{new.digits[:32]}")
    },
    "aws:s3/bucket:Bucket": lambda new: {
        "arn": new.place.global_arn("s3", new.inputs.get("bucket", new.name))
    },
    "aws:kms/alias:Alias": lambda new: {"arn": new.place.arn("kms", new.name)},
    "aws:ec2/launchTemplate:LaunchTemplate": lambda _: {"latestVersion": 1},
    "aws:cloudwatch/eventRule:EventRule": lambda new: {
        "arn": new.place.arn("events", f"rule/{new.name}")
    },
    "aws:cloudwatch/logGroup:LogGroup": lambda new: {
        "arn": new.place.arn("logs", f"log-group:{new.name}")
    },
}


def assigned_values(new: New) -> Assigned:
    """The outputs to lay over a resource's inputs, with its `id`."""
    prefix = _EC2_PREFIXES.get(new.kind)
    values: Assigned = {"id": stand_in_id(prefix, new.urn) if prefix else new.name}
    if new.token.startswith("aws:"):
        service = new.token.removeprefix("aws:").partition("/")[0]
        values["arn"] = new.place.arn(service, f"{new.kind.lower()}/{values['id']}")
        values["name"] = new.name
    return values | (_BY_TOKEN[new.token](new) if new.token in _BY_TOKEN else {})
