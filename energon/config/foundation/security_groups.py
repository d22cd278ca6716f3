"""Who may reach the control plane and the nodes."""

from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import BeforeValidator, Field

from energon.config.foundation import quotas
from energon.config.foundation.tags import Tags
from energon.config.framework.deferred import PrefixListId, SecurityGroupId
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, refuse
from energon.config.framework.types import (
    Choice,
    Distinct,
    Ipv4Cidr,
    Ipv6Cidr,
    Name,
    Number,
    Text,
    matching,
)

_Peer = TypeVar("_Peer")
Peers = Annotated[Distinct[_Peer], Field(max_length=quotas.GROUP_RULES.most)]
"""A list in which each entry becomes a rule of a security group."""

ALL_PROTOCOLS = "-1"
PROTOCOLS_WITH_PORTS = ("tcp", "udp", "icmp", "icmpv6")
"""For ICMP, the two ports are the type and the code."""
_PROTOCOL_NAMES = {"all": ALL_PROTOCOLS, "1": "icmp", "6": "tcp", "17": "udp", "58": "icmpv6"}


def canonical_protocol(value: Any) -> str:
    name = str(value).strip().lower()
    return _PROTOCOL_NAMES.get(name, name)


_Protocol = Annotated[
    Text,
    BeforeValidator(canonical_protocol),
    matching(
        r"tcp|udp|icmp|icmpv6|-1|1?\d?\d|2[0-4]\d|25[0-5]",
        "must be tcp, udp, icmp, icmpv6, all, or a protocol's number",
    ),
]
_Port = Annotated[Number, Field(ge=-1, le=65535)]
_Description = Annotated[
    Text,
    matching(
        r"[\w .:/()#,@\[\]+=&;{}!$*-]{1,255}",
        "must be at most 255 ASCII letters, digits, spaces and ._-:/()#,@[]+=&;{}!$*",
    ),
]


class Sources(Model):
    cidr_blocks: Peers[Ipv4Cidr] = setting([], "The IPv4 ranges to allow.")
    prefix_list_ids: Peers[PrefixListId] = setting([], "The prefix lists to allow.")
    security_group_ids: Peers[SecurityGroupId] = setting([], "The security groups to allow.")


class _Rule(Model):
    OTHER_GROUP_KEY: ClassVar[str]

    type: Choice[Literal["ingress", "egress"]] = setting("ingress", "The traffic's direction.")
    protocol: _Protocol = setting("tcp", "`tcp`, `udp`, `icmp`, `icmpv6`, `all` or a number.")
    from_port: _Port = Field(description="The first port, or the ICMP type.")
    to_port: _Port = Field(description="The last port, or the ICMP code.")
    description: _Description | None = setting(None, "The rule's description in EC2.")
    cidr_blocks: Peers[Ipv4Cidr] = setting([], "The IPv4 ranges to allow.")
    ipv6_cidr_blocks: Peers[Ipv6Cidr] = setting([], "The IPv6 ranges to allow.")
    prefix_list_ids: Peers[PrefixListId] = setting([], "The prefix lists to allow.")
    source_security_group_id: SecurityGroupId | None = setting(None, "A security group to allow.")
    self: bool = setting(False, "Allows the members of this same security group.")

    @property
    def from_other_group(self) -> bool:
        """Whether the rule names the cluster's other group: the nodes' or the control plane's."""
        return getattr(self, self.OTHER_GROUP_KEY)

    @rule
    def _has_a_peer(self) -> Problems:
        ranges = self.cidr_blocks or self.ipv6_cidr_blocks or self.prefix_list_ids
        if not (ranges or self.source_security_group_id or self.self or self.from_other_group):
            yield refuse("", "names no peer to allow. Set cidr_blocks, prefix_list_ids or a group.")

    @rule
    def _ports_suit_the_protocol(self) -> Problems:
        first, last = self.from_port, self.to_port
        if self.protocol in ("tcp", "udp"):
            if not 0 <= first <= last:
                yield refuse("from_port", f"{first} must be from 0 up to to_port ({last}).")
        elif self.protocol.startswith("icmp"):
            if max(first, last) > 255 or (first == -1 and last != -1):
                yield refuse(
                    "from_port",
                    f"{first} and to_port {last} must be an ICMP type and code, or both -1.",
                )
        elif (first, last) not in ((0, 0), (-1, -1), (0, 65535)):
            yield refuse(
                "protocol",
                f"{self.protocol} opens every port, not {first} to {last}. "
                "Use tcp or udp, or set from_port and to_port to 0.",
            )


