"""The size that each group is given. A live group's belongs to its autoscaler."""

from collections.abc import Awaitable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import pulumi_aws as aws

from energon.config.layout import Layout
from energon.config.node_groups import AnyGroup
from energon.config.problems import refuse
from energon.config.tags import CLUSTER_TAG, GROUP_TAG
from energon.lookups.live import LiveCluster
from energon.lookups.session import Session, together


class LiveSize(NamedTuple):
    least: int
    desired: int
    most: int
    mark: str
    release: str = ""


@dataclass(frozen=True)
class Size:
    desired: int
    is_left_alone: bool
    """For `ignore_changes`. Beside a new range, that would send the state's stale size."""
    mark: str
    """The group's tag, by which the next run finds it, and sees an edit to `desired_size`."""
    applied_release: str = ""
    """The stock image that a managed group was last given, which follows the mark in its tag."""


def size_of(group: AnyGroup, live: LiveSize | None) -> Size:
    asked, least, most = group.asked_size, group.settings.min_size, group.settings.max_size
    mark = f"{group.purpose}:{'' if asked is None else asked}"
    if live is None:
        return Size(group.desired_size, False, mark)
    if asked is not None and mark != live.mark:
        return Size(group.desired_size, False, mark, live.release)
    is_same_range = (live.least, live.most) == (least, most)
    return Size(min(max(live.desired, least), most), is_same_range, mark, live.release)


async def find_sizes(
    session: Session, config: Layout, cluster: Awaitable[LiveCluster | None]
) -> Mapping[str, Size]:
    """By each group's purpose."""
    is_live = await cluster is not None and config.node_groups
    live = await _live_sizes(session, config.cluster_custom_name) if is_live else {}
    for group in config.node_groups:
        if group.kubernetes_version != config.eks_version and group.purpose not in live:
            message = "must be eks_version in a new group: EKS creates no older one. Remove it."
            session.report(refuse(group.key("kubernetes_version"), message))
    return {group.purpose: size_of(group, live.get(group.purpose)) for group in config.node_groups}


async def _live_sizes(session: Session, cluster: str) -> dict[str, LiveSize]:
    key = "cluster_custom_name"
    # Despite its name, this lists Auto Scaling groups.
    ours = await session.get(
        key,
        aws.autoscaling.get_ami_ids_output,
        filters=[{"name": f"tag:{CLUSTER_TAG}", "values": [cluster]}],
    )
    found = await together(
        session.find(key, aws.autoscaling.get_group_output, name=name)
        for name in sorted(ours.names)
    )
    return {
        tag.value.partition(":")[0]: LiveSize(
            g.min_size, g.desired_capacity, g.max_size, *tag.value.split(" ")[:2]
        )
        for g in filter(None, found)
        for tag in g.tags or []
        if tag.key == GROUP_TAG
    }
