"""Reduces a preview's events to one step for each resource."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from pulumi.automation import EngineEvent, StepEventMetadata

from energon.resource_types import PART_PREFIX, kind_of, name_in, types_in

Action = Literal["create", "import", "update", "replace", "delete", "same"]

# When a resource has several operations, the one listed first here decides its action. A lone
# `delete-replaced` finishes a replacement that an earlier update began.
_ACTIONS: dict[str, Action] = {
    "replace": "replace",
    "create-replacement": "replace",
    "import-replacement": "replace",
    "read-replacement": "replace",
    "delete": "delete",
    "delete-replaced": "delete",
    "create": "create",
    "import": "import",
    "update": "update",
    "same": "same",
}


@dataclass(frozen=True)
class Step:
    urn: str
    type: str
    action: Action
    is_component: bool
    paths: tuple[str, ...]
    """The properties that differ. For a replacement, only the properties that force it."""
    old: Mapping[str, Any] = field(repr=False)
    new: Mapping[str, Any] = field(repr=False)
    is_retained: bool = False
    """Whether a deletion only removes the resource from the state."""
    provider: str = ""
    """The provider's URN."""

    @property
    def name(self) -> str:
        return name_in(self.urn)

    @property
    def kind(self) -> str:
        return kind_of(self.type)

    @property
    def is_new(self) -> bool:
        return self.action in ("create", "replace")

    @property
    def is_energons(self) -> bool:
        """False for a resource that the user's program declares itself."""
        return PART_PREFIX in types_in(self.urn)

    @property
    def properties(self) -> tuple[str, ...]:
        """Top-level names only: the keys inside a secret are secret too."""
        return tuple(sorted({re.split(r"[.\[]", path)[0] for path in self.paths} - {""}))

    def touches(self, *prefixes: str) -> bool:
        return any(is_under(path, prefix) for path in self.paths for prefix in prefixes)


def is_under(path: str, prefix: str) -> bool:
    return path == prefix or path.startswith((f"{prefix}.", f"{prefix}["))


def steps_of(events: Iterable[EngineEvent]) -> list[Step]:
    by_urn: dict[str, list[StepEventMetadata]] = {}
    for event in events:
        if event.resource_pre_event and (each := event.resource_pre_event.metadata).op in _ACTIONS:
            by_urn.setdefault(each.urn, []).append(each)
    rank = list(_ACTIONS).index
    return [_step(sorted(each, key=lambda one: rank(one.op))) for each in by_urn.values()]


def _step(operations: list[StepEventMetadata]) -> Step:
    first = operations[0]
    action, state = _ACTIONS[first.op], first.new or first.old
    diff = {path: how for each in operations for path, how in (each.detailed_diff or {}).items()}
    if action == "replace":
        forcing = [path for path, how in diff.items() if how.diff_kind.endswith("replace")]
        paths = forcing or first.keys
    else:
        paths = (list(diff) or first.diffs) if action == "update" else None
    return Step(
        first.urn,
        first.type,
        action,
        is_component=not (state and state.custom),
        paths=tuple(sorted(paths or [])),
        old=(first.old and first.old.inputs) or {},
        new=(first.new and first.new.inputs) or {},
        is_retained=bool(first.old and first.old.retain_on_delete),
        provider=(first.provider or "").rpartition("::")[0],
    )
