"""Keys that were removed from a live stack, but whose last value the provider keeps.

When one of these settings is unset, the provider leaves it to AWS. Energon cannot send a default
instead, because that would change the stacks that never set it.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic.alias_generators import to_camel

from energon.config.cluster import ClusterConfig
from energon.config.framework.problems import Problem, Problems, refuse, warn
from energon.config.platform.gitops.releases import key_of_role
from energon.lookups.compute.disks import disks_of
from energon.lookups.compute.nodes import Nodes
from energon.lookups.framework.state import State
from energon.resource_types import ACCESS_ENTRY, LAUNCH_TEMPLATE, POD_IDENTITY, SCALING_GROUP

_TYPES_THAT_TAKE = {"iops": ("gp3", "io1", "io2"), "throughput": ("gp3",)}


def kept_setting_problems(config: ClusterConfig, state: State, groups: Sequence[Nodes]) -> Problems:
    if not state.has_cluster(config.cluster_custom_name):
        return
    support = (state.cluster_outputs.get("upgradePolicy") or {}).get("supportType")
    if config.upgrade_policy is None and support == "STANDARD":
        yield _kept("upgrade_policy", "the support type STANDARD")
    tier = (state.cluster_outputs.get("controlPlaneScalingConfig") or {}).get("tier")
    if config.control_plane_scaling_config is None and tier not in (None, "", "standard"):
        yield _kept("control_plane_scaling_config", f"the paid tier {tier}")
    yield from _kept_target_roles(config, state)

    entries = (each.outputs for each in state.of_type(ACCESS_ENTRY))
    user_names = {entry["principalArn"]: entry.get("userName") or "" for entry in entries}
    for key, entry in config.eks_access_entries.items():
        name = user_names.get(entry.principal_arn, "") if entry.type == "STANDARD" else ""
        # The name that EKS chooses is an ARN.
        if name and entry.user_name is None and not name.startswith("arn:"):
            yield _kept(f"eks_access_entries.{key}.user_name", f"the user name {name}")

    for nodes in groups:
        checks = state.outputs_of(SCALING_GROUP, nodes.group.purpose).get("healthCheckType") or ""
        if "EBS" in checks and not nodes.group.settings.is_set("health_check_type"):
            yield _kept(nodes.group.key("health_check_type"), "the value EBS")
        template = state.outputs_of(LAUNCH_TEMPLATE, nodes.group.purpose)
        # A template with a new name is a new template, and keeps no old values.
        if nodes.group.settings.launch_template_name in (None, template.get("name")):
            yield from _template_problems(nodes, template)


def _kept_target_roles(config: ClusterConfig, state: State) -> Problems:
    """EKS clears a target role only if it is sent an empty one, which the provider cannot send."""
    associations = (each.outputs for each in state.of_type(POD_IDENTITY))
    chained = {
        (a["namespace"], a["serviceAccount"]): a for a in associations if a.get("targetRoleArn")
    }
    for key, workload in config.workload_roles.items():
        if workload.target_role_arn is None and (live := chained.get(workload.account)):
            yield refuse(
                f"{key_of_role(key)}.target_role_arn",
                f"is not set, but EKS would keep {live['targetRoleArn']}, which the pods could no "
                "longer assume. Run `aws eks update-pod-identity-association --cluster-name "
                f"{config.cluster_custom_name} --association-id {live.get('associationId', 'ID')} "
                "--target-role-arn ''`, then `pulumi refresh`, and update again.",
            )


def _template_problems(nodes: Nodes, template: Mapping[str, Any]) -> Problems:
    group = nodes.group
    for setting, value in group.settings.metadata_options:
        has = (template.get("metadataOptions") or {}).get(to_camel(setting))
        if value is None and has == "enabled":
            yield _kept(group.key(f"metadata_options.{setting}"), "the value enabled")

    # The provider pairs old and new disks by their position.
    disks = disks_of(group.settings, nodes.image).items()
    for (device, ebs), old in zip(disks, template.get("blockDeviceMappings") or [], strict=False):
        # For each setting: whether this disk can have it, and the disk's name in a refusal.
        fits = {
            setting: (ebs.volume_type in types, ebs.volume_type)
            for setting, types in _TYPES_THAT_TAKE.items()
        }
        has_snapshot = bool(ebs.snapshot_id) or device in nodes.image.least_sizes
        fits["volume_initialization_rate"] = (has_snapshot, "a disk with no snapshot")
        for setting, (can_have_it, kind) in fits.items():
            has = (old.get("ebs") or {}).get(to_camel(setting))
            if getattr(ebs, setting) is None and has:
                key = group.key("block_device_mappings")
                message = f"gives {device} no {setting}, but the provider keeps {setting} {has}."
                if can_have_it:
                    yield warn(key, f"{message} Set the value that you want.")
                else:
                    advice = "To clear the value, give the group a new launch_template_name."
                    yield refuse(key, f"{message} EC2 refuses that for {kind}. {advice}")


def _kept(key: str, value: str) -> Problem:
    return warn(key, f"is not set, but the provider keeps {value}. Set the value that you want.")
