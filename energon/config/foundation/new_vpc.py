"""The options of the VPC that `create_vpc` makes, and how its ranges are divided."""

from ipaddress import IPv4Network
from typing import Annotated, Literal

from pydantic import AfterValidator

from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, refuse
from energon.config.framework.types import Choice, Ipv4Cidr

SubnetClass = Literal["private", "public", "container"]
NatGateways = Literal["single", "per_zone", "none"]

PRIVATE_RANGES = tuple(map(IPv4Network, ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")))
SHARED_RANGE = IPv4Network("100.64.0.0/10")
MOST_ZONES = 3


def _within(*ranges: IPv4Network) -> AfterValidator:
    def check(cidr: str) -> str:
        network = IPv4Network(cidr)
        if not (16 <= network.prefixlen <= 20 and any(map(network.subnet_of, ranges))):
            raise ValueError(f"must be from /16 to /20, in {' or '.join(map(str, ranges))}")
        return cidr

    return AfterValidator(check)


class VpcOptions(Model):
    cidr: Annotated[Ipv4Cidr, _within(*PRIVATE_RANGES)] = setting(
        "10.0.0.0/16", "The VPC's range: a private range from /16 to /20."
    )
    # EC2 lets a VPC add this range whatever its primary range is.
    pod_cidr: Annotated[Ipv4Cidr, _within(SHARED_RANGE)] | None = setting(
        None,
        "A second range for pod subnets, such as `100.64.0.0/16`. Unset: pods share the nodes' "
        "subnets.",
    )
    nat_gateways: Choice[NatGateways] | None = setting(
        None,
        "`none` makes a closed network, with no public subnets. Unset: `per_zone` if "
        "`is_prod_cluster` is true, or else `single`.",
    )
    endpoints: bool | None = setting(
        None,
        "Creates an interface endpoint for each AWS service that the cluster calls. Unset: only in "
        "a closed network.",
    )
    flow_logs: bool = setting(False, "Sends the VPC's flow logs to CloudWatch Logs.")

    @property
    def is_closed(self) -> bool:
        return self.nat_gateways == "none"

    @property
    def has_endpoints(self) -> bool:
        return self.is_closed if self.endpoints is None else self.endpoints

    def subnet_ranges(self, kind: SubnetClass) -> list[str]:
        """One range for each zone, in the zones' order. Live subnets have these ranges, so the
        division must never change."""
        whole = self.pod_cidr if kind == "container" else self.cidr
        if whole is None or (kind == "public" and self.is_closed):
            return []
        quarters = list(IPv4Network(whole).subnets(2))
        parts = list(quarters[-1].subnets(4)) if kind == "public" else quarters
        return [str(each) for each in parts[:MOST_ZONES]]

    @rule
    def _a_closed_network_has_endpoints(self) -> Problems:
        if self.is_closed and not self.has_endpoints:
            message = "is false and nat_gateways is none, so nodes could not reach AWS. Remove it."
            yield refuse("endpoints", message)
