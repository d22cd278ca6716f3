"""Works out from the switches and defaults which nodes, add-ons and controllers a cluster has."""

from functools import cached_property
from typing import Any

from pulumi import Input

from energon.config.adoption.settings import AdoptionConfig
from energon.config.compute.all_groups import AnyGroup
from energon.config.compute.fargate import FargateConfig
from energon.config.compute.hybrid import HybridConfig
from energon.config.compute.shared_settings import disk_keys
from energon.config.egress.settings import EgressConfig
from energon.config.foundation.capabilities import CapabilityConfig
from energon.config.foundation.checks import CheckConfig
from energon.config.foundation.control_plane import ControlPlaneConfig
from energon.config.foundation.data_loss import DataLossConfig
from energon.config.foundation.identities import ServiceAccount
from energon.config.foundation.identity_providers import IdentityProviderConfig
from energon.config.foundation.keys import KeyConfig
from energon.config.foundation.naming import (
    control_plane_log_group,
    flow_log_group,
    insights_log_groups,
)
from energon.config.foundation.storage import StorageConfig
from energon.config.foundation.versions import RELEASES
from energon.config.framework.documents import value_at
from energon.config.framework.model import rule
from energon.config.framework.problems import Problems, refuse
from energon.config.platform import addon_kinds as kinds
from energon.config.platform.addons import Addon, AddonConfig
from energon.config.platform.argocd import ArgoCdConfig
from energon.config.platform.controllers import CONTROLLERS, Controller, ControllerConfig
from energon.config.platform.gitops.releases import HelmReleaseConfig, key_of_role
from energon.config.platform.installables import Installable
from energon.config.platform.karpenter import KarpenterConfig
from energon.config.platform.mirrors import MirrorConfig

# Charts and add-ons have this toleration by default. Energon's list replaces theirs.
_CRITICAL = {"key": "CriticalAddonsOnly", "operator": "Exists"}


