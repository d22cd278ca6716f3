"""The cluster's VPC and subnets, as `existing_vpc.py` finds them or `new_vpc.py` plans them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from pulumi import Input, Output

from energon.config.foundation.network import NetworkConfig, SubnetClass
from energon.lookups.framework.later import Later

ID_KEYS: dict[SubnetClass, str] = {"private": "subnet_ids", "container": "container_subnet_ids"}


@dataclass(frozen=True)
class PlannedSubnet:
    cidr_block: str
    is_closed: bool


@dataclass(frozen=True)
class Subnet:
    """If the user gave the ID as an Output, nothing else is known, except perhaps the zone."""

    id: Input[str]
    zone: str = ""
    zone_id: str = ""
    gives_ipv6_addresses: bool = False
    free_addresses: int | None = None
    gives_public_addresses: bool = False
    planned: PlannedSubnet | None = None
    """Set if `create_vpc` makes the subnet. Then the ID is an Output, and all else is known."""

    @property
    def is_known(self) -> bool:
        """Whether the subnet was looked up."""
        return self.free_addresses is not None and not self.planned

    @property
    def label(self) -> Input[str]:
        return f"the subnet {self.planned.cidr_block}" if self.planned else self.id


@dataclass(frozen=True)
class Vpc:
    id: Input[str]
    arn: Input[str]
    cidr_blocks: Sequence[Input[str]]
    """The primary range comes first. If the user gave the ID as an Output, it is the only range."""
    ipv6_cidr_blocks: Sequence[str] = ()
    deployed_id: str | None = None
    """The ID of the VPC that `create_vpc` made in an earlier update."""

    @property
    def known_id(self) -> str | None:
        return self.id if isinstance(self.id, str) else self.deployed_id

    @property
    def has_known_ranges(self) -> bool:
        return all(isinstance(each, str) for each in self.cidr_blocks)


@dataclass(frozen=True)
class VpcPlan:
    endpoint_ids: Mapping[str, Output[str]]
    """By service. S3 has a gateway endpoint, and the others have interface endpoints."""
    later: Later
    """The IDs that the part `NewVpc` must resolve."""


@dataclass(frozen=True)
class Network:
    vpc: Vpc
    private: Sequence[Subnet]
    control_plane: Sequence[Subnet]
    public: Sequence[Subnet]
    container: Sequence[Subnet]
    plan: VpcPlan | None = None
    """Set if `create_vpc` makes the network."""


def endpoint_service_name(region: str, service: str) -> str:
    """PrivateLink's name for one of AWS's services. In China, some have the prefix `cn.` too."""
    return f"com.amazonaws.{region}.{service}"


def ids_of(subnets: Iterable[Subnet]) -> Output[list[str]]:
    """A subnet's ID may be an Output of a whole list of IDs, which is flattened here."""
    entries = Output.all(*(subnet.id for subnet in subnets))
    return entries.apply(
        lambda found: [one for each in found for one in ([each] if isinstance(each, str) else each)]
    )


def zones_of(subnets: Iterable[Subnet]) -> list[str]:
    return sorted({subnet.zone for subnet in subnets if subnet.zone})


def one_per_zone(subnets: Iterable[Subnet]) -> dict[str, Subnet]:
    first: dict[str, Subnet] = {}
    for subnet in subnets:
        first.setdefault(subnet.zone, subnet)
    return first


def source_of(config: NetworkConfig, kind: SubnetClass) -> str:
    """The key that chose, or would choose, a class of subnets."""
    if config.create_vpc:
        return "vpc_options.pod_cidr" if kind == "container" else "vpc_options.cidr"
    ids_key = ID_KEYS.get(kind, "")
    return ids_key if config.is_set(ids_key) else f"subnet_lookup_overrides.{kind}"


def control_plane_key(config: NetworkConfig) -> str:
    """The key that chose the control plane's subnets."""
    is_own = config.control_plane_subnet_ids is not None
    return "control_plane_subnet_ids" if is_own else source_of(config, "private")
