"""The settings of one node group, under terraform-aws-eks's names."""

from typing import Annotated

from pydantic import Field

from energon.config.images import AmiTypeName
from energon.config.model import Model
from energon.config.scheduling import Labels, Taints
from energon.config.tags import Tags
from energon.config.types import Count, Distinct, ImageId, Number, Script, Text, matching

InstanceType = Annotated[
    Text, matching(r"[a-z][a-z0-9-]*\.[a-z0-9-]+", "must be an instance type such as m6i.large")
]
InstanceTypes = Annotated[Distinct[InstanceType], Field(min_length=1, max_length=20)]
DiskSize = Annotated[Number, Field(ge=1, le=65536)]


class ManagedNodeGroup(Model):
    instance_types: InstanceTypes = Field(default=["t3.medium"], description="Up to 20.")
    min_size: Count = Field(default=1, description="The fewest nodes.")
    max_size: Count = Field(default=3, description="The most nodes.")
    desired_size: Count | None = Field(default=None, description="Unset: `min_size`.")
    ami_type: AmiTypeName | None = Field(default=None, description="A stock image.")
    ami_id: ImageId | None = Field(default=None, description="An image of your own.")
    labels: Labels = Field(default={}, description="Kubernetes labels.")
    taints: Taints = Field(default={}, description="Kubernetes taints, as a map or a list.")
    disk_size: DiskSize | None = Field(default=None, description="GiB.")
    pre_bootstrap_user_data: Script | None = Field(default=None, description="Runs first.")
    post_bootstrap_user_data: Script | None = Field(default=None, description="Runs last.")
    bootstrap_extra_args: Script | None = Field(default=None, description="Arguments.")
    tags: Tags = Field(default={}, description="Tags.")
