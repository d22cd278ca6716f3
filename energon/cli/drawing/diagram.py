"""Turns a plan into the boxes and arrows of a diagram."""

import re
import textwrap
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum
from graphlib import TopologicalSorter

from energon.config.platform.controllers import CONTROLLERS
from energon.offline.graph import Plan, Resource, is_slow
from energon.resource_types import ADDON, PART_PREFIX, group_in

LINE_LENGTH = 26
_MOST_LINES = 3


class Phase(Enum):
    """Each phase has a title, and a colour that is light enough for dark text."""

    FOUNDATION = ("Foundation", "#e3e8ee")
    EARLY_ADDONS = ("Early add-ons", "#fdeeb3")
    COMPUTE = ("Compute", "#c5ecc9")
    LATE_ADDONS = ("Later add-ons", "#ffd9b8")
    CONTROLLERS = ("Controllers", "#c6e2ff")
    POOLS = ("Pools", "#bdeeea")
    ARGO_CD = ("Argo CD", "#e4d4ff")
    YOURS = ("Yours", "#ffd6e7")

    def __init__(self, title: str, colour: str) -> None:
        self.title, self.colour = title, colour


# A part that is not listed here belongs to the foundation, and its title comes from its kind.
_PARTS = {
    "Choices": ("Recorded choices", Phase.FOUNDATION),
    "Vpc": ("VPC", Phase.FOUNDATION),
    "SshKey": ("SSH key", Phase.FOUNDATION),
    "AddedNodeGroup": ("Added node groups", Phase.COMPUTE),
    "ManagedNodeGroup": ("Managed node groups", Phase.COMPUTE),
    "SelfManagedNodeGroup": ("Self-managed groups", Phase.COMPUTE),
    "FargateProfile": ("Fargate profiles", Phase.COMPUTE),
    "AutoMode": ("Auto Mode", Phase.COMPUTE),
    "HybridNodes": ("Hybrid nodes", Phase.COMPUTE),
    "Addons": ("Add-ons after compute", Phase.LATE_ADDONS),
    "NodePools": ("Karpenter pools", Phase.POOLS),
    "HelmRelease": ("More charts", Phase.CONTROLLERS),
    "Teams": ("Teams' namespaces", Phase.CONTROLLERS),
} | {
    each.kind: (
        re.sub("^the (.)", lambda first: first[1].upper(), each.title),
        Phase.ARGO_CD if each.comes_last else Phase.CONTROLLERS,
    )
    for each in CONTROLLERS
}


@dataclass(frozen=True, order=True)
class Box:
    cluster: str
    title: str
    phase: Phase = field(compare=False)


@dataclass(frozen=True)
class Diagram:
    notes: dict[Box, list[str]]
    """The lines under each box's title. A box comes after the boxes that it waits for."""
    arrows: list[tuple[Box, Box]]
    """The second box waits for the first. An arrow that other arrows imply is left out."""


def diagram_of(plan: Plan) -> Diagram:
    needs = _needs(plan)
    boxes = _boxes(plan, needs)
    members: dict[Box, list[Resource]] = defaultdict(list)
    for resource, box in boxes.items():
        members[box].append(resource)

    # If two boxes each have a resource that waits for the other box, draw the slow resource's wait.
    waits = {(not is_slow(r), boxes[each], boxes[r]) for r in boxes for each in needs[r]}
    earlier: dict[Box, set[Box]] = {box: set() for box in members}
    for _, first, then in sorted(waits):
        if first != then and then not in earlier[first]:
            for box, known in earlier.items():
                if box == then or then in known:
                    known |= {first, *earlier[first]}

    order = sorted(members, key=lambda box: (len(earlier[box]), box))
    arrows = [
        (first, then)
        for then in order
        for first in sorted(earlier[then].difference(*(earlier[each] for each in earlier[then])))
    ]
    has_several = len({box.cluster for box in order} - {""}) > 1
    notes = {
        box: _lines([box.cluster] * (has_several and bool(box.cluster)))
        + _lines(_contents(plan, members[box]))
        for box in order
    }
    return Diagram(notes, arrows)


