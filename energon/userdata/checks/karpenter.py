"""A pool's kubelet settings, and the user data that Karpenter would overwrite or drop."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from ipaddress import ip_address
from typing import Any

from energon.config.foundation.versions import numbers
from energon.config.framework.documents import present, value_at
from energon.config.framework.messages import printable
from energon.config.framework.problems import Problems, advise, listed, refuse
from energon.config.framework.schemas import table
from energon.userdata import al2023, bootstrap_sh, bottlerocket
from energon.userdata.boot import ARGS, KUBELET, PRE, Boot
from energon.userdata.checks import joining, kubelet_rules, kubelet_settings
from energon.userdata.checks.kubelet_rules import Value, setting_key
from energon.userdata.checks.models import Node
from energon.userdata.checks.nodeadm import CONFIG, node_configs
from energon.userdata.karpenter import KEPT_IN_TOML, NODE_CLASS_FIELDS, node_class_kubelet

_TOML = "settings.kubernetes."
_SIGNALS = (
    "memory.available",
    "nodefs.available",
    "nodefs.inodesFree",
    "imagefs.available",
    "imagefs.inodesFree",
    "pid.available",
)
_QUANTITY = r"\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?"
_THRESHOLD = rf"([0-9]{{1,2}}(\.[0-9]{{1,2}})?|100(\.00?)?)%|{_QUANTITY}"
_LARGEST_INTEGER = 2**31 - 1

_POOLS_KEYS = {
    **{field: f"{KUBELET}.{field}" for field in NODE_CLASS_FIELDS},
    **{key: f"{KUBELET}.{field}" for field, key in NODE_CLASS_FIELDS.items() if key},
    "maxPodsExpression": f"{KUBELET}.maxPods",
    "node-labels": "labels",
    "node-taints": "taints",
    "registerWithTaints": "taints",
}
"""The settings that Karpenter writes or must know, each with the pool's key for it."""
_CLUSTER_KEYS = ("api-server", "cluster-certificate", "cluster-name")


def problems(boot: Boot, node: Node) -> Problems:
    if boot.kubelet:
        yield from _kubelet_problems(boot, node)
    instead = {setting_key(name): key for name, key in _POOLS_KEYS.items()}
    own = set(map(setting_key, boot.kubelet))
    for setting, name in _settings_in_user_data(boot):
        has, key = f"has {printable(name)}", name.removeprefix(_TOML)
        if pools_key := instead.get(setting_key(name)):
            message = f"{has}, which Karpenter overwrites or overlooks when it plans a node."
            yield refuse(setting, f"{message} Set the pool's {pools_key} instead.")
        elif name.startswith("spec.cluster.") or key in _CLUSTER_KEYS:
            yield refuse(setting, f"{has}, but Karpenter sets the cluster's details. Remove it.")
        elif setting_key(name) in own:
            yield refuse(setting, f"{has}, which the pool's kubelet also sets. Remove one of them.")
        elif key != name and key in table("bottlerocket")["settings"]["kubernetes"]:
            yield from _dropped_problems(boot, key) if node.checks_models else ()
    if boot.family == "Bottlerocket":
        yield from _command_problems(boot)
    if boot.family == "AL2" and bootstrap_sh.CALL.search(boot.pre_bootstrap_user_data):
        message = "calls bootstrap.sh, and Karpenter calls it again with its own options."
        yield refuse(PRE, f"{message} Remove the call, and use the pool's kubelet.")


def _settings_in_user_data(boot: Boot) -> Iterator[tuple[str, str]]:
    """Each kubelet or cluster setting as the user wrote it, with the pool's key that holds it."""
    if boot.family == "Bottlerocket":
        kubernetes = bottlerocket.parse(boot.bootstrap_extra_args, ARGS).get("kubernetes", {})
        yield from ((ARGS, _TOML + key) for key in kubernetes)
    elif boot.family == "AL2023":
        yield from ((ARGS, flag.partition("=")[0]) for flag in al2023.users_flags(boot))
        for setting, document, spec in node_configs(boot):
            config = value_at(document, "spec", "kubelet", "config") or {}
            names = [flag.partition("=")[0] for flag in spec.kubelet.flags]
            names += [f"{CONFIG}{key}" for key in config]
            names += [f"spec.cluster.{key}" for key in spec.cluster]
            names += ["spec.kubelet.maxPodsExpression"] * bool(spec.kubelet.maxPodsExpression)
            yield from ((setting, name) for name in names)


