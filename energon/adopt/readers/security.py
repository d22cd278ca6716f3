"""The security groups of the control plane and the nodes, with their rules."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from energon.adopt.findings import Findings, Home, free_key, given, tags_of
from energon.adopt.readers.groups import Machines
from energon.adopt.readers.storage import file_system_interfaces
from energon.adopt.survey import Json, Survey
from energon.automation.attachments import CONTROLLERS_RULES
from energon.components.foundation.firewall import Traffic
from energon.components.part import label_of
from energon.config.foundation.security_groups import PROTOCOLS_WITH_PORTS, ClusterRule, NodeRule
from energon.config.framework.documents import value_at
from energon.resource_types import SECURITY_GROUP

_HOME = Home("SecurityGroups", "security")
_PEERS = {
    "CidrIpv4": "cidr_blocks",
    "CidrIpv6": "ipv6_cidr_blocks",
    "PrefixListId": "prefix_list_ids",
}


def read(live: Survey, found: Findings, machines: Sequence[Machines]) -> str:
    """Returns the ID of the group that Energon will take for the nodes' own."""
    primary = live.network["clusterSecurityGroupId"]
    on_plane = sorted(live.network.get("securityGroupIds", []))
    counts = Counter(id_ for each in machines for id_ in each.security_group_ids)
    on_nodes = [id_ for id_, _ in counts.most_common() if id_ not in (primary, *on_plane)]
    cluster, nodes = _first_own(live, found, on_plane), _first_own(live, found, on_nodes, True)
    if cluster and not nodes:
        nodes = _first_own(live, found, _admitted_by(live, cluster, [primary, *on_plane]), True)
    found.keys |= given({"additional_security_group_ids": [g for g in on_plane if g != cluster]})
    if live.network["endpointPrivateAccess"]:
        found.keys["api_access"] = {"cidr_blocks": []}

    labels = {id_: label for id_, label in ((cluster, "cluster"), (nodes, "nodes")) if id_}
    for id_, label in labels.items():
        found.take(_HOME, SECURITY_GROUP, f"security/{label}", id_)
    labels.setdefault(primary, "primary")
    plane = cluster or primary
    if cluster or nodes:
        in_plane = _live_rules(live, found, plane)
        rules = _take(found, in_plane, plane, labels, nodes or primary, ClusterRule.OTHER_GROUP_KEY)
        found.keys |= given({"security_group_additional_rules": rules})
    in_nodes = [*_live_rules(live, found, nodes or primary)]
    rules = _take(found, in_nodes, nodes or primary, labels, plane, NodeRule.OTHER_GROUP_KEY)
    found.keys |= given({"eks_security_group_additional_rules": rules})
    if cluster and nodes:
        _avoid_duplicates(live, found, labels, in_nodes, nodes)
    if not cluster:
        found.keys["create_security_group"] = False
    if nodes:
        found.keys["node_security_group_enable_recommended_rules"] = False
    else:
        found.keys["create_node_security_group"] = False
    return nodes or primary


def _groups_named_in(rules: Sequence[Json]) -> set[str]:
    return {pair["GroupId"] for rule in rules for pair in rule.get("UserIdGroupPairs", ())}


def _admitted_by(live: Survey, plane: str, known: Sequence[str]) -> list[str]:
    """If only Karpenter starts nodes, no group shows their security group, but its rule does."""
    named = _groups_named_in(live.security_groups[plane]["IpPermissions"])
    groups = (live.security_groups.get(id_, {}) for id_ in sorted(named - set(known)))
    return [each["GroupId"] for each in groups if live.is_ours(each.get("Tags"))]


def note_outside_rules(live: Survey, found: Findings) -> None:
    """EC2 refuses to delete a security group while another group's rule names it."""
    ours = {claim.id for claim in found.claims if claim.type == SECURITY_GROUP}
    ours.add(live.network["clusterSecurityGroupId"])
    for group in (each for id_, each in live.security_groups.items() if id_ not in ours):
        named = _groups_named_in([*group["IpPermissions"], *group.get("IpPermissionsEgress", ())])
        if named & ours:
            found.leave(
                f"the rules of {group['GroupId']} ({group['GroupName']})",
                f"a teardown cannot delete {' or '.join(sorted(named & ours))} until you remove "
                "those that name it",
            )


def _first_own(
    live: Survey, found: Findings, ids: Sequence[str], is_for_nodes: bool = False
) -> str | None:
    """Anything may carry a security group, so only one that is marked as the cluster's is taken."""
    own, mark = None, f"kubernetes.io/cluster/{live.name}"
    # A launch template can still name a group that was deleted.
    for id_ in (each for each in ids if each in live.security_groups):
        group = live.security_groups[id_]
        name, tags = group["GroupName"], tags_of(group.get("Tags"))
        is_named = live.words_beside_the_name(f"{name} {tags.get('Name', '')}") is not None
        if user := live.other_user_of(id_) or _service_behind(live, id_):
            why = f"{user} uses it too"
        elif is_for_nodes and mark not in tags:
            # Energon would add the tag, and load balancers fail if a node has two such groups.
            why = f"it lacks the tag {mark}, which marks the nodes' own group"
        elif name == "default" or not (is_named or mark in tags):
            why = "it is not named or tagged after the cluster, so other things may use it"
        elif own:
            why = "Energon owns one group for the control plane and one for the nodes"
        else:
            own = id_
            continue
        found.refer(f"the security group {id_} ({name})", why)
    return own


