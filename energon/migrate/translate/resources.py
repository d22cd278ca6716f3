"""Translates the resources beside the module that have a counterpart in Energon's config."""

import re
from collections.abc import Callable
from typing import Any

from energon.config import ClusterConfig
from energon.config.foundation.security_groups import ClusterRule, NodeRule
from energon.config.platform.addon_kinds import ADDON_KINDS
from energon.config.platform.controllers import ARGO_CD, CONTROLLERS, KARPENTER
from energon.migrate.model import ModuleCall
from energon.migrate.translate.addons import add_addon
from energon.migrate.translate.ledger import UNSET, Input
from energon.migrate.translate.node_rules import NODE_RULES
from energon.migrate.translate.sources import is_same
from energon.migrate.translate.walk import Place, carry, get, put
from energon.terraform.values import Gap

Translator = Callable[[Input, ModuleCall], None]
"""Gets one instance, whose value is the map of its arguments without the cluster's name."""

_ENTRIES = "eks_access_entries"
_INGRESS = "argocd_ingress_enabled"
_CONTROLLERS = {each.chart: each for each in CONTROLLERS if each.values_key}
# For each of the module's groups: Energon's rules for it, and how they name the other group.
_GROUPS = {
    "node": (NODE_RULES, NodeRule.OTHER_GROUP_KEY),
    "cluster": ("security_group_additional_rules", ClusterRule.OTHER_GROUP_KEY),
}
_RULE_KEYS = {
    "ip_protocol": "protocol",
    "cidr_ipv4": "cidr_blocks",
    "cidr_ipv6": "ipv6_cidr_blocks",
    "prefix_list_id": "prefix_list_ids",
    "referenced_security_group_id": "source_security_group_id",
}


def _key_of(given: Input) -> str:
    return re.sub(r"[^\w-]+", "-", given.name.partition(".")[2]).strip("-")


def _write(given: Input, parent: str, values: dict[str, Any], name: Any = None) -> str | None:
    """Adds an entry to one of Energon's maps, and returns its path."""
    config = given.ledger.config
    if not isinstance(taken := get(config, parent) or {}, dict):
        given.left_behind(f"Only Terraform knows {parent}. Add this to it by hand.")
        return None
    name = name if isinstance(name, str) and re.fullmatch(r"[\w-]+", name) else _key_of(given)
    while name in taken:
        name += "-2"
    carry(given.holding(values), Place(ClusterConfig, config), path := f"{parent}.{name}")
    return path


def _renamed(values: dict[str, Any], names: dict[str, str]) -> dict[str, Any]:
    return {names.get(key, key): value for key, value in values.items()}


def _addon(given: Input, cluster: ModuleCall) -> None:
    name = given.children.get("addon_name", given)
    given.moved_to(path := f"addons.{name.value}" if isinstance(name.value, str) else "addons")
    add_addon(given, name)
    key, ledger = f"{path}.resolve_conflicts_on_update", given.ledger
    if path != "addons" and get(ledger.config, key) is None and put(ledger.config, key, "NONE"):
        ledger.defaults[key] = "The default of aws_eks_addon."


def _access_entry(given: Input, cluster: ModuleCall) -> None:
    if path := _write(given, _ENTRIES, given.value):
        given.ledger.entry_paths[f"{given.name}.principal_arn"] = path


def _policy_association(given: Input, cluster: ModuleCall) -> None:
    values, ledger = dict(given.value), given.ledger
    arn, entries = values.pop("principal_arn", None), ledger.config.get(_ENTRIES)
    paths = [ledger.entry_paths.get(arn.expression)] if isinstance(arn, Gap) else []
    for name, entry in entries.items() if isinstance(entries, dict) else ():
        if arn and "." not in name and is_same(get(entry, "principal_arn"), arn):
            paths.append(f"{_ENTRIES}.{name}")
    if path := next(filter(None, paths), None):
        _write(given, f"{path}.policy_associations", values)
    else:
        given.left_behind(f"Its principal is not in {_ENTRIES}. Add the entry and this policy.")


def _identity_provider(given: Input, cluster: ModuleCall) -> None:
    match dict(given.value):
        case {"oidc": [dict(oidc)], **rest}:
            rest.pop("timeouts", None)
            _write(given, "identity_providers", oidc | rest)
        case _:
            given.left_behind("Write it as an entry of identity_providers.")


