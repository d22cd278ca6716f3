"""The `kubernetes` plugin, as the engine starts it."""

from energon.sandbox.kube.provider import KubernetesProvider
from energon.sandbox.plugin import serve

serve(KubernetesProvider())