def _needs(plan: Plan) -> dict[Resource, set[Resource]]:
    """Each drawn resource's dependencies, in order. A provider's users inherit its dependencies."""
    direct = {
        each: {plan.by_urn[urn] for urn in [*each.depends_on, each.provider] if urn in plan.by_urn}
        for each in plan.resources
    }
    needs: dict[Resource, set[Resource]] = {}
    for resource in TopologicalSorter(direct).static_order():
        needs[resource] = set().union(
            *({each} if _is_drawn(each) else needs[each] for each in direct[resource])
        )
    return {resource: needed for resource, needed in needs.items() if _is_drawn(resource)}


def _is_drawn(resource: Resource) -> bool:
    return not resource.type.startswith("pulumi:") and not resource.is_component


def _part(plan: Plan, resource: Resource) -> Resource | None:
    parent = plan.by_urn.get(resource.parent)
    return parent if parent is None or parent.type.startswith(PART_PREFIX) else _part(plan, parent)


def _boxes(plan: Plan, needs: dict[Resource, set[Resource]]) -> dict[Resource, Box]:
    boxes: dict[Resource, Box] = {}
    for resource, needed in needs.items():
        part = _part(plan, resource)
        if part is None:
            is_later = any(boxes[each].title != "Your resources" for each in needed)
            title = "Your later resources" if is_later else "Your resources"
            boxes[resource] = Box("", title, Phase.YOURS)
            continue
        words = " ".join(re.findall("[A-Z][a-z0-9]*", part.kind)).capitalize()
        title, phase = _PARTS.get(part.kind, (words, Phase.FOUNDATION))
        boxes[resource] = Box(plan.by_urn[part.parent].name, title, phase)

    # Both waves of add-ons are one component. An early add-on waits for no node or add-on.
    for addon in [each for each in boxes if each.type == ADDON]:
        late, before = boxes[addon], plan.before(addon) & boxes.keys()
        is_late = any(each.type == ADDON or boxes[each].phase is Phase.COMPUTE for each in before)
        if late.phase is Phase.LATE_ADDONS and not is_late:
            early = Box(late.cluster, "Add-ons before compute", Phase.EARLY_ADDONS)
            boxes |= {each: early for each in (addon, *before) if boxes[each] == late}
    return boxes


def _contents(plan: Plan, resources: list[Resource]) -> list[str]:
    """The names of a box's add-ons, groups, profiles or pools."""
    names = set()
    for resource in resources:
        part = _part(plan, resource)
        if part and resource.kind in ("Addon", "NodePool"):
            names.add(resource.name.rpartition("/")[2])
        elif part and part.kind.endswith("NodeGroup"):
            names.add(group_in(part.name, plan.by_urn[part.parent].name))
        elif part and part.kind == "FargateProfile":
            names.add(part.name.removeprefix(f"{plan.by_urn[part.parent].name}-fargate-"))
    return sorted(names, key=lambda name: (len(name), name))


def _lines(names: list[str]) -> list[str]:
    """As many of the names as fit in a box, and a count of the rest."""
    shown = [
        "".join(each if each.isprintable() else "?" for each in name[: LINE_LENGTH - 2])
        + "…" * (len(name) > LINE_LENGTH - 2)
        for name in names[:LINE_LENGTH]
    ]
    while True:
        rest = len(names) - len(shown)
        text = ", ".join(shown) + f" and\N{NO-BREAK SPACE}{rest}\N{NO-BREAK SPACE}more" * bool(rest)
        lines = textwrap.wrap(text, LINE_LENGTH, break_on_hyphens=False)
        if len(lines) <= _MOST_LINES:
            return [line.replace("\N{NO-BREAK SPACE}", " ") for line in lines]
        shown.pop()
