"""Where pods get their addresses, and how many fit on a node."""

from collections.abc import Sequence
from dataclasses import dataclass

from energon.config.cluster import ClusterConfig
from energon.config.framework.problems import Problems, listed, refuse
from energon.config.platform.addon_kinds import CUSTOM_NETWORKING, VPC_CNI
from energon.lookups.compute.instances import InstanceType
from energon.lookups.foundation.network import Network, Subnet, one_per_zone, source_of, zones_of
from energon.lookups.framework.session import unless_invented

CNI_ENV = "addons.vpc-cni.configuration_values.env"
ADDRESSES_IN_A_PREFIX = 16
POD_CAP = 110
"""EKS's limit on pods for nodes with fewer than 30 vCPUs."""


@dataclass(frozen=True)
class PodNetwork:
    subnets: dict[str, Subnet]
    """By zone. Empty if pods share the nodes' subnets, or if the user writes the ENIConfigs."""
    is_custom: bool
    has_prefixes: bool

    def max_pods(self, types: Sequence[InstanceType]) -> int | None:
        """The pod limit of the smallest type, or None if the image's own limit is right."""
        if not (self.is_custom or self.has_prefixes):
            return None
        return min(map(self.slots, types))

    def slots(self, kind: InstanceType) -> int:
        """How many pods a node of this type can run."""
        return min(self.addresses(kind), POD_CAP if kind.vcpus < 30 else 250)

    def addresses(self, kind: InstanceType) -> int:
        """How many pods a node of this type has addresses for."""
        # The node keeps one address per interface, and with custom networking its first interface.
        slots = (kind.interfaces - self.is_custom) * (kind.addresses_per_interface - 1)
        addresses = slots * (ADDRESSES_IN_A_PREFIX if self.has_prefixes and kind.is_nitro else 1)
        # aws-node and kube-proxy use the host's network.
        return addresses + 2


def pod_network_of(config: ClusterConfig, network: Network) -> PodNetwork:
    chosen = config.cni_switch(CUSTOM_NETWORKING)
    by_default = bool(network.container) and config.has_defaults(VPC_CNI)
    is_custom = by_default if chosen is None else chosen
    is_ours = is_custom and "eniConfig" not in config.cni_values
    has_prefixes = config.ip_family == "ipv6" or bool(config.cni_switch("ENABLE_PREFIX_DELEGATION"))
    return PodNetwork(one_per_zone(network.container) if is_ours else {}, is_custom, has_prefixes)


def uncovered_zones(config: ClusterConfig, network: Network, nodes: Sequence[Subnet]) -> Problems:
    pods = pod_network_of(config, network)
    missing = [zone for zone in zones_of(nodes) if zone not in pods.subnets]
    if not (pods.is_custom and missing) or "eniConfig" in config.cni_values:
        return
    if not network.container:
        key = "vpc_options.pod_cidr" if config.create_vpc else "container_subnet_ids"
        yield refuse(
            f"{CNI_ENV}.{CUSTOM_NETWORKING}",
            "is true, but the cluster has no pod subnet, so no node would become ready. Remove it, "
            f"or with IPv4 give the pods subnets through {key}.",
        )
        return
    problem = refuse(
        source_of(config, "container"),
        f"There is no pod subnet in {listed(missing)}, so pods on nodes there would get no "
        "address. Add a subnet, or leave those zones out with availability_zones.",
    )
    is_too_few = config.is_set("container_subnet_ids") and bool(config.availability_zones)
    yield from unless_invented([problem], is_certain=is_too_few and nodes == network.private)
