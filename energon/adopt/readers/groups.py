"""Managed groups, self-managed groups and Fargate profiles."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from energon import resource_types as types
from energon.adopt.findings import Findings, Home, free_key, given, tags_of
from energon.adopt.readers import templates
from energon.adopt.readers.roles import Roles, Use
from energon.adopt.survey import Json, Survey
from energon.components.part import label_of
from energon.config.compute.fargate import FARGATE_POLICIES
from energon.config.compute.managed_groups import ManagedNodeGroup
from energon.config.compute.scaling import ScalingSettings
from energon.config.compute.scheduling import EKS_EFFECTS
from energon.config.compute.self_managed_groups import InstancesDistribution, Override
from energon.config.framework.documents import value_at
from energon.config.quota_rules import NODE_POLICIES
from energon.resource_types import FARGATE_PROFILE

_POLICIES = "iam_role_additional_policies"
_PROFILE = "aws:iam/instanceProfile:InstanceProfile"
_GENERATED_ENDING = r"-?[0-9a-f]{26}$"
"""What Terraform adds to a name's prefix."""
_IN_A_MIX = "mixedInstancesPolicy.launchTemplate.launchTemplateSpecification"
_EFFECTS = {in_eks: effect for effect, in_eks in EKS_EFFECTS.items()}


@dataclass(frozen=True)
class Machines:
    """A managed group or an Auto Scaling group, as AWS describes it."""

    view: Json
    is_managed: bool
    template: Json | None

    @property
    def data(self) -> Json:
        return self.template["LaunchTemplateData"] if self.template else {}

    @property
    def name(self) -> str:
        return self.view["nodegroupName" if self.is_managed else "AutoScalingGroupName"]

    @property
    def subnet_ids(self) -> list[str]:
        view = self.view
        return sorted(view["subnets"] if self.is_managed else view["VPCZoneIdentifier"].split(","))

    @property
    def security_group_ids(self) -> list[str]:
        return templates.security_groups_of(self.data)


def find_groups(live: Survey, found: Findings) -> list[Machines]:
    groups = []
    for view in live.members("nodegroup"):
        template = view.get("launchTemplate")
        groups.append(Machines(view, True, template and templates.find_template(live, template)))
    for view in live.scaling_groups:
        if not live.is_ours(view["Tags"]) or "eks:nodegroup-name" in tags_of(view["Tags"]):
            continue
        mixed = ("MixedInstancesPolicy", "LaunchTemplate", "LaunchTemplateSpecification")
        template = view.get("LaunchTemplate") or value_at(view, *mixed)
        groups.append(Machines(view, False, template and templates.find_template(live, template)))
    for group in (each for each in groups if _obstacle(each)):
        found.leave(who := f"the node group {group.name}", str(_obstacle(group)))
        live.count_as_outside(who, [group.view, group.data, _launch_configuration(live, group)])
    return [group for group in groups if not _obstacle(group)]


def _launch_configuration(live: Survey, group: Machines) -> list[Json]:
    name, operation = group.view.get("LaunchConfigurationName"), "describe_launch_configurations"
    names = {"LaunchConfigurationNames": [name]}
    return (
        live.aws.listed("autoscaling", operation, "LaunchConfigurations", **names) if name else []
    )


def _obstacle(group: Machines) -> str | None:
    image, view = group.data.get("ImageId", ""), group.view
    if group.is_managed and view["status"] not in ("ACTIVE", "DEGRADED"):
        return f"it is {view['status']}"
    if image.startswith("resolve:"):
        return "its launch template takes the image from an SSM parameter"
    if group.is_managed:
        return None
    if not (image and group.data.get("IamInstanceProfile")):
        return "it has no launch template with an image and an instance profile"
    overrides = value_at(view, "MixedInstancesPolicy", "LaunchTemplate", "Overrides") or []
    if any(each.keys() - {"InstanceType", "WeightedCapacity"} for each in overrides):
        return "it chooses instances by their attributes, or with several launch templates"
    return None


