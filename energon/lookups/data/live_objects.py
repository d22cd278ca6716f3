"""Reads objects from the cluster that is in the stack's state."""

from typing import Any

from energon.direct import Unreachable
from energon.direct.kubernetes import KubernetesApi, KubernetesError
from energon.lookups.framework.engine import is_offline
from energon.lookups.framework.state import Deployed, State
from energon.resource_types import KUBERNETES_PROVIDER


def kubernetes_provider(state: State) -> Deployed | None:
    return next(iter(state.named(KUBERNETES_PROVIDER, "platform")), None)


def read_objects(state: State, *paths: str) -> list[dict[str, Any] | None]:
    """A blocking call. Gives None for an object that does not exist, or raises `Unreachable`."""
    if is_offline() or not (provider := kubernetes_provider(state)):
        raise Unreachable("an offline plan does not call Kubernetes")
    try:
        return list(map(KubernetesApi(provider.outputs["kubeconfig"]).get, paths))
    except KubernetesError as error:
        raise Unreachable(str(error).removesuffix(".")) from None
