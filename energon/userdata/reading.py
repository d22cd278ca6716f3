"""Reads a node's labels, taints and room for pods back from its user data."""

import email
import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import yaml

from energon.config.framework.documents import value_at
from energon.userdata.kubelet import split_taint, taints_in_toml
from energon.userdata.mime import NODE_CONFIG

Object = dict[str, Any]

_BARE = re.compile(r"(?!#!).*^kind: +NodeConfig", re.MULTILINE | re.DOTALL)
_FLAG = re.compile(
    r"--(node-labels|register-with-taints|max-pods|kube-reserved|system-reserved)[= ]([\w./:=,-]+)"
)


@dataclass
class Kubelet:
    labels: dict[str, str] = field(default_factory=dict)
    taints: list[Object] = field(default_factory=list)
    max_pods: int | None = None
    kube_reserved: dict[str, str] = field(default_factory=dict)
    system_reserved: dict[str, str] = field(default_factory=dict)


@cache
def kubelet_of(user_data: str) -> Kubelet:
    """Understands Bottlerocket's TOML, NodeConfigs, and kubelet flags written out in a script."""
    kubelet = Kubelet()
    with suppress(tomllib.TOMLDecodeError):
        _read_toml(kubelet, value_at(tomllib.loads(user_data), "settings", "kubernetes") or {})
        return kubelet
    flags, message = [], email.message_from_bytes(user_data.encode())
    if "Content-Type" not in message and _BARE.match(user_data):
        # nodeadm also takes a NodeConfig that is not a MIME part.
        message = email.message_from_bytes(f"Content-Type: {NODE_CONFIG}\n\n{user_data}".encode())
    for part in message.walk():
        if not isinstance(payload := part.get_payload(decode=True), bytes):
            continue
        if part.get_content_type() == NODE_CONFIG:
            settings = value_at(yaml.safe_load(payload), "spec", "kubelet") or {}
            _read_config(kubelet, settings.get("config") or {})
            flags += settings.get("flags") or []
        else:
            flags += [re.sub(r"(?m)^\s*#.*", "", payload.decode(errors="replace"))]
    _read_flags(kubelet, " ".join(flags))
    return kubelet


def kubelet_from(config: Object) -> Kubelet:
    """For settings under the kubelet's own field names, as in an EC2NodeClass."""
    _read_config(kubelet := Kubelet(), config)
    return kubelet


def _read_toml(kubelet: Kubelet, settings: Object) -> None:
    kubelet.labels = settings.get("node-labels", {})
    kubelet.taints = [*map(_taint, taints_in_toml(settings.get("node-taints", {})))]
    kubelet.max_pods = settings.get("max-pods")
    kubelet.kube_reserved = settings.get("kube-reserved", {})
    kubelet.system_reserved = settings.get("system-reserved", {})


def _read_config(kubelet: Kubelet, config: Object) -> None:
    kubelet.taints = config.get("registerWithTaints", kubelet.taints)
    kubelet.max_pods = config.get("maxPods", kubelet.max_pods)
    kubelet.kube_reserved |= config.get("kubeReserved", {})
    kubelet.system_reserved |= config.get("systemReserved", {})


def _read_flags(kubelet: Kubelet, text: str) -> None:
    for name, value in _FLAG.findall(text):
        items = [item for item in value.split(",") if item]
        pairs = dict(item.partition("=")[::2] for item in items)
        if name == "node-labels":
            kubelet.labels |= pairs
        elif name == "register-with-taints":
            kubelet.taints = [_taint(item) for item in items]
        elif name == "kube-reserved":
            kubelet.kube_reserved = pairs
        elif name == "system-reserved":
            kubelet.system_reserved = pairs
        elif value.isdecimal():
            kubelet.max_pods = int(value)


def _taint(text: str) -> Object:
    return dict(zip(("key", "value", "effect"), split_taint(text), strict=True))