def read(
    live: Survey, found: Findings, roles: Roles, groups: Sequence[Machines], node_group_id: str
) -> None:
    found.keys["create_main_node_group"] = False
    uses = Counter(each.template["LaunchTemplateId"] for each in groups if each.template)
    for group in groups:
        map_key = "eks_managed_node_groups" if group.is_managed else "self_managed_node_groups"
        entries = found.keys.setdefault(map_key, {})
        name = re.sub(_GENERATED_ENDING, "", group.name).removeprefix(f"{live.name}-")
        key = free_key(name, entries, 24)
        entries[key] = settings = {}
        (_read_managed if group.is_managed else _read_self_managed)(live, found, roles, group, key)
        if group.subnet_ids != found.keys["subnet_ids"]:
            settings["subnet_ids"] = group.subnet_ids

        home = _home(group, key)
        optional = templates.described(group.data, found.keys.get("tags", {}), node_group_id)
        if image := group.data.get("ImageId"):
            settings["ami_id"] = image
            optional |= given({"ami_type": templates.image_type(live, group.data)})
        if not group.is_managed:
            optional |= templates.labels_and_taints(group.data) | _scaling(group.view)
        settings |= optional
        found.optional_keys |= {f"{map_key}.{key}.{each}" for each in optional}
        if group.template:
            id_ = group.template["LaunchTemplateId"]
            user = "another group" if uses[id_] > 1 else live.other_user_of(id_)
            _keep_template(found, group, home, user)
    for profile in live.members("fargateProfile"):
        _read_profile(live, found, roles, profile)


def _home(group: Machines, key: str) -> Home:
    if group.is_managed:
        return Home("ManagedNodeGroup", f"nodes-{key}")
    return Home("SelfManagedNodeGroup", f"self-nodes-{key}")


def _keep_template(found: Findings, group: Machines, home: Home, other_user: str | None) -> None:
    """The group keeps its version of the template, which need not be the latest. It cannot keep
    the whole reference: an import gives both an ID and a name, and the provider takes only one."""
    template, view = group.template or {}, group.view
    ref = f"{'NodeGroup' if group.is_managed else 'Group'}/{home.key}"
    id_, named = (
        template["LaunchTemplateId"],
        view.get("launchTemplate", view.get("LaunchTemplate")),
    )
    if not other_user:
        found.take(home, types.LAUNCH_TEMPLATE, home.key, id_)
        found.live.append((ref, f"{'launchTemplate' if named else _IN_A_MIX}.version"))
        return
    found.refer(
        f"the launch template {template['LaunchTemplateName']}", f"{other_user} uses it too"
    )
    if named:
        version = named.get("version") or named.get("Version") or "$Default"
        found.inputs[ref, "launchTemplate"] = {"id": id_, "version": version}
    else:
        found.live.append((ref, "mixedInstancesPolicy"))


def _read_managed(live: Survey, found: Findings, roles: Roles, group: Machines, key: str) -> None:
    view, home = group.view, _home(group, key)
    settings, is_stock = found.keys["eks_managed_node_groups"][key], view["amiType"] != "CUSTOM"
    taints = [each | {"effect": _EFFECTS[each["effect"]]} for each in view.get("taints") or []]
    is_behind = view["version"] != live.view["version"]
    alike = ["labels", "update_config", "warm_pool_config"]
    alike += ["node_repair_config"] * bool(value_at(view, "nodeRepairConfig", "enabled"))
    settings |= given(
        {
            "ami_type": view["amiType"] if is_stock else None,
            "kubernetes_version": view["version"] if is_stock and is_behind else None,
            "instance_types": view.get("instanceTypes") or [group.data.get("InstanceType")],
            "capacity_type": view.get("capacityType"),
            "min_size": view["scalingConfig"]["minSize"],
            "max_size": view["scalingConfig"]["maxSize"],
            "desired_size": view["scalingConfig"]["desiredSize"],
            "disk_size": None if group.template else view.get("diskSize"),
            "remote_access": _remote_access(view.get("remoteAccess") or {}),
            "taints": [*map(given, taints)],
            **templates.in_keys_of(ManagedNodeGroup, view, alike),
        }
    )
    if not group.template:
        # Without a template, EKS lets pods reach the node's role.
        settings["metadata_options"] = {"http_put_response_hop_limit": 2}
    found.take(home, types.NODE_GROUP, home.key, f"{live.name}:{group.name}")
    use = Use(settings, "iam_role_arn", home, home.key, _POLICIES, NODE_POLICIES)
    roles.use(view["nodeRole"], use)
    # Energon's tags would overwrite the tags of the same names that the Auto Scaling group has.
    names = [each["name"] for each in value_at(view, "resources", "autoScalingGroups") or []]
    for each in (asg for asg in live.scaling_groups if asg["AutoScalingGroupName"] in names):
        found.if_created |= {f"Tag/{home.key}/{label_of(tag)}" for tag in tags_of(each["Tags"])}


