"""Prepares a pool's user data, which Karpenter parses and merges with its own bootstrap."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import tomli_w

from energon.config.foundation.versions import numbers
from energon.config.framework.documents import merged, present
from energon.config.framework.messages import printable
from energon.config.framework.spelling import meant_by
from energon.userdata import bottlerocket, mime, node_config
from energon.userdata.boot import (
    ANY_CLUSTER,
    ARGS,
    KUBELET,
    MOST_BYTES,
    POST,
    POST_PARTS,
    PRE,
    PRE_PARTS,
    Boot,
    UserDataError,
)

NODE_CLASS_FIELDS = {
    "clusterDNS": "cluster-dns-ip",
    "cpuCFSQuota": "cpu-cfs-quota-enforced",
    "evictionHard": "eviction-hard",
    "evictionMaxPodGracePeriod": "eviction-max-pod-grace-period",
    "evictionSoft": "eviction-soft",
    "evictionSoftGracePeriod": "eviction-soft-grace-period",
    "imageGCHighThresholdPercent": "image-gc-high-threshold-percent",
    "imageGCLowThresholdPercent": "image-gc-low-threshold-percent",
    "kubeReserved": "kube-reserved",
    "maxPods": "max-pods",
    "podsPerCore": None,
    "systemReserved": "system-reserved",
}
"""The kubelet's fields that an EC2NodeClass has, each with its key on Bottlerocket."""

TOML_FIELDS = {
    "allowedUnsafeSysctls": "allowed-unsafe-sysctls",
    "clusterDomain": "cluster-domain",
    "containerLogMaxFiles": "container-log-max-files",
    "containerLogMaxSize": "container-log-max-size",
    "containerLogMaxWorkers": "container-log-max-workers",
    "containerLogMonitorInterval": "container-log-monitor-interval",
    "cpuManagerPolicy": "cpu-manager-policy",
    "cpuManagerReconcilePeriod": "cpu-manager-reconcile-period",
    "eventBurst": "event-burst",
    "eventRecordQPS": "event-qps",
    "kubeAPIBurst": "kube-api-burst",
    "kubeAPIQPS": "kube-api-qps",
    "memoryManagerPolicy": "memory-manager-policy",
    "podPidsLimit": "pod-pids-limit",
    "registryBurst": "registry-burst",
    "registryPullQPS": "registry-qps",
    "seccompDefault": "seccomp-default",
    "serverTLSBootstrap": "server-tls-bootstrap",
    "shutdownGracePeriod": "shutdown-grace-period",
    "shutdownGracePeriodCriticalPods": "shutdown-grace-period-for-critical-pods",
    "singleProcessOOMKill": "single-process-oom-kill",
    "topologyManagerPolicy": "topology-manager-policy",
    "topologyManagerScope": "topology-manager-scope",
}
"""The kubelet's other fields that can reach Bottlerocket, each with its key there."""

KEPT_IN_TOML = {
    **dict.fromkeys([*filter(None, NODE_CLASS_FIELDS.values()), *TOML_FIELDS.values()], "1.0"),
    **dict.fromkeys(("cloud-provider", "credential-providers", "static-pods"), "1.0"),
    "device-ownership-from-security-context": "1.3",
    **dict.fromkeys(("eviction-max-pod-grace-period", "single-process-oom-kill"), "1.5"),
    **dict.fromkeys(("eviction-soft", "eviction-soft-grace-period"), "1.5"),
    **dict.fromkeys(("container-log-max-workers", "container-log-monitor-interval"), "1.6"),
    **dict.fromkeys(("cpu-manager-policy-options", "hostname-override-source"), "1.9"),
    **dict.fromkeys(("ids-per-pod", "log-level"), "1.9"),
    "memory-manager-policy": "1.10",
    "topology-manager-policy-options": "1.13",
}
"""The keys of [settings.kubernetes] that Karpenter 1.14 passes on, each with the first version
that does. They are the fields of its type BottlerocketKubernetes."""

_USE_AL2023 = "Remove it, or use an AL2023 ami_type."
_OWN_LABELS = 1024
"""Room for the labels that Karpenter adds, and for the wrapping of its bootstrap."""


