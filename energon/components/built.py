"""The parts of one cluster, for reading its outputs from."""

from dataclasses import dataclass

from energon.components.access import Access
from energon.components.addons import Addons
from energon.components.argocd import ArgoCd
from energon.components.buckets import Buckets
from energon.components.file_system import FileSystem
from energon.components.foundation import Foundation
from energon.components.karpenter import Karpenter
from energon.components.managed_group import ManagedGroup


@dataclass(frozen=True)
class Built:
    base: Foundation
    access: Access
    addons: Addons
    managed_groups: dict[str, ManagedGroup]
    file_system: FileSystem | None
    buckets: Buckets | None
    karpenter: Karpenter | None
    argocd: ArgoCd | None
