"""Looks up and checks each Karpenter pool's subnets, image, requirements and boot settings."""

from collections.abc import Awaitable, Sequence
from dataclasses import dataclass, replace

from energon import userdata
from energon.config.cluster import ClusterConfig
from energon.config.compute.requirements import Requirement
from energon.config.egress.way_out import Egress
from energon.config.framework.problems import Problems, advise
from energon.config.platform.karpenter_pools import NamedPool, NodePool
from energon.lookups.compute.boot import additions_of, render_problems
from energon.lookups.compute.disks import disks_of
from energon.lookups.compute.images import Image
from energon.lookups.compute.invented_images import disk_findings, with_a_family_that_boots
from energon.lookups.compute.node_settings import node_setting_problems
from energon.lookups.compute.nodes import gpu_labels
from energon.lookups.compute.pool_machines import check_types, find_pool_image
from energon.lookups.compute.pool_requirements import (
    choice_problems,
    contradictions,
    cpu_maker_problems,
    labels_of_subnet,
    own_requirements,
    unknown_zones,
)
from energon.lookups.compute.pool_reservations import check_reservations
from energon.lookups.foundation.existing_vpc import chosen_subnets
from energon.lookups.foundation.network import Network, Subnet
from energon.lookups.foundation.pod_network import pod_network_of, uncovered_zones
from energon.lookups.framework.session import Session, both, unless_invented
from energon.userdata.karpenter import added_bytes


@dataclass(frozen=True)
class Pool:
    name: str
    settings: NodePool
    subnets: Sequence[Subnet]
    image: Image
    labels: dict[str, str]
    requirements: Sequence[Requirement]
    boot: userdata.Boot


async def find_pool(
    session: Session,
    config: ClusterConfig,
    pool: NamedPool,
    found: Awaitable[Network],
    way_out: Awaitable[Egress],
) -> Pool:
    settings = pool.settings

    async def find_subnets() -> Sequence[Subnet]:
        key = pool.key("subnet_ids")
        return await chosen_subnets(session, key, await found, settings.subnet_ids)

    def boot_on(image: Image) -> userdata.Boot:
        version = config.kp_chart_version
        additions = additions_of(settings, image)
        return replace(
            additions, karpenter_version=version, kubelet=settings.kubelet, egress=egress
        )

    def problems_on(image: Image) -> Problems:
        taints = [*map(str, [*settings.taints.values(), *settings.startup_taints.values()])]
        boot = boot_on(image)
        return render_problems(pool, boot, added_bytes(boot, settings.labels, taints))

    (image, accelerator), subnets = await both(
        find_pool_image(session, config, pool), find_subnets()
    )
    network, egress = await found, await way_out
    image = with_a_family_that_boots(session, config, pool, image, problems_on)
    session.report([*disk_findings(pool, image), *_snapshot_problems(pool, image)])
    session.report(about_boot := list(problems_on(image)))
    if not about_boot:
        session.report(node_setting_problems(session, config, pool, image, boot_on(image)))
    if settings.subnet_ids is not None:
        session.report(uncovered_zones(config, network, subnets))

    ours = own_requirements(settings, image)
    requirements = [*ours, *settings.requirements]
    session.report(clashes := [*contradictions(pool, ours), *cpu_maker_problems(pool, image)])
    if not clashes:
        pods = pod_network_of(config, network) if config.has_cni else None
        await both(
            check_types(session, pool, ours, pods),
            check_reservations(session, config, pool, image, subnets, requirements),
        )
        places = [labels_of_subnet(each, session.place.region) for each in subnets]
        zones = [*choice_problems(pool, places, "subnets"), *unknown_zones(pool, places)]
        session.report(unless_invented(zones))
    labels = gpu_labels(image, accelerator == "nvidia") | settings.labels
    return Pool(pool.name, settings, subnets, image, labels, requirements, boot_on(image))


def _snapshot_problems(pool: NamedPool, image: Image) -> Problems:
    if not disks_of(pool.settings, image)[image.data_device].volume_size:
        yield advise(
            pool.key("block_device_mappings"),
            f"gives {image.data_device} a snapshot but no size, so Karpenter plans with 20 GiB of "
            "ephemeral storage. Set volume_size to the snapshot's size or more.",
        )