def _capability(given: Input, cluster: ModuleCall) -> None:
    values = _renamed(given.value, {"role_arn": "iam_role_arn"})
    if values.get("delete_propagation_policy") == "RETAIN":
        del values["delete_propagation_policy"]
    _write(given, "capabilities", values, values.pop("capability_name", None))


def _pod_identity(given: Input, cluster: ModuleCall) -> None:
    config, values = given.ledger.config, given.value
    account = values.get("namespace"), values.get("service_account")
    for controller in _CONTROLLERS.values():
        if controller.account == account and config.get(controller.switch or "") is True:
            given.differs(f"Energon makes the role of {controller.title}.")
            return
    for name, kind in ADDON_KINDS.items():
        if kind.account == account and isinstance(get(config, f"addons.{name}"), dict):
            identity = {key: value for key, value in values.items() if key != "namespace"}
            key = f"addons.{name}.pod_identity_association"
            carry(given.holding([identity]), Place(ClusterConfig, config), key)
            return
    _write(given, "pod_identities", values)


def _group_of(value: Any, cluster: ModuleCall) -> str | None:
    output = (
        rf"module\.{re.escape(cluster.name)}(\[[^]]*\])?\.(node|worker|cluster)_security_group_id"
    )
    found = re.fullmatch(output, value.expression) if isinstance(value, Gap) else None
    return found and found[2].replace("worker", "node")


def _rule(given: Input, cluster: ModuleCall) -> None:
    values = _renamed(given.value, _RULE_KEYS)
    group = _group_of(values.pop("security_group_id", None), cluster)
    if group is None:
        given.left_behind(
            "This rule is on neither of the module's two groups. Write it again with the IDs of "
            "the new cluster's groups, which are outputs of the stack."
        )
        return
    if direction := re.match(r"aws_vpc_security_group_(ingress|egress)", given.name):
        ports = {key: 0 for key in ("from_port", "to_port") if values.get(key) is None}
        values |= {"type": direction[1]} | ports
        for key in ("cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids"):
            values |= {key: [values[key]]} if values.get(key) else {}
    if values.pop("tags", None):
        given.children["tags"].differs("A rule gets only the cluster's tags.")
    key, other_group = _GROUPS[group]
    if peer := _group_of(values.get("source_security_group_id"), cluster):
        del values["source_security_group_id"]
        values["self" if peer == group else other_group] = True
    _write(given, key, values)


def _helm_release(given: Input, cluster: ModuleCall) -> None:
    chart = given.value.get("chart")
    controller = _CONTROLLERS.get(chart.rpartition("/")[2]) if isinstance(chart, str) else None
    if isinstance(chart, str) and chart.rpartition("/")[2] == KARPENTER.crd_chart:
        given.differs("Energon installs the CRDs together with Karpenter.")
        return
    if controller is None or controller.switch is None:
        given.left_behind("Write it as an entry of helm_releases, with its set blocks in values.")
        given.ledger.installers.append(given.name)
        return
    given.ledger.config[controller.switch] = True
    given.moved_to(controller.switch)
    if controller is ARGO_CD and put(given.ledger.config, _INGRESS, False):
        given.ledger.defaults[_INGRESS] = (
            "The chart's default. For an ingress, remove this key and set domain_name."
        )
    for key, each in given.children.items():
        if each.is_unset or each.value == []:
            each.not_needed(UNSET)
        elif key == "values" or key.startswith("set"):
            each.unsupported(
                "Energon sets the cluster's name and the role. Copy any other values to "
                f"{controller.values_key}."
            )
        elif key in ("name", "namespace", "version"):
            each.differs(
                f"Energon installs its own version in {controller.namespace}. "
                f"{controller.version_key} chooses another."
            )


TRANSLATORS: dict[str, Translator] = {
    "aws_eks_addon": _addon,
    "helm_release": _helm_release,
    "aws_eks_access_entry": _access_entry,
    "aws_eks_access_policy_association": _policy_association,
    "aws_eks_pod_identity_association": _pod_identity,
    "aws_eks_identity_provider_config": _identity_provider,
    "aws_eks_capability": _capability,
    "aws_security_group_rule": _rule,
    "aws_vpc_security_group_ingress_rule": _rule,
    "aws_vpc_security_group_egress_rule": _rule,
}
"""By resource type, in the order of translation: a later type may add to an earlier one's entry."""
