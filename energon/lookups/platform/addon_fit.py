"""Names add-on settings that EKS accepts, but that do not suit this cluster or its region."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from energon.config.cluster import ClusterConfig
from energon.config.framework.documents import is_hidden, value_at
from energon.config.framework.messages import printable
from energon.config.framework.problems import Problems, advise, listed, refuse, warn
from energon.config.platform import addon_kinds as kinds
from energon.config.platform.claims import items, text, tolerates
from energon.lookups.foundation.fips_endpoints import is_known, without_fips
from energon.policies.document import Place

# From pkg/driver/options.go of the EBS driver, which defines each flag in one mode only.
_EBS_FLAGS = {
    "node": "volume-attach-limit reserved-volume-attachments windows-host-process legacy-xfs "
    "csi-mount-point-prefix",
    "controller": "extra-tags extra-volume-tags k8s-tag-cluster-id warn-on-invalid-tag batching "
    "modify-volume-request-handler-timeout deprecated-metrics enable-node-local-volumes "
    "user-agent-extra aws-sdk-debug-log",
}
_EBS_NODE_TOLERATIONS = [{"operator": "Exists", "effect": "NoExecute"}]
_MIB = 2**20
_UNITS = {"": 1, "m": 1e-3, "k": 1e3, "M": 1e6, "G": 1e9, "Ki": 2**10, "Mi": _MIB, "Gi": 2**30}


def fit_problems(config: ClusterConfig, place: Place, name: str) -> Problems:
    """Each key is a path in the add-on's `configuration_values`."""
    values = config.installed_addons[name].configuration_values
    yield from _memory_problems(name, values)
    if not (kind := kinds.ADDON_KINDS.get(name)):
        return
    yield from _toleration_problems(config, name, values)
    fips = kind.fips
    is_switched_on = fips and fips.switch and _at(values, fips.switch) is True
    if fips and is_switched_on and is_known(place) and without_fips(place, fips.services):
        message = f"is true, but the add-on has no FIPS endpoint to call in {place.region}."
        yield refuse(fips.switch, f"{message} Remove it, or use a region in the US or Canada.")
    for path in kind.not_on_fargate:
        if _at(values, path) is True and config.addon_is_on_fargate(name):
            message = "is true, but fargate_profiles puts these pods on Fargate, which forbids it."
            yield refuse(path, f"{message} Remove it, or run the add-on on nodes.")
    for part, other in (("controller", "node"), ("node", "controller")) * (name == kinds.EBS_CSI):
        given = [
            text(each).partition("=")[0] for each in items(_at(values, f"{part}.additionalArgs"))
        ]
        if flags := [f"--{each}" for each in _EBS_FLAGS[other].split() if f"--{each}" in given]:
            message = f"has {listed(flags)}, which only the driver's {other} pods accept."
            yield refuse(f"{part}.additionalArgs", f"{message} Use {other}.additionalArgs.")


def _at(values: Mapping[str, Any], path: str) -> Any:
    return value_at(values, *path.split("."))


def _toleration_problems(config: ClusterConfig, name: str, values: Mapping[str, Any]) -> Problems:
    lists = {path: _at(values, path) for path in kinds.ADDON_KINDS[name].daemon_tolerations}
    if name == kinds.EBS_CSI:
        own, switch = _at(values, "node.tolerations"), _at(values, "node.tolerateAllTaints")
        if switch is False:
            lists = {"node.tolerateAllTaints": _EBS_NODE_TOLERATIONS if own is None else own}
        elif own and not is_hidden(switch):
            yield warn("node.tolerations", "has no effect unless node.tolerateAllTaints is false.")
    places = {g.key("taints"): g.taints for g in config.node_groups if not g.is_windows}
    for pool in config.pools:
        places[pool.key("taints")] = list(pool.settings.taints.values())
        if name == kinds.VPC_CNI:
            # Most DaemonSets that remove a startup taint need the node's network first.
            places[pool.key("startup_taints")] = list(pool.settings.startup_taints.values())
    for path, given in lists.items():
        parent = path.split(".")[:-1]
        # With a selector or an affinity, the user has chosen the nodes.
        is_placed = any(value_at(values, *parent, key) for key in ("nodeSelector", "affinity"))
        if not isinstance(given, list) or is_hidden(given) or is_placed:
            continue
        # The EBS chart always tolerates the taint that its plugin removes.
        given = [*given, {"key": "ebs.csi.aws.com/agent-not-ready", "operator": "Exists"}]
        if missed := [key for key, taints in places.items() if not tolerates(given, taints)]:
            yield {kinds.VPC_CNI: refuse, kinds.OBSERVABILITY: advise}.get(name, warn)(
                path,
                f"keeps the add-on off the nodes with the taints in {listed(missed)}, so it cannot "
                "serve the pods there. Remove it, or add tolerations for those taints.",
            )


def _resources(values: Mapping[str, Any], parent: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if key == "resources":
            yield f"{parent}resources", value
        elif isinstance(value, Mapping):
            yield from _resources(value, f"{parent}{printable(key)}.")


def _bytes(quantity: Any) -> float | None:
    parts = re.fullmatch(r"(\d{1,15}(?:\.\d{1,9})?)(\w*)", text(quantity))
    return float(parts[1]) * _UNITS[parts[2]] if parts and parts[2] in _UNITS else None


def _memory_problems(name: str, values: Mapping[str, Any]) -> Problems:
    for path, resources in _resources(values):
        limit, request = (_bytes(_at(resources, f"{key}.memory")) for key in ("limits", "requests"))
        key = f"{path}.limits.memory"
        if not limit:
            continue
        if limit < _MIB:
            yield refuse(key, "is under 1Mi, so the container cannot start. Use the unit Mi or Gi.")
        elif request and limit < request:
            yield refuse(key, "is below requests.memory, which Kubernetes refuses. Raise it.")
        # This is the driver's own formula, for ten volumes that are mounted at once.
        elif (name, path) == (kinds.EFS_CSI, "node.resources") and limit < 630 * _MIB:
            yield advise(
                key,
                "is under 630Mi. Every mount's proxy runs in this container, so heavy writes or "
                "many volumes may get it killed, which hangs its mounts. Raise or remove it.",
            )
