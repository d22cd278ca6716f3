"""Finds the instances in a Terraform state that are the resources which a stack took."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from energon import resource_types as types
from energon.adopt.terraform_state import Instance
from energon.automation.resources import revealed
from energon.config.adoption.blocked_keys import as_snake
from energon.config.foundation.security_groups import PROTOCOLS_WITH_PORTS
from energon.config.framework.documents import value_at

Json = Mapping[str, Any]
Key = tuple[str, ...]
"""What identifies a resource, whichever tool describes it."""

_ATTACHMENT = "iamrolepolicyattachment"
# For the types whose ID depends on the tool or its version, the attributes that identify one.
_IDENTIFIED_BY = {
    _ATTACHMENT: "role policy_arn",
    "cloudwatcheventtarget": "rule target_id",
    "ekspodidentityassociation": "association_id",
    "sqsqueue": "name",
}
# Terraform has these as resources, but each is a setting of the resource that the attribute names.
_SETTINGS_OF = {
    "aws_ec2_tag": "resource_id",
    "aws_autoscaling_group_tag": "autoscaling_group_name",
    "aws_kms_key_policy": "key_id",
    "aws_iam_role_policies_exclusive": "role_name",
    "aws_iam_role_policy_attachments_exclusive": "role_name",
}
_OWNERS = (types.SECURITY_GROUP, types.LAUNCH_TEMPLATE, types.SCALING_GROUP, types.KMS_KEY)
_PEERS = ("cidr_ipv4", "cidr_ipv6", "prefix_list_id", "referenced_security_group_id")


class Matches(NamedTuple):
    taken: list[Instance]
    unclear: list[Instance]
    """Namesakes under several providers, of which only one can be in this cluster."""


def match(instances: Sequence[Instance], entries: Sequence[Json], region: str) -> Matches:
    """`entries` are from Pulumi's state."""
    arns = {key: arn for entry in entries for key, arn in _keys_of_entry(entry)}
    by_keys: dict[tuple[Key, ...], list[Instance]] = defaultdict(list)
    for each in instances:
        keys, attributes = tuple(_keys_of_instance(each)), each.attributes
        is_taken = keys and all(
            key in arns and _may_be_one(arns[key], attributes.get("arn")) for key in keys
        )
        if is_taken and attributes.get("region") in (None, "", region):
            by_keys[keys].append(each)
    # Without an ARN, only the provider tells a resource from its namesake somewhere else.
    ours = {one.provider for each in by_keys.values() for one in each if one.attributes.get("arn")}
    matches = Matches([], [])
    for namesakes in by_keys.values():
        likely = [each for each in namesakes if each.provider in ours] or namesakes
        is_clear = len({each.provider for each in likely}) == 1 or likely[0].provider in ours
        (matches.taken if is_clear else matches.unclear).extend(likely)
    return matches


def _may_be_one(ours: str, theirs: Any) -> bool:
    """Compares two ARNs' regions and accounts. A provider may have left out the account."""
    pairs = zip(ours.split(":")[3:5], str(theirs).split(":")[3:5], strict=False)
    return all(one == other for one, other in pairs if one and other)


def _keys_of_entry(entry: Json) -> Iterator[tuple[Key, str]]:
    """Each key with the resource's ARN, if it has one."""
    type_, id_ = entry["type"], entry["id"]
    kind, outputs = types.kind_of(type_), revealed(entry.get("outputs") or {})
    if type_.startswith("kubernetes:"):
        yield (kind.lower(), id_), ""
        return
    attributes = {as_snake(key): value for key, value in outputs.items()} | {"id": id_}
    service = type_.removeprefix("aws:").partition("/")[0].removeprefix("ec2")
    yield _aws_key(service + kind.lower(), attributes), outputs.get("arn") or ""
    if service == "vpc":
        direction = "egress" if "Egress" in kind else "ingress"
        peer = next(filter(None, map(attributes.get, _PEERS)), "")
        yield _rule_key(attributes, direction, attributes.get("ip_protocol"), peer), ""
    owners = [id_, outputs.get("arn")] if type_ in (*_OWNERS, types.ROLE) else []
    if type_ == types.CLUSTER:
        owners.append(value_at(outputs, "vpcConfig", "clusterSecurityGroupId"))
    for each in outputs.get("resources") or [] if type_ == types.NODE_GROUP else []:
        owners += [group["name"] for group in each.get("autoscalingGroups") or []]
    yield from ((("owner", owner), "") for owner in owners if owner)