class ResolvedConfig(
    HybridConfig,
    CapabilityConfig,
    IdentityProviderConfig,
    KarpenterConfig,
    ArgoCdConfig,
    FargateConfig,
    KeyConfig,
    ControlPlaneConfig,
    EgressConfig,
    AddonConfig,
    HelmReleaseConfig,
    StorageConfig,
    ControllerConfig,
    MirrorConfig,
    CheckConfig,
    DataLossConfig,
    AdoptionConfig,
):
    @property
    def is_protected(self) -> bool:
        protection = self.deletion_protection
        return self.is_prod_cluster if protection is None else protection

    @property
    def has_own_nodes(self) -> bool:
        """Whether any node needs the VPC CNI add-on. Auto Mode and Fargate have their own CNI."""
        return bool(self.node_groups) or self.has_karpenter

    @property
    def runs_daemons(self) -> bool:
        """Whether some node can run a DaemonSet. Fargate cannot."""
        return self.has_own_nodes or self.is_auto_mode

    @cached_property
    def system_groups(self) -> list[AnyGroup]:
        """The groups that CoreDNS and the controllers can run on."""
        linux = [group for group in self.node_groups if not group.is_windows and group.desired_size]
        untainted = [group for group in linux if not group.repels_pods]
        if self.has_main_group:
            return [self.node_groups[0], *(g for g in untainted if g is not self.node_groups[0])]
        return untainted or ([] if self.auto_mode_pools or self.fargate_profiles else linux)

    @property
    def system_is_on_fargate(self) -> bool:
        return bool(self.fargate_profiles) and not (self.system_groups or self.auto_mode_pools)

    @cached_property
    def system_tolerations(self) -> list[dict[str, str]]:
        """The tolerations that Energon's pods need on the system nodes, if those are tainted."""
        taints = {str(t): t.toleration for group in self.system_groups for t in group.taints}
        return [_CRITICAL, *taints.values()] if taints or self.auto_mode_pools == ["system"] else []

    @cached_property
    def system_namespaces(self) -> list[str]:
        """The namespaces in which Energon installs a Deployment or a StatefulSet."""
        return sorted({each.namespace for each in self.installed if each.pods.workloads})

    @property
    def namespaces_with_our_profile(self) -> list[str]:
        """The system namespaces for which Energon adds a Fargate profile."""
        namespaces = self.system_namespaces if self.system_is_on_fargate else []
        return [each for each in namespaces if not self.fargate_takes_all_of(each)]

    @property
    def has_kubelets(self) -> bool:
        """Whether any node needs Energon's DaemonSets: a group's, a pool's or a hybrid node."""
        return self.has_own_nodes or self.remote_network_config is not None

    @cached_property
    def has_windows_groups(self) -> bool:
        """Judged by `ami_type` alone. The lookups may find that a custom image is Windows too."""
        return any(group.is_windows for group in self.node_groups)

    def may_run_on_fargate(self, namespace: str) -> bool:
        is_ours_on_fargate = self.system_is_on_fargate and namespace in self.system_namespaces
        return is_ours_on_fargate or self.fargate_may_take(namespace)

    def can_run_pods_in(self, namespace: str) -> bool:
        return self.has_kubelets or self.is_auto_mode or self.may_run_on_fargate(namespace)

    def addon_is_on_fargate(self, name: str) -> bool:
        kind = kinds.ADDON_KINDS[name]
        return self.system_is_on_fargate or self.fargate_takes(kind.namespace, kind.labels)

    def needs_irsa_on_windows(self, namespace: str, service_account: str | None) -> bool:
        """Of Energon's pods, only the CloudWatch agent needs a role on Windows."""
        agent = kinds.ADDON_KINDS[kinds.OBSERVABILITY]
        return namespace == agent.namespace and service_account in (None, agent.service_account)

    def needs_irsa(
        self, namespace: str, service_account: str | None = None, has_windows: bool = False
    ) -> bool:
        """Whether a pod must use IRSA, since Pod Identity works on neither Fargate nor Windows.
        With no service account, the answer is for Energon's own pods in the namespace."""
        is_on_windows = (has_windows or self.has_windows_groups) and self.needs_irsa_on_windows(
            namespace, service_account
        )
        return (
            not self.enable_eks_pod_identities
            or not (self.has_kubelets or self.is_auto_mode)
            or self.may_run_on_fargate(namespace)
            or (is_on_windows and self.enable_irsa)
        )

    @cached_property
    def controllers(self) -> list[Controller]:
        """The controllers that the config turns on. Only the lookups know about device plugins."""
        return [each for each in CONTROLLERS if each.is_installed(self)]

    @property
    def installed(self) -> list[Installable]:
        """The controllers, and those of the add-ons that Energon knows."""
        known = (kinds.ADDON_KINDS.get(name) for name in self.installed_addons)
        return [*filter(None, known), *self.controllers]

    def has_defaults(self, addon: str) -> bool:
        """Whether an add-on is installed, and gets Energon's settings."""
        return addon in self.installed_addons and self.installed_addons[addon].use_defaults

    @property
    def addons_with_our_role(self) -> dict[str, ServiceAccount]:
        return {
            name: account
            for name, addon in self.installed_addons.items()
            if name in kinds.ADDON_KINDS
            and (account := kinds.ADDON_KINDS[name].account)
            and addon.use_defaults
            and not addon.has_own_role
            and (name != kinds.EXTERNAL_DNS or self.has_external_dns)
        }

    @cached_property
    def service_accounts(self) -> dict[ServiceAccount, str]:
        """Every service account that Energon gives a role, with the key that asks for it."""
        return (
            {account: f"addons.{name}" for name, account in self.addons_with_our_role.items()}
            | {c.account: c.switch for c in self.controllers if c.account and c.switch}
            | {each.account: key_of_role(key) for key, each in self.workload_roles.items()}
        )

    @property
    def accounts_with_our_role(self) -> dict[ServiceAccount, str]:
        """Those of `service_accounts` whose role Energon also creates."""
        given = {each.account for each in self.pod_identities.values() if each.role_arn is not None}
        return {each: key for each, key in self.service_accounts.items() if each not in given}

    @property
    def has_external_dns(self) -> bool:
        """Whether Energon gives external-dns a zone and a role, which takes a `domain_name`."""
        return self.has_defaults(kinds.EXTERNAL_DNS) and self.domain_name is not None

    @property
    def has_cni(self) -> bool:
        return kinds.VPC_CNI in self.installed_addons

    @property
    def cni_values(self) -> dict[str, Any]:
        return self.installed_addons[kinds.VPC_CNI].configuration_values if self.has_cni else {}

    def cni_switch(self, name: str) -> bool | None:
        """The value of a boolean environment variable of the CNI, if the user set it."""
        value = value_at(self.cni_values, "env", name)
        return str(value).lower() == "true" if isinstance(value, str | bool) else None

    @cached_property
    def default_addons(self) -> list[str]:
        wants_dns = self.has_argocd_ingress or self.is_set("enable_external_dns")
        wanted = {
            kinds.VPC_CNI: self.has_own_nodes,
            kinds.KUBE_PROXY: self.has_kubelets,
            kinds.POD_IDENTITY_AGENT: self.has_kubelets and self.enable_eks_pod_identities,
            kinds.COREDNS: self.has_kubelets or bool(self.fargate_profiles),
            kinds.EBS_CSI: self.has_own_nodes and not self.is_auto_mode,
            kinds.EFS_CSI: self.runs_daemons and self.enable_efs,
            kinds.OBSERVABILITY: self.runs_daemons and self.enable_observability,
            kinds.EXTERNAL_DNS: self.enable_external_dns and wants_dns,
            kinds.SECRETS_STORE: self.runs_daemons and self.enable_secrets_store_csi,
        }
        return [name for name, is_wanted in wanted.items() if is_wanted]

    @cached_property
    def installed_addons(self) -> dict[str, Addon]:
        addons = {name: Addon.model_construct() for name in self.default_addons} | self.addons
        return {name: addon for name, addon in sorted(addons.items()) if addon.enabled}

    @property
    def overrides_values(self) -> bool:
        """Whether the user gives values to any chart or add-on."""
        documents = [row.users_values(self) for row in self.controllers]
        documents += [each.values for each in self.helm_releases.values()]
        documents += [each.configuration_values for each in self.installed_addons.values()]
        return any(documents)

    @property
    def node_disk_keys(self) -> dict[str, Input[str]]:
        """The user's KMS keys on the groups' disks, each under the config key that names it."""
        return {key: arn for group in self.node_groups for key, arn in disk_keys(group).items()}

    @property
    def log_groups(self) -> list[str]:
        """The names of the log groups that Energon creates."""
        cluster = self.cluster_custom_name
        names = [control_plane_log_group(cluster)] * self.create_cloudwatch_log_group
        names += [flow_log_group(cluster)] * self.has_flow_logs
        has_insights = self.has_defaults(kinds.OBSERVABILITY)
        return [*names, *(insights_log_groups(cluster) if has_insights else ())]

    @property
    def key_grantees(self) -> list[str]:
        """The services whose service-linked roles start nodes, and so need the disks' keys."""
        has_spot = any("spot" in pool.settings.capacity_types for pool in self.pools)
        return ["autoscaling"] * bool(self.node_groups) + ["spot"] * has_spot

    @property
    def own_role_names(self) -> list[tuple[str, str]]:
        """The role names that the user chose, as (key, name)."""
        names = {"iam_role_name": self.iam_role_name}
        for key, profile in self.fargate_profiles.items():
            names[f"fargate_profiles.{key}.iam_role_name"] = profile.iam_role_name
        return [(key, name) for key, name in names.items() if name]

    def cluster_policies(self, has_windows: bool) -> list[str]:
        """The managed policies that Energon attaches to the cluster's role."""
        policies = ["AmazonEKSClusterPolicy"]
        if self.is_auto_mode:
            duties = ("Compute", "BlockStorage", "LoadBalancing", "Networking")
            policies += [f"AmazonEKS{duty}Policy" for duty in duties]
        if has_windows or self.cni_switch("ENABLE_POD_ENI"):
            policies.append("AmazonEKSVPCResourceController")
        return policies

    @rule
    def _role_names_differ(self) -> Problems:
        taken: dict[str, str] = {}
        for key, name in self.own_role_names:
            if (other := taken.setdefault(name.lower(), key)) != key:
                yield refuse(key, f"{name} is also in {other}. Give each role its own name.")

    @rule
    def _support_type_suits_the_version(self) -> Problems:
        is_standard = self.upgrade_policy and self.upgrade_policy.support_type == "STANDARD"
        release = RELEASES.get(self.eks_version)
        if is_standard and release and release.support != "standard":
            yield refuse(
                "upgrade_policy.support_type",
                f"is STANDARD, but standard support for {self.eks_version} has ended. Raise "
                "eks_version first.",
            )
