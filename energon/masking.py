"""Reads a resource's inputs or outputs, in which any value may be secret or not yet known."""

from collections.abc import Mapping
from typing import Any

from energon.resource_types import SECRET, SIGNATURE_KEY, UNKNOWN, UNKNOWN_SIGNATURE


class Hidden(Exception):
    """A value that is needed is secret, or is not known before the update."""


def masked(value: Any) -> Any:
    """Puts `SECRET` and `UNKNOWN` in place of the engine's marks, as an offline plan has them."""
    if isinstance(value, Mapping):
        if SIGNATURE_KEY in value:
            return SECRET
        return {key: masked(each) for key, each in value.items() if key != "__defaults"}
    if isinstance(value, list):
        return [*map(masked, value)]
    return UNKNOWN if value == UNKNOWN_SIGNATURE else value


def is_masked(value: Any) -> bool:
    return value in (SECRET, UNKNOWN)


def known(value: Any) -> Any:
    if is_masked(value):
        raise Hidden
    return value


def at(value: Any, *path: str | int) -> Any:
    """The value at a path of keys and positions, or None. Anything inside a mask is masked too."""
    for step in path:
        if is_masked(value):
            break
        if isinstance(value, list):
            value = dict(enumerate(value))
        value = value.get(step) if isinstance(value, Mapping) else None
    return value
