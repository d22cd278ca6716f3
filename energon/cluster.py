"""`EnergonCluster`, which declares the parts of a cluster in the order of their creation."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import pulumi

from energon.config import ClusterConfig
from energon.config.framework.problems import ConfigError, refuse
from energon.config.platform.addon_kinds import VPC_CNI
from energon.outputs import ClusterOutputs
from energon.resource_types import COMPONENT

if TYPE_CHECKING:
    import pulumi_eks as eks
    import pulumi_kubernetes as k8s


class EnergonCluster(pulumi.ComponentResource, ClusterOutputs):
    """An EKS platform. A bad config raises `ConfigError` before any AWS resource is declared."""

    def __init__(
        self, name: str, config: ClusterConfig, opts: pulumi.ResourceOptions | None = None
    ) -> None:
        # Imported late, so that a refused config never waits for the providers' SDKs.
        from energon import components as parts
        from energon.lookups import look_up

        self.config = config
        super().__init__(COMPONENT, name, None, opts)

        facts, self.warnings = look_up(config, self, name)
        for warning in self.warnings:
            pulumi.log.warn(str(warning), self)
        context = parts.ClusterContext(self, name, config, facts.place, config.is_protected)
        adopted = config.adopted and parts.AdoptedResources(context, config, config.adopted)
        context = adopted.context if adopted else context

        choices = parts.StoredChoices(context, facts.choices).parameter
        role = parts.ClusterRole(context, config, facts.has_windows).role
        keys = parts.Keys(context, config, facts, role, choices)
        plan = facts.network.plan
        routes = parts.NewVpc(context, config, facts.network, plan, keys).ready if plan else []
        security = parts.SecurityGroups(context, config, facts.network.vpc)
        ssh = parts.SshKey(context, config.ssh) if config.ssh.has_key else None
        auto = parts.AutoMode(context, config) if config.is_auto_mode else None

        plane = parts.ControlPlane(
            context, config, facts, role, keys, security, auto and auto.node_role
        )
        access = parts.Access(context, config, plane, facts.foreign_entries)
        kubernetes = parts.Kubernetes(context, config, plane, security, access, facts.state)
        identities = parts.Identities(config, plane, facts)
        base = parts.Foundation(facts, keys, security, plane, kubernetes, identities, access, ssh)

        efs = parts.FileSystem(context, config, base) if config.enable_efs else None
        buckets = parts.Buckets(context, config, keys, choices) if config.enable_buckets else None
        storage = parts.StorageClasses(context, config, base, efs)
        workloads = parts.WorkloadIdentities(context, config, base)

        addons = parts.Addons(context, config, base)
        before_compute = [*addons.install_before_compute(), *security.ready, *keys.ready]
        before_compute += parts.PodSubnets(context, base, addons.by_name.get(VPC_CNI)).ready
        before_compute += [*access.node_entries, *routes]

        compute = parts.Compute(context, config, base, before_compute)
        hybrid = None
        if config.remote_network_config:
            hybrid = parts.HybridNodes(context, config.hybrid_node_role, base)
        nodes = [*compute.ready, *([*auto.connect(base), *routes] if auto else [])]
        # `system` has every add-on, and `core` only those that a controller needs.
        system = [*nodes, *security.ready, *addons.install_after(nodes)]
        core = [*nodes, *security.ready, *addons.for_controllers]

        sign_in = capabilities = None
        if config.identity_providers:
            # This is an update of the cluster, so no group, add-on or chart changes meanwhile.
            sign_in = parts.IdentityProvider(context, config, base, [*system, *before_compute])
            core, system = core + sign_in.ready, system + sign_in.ready

        # The platform's workloads wait for all of `platform`, and Argo CD only for `for_argocd`.
        for_argocd = [*core, *storage.ready, *workloads.ready]
        if config.capabilities:
            capabilities = parts.Capabilities(context, config, base, after=system)
            for_argocd += capabilities.ready
        controllers = parts.Controllers(context, config, base, addons.ready_by_name)
        platform = [*for_argocd, *system, *controllers.install(core, everything=system)]
        if karpenter := controllers.find(parts.Karpenter):
            platform += parts.NodePools(context, karpenter, system).ready
        platform += adopted.declare_pools(kubernetes, [*platform]) if adopted else []
        releases = parts.install_releases(context, config, base, after=[*platform])
        for_argocd, platform = for_argocd + releases, platform + releases
        if config.teams:
            platform += parts.Teams(context, config, base, after=[*platform]).ready
        platform += controllers.install(for_argocd, everything=[*platform], comes_last=True)
        if argocd := controllers.find(parts.ArgoCd):
            argocd.deploy(platform)

        for warning in adopted.finish() if adopted else ():
            self.warnings.append(warning)
            pulumi.log.warn(str(warning), self)
        self._context, self._platform = context, platform
        parts.delete_buckets(facts.data.buckets_to_delete, after=self._platform)
        self._parts = parts.ClusterParts(
            base,
            addons,
            compute,
            auto,
            hybrid,
            efs,
            buckets,
            karpenter,
            argocd,
            workloads=workloads,
            identity_provider=sign_in,
            capabilities=capabilities,
        )
        self.outputs = parts.collect_outputs(config, self._parts)
        self.register_outputs(self.outputs)

    @cached_property
    def kubernetes_provider(self) -> "k8s.Provider":
        """A provider for your workloads, which are created after the platform and deleted first."""
        return self._parts.base.kubernetes.create_provider("workloads", self._platform)

    @cached_property
    def core(self) -> "eks.CoreDataArgs":
        """This cluster, in the form that pulumi-eks's components take."""
        from energon.components.extensions import core_data

        return core_data(self._context, self._parts)

    def add_managed_node_group(
        self, name: str, opts: pulumi.ResourceOptions | None = None, **arguments: Any
    ) -> "eks.ManagedNodeGroup":
        """Adds a pulumi-eks group with a node role. It waits for the `before_compute` add-ons."""
        from energon.components.extensions import AddedGroup

        if not self.config.has_cni:
            message = (
                "must list vpc-cni, kube-proxy and coredns. Without them, the nodes of the group "
                f"{name} never become ready."
            )
            raise ConfigError([refuse("addons", message)])
        after, tags = self._parts.compute.prerequisites, self.config.eks_node_tags
        return AddedGroup(self._context, name, self.core, after, tags, arguments, opts).group

    def export(self, prefix: str = "") -> None:
        """Makes every output a stack output."""
        for name, value in self.outputs.items():
            pulumi.export(prefix + name, value)
