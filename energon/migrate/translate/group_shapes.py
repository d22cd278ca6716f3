"""The inputs of a node group whose values have a different shape in Energon."""

import json
import shlex
from typing import Any

from energon.config.renames import Renamed, Scope, entries
from energon.migrate.translate.ledger import UNSET, Input
from energon.migrate.translate.walk import Place, Reshape, Reshapes, carry, get, put
from energon.terraform.values import Gap

DISTRIBUTION = "mixed_instances_policy.instances_distribution"
ROOT_DISK = "block_device_mappings.root"
ON_DEMAND = f"{DISTRIBUTION}.on_demand_percentage_above_base_capacity"
_DISK_KEYS = {
    key: row.to.replace("*", "root")
    for scope in (Scope.MANAGED_GROUP, Scope.SELF_MANAGED_GROUP)
    for key, row in entries(scope).items()
    if isinstance(row, Renamed) and row.to.startswith("block_device_mappings.*")
}
_EBS_KEYS = "volume_size volume_type iops throughput encrypted kms_key_id delete_on_termination"


def to(key: str) -> Reshape:
    return lambda given, place: carry(given, place, key)


def needless(why: str) -> Reshape:
    return lambda given, place: given.not_needed(why)


def _root_disk(given: Input, place: Place) -> None:
    if given.value in (0, "0") and given.value is not False:
        given.not_needed(UNSET)
    else:
        carry(given, place, _DISK_KEYS[given.name.rpartition(".")[2]])


def _if_empty(key: str, meaning: dict[str, Any]) -> Reshape:
    """An empty block turns the module's default off, which leaves the choice to AWS."""
    return lambda given, place: carry(
        given.holding(meaning) if given.value == {} else given, place, key
    )


def _metadata(given: Input, place: Place) -> None:
    if given.value == {}:
        given.differs("AWS's defaults applied. Energon requires IMDSv2.")
    else:
        carry(given, place, "metadata_options")


def _optimized(given: Input, place: Place) -> None:
    report = given.not_needed if given.value is True else given.differs
    report("Energon adds the bootstrap wherever EKS adds none.")


def _more_disks(given: Input, place: Place) -> None:
    if not isinstance(given.value, list) or not all(isinstance(d, dict) for d in given.value):
        carry(given, place, "block_device_mappings")
        return
    given.moved_to(place.key("block_device_mappings"))
    for position, disk in given.children.items():
        for key, setting in disk.children.items():
            path = f"block_device_mappings.extra-{position}"
            if setting.is_unset:
                setting.not_needed(UNSET)
            elif key == "block_device_name":
                carry(setting, place, f"{path}.device_name")
            elif key in [*_EBS_KEYS.split(), "snapshot_id"]:
                carry(setting, place, f"{path}.ebs.{key}")
            else:
                setting.unsupported("A disk has no such key.")


def _tags(given: Input, place: Place) -> None:
    """In v17, a worker group's tags are a list."""
    listed = given.value
    if isinstance(listed, list):
        if not all(isinstance(tag, dict) and isinstance(tag.get("key"), str) for tag in listed):
            given.unsupported("Only Terraform knows some tag keys. Add those to tags.")
            return
        given = given.holding({tag["key"]: tag.get("value", "") for tag in listed})
    carry(given, place, "tags")


def _overrides(given: Input, place: Place) -> None:
    types = given.value
    value = [{"instance_type": each} for each in types] if isinstance(types, list) else types
    path = "mixed_instances_policy.launch_template.override"
    put(place.values, path, value)
    given.moved_to(place.key(path))


def _spot_price(given: Input, place: Place) -> None:
    carry(given, place, f"{DISTRIBUTION}.spot_max_price")
    put(place.values, ON_DEMAND, 0)


def _market(given: Input, place: Place) -> None:
    carry(given.holding(0) if given.value == "spot" else given, place, ON_DEMAND)


def _market_options(given: Input, place: Place) -> None:
    options = given.children
    if "market_type" not in options or options["market_type"].value != "spot":
        carry(given, place, "instance_market_options")
        return
    carry(given.holding(0), place, ON_DEMAND)
    for key, option in (
        options["spot_options"].children.items() if "spot_options" in options else ()
    ):
        if option.is_unset:
            option.not_needed(UNSET)
        elif key == "max_price":
            carry(option, place, f"{DISTRIBUTION}.spot_max_price")
        else:
            option.unsupported("Auto Scaling makes one-time requests, and ends interrupted nodes.")


def _interface_type(given: Input, place: Place) -> None:
    is_known = isinstance(given.value, str)
    carry(given.holding(given.value == "efa") if is_known else given, place, "enable_efa_support")


def _environment(given: Input, place: Place) -> None:
    variables, script = given.value, place.values.get("pre_bootstrap_user_data", "")
    is_known = isinstance(variables, dict) and isinstance(script, str)
    if not is_known or any(isinstance(value, Gap) for value in variables.values()):
        given.unsupported("Export each variable in pre_bootstrap_user_data by hand.")
        return
    texts = {k: v if isinstance(v, str) else json.dumps(v) for k, v in variables.items()}
    exports = "".join(f"export {shlex.quote(f'{k}={v}')}\n" for k, v in texts.items())
    place.values["pre_bootstrap_user_data"] = exports + script
    given.moved_to(place.key("pre_bootstrap_user_data"))


def _kubelet(given: Input, place: Place) -> None:
    flags: Any = given.value
    earlier = place.values.get("bootstrap_extra_args", "")
    if not (isinstance(flags, str) and isinstance(earlier, str)):
        given.unsupported("Only Terraform knows the flags. Add them to the user data.")
    elif str(get(place.values, "ami_type")).startswith("AL2023"):
        node_config = {
            "apiVersion": "node.eks.aws/v1alpha1",
            "kind": "NodeConfig",
            "spec": {"kubelet": {"flags": [f"--{f.strip()}" for f in _split(flags)]}},
        }
        part = {"content_type": "application/node.eks.aws", "content": json.dumps(node_config)}
        put(place.values, "cloudinit_pre_nodeadm", [part])
        given.moved_to(place.key("cloudinit_pre_nodeadm"))
    else:
        added = f"{earlier} --kubelet-extra-args {shlex.quote(flags)}"
        place.values["bootstrap_extra_args"] = added.strip()
        given.moved_to(place.key("bootstrap_extra_args"))


def _split(flags: str) -> list[str]:
    return [flag for flag in f" {' '.join(flags.split())}".split(" --") if flag]


GROUP: Reshapes = {
    **dict.fromkeys(_DISK_KEYS, _root_disk),
    "tags": _tags,
    "autoscaling_group_tags": _tags,
    "additional_ebs_volumes": _more_disks,
    "metadata_options": _metadata,
}
MANAGED: Reshapes = {
    **GROUP,
    "instance_type": to("instance_types"),
    "ami_is_eks_optimized": _optimized,
    "update_config": _if_empty("update_config", {"max_unavailable": 1}),
}
SELF_MANAGED: Reshapes = {
    **GROUP,
    "instance_refresh": _if_empty("instance_refresh", {"enabled": False}),
    "ami_id_windows": to("ami_id"),
    "override_instance_types": _overrides,
    "spot_price": _spot_price,
    "market_type": _market,
    "instance_market_options": _market_options,
    "interface_type": _interface_type,
}
LAST: Reshapes = {"kubelet_extra_args": _kubelet, "bootstrap_env": _environment}
"""These inputs add to values that other inputs set, so they are translated last."""
