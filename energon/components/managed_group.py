"""An EKS managed node group."""

from collections.abc import Sequence
from typing import Any, cast

import pulumi
import pulumi_aws as aws

from energon.components.foundation import Foundation
from energon.components.node_group import NodeGroupPart
from energon.components.part import Site, label_of
from energon.config.layout import Layout
from energon.config.managed_groups import Managed, UpdateConfig
from energon.config.naming import shortened
from energon.config.scheduling import EKS_EFFECTS
from energon.config.tags import GROUP_TAG
from energon.lookups.network import ids_of
from energon.lookups.nodes import Nodes

# The provider adds 26 characters, and EKS takes 63.
_LONGEST_PREFIX = 37


class ManagedGroup(NodeGroupPart):
    KIND = "ManagedNodeGroup"

    def __init__(
        self,
        site: Site,
        config: Layout,
        nodes: Nodes,
        base: Foundation,
        after: Sequence[pulumi.Input[pulumi.Resource]],
    ) -> None:
        super().__init__(site, config, nodes, base, after)
        group = cast(Managed, nodes.group)
        settings, stock = group.settings, nodes.image_left_to_eks
        if nodes.is_windows:
            # EKS makes the entry itself, but takes an image that it is given for Linux.
            self._admit()
        self._create_template(self._tags)

        release = stock and (settings.ami_release_version or nodes.image.release_version)
        left_alone = ["scalingConfig.desiredSize"] * self._size.is_left_alone
        # The provider sends a new template without the release, and EKS then takes its newest.
        # Going back would roll the nodes a second time.
        if release == self._size.applied_release and not settings.ami_release_version:
            left_alone.append("releaseVersion")

        repair: Any = settings.node_repair_config and dict(settings.node_repair_config)
        self.node_group = aws.eks.NodeGroup(
            self.prefix,
            cluster_name=base.plane.cluster.name,
            node_group_name_prefix=_name_prefix(settings.name or group.name, stock is not None),
            node_role_arn=self.role.arn,
            subnet_ids=ids_of(nodes.subnets),
            instance_types=settings.instance_types,
            capacity_type=settings.capacity_type,
            ami_type=stock and stock.name,
            version=stock and (settings.kubernetes_version or base.plane.cluster.version),
            release_version=release,
            launch_template={"id": self.launch_template.id, "version": self._template_version},
            scaling_config={
                "min_size": settings.min_size,
                "max_size": settings.max_size,
                "desired_size": self._size.desired,
            },
            update_config=_update_config(settings.update_config),
            # Never unset: the provider would then keep what the group has.
            node_repair_config=repair or {"enabled": False},
            labels=nodes.labels or None,
            taints=[
                {
                    "key": taint.key,
                    "value": taint.value or None,
                    "effect": EKS_EFFECTS[taint.effect],
                }
                for taint in group.taints
            ],
            tags=self._tags,
            opts=self.options(self._needs, ignore_changes=left_alone),
        )
        self.autoscaling_group_name = self.node_group.resources[0].autoscaling_groups[0].name
        # EKS passes none of the group's tags on.
        mark = f"{self._size.mark} {release or ''}".strip()
        for key, value in (self._tags | {GROUP_TAG: mark}).items():
            aws.autoscaling.Tag(
                self.child(label_of(key)),
                autoscaling_group_name=self.autoscaling_group_name,
                tag={"key": key, "value": value, "propagate_at_launch": False},
                opts=self.options(),
            )
        self.ready = [self.node_group]
        self.register_outputs({})


def _update_config(settings: UpdateConfig) -> Any:
    default = {} if settings.max_unavailable else {"max_unavailable_percentage": 33}
    return default | settings.model_dump(exclude_none=True)


def _name_prefix(name: str, is_stock: bool) -> str:
    """A prefix lets a replacement come first. EKS cannot move a group between its own images and
    ours, and the provider does not see that: a prefix that differs has the group replaced."""
    ending = "-" if is_stock else "-ami-"
    return shortened(name, _LONGEST_PREFIX - len(ending)) + ending
