"""Each node group with its subnets, image and boot settings worked out and checked."""

from collections.abc import Awaitable, Mapping, Sequence
from dataclasses import dataclass

from energon import userdata
from energon.config.ami_types import AMI_TYPES
from energon.config.layout import Layout
from energon.config.main_group import MAIN
from energon.config.node_group import NodeGroup
from energon.config.problems import Problems, listed, refuse
from energon.lookups.images import Image, ImageRequest, find_image
from energon.lookups.instances import (
    InstanceType,
    describe_types,
    shared_accelerator,
    shared_architecture,
)
from energon.lookups.network import Network, Subnet
from energon.lookups.pod_network import pod_network_of
from energon.lookups.session import Session

GPU_LABEL = "nvidia.com/gpu.present"
"""What the device plugin's chart selects nodes by."""

_DEFAULT_DISK_SIZE = 50
_MOST_USER_DATA = 16 * 1024


@dataclass(frozen=True)
class Nodes:
    group: NodeGroup
    subnets: Sequence[Subnet]
    instance_types: Sequence[InstanceType]
    image: Image
    labels: Mapping[str, str]
    boot: userdata.Boot

    @property
    def disk_size(self) -> int:
        least = self.image.least_sizes.get(self.image.data_device, 0)
        return self.group.settings.disk_size or max(_DEFAULT_DISK_SIZE, least)


async def find_nodes(
    session: Session, config: Layout, group: NodeGroup, network: Awaitable[Network]
) -> Nodes:
    settings, types_key = group.settings, group.key("instance_types")
    types = await describe_types(session, types_key, settings.instance_types)
    is_stock_main = group.name == MAIN and config.has_main_group and not config.has_own_image
    request = ImageRequest(
        group.key("ami_type"),
        group.key("ami_id"),
        config.ami_type if is_stock_main and config.ami_type in AMI_TYPES else settings.ami_type,
        settings.ami_id,
        config.eks_version,
        shared_architecture(types_key, types),
        shared_accelerator(types),
    )
    image = await find_image(session, config, request)
    if image.architecture != request.architecture:
        session.report(
            refuse(
                types_key,
                f"{listed(settings.instance_types)} is {request.architecture}, but the image "
                f"{image.name} is {image.architecture}. Change the types, or {request.type_key}.",
            )
        )
    labels = (
        gpu_labels(image, all(each.accelerator == "nvidia" for each in types)) | settings.labels
    )
    max_pods = pod_network_of(config, await network).max_pods(types)
    boot = _boot(group, image, labels, max_pods)
    nodes = Nodes(group, (await network).private, types, image, labels, boot)
    session.report(disk_problems(group.key("disk_size"), image, image.data_device, nodes.disk_size))
    session.report(_user_data_problems(nodes))
    return nodes


def gpu_labels(image: Image, has_nvidia: bool) -> dict[str, str]:
    """Bottlerocket brings its own device plugin, and a plain stock image has no driver."""
    has_driver = image.stock is None or image.stock.accelerator == "nvidia"
    needs_plugin = has_nvidia and has_driver and image.family in ("AL2", "AL2023")
    return {GPU_LABEL: "true"} if needs_plugin else {}


def _boot(
    group: NodeGroup, image: Image, labels: Mapping[str, str], max_pods: int | None
) -> userdata.Boot:
    settings = group.settings
    joins_itself = image.stock is None
    return userdata.Boot(
        image.family,
        joins_itself,
        # EKS's own bootstrap passes the group's labels and taints to the kubelet.
        labels=labels if joins_itself else {},
        taints=group.taints if joins_itself else (),
        max_pods=max_pods,
        hardened=image.stock is None,
        pre_bootstrap_user_data=settings.pre_bootstrap_user_data or "",
        post_bootstrap_user_data=settings.post_bootstrap_user_data or "",
        bootstrap_extra_args=settings.bootstrap_extra_args or "",
    )


def disk_problems(key: str, image: Image, device: str, size: int) -> Problems:
    if size < (least := image.least_sizes.get(device, 0)):
        yield refuse(key, f"{size} GiB is less than the image {image.name}. Give {least} or more.")


def _user_data_problems(nodes: Nodes) -> Problems:
    group = nodes.group
    try:
        size = len(userdata.render(nodes.boot, userdata.ANY_CLUSTER).encode())
    except userdata.UserDataError as error:
        yield refuse(group.key(error.setting), str(error))
        return
    if size > _MOST_USER_DATA:
        yield refuse(
            group.key("pre_bootstrap_user_data"),
            f"makes the user data {size} bytes, and EC2 takes {_MOST_USER_DATA}. "
            "Have a short script download the long one.",
        )