def _service_behind(live: Survey, group_id: str) -> str | None:
    """A database, function or load balancer shows only as a network interface with no instance."""
    having = [{"Name": "group-id", "Values": [group_id]}]
    operation, of_efs = "describe_network_interfaces", file_system_interfaces(live)
    for each in live.aws.listed("ec2", operation, "NetworkInterfaces", Filters=having):
        purpose = each.get("Description") or ""
        is_ours = purpose.lower().startswith("aws-k8s-") or purpose == f"Amazon EKS {live.name}"
        is_ours = is_ours or each["NetworkInterfaceId"] in of_efs
        if not (is_ours or value_at(each, "Attachment", "InstanceId")):
            return f"the network interface {each['NetworkInterfaceId']} ({purpose})"
    return None


class _Rule(NamedTuple):
    id: str
    kind: str
    traffic: Traffic
    peer: Json
    """The key of a rule's config that gives the other end."""
    peer_label: str
    description: str | None

    def name(self, labels: Mapping[str, str]) -> str:
        """As `Firewall` names it, if it knows the groups in `labels`."""
        word = "to" if self.kind == "Egress" else "from"
        return f"{self.traffic}-{word}-{labels.get(self.peer_label, self.peer_label)}"


def _live_rules(live: Survey, found: Findings, group_id: str) -> Iterator[_Rule]:
    """Without those that EKS or a controller manages."""
    of_group = [{"Name": "group-id", "Values": [group_id]}]
    operation = "describe_security_group_rules"
    for rule in live.aws.listed("ec2", operation, "SecurityGroupRules", Filters=of_group):
        id_, description = rule["SecurityGroupRuleId"], rule.get("Description")
        source, protocol = rule.get("ReferencedGroupInfo", {}).get("GroupId"), rule["IpProtocol"]
        label, peer = next(
            ((label_of(rule[f]), {key: [rule[f]]}) for f, key in _PEERS.items() if rule.get(f)),
            (source, {"source_security_group_id": source}),
        )
        is_anywhere = rule.get("CidrIpv4") == "0.0.0.0/0" or rule.get("CidrIpv6") == "::/0"
        is_open = source == group_id or (rule["IsEgress"] and is_anywhere)
        if group_id == live.network["clusterSecurityGroupId"] and protocol == "-1" and is_open:
            continue
        # Kubernetes gives a classic load balancer's rule no description.
        is_classic = (
            live.security_groups.get(source, {}).get("GroupName", "").startswith("k8s-elb-")
        )
        if is_classic or (description or "").startswith(CONTROLLERS_RULES):
            found.leave(f"the rule {id_} of {group_id}", "a controller in the cluster manages it")
            continue
        has_ports = protocol in PROTOCOLS_WITH_PORTS
        traffic = Traffic(protocol, *((rule["FromPort"], rule["ToPort"]) if has_ports else ()))
        kind = "Egress" if rule["IsEgress"] else "Ingress"
        yield _Rule(id_, kind, traffic, peer, label, description)


def _take(
    found: Findings,
    rules: Iterable[_Rule],
    group_id: str,
    labels: Mapping[str, str],
    other_id: str,
    other_key: str,
) -> Json:
    """Claims each rule under the name that `Firewall` gives it, and returns the rules' config."""
    peers = {other_id: {other_key: True}, group_id: {"self": True}}
    known, settings = {id_: labels[id_] for id_ in peers}, {}
    for rule in sorted(rules, key=lambda each: each.name(known)):
        name, traffic = rule.name(known), rule.traffic
        type_ = f"aws:vpc/securityGroup{rule.kind}Rule:SecurityGroup{rule.kind}Rule"
        found.take(_HOME, type_, f"security/{labels[group_id]}/{name}", rule.id)
        settings[free_key(name, settings, 56)] = given(
            {
                "description": rule.description,
                "type": rule.kind.lower(),
                "protocol": "all" if traffic.protocol == "-1" else traffic.protocol,
                "from_port": traffic.first or 0,
                "to_port": traffic.last or 0,
                **peers.get(rule.peer_label, rule.peer),
            }
        )
    return settings


def _avoid_duplicates(
    live: Survey, found: Findings, labels: Mapping[str, str], in_nodes: Iterable[_Rule], nodes: str
) -> None:
    """Beside two groups of the stack's, no key names the primary group. So Energon cannot tell
    that one of its own rules for that group exists already, and EC2 would refuse a second."""
    primary = live.network["clusterSecurityGroupId"]
    in_primary = [*_live_rules(live, found, primary)]
    for rule in in_primary:
        found.leave(f"the rule {rule.id} of {primary}", "it is in EKS's primary security group")
    from_primary = [rule for rule in in_nodes if rule.peer_label == primary]
    for group, rules in (("primary", in_primary), ("nodes", from_primary)):
        for rule in rules:
            ref = f"SecurityGroup{rule.kind}Rule/security/{group}/{rule.name(labels)}"
            if rule.peer_label in (primary, nodes):  # A later edit may bring such a rule.
                found.live.append((ref, ""))
            else:
                found.if_created.add(ref)
