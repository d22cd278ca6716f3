"""A node's disks, in a launch template's terms."""

from typing import Annotated, Literal

from pydantic import Field

from energon.config.framework.deferred import KeyArn
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, advise, refuse
from energon.config.framework.types import Choice, Number, Text, matching

DiskSize = Annotated[Number, Field(ge=1, le=65536)]

_IOPS = {"gp3": (3000, 80_000), "io1": (100, 64_000), "io2": (100, 256_000)}
_IOPS_PER_GIB = {"gp3": 500, "io1": 50, "io2": 1000}
_SIZES = {"gp2": (1, 16384), "io1": (4, 16384), "io2": (4, 65536), "standard": (1, 1024)}
_SIZES |= {"st1": (125, 16384), "sc1": (125, 16384)}


class Ebs(Model):
    volume_size: DiskSize | None = setting(None, "The volume's size in GiB.")
    volume_type: Choice[Literal["gp3", "gp2", "io1", "io2", "st1", "sc1", "standard"]] = setting(
        "gp3", "The EBS volume type."
    )
    iops: Number | None = setting(None, "The provisioned IOPS of a gp3, io1 or io2 volume.")
    throughput: Annotated[Number, Field(ge=125, le=2000)] | None = setting(
        None, "The throughput of a gp3 volume, in MiB/s."
    )
    encrypted: bool = setting(True, "Encrypts the volume.")
    kms_key_id: KeyArn | None = setting(
        None,
        "Your own KMS key, on which Auto Scaling gets a grant. Unset: the cluster's `ebs` key.",
    )
    delete_on_termination: bool = setting(True, "Deletes the volume when its node is terminated.")
    snapshot_id: Annotated[Text, matching(r"snap-[0-9a-f]+", "must be a snapshot's ID")] | None = (
        setting(None, "The snapshot to create the volume from.")
    )
    volume_initialization_rate: Annotated[Number, Field(ge=100, le=300)] | None = setting(
        None, "How fast EBS fills the volume from its snapshot, in MiB/s. AWS charges for this."
    )

    @rule
    def _size_suits_the_type(self) -> Problems:
        least, most = _SIZES.get(self.volume_type, (1, 65536))
        if self.volume_size and not least <= self.volume_size <= most:
            yield refuse("volume_size", f"must be from {least} to {most} for {self.volume_type}.")

    @rule
    def _iops_suit_the_type(self) -> Problems:
        kind, iops = self.volume_type, self.iops
        if iops is None:
            if kind in ("io1", "io2"):
                yield refuse("iops", f"is required for {kind}.")
        elif kind not in _IOPS:
            yield refuse("iops", f"cannot be set for {kind}. Remove it, or use gp3.")
        else:
            least, most = _IOPS[kind]
            most = max(least, min(most, _IOPS_PER_GIB[kind] * (self.volume_size or most)))
            if not least <= iops <= most:
                yield refuse("iops", f"{iops} must be from {least} to {most} for this {kind} disk.")

    @rule
    def _throughput_suits_the_iops(self) -> Problems:
        if self.throughput is None:
            return
        if self.volume_type != "gp3":
            yield refuse("throughput", f"cannot be set for {self.volume_type}. Use gp3.")
        elif self.throughput * 4 > (self.iops or 3000):
            yield refuse(
                "throughput", f"{self.throughput} needs iops of {self.throughput * 4} or more."
            )

    @rule
    def _a_key_encrypts(self) -> Problems:
        if not self.encrypted and self.kms_key_id is not None:
            yield refuse("kms_key_id", "has no effect while encrypted is false. Remove either key.")
        elif not self.encrypted:
            yield advise("encrypted", "is false, so the account's EBS default applies.")


class BlockDevice(Model):
    device_name: Annotated[
        Text, matching(r"(/dev/)?(xvd|sd)[a-z]{1,2}\d?", "must be a device such as /dev/xvda")
    ] = Field(
        description="The device. Name one of the image's to change it, or another to add a disk."
    )
    ebs: Ebs = setting(Ebs, "The settings of the EBS volume.")