class NodeRule(_Rule):
    OTHER_GROUP_KEY = "source_cluster_security_group"
    source_cluster_security_group: bool = setting(False, "Allows the control plane's group.")


class ClusterRule(_Rule):
    OTHER_GROUP_KEY = "source_node_security_group"
    source_node_security_group: bool = setting(False, "Allows the nodes' security group.")


class SecurityGroupConfig(Model):
    """Security groups"""

    api_access: Sources | None = setting(
        None, "The sources that may reach the private endpoint on port 443. Unset: the VPC."
    )
    create_security_group: bool = setting(
        True,
        "Creates a security group for the control plane. If false, its rules go to EKS's primary "
        "group, and so apply to everything else in that group too.",
    )
    security_group_additional_rules: dict[Name, ClusterRule] = setting(
        {}, "Extra rules for the control plane's security group, by a name of your choice."
    )
    additional_security_group_ids: Distinct[SecurityGroupId] = setting(
        [], "Extra security groups for the control plane's network interfaces."
    )
    create_node_security_group: bool = setting(
        True, "Creates a security group for nodes. If false, they use EKS's primary group."
    )
    node_security_group_enable_recommended_rules: bool = setting(
        True,
        "Allows all traffic among nodes and pods, common webhook ports and all egress. If false, "
        "only the API, kubelets, DNS and the ports of Energon's own pods are allowed.",
    )
    eks_security_group_additional_rules: dict[Name, NodeRule] = setting(
        {}, "Extra rules for the nodes' security group, by a name of your choice."
    )
    node_security_group_tags: Tags = setting({}, "Tags for the nodes' security group.")

    def lets_everything_out(self, ip_family: str) -> bool:
        """Whether the user's own rules for the nodes allow all egress in this IP family."""
        anywhere = {"ipv4": "0.0.0.0/0", "ipv6": "::/0"}[ip_family]
        return any(
            (each.type, each.protocol) == ("egress", ALL_PROTOCOLS)
            and anywhere in (*each.cidr_blocks, *each.ipv6_cidr_blocks)
            for each in self.eks_security_group_additional_rules.values()
        )

    def lets_out(self, port: int, to: IPv4Network | IPv6Network | None) -> bool | None:
        """Whether nodes may call a TCP port in a range. None if that depends on what the config
        does not show: an address that is not given, or the members of a group or a prefix list."""
        if self.node_security_group_enable_recommended_rules or not self.create_node_security_group:
            return True
        is_possible = False
        for each in self.eks_security_group_additional_rules.values():
            has_port = each.protocol == "tcp" and each.from_port <= port <= each.to_port
            if each.type != "egress" or not (has_port or each.protocol == ALL_PROTOCOLS):
                continue
            ranges = map(ip_network, (*each.cidr_blocks, *each.ipv6_cidr_blocks))
            if to and any(to[0] in one and to[-1] in one for one in ranges):
                return True
            is_possible |= not to or bool(each.prefix_list_ids or each.source_security_group_id)
        return None if is_possible else False

    @rule
    def _groups_fit_the_control_plane(self) -> Problems:
        yield from quotas.CONTROL_PLANE_GROUPS.problems(
            "additional_security_group_ids",
            self.create_security_group + len(self.additional_security_group_ids),
            "gives the control plane {} security groups, counting any of Energon's",
            "Remove some",
        )

    @rule
    def _nodes_can_get_out(self) -> Problems:
        if self.node_security_group_enable_recommended_rules or not self.create_node_security_group:
            return
        if all(each.type != "egress" for each in self.eks_security_group_additional_rules.values()):
            yield refuse(
                "node_security_group_enable_recommended_rules",
                "is false, which leaves nodes no way to pull images or call AWS. "
                "Add an egress rule to eks_security_group_additional_rules.",
            )
