"""Reads from the sandbox's AWS what a cluster has to run pods on."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

from energon.config.compute.scheduling import EKS_EFFECTS
from energon.sandbox.aws.backends import reservations
from energon.sandbox.aws.eks import footprint
from energon.sandbox.aws.eks.nodes import entry_type
from energon.sandbox.aws.eks.state import Cluster, Eks, Json
from energon.sandbox.kube.api import Object
from energon.sandbox.nodes import addons, fargate, shape
from energon.sandbox.nodes.shape import Zone
from energon.userdata.reading import kubelet_of

_EFFECTS = {theirs: effect for effect, theirs in EKS_EFFECTS.items()}
_JOINED = ("ACTIVE", "UPDATING")


@dataclass(frozen=True)
class Fleet:
    objects: list[Object]
    """The groups' Nodes, the add-ons' workloads, and the policy that sends pods to Fargate."""
    zones: dict[str, Zone]
    """Of every subnet in the cluster's VPC, by the subnet's ID."""
    own_subnets: list[str]
    auto_mode_pools: list[str]
    reservations: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The instance type and zone of each active capacity reservation, by its ID."""


@dataclass(frozen=True)
class _Group:
    name: str
    count: int
    subnets: list[str]
    instance_type: str
    template: Json
    edition: object
    """The nodes are replaced when this changes."""
    is_windows: bool
    labels: dict[str, str] = field(default_factory=dict)
    taints: list[Object] = field(default_factory=list)
    disk_gib: int = 20
    has_pod_cap: bool = False


def fleet_of(eks: Eks, cluster: Cluster) -> Fleet:
    zones = {
        subnet.id: Zone(eks.aws.region, subnet.availability_zone, subnet.availability_zone_id)
        for subnet in eks.aws.ec2.describe_subnets()
        if subnet.vpc_id == cluster.vpc_config["vpcId"]
    }
    groups = (*_managed(eks, cluster), *_self_managed(eks, cluster))
    profiles = [one for one in cluster.fargate_profiles.values() if one["status"] == "ACTIVE"]
    objects = [
        *fargate.policy([selector for one in profiles for selector in one["selectors"]]),
        *(node for group in groups for node in _nodes(group, zones)),
        *(each for addon in cluster.addons.values() for each in addons.workloads(addon)),
    ]
    pools = cluster.view["computeConfig"].get("nodePools", []) if cluster.is_auto_mode else []
    reserved = {
        id_: (each["InstanceType"], each["AvailabilityZone"])
        for id_, each in reservations(eks.aws.ec2).items()
        if each["State"] == "active"
    }
    return Fleet(objects, zones, [*cluster.vpc_config["subnetIds"]], [*pools], reserved)


def _managed(eks: Eks, cluster: Cluster) -> Iterator[_Group]:
    for name, view in cluster.nodegroups.items():
        scaling = footprint.scaling_group(eks, view)
        if view["status"] not in _JOINED or scaling is None:
            continue
        labels = {"nodegroup": name, "capacityType": view["capacityType"]}
        data, used = {}, view.get("launchTemplate")
        if used:
            labels["sourceLaunchTemplateId"] = used["id"]
            labels["sourceLaunchTemplateVersion"] = used["version"]
            data = _template(eks, used["id"], used["version"])
        yield _Group(
            name,
            scaling.desired_capacity,
            view["subnets"],
            data.get("InstanceType") or view["instanceTypes"][0],
            data,
            edition=(view["nodegroupArn"], view["releaseVersion"], used),
            is_windows=entry_type(view) == "EC2_WINDOWS" or _has_windows_image(eks, data),
            labels={f"eks.amazonaws.com/{key}": text for key, text in labels.items()}
            | view["labels"],
            taints=[one | {"effect": _EFFECTS[one["effect"]]} for one in view.get("taints", [])],
            disk_gib=view.get("diskSize", 20),
            has_pod_cap=view["amiType"] != "CUSTOM",
        )


def _self_managed(eks: Eks, cluster: Cluster) -> Iterator[_Group]:
    for scaling in eks.aws.of("autoscaling").autoscaling_groups.values():
        tags = {tag["Key"] for tag in scaling.tags}
        is_ours = f"kubernetes.io/cluster/{cluster.name}" in tags
        if not is_ours or "eks:nodegroup-name" in tags or not scaling.ec2_launch_template:
            continue
        used = (scaling.ec2_launch_template.id, scaling.launch_template_version)
        data = _template(eks, *used)
        mixed = (scaling.mixed_instances_policy or {}).get("LaunchTemplate", {})
        first = next((one for one in mixed.get("Overrides", []) if "InstanceType" in one), data)
        if "InstanceType" in first:
            yield _Group(
                scaling.name.removeprefix(f"{cluster.name}-"),
                math.ceil((scaling.desired_capacity or 0) / int(first.get("WeightedCapacity", 1))),
                str(scaling.vpc_zone_identifier).split(","),
                first["InstanceType"],
                data,
                edition=(scaling.name, used, first["InstanceType"]),
                is_windows=_has_windows_image(eks, data),
            )


def _template(eks: Eks, id_: str, version: str) -> Json:
    """A group outlives a template that is deleted under it."""
    template: Any = eks.aws.ec2.launch_templates.get(id_)
    return template.get_version(version).data if template else {}


def _has_windows_image(eks: Eks, template: Json) -> bool:
    image = eks.aws.ec2.amis.get(template.get("ImageId"))
    return bool(image) and image.platform == "windows"


def _nodes(group: _Group, zones: dict[str, Zone]) -> Iterator[Object]:
    kind, user_data = group.instance_type, group.template.get("UserData")
    kubelet = kubelet_of(user_data.decode("latin-1") if user_data else "")
    max_pods = shape.default_max_pods(kind)
    if group.has_pod_cap:
        cores = shape.facts_of(kind)["VCpuInfo"]["DefaultVCpus"]
        max_pods = min(max_pods, 110 if cores < 30 else 250)
    disks = (one.get("Ebs", {}) for one in group.template.get("BlockDeviceMappings", []))
    disk_gib = max((int(one.get("VolumeSize", 0)) for one in disks), default=0) or group.disk_gib
    resources = shape.allocatable(kind, kubelet, disk_gib, max_pods)

    labels = shape.instance_labels(kind, "windows" if group.is_windows else "linux")
    labels |= kubelet.labels | group.labels
    taints = {(one["key"], one["effect"]): one for one in (*kubelet.taints, *group.taints)}
    # Auto Scaling spreads a group evenly over its zones.
    spread = sorted({zones[id_] for id_ in group.subnets if id_ in zones})
    edition = crc32(repr(group.edition).encode())
    for number in range(group.count if spread else 0):
        name = shape.node_name(group.name, f"{edition:08x}-{number}")
        zone = spread[number % len(spread)]
        yield shape.node(name, labels | zone.labels, [*taints.values()], resources)