def _aws_key(kind: str, attributes: Json) -> Key:
    """`kind` is Terraform's type, without `aws` and without underscores."""
    if kind == "sqsqueuepolicy":  # The host in a queue's URL depends on the endpoint.
        return (kind, *str(attributes.get("queue_url")).split("/")[-2:])
    return (kind, *(str(attributes.get(name)) for name in _IDENTIFIED_BY.get(kind, "id").split()))


def _rule_key(rule: Json, direction: Any, protocol: Any, peer: Any) -> Key:
    has_ports = protocol in PROTOCOLS_WITH_PORTS
    # An import leaves out an ICMP type or code of -1.
    given = (rule.get(key) for key in ("from_port", "to_port") if has_ports)
    ports = [-1 if port is None else port for port in given]
    peer = re.sub(r"^\d+/sg-", "sg-", str(peer))
    return tuple(map(str, (rule.get("security_group_id"), direction, protocol, *ports, peer)))


def _items(attributes: Json, *names: str) -> list[Any]:
    lists = (attributes.get(name) for name in names)
    return [item for each in lists if isinstance(each, list) for item in each]


def _rules(rule: Json) -> list[Key]:
    """Terraform's rule is one of EC2's rules for each of its peers."""
    peers = _items(rule, "cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids")
    peers += [rule.get("security_group_id" if rule.get("self") else "source_security_group_id")]
    return [_rule_key(rule, rule.get("type"), rule.get("protocol"), each) for each in peers if each]


def _attachments(attachment: Json) -> list[Key]:
    if _items(attachment, "users", "groups"):
        return []
    arn = str(attachment.get("policy_arn"))
    return [(_ATTACHMENT, str(role), arn) for role in _items(attachment, "roles")]


def _object(kind: Any, metadata: Any) -> list[Key]:
    path = (value_at(metadata, "namespace"), value_at(metadata, "name"))
    return [(str(kind).lower(), "/".join(str(each) for each in path if each))]


def _manifest(attributes: Json) -> list[Key]:
    manifest = value_at(attributes, "manifest", "value")
    return _object(value_at(manifest, "kind"), value_at(manifest, "metadata"))


_READERS: dict[str, Callable[[Json], list[Key]]] = {
    "aws_security_group_rule": _rules,
    "aws_iam_policy_attachment": _attachments,
    "helm_release": lambda release: _object("Release", release),
    "kubectl_manifest": lambda manifest: _object(manifest.get("kind"), manifest),
    "kubernetes_manifest": _manifest,
}


def _keys_of_instance(instance: Instance) -> list[Key]:
    """The instance is taken if all of these are."""
    type_, attributes = instance.type, instance.attributes
    if type_ in _READERS:
        return _READERS[type_](attributes)
    if type_ in _SETTINGS_OF:
        return [("owner", str(attributes.get(_SETTINGS_OF[type_])))]
    provider, _, kind = type_.partition("_")
    kind = re.sub(r"_v\d$|_", "", kind)
    return [_aws_key(kind, attributes)] if provider in ("aws", "kubernetes") else []


def needed(
    left: Sequence[Instance], taken: Sequence[Instance], entries: Sequence[Json]
) -> set[Instance]:
    """Those of `left` that a taken resource names, or that name one, and so on from there."""
    found: set[Instance] = set()
    added, text = [*taken], json.dumps(revealed([each.get("outputs") for each in entries]))
    keys = (key for entry in entries for key, _ in _keys_of_entry(entry))
    names = {json.dumps(key[1]) for key in keys if key[0] == "owner"}
    texts = {each: json.dumps(each.attributes | {"tags": 0, "tags_all": 0}) for each in left}
    while added:
        names.update(*map(_names, added))
        text += "".join(json.dumps(each.attributes) for each in added)
        added = [
            each
            for each in left
            if each not in found
            and (any(n in text for n in _names(each)) or any(n in texts[each] for n in names))
        ]
        found.update(added)
    return found


def _names(instance: Instance) -> set[str]:
    values = map(instance.attributes.get, ("id", "arn", "name"))
    return {json.dumps(each) for each in values if each and isinstance(each, str)}
