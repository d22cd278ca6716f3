"""Checks a user's node settings against the programs that read them on the node."""

from dataclasses import replace

from energon.config.framework.problems import Problems
from energon.userdata.boot import Boot
from energon.userdata.checks import bootstrap, bottlerocket, karpenter, nodeadm, scripts
from energon.userdata.checks.models import KUBELET_ROOT, Node

__all__ = ["KUBELET_ROOT", "Node", "setting_problems"]

_CHECKS = {
    "AL2": bootstrap.al2_problems,
    "AL2023": nodeadm.problems,
    "Bottlerocket": bottlerocket.problems,
    "Windows": bootstrap.windows_problems,
}


def setting_problems(boot: Boot, node: Node) -> Problems:
    """For user data that renders. Each problem's key is one of the group's settings."""
    node = replace(node, edits_kubelet=scripts.edits_kubelet(boot))
    yield from _CHECKS[boot.family](boot, node)
    if boot.karpenter_version:
        yield from karpenter.problems(boot, node)
    if node.checks_models and boot.family != "Bottlerocket":
        yield from scripts.foreign_problems(boot, node)
    if node.checks_models and boot.family in ("AL2", "AL2023"):
        yield from scripts.misread_problems(boot)