def node_class_kubelet(boot: Boot) -> dict[str, Any]:
    """The settings that go in the EC2NodeClass, where Karpenter counts them when it sizes nodes."""
    return {key: value for key, value in present(boot.kubelet).items() if key in NODE_CLASS_FIELDS}


def added_bytes(boot: Boot, *labels_and_taints: object) -> int:
    """An estimate of what Karpenter's bootstrap adds to the user data."""
    return len(str((ANY_CLUSTER, node_class_kubelet(boot), labels_and_taints))) + _OWN_LABELS


def prepared(boot: Boot) -> Boot:
    """Moves the kubelet's other settings into the user data."""
    others = {key: value for key, value in boot.kubelet.items() if key not in NODE_CLASS_FIELDS}
    if "registerWithTaints" in others:
        message = "has registerWithTaints, which Karpenter overwrites. Use taints instead."
        raise UserDataError(KUBELET, message)
    if len(str(others)) > MOST_BYTES // 2:
        raise UserDataError(KUBELET, "is too long for EC2's 16 KB of user data. Shorten it.")
    if boot.family == "Bottlerocket":
        return _for_bottlerocket(boot, present(others))
    _check_mime(boot)
    if boot.family == "AL2023":
        parts = [node_config.part({"kubelet": {"config": others}})] if others else []
        return replace(boot, cloudinit_post_nodeadm=[*boot.cloudinit_post_nodeadm, *parts])
    cause = "Karpenter runs bootstrap.sh last, with its own options"
    if setting := boot.first_given(ARGS, POST):
        raise UserDataError(setting, f"has no effect on AL2, because {cause}. {_USE_AL2023}")
    for field in others:
        message = f"has {printable(field)}, which has no effect on AL2, because {cause}."
        raise UserDataError(KUBELET, f"{message} {_USE_AL2023}")
    return boot


def _check_mime(boot: Boot) -> None:
    texts = [(name, getattr(boot, name)) for name in (PRE, POST)]
    for name in (PRE_PARTS, POST_PARTS):
        parts = (mime.checked(each, name) for each in getattr(boot, name))
        texts += [(name, part.content) for part in parts if part.content_type != mime.NODE_CONFIG]
    for setting, text in texts:
        if re.search(r"(?m)^--//(--)?[ \t]*$", text):
            message = "has the line --//, which is the boundary of Karpenter's MIME archive."
            raise UserDataError(setting, f"{message} Give the content without MIME's framing.")
        if boot.family == "AL2023" and (found := re.search(r"[^\0-\x7f]|\r", text)):
            raise UserDataError(
                setting,
                f"has the character {found[0]!a}. It would need base64, and Karpenter drops the "
                "header that tells the node to decode that. Use only ASCII text.",
            )


def _whole(value: Any) -> Any:
    """Karpenter cannot parse TOML that has 4096.0 in place of a whole number."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _for_bottlerocket(boot: Boot, others: Mapping[str, Any]) -> Boot:
    if boot.kubelet.get("podsPerCore") is not None:
        raise UserDataError(KUBELET, "has podsPerCore, which Bottlerocket lacks. Use maxPods.")
    for field in present(boot.kubelet):
        if not (key := TOML_FIELDS.get(field) or NODE_CLASS_FIELDS.get(field)):
            meant = meant_by(field, [*NODE_CLASS_FIELDS, *TOML_FIELDS])
            message = f"has {printable(field)}, which Karpenter cannot pass on to Bottlerocket."
            fix = f"Did you mean {meant}?" if meant else _USE_AL2023
            raise UserDataError(KUBELET, f"{message} {fix}")
        if numbers(boot.karpenter_version) < numbers(since := KEPT_IN_TOML[key]):
            message = f"has {field}, which needs kp_chart_version {since} or later on Bottlerocket."
            raise UserDataError(KUBELET, message)
    if not others:
        return boot
    ours = {"kubernetes": {TOML_FIELDS[field]: _whole(value) for field, value in others.items()}}
    settings = merged(bottlerocket.parse(boot.bootstrap_extra_args, ARGS), ours)
    try:
        return replace(boot, bootstrap_extra_args=tomli_w.dumps({"settings": settings}))
    except TypeError:
        raise UserDataError(KUBELET, "has a null in a list. Remove the null.") from None
