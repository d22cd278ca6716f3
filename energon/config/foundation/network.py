"""Where the cluster lives: the VPC, its subnets and the address ranges."""

from ipaddress import IPv4Network, ip_network
from typing import Annotated, Literal

from pulumi import Output
from pydantic import AfterValidator, Field

from energon.config.foundation.general import GeneralConfig
from energon.config.foundation.new_vpc import (
    MOST_ZONES,
    PRIVATE_RANGES,
    NatGateways,
    SubnetClass,
    VpcOptions,
)
from energon.config.framework.deferred import SubnetIds, VpcId
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, refuse
from energon.config.framework.types import Choice, Distinct, Ipv4Cidr, Text, matching

ZONES_WITHOUT_EKS = frozenset({"use1-az3", "usw1-az2", "cac1-az3"})
DEFAULT_ROUTES = ("0.0.0.0/0", "0.0.0.0/1")
"""The destinations of a route that leads out of the VPC."""
FOR_IMAGES = ("ecr.api", "ecr.dkr", "s3")
FOR_NODES = ("ec2", *FOR_IMAGES)
"""The services that a node must reach to join a cluster."""

_OF_ANOTHER_VPC = (
    "vpc_id",
    "vpc_lookup_override",
    "subnet_ids",
    "control_plane_subnet_ids",
    "container_subnet_ids",
    "subnet_lookup_overrides",
    "vpc_endpoint_lookup_overrides",
)

_SUBNET_WORDS: dict[SubnetClass, str] = {
    "private": "private",
    "public": "public",
    "container": "unroutable",
}


def _service_range(cidr: str) -> str:
    network = IPv4Network(cidr)
    if not (12 <= network.prefixlen <= 24 and any(map(network.subnet_of, PRIVATE_RANGES))):
        raise ValueError("must be from /12 to /24, in 10.0.0.0/8, 172.16.0.0/12 or 192.168.0.0/16")
    return cidr


def overlap(first: str, second: str) -> bool:
    one, other = ip_network(first), ip_network(second)
    return one.version == other.version and one.overlaps(other)  # pyright: ignore[reportArgumentType]


def is_deferred(ids: object) -> bool:
    """Whether an ID, or any in a list, is an Output."""
    return isinstance(ids, Output) or (type(ids) is list and any(map(is_deferred, ids)))


NamePattern = Annotated[Text, Field(max_length=255)]
Zone = Annotated[
    Text, matching(r"[a-z]+(-[a-z]+)+-\d+[a-z0-9-]*[a-z]", "must be a zone such as us-east-1a")
]


class SubnetPatterns(Model):
    private: NamePattern | None = setting(None, "The pattern for node and control plane subnets.")
    public: NamePattern | None = setting(
        None, "The pattern for public subnets, which are only exported."
    )
    container: NamePattern | None = setting(None, "The pattern for pod subnets.")