def _dropped_problems(boot: Boot, key: str) -> Problems:
    since = KEPT_IN_TOML.get(key)
    if since is None or numbers(boot.karpenter_version) < numbers(since):
        fix = f"Use kp_chart_version {since} or later" if since else "Remove it, or use a group"
        yield refuse(
            ARGS,
            f"has {_TOML}{key}, which Karpenter drops when it rewrites that table. {fix}. If your "
            "Karpenter does keep it, add node_settings to skip_checks.",
        )


def _command_problems(boot: Boot) -> Problems:
    commands = bottlerocket.parse(boot.bootstrap_extra_args, ARGS).get("bootstrap-commands")
    for name, command in commands.items() if isinstance(commands, dict) else ():
        if value_at(command, "mode") is None:
            message = f"has the bootstrap command {printable(name)} with no mode. Karpenter would"
            yield refuse(ARGS, f"{message} write an empty one. Set mode to always, once or off.")


def _kubelet_problems(boot: Boot, node: Node) -> Problems:
    config, in_node_class = present(boot.kubelet), node_class_kubelet(boot)
    for each in joining.problems(KUBELET, config, node, CONFIG):
        yield replace(each, message=each.message.replace(CONFIG, ""))
    # The API server checks the node class, even if the user skips Energon's tables.
    checked = config if node.checks_models else in_node_class
    yield from (found := list(kubelet_settings.config_problems(KUBELET, checked, node, "")))
    if any(each.fatal for each in found):
        return
    yield from kubelet_settings.soft_eviction_problems([(KUBELET, checked)])
    fields = table("kubelet")["config"]
    values = (Value(KUBELET, key, value) for key, value in checked.items() if key in fields)
    yield from kubelet_rules.problems(values, boot.family, node)
    for message in _node_class_faults(in_node_class, boot):
        yield refuse(KUBELET, message)
    if config.get("reservedSystemCPUs"):
        message = "has reservedSystemCPUs, which Karpenter does not count when it sizes a node."
        yield advise(KUBELET, f"{message} Set systemReserved.cpu to as many CPUs.")


def _node_class_faults(config: Mapping[str, Any], boot: Boot) -> Iterator[str]:
    """What Karpenter refuses or ignores, although the kubelet would take it."""
    for field in ("evictionHard", "evictionSoft", "kubeReserved", "systemReserved"):
        is_eviction = field.startswith("eviction")
        for name, amount in config.get(field, {}).items():
            if is_eviction and name not in _SIGNALS:
                yield f"has {field}.{name}, but Karpenter takes only {listed(_SIGNALS)}."
            elif not re.fullmatch(_THRESHOLD if is_eviction else _QUANTITY, amount):
                share = ", or a share of up to 100% with at most two decimals" * is_eviction
                yield f"has {field}.{name}, which must be a quantity of 0 or more{share}."
    soft, timed = (
        set(config.get(each, ())) for each in ("evictionSoft", "evictionSoftGracePeriod")
    )
    if lone := sorted(soft ^ timed):
        yield (
            f"has {listed(lone)} in only one of evictionSoft and evictionSoftGracePeriod, and "
            "Karpenter needs each signal in both."
        )
    for field, value in config.items():
        if type(value) in (int, float) and abs(value) > _LARGEST_INTEGER:
            yield f"has {field}, which must be at most {_LARGEST_INTEGER}."
    if config.get("maxPods") == 0:
        yield "has a maxPods of 0, so Karpenter would find no node with room for a pod. Remove it."
    if not all(map(_is_address, servers := config.get("clusterDNS", ()))):
        yield "has clusterDNS, which must be a list of IP addresses."
    elif len(servers) > 1 and boot.family != "AL2023":
        yield f"has several clusterDNS addresses, but Karpenter gives {boot.family} only the first."


def _is_address(text: str) -> bool:
    try:
        return bool(ip_address(text))
    except ValueError:
        return False
