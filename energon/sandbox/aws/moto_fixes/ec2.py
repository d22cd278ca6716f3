"""EC2: no default VPC, instances' interfaces, keys and consoles, launch templates and endpoints."""

from base64 import b64decode
from types import SimpleNamespace
from typing import Any

from moto.core.responses import ActionResult
from moto.core.types import Base64EncodedString
from moto.ec2.models import EC2Backend
from moto.ec2.models.instances import Instance, StateReason
from moto.ec2.models.launch_templates import LaunchTemplate
from moto.ec2.models.vpcs import VPCEndPoint
from moto.ec2.responses.general import General
from moto.ec2.responses.launch_templates import LaunchTemplates
from moto.ec2.utils import parse_user_data

from energon.sandbox.aws.backends import Backends
from energon.sandbox.aws.errors import AwsError, requirement
from energon.sandbox.aws.keys import DEAD_KEY, has_dead_disk_key
from energon.sandbox.aws.moto_fixes import (  # noqa: F401 (applied on import)
    capacity,
    security_groups,
    speed,
    vpcs,
)
from energon.sandbox.aws.moto_fixes.patching import Method, around, operation, param

_require = requirement("InvalidParameterValue")
_USER_DATA_BYTES = 16384
_GP3_LIMITS = {"Iops": (3000, 80000), "Throughput": (125, 2000), "VolumeSize": (1, 65536)}


@around(EC2Backend, "create_default_vpc")
def _no_default_vpc(original: Method, ec2: Any) -> object:
    """moto reads the default VPC's ID when it looks for a group by name."""
    return SimpleNamespace(id="vpc-none")


@around(Instance, "prep_nics")
def _tie_interface_to_instance(
    original: Method, instance: Any, specs: Any, *more: Any, **named: Any
) -> None:
    """An instance's default network interface is deleted with the instance."""
    original(instance, specs, *more, **named)
    if not specs:
        instance.nics[0].delete_on_termination = True


@around(Instance, "terminate")
def _end_only_once(original: Method, instance: Any) -> object:
    return instance._state if instance.state == "terminated" else original(instance)


@around(Instance, "add_block_device")
def _replace_the_images_disk(
    original: Method, instance: Any, size: int | None, device_path: str, *more: Any, **named: Any
) -> object:
    ec2 = instance.ec2_backend
    # moto gives every instance a /dev/sda1, and loses track of it if a mapping names that too.
    if default := instance.block_device_mapping.get(device_path):
        ec2.detach_volume(default.volume_id, instance.id, device_path)
        ec2.delete_volume(default.volume_id)
    # A mapping with no size gets the size of the image's own disk for that device.
    image = ec2.amis.get(instance.image_id)
    size = size or getattr(image, "volumes", {}).get(device_path)
    return original(instance, size, device_path, *more, **named)


@around(EC2Backend, "run_instances")
def _tie_disks_to_instance(original: Method, ec2: Any, *more: Any, **named: Any) -> object:
    """A disk created at launch is deleted with its instance, unless its mapping says otherwise."""
    reservation: Any = original(ec2, *more, **named)
    data = _template_data(ec2, named.get("launch_template"))
    for mapping in named.get("block_device_mappings") or data.get("BlockDeviceMappings", []):
        for instance in reservation.instances:
            if disk := instance.block_device_mapping.get(mapping["DeviceName"]):
                disk.delete_on_termination = mapping["Ebs"].get("DeleteOnTermination", True)
    return reservation


@around(EC2Backend, "run_instances")
def _use_the_interfaces_groups(original: Method, ec2: Any, *more: Any, **named: Any) -> object:
    """moto ignores a template's network interfaces, and with them their security groups."""
    data = _template_data(ec2, named.get("launch_template"))
    if interfaces := data.get("NetworkInterfaces"):
        named["security_group_ids"] = interfaces[0].get("Groups", [])
    return original(ec2, *more, **named)


@around(EC2Backend, "run_instances")
def _end_without_a_key(original: Method, ec2: Any, *more: Any, **named: Any) -> object:
    """EC2 accepts the launch, and then ends each instance whose disk it cannot encrypt."""
    reservation: Any = original(ec2, *more, **named)
    data = _template_data(ec2, named.get("launch_template"))
    mappings = named.get("block_device_mappings") or data.get("BlockDeviceMappings", [])
    if has_dead_disk_key(Backends(ec2.account_id, ec2.region_name), mappings):
        for instance in reservation.instances:
            instance.terminate()
            instance.state_reason = StateReason(DEAD_KEY, DEAD_KEY.partition(":")[0])
    return reservation


@operation(General)
def get_console_output(call: Any) -> ActionResult:
    """No instance boots, so its console is empty unless a test has written to it."""
    instance = call.ec2_backend.get_instance(param(call, "InstanceId"))
    output = Base64EncodedString.from_raw_string(getattr(instance, "console_output", ""))
    return ActionResult({"InstanceId": instance.id, "Output": output})


@around(LaunchTemplates, "create_launch_template", "create_launch_template_version")
def _check_template(original: Method, call: Any) -> object:
    data = param(call, "LaunchTemplateData", {})
    if len(b64decode(str(data.get("UserData", "")))) > _USER_DATA_BYTES:
        message = f"User data is limited to {_USER_DATA_BYTES} bytes."
        raise AwsError("InvalidUserData.Malformed", message)
    hops = data.get("MetadataOptions", {}).get("HttpPutResponseHopLimit", 1)
    _require(1 <= hops <= 64, "The metadata hop limit must be 1 to 64.")
    disks = (mapping.get("Ebs", {}) for mapping in data.get("BlockDeviceMappings", []))
    for disk in (disk for disk in disks if disk.get("VolumeType") == "gp3"):
        for member, (least, most) in _GP3_LIMITS.items():
            is_within = least <= disk.get(member, least) <= most
            _require(is_within, f"gp3 {member} must be {least} to {most}.")
    return original(call)


@around(EC2Backend, "create_launch_template")
def _keep_own_tags_apart(
    original: Method, ec2: Any, name: str, description: str, data: Any, tags: Any
) -> object:
    """moto copies the template's own tags into the data that it launches with."""
    given = data.pop("TagSpecifications", [])
    if launched := [one for one in given if one["ResourceType"] != "launch-template"]:
        data = data | {"TagSpecifications": launched}
    return original(ec2, name, description, data, tags)


@around(LaunchTemplate, "create_version")
def _keep_user_data_usable(original: Method, template: Any, data: Any, description: str) -> object:
    """moto parses only the first version's user data, and cannot launch from a later version."""
    if isinstance(data.get("UserData"), str):
        data = data | {"UserData": parse_user_data(data["UserData"])}
    return original(template, data, description)


@around(VPCEndPoint, "get_filter_value")
def _filter_endpoints(original: Method, endpoint: Any, name: str, *more: Any) -> object:
    values = {"service-name": endpoint.service_name, "vpc-id": endpoint.vpc_id}
    return values[name] if name in values else original(endpoint, name, *more)


def _template_data(ec2: Any, template: Any) -> dict[str, Any]:
    return ec2._get_template_from_args(template).data if template else {}


# moto would keep reporting the tags that a template was created with, even after they change.
setattr(LaunchTemplate, "tags", property(LaunchTemplate.get_tags, lambda *_: None))  # noqa: B010
