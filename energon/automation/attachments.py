"""Finds policies and rules added to Energon's roles and security groups outside the stack."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pulumi import automation as auto

from energon.config.foundation.security_groups import PROTOCOLS_WITH_PORTS, canonical_protocol
from energon.resource_types import COMPONENT, ROLE, SECURITY_GROUP, kind_of

_Outputs = Mapping[str, Any]
_Attachment = tuple[str, str]
"""The property of the role or group that lists the policy or rule, and a description of it."""

CONTROLLERS_RULES = ("elbv2.k8s.aws/", "kubernetes.io/rule/")
"""How the load balancer controllers begin the description of a rule."""
RULE_PEERS = ("cidrIpv4", "cidrIpv6", "prefixListId", "referencedSecurityGroupId")
_PEER_LISTS = ("cidrBlocks", "ipv6CidrBlocks", "prefixListIds", "securityGroups")


def foreign_attachments(steps: Sequence[auto.StepEventMetadata]) -> dict[str, list[_Attachment]]:
    """Keyed by the URN of the role or group. Any other URN gives an empty list."""
    ours = {
        made
        for step in steps
        for side in (step.old, step.new)
        if side and side.outputs
        for made in _made_by(step.type, side.outputs)
    }
    foreign: dict[str, list[_Attachment]] = defaultdict(list)
    for step in steps:
        if step.type in (ROLE, SECURITY_GROUP) and f"{COMPONENT}$" in step.urn and step.new:
            listed = set(_listed_on(step.new.id, step.new.outputs or {}))
            foreign[step.urn] = sorted(each for each in listed if (step.new.id, each) not in ours)
    return foreign


def _made_by(type_: str, outputs: _Outputs) -> Iterator[tuple[str, _Attachment]]:
    role, group = str(outputs.get("role")), str(outputs.get("securityGroupId"))
    match kind_of(type_):
        case "RolePolicyAttachment":
            yield role, ("managedPolicyArns", str(outputs.get("policyArn")))
        case "RolePolicy":
            yield role, ("inlinePolicies", str(outputs.get("name")))
        case "SecurityGroupIngressRule" | "SecurityGroupEgressRule" as kind:
            direction = "ingress" if "Ingress" in kind else "egress"
            for peer in filter(None, map(outputs.get, RULE_PEERS)):
                yield group, _rule(direction, outputs.get("ipProtocol"), outputs, peer)
        case "SecurityGroupRule":
            for peer in _peers(group, outputs):
                yield group, _rule(outputs["type"], outputs.get("protocol"), outputs, peer)


def _listed_on(owner: str, outputs: _Outputs) -> Iterator[_Attachment]:
    for arn in _items(outputs, "managedPolicyArns"):
        yield "managedPolicyArns", arn
    for policy in _items(outputs, "inlinePolicies"):
        if policy.get("name"):
            yield "inlinePolicies", policy["name"]
    for direction in ("ingress", "egress"):
        for rule in _items(outputs, direction):
            if not (rule.get("description") or "").startswith(CONTROLLERS_RULES):
                for peer in _peers(owner, rule):
                    yield _rule(direction, rule.get("protocol"), rule, peer)


def _items(outputs: _Outputs, name: str) -> list[Any]:
    """A secret list arrives masked as an object, and counts as empty."""
    value = outputs.get(name)
    return value if isinstance(value, list) else []


def _peers(group: str, rule: _Outputs) -> list[str]:
    peers = [peer for name in _PEER_LISTS for peer in _items(rule, name)]
    return [*filter(None, [*peers, rule.get("sourceSecurityGroupId"), rule.get("self") and group])]


def _rule(direction: str, protocol: Any, rule: _Outputs, peer: Any) -> _Attachment:
    protocol = canonical_protocol(protocol)
    traffic = "all traffic" if protocol == "-1" else f"protocol {protocol}"
    if protocol in PROTOCOLS_WITH_PORTS:
        traffic = f"{protocol} {rule.get('fromPort') or 0}-{rule.get('toPort') or 0}"
    # Another account's group is written as ACCOUNT/GROUP.
    peer = str(peer).rpartition("/")[2] if "sg-" in str(peer) else peer
    return direction, f"{traffic} {'from' if direction == 'ingress' else 'to'} {peer}"
