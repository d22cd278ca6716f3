"""The settings that every kind of node group has, under terraform-aws-eks's names."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from energon.config.compute.hardware import (
    CpuOptions,
    CreditSpecification,
    EnclaveOptions,
    LicenseSpecification,
    MaintenanceOptions,
    PrivateDnsNameOptions,
)
from energon.config.compute.launch import KeyName, MetadataOptions, RemoteAccess
from energon.config.compute.placement import (
    MarketOptions,
    Placement,
    ReservationSpecification,
    Strategy,
)
from energon.config.compute.scheduling import Labels, Taints
from energon.config.compute.shared_settings import NodeSettings
from energon.config.foundation import quotas
from energon.config.foundation.general import KubernetesVersion
from energon.config.foundation.tags import Tags
from energon.config.framework.deferred import PolicyArn, RoleArn, SecurityGroupId
from energon.config.framework.model import setting
from energon.config.framework.types import (
    Choice,
    Count,
    Distinct,
    Name,
    Number,
    Text,
    by_position,
    matching,
)

InstanceType = Annotated[
    Text, matching(r"[a-z][a-z0-9-]*\.[a-z0-9-]+", "must be an instance type such as m6i.large")
]
InstanceTypes = Annotated[
    Distinct[InstanceType], Field(min_length=1, max_length=quotas.MANAGED_TYPES.most)
]
Policies = Annotated[
    dict[Text, PolicyArn],
    Field(max_length=100),
    BeforeValidator(by_position, json_schema_input_type=dict[str, str] | list[str]),
]

_TemplateName = Annotated[
    Text, matching(r"[\w().,/-]{3,128}", "must be 3 to 128 letters, digits or ().-/_")
]


class GroupSettings(NodeSettings):
    name: Name | None = setting(None, "The prefix of the group's name. Unset: its key in the map.")
    min_size: Count = setting(1, "The minimum number of nodes.")
    max_size: Count = setting(3, "The maximum number of nodes.")
    desired_size: Count | None = setting(None, "The initial number of nodes. Unset: `min_size`.")
    kubernetes_version: KubernetesVersion | None = setting(
        None, "Keeps the group on an older version during an upgrade. Unset: `eks_version`."
    )
    labels: Labels = setting({}, "Kubernetes labels for the nodes.")
    taints: Taints = setting({}, "Kubernetes taints for the nodes, as a map or a list.")
    key_name: KeyName | None = setting(None, "An EC2 key pair. Unset: the key from `ssh`.")
    remote_access: RemoteAccess = setting(RemoteAccess, "SSH or RDP access to the nodes.")
    metadata_options: MetadataOptions = setting(
        MetadataOptions, "The settings of the instance metadata service (IMDS)."
    )
    enable_monitoring: bool = setting(False, "Turns on EC2 detailed monitoring.")
    enable_efa_support: bool = setting(
        False, "Gives the nodes every Elastic Fabric Adapter (EFA) that their type has."
    )
    enable_efa_only: bool = setting(True, "Gives no IP address to the EFAs outside `efa_indices`.")
    efa_indices: Distinct[Annotated[Number, Field(ge=0, le=255)]] = setting(
        [0], "The network cards whose EFA also has an IP address. Card 0 always has one."
    )
    create_placement_group: bool | None = setting(
        None,
        "Creates a placement group for the nodes. Unset: true with EFA, unless the group names a "
        "placement group or uses reserved capacity.",
    )
    placement_group_strategy: Choice[Strategy] = setting(
        "cluster", "The strategy of the placement group that Energon creates."
    )
    placement: Placement = setting(Placement, "The nodes' zone, placement group and tenancy.")
    capacity_reservation_specification: ReservationSpecification = setting(
        ReservationSpecification, "The reserved capacity that the nodes use."
    )
    instance_market_options: MarketOptions = setting(
        MarketOptions, "Marks the reserved capacity as a Capacity Block."
    )
    cpu_options: CpuOptions = setting(CpuOptions, "The nodes' cores, threads and CPU features.")
    credit_specification: CreditSpecification = setting(
        CreditSpecification, "How T instances pay for bursts of CPU."
    )
    enclave_options: EnclaveOptions = setting(EnclaveOptions, "Nitro Enclaves on the nodes.")
    license_specifications: Annotated[list[LicenseSpecification], Field(max_length=50)] = setting(
        [], "The licenses that the nodes use."
    )
    maintenance_options: MaintenanceOptions = setting(
        MaintenanceOptions, "EC2's recovery of failed instances."
    )
    private_dns_name_options: PrivateDnsNameOptions = setting(
        PrivateDnsNameOptions, "The nodes' host names and DNS records."
    )
    disable_api_termination: bool | None = setting(
        None, "Stops users from terminating a node through EC2. Auto Scaling still can."
    )
    vpc_security_group_ids: Annotated[Distinct[SecurityGroupId], Field(max_length=100)] = setting(
        [], "Extra security groups for the nodes."
    )
    iam_role_arn: RoleArn | None = setting(None, "An existing IAM role for the nodes.")
    iam_role_additional_policies: Policies = setting(
        {}, "The ARNs of extra policies for the nodes' role, as a map or a list."
    )
    launch_template_name: _TemplateName | None = setting(None, "The launch template's name.")
    tags: Tags = setting({}, "Tags for the group and all of its resources.")
    enable_bootstrap_user_data: bool | None = setting(
        None, "Has Energon write the user data that joins a node. Unset: true if EKS adds none."
    )
    user_data_template_path: Text | None = setting(
        None, "A Terraform template for the user data, relative to the program's folder."
    )
