"""Writes the table of the kubelet's settings, flags and feature gates.

    python -m scripts.tables.kubelet KUBELET_CHECKOUT 1.30=HELP_FILE 1.31=HELP_FILE ...

The checkout is of kubernetes/kubelet, with its tags. A help file holds the output of
`kubelet --help` for one version. Give every version from the oldest to the newest that you have.
"""

import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from scripts.tables.shapes import TABLES, as_text

ABOUT = """
The kubelet's settings, as a shape, and its flags and feature gates. A number is a minor version of
Kubernetes. Written by scripts/tables/kubelet.py from the types in kubernetes/kubelet and from the
output of `kubelet --help` (both Apache-2.0).
"""
_TYPES: dict[str, Any] = {
    "bool": "boolean",
    "string": "string",
    "int32": "integer",
    "int64": "integer",
    "float64": "number",
    "metav1.Duration": "duration",
    "v1.Taint": dict.fromkeys(("key", "value", "effect", "timeAdded"), "string"),
}
_SIGNALS = [
    "allocatableMemory.available",
    "memory.available",
    "pid.available",
    *(f"{fs}fs.{x}" for fs in ("container", "image", "node") for x in ("available", "inodesFree")),
]
_RESERVED = dict.fromkeys(("cpu", "ephemeral-storage", "memory", "pid"), "quantity")
_MAPS = {
    "evictionHard": dict.fromkeys(_SIGNALS, "threshold"),
    "evictionMinimumReclaim": dict.fromkeys(_SIGNALS, "threshold"),
    "evictionSoft": dict.fromkeys(_SIGNALS, "threshold"),
    "evictionSoftGracePeriod": dict.fromkeys(_SIGNALS, "duration"),
    "kubeReserved": _RESERVED,
    "systemReserved": _RESERVED,
}
"""Plain maps in the types. The kubelet's OpForSignal and parseResourceList limit their keys."""
_UNLISTED_FLAGS = {
    "iptables-drop-bit": {"type": "int32", "removed": 31},
    "iptables-masquerade-bit": {"type": "int32", "removed": 31},
    "windows-priorityclass": {"type": "string", "only": "Windows"},
    "windows-service": {"type": "bool", "only": "Windows"},
}
"""Flags that the kubelet of 1.30 accepts but hides, and the flags in osflags_windows.go."""
_REMOVED = {"pod-infra-container-image": 35}
_CADVISOR_FLAGS_REMOVED = 37
"""Removals after the newest help file, by Kubernetes' pull requests 133779 and 139870."""


def _shape(type_: str, source: str) -> Any:
    type_ = type_.removeprefix("*")
    if type_ in _TYPES:
        return _TYPES[type_]
    if found := re.fullmatch(r"(\[\]|map\[string\])(.*)", type_):
        return {"[]" if found[1] == "[]" else "*": _shape(found[2], source)}
    if "." in type_:
        return "object"
    if choices := re.findall(rf'\w {type_} = "(\w+)"', source):
        return choices
    (body,) = re.findall(rf"(?s)type {type_} struct \{{(.*?)\n\}}", source)
    fields = re.findall(r'(?m)^\t\w+ +(\S+) +`json:"(\w+)', body)
    return {key: _shape(inner, source) for inner, key in fields}


def _configs(checkout: str, oldest: int) -> dict[int, Any]:
    """The shape of KubeletConfiguration at the newest tag of each minor version."""

    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", "-C", checkout, *arguments], text=True)

    tags = git("-c", "versionsort.suffix=-", "tag", "--sort=version:refname", "--list", "v0.*")
    newest = {int(tag.split(".")[1]): tag for tag in tags.split()}
    newest[max(newest)] = "HEAD"
    return {
        minor: _shape("KubeletConfiguration", git("show", f"{tag}:config/v1beta1/types.go"))
        for minor, tag in newest.items()
        if minor >= oldest
    }


def _flags(text: str) -> dict[str, tuple[str, str]]:
    """Each flag's type and description."""
    rows = re.findall(r"(?m)^ +(?:-\w, )?--([\w-]+)(?: (\S+))?  +(.*)", text)
    # A switch shows no type, unless its description quotes a word or it may have a value.
    switches = ("", "RuntimeDefault", "version[=true]")
    return {name: ("bool" if type_ in switches else type_, about) for name, type_, about in rows}


def _spans(by_version: dict[int, Any]) -> dict[str, list[int]]:
    """The first and last version that has each name."""
    spans: dict[str, list[int]] = {}
    for minor, names in sorted(by_version.items()):
        for name in names:
            spans.setdefault(name, [minor, minor])[1] = minor
    return spans


def main(checkout: str, *files: str) -> None:
    pairs = (each.split("=", 1) for each in files)
    helps = {int(version.split(".")[1]): Path(path).read_text() for version, path in pairs}
    oldest, newest = min(helps), max(helps)
    configs = _configs(checkout, oldest)
    config = configs[max(configs)] | _MAPS
    config |= {"apiVersion": ["kubelet.config.k8s.io/v1beta1"], "kind": ["KubeletConfiguration"]}
    settings = {key.lower(): key for key in config}

    listed = {minor: _flags(text) for minor, text in helps.items()}
    flags: dict[str, Any] = dict(_UNLISTED_FLAGS)
    for name, (first, last) in _spans(listed).items():
        type_, about = listed[last][name]
        removed = _CADVISOR_FLAGS_REMOVED if "cadvisor flag" in about else _REMOVED.get(name)
        setting = settings.get(name.replace("-", ""))
        row = {"type": type_, "setting": setting, "added": first > oldest and first}
        row["removed"] = last + 1 if last < newest else removed
        flags[name] = {key: value for key, value in row.items() if value}
        if setting and (found := re.search(r"Possible values: ((?:'[\w-]+',? ?)+)", about)):
            config[setting] = re.findall(r"'([\w-]+)'", found[1])

    gates = {minor: re.findall(r"(\w+)=true\|false", text) for minor, text in helps.items()}
    domains, labels = re.findall(r"allowed \w+ \((.*?)\)", listed[newest]["node-labels"][1])
    content = {
        "config": config,
        "config_added": {key: x[0] for key, x in _spans(configs).items() if x[0] > oldest},
        "flags": flags,
        "gates": _spans(gates),
        "help_versions": [oldest, newest],
        "label_domains": domains.split(", "),
        "labels": labels.split(", "),
    }
    (TABLES / "kubelet.yaml").write_text(as_text(content, ABOUT))


if __name__ == "__main__":
    main(*sys.argv[1:])
