"""Counts the rules of each security group before any is declared, as EC2 counts them.

The components declare the rules. tests/lookups/test_quotas.py holds these counts to their plans.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from energon.config.cluster import ClusterConfig
from energon.config.foundation import quotas
from energon.config.foundation.security_groups import ALL_PROTOCOLS, PROTOCOLS_WITH_PORTS, Sources
from energon.config.framework.problems import Problems, refuse
from energon.config.quota_rules import interface_groups
from energon.lookups.foundation.network import Vpc
from energon.lookups.foundation.ports import COMMON_WEBHOOKS, ports_in_use

CLUSTER = "the control plane's security group"
NODES = "the nodes' security group"
PRIMARY = "EKS's primary security group"
ARGO_CD = "the security group of Argo CD's load balancer"

_IN, _OUT = "inbound", "outbound"
_V4, _V6 = ("IPv4",), ("IPv6",)
_BOTH = (*_V4, *_V6)
"""A rule that names a security group or a prefix list counts in both IP families."""
_EVERYTHING = (ALL_PROTOCOLS,)
_OURS = ""


def _tcp(port: int) -> tuple[object, ...]:
    return ("tcp", port, port)


class RuleCounts:
    def __init__(self, config: ClusterConfig, vpc: Vpc) -> None:
        self._config, self._vpc = config, vpc
        self.rules: dict[tuple[str, str, str], dict[object, str]] = defaultdict(dict)
        """By group, direction and IP family: each rule, with the key that asks for it."""
        self._cluster = CLUSTER if config.create_security_group else PRIMARY
        self._nodes = NODES if config.create_node_security_group else PRIMARY
        has_others = bool(config.fargate_profiles) or config.is_auto_mode
        self._pods = {self._nodes, *[PRIMARY] * has_others}
        self._remote = [cidr for _, cidr in config.remote_ranges]
        self._count_configured()
        self._count_ours()

    def _add(
        self,
        group: str,
        traffic: object,
        peers: Iterable[object],
        families: tuple[str, ...] = _BOTH,
        direction: str = _IN,
        key: str = _OURS,
    ) -> None:
        for peer in peers:
            rule = (traffic, peer if isinstance(peer, str) else id(peer))
            for family in families:
                self.rules[group, direction, family].setdefault(rule, key)

    def _add_sources(self, group: str, key: str, sources: Sources | None) -> None:
        if sources is None:
            self._add(group, _tcp(443), self._vpc.cidr_blocks, _V4)
            return
        self._add(group, _tcp(443), sources.cidr_blocks, _V4, key=key)
        self._add(group, _tcp(443), sources.prefix_list_ids, key=key)
        self._add(group, _tcp(443), sources.security_group_ids, key=key)

    def _count_configured(self) -> None:
        config, cluster, nodes = self._config, self._cluster, self._nodes
        for key, group, other in (
            ("security_group_additional_rules", cluster, nodes),
            ("eks_security_group_additional_rules", nodes, cluster),
        ):
            for rule in getattr(config, key).values():
                has_ports = rule.protocol in PROTOCOLS_WITH_PORTS
                traffic = (rule.protocol, *[rule.from_port, rule.to_port] * has_ports)
                named = [*rule.prefix_list_ids, *filter(None, [rule.source_security_group_id])]
                named += [group] * rule.self + [other] * rule.from_other_group
                direction = _IN if rule.type == "ingress" else _OUT
                self._add(group, traffic, rule.cidr_blocks, _V4, direction, key)
                self._add(group, traffic, rule.ipv6_cidr_blocks, _V6, direction, key)
                self._add(group, traffic, named, _BOTH, direction, key)

        if config.endpoint_private_access:
            self._add_sources(cluster, "api_access", config.api_access)
        if config.has_argocd_ingress:
            self._add_sources(ARGO_CD, "argocd_access", config.argocd_access)
        self._add(nodes, _tcp(22), config.ssh.cidr_blocks, _V4, key="ssh.cidr_blocks")
        key = "remote_network_config"
        self._add(cluster, _tcp(443), self._remote, _V4, key=key)
        self._add(cluster, _EVERYTHING, self._remote, _V4, _OUT, key)
        for group in self._pods:
            self._add(group, _EVERYTHING, self._remote, _V4, key=key)
        for each in config.node_groups:
            self._add(
                f"the security group for remote access to {each.path}",
                "remote access",
                each.settings.remote_access.source_security_group_ids,
                key=each.key("remote_access.source_security_group_ids"),
            )
            fabric = f"the security group for the EFA of {each.path}"
            for direction in (_IN, _OUT) if each.settings.enable_efa_support else ():
                self._add(fabric, _EVERYTHING, [fabric], direction=direction)

    def _count_ours(self) -> None:
        config = self._config
        # EKS makes these itself.
        self._add(PRIMARY, _EVERYTHING, [PRIMARY])
        self._add(PRIMARY, _EVERYTHING, [PRIMARY], direction=_OUT)
        self._let_everything_out(PRIMARY)
        if config.has_argocd_ingress:
            self._add(ARGO_CD, _tcp(8080), self._pods, direction=_OUT)
            for group in self._pods:
                self._add(group, _tcp(8080), [ARGO_CD])
        if not config.create_node_security_group:
            return
        self._add(self._cluster, _tcp(443), [NODES])
        if config.node_security_group_enable_recommended_rules:
            webhooks = list(COMMON_WEBHOOKS)
            self._add(NODES, _EVERYTHING, [NODES, PRIMARY])
            self._add(PRIMARY, _EVERYTHING, [NODES])
            self._let_everything_out(NODES)
        else:
            webhooks = [port for port, _ in ports_in_use(config, lambda each: each.webhooks)]
            self._count_only_the_platform()
        for port in (443, 10250, *webhooks):
            self._add(NODES, _tcp(port), [self._cluster])

    def _let_everything_out(self, group: str) -> None:
        self._add(group, _EVERYTHING, ["0.0.0.0/0"], _V4, _OUT)
        self._add(group, _EVERYTHING, ["::/0"] * (self._config.ip_family == "ipv6"), _V6, _OUT)

    def _count_only_the_platform(self) -> None:
        config = self._config
        served = [port for port, _ in ports_in_use(config, lambda each: each.pod_ports)]
        among_pods = [("udp", 53, 53), *map(_tcp, (53, *served))]
        for traffic in among_pods:
            for group in self._pods:
                self._add(group, traffic, self._pods)
        if all(map(config.lets_everything_out, {"ipv4", config.ip_family})):
            return
        self._add(NODES, _tcp(443), [self._cluster], direction=_OUT)
        for traffic in among_pods:
            self._add(NODES, traffic, self._pods, direction=_OUT)
            self._add(NODES, traffic, self._remote, _V4, _OUT, "remote_network_config")
        if config.enable_efs:
            self._add(NODES, _tcp(2049), self._vpc.cidr_blocks, _V4, _OUT)


def rule_problems(config: ClusterConfig, vpc: Vpc) -> Problems:
    # The control plane's interfaces also have EKS's primary group.
    attached = config.create_security_group + len(config.additional_security_group_ids)
    interfaces = {"the control plane": 1 + attached}
    interfaces |= {f"the group {each.name}": interface_groups(each) for each in config.node_groups}
    holder, groups = max(interfaces.items(), key=lambda each: each[1])
    fix = "Use wider address or port ranges"

    fullest: dict[tuple[str, str], tuple[str, dict[object, str]]] = {}
    for (group, direction, family), rules in sorted(RuleCounts(config, vpc).rules.items()):
        if len(rules) > len(fullest.setdefault((group, direction), (family, rules))[1]):
            fullest[group, direction] = (family, rules)
    for (group, direction), (family, rules) in fullest.items():
        count, shares = len(rules), Counter(rules.values())
        ours = shares.pop(_OURS, 0)
        key = max(shares, key=shares.__getitem__, default="vpc_id")
        finding = f"brings {group} to {count:,} {direction} {family} rules"
        finding += f", counting {ours} that Energon or EKS adds" if ours else ""
        own = list(quotas.GROUP_RULES.problems(key, count, finding, fix))
        most = (quotas.INTERFACE_RULES.most or 0) // groups
        if count > most and not any(each.fatal for each in own):
            yield refuse(
                key,
                f"{finding}. Each network interface of {holder} has {groups} security groups, and "
                f"with that many, AWS allows at most {most} rules in any group. {fix}.",
            )
        else:
            yield from own