def _remote_access(access: Json) -> Json:
    sources = access.get("sourceSecurityGroups")
    return given({"ec2_ssh_key": access.get("ec2SshKey"), "source_security_group_ids": sources})


def _read_self_managed(
    live: Survey, found: Findings, roles: Roles, group: Machines, key: str
) -> None:
    view, home = group.view, _home(group, key)
    settings, mixed = found.keys["self_managed_node_groups"][key], view.get("MixedInstancesPolicy")
    settings |= given(
        {
            "instance_type": group.data.get("InstanceType"),
            "min_size": view["MinSize"],
            "max_size": view["MaxSize"],
            "desired_size": view["DesiredCapacity"],
            "mixed_instances_policy": mixed and _mixed(mixed),
            "instance_refresh": {"enabled": False},
        }
    )
    found.take(home, types.SCALING_GROUP, home.key, group.name)
    named = group.data["IamInstanceProfile"]
    name = named.get("Name") or named["Arn"].rpartition("/")[2]
    profile = live.aws.client("iam").get_instance_profile(InstanceProfileName=name)
    (role,) = profile["InstanceProfile"]["Roles"]
    roles.use(role["Arn"], Use(settings, "iam_role_arn", home, home.key, _POLICIES, NODE_POLICIES))
    is_taken = any((claim.type, claim.id) == (_PROFILE, name) for claim in found.claims)
    if user := live.other_user_of(profile["InstanceProfile"]["Arn"]):
        found.refer(f"the instance profile {name}", f"{user} uses it too")
    elif not is_taken:
        found.take(home, _PROFILE, home.key, name)


def _scaling(view: Json) -> Json:
    settings = templates.in_keys_of(ScalingSettings, view) | {
        "enabled_metrics": sorted(each["Metric"] for each in view.get("EnabledMetrics", [])),
        "suspended_processes": sorted(e["ProcessName"] for e in view.get("SuspendedProcesses", [])),
        "protect_from_scale_in": view.get("NewInstancesProtectedFromScaleIn"),
    }
    usual = (False, "EC2", ["Default"])
    settings = {key: value for key, value in given(settings).items() if value not in usual}
    if "MixedInstancesPolicy" in view:  # With Spot nodes, Energon's default is true.
        settings["capacity_rebalance"] = bool(view.get("CapacityRebalance"))
    # Its 0 is not its default.
    return settings | given({"health_check_grace_period": view.get("HealthCheckGracePeriod")})


def _mixed(policy: Json) -> Json:
    shares = dict(policy.get("InstancesDistribution", {}))
    if shares.get("SpotAllocationStrategy") != "lowest-price":
        shares.pop("SpotInstancePools", None)
    overrides = policy["LaunchTemplate"].get("Overrides", [])
    return given(
        {
            "instances_distribution": templates.in_keys_of(InstancesDistribution, shares),
            "launch_template": given(
                {"override": [templates.in_keys_of(Override, each) for each in overrides]}
            ),
        }
    )


def _read_profile(live: Survey, found: Findings, roles: Roles, view: Json) -> None:
    name, subnets = view["fargateProfileName"], sorted(view["subnets"])
    settings = given(
        {
            "selectors": [*map(given, view["selectors"])],
            "subnet_ids": None if subnets == found.keys["subnet_ids"] else subnets,
        }
    )
    found.keys.setdefault("fargate_profiles", {})[name] = settings
    home = Home("FargateProfile", f"fargate-{name}")
    found.take(home, FARGATE_PROFILE, home.key, f"{live.name}:{name}")
    use = Use(
        settings, "iam_role_arn", home, home.key, _POLICIES, FARGATE_POLICIES, "iam_role_name"
    )
    roles.use(view["podExecutionRoleArn"], use)
