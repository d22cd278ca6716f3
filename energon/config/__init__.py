"""The inputs, as frozen models. Nothing here imports a provider's SDK."""

from energon.config.access import AccessEntry, AccessScope, PolicyAssociation
from energon.config.addons import Addon, AddonIdentity, Timeouts
from energon.config.argocd import Application
from energon.config.cluster import ClusterConfig
from energon.config.control_plane import UpgradePolicy, ZonalShift
from energon.config.identities import PodIdentity
from energon.config.karpenter import Budget, Disruption, NodePool
from energon.config.network import SubnetPatterns
from energon.config.problems import ConfigError, Problem
from energon.config.scheduling import Taint
from energon.config.security_groups import ClusterRule, NodeRule, Sources

__all__ = [
    "AccessEntry",
    "AccessScope",
    "Addon",
    "AddonIdentity",
    "Application",
    "Budget",
    "ClusterConfig",
    "ClusterRule",
    "ConfigError",
    "Disruption",
    "NodePool",
    "NodeRule",
    "PodIdentity",
    "PolicyAssociation",
    "Problem",
    "Sources",
    "SubnetPatterns",
    "Taint",
    "Timeouts",
    "UpgradePolicy",
    "ZonalShift",
]
