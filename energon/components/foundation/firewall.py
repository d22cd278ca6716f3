"""One security group and its rules."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import pulumi
import pulumi_aws as aws
from pulumi import Input

from energon.components.part import Part, labelled
from energon.config.foundation.security_groups import (
    ALL_PROTOCOLS,
    PROTOCOLS_WITH_PORTS,
    ClusterRule,
    NodeRule,
    Sources,
)
from energon.lookups.foundation.network import Vpc

Direction = Literal["ingress", "egress"]
PeerKind = Literal["cidr_ipv4", "cidr_ipv6", "prefix_list_id", "referenced_security_group_id"]


@dataclass(frozen=True)
class Peer:
    label: str
    kind: PeerKind
    value: Input[str]


@dataclass(frozen=True)
class Traffic:
    protocol: str
    first: int | None = None
    last: int | None = None

    def __str__(self) -> str:
        name = "all" if self.protocol == ALL_PROTOCOLS else self.protocol
        ports = dict.fromkeys(str(port) for port in (self.first, self.last) if port is not None)
        return "-".join([name, *ports])


EVERYTHING = Traffic(ALL_PROTOCOLS)
NFS = Traffic("tcp", 2049, 2049)


def tcp(port: int) -> Traffic:
    return Traffic("tcp", port, port)


def peers(kind: PeerKind, values: Iterable[Input[str]], owner: str = "") -> list[Peer]:
    return [
        Peer(label, kind, value) for label, value in labelled(values, f"{owner}-{kind}").items()
    ]


def source_peers(sources: Sources | None, vpc: Vpc, owner: str) -> list[Peer]:
    """If `sources` is None, the peers are the VPC's own ranges."""
    if sources is None:
        return peers("cidr_ipv4", vpc.cidr_blocks, "vpc")
    return [
        *peers("cidr_ipv4", sources.cidr_blocks),
        *peers("prefix_list_id", sources.prefix_list_ids, owner),
        *peers("referenced_security_group_id", sources.security_group_ids, owner),
    ]


class Firewall:
    """Names each rule by what it allows. So a rule that is asked for twice is created once, and
    renaming its key replaces nothing. In both cases EC2 would refuse a duplicate."""

    def __init__(self, part: Part, label: str, group_id: Input[str]) -> None:
        self._part = part
        self._rules: dict[str, pulumi.Resource] = {}
        self.label = label
        self.id = group_id
        self.already_there: set[str] = set()
        """The names of the rules that EKS has already put in the group."""

    @property
    def peer(self) -> Peer:
        return Peer(self.label, "referenced_security_group_id", self.id)

    @property
    def rules(self) -> list[pulumi.Resource]:
        return list(self._rules.values())

    def rule_name(self, traffic: Traffic, peer: Peer, direction: Direction) -> str:
        word = "from" if direction == "ingress" else "to"
        return self._part.child(self.label, f"{traffic}-{word}-{peer.label}")

    def allow(
        self,
        traffic: Traffic,
        others: Iterable[Peer],
        description: str | None,
        direction: Direction = "ingress",
    ) -> list[pulumi.Resource]:
        kind = (
            aws.vpc.SecurityGroupIngressRule
            if direction == "ingress"
            else aws.vpc.SecurityGroupEgressRule
        )
        made = []
        for peer in others:
            name = self.rule_name(traffic, peer, direction)
            if name in self.already_there:
                continue
            target: dict[str, Any] = {peer.kind: peer.value}
            if name not in self._rules:
                self._rules[name] = kind(
                    name,
                    security_group_id=self.id,
                    ip_protocol=traffic.protocol,
                    from_port=traffic.first,
                    to_port=traffic.last,
                    description=description,
                    tags=self._part.context.tags(),
                    opts=self._part.options(),
                    **target,
                )
            made.append(self._rules[name])
        return made

    def allow_configured(self, rules: Mapping[str, NodeRule | ClusterRule], other: Peer) -> None:
        """`other` is the control plane's group for the nodes' rules, and the other way round."""
        for key, rule in sorted(rules.items()):
            has_ports = rule.protocol in PROTOCOLS_WITH_PORTS
            ports = (rule.from_port, rule.to_port) if has_ports else ()
            group_ids = filter(None, [rule.source_security_group_id])
            others = [
                *peers("cidr_ipv4", rule.cidr_blocks),
                *peers("cidr_ipv6", rule.ipv6_cidr_blocks),
                *peers("prefix_list_id", rule.prefix_list_ids, key),
                *peers("referenced_security_group_id", group_ids, key),
                *([self.peer] if rule.self else []),
                *([other] if rule.from_other_group else []),
            ]
            self.allow(Traffic(rule.protocol, *ports), others, rule.description, rule.type)


class OwnFirewall(Firewall):
    """A firewall that also creates its security group."""

    def __init__(
        self, part: Part, label: str, vpc: Vpc, tags: Mapping[str, str] | None = None
    ) -> None:
        context = part.context
        self.group = aws.ec2.SecurityGroup(
            part.child(label),
            name=context.physical_name(label, 255),
            description=f"{label} of the EKS cluster {context.cluster_name}",
            vpc_id=vpc.id,
            # Controllers add rules of their own, which would block the group's deletion.
            revoke_rules_on_delete=True,
            tags=context.tags(tags or {}, name=f"{context.cluster_name}-{label}"),
            opts=part.renamable(),
        )
        super().__init__(part, label, self.group.id)
