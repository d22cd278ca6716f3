"""Looks up the version, image and launch template that a managed group runs now."""

from dataclasses import dataclass
from typing import cast

import pulumi_aws as aws

from energon.config.compute.all_groups import AnyGroup
from energon.config.compute.managed_groups import Managed
from energon.config.foundation.general import GeneralConfig
from energon.config.foundation.versions import is_older
from energon.lookups.framework.session import Session, together
from energon.resource_types import NODE_GROUP


@dataclass(frozen=True)
class Running:
    ami_type: str
    version: str
    release: str
    template_version: str
    has_repair_setting: bool = True


async def find_managed_groups(
    session: Session, key: str, cluster: str
) -> list[aws.eks.GetNodeGroupResult]:
    """Every managed group of a live cluster, whoever created it."""
    names = (await session.get(key, aws.eks.get_node_groups_output, cluster_name=cluster)).names
    return await together(
        session.get(key, aws.eks.get_node_group_output, cluster_name=cluster, node_group_name=name)
        for name in sorted(names or [])
    )


async def find_running(session: Session, config: GeneralConfig, group: AnyGroup) -> Running | None:
    """None if the group is new or self-managed."""
    stored = session.state.outputs_of(NODE_GROUP, group.purpose)
    if stored.get("clusterName") != config.cluster_custom_name:
        return None
    lookup, name = aws.eks.get_node_group_output, stored["nodeGroupName"]
    live = await session.find(
        group.path, lookup, cluster_name=stored["clusterName"], node_group_name=name
    )
    if live is None:
        return None
    as_stored = Running(
        stored.get("amiType", ""),
        stored.get("version", live.version),
        stored.get("releaseVersion", ""),
        (stored.get("launchTemplate") or {}).get("version", ""),
    )
    running = Running(
        as_stored.ami_type,
        live.version,
        live.release_version or as_stored.release,
        next((each.version for each in live.launch_templates or []), as_stored.template_version),
        has_repair_setting=bool(stored.get("nodeRepairConfig")),
    )
    # The provider records a roll as done even if it fails, and then sees nothing left to do.
    is_behind = is_older(running.version, as_stored.version)
    is_behind |= is_older(running.release, as_stored.release)
    is_rolled_back = is_older(group.kubernetes_version, running.version)
    is_behind |= is_rolled_back and as_stored.version == group.kubernetes_version
    is_stock = as_stored.ami_type != "CUSTOM"
    if running.template_version != as_stored.template_version or (is_stock and is_behind):
        session.advise(
            group.path,
            f"The group {group.name} does not run the image or launch template that Pulumi's state "
            "records, as happens after a failed roll. Run `pulumi up --refresh` to roll it again.",
        )
    pin = cast(Managed, group).settings.ami_release_version
    if pin and is_older(pin, running.release) and not is_rolled_back:
        message = (
            f"{pin} is older than {running.release}, which the group runs. EKS cannot roll a group "
            "back, so this update replaces the group. To keep its nodes, pin the running release."
        )
        session.advise(group.key("ami_release_version"), message)
    return running
