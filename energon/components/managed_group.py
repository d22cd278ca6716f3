"""An EKS managed node group."""

from collections.abc import Sequence

import pulumi
import pulumi_aws as aws

from energon.components.foundation import Foundation
from energon.components.launch_template import create_launch_template
from energon.components.part import Part, Site, label_of
from energon.components.roles import NODE_POLICIES, create_role
from energon.config.layout import Layout
from energon.config.naming import shortened
from energon.config.scheduling import EKS_EFFECTS
from energon.lookups.network import ids_of
from energon.lookups.nodes import Nodes
from energon.policies import trust

# The provider adds 26 characters, and EKS takes 63.
_LONGEST_PREFIX = 37


class ManagedGroup(Part):
    KIND = "ManagedNodeGroup"

    def __init__(
        self,
        site: Site,
        config: Layout,
        nodes: Nodes,
        base: Foundation,
        after: Sequence[pulumi.Resource],
    ) -> None:
        group, settings = nodes.group, nodes.group.settings
        super().__init__(site, f"nodes-{group.name}")
        own_tags = config.eks_node_tags | settings.tags
        tags = site.tags(own_tags, name=f"{site.cluster_name}-{group.name}")

        self.role = create_role(
            self,
            f"nodes-{group.name}",
            trust.instances(site.place),
            aws_policies=NODE_POLICIES,
            tags=own_tags,
        )
        self.launch_template = create_launch_template(
            self, nodes, base, [base.security_groups.nodes.id], tags
        )
        stock = None if nodes.boot.joins_itself else nodes.image.stock
        self.node_group = aws.eks.NodeGroup(
            self.prefix,
            cluster_name=base.plane.cluster.name,
            node_group_name_prefix=_name_prefix(group.name, is_stock=stock is not None),
            node_role_arn=self.role.arn,
            subnet_ids=ids_of(nodes.subnets),
            instance_types=settings.instance_types,
            ami_type=stock and stock.name,
            version=stock and base.plane.cluster.version,
            release_version=stock and nodes.image.release_version,
            launch_template={
                "id": self.launch_template.id,
                "version": self.launch_template.latest_version.apply(lambda n: str(int(n))),
            },
            scaling_config={
                "min_size": settings.min_size,
                "max_size": settings.max_size,
                "desired_size": group.desired_size,
            },
            update_config={"max_unavailable_percentage": 33},
            labels=nodes.labels or None,
            taints=[
                {
                    "key": taint.key,
                    "value": taint.value or None,
                    "effect": EKS_EFFECTS[taint.effect],
                }
                for taint in group.taints
            ],
            tags=tags,
            opts=self.options([*after, *self.role.ready]),
        )
        self.autoscaling_group_name = self.node_group.resources[0].autoscaling_groups[0].name
        # EKS passes none of the group's tags on.
        for key, value in tags.items():
            aws.autoscaling.Tag(
                self.child(label_of(key)),
                autoscaling_group_name=self.autoscaling_group_name,
                tag={"key": key, "value": value, "propagate_at_launch": False},
                opts=self.options(),
            )
        self.ready = [self.node_group]
        self.register_outputs({})


def _name_prefix(name: str, is_stock: bool) -> str:
    """A prefix lets a replacement come first. EKS cannot move a group between its own images and
    ours, and the provider does not see that: a prefix that differs has the group replaced."""
    ending = "-" if is_stock else "-ami-"
    return shortened(name, _LONGEST_PREFIX - len(ending)) + ending
