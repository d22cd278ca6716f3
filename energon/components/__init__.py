"""The parts of a cluster, one a file. Importing this imports the providers' SDKs."""

from energon.components.access import Access
from energon.components.addons import Addons
from energon.components.argocd import ArgoCd
from energon.components.cluster_role import ClusterRole
from energon.components.control_plane import ControlPlane
from energon.components.foundation import Foundation
from energon.components.identities import Identities
from energon.components.karpenter import Karpenter
from energon.components.keys import Keys
from energon.components.kubernetes import Kubernetes
from energon.components.managed_group import ManagedGroup
from energon.components.node_pools import NodePools
from energon.components.outputs import Built, collect_outputs
from energon.components.part import Site
from energon.components.security_groups import SecurityGroups

__all__ = [
    "Access",
    "Addons",
    "ArgoCd",
    "Built",
    "ClusterRole",
    "ControlPlane",
    "Foundation",
    "Identities",
    "Karpenter",
    "Keys",
    "Kubernetes",
    "ManagedGroup",
    "NodePools",
    "SecurityGroups",
    "Site",
    "collect_outputs",
]
