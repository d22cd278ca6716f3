"""Auto Scaling: settings that moto drops, size limits, launch templates, hooks and refreshes."""

from typing import Any
from uuid import uuid4

from moto.autoscaling.models import FakeAutoScalingGroup
from moto.autoscaling.responses import AutoScalingResponse
from moto.core.responses import ActionResult
from moto.core.utils import camelcase_to_underscores, utcnow

from energon.sandbox.aws.backends import Backends, check_instance_type, template_version
from energon.sandbox.aws.errors import AwsError, requirement
from energon.sandbox.aws.keys import DEAD_KEY, check_disk_keys, has_dead_disk_key
from energon.sandbox.aws.launches import check_launch, is_capacity_block, placement_groups_in
from energon.sandbox.aws.moto_fixes.patching import Method, around, operation, param

Json = dict[str, Any]
_require = requirement("ValidationError")
_WRITES = ("create_auto_scaling_group", "update_auto_scaling_group")
_DROPPED = (
    "CapacityRebalance",
    "DefaultCooldown",
    "DefaultInstanceWarmup",
    "DesiredCapacityType",
    "InstanceMaintenancePolicy",
    "MaxInstanceLifetime",
    "TerminationPolicies",
)


@around(AutoScalingResponse, *_WRITES, "set_desired_capacity")
def _check_sizes(original: Method, call: Any) -> object:
    group = call.autoscaling_backend.autoscaling_groups.get(param(call, "AutoScalingGroupName"))
    least = param(call, "MinSize", getattr(group, "min_size", 0))
    most = param(call, "MaxSize", getattr(group, "max_size", least))
    desired = param(call, "DesiredCapacity", least)
    message = f"Desired capacity {desired} must be between {least} and {most}."
    _require(least <= desired <= most, message)
    return original(call)


@around(AutoScalingResponse, *_WRITES)
def _keep_settings(original: Method, call: Any) -> object:
    result, group = original(call), _group(call)
    for member in _DROPPED:
        if (value := param(call, member)) is not None:
            setattr(group, camelcase_to_underscores(member), value)
    if param(call, "InstanceMaintenancePolicy", {}).get("MinHealthyPercentage") == -1:
        group.instance_maintenance_policy = None
    for hook in param(call, "LifecycleHookSpecificationList", []):
        _put_hook(call, hook)
    return result


@around(AutoScalingResponse, "update_auto_scaling_group")
def _keep_mixed_instances(original: Method, call: Any) -> object:
    """moto drops the policy from any update that does not repeat it."""
    group = _group(call)
    policy, result = group.mixed_instances_policy, original(call)
    if not any(param(call, name) for name in ("MixedInstancesPolicy", "LaunchTemplate")):
        group.mixed_instances_policy = policy
    return result


@around(AutoScalingResponse, *_WRITES)
def _try_template(original: Method, call: Any) -> object:
    """AWS checks a group's launch template before it accepts the group. moto does not."""
    plain = param(call, "LaunchTemplate")
    mixed = param(call, "MixedInstancesPolicy", {}).get("LaunchTemplate", {})
    _require(not (plain and mixed), "Give a launch template or a mixed instances policy, not both.")
    data = {}
    if wanted := plain or mixed.get("LaunchTemplateSpecification"):
        scaling = call.autoscaling_backend
        key = wanted.get("LaunchTemplateId") or wanted.get("LaunchTemplateName")
        number = wanted.get("Version") or "$Default"
        data = template_version(scaling.ec2_backend, key, number, _require)[1].data
        is_spot = data.get("InstanceMarketOptions", {}).get("MarketType") == "spot"
        _require(not (mixed and is_spot), "A mixed instances policy excludes a Spot template.")
        is_block = is_capacity_block(data)
        _require(not (mixed and is_block), "A mixed instances policy excludes a Capacity Block.")
        _check_references(scaling, data)
        check_disk_keys(Backends(call.current_account, call.region), data, _require)
        choices = mixed.get("Overrides") or [data]
        _check_instance_types(scaling.ec2_backend, data, choices)
        types = [each["InstanceType"] for each in choices if "InstanceType" in each]
        check_launch(scaling.ec2_backend, data, types, _subnet_ids(call), _require)
    result, group = original(call), _group(call)
    # A refresh takes minutes on AWS, so nodes may still be wherever the group has started any.
    vars(group).setdefault("occupied_placement_groups", set()).update(placement_groups_in(data))
    return result


@around(AutoScalingResponse, *_WRITES)
def _check_limits(original: Method, call: Any) -> object:
    lifetime = param(call, "MaxInstanceLifetime", 0)
    _require(lifetime == 0 or lifetime >= 86400, "MaxInstanceLifetime must be 0, or a day or more.")
    policy = param(call, "InstanceMaintenancePolicy", {})
    span = policy.get("MaxHealthyPercentage", 0) - policy.get("MinHealthyPercentage", 0)
    _require(span <= 100, "The healthy percentages must differ by at most 100.")
    return original(call)


@around(FakeAutoScalingGroup, "set_desired_capacity")
def _fill_the_capacity(original: Method, group: Any, capacity: int | None) -> object:
    """moto rounds both the On-Demand and the Spot share down, and so starts too few instances."""
    policy = group.mixed_instances_policy
    group.mixed_instances_policy = policy and {"LaunchTemplate": policy["LaunchTemplate"]}
    try:
        return original(group, capacity)
    finally:
        group.mixed_instances_policy = policy


