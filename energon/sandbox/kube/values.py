"""Compares the property trees of Kubernetes resources."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Any

from energon.resource_types import name_in
from energon.sandbox.plugin import UNKNOWN, Change, Path

INPUTS = "__inputs"
"""The provider keeps a copy of the inputs in the state, and compares new inputs with that copy."""


def changes(old: Any, new: Any, immutable: Iterable[str]) -> list[Change]:
    """The differences between two trees with no secrets. `immutable` holds dotted paths."""
    fixed = [tuple(path.split(".")) for path in immutable]

    def replaces(path: Path, before: Any, after: Any) -> bool:
        keys = tuple(step for step in path if isinstance(step, str))
        return any(
            keys[: len(field)] == field
            or (field[: len(keys)] == keys and _holds((before, after), field[len(keys) :]))
            for field in fixed
        )

    found = []
    for path, before, after in _differences(old, new, ()):
        kind = "ADD" if before is None else "DELETE" if after is None else "UPDATE"
        found.append(Change(path, kind, replaces(path, before, after)))
    return found


def prune(live: Any, wanted: Any) -> Any:
    """A live object, reduced to the fields that the inputs set."""
    if isinstance(live, dict) and isinstance(wanted, dict):
        # The server leaves out empty values.
        kept = (key for key in wanted if key in live or not wanted[key])
        return {key: prune(live.get(key, wanted[key]), wanted[key]) for key in kept}
    if isinstance(live, list) and isinstance(wanted, list):
        return [*map(prune, live, wanted), *live[len(wanted) :]]
    return live


def auto_name(urn: str, seed: bytes) -> str:
    return f"{name_in(urn)}-{hashlib.sha256(seed).hexdigest()[:8]}"


def _differences(old: Any, new: Any, path: Path) -> Iterator[tuple[Path, Any, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), (*path, key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _differences(*pair, (*path, index))
    elif old != new or isinstance(old, bool) != isinstance(new, bool):
        yield path, old, new


def _holds(value: Any, keys: tuple[str, ...]) -> bool:
    if value is UNKNOWN or not keys:
        return value is not None
    if isinstance(value, list | tuple):
        return any(_holds(item, keys) for item in value)
    return isinstance(value, dict) and _holds(value.get(keys[0]), keys[1:])
