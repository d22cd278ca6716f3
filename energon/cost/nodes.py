"""Prices a node group at its starting size: the instances and their disks."""

import re
from collections.abc import Mapping
from math import ceil

from energon.cost.charges import HIDDEN, HOURS, ByUse, Charge, Charges, Declared, price
from energon.masking import Hidden
from energon.resource_types import ACCESS_ENTRY, LAUNCH_TEMPLATE, NODE_GROUP

NODES, DISKS = "Nodes", "Disks"

_INSTANCE_TYPE = re.compile(r"[a-z][a-z0-9-]{0,15}\.[a-z0-9-]{1,15}")
_MIX = "mixedInstancesPolicy"
_VOLUME_USAGE = {"io1": "EBS:VolumeUsage.piops", "standard": "EBS:VolumeUsage"}
# Each band of a volume's IOPS: its usage type, and the IOPS at which the band starts and ends.
_IOPS_BANDS = {
    "gp3": [("gp3", 3000, 256_000)],
    "io1": [("piops", 0, 256_000)],
    "io2": [("io2", 0, 32_000), ("io2.tier2", 32_000, 64_000), ("io2.tier3", 64_000, 256_000)],
}
_GP3_FREE_MIB_S = 125


def node_group(group: Declared, stack: Mapping[tuple[str, str], Declared]) -> Charges:
    """For a managed group or an Auto Scaling group. `stack` is keyed by type and name."""
    # A template's ID is unknown in a preview, but Energon gives a template its group's name.
    found = stack.get((LAUNCH_TEMPLATE, group.name))
    template = found or Declared(LAUNCH_TEMPLATE, group.name, {})
    try:
        count, instance_type, market = fleet_of(group, template)
        tenancy = template.at("placement", "tenancy", default="default")
    except Hidden:
        yield from (Charge(each, HIDDEN, None) for each in (NODES, DISKS))
        return

    shown = instance_type if _INSTANCE_TYPE.fullmatch(instance_type) else "an unknown type"
    usd = price(f"BoxUsage:{instance_type}", count * HOURS)
    if market == "capacity-block":
        shown, usd = f"{shown} in a Capacity Block", None
    elif tenancy != "default":
        shown, usd = f"{shown} on dedicated hardware", None
    elif market == "spot":
        shown += " with Spot"
        yield ByUse("Spot's discount")
    yield Charge(NODES, f"{count} x {shown}", usd if count else 0)
    yield ByUse("scaling")
    if group.has("warmPoolConfig") or group.has("warmPool"):
        yield ByUse("warm pools")
    if not count:
        return
    if _is_windows(group, stack):
        yield Charge("Licences", f"{count} x Windows", None)
    try:
        disks = range(template.count("blockDeviceMappings"))
        yield from [_disk(template, index, count) for index in disks] or [
            Charge(DISKS, "size not in the plan", None)
        ]
    except Hidden:
        yield Charge(DISKS, HIDDEN, None)


def fleet_of(group: Declared, template: Declared) -> tuple[int, str, str]:
    """How many nodes the group starts with, its first instance type, and their market."""
    market = template.at("instanceMarketOptions", "marketType", default="")
    if group.type == NODE_GROUP:
        count = group.at("scalingConfig", "desiredSize", default=0)
        instance_type = group.at("instanceTypes", 0, default="")
        market = market or group.at("capacityType", default="").lower().replace("_", "-")
    else:
        first = (_MIX, "launchTemplate", "overrides", 0)
        units = group.at("desiredCapacity", default=group.at("minSize", default=0))
        count = ceil(units / (group.at(*first, "weightedCapacity", default=1) or 1))
        instance_type = group.at(*first, "instanceType", default="")
        share = (_MIX, "instancesDistribution", "onDemandPercentageAboveBaseCapacity")
        market = market or ("spot" if group.at(*share, default=100) < 100 else "")
    return count, instance_type or template.at("instanceType", default=""), market


def _is_windows(group: Declared, stack: Mapping[tuple[str, str], Declared]) -> bool:
    """Of a group with a custom image, only its access entry says so."""
    return str(group.inputs.get("amiType")).startswith("WINDOWS") or any(
        each.inputs.get("type") == "EC2_WINDOWS"
        for (type_, name), each in stack.items()
        if type_ == ACCESS_ENTRY and name.partition("/")[0] == group.name
    )


def _disk(template: Declared, index: int, count: int) -> Charge:
    ebs = ("blockDeviceMappings", index, "ebs")
    size, iops, speed = (
        template.at(*ebs, key, default=0) for key in ("volumeSize", "iops", "throughput")
    )
    kind = template.at(*ebs, "volumeType", default="")
    storage = price(_VOLUME_USAGE.get(kind, f"EBS:VolumeUsage.{kind}"), size)
    if not (size and kind and storage):
        return Charge(DISKS, "a disk that an image or a snapshot defines", None)
    extras = [
        price(f"EBS:VolumeP-IOPS.{usage}", max(0, min(iops, end) - start))
        for usage, start, end in _IOPS_BANDS.get(kind, [])
    ]
    # AWS lists this price for each GiB/s.
    extras.append(price("EBS:VolumeP-Throughput.gp3", max(0, speed - _GP3_FREE_MIB_S) / 1024))
    detail = f"{count} x {size} GiB {kind}"
    detail += f", {iops} IOPS" * bool(iops) + f", {speed} MiB/s" * bool(speed)
    return Charge(DISKS, detail, count * (storage + sum(each or 0 for each in extras)))