@around(FakeAutoScalingGroup, "replace_autoscaling_group_instances")
def _record_the_launch(original: Method, group: Any, *more: Any) -> None:
    """A launch fails if something that the template names was deleted or disabled since."""
    scaling, template = group.autoscaling_backend, group.ec2_launch_template
    data = template.get_version(group.launch_template_version).data if template else None
    outcome = {"StatusCode": "Successful"}
    try:
        if data:
            _check_references(scaling, data)
            aws = Backends(scaling.account_id, scaling.region_name)
            _require(not has_dead_disk_key(aws, data.get("BlockDeviceMappings", [])), DEAD_KEY)
    except AwsError as refusal:
        outcome = {"StatusCode": "Failed", "StatusMessage": refusal.message}
    else:
        original(group, *more)
    activity = {"ActivityId": str(uuid4()), "AutoScalingGroupName": group.name, **outcome}
    activity |= {"Cause": "The group was below its size.", "StartTime": utcnow()}
    vars(group).setdefault("activities", []).insert(0, activity)


@operation(AutoScalingResponse)
def describe_scaling_activities(call: Any) -> ActionResult:
    group = call.autoscaling_backend.autoscaling_groups.get(param(call, "AutoScalingGroupName"))
    return ActionResult({"Activities": getattr(group, "activities", [])})


@around(AutoScalingResponse, "set_instance_protection")
def _end_unprotected_instances(original: Method, call: Any) -> object:
    """AWS finishes a scale-in once the protection is lifted, and the provider waits for that."""
    result, group = original(call), _group(call)
    group.set_desired_capacity(group.desired_capacity)
    return result


@operation(AutoScalingResponse)
def put_lifecycle_hook(call: Any) -> ActionResult:
    _put_hook(call, call.params)
    return ActionResult({})


@operation(AutoScalingResponse)
def start_instance_refresh(call: Any) -> ActionResult:
    """The refresh succeeds at once, and replaces no instance."""
    group = _group(call)
    refresh = {
        "InstanceRefreshId": str(uuid4()),
        "AutoScalingGroupName": group.name,
        "Status": "Successful",
        "Preferences": param(call, "Preferences"),
    }
    vars(group).setdefault("refreshes", []).insert(0, refresh)
    return ActionResult(refresh)


@operation(AutoScalingResponse)
def describe_instance_refreshes(call: Any) -> ActionResult:
    return ActionResult({"InstanceRefreshes": getattr(_group(call), "refreshes", [])})


@operation(AutoScalingResponse)
def enable_metrics_collection(call: Any) -> ActionResult:
    """moto forgets the metrics that were enabled earlier."""
    _require(param(call, "Granularity") == "1Minute", "The granularity must be 1Minute.")
    group = _group(call)
    group.metrics = sorted({*group.metrics, *param(call, "Metrics", [])})
    return ActionResult({})


@operation(AutoScalingResponse)
def disable_metrics_collection(call: Any) -> ActionResult:
    group = _group(call)
    group.metrics = sorted(set(group.metrics) - set(param(call, "Metrics") or group.metrics))
    return ActionResult({})


def _subnet_ids(call: Any) -> list[str]:
    group = call.autoscaling_backend.autoscaling_groups.get(param(call, "AutoScalingGroupName"))
    ids = param(call, "VPCZoneIdentifier") or getattr(group, "vpc_zone_identifier", None)
    return ids.split(",") if ids else []


def _put_hook(call: Any, wanted: Json) -> None:
    hook = call.autoscaling_backend.create_lifecycle_hook(
        wanted["LifecycleHookName"],
        _group(call).name,
        *map(wanted.get, ("LifecycleTransition", "HeartbeatTimeout", "DefaultResult")),
    )
    hook.role_arn = wanted.get("RoleARN")
    hook.notification_target_arn = wanted.get("NotificationTargetARN")
    hook.notification_metadata = wanted.get("NotificationMetadata")


def _check_references(scaling: Any, data: Json) -> None:
    ec2, image, key = scaling.ec2_backend, data.get("ImageId", ""), data.get("KeyName")
    _require(image, "The launch template needs an image.")
    _require(image in ec2.amis or image.startswith("resolve:"), f"Image {image} does not exist.")
    _require(not key or key in ec2.key_pairs, f"Key pair {key} does not exist.")
    profiles = Backends(scaling.account_id, scaling.region_name).iam.instance_profiles.values()
    given = [text for text in data.get("IamInstanceProfile", {}).values() if text]
    _require(len(given) < 2, "Give an instance profile's ARN or its name, not both.")
    for profile in given:
        exists = any(profile in (one.arn, one.name) for one in profiles)
        _require(exists, f"Instance profile {profile} does not exist.")


def _check_instance_types(ec2: Any, data: Json, choices: list[Json]) -> None:
    image = ec2.amis.get(data["ImageId"])
    for choice in (one for one in choices if "InstanceRequirements" not in one):
        name = choice.get("InstanceType")
        _require(name, "Give an instance type, in the launch template or as an override.")
        uses_image = image and "LaunchTemplateSpecification" not in choice
        check_instance_type(str(name), image.architecture if uses_image else None, _require)


def _group(call: Any) -> Any:
    name, groups = param(call, "AutoScalingGroupName"), call.autoscaling_backend.autoscaling_groups
    _require(name in groups, f"AutoScalingGroup name not found - {name}")
    return groups[name]
