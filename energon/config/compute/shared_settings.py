"""The settings that node groups and Karpenter's pools both have."""

from collections import Counter
from typing import Annotated, ClassVar, Protocol

from pulumi import Input
from pydantic import BeforeValidator, Field

from energon.config.compute.disks import BlockDevice, DiskSize
from energon.config.compute.images import AmiTypeName
from energon.config.compute.launch import CloudInitPart
from energon.config.framework.deferred import ImageId, SubnetIds
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, refuse
from energon.config.framework.types import Script, Text, by_position

_Parts = Annotated[list[CloudInitPart], Field(max_length=50)]
_Devices = Annotated[
    dict[Text, BlockDevice],
    Field(max_length=26),
    BeforeValidator(by_position, json_schema_input_type=dict[str, BlockDevice] | list[BlockDevice]),
]


class NodeSettings(Model):
    DEFAULT_DISK_SIZE: ClassVar[int] = 50

    subnet_ids: SubnetIds | None = setting(None, "The nodes' subnets. Unset: the private subnets.")
    ami_type: AmiTypeName | None = setting(
        None,
        "The stock image type, or the operating system of `ami_id`. If neither is set, nodes use "
        "the variant of the cluster's image that suits their instance types.",
    )
    ami_id: ImageId | None = setting(None, "The ID of your own AMI for the nodes.")
    disk_size: DiskSize | None = setting(None, "The size of the container disk in GiB. Unset: 50.")
    block_device_mappings: _Devices = setting({}, "Extra disks, or changes to the default disks.")
    pre_bootstrap_user_data: Script | None = setting(
        None, "A script that runs before the node joins."
    )
    post_bootstrap_user_data: Script | None = setting(
        None, "A script that runs after the kubelet starts."
    )
    bootstrap_extra_args: Script | None = setting(
        None, "Extra arguments for the bootstrap script, or TOML settings on Bottlerocket."
    )
    cloudinit_pre_nodeadm: _Parts = setting([], "Cloud-init parts before Energon's, on AL2023.")
    cloudinit_post_nodeadm: _Parts = setting([], "Cloud-init parts after Energon's, on AL2023.")

    @rule
    def _each_device_once(self) -> Problems:
        devices = Counter(each.device_name for each in self.block_device_mappings.values())
        for device in (device for device, count in devices.items() if count > 1):
            yield refuse("block_device_mappings", f"names {device} twice. Remove one.")


class GroupOrPool(Protocol):
    @property
    def settings(self) -> NodeSettings: ...

    @property
    def kubernetes_version(self) -> str: ...

    def key(self, setting: str) -> str:
        """The key under which the user wrote a setting, or would write it."""
        ...


def disk_keys(owner: GroupOrPool) -> dict[str, Input[str]]:
    """The user's KMS keys on the disks, each under the config key that names it."""
    return {
        owner.key(f"block_device_mappings.{name}.ebs.kms_key_id"): disk.ebs.kms_key_id
        for name, disk in owner.settings.block_device_mappings.items()
        if disk.ebs.kms_key_id is not None
    }
