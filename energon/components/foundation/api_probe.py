"""Waits until the Kubernetes API lets the provider in."""

import asyncio
import time

from energon.direct.kubernetes import ADMITTED_PATH, KubernetesApi, KubernetesError

# EKS runs several API servers, and one may learn of a new entry before another.
_CALLS = 3
_PAUSE_SECONDS = 2


async def wait_for_api(kubeconfig: str, patience: float) -> str | None:
    """Returns None once the API accepts us, or the reason if `patience` seconds pass first."""
    deadline = time.monotonic() + patience
    while True:
        try:
            return await asyncio.to_thread(_try_api, kubeconfig)
        except KubernetesError as error:
            if time.monotonic() >= deadline:
                return str(error)
        await asyncio.sleep(_PAUSE_SECONDS)


def _try_api(kubeconfig: str) -> None:
    api = KubernetesApi(kubeconfig)
    for _ in range(_CALLS):
        api.get(ADMITTED_PATH)
