"""Settings of a node's instance that go into the launch template as they are."""

from typing import Annotated, Literal

from pydantic import Field

from energon.config.framework.deferred import MaybeOutput, deferred_matching
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, refuse
from energon.config.framework.types import Choice, Number, Switch

TEMPLATE_SETTINGS = {
    "capacity_reservation_specification": "capacity reservation",
    "cpu_options": "CPU options",
    "credit_specification": "CPU credits",
    "disable_api_termination": "termination protection",
    "enclave_options": "enclave options",
    "instance_market_options": "market options",
    "license_specifications": "licenses",
    "maintenance_options": "maintenance options",
    "placement": "placement",
    "private_dns_name_options": "DNS name options",
}
"""The keys that a group and a launch template have in common, each with its name in messages."""

_LicenseArn = Annotated[
    MaybeOutput,
    deferred_matching(
        r"arn:aws[a-z-]*:license-manager:[a-z0-9-]+:\d{12}:license-configuration[:/]lic-[0-9a-f]+",
        "must be an ARN such as "
        "arn:aws:license-manager:us-east-1:123456789012:license-configuration:lic-0123abcd",
    ),
]


class CpuOptions(Model):
    core_count: Annotated[Number, Field(ge=1, le=2048)] | None = setting(
        None, "How many CPU cores each node has. Set `threads_per_core` beside it."
    )
    threads_per_core: Annotated[Number, Field(ge=1, le=2)] | None = setting(
        None, "How many threads each core runs. With 1, multithreading is off."
    )
    amd_sev_snp: Switch | None = setting(None, "Whether AMD SEV-SNP encrypts the nodes' memory.")
    nested_virtualization: Switch | None = setting(
        None, "Whether the nodes can run virtual machines."
    )

    @rule
    def _cores_come_with_threads(self) -> Problems:
        yield from self.both_or_neither("core_count", "threads_per_core")


class CreditSpecification(Model):
    cpu_credits: Choice[Literal["standard", "unlimited"]] | None = setting(
        None, "`unlimited` lets a T instance burst beyond its credits, for a fee."
    )


class EnclaveOptions(Model):
    enabled: bool | None = setting(None, "Lets the nodes run Nitro Enclaves.")


class LicenseSpecification(Model):
    license_configuration_arn: _LicenseArn = Field(
        description="A License Manager configuration that counts the nodes."
    )


class MaintenanceOptions(Model):
    auto_recovery: Choice[Literal["default", "disabled"]] | None = setting(
        None, "Whether EC2 may recover an instance whose host has failed."
    )


class PrivateDnsNameOptions(Model):
    hostname_type: Choice[Literal["ip-name", "resource-name"]] | None = setting(
        None, "Must be `ip-name`, which overrides the subnet's setting. EKS supports no other."
    )
    enable_resource_name_dns_a_record: bool | None = setting(
        None, "Has the name that holds a node's ID resolve to its IPv4 address."
    )
    enable_resource_name_dns_aaaa_record: bool | None = setting(
        None, "Has the name that holds a node's ID resolve to its IPv6 address."
    )

    @rule
    def _eks_knows_nodes_by_address(self) -> Problems:
        if self.hostname_type == "resource-name":
            yield refuse(
                "hostname_type", "is resource-name, which EKS does not support. Remove it."
            )
