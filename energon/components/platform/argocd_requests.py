"""The CPU and memory that Argo CD's containers ask for. Its chart asks for none."""

from typing import Any

from energon.config.cluster import ClusterConfig
from energon.config.framework.documents import merged, nested, value_at
from energon.config.platform.controllers import ARGO_CD

# These suit an idle installation, so that the pods fit on small nodes. No container has a limit.
_REQUESTS = {
    "controller": ("250m", "512Mi"),
    "repoServer": ("100m", "256Mi"),
    "server": ("50m", "128Mi"),
    "applicationSet": ("25m", "64Mi"),
    "notifications": ("25m", "64Mi"),
    "redisSecretInit": ("10m", "32Mi"),
}
_REDIS = {"redis": ("50m", "64Mi")}
_REDIS_HA = {
    "redis-ha.redis": ("50m", "64Mi"),
    "redis-ha.sentinel": ("10m", "32Mi"),
    "redis-ha.splitBrainDetection": ("5m", "16Mi"),
    "redis-ha.init": ("5m", "16Mi"),
    "redis-ha.haproxy": ("25m", "64Mi"),
    "redis-ha.haproxy.init": ("5m", "16Mi"),
}
# A Fargate pod cannot use more than it asks for. With the 256 MB that Fargate adds for itself,
# these requests fill Fargate's 2 GB and 1 GB sizes.
_ON_FARGATE = {"controller": ("500m", "1792Mi"), "repoServer": ("250m", "768Mi")}


def requests(config: ClusterConfig) -> dict[str, Any]:
    wanted = _REQUESTS | (_REDIS_HA if config.has_redis_ha else _REDIS)
    if config.system_is_on_fargate or config.fargate_takes_all_of(ARGO_CD.namespace):
        wanted |= _ON_FARGATE
    return merged(
        *(
            nested(f"{path}.resources.requests", {"cpu": cpu, "memory": memory})
            for path, (cpu, memory) in wanted.items()
            # Kubernetes would refuse our request if it were above the user's limit.
            if value_at(config.argocd_values, *path.split("."), "resources") in (None, {})
        )
    )
