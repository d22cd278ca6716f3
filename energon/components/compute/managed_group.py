"""An EKS managed node group."""

from typing import Any, cast

import pulumi
import pulumi_aws as aws

from energon.components.compute.group_base import NodeGroupPart
from energon.components.part import label_of
from energon.config.compute.managed_groups import Managed, ManagedNodeGroup, UpdateConfig
from energon.config.compute.scheduling import EKS_EFFECTS
from energon.config.foundation.tags import GROUP_TAG
from energon.config.foundation.versions import is_older
from energon.config.framework.walk import as_data, without_blanks
from energon.lookups.compute.nodes import Nodes
from energon.lookups.compute.running import Running
from energon.lookups.foundation.network import ids_of

_ROLLING = ["launchTemplate", "version", "releaseVersion"]


class ManagedGroup(NodeGroupPart):
    KIND = "ManagedNodeGroup"

    def _create_group(self) -> pulumi.Resource:
        nodes, base = self._nodes, self._base
        group = cast(Managed, nodes.group)
        settings, stock = group.settings, nodes.image_left_to_eks
        if nodes.is_windows:
            # EKS would create the entry itself, but it assumes that a custom image is Linux.
            self._admit()
        self._create_template()

        release = stock and (settings.ami_release_version or nodes.image.release_version)
        version = group.kubernetes_version if nodes.is_held else base.plane.cluster.version
        version = settings.kubernetes_version or version
        left_alone, replaced_by = _keeping_the_image(nodes, release)
        if group.is_in_a_block:
            # EKS rolls such a group only while it has no nodes, but can always create another.
            replaced_by = _ROLLING
        # Ignore the whole block: Pulumi 3.125 would give a replacement a nested field's old value.
        left_alone += ["scalingConfig"] * self._size.is_left_alone
        if nodes.is_held:
            self._template_version.apply(self._warn_if_left_behind)

        self.node_group = aws.eks.NodeGroup(
            self.prefix,
            cluster_name=base.plane.cluster.name,
            node_group_name_prefix=nodes.name_prefix,
            node_role_arn=self.role.arn,
            subnet_ids=ids_of(nodes.subnets),
            instance_types=None if group.is_in_a_block else settings.instance_types,
            capacity_type=settings.capacity_type,
            ami_type=stock and stock.name,
            version=stock and version,
            release_version=release,
            force_update_version=settings.force_update_version,
            launch_template={"id": self.launch_template.id, "version": self._template_version},
            scaling_config={
                "min_size": settings.min_size,
                "max_size": settings.max_size,
                "desired_size": self._size.desired,
            },
            update_config=_update_config(settings.update_config),
            node_repair_config=_repair(settings, nodes.running),
            warm_pool_config=_warm_pool(settings),
            labels=nodes.labels or None,
            taints=[
                {"key": each.key, "value": each.value or None, "effect": EKS_EFFECTS[each.effect]}
                for each in group.taints
            ],
            tags=nodes.tags,
            opts=self.options(
                self._needs, ignore_changes=left_alone, replace_on_changes=replaced_by
            ),
        )
        self.autoscaling_group_name = self.node_group.resources[0].autoscaling_groups[0].name
        mark = f"{self._size.mark} {release or ''}".strip()
        # EKS does not copy a node group's tags to its Auto Scaling group.
        for key, value in {**nodes.tags, GROUP_TAG: mark}.items():
            aws.autoscaling.Tag(
                self.child(label_of(key)),
                autoscaling_group_name=self.autoscaling_group_name,
                tag={"key": key, "value": value, "propagate_at_launch": False},
                opts=self.options(),
            )
        return self.node_group

    def _warn_if_left_behind(self, template_version: str) -> None:
        """The lookups refuse an edit to a held group, but cannot see one inside an Output."""
        group, running = self._nodes.group, self._nodes.running
        if running and running.template_version != template_version:
            pulumi.log.warn(
                f"{group.key('kubernetes_version')}: holds the group {group.name} at "
                f"{running.version}, so the group gets its new launch template only when it is "
                "upgraded.",
                self,
            )


def _keeping_the_image(nodes: Nodes, release: str | None) -> tuple[list[str], list[str]]:
    """The properties whose changes to ignore, and those whose changes replace the group.

    For a roll, the provider sends the version and the release only if they have changed. Without
    them, EKS uses the cluster's version and its newest release, and EKS takes no older release.
    """
    running, stock = nodes.running, nodes.image_left_to_eks
    if not (running and stock and stock.name == running.ami_type):
        return [], []
    if nodes.is_held and running.version == nodes.group.kubernetes_version:
        return ["launchTemplate", "releaseVersion"], []
    if is_older(nodes.group.kubernetes_version, running.version):
        # A rollback. A replacement could be created only at the control plane's version.
        return [], []
    if not release or is_older(running.release, release):
        return [], []
    if cast(Managed, nodes.group).settings.ami_release_version:
        # Only a new group is sure to get a release that is no newer than the running one.
        return [], _ROLLING
    is_ahead = running.version == nodes.group.kubernetes_version and release != running.release
    return ["releaseVersion"] * is_ahead, []


def _update_config(settings: UpdateConfig) -> Any:
    default = {} if settings.max_unavailable else {"max_unavailable_percentage": 33}
    return default | settings.model_dump(exclude_none=True)


def _repair(settings: ManagedNodeGroup, running: Running | None) -> Any:
    """Given no setting, the provider would keep the one that the group has."""
    off = None if running and not running.has_repair_setting else {"enabled": False}
    return without_blanks(as_data(settings.node_repair_config)) or off


def _warm_pool(settings: ManagedNodeGroup) -> Any:
    """Sends every value, so that removing one from the config restores its default."""
    pool = settings.warm_pool_config
    default = {"max_group_prepared_capacity": settings.max_size}
    return pool and default | pool.model_dump(exclude_none=True)
