"""What a user's boot script expects of the node, and does not find there."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product

from energon.config.framework.problems import Problems, advise, warn
from energon.userdata import mime, own_template
from energon.userdata.boot import (
    ARGS,
    POST,
    POST_PARTS,
    PRE,
    PRE_PARTS,
    TEMPLATE,
    Boot,
    UserDataError,
)
from energon.userdata.checks.models import Node

LOCAL_DISKS = "/mnt/k8s-disks"
_OWN = {
    "AL2": r"/etc/eks/bootstrap\.sh|/etc/kubernetes/kubelet/kubelet-config\.json"
    r"|/etc/eks/containerd/containerd-config\.toml"
    r"|\b(KUBELET_EXTRA_ARGS|USE_MAX_PODS|DNS_CLUSTER_IP|LOCAL_DISKS|CONTAINERD_CONFIG_FILE"
    r"|CONTAINER_RUNTIME|PAUSE_CONTAINER_(IMAGE|VERSION))(?==)",
    "AL2023": r"\bnodeadm init\b|/etc/eks/nodeadm\.d|/etc/kubernetes/kubelet/config\.json",
    "Bottlerocket": r"\bapiclient (set|apply)\b|\A\s*\[settings\b",
    "Windows": r"Start-EKSBootstrap\.ps1|<powershell>",
}
"""The commands, files and variables that only one family's bootstrap has."""
_NODE_CONFIG = r"\A[\s-]*(apiVersion: *node\.eks\.aws/|kind: *NodeConfig)"
_MISREAD = {
    r"\s+#!(?!.*[/ ](ba)?sh\b)": (
        "has white space before its #! line, so it runs in Bash. Start the script with #!."
    ),
    r"\s*#cloud-config": (
        "holds cloud-config, but runs as a script, so the settings have no effect. On AL2023, move "
        f"it to {PRE_PARTS}. On AL2, use {TEMPLATE}."
    ),
}
"""The starts of scripts that Linux does not run as their author meant, each with the finding."""
_USES_FILES = r"(?m)^[ \t]*(if |sudo |! )*(\[\[?|test|cd|mkdir|cp|mv|chown|chmod|touch|rsync) .*"


def scripts_of(boot: Boot) -> Iterator[tuple[str, str]]:
    yield from ((name, getattr(boot, name)) for name in (PRE, POST))
    for name in (PRE_PARTS, POST_PARTS):
        parts = (mime.checked(each, name) for each in getattr(boot, name))
        yield from ((name, x.content) for x in parts if x.content_type != mime.NODE_CONFIG)
    # The template is read alone, so that no fault is reported twice. It may not fill in that way.
    with suppress(UserDataError):
        yield TEMPLATE, own_template.fill(replace(boot, **dict.fromkeys((PRE, POST, ARGS), "")))


def _code_of(boot: Boot) -> list[tuple[str, str]]:
    return [(name, re.sub(r"(?m)(^|[ \t])#.*", "", text)) for name, text in scripts_of(boot)]


def edits_kubelet(boot: Boot) -> bool:
    """Whether a script may change the kubelet's config or folder in a way that no check follows."""
    return any(re.search("/(etc/kubernetes|var/lib)/kubelet", text) for _, text in _code_of(boot))


def misread_problems(boot: Boot) -> Problems:
    """Energon does not mend such a script, because a changed byte would replace running nodes."""
    for setting, (start, message) in product((PRE, POST), _MISREAD.items()):
        if re.match(start, getattr(boot, setting)):
            yield warn(setting, message)


def foreign_problems(boot: Boot, node: Node) -> Problems:
    scripts = _code_of(boot)
    read = {name for _, text in scripts for name in re.findall(r"\$\{?(\w+)", text)}
    instead = f"a NodeConfig in {PRE_PARTS}" if boot.family == "AL2023" else ARGS
    for setting, text in scripts:
        if setting in (PRE, POST) and re.match(_NODE_CONFIG, text):
            message = "holds a NodeConfig, but runs as a script, so the settings have no effect."
            yield warn(setting, f"{message} Use {instead}.")
        # A custom image may have anything, and a script that asks for its OS may serve several.
        is_sure = node.is_stock and not re.search("os-release|command -v|which ", text)
        for family in (each for each in _OWN if each != boot.family):
            used = (found[0].strip() for found in re.finditer(_OWN[family], text))
            if name := next((each for each in used if each not in read), None):
                yield (warn if is_sure else advise)(
                    setting,
                    f"uses {name}, which belongs to {family}'s bootstrap and does not work on "
                    f"EKS's {boot.family} image. Use {instead} for the node's settings.",
                )


def early_disk_problems(boot: Boot, folder: str) -> Problems:
    """For a bootstrap that mounts the instance store under `folder`, after most scripts ran."""
    scripts, uses = _code_of(boot), rf"{_USES_FILES}(?<![\w/]){re.escape(folder.rstrip('/'))}/\w"
    if any("setup-local-disks" in text for _, text in scripts):
        return
    for setting, text in scripts:
        if setting != POST and re.search(uses, text):
            # The lines may be in a file that the script writes, to be run later.
            yield (advise if re.search("<<|system(d|ctl)", text) else warn)(
                setting,
                "uses the instance store's folder, but runs before the bootstrap mounts the disks "
                f"there. Move those lines to {POST}.",
            )
