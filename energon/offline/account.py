"""The sample AWS account that `energon plan` and the sandbox both answer lookups from."""

from ipaddress import IPv4Address, IPv4Network
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field

from energon.config.foundation.general import KubernetesVersion
from energon.config.framework.documents import as_list
from energon.config.framework.types import matching
from energon.policies.document import allow, policy

_PARTITIONS = {
    "us-gov-": ("aws-us-gov", "amazonaws.com"),
    "cn-": ("aws-cn", "amazonaws.com.cn"),
    "eusc-": ("aws-eusc", "amazonaws.eu"),
}
_SPOT_ROLE = "role/aws-service-role/spot.amazonaws.com/AWSServiceRoleForEC2Spot"


def partition_of(region: str) -> tuple[str, str]:
    """A region's partition and DNS suffix."""
    matches = (facts for prefix, facts in _PARTITIONS.items() if region.startswith(prefix))
    return next(matches, ("aws", "amazonaws.com"))


def session_arn(principal_arn: str, session: str) -> str:
    """A principal as STS reports it. A role becomes a session, and loses its path."""
    _, partition, _, _, owner, resource = principal_arn.split(":", 5)
    if not resource.startswith("role/"):
        return principal_arn
    return f"arn:{partition}:sts::{owner}:assumed-role/{resource.split('/')[-1]}/{session}"


def _ipv4_range(text: str) -> str:
    try:
        return str(IPv4Network(text))
    except ValueError:
        raise ValueError("must be an IPv4 range, such as 10.0.0.0/16") from None


def _ipv4_address(text: str) -> str:
    try:
        return str(IPv4Address(text))
    except ValueError:
        raise ValueError("must be an IPv4 address, such as 192.0.2.10") from None


_Address = Annotated[str, AfterValidator(_ipv4_address)]
_Range = Annotated[str, AfterValidator(_ipv4_range)]
_Caller = Annotated[str, matching("(role|user)/.+|root", "must be role/NAME or user/NAME")]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Subnet(_Record):
    id: str
    name: str = ""
    zone: str
    zone_id: str
    cidr_block: _Range
    ipv6_cidr_block: str | None = None
    free_addresses: int | None = None
    """Unset: the whole block, less the five addresses that AWS reserves."""
    default_route: Literal["nat", "internet", "transit", "none"] = "nat"
    nat_addresses: list[_Address] = []
    """The public addresses of its NAT gateway. Empty: unknown."""

    @property
    def available_addresses(self) -> int:
        unused = IPv4Network(self.cidr_block).num_addresses - 5
        return unused if self.free_addresses is None else self.free_addresses


class VpcEndpoint(_Record):
    id: str
    name: str = ""
    service: str
    """The short name, such as `ecr.api`."""

    @property
    def kind(self) -> str:
        return "Gateway" if self.service in ("s3", "dynamodb") else "Interface"


class Vpc(_Record):
    id: str
    name: str = ""
    region: str | None = None
    """Unset: the account's region."""
    cidr_blocks: list[_Range] = Field(min_length=1)
    ipv6_cidr_block: str | None = None
    subnets: list[Subnet] = []
    endpoints: list[VpcEndpoint] = []
    security_group_ids: list[str] = []
    dns_hostnames: bool = True


class Image(_Record):
    id: str
    name: str
    owner: str = "self"
    """An account ID, `self` or `amazon`."""
    description: str = ""
    architecture: Literal["x86_64", "arm64"] = "x86_64"
    windows: bool = False
    created: str = "2026-01-15T12:00:00.000Z"
    volumes: dict[str, int] = Field(default={"/dev/xvda": 20}, min_length=1)
    """Device name to GiB. The first is the root device."""


class HostedZone(_Record):
    id: str
    name: Annotated[str, AfterValidator(lambda name: name.removesuffix("."))]
    private: bool = True


class Certificate(_Record):
    arn: str = Field(pattern="^arn:[^:]+:acm:[^:]+:")
    domain: str
    alternative_names: list[str] = []


class CapacityReservation(_Record):
    id: str
    instance_type: str
    zone: str
    size: int = 10
    state: str = "active"
    capacity_block: bool = False
    platform: str = "Linux/UNIX"
    tenancy: Literal["default", "dedicated"] = "default"
    placement_group: str = ""


class PlacementGroup(_Record):
    name: str
    strategy: Literal["cluster", "spread", "partition"] = "cluster"
    partitions: int = 7