class NetworkConfig(GeneralConfig):
    """Network"""

    create_vpc: bool = setting(
        False, "Creates a VPC for the cluster, instead of using one that exists."
    )
    vpc_options: VpcOptions = setting(VpcOptions, "The options of the VPC that `create_vpc` makes.")
    vpc_lookup_override: NamePattern | None = setting(
        None, "The pattern of the VPC's Name tag. `*` is a wildcard. Unset: `<ado>-*-<env>`."
    )
    subnet_lookup_overrides: SubnetPatterns = setting(
        SubnetPatterns,
        "Patterns for the subnets' Name tags. The defaults are `<ado>-*-<env>-` followed by "
        "`private-*`, `public-*` and `unroutable-*`. The last two may match nothing unless you set "
        "them.",
    )
    vpc_endpoint_lookup_overrides: NamePattern | None = setting(
        None, "The pattern of the Name tags of the VPC endpoints to check and export. Unset: all."
    )
    vpc_id: VpcId | None = setting(None, "The VPC's ID, instead of a lookup by name.")
    subnet_ids: SubnetIds | None = setting(
        None, "The private subnets, instead of a lookup by name."
    )
    control_plane_subnet_ids: SubnetIds | None = setting(
        None, "Subnets for the control plane. Unset: the private subnets."
    )
    container_subnet_ids: SubnetIds | None = setting(
        None, "The pod subnets, one for each zone, instead of a lookup by name."
    )
    availability_zones: Annotated[Distinct[Zone], Field(min_length=2)] | None = setting(
        None,
        "Limits the cluster to these zones. If subnet IDs are Outputs, list each subnet's zone in "
        "the same order.",
    )
    ip_family: Choice[Literal["ipv4", "ipv6"]] = setting(
        "ipv4", "The IP version of pod and Service addresses."
    )
    service_ipv4_cidr: Annotated[Ipv4Cidr, AfterValidator(_service_range)] | None = setting(
        None,
        "The address range for Services. Unset: EKS picks one. Changing it replaces the cluster.",
    )

    def _usual_name(self, ending: str = "") -> str:
        return f"{self.ado}-*-{self.env}{ending}" if self.ado and self.env else ""

    @property
    def vpc_pattern(self) -> str:
        return self.vpc_lookup_override or self._usual_name()

    @property
    def nat_gateways(self) -> NatGateways:
        return self.vpc_options.nat_gateways or ("per_zone" if self.is_prod_cluster else "single")

    @property
    def has_flow_logs(self) -> bool:
        return self.create_vpc and self.vpc_options.flow_logs

    def subnet_pattern(self, kind: SubnetClass) -> str:
        """Empty if the config gives no way to find these subnets by name."""
        usual = self._usual_name(f"-{_SUBNET_WORDS[kind]}-*")
        return getattr(self.subnet_lookup_overrides, kind) or usual

    @rule
    def _a_new_vpc_stands_alone(self) -> Problems:
        if not self.create_vpc:
            return
        for key in filter(self.is_set, _OF_ANOTHER_VPC):
            yield refuse(
                key, "is for a VPC that exists, but create_vpc is true. Remove one of them."
            )
        if len(self.availability_zones or ()) > MOST_ZONES:
            message = f"has more than the {MOST_ZONES} zones for which create_vpc makes subnets."
            yield refuse("availability_zones", f"{message} Remove some.")
        if self.vpc_options.pod_cidr and self.ip_family == "ipv6":
            message = "needs custom networking, which does not work with ip_family ipv6. Remove it."
            yield refuse("vpc_options.pod_cidr", message)

    @rule
    def _names_can_be_looked_up(self) -> Problems:
        if self.create_vpc:
            return
        has_vpc = self.is_set("vpc_id") or self.is_set("vpc_lookup_override")
        has_subnets = self.is_set("subnet_ids") or self.subnet_lookup_overrides.is_set("private")
        for key in () if has_vpc and has_subnets else ("ado", "env"):
            if not self.is_set(key):
                yield refuse(
                    key,
                    f"is required, to find the {'subnets' if has_vpc else 'VPC'} by name. Set it, "
                    "or set vpc_id and subnet_ids. For a new VPC, set create_vpc to true.",
                )

    @rule
    def _ids_or_patterns(self) -> Problems:
        patterns = self.subnet_lookup_overrides
        for ids_key, pattern_key, pattern in (
            ("vpc_id", "vpc_lookup_override", self.vpc_lookup_override),
            ("subnet_ids", "subnet_lookup_overrides.private", patterns.private),
            ("container_subnet_ids", "subnet_lookup_overrides.container", patterns.container),
        ):
            if pattern and self.is_set(ids_key):
                yield refuse(pattern_key, f"has no effect beside {ids_key}. Remove one of them.")

    @rule
    def _outputs_come_with_zones(self) -> Problems:
        if is_deferred(self.vpc_id):
            if self.subnet_ids is None:
                yield refuse("subnet_ids", "is required when vpc_id is an Output.")
            for kind in self.subnet_lookup_overrides.model_fields_set:
                key = f"subnet_lookup_overrides.{kind}"
                yield refuse(key, "cannot be looked up while vpc_id is an Output. Give the IDs.")
            if self.vpc_endpoint_lookup_overrides:
                message = "cannot be looked up while vpc_id is an Output. Remove it."
                yield refuse("vpc_endpoint_lookup_overrides", message)
        zones = self.availability_zones
        for key in ("subnet_ids", "container_subnet_ids"):
            ids = getattr(self, key)
            if ids is None or not is_deferred([ids, self.vpc_id]):
                continue
            if zones is None:
                yield refuse(
                    "availability_zones",
                    f"is required, since {key} cannot be looked up yet. Give each subnet's zone.",
                )
            elif type(ids) is list and len(ids) != len(zones):
                yield refuse(
                    key,
                    f"has {len(ids)} subnets for {len(zones)} availability_zones. "
                    "Give one subnet for each zone, in the same order.",
                )

    @rule
    def _ipv6_needs_no_ipv4_ranges(self) -> Problems:
        if self.ip_family != "ipv6":
            return
        if self.service_ipv4_cidr:
            yield refuse("service_ipv4_cidr", "cannot be set with ip_family ipv6. Remove it.")
        if self.container_subnet_ids is not None or self.subnet_lookup_overrides.container:
            key = "container_subnet_ids"
            yield refuse(
                key if self.is_set(key) else "subnet_lookup_overrides.container",
                "needs custom networking, which does not work with ip_family ipv6. Remove it.",
            )
