"""Refuses an edit to a key that an entry of `adopted.kept` keeps from taking effect."""

import json
import re
from collections.abc import Iterator
from fnmatch import filter as matching
from typing import Any

from energon.config.adoption.aspects import aspect_of
from energon.config.adoption.settings import Kept
from energon.config.foundation.naming import digest
from energon.config.framework.model import Model
from energon.config.framework.problems import Problems, refuse
from energon.config.resolved import ResolvedConfig

_OWNERS = {
    "nodes-": "eks_managed_node_groups",
    "self-nodes-": "self_managed_node_groups",
    "fargate-": "fargate_profiles",
    "pods-": "pod_identities",
    "addons/": "addons",
}


def as_snake(name: str) -> str:
    return re.sub(r"[A-Z]", lambda letter: f"_{letter[0].lower()}", name)


def _owner(config: ResolvedConfig, ref: str) -> tuple[str, Model | None]:
    """The path and settings of the map entry that a resource belongs to, or else of the config."""
    name = ref.partition("/")[2]
    for prefix, key in _OWNERS.items():
        if name.startswith(prefix):
            entry = name.removeprefix(prefix).partition("/")[0]
            groups = {group.path: group.settings for group in config.node_groups}
            entries = config.installed_addons if key == "addons" else getattr(config, key)
            return f"{key}.{entry}.", groups.get(f"{key}.{entry}", entries.get(entry))
    return "", config


def _as_given(value: Any) -> Any:
    """Leaves out defaults, so that a key that a later release adds changes no digest."""
    if isinstance(value, Model):
        value = value.given_values()
    if isinstance(value, dict):
        return {key: _as_given(item) for key, item in value.items()}
    return [*map(_as_given, value)] if isinstance(value, list) else value


def _set_keys(path: str, model: Model, patterns: str) -> Iterator[tuple[str, Any]]:
    for pattern in patterns.split():
        head, _, rest = pattern.partition(".")
        for key in matching(model.model_fields_set, head):
            if rest:
                yield from _set_keys(f"{path}{key}.", getattr(model, key), rest)
            else:
                yield path + key, getattr(model, key)


def blocked_keys(config: ResolvedConfig, entry: Kept) -> dict[str, str]:
    """A digest of each key that is set and that the entry blocks."""
    found: dict[str, Any] = {}
    for ref, key in entry.subjects:
        if known := aspect_of(ref, key):
            aspect, (path, owner) = known[0], _owner(config, ref)
            own = f"{aspect.own_keys} {as_snake(key) * aspect.mirrors}"
            found |= _set_keys(path, owner, own) if owner else ()
            found |= _set_keys("", config, aspect.keys)
    return {
        key: digest(json.dumps(_as_given(value), sort_keys=True, default=lambda _: "an Output"))
        for key, value in sorted(found.items())
    }


def removal_of(entry: Kept) -> str:
    """What the update does once the entry is removed."""
    known = filter(None, (aspect_of(*subject) for subject in entry.subjects))
    return next((aspect.removal for aspect, _ in known), "")


def kept_problems(config: ResolvedConfig) -> Problems:
    for name, entry in config.adopted.kept.items() if config.adopted else ():
        key = f"adopted.kept.{name}"
        owners = (_owner(config, ref) for ref, _ in entry.subjects)
        if gone := next((path for path, owner in owners if owner is None), None):
            yield refuse(key, f"is about {gone[:-1]}, which the config lacks. Remove this entry.")
            continue
        before, now = entry.keys_at_adoption, blocked_keys(config, entry)
        for edited in sorted(k for k in before.keys() | now.keys() if before.get(k) != now.get(k)):
            yield refuse(
                edited,
                f"has changed since the adoption, but that cannot take effect while {key} keeps "
                f"the live settings. Undo the change, or remove that entry too. Its removal does "
                f"this: {removal_of(entry)}",
            )