def _with_statements(document: dict[str, Any]) -> dict[str, Any]:
    statements = document.get("Statement")
    if statements is None or not all(isinstance(each, dict) for each in as_list(statements)):
        raise ValueError("must be a policy, with a list of mappings under Statement")
    return document


_Policy = Annotated[dict[str, Any], AfterValidator(_with_statements)]
_RoleArn = Annotated[str, Field(pattern=r"^arn:[^:]+:iam::\d{12}:role/.")]


class KmsKey(_Record):
    arn: str = Field(pattern=r"^arn:[^:]+:kms:[^:]+:\d{12}:key/.")
    aliases: list[Annotated[str, Field(pattern="^alias/.")]] = []
    state: Literal["Enabled", "Disabled", "PendingDeletion", "PendingImport", "Unavailable"] = (
        "Enabled"
    )
    spec: str = "SYMMETRIC_DEFAULT"
    usage: str = "ENCRYPT_DECRYPT"
    policy: _Policy | None = None

    @property
    def manager(self) -> str:
        return "AWS" if any(each.startswith("alias/aws/") for each in self.aliases) else "CUSTOMER"

    @property
    def document(self) -> dict[str, Any]:
        """The policy. KMS's default policy leaves every decision to the owner's IAM policies."""
        _, partition, _, _, owner, _ = self.arn.split(":", 5)
        root = {"AWS": f"arn:{partition}:iam::{owner}:root"}
        return self.policy or policy(allow("Default", ["kms:*"], ["*"], principal=root))


class Insight(_Record):
    """One of EKS's checks of whether a cluster is ready for another version."""

    name: str
    status: Literal["PASSING", "WARNING", "ERROR", "UNKNOWN"] = "ERROR"
    category: Literal["UPGRADE_READINESS", "ROLLBACK_READINESS"] = "UPGRADE_READINESS"
    kubernetes_version: KubernetesVersion | None = None
    reason: str = ""
    recommendation: str = ""


class Cluster(_Record):
    """An EKS cluster that is there before the stack runs."""

    name: str
    version: KubernetesVersion = "1.36"
    tags: dict[str, str] = {}
    node_groups: list[str] = []
    """The keys of its managed groups, each with one node. Only `energon plan` sees them."""
    upgraded_at: AwareDatetime | None = None
    """When its upgrade to `version` began. Only `energon plan` sees this."""
    insights: list[Insight] = []


class Account(_Record):
    id: str = "123456789012"
    region: str = "us-east-1"
    caller: _Caller = "role/deployer"
    """Who runs Pulumi: `role/<path and name>` or `user/<path and name>`."""
    vpcs: list[Vpc] = []
    images: list[Image] = []
    """Besides EKS's stock images, which every account sees."""
    hosted_zones: list[HostedZone] = []
    certificates: list[Certificate] = []
    secrets: dict[str, str] = {}
    """Secrets Manager: name to value."""
    principals: list[str] = []
    """ARNs of IAM roles and users that exist, besides the caller."""
    trust_policies: dict[_RoleArn, _Policy] = {}
    """Roles that exist, each with its trust policy."""
    policies: list[str] = []
    """ARNs of the account's own IAM policies, such as a permissions boundary."""
    kms_keys: list[KmsKey] = []
    key_pairs: list[str] = []
    buckets: list[str] = []
    log_groups: list[str] = []
    parameters: dict[str, str] = {}
    """SSM: name to value."""
    unoffered_types: dict[str, list[str]] = {}
    """A zone, and the instance types that it lacks."""
    capacity_reservations: list[CapacityReservation] = []
    placement_groups: list[PlacementGroup] = []
    spot_service_role: bool = True
    clusters: list[Cluster] = []

    @property
    def partition(self) -> str:
        return partition_of(self.region)[0]

    @property
    def caller_arn(self) -> str:
        """The role or user itself, with its path."""
        return f"arn:{self.partition}:iam::{self.id}:{self.caller}"

    @property
    def session_arn(self) -> str:
        return session_arn(self.caller_arn, "session")

    @property
    def principal_arns(self) -> list[str]:
        """Every role and user that exists."""
        spot = [f"arn:{self.partition}:iam::{self.id}:{_SPOT_ROLE}"] * self.spot_service_role
        return list(dict.fromkeys([self.caller_arn, *self.principals, *self.trust_policies, *spot]))
