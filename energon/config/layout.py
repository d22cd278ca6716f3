"""What the cluster is made of, once every switch and default has had its say."""

from functools import cached_property
from typing import Any

from energon.config import addon_kinds as kinds
from energon.config.access import AccessConfig
from energon.config.addons import Addon, AddonConfig
from energon.config.argocd import ArgoCdConfig
from energon.config.checks import CheckConfig
from energon.config.control_plane import ControlPlaneConfig
from energon.config.controllers import ControllerConfig
from energon.config.identities import IdentityConfig
from energon.config.images import ImageConfig
from energon.config.karpenter import KarpenterConfig
from energon.config.main_group import MainGroupConfig
from energon.config.mirrors import MirrorConfig
from energon.config.network import NetworkConfig
from energon.config.node_group import NodeGroup
from energon.config.security_groups import SecurityGroupConfig
from energon.config.storage import StorageConfig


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
    StorageConfig,
    ControllerConfig,
    MirrorConfig,
    CheckConfig,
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

    def needs_irsa(self, namespace: str) -> bool:
        return not self.enable_eks_pod_identities

    @property
    def has_load_balancer_controller(self) -> bool:
        return self.enable_load_balancer_controller

    @property
    def has_external_dns(self) -> bool:
        """With our zone and role. Listed in `addons` with no `domain_name`, it gets neither."""
        return kinds.EXTERNAL_DNS in self.installed_addons and self.domain_name is not None

    @property
    def has_cni(self) -> bool:
        return kinds.VPC_CNI in self.installed_addons

    @property
    def cni_values(self) -> dict[str, Any]:
        return self.installed_addons[kinds.VPC_CNI].configuration_values if self.has_cni else {}

    def cni_switch(self, name: str) -> bool | None:
        """One of the CNI's variables, if the user set it."""
        environment = self.cni_values.get("env")
        value = environment.get(name) if isinstance(environment, dict) else None
        return str(value).lower() == "true" if isinstance(value, str | bool) else None

    @cached_property
    def installed_addons(self) -> dict[str, Addon]:
        wants_dns = self.has_argocd_ingress or self.is_set("enable_external_dns")
        ours = {
            kinds.VPC_CNI: True,
            kinds.KUBE_PROXY: True,
            kinds.POD_IDENTITY_AGENT: self.enable_eks_pod_identities,
            kinds.COREDNS: True,
            kinds.EBS_CSI: True,
            kinds.EFS_CSI: self.enable_efs,
            kinds.OBSERVABILITY: self.enable_observability,
            kinds.EXTERNAL_DNS: self.enable_external_dns and wants_dns,
            kinds.SECRETS_STORE: self.enable_secrets_store_csi,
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
