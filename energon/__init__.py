"""One stack config in, a production EKS platform out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from energon.cluster import EnergonCluster
    from energon.config import ClusterConfig, ConfigError

__all__ = ["ClusterConfig", "ConfigError", "EnergonCluster"]


def __getattr__(name: str) -> Any:
    """On first use, so that commands and the sandbox's many processes start quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'energon' has no attribute {name!r}")
    return getattr(
        import_module("energon.cluster" if name == "EnergonCluster" else "energon.config"), name
    )
