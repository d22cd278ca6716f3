"""The rights and the configuration that we give each add-on."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pulumi

from energon.components.foundation import Foundation
from energon.components.identities import Rights
from energon.components.part import Part
from energon.config.addon_kinds import COREDNS, VPC_CNI
from energon.config.layout import Layout
from energon.policies import networking


@dataclass(frozen=True)
class Setup:
    configuration: dict[str, Any] = field(default_factory=dict)
    rights: Rights | None = None
    needs: list[pulumi.Resource] = field(default_factory=list)
    own_tolerations: list[dict[str, str]] = field(default_factory=list)
    """The add-on's defaults, which a list of ours would replace."""


def _vpc_cni(part: Part, config: Layout, base: Foundation) -> Setup:
    environment = {"ADDITIONAL_ENI_TAGS": json.dumps(part.site.tags(), sort_keys=True)}
    if config.ip_family == "ipv6":
        rights = Rights(inline=networking.cni_for_ipv6(part.site.place))
    else:
        rights = Rights(["AmazonEKS_CNI_Policy"])
    return Setup({"env": environment}, rights)


def _coredns(part: Part, config: Layout, base: Foundation) -> Setup:
    control_plane = {"key": "node-role.kubernetes.io/control-plane", "effect": "NoSchedule"}
    return Setup(own_tolerations=[control_plane])


SETUPS: dict[str, Callable[[Part, Layout, Foundation], Setup]] = {
    VPC_CNI: _vpc_cni,
    COREDNS: _coredns,
}
