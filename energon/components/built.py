"""The parts of one cluster, for reading its outputs from."""

from dataclasses import dataclass

from energon.components.addons import Addons
from energon.components.argocd import ArgoCd
from energon.components.auto_mode import AutoMode
from energon.components.buckets import Buckets
from energon.components.compute import Compute
from energon.components.file_system import FileSystem
from energon.components.foundation import Foundation
from energon.components.hybrid_nodes import HybridNodes
from energon.components.karpenter import Karpenter


@dataclass(frozen=True)
class Built:
    base: Foundation
    addons: Addons
    compute: Compute
    auto_mode: AutoMode | None
    hybrid: HybridNodes | None
    file_system: FileSystem | None
    buckets: Buckets | None
    karpenter: Karpenter | None
    argocd: ArgoCd | None
