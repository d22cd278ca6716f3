"""Keeps a release's secrets out of messages from Helm and Kubernetes."""

from typing import Any

from energon.sandbox.plugin import Secret, leaves, reveal
from energon.secrecy import redacted


def without_secrets(message: str, inputs: Any) -> str:
    secrets = reveal([leaf for leaf in leaves(inputs) if isinstance(leaf, Secret)])
    return redacted(message, (str(x) for x in leaves(secrets) if type(x) in (str, int, float)))
