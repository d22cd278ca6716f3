"""A stack's resources as a graph, and how a teardown drops resources from the state."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from energon.automation.resources import Resource
from energon.automation.teardown.report import Leftover
from energon.resource_types import STACK

_LEFTOVERS = "energon_leftovers"
"""The output that lists the leftovers for a rerun. It is on the root, which is destroyed last."""


def with_needs(resources: Sequence[Resource], chosen: Iterable[Resource]) -> set[str]:
    urns = {each.urn for each in chosen}
    # The state lists each resource after everything that it needs.
    for resource in reversed(resources):
        if resource.urn in urns:
            urns |= resource.needs
    return urns


def with_dependents(resources: Sequence[Resource], chosen: Iterable[Resource]) -> set[str]:
    urns = {each.urn for each in chosen}
    for resource in resources:
        if resource.needs & urns:
            urns.add(resource.urn)
    return urns


def recorded_leftovers(resources: Sequence[Resource]) -> list[Leftover]:
    roots = (each for each in resources if each.type == STACK)
    return [Leftover(**item) for root in roots for item in root.outputs.get(_LEFTOVERS, [])]


def forgetting(
    entries: Sequence[Mapping[str, Any]], urns: set[str], leftovers: Sequence[Leftover]
) -> list[dict[str, Any]]:
    """The entries without those resources, and with the leftovers noted on the root."""
    remaining = without(entries, urns)
    for entry in remaining:
        if entry["type"] == STACK and leftovers:
            entry["outputs"] = entry.get("outputs", {}) | {_LEFTOVERS: [*map(asdict, leftovers)]}
    return remaining


def without(entries: Sequence[Mapping[str, Any]], urns: set[str]) -> list[dict[str, Any]]:
    """Drops `urns`. Their dependents inherit their dependencies, which keeps the order."""
    inherited: dict[str, list[str]] = {}
    parents: dict[str, str] = {}

    def bypassing(needed: Iterable[str] | None) -> list[str]:
        return list(dict.fromkeys(u for urn in needed or [] for u in inherited.get(urn, [urn])))

    remaining = []
    for entry in map(dict, entries):
        entry["dependencies"] = bypassing(entry.get("dependencies"))
        if entry.get("parent") in parents:
            entry["parent"] = parents[entry["parent"]]
        if entry["urn"] in urns:
            inherited[entry["urn"]] = entry["dependencies"]
            parents[entry["urn"]] = entry.get("parent", "")
            continue
        by_property = entry.get("propertyDependencies") or {}
        entry["propertyDependencies"] = {key: bypassing(by_property[key]) for key in by_property}
        if entry.get("deletedWith") in urns:
            del entry["deletedWith"]
        remaining.append(entry)
    return remaining
