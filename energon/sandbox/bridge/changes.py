"""Turns a Terraform plan into Pulumi's detailed diff."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from energon.sandbox.bridge.shapes import Path, Shape, pulumi_path
from energon.sandbox.bridge.values import is_empty
from energon.sandbox.plugin import UNKNOWN


@dataclass(frozen=True)
class Change:
    path: Path
    """In Pulumi's names."""
    kind: str
    """ADD, DELETE or UPDATE."""
    replaces: bool


def changes(
    shape: Shape, prior: Any, planned: Any, config: Any, requires_replace: list[Path]
) -> list[Change]:
    found = list(_differences(shape, prior, planned, ()))
    forcing = [path for path in requires_replace if path != ("id",)]

    def replaces(path: Path) -> bool:
        return any(path[: len(other)] == other[: len(path)] for other in forcing)

    # What the provider will compute anew is an effect of a change, and shown only for want of one.
    causes = [
        (path, old, new)
        for path, old, new in found
        if new is not UNKNOWN or _is_set(config, path) or replaces(path)
    ]
    return [
        Change(
            pulumi_path(shape, path),
            "ADD" if is_empty(old) else "DELETE" if is_empty(new) else "UPDATE",
            replaces(path),
        )
        for path, old, new in causes or found
    ]


def _differences(shape: Shape, old: Any, new: Any, path: Path) -> Iterator[tuple[Path, Any, Any]]:
    if _same(shape, old, new):
        return
    if is_empty(old) or is_empty(new) or new is UNKNOWN:
        yield path, old, new
    elif shape.kind == "object":
        for key, member in shape.fields.items():
            yield from _differences(member.shape, old[key], new[key], (*path, key))
    elif shape.kind == "map":
        for key in sorted(old.keys() | new.keys()):
            if old.get(key) != new.get(key):
                yield (*path, key), old.get(key), new.get(key)
    elif shape.kind == "list" and len(old) == len(new):
        for at, pair in enumerate(zip(old, new, strict=True)):
            yield from _differences(shape.item, pair[0], pair[1], (*path, at))
    else:
        yield path, old, new


def _same(shape: Shape, old: Any, new: Any) -> bool:
    # Terraform's older SDK does not tell null from empty.
    if old == new or (is_empty(old) and is_empty(new)):
        return True
    if is_empty(old) or is_empty(new) or new is UNKNOWN:
        return False
    if shape.kind == "object":
        return all(_same(member.shape, old[key], new[key]) for key, member in shape.fields.items())
    if shape.kind == "list":
        return len(old) == len(new) and all(
            _same(shape.item, a, b) for a, b in zip(old, new, strict=True)
        )
    if shape.kind == "set":
        return all(any(_same(shape.item, a, b) for b in new) for a in old) and all(
            any(_same(shape.item, a, b) for a in old) for b in new
        )
    return False


def _is_set(config: Any, path: Path) -> bool:
    for step in path:
        if isinstance(config, dict):
            config = config.get(step)
        elif isinstance(config, list):
            config = dict(enumerate(config)).get(int(step))
    return config is not None
