"""A node group's subnets, image and boot settings, as the lookups found them."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pulumi import Input

from energon import userdata
from energon.config.compute.all_groups import AnyGroup
from energon.config.compute.ami_types import AmiType
from energon.config.compute.hardware import TEMPLATE_SETTINGS
from energon.config.compute.managed_groups import Managed
from energon.config.foundation.naming import physical_name, shortened
from energon.config.framework.walk import as_data
from energon.config.platform.controllers import EFA_PLUGIN, GPU_PLUGIN
from energon.lookups.compute.disks import disks_of
from energon.lookups.compute.efa import interfaces_of
from energon.lookups.compute.images import Image
from energon.lookups.compute.instances import InstanceType
from energon.lookups.compute.running import Running
from energon.lookups.foundation.network import Subnet, zones_of
from energon.policies.document import Place

GPU_LABEL = "nvidia.com/gpu.present"
EFA_LABEL = "vpc.amazonaws.com/efa.present"
DEVICE_PLUGINS = {GPU_LABEL: GPU_PLUGIN, EFA_LABEL: EFA_PLUGIN}
"""Each plugin runs on the nodes that have its label, and is installed if any nodes have it."""

# EKS allows 63 characters in a group's name, and the provider adds 26 to the prefix.
_LONGEST_PREFIX = 37


@dataclass(frozen=True)
class Nodes:
    group: AnyGroup
    subnets: Sequence[Subnet]
    instance_types: Sequence[InstanceType]
    image: Image
    labels: Mapping[str, str]
    boot: userdata.Boot
    tags: Mapping[str, str]
    running: Running | None
    control_plane_version: str

    @property
    def is_windows(self) -> bool:
        return self.image.family == "Windows"

    @property
    def image_left_to_eks(self) -> AmiType | None:
        """The stock type, if EKS chooses the image. Only then does EKS add its own bootstrap."""
        is_left = isinstance(self.group, Managed) and not self.boot.joins_itself
        return self.image.stock if is_left else None

    @property
    def is_held(self) -> bool:
        """Whether the group trails the control plane, so that EKS would upgrade it in any roll."""
        is_behind = self.group.kubernetes_version != self.control_plane_version
        return is_behind and self.image_left_to_eks is not None

    @property
    def name_prefix(self) -> str:
        """A managed group is named by a prefix, so that its replacement can be created first.

        EKS cannot switch a group between an image that it chooses and an image that we name. The
        provider does not know that, so the two cases get different prefixes to force a replacement.
        """
        ending = "-" if self.image_left_to_eks else "-ami-"
        name = self.group.settings.name or self.group.name
        return shortened(name, _LONGEST_PREFIX - len(ending)) + ending

    @property
    def efa_interfaces(self) -> list[dict[str, Any]]:
        return interfaces_of(self.group.settings, self.instance_types[0])

    @property
    def addresses_per_node(self) -> int:
        """How many of the subnet's addresses a node takes as it starts."""
        return sum(each["interface_type"] != "efa-only" for each in self.efa_interfaces) or 1

    def placement_group_name(self, place: Place, cluster: str) -> str | None:
        """The name of the placement group that Energon creates, if it creates one.

        A cluster placement group is tied to its nodes' zone, so a new zone gives a new name.
        """
        if not (strategy := self.group.own_strategy):
            return None
        zones = zones_of(self.subnets) if strategy == "cluster" else []
        purpose = "-".join([self.group.purpose, strategy, *zones])
        return physical_name(place.account_id, place.region, cluster, purpose, 255)

    def template_settings(
        self, security_group_ids: Sequence[Input[str]], placement_group: Input[str] | None
    ) -> dict[str, Any]:
        """The launch template's optional arguments, with None for each value that is unset."""
        group = self.group
        settings = {key: as_data(getattr(group.settings, key)) for key in TEMPLATE_SETTINGS}
        del settings["placement"]["availability_zone"]
        if placement_group is not None:
            settings["placement"]["group_name"] = placement_group
        interfaces = [
            each | {"security_groups": security_group_ids} for each in self.efa_interfaces
        ]
        # EKS takes a Capacity Block's type from the template, and other types from the group.
        has_type = group.is_in_a_block or not isinstance(group, Managed)
        return settings | {
            "instance_type": group.instance_types[0] if has_type else None,
            "network_interfaces": interfaces,
            "vpc_security_group_ids": None if interfaces else security_group_ids,
        }

    def user_data(self, cluster: userdata.ClusterEndpoint) -> str | None:
        """The user data in base64, as a launch template takes it."""
        return base64.b64encode(userdata.render(self.boot, cluster).encode()).decode() or None

    def disk_mappings(self, our_key: Input[str] | None) -> list[Any]:
        """The disks, as a launch template's block device mappings."""
        return [
            {
                "device_name": device,
                "ebs": dict(ebs)
                | {
                    "encrypted": str(ebs.encrypted).lower(),
                    "kms_key_id": (ebs.kms_key_id or our_key) if ebs.encrypted else None,
                    "delete_on_termination": str(ebs.delete_on_termination).lower(),
                },
            }
            for device, ebs in disks_of(self.group.settings, self.image).items()
        ]


def gpu_labels(image: Image, has_nvidia: bool) -> dict[str, str]:
    """Bottlerocket brings its own device plugin, and a plain stock image has no driver."""
    has_driver = image.stock is None or image.stock.accelerator == "nvidia"
    needs_plugin = has_nvidia and has_driver and image.family in ("AL2", "AL2023")
    return {GPU_LABEL: "true"} if needs_plugin else {}
