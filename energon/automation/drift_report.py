"""Finds changes that were made by hand, by previewing a refresh.

The engine's own diff counts attributes that only AWS writes, and misses settings that the program
left unset. So Energon compares the outputs in the state with the outputs that the refresh reads.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pulumi import automation as auto

from energon import resource_types as types
from energon.automation.attachments import foreign_attachments
from energon.automation.stacks import NO_SECRETS_OR_COLOR, explained, open_stack
from energon.masking import at, is_masked, masked
from energon.resource_types import name_in

# Settings that matter even where the program leaves them unset.
_WATCHED = {
    types.ADDON: ["configurationValues", "serviceAccountRoleArn"],
    types.CLUSTER: ["computeConfig", "upgradePolicy", "zonalShiftConfig"],
    types.HELM_RELEASE: ["status.revision"],
    types.KMS_KEY: ["isEnabled"],
    types.LAUNCH_TEMPLATE: ["latestVersion"],
    types.NODE_GROUP: ["labels", "taints", "releaseVersion", "updateConfig"],
    types.ROLE: ["maxSessionDuration", "permissionsBoundary"],
    types.SCALING_GROUP: ["suspendedProcesses"],
    "aws:cloudwatch/eventRule:EventRule": ["state"],
    "aws:eks/accessEntry:AccessEntry": ["kubernetesGroups", "userName"],
}
_AUTOSCALED = {
    types.SCALING_GROUP: "desiredCapacity",
    types.NODE_GROUP: "scalingConfig.desiredSize",
}


@dataclass(frozen=True)
class Difference:
    property: str
    change: str
    """Shows changed numbers and booleans. Hides changed strings, which may be secrets."""


@dataclass(frozen=True)
class DriftedResource:
    urn: str
    type: str
    name: str
    deleted: bool
    differences: list[Difference]


@dataclass(frozen=True)
class DriftReport:
    stack: str
    resources: list[DriftedResource]

    def __str__(self) -> str:
        if not self.resources:
            return f"Stack {self.stack} has no drift."
        lines = [f"Stack {self.stack} has drifted:"]
        for each in self.resources:
            lines.append(f"  {'deleted' if each.deleted else 'changed'} {each.name} ({each.type})")
            lines += [f"    {one.property}: {one.change}" for one in each.differences]
        return "\n".join(lines)


def drift(stack: str, folder: Path | None = None) -> DriftReport:
    """Compares a stack's state with the live resources, and changes nothing."""
    opened = open_stack(stack, folder)
    events: list[auto.EngineEvent] = []
    with explained(opened):
        opened.preview_refresh(on_event=events.append, **NO_SECRETS_OR_COLOR)
    steps = [each.res_outputs_event.metadata for each in events if each.res_outputs_event]
    return DriftReport(stack, drifted(steps))


def drifted(steps: Sequence[auto.StepEventMetadata]) -> list[DriftedResource]:
    attached = foreign_attachments(steps)
    found = []
    for step in sorted(steps, key=lambda step: step.urn):
        if not (step.old and step.old.custom):
            continue
        differences = list(_differences(step, step.old, step.new)) if step.new else []
        differences += [Difference(name, f"added {what}") for name, what in attached[step.urn]]
        if differences or not step.new:
            name = name_in(step.urn)
            found.append(DriftedResource(step.urn, step.type, name, not step.new, differences))
    return found


def _differences(
    step: auto.StepEventMetadata,
    old: auto.StepEventStateMetadata,
    new: auto.StepEventStateMetadata,
) -> Iterator[Difference]:
    declared, before, after = (
        masked(each or {}) for each in (old.inputs, old.outputs, new.outputs)
    )
    paths = {(key,) for key in declared if not key.startswith("__")}
    paths |= {tuple(path.split(".")) for path in _WATCHED.get(step.type, [])}
    autoscaled = _AUTOSCALED.get(step.type)
    if step.type.startswith("kubernetes:"):
        # Controllers write to metadata, so only the labels and annotations that we set count.
        paths.discard(("metadata",))
        for kind in ("labels", "annotations"):
            if not is_masked(own := at(declared, "metadata", kind)):
                paths |= {("metadata", kind, key) for key in own or {}}
        if at(declared, "spec", "replicas") is None:
            autoscaled = "spec.replicas"
    # Events mask secrets, so only the engine can tell that one has changed.
    flagged = [*(step.diffs or []), *(step.detailed_diff or {})]
    for path in sorted(paths):
        for difference in _compare(".".join(path), at(before, *path), at(after, *path), flagged):
            if difference.property != autoscaled:
                yield difference


def _compare(path: str, before: Any, after: Any, flagged: list[str]) -> Iterator[Difference]:
    if is_masked(before) or is_masked(after):
        if any(f"{each}.".startswith((f"{path}.", f"{path}[")) for each in flagged):
            yield Difference(path, "changed")
    elif isinstance(before or {}, Mapping) and isinstance(after or {}, Mapping):
        before, after = before or {}, after or {}
        for key in sorted({*before, *after}):
            yield from _compare(f"{path}.{key}", before.get(key), after.get(key), flagged)
    elif (was := _canonical(before)) != (now := _canonical(after)):
        if isinstance(before, int | float) and isinstance(after, int | float):
            yield Difference(path, f"{json.dumps(before)} -> {json.dumps(after)}")
        else:
            yield Difference(path, "changed" if was and now else "added" if now else "removed")


def _canonical(value: Any) -> str:
    """Text that ignores order and empty fields, since AWS reorders values and adds such fields."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        with suppress(ValueError):
            value = json.loads(value)
    if isinstance(value, Mapping):
        pairs = [f"{key!r}:{text}" for key, item in value.items() if (text := _canonical(item))]
        return f"{{{','.join(sorted(pairs))}}}" if pairs else ""
    if isinstance(value, list):
        return ",".join(sorted(filter(None, map(_canonical, value))))
    return repr(value) if value else ""
