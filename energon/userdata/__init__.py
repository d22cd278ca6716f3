"""Pure renderers of what a node boots with."""

from energon.userdata import al2023
from energon.userdata.boot import ANY_CLUSTER, Boot, ClusterEndpoint, Part, UserDataError

__all__ = [
    "ANY_CLUSTER",
    "Boot",
    "ClusterEndpoint",
    "Part",
    "UserDataError",
    "needs_own_bootstrap",
    "render",
]


def needs_own_bootstrap(boot: Boot) -> bool:
    """Whether an input is beyond the bootstrap that EKS adds to a stock image."""
    has_additions = boot.bootstrap_extra_args or boot.post_bootstrap_user_data or boot.max_pods
    return boot.family in ("AL2", "Windows") and bool(has_additions)


def render(boot: Boot, cluster: ClusterEndpoint) -> str:
    """The same inputs give the same text. Empty when there is nothing to add."""
    if boot.family != "AL2023":
        raise UserDataError("ami_type", f"{boot.family} is not supported. Use an AL2023 image.")
    return al2023.render(boot, cluster)
