"""The base of managed and self-managed groups, with their role and launch template."""

from collections.abc import Sequence
from typing import Any

import pulumi
import pulumi_aws as aws
from pulumi import Input

from energon.components.foundation.base import Foundation
from energon.components.foundation.firewall import EVERYTHING, OwnFirewall, peers, tcp
from energon.components.foundation.roles import create_node_role
from energon.components.part import ClusterContext, Part
from energon.config.compute.all_groups import NodeGroupConfig
from energon.config.compute.managed_groups import Managed
from energon.config.compute.placement import MOST_PARTITIONS
from energon.config.framework.walk import without_blanks
from energon.lookups.compute.nodes import Nodes
from energon.lookups.framework.own_names import launch_template_name
from energon.resource_types import SECURITY_GROUP

_SSH, _RDP = 22, 3389


class NodeGroupPart(Part):
    launch_template: aws.ec2.LaunchTemplate
    autoscaling_group_name: pulumi.Output[str]

    def __init__(
        self,
        context: ClusterContext,
        config: NodeGroupConfig,
        nodes: Nodes,
        base: Foundation,
        after: Sequence[Input[pulumi.Resource]],
    ) -> None:
        group, settings = nodes.group, nodes.group.settings
        super().__init__(context, group.purpose)
        self._nodes, self._base = nodes, base
        self._size = base.facts.sizes[group.purpose]
        self._own_tags = config.eks_node_tags | settings.tags
        policies, given = settings.iam_role_additional_policies.values(), settings.iam_role_arn
        self.role = create_node_role(self, group.purpose, self._own_tags, policies, given)
        self._needs = [*after, *self.role.ready]
        self._placement_group = self._create_placement_group()
        self.ready = [self._create_group()]

    def _create_group(self) -> pulumi.Resource:
        raise NotImplementedError

    def _admit(self) -> None:
        kind = "EC2_WINDOWS" if self._nodes.is_windows else "EC2_LINUX"
        self._needs += self._base.access.admit(self, self.role, kind, self._own_tags)

    def _create_placement_group(self) -> pulumi.Output[str] | None:
        """Returns its name, or None if the group needs none."""
        nodes, context = self._nodes, self.context
        if not (name := nodes.placement_group_name(context.place, context.cluster_name)):
            return None
        strategy = nodes.group.settings.placement_group_strategy
        return aws.ec2.PlacementGroup(
            self.child("placement"),
            name=name,
            strategy=strategy,
            partition_count=MOST_PARTITIONS if strategy == "partition" else None,
            tags=nodes.tags,
            opts=self.renamable(),
        ).name

    def _create_template(self, **more: Any) -> None:
        """Add any new argument to lookups/edits/held_groups.py, which predicts changes."""
        nodes, base = self._nodes, self._base
        group, settings = nodes.group, nodes.group.settings
        metadata: Any = settings.metadata_options.model_dump(exclude_none=True)
        optional = nodes.template_settings(self._security_group_ids(), self._placement_group)
        self.launch_template = aws.ec2.LaunchTemplate(
            self.prefix,
            name=settings.launch_template_name
            or launch_template_name(self.context.config, self.context.place, group.purpose),
            update_default_version=True,
            image_id=None if nodes.image_left_to_eks else nodes.image.id,
            user_data=base.plane.endpoint.apply(nodes.user_data),
            key_name=group.key_name or (base.ssh and base.ssh.key_name),
            metadata_options=metadata,
            monitoring={"enabled": True} if settings.enable_monitoring else None,
            block_device_mappings=nodes.disk_mappings(base.keys.ebs.arn),
            tag_specifications=[
                {"resource_type": kind, "tags": nodes.tags}
                for kind in ("instance", "volume", "network-interface")
            ],
            tags=nodes.tags,
            opts=self.renamable(),
            **without_blanks(optional | more),
        )

    def _security_group_ids(self) -> list[Input[str]]:
        nodes, base = self._nodes, self._base
        settings = nodes.group.settings
        group_ids = [base.security_groups.nodes.id, *settings.vpc_security_group_ids]
        sources = settings.remote_access.source_security_group_ids
        if remote := self._own_firewall("remote", is_needed=bool(sources)):
            port = _RDP if nodes.is_windows else _SSH
            remote.allow(tcp(port), peers("referenced_security_group_id", sources), "Remote access")
            group_ids.append(remote.id)
        if fabric := self._own_firewall("efa", settings.enable_efa_support):
            # EFA's traffic is not IP, so only a rule that names a security group matches it.
            itself = [fabric.peer] * settings.enable_efa_support
            for direction in ("ingress", "egress"):
                self._needs += fabric.allow(EVERYTHING, itself, "EFA among the nodes", direction)
            group_ids.append(fabric.id)
        return group_ids

    def _own_firewall(self, use: str, is_needed: bool) -> OwnFirewall | None:
        """Pulumi does not wait for a self-managed group's new nodes, and EC2 cannot delete a
        security group that the old nodes carry. So the security group stays, with no rules."""
        group, facts = self._nodes.group, self._base.facts
        label = f"{group.purpose}-{use}"
        exists = facts.state.outputs_of(SECURITY_GROUP, f"{group.purpose}/{label}")
        if is_needed or (exists and not isinstance(group, Managed)):
            return OwnFirewall(self, label, facts.network.vpc, self._own_tags)
        return None

    @property
    def _template_version(self) -> pulumi.Output[Any]:
        """Text, or None for a template that the key `adopted` leaves out."""
        return self.launch_template.latest_version.apply(lambda number: number and str(int(number)))
