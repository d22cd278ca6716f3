"""Reads the resources in a stack's state."""

import json
from collections.abc import Mapping
from typing import Any

from pulumi import automation as auto

from energon.resource_types import SIGNATURE_KEY, types_in


class Resource:
    """One entry of the state."""

    def __init__(self, entry: Mapping[str, Any]) -> None:
        self.entry = entry
        self.urn: str = entry["urn"]
        self.type: str = entry["type"]
        self.id: str = entry.get("id", "")
        self.inputs: Mapping[str, Any] = entry.get("inputs") or {}
        self.outputs: Mapping[str, Any] = entry.get("outputs") or {}
        self.provider: str = entry.get("provider", "").rpartition("::")[0]
        self.is_in_kubernetes = self.type.startswith("kubernetes:") and bool(entry.get("custom"))
        by_property = (entry.get("propertyDependencies") or {}).values()
        urns = [urn for urns in by_property for urn in urns or []]
        urns += entry.get("dependencies") or []
        urns += [entry.get("parent"), entry.get("deletedWith"), self.provider]
        self.needs: set[str] = set(filter(None, urns))

    def is_in(self, type_: str) -> bool:
        """Whether the resource descends from a component of that type."""
        return type_ in types_in(self.urn).split("$")[:-1]


def read_resources(stack: auto.Stack) -> list[Resource]:
    """Decrypts the secrets, in memory only, because a provider's role may be a secret."""
    deployment = stack.export_stack().deployment or {}
    return [Resource(revealed(entry)) for entry in deployment.get("resources") or []]


def revealed(value: Any) -> Any:
    if isinstance(value, dict):
        if SIGNATURE_KEY in value and "plaintext" in value:
            return revealed(json.loads(value["plaintext"]))
        return {key: revealed(item) for key, item in value.items()}
    return [*map(revealed, value)] if isinstance(value, list) else value
