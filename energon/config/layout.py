"""What the cluster is made of, once every switch and default has had its say."""

from functools import cached_property

from energon.config.access import AccessConfig
from energon.config.addon_kinds import COREDNS, KUBE_PROXY, POD_IDENTITY_AGENT, VPC_CNI
from energon.config.addons import Addon, AddonConfig
from energon.config.argocd import ArgoCdConfig
from energon.config.control_plane import ControlPlaneConfig
from energon.config.identities import IdentityConfig
from energon.config.images import ImageConfig
from energon.config.karpenter import KarpenterConfig
from energon.config.main_group import MainGroupConfig
from energon.config.network import NetworkConfig
from energon.config.node_group import NodeGroup
from energon.config.security_groups import SecurityGroupConfig


class Layout(
    NetworkConfig,
    ImageConfig,
    KarpenterConfig,
    ArgoCdConfig,
    ControlPlaneConfig,
    SecurityGroupConfig,
    AccessConfig,
    AddonConfig,
    MainGroupConfig,
    IdentityConfig,
):
    @property
    def has_main_group(self) -> bool:
        return self.create_main_node_group

    @cached_property
    def node_groups(self) -> list[NodeGroup]:
        return [self.main_group] if self.has_main_group else []

    @property
    def uses_pod_identity(self) -> bool:
        """Whether our controllers get their roles through Pod Identity, as opposed to IRSA."""
        return self.enable_eks_pod_identities

    @property
    def is_protected(self) -> bool:
        protection = self.deletion_protection
        return self.is_prod_cluster if protection is None else protection

    @cached_property
    def installed_addons(self) -> dict[str, Addon]:
        ours = {
            VPC_CNI: True,
            KUBE_PROXY: True,
            POD_IDENTITY_AGENT: self.enable_eks_pod_identities,
            COREDNS: True,
        }
        addons = {name: Addon() for name, wanted in ours.items() if wanted} | self.addons
        return {name: addon for name, addon in sorted(addons.items()) if addon.enabled}

    @property
    def system_tolerations(self) -> list[dict[str, str]]:
        """What our pods need to run on the system nodes. Empty if those have no taints."""
        taints = [taint.toleration for group in self.node_groups[:1] for taint in group.taints]
        # Charts and add-ons tolerate this by default, and a list of ours replaces theirs.
        critical = {"key": "CriticalAddonsOnly", "operator": "Exists"}
        return [critical, *taints] if taints else []
