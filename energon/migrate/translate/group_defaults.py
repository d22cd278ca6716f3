"""The defaults of a terraform-aws-eks group, wherever Energon's defaults differ."""

import re
from typing import Any

from energon.config.foundation.versions import LAST_AL2_VERSION, numbers
from energon.migrate.translate.group_shapes import DISTRIBUTION, ON_DEMAND, ROOT_DISK
from energon.migrate.translate.ledger import Input, Ledger
from energon.migrate.translate.walk import Place, carry, get, put
from energon.terraform.values import Where

_PLATFORMS = {
    "al2023": "AL2023_x86_64_STANDARD",
    "bottlerocket": "BOTTLEROCKET_x86_64",
    "windows": "WINDOWS_CORE_2019_x86_64",
}


def choose_image(ledger: Ledger, place: Place, platform: Input | None, is_managed: bool) -> None:
    given = platform if platform and not platform.is_unset else None
    if "ami_type" in place.values:
        if given:
            given.not_needed("ami_type decides the platform.")
    elif given and given.value != "linux":
        carry(given.holding(_PLATFORMS.get(str(given.value), given.value)), place, "ami_type")
    elif "ami_id" in place.values:
        if given:
            given.not_needed("The image decides the platform.")
    else:
        place.values["ami_type"], why = _stock_linux(ledger, is_managed)
        if given:
            given.moved_to(place.key("ami_type"))
        ledger.defaults[place.key("ami_type")] = why


def _stock_linux(ledger: Ledger, is_managed: bool) -> tuple[str, str]:
    version = str(ledger.config.get("eks_version"))
    if ledger.major in (21, None):
        return _PLATFORMS["al2023"], "The module's default image."
    if not re.fullmatch(r"\d+\.\d+", version):
        return _PLATFORMS["al2023"], f"The nodes may have run AL2, up to EKS {LAST_AL2_VERSION}."
    if is_managed:
        # The module names no type, so EKS chooses.
        name = "AL2_x86_64" if numbers(version) < numbers("1.30") else _PLATFORMS["al2023"]
        return name, "The image that EKS chooses for this Kubernetes version."
    if numbers(version) > numbers(LAST_AL2_VERSION):
        return _PLATFORMS["al2023"], f"The module's AL2 ends with Kubernetes {LAST_AL2_VERSION}."
    return "AL2_x86_64", "The module's default image."


def write_out(ledger: Ledger, place: Place, is_managed: bool, has_template: bool) -> None:
    """`has_template` says whether the module made a launch template for the group."""
    group, major = place.values, ledger.major or 21
    values: dict[str, Any] = {}
    least, most = group.get("min_size", 1), group.get("max_size", 3)
    if isinstance(least, int) and isinstance(most, int) and least < 1 <= most:
        values["desired_size"] = 1
    if 17 < major < 21 and not is_managed and "min_size" not in group:
        values |= {"min_size": 0, "desired_size": 1}
    if major < 21 and has_template:
        values["enable_monitoring"] = True
    if major == 17:
        values |= _v17(group, is_managed, has_template)
    elif (major < 21 or not has_template) and "metadata_options" not in group:
        values["metadata_options.http_put_response_hop_limit"] = 2
    is_linux = str(group.get("ami_type")).startswith(("AL2", "BOTTLE")) and "ami_id" not in group
    if major > 17 and is_linux and "block_device_mappings" not in group:
        values["disk_size"] = 20
    if is_managed and "update_config" not in group:
        limit = ("max_unavailable_percentage", 33) if major > 18 else ("max_unavailable", 1)
        values[f"update_config.{limit[0]}"] = limit[1]
    if not is_managed and (major == 17 or "instance_refresh" not in group):
        refresh = ("preferences.min_healthy_percentage", 66) if major > 18 else ("enabled", False)
        values[f"instance_refresh.{refresh[0]}"] = refresh[1]
    if major == 20 and group.get("enable_efa_support") is True:
        values["enable_efa_only"] = False
    share = get(group, ON_DEMAND)
    if (values.get(ON_DEMAND, 100) if share is None else share) != 100:
        values["capacity_rebalance"] = False
    for key, value in values.items():
        carry(Input(ledger, key, Where("", 0), value, is_default=True), place, key)


def _v17(group: dict[str, Any], is_managed: bool, has_template: bool) -> dict[str, Any]:
    values: dict[str, Any] = {"disk_size": 100}
    if is_managed:
        values["instance_types"] = ["m4.large"]
    elif not get(group, "mixed_instances_policy.launch_template"):
        values["instance_type"] = "m4.large"
    else:
        values[ON_DEMAND] = 0
        values[f"{DISTRIBUTION}.spot_allocation_strategy"] = "lowest-price"
    if not is_managed:
        values["suspended_processes"] = ["AZRebalance"]
    if has_template:
        return values | {"metadata_options.http_tokens": "optional"}
    return values | {"metadata_options.http_put_response_hop_limit": 2}


def name_root_disk(place: Place) -> None:
    """v17 describes the root disk without naming its device."""
    disk = get(place.values, ROOT_DISK)
    if isinstance(disk, dict) and "device_name" not in disk:
        is_windows = str(place.values.get("ami_type")).startswith("WINDOWS")
        disk["device_name"] = "/dev/sda1" if is_windows else "/dev/xvda"
        if "disk_size" in place.values:
            put(disk, "ebs.volume_size", place.values.pop("disk_size"))
