"""The security groups of the control plane and the nodes.

EKS creates a third, the primary group, for the control plane's interfaces, Fargate pods and Auto
Mode's nodes. Our nodes do not use it, because only one group on a node may have the cluster's tag.
Count any new rule in lookups/foundation/rule_counts.py, which holds the groups to their quota.
"""

import pulumi
import pulumi_aws as aws
from pulumi import Input

from energon.components.foundation.firewall import (
    EVERYTHING,
    NFS,
    Firewall,
    OwnFirewall,
    Peer,
    Traffic,
    peers,
    source_peers,
    tcp,
)
from energon.components.part import ClusterContext, Part, label_of
from energon.config.cluster import ClusterConfig
from energon.lookups.foundation.network import Vpc
from energon.lookups.foundation.ports import COMMON_WEBHOOKS, ports_in_use
from energon.lookups.framework.state import State

_KUBELET = 10250


class SecurityGroups(Part):
    KIND = "SecurityGroups"

    def __init__(self, context: ClusterContext, config: ClusterConfig, vpc: Vpc) -> None:
        super().__init__(context, "security")
        self._config = config
        self._vpc = vpc
        self.own_cluster: OwnFirewall | None = None
        self.of_control_plane: list[Input[str]] = [*config.additional_security_group_ids]
        """The IDs of the security groups that the control plane has besides the primary one."""
        if config.create_security_group:
            self.own_cluster = OwnFirewall(self, "cluster", vpc)
            self.of_control_plane.insert(0, self.own_cluster.id)
        self.own_nodes: OwnFirewall | None = None
        if config.create_node_security_group:
            owned = {f"kubernetes.io/cluster/{context.cluster_name}": "owned"}
            tags = config.node_security_group_tags | owned
            self.own_nodes = OwnFirewall(self, "nodes", vpc, tags)

    def connect(self, primary_group_id: Input[str], state: State) -> None:
        """Adds the rules, once the control plane is declared. Only some of them wait for it."""
        config = self._config
        self.primary = Firewall(self, "primary", primary_group_id)
        # The stack has its own copy of such a rule only if somebody removed the rule that EKS made.
        self.primary.already_there = self._rules_from_eks() - {r.name for r in state.resources}
        self.cluster: Firewall = self.own_cluster or self.primary
        self.nodes: Firewall = self.own_nodes or self.primary

        self.of_pods = [self.nodes]
        """The security groups that apply to pods."""
        if self.own_nodes and (config.fargate_profiles or config.is_auto_mode):
            self.of_pods.append(self.primary)
        for key, value in self.context.tags().items():
            aws.ec2.Tag(
                self.child("primary", label_of(key)),
                resource_id=primary_group_id,
                key=key,
                value=value,
                opts=self.options(),
            )

        # The user's rules come first, so that their descriptions win if we have the same rule.
        self.cluster.allow_configured(config.security_group_additional_rules, self.nodes.peer)
        self.nodes.allow_configured(config.eks_security_group_additional_rules, self.cluster.peer)

        if config.endpoint_private_access:
            sources = source_peers(config.api_access, self._vpc, "api_access")
            self.cluster.allow(tcp(443), sources, "The private endpoint")
        self.endpoint_open: list[pulumi.Resource] = self.cluster.rules

        self.nodes.allow(tcp(22), peers("cidr_ipv4", config.ssh.cidr_blocks), "SSH")
        self._allow_hybrid_nodes()
        if self.own_nodes:
            self._allow_what_nodes_need()
            if config.node_security_group_enable_recommended_rules:
                self._allow_recommended()
            else:
                self._allow_only_the_platform()
        self.ready = [*self.cluster.rules, *self.nodes.rules, *self.primary.rules]

    def _rules_from_eks(self) -> set[str]:
        """The rules that EKS gives the primary group. EC2 would refuse them as duplicates."""
        primary = self.primary
        anywhere = "::/0" if self._config.ip_family == "ipv6" else "0.0.0.0/0"
        targets = [primary.peer, *peers("cidr_ipv4", {"0.0.0.0/0", anywhere})]
        outbound = {primary.rule_name(EVERYTHING, peer, "egress") for peer in targets}
        return outbound | {primary.rule_name(EVERYTHING, primary.peer, "ingress")}

    def _allow_what_nodes_need(self) -> None:
        nodes, control_plane = self.nodes, [self.cluster.peer]
        self.cluster.allow(tcp(443), [nodes.peer], "Nodes to the API")
        nodes.allow(tcp(443), control_plane, "Control plane to extension APIs")
        nodes.allow(tcp(_KUBELET), control_plane, "Control plane to kubelets")

    def _allow_only_the_platform(self) -> None:
        """Replaces the recommended rules with only those that DNS, charts and add-ons need."""
        config, nodes = self._config, self.nodes
        for port, server in ports_in_use(config, lambda each: each.webhooks):
            nodes.allow(tcp(port), [self.cluster.peer], f"Control plane to the webhook of {server}")

        among_pods = {Traffic(protocol, 53, 53): "DNS among nodes" for protocol in ("tcp", "udp")}
        for port, server in ports_in_use(config, lambda each: each.pod_ports):
            among_pods.setdefault(tcp(port), f"Pods to {server}")
        pods = [group.peer for group in self.of_pods]
        for traffic, description in among_pods.items():
            for group in self.of_pods:
                group.allow(traffic, pods, description)

        # Only the nodes' group can lack egress: EKS lets everything out of the primary group.
        if all(map(config.lets_everything_out, {"ipv4", config.ip_family})):
            return
        nodes.allow(tcp(443), [self.cluster.peer], "Nodes to the API", "egress")
        for traffic, description in among_pods.items():
            nodes.allow(traffic, [*pods, *self._remote_peers], description, "egress")
        if config.enable_efs:
            nodes.allow(NFS, source_peers(None, self._vpc, "efs"), "Nodes to EFS", "egress")

    @property
    def _remote_peers(self) -> list[Peer]:
        return peers("cidr_ipv4", [cidr for _, cidr in self._config.remote_ranges])

    def _allow_hybrid_nodes(self) -> None:
        remote = self._remote_peers
        self.cluster.allow(tcp(443), remote, "Hybrid nodes and pods to the API")
        self.cluster.allow(EVERYTHING, remote, "To hybrid kubelets and webhooks", "egress")
        for group in self.of_pods:
            group.allow(EVERYTHING, remote, "From hybrid nodes and pods")

    def _allow_recommended(self) -> None:
        nodes, primary = self.nodes, self.primary
        nodes.allow(EVERYTHING, [nodes.peer], "Among nodes and pods")
        nodes.allow(EVERYTHING, [primary.peer], "From the primary group")
        primary.allow(EVERYTHING, [nodes.peer], "From nodes and pods")
        for port, user in COMMON_WEBHOOKS.items():
            nodes.allow(tcp(port), [self.cluster.peer], f"Control plane to the webhook of {user}")
        anywhere = peers("cidr_ipv4", ["0.0.0.0/0"])
        if self._config.ip_family == "ipv6":
            anywhere += peers("cidr_ipv6", ["::/0"])
        nodes.allow(EVERYTHING, anywhere, "Egress", "egress")
