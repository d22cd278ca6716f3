"""Pure renderers of what a node boots with."""

from energon.userdata import al2023
from energon.userdata.boot import ANY_CLUSTER, Boot, ClusterEndpoint, UserDataError

__all__ = ["ANY_CLUSTER", "Boot", "ClusterEndpoint", "UserDataError", "render"]


def render(boot: Boot, cluster: ClusterEndpoint) -> str:
    """The same inputs give the same text. Empty when there is nothing to add."""
    if boot.family != "AL2023":
        raise UserDataError("ami_type", f"{boot.family} is not supported. Use an AL2023 image.")
    return al2023.render(boot, cluster)
