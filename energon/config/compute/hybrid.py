"""Hybrid nodes: machines of your own that join over a private link."""

from ipaddress import IPv4Network
from itertools import combinations
from typing import Annotated

from pydantic import AfterValidator, Field

from energon.config.compute.group_settings import Policies
from energon.config.foundation import quotas
from energon.config.foundation.network import PRIVATE_RANGES, NetworkConfig, overlap
from energon.config.foundation.new_vpc import SHARED_RANGE
from energon.config.foundation.tags import Tags
from energon.config.framework.deferred import MaybeOutput, arn_of
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, refuse, warn
from energon.config.framework.types import Certificates, Distinct, Ipv4Cidr

_ANCHOR_KEYS = (
    "trust_anchor_arns",
    "ira_trust_anchor_acm_pca_arn",
    "ira_trust_anchor_x509_certificate_data",
)


def _remote_range(cidr: str) -> str:
    if not any(map(IPv4Network(cidr).subnet_of, (*PRIVATE_RANGES, SHARED_RANGE))):
        raise ValueError("must be in 10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16 or 100.64.0.0/10")
    return cidr


_AnchorArn = Annotated[MaybeOutput, arn_of("rolesanywhere", "trust-anchor")]
_AuthorityArn = Annotated[MaybeOutput, arn_of("acm-pca", "certificate-authority")]


class RemoteRanges(Model):
    cidrs: Annotated[
        Distinct[Annotated[Ipv4Cidr, AfterValidator(_remote_range)]],
        Field(min_length=1, max_length=quotas.REMOTE_RANGES.most),
    ] = Field(description="Private IPv4 ranges, in CIDR notation.")


class RemoteNetworks(Model):
    remote_node_networks: RemoteRanges = Field(description="The address ranges of your machines.")
    remote_pod_networks: RemoteRanges | None = setting(
        None, "The address ranges of their pods, if routable. Required to run webhooks on them."
    )


class HybridNodeRole(Model):
    enable_ira: bool = setting(False, "Gets credentials from IAM Roles Anywhere instead of SSM.")
    trust_anchor_arns: Annotated[Distinct[_AnchorArn], Field(max_length=5)] = setting(
        [], "Existing trust anchors of IAM Roles Anywhere."
    )
    ira_trust_anchor_acm_pca_arn: _AuthorityArn | None = setting(
        None, "An AWS Private CA to create a trust anchor for."
    )
    ira_trust_anchor_x509_certificate_data: (
        Annotated[Certificates, Field(max_length=8000)] | None
    ) = setting(None, "A CA certificate, in PEM, to create a trust anchor for.")
    policies: Policies = setting({}, "The ARNs of extra policies for the role, as a map or a list.")
    tags: Tags = setting({}, "Tags for the role.")

    @property
    def aws_policies(self) -> tuple[str, ...]:
        """The managed policies that Energon attaches."""
        for_ssm = () if self.enable_ira else ("AmazonSSMManagedInstanceCore",)
        return ("AmazonEC2ContainerRegistryPullOnly", *for_ssm)

    @rule
    def _roles_anywhere_has_an_anchor(self) -> Problems:
        given = [key for key in _ANCHOR_KEYS if self.is_set(key) and getattr(self, key) != []]
        if not self.enable_ira:
            yield from (refuse(key, "has no effect unless enable_ira is true.") for key in given)
        elif not given:
            yield refuse("enable_ira", f"needs one of {', '.join(_ANCHOR_KEYS)}.")
        elif set(_ANCHOR_KEYS[1:]) <= set(given):
            yield refuse(_ANCHOR_KEYS[2], f"cannot be set beside {_ANCHOR_KEYS[1]}. Remove one.")


class HybridConfig(NetworkConfig):
    """Hybrid nodes"""

    remote_network_config: RemoteNetworks | None = setting(
        None, "The networks of your own machines. Setting this key turns hybrid nodes on."
    )
    hybrid_node_role: HybridNodeRole = setting(
        HybridNodeRole, "How hybrid nodes get their credentials."
    )

    @property
    def remote_ranges(self) -> list[tuple[str, str]]:
        """The remote ranges, as (key, range)."""
        return [
            (f"remote_network_config.{kind}.cidrs", cidr)
            for kind in ("remote_node_networks", "remote_pod_networks")
            if (ranges := self.remote_network_config and getattr(self.remote_network_config, kind))
            for cidr in ranges.cidrs
        ]

    @rule
    def _remote_ranges_are_apart(self) -> Problems:
        services = [("service_ipv4_cidr", self.service_ipv4_cidr)] if self.service_ipv4_cidr else []
        for (other_key, other), (key, cidr) in combinations([*services, *self.remote_ranges], 2):
            if overlap(cidr, other):
                yield refuse(key, f"{cidr} overlaps {other} in {other_key}. Change either range.")

    @rule
    def _hybrid_nodes_are_possible(self) -> Problems:
        if self.remote_network_config is None:
            if self.is_set("hybrid_node_role"):
                yield warn("hybrid_node_role", "has no effect without remote_network_config.")
        elif self.ip_family == "ipv6":
            yield refuse("remote_network_config", "cannot be set with ip_family ipv6.")
