"""The inputs, as frozen models. Nothing here imports a provider's SDK."""

from energon.config.access import AccessEntry, AccessScope, PolicyAssociation
from energon.config.addons import Addon, AddonIdentity, Timeouts
from energon.config.argocd import Application
from energon.config.auto_mode import AutoMode
from energon.config.cluster import ClusterConfig
from energon.config.control_plane import UpgradePolicy, ZonalShift
from energon.config.disks import BlockDevice, Ebs
from energon.config.fargate import FargateProfile, Selector
from energon.config.hybrid import HybridNodeRole, RemoteNetworks, RemoteRanges
from energon.config.identities import PodIdentity
from energon.config.karpenter import Budget, Disruption, NodePool
from energon.config.launch import CloudInitPart, MetadataOptions, RemoteAccess
from energon.config.managed_groups import ManagedNodeGroup, NodeRepair, UpdateConfig
from energon.config.network import SubnetPatterns
from energon.config.problems import ConfigError, Problem
from energon.config.scheduling import Taint
from energon.config.security_groups import ClusterRule, NodeRule, Sources
from energon.config.self_managed_groups import (
    InstanceRefresh,
    InstancesDistribution,
    MixedInstancesPolicy,
    Override,
    Overrides,
    RefreshPreferences,
    SelfManagedNodeGroup,
)
from energon.config.ssh import Ssh

__all__ = [
    "AccessEntry",
    "AccessScope",
    "Addon",
    "AddonIdentity",
    "Application",
    "AutoMode",
    "BlockDevice",
    "Budget",
    "CloudInitPart",
    "ClusterConfig",
    "ClusterRule",
    "ConfigError",
    "Disruption",
    "Ebs",
    "FargateProfile",
    "HybridNodeRole",
    "InstanceRefresh",
    "InstancesDistribution",
    "ManagedNodeGroup",
    "MetadataOptions",
    "MixedInstancesPolicy",
    "NodePool",
    "NodeRepair",
    "NodeRule",
    "Override",
    "Overrides",
    "PodIdentity",
    "PolicyAssociation",
    "Problem",
    "RefreshPreferences",
    "RemoteAccess",
    "RemoteNetworks",
    "RemoteRanges",
    "Selector",
    "SelfManagedNodeGroup",
    "Sources",
    "Ssh",
    "SubnetPatterns",
    "Taint",
    "Timeouts",
    "UpdateConfig",
    "UpgradePolicy",
    "ZonalShift",
]
