"""The change report: the steps that an update would take, and their consequences."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pulumi import automation as auto

from energon.automation.consent import allowing, loss_notes
from energon.automation.consequences import Consequences
from energon.automation.irreplaceable import IRREPLACEABLE
from energon.automation.review.comparison import ReviewItem, review_of
from energon.automation.stacks import explained, open_stack, protection_error
from energon.automation.steps import Action, Step, steps_of
from energon.cost import Declared, Difference, difference

_WORST_FIRST: list[Action] = ["delete", "replace", "update", "import", "create"]


@dataclass(frozen=True)
class Change:
    urn: str
    type: str
    name: str
    action: Action
    properties: tuple[str, ...]
    """The names of the changed properties, never their values."""
    meaning: str | None
    """A sentence about the consequence, or None for a routine change."""
    allow: str | None
    """The `STACK:NAME` to pass to --allow, if this change loses a cluster or a data store."""


@dataclass(frozen=True)
class ChangeReport:
    stack: str
    changes: tuple[Change, ...]
    warnings: tuple[str, ...] = ()
    holds_data: bool = False
    """Whether the stack already has a cluster or a data store."""
    cost: Difference = field(default_factory=Difference)
    """How the update changes the monthly cost."""
    review: tuple[ReviewItem, ...] = ()
    """The changes in who can do what, what is open to the network, and what is logged or kept."""

    @property
    def counts(self) -> dict[str, int]:
        return dict(Counter(change.action for change in self.changes))

    def as_json(self) -> dict[str, Any]:
        changes = [asdict(change) for change in self.changes]
        return {
            "review": [asdict(item) for item in self.review],
            "counts": self.counts,
            "changes": changes,
            "warnings": list(self.warnings),
            "cost": self.cost.as_json(),
        }


def preview(
    stack: str | auto.Stack, folder: Path | None = None, *, save_plan: Path | None = None
) -> ChangeReport:
    """Runs a real preview. Raises `AutomationError` if that fails."""
    if isinstance(stack, str):
        stack = open_stack(stack, folder)
    events: list[auto.EngineEvent] = []
    with explained(stack):
        plan = str(save_plan) if save_plan else None
        allowing(stack).preview(on_event=events.append, color="never", plan=plan)
    # Pulumi's own `protect` misses an edit that lifts the protection in the same update.
    if protected := {urn for note in loss_notes(events) if note.is_protected for urn in note.urns}:
        steps = [(step.action, step.urn) for step in steps_of(events) if step.urn in protected]
        raise protection_error(stack.name, steps)
    return report_of(stack.name, events)


def report_of(stack: str, events: Sequence[auto.EngineEvent]) -> ChangeReport:
    steps = steps_of(events)
    notes = loss_notes(events)
    consequences = Consequences(steps, {urn for note in notes for urn in note.urns})
    # Only the program can tell whether a log group or an application holds anything.
    at_risk = {note.urns[0] for note in notes if note.holds_data}
    agreed = {urn for note in notes if note.is_allowed for urn in note.urns}
    stores = [
        step
        for step in steps
        if step.urn in at_risk or (step.type in IRREPLACEABLE and step.action != "create")
    ]
    names = Counter(step.name for step in stores)
    # Two types may share a name, and one flag must never permit both.
    allow = {
        step.urn: f"{stack}:{step.name if names[step.name] == 1 else step.urn}"
        for step in stores
        if (step.urn in at_risk or step.action in ("replace", "delete")) and step.urn not in agreed
    }
    changes = [
        Change(s.urn, s.type, s.name, s.action, s.properties, consequences.of(s), allow.get(s.urn))
        for s in steps
        if s.action != "same" and not s.is_component
        if not (s.type.startswith("pulumi:providers:") and s.name.startswith("default"))
    ]
    changes.sort(key=lambda c: (not c.allow, _WORST_FIRST.index(c.action), c.name, c.type))
    diagnostics = (event.diagnostic_event for event in events)
    warnings = {
        each.message.strip().removeprefix("warning: ")
        for each in diagnostics
        if each and each.severity == "warning"
    }
    cost, review = _cost(steps), review_of(steps, consequences)
    return ChangeReport(stack, tuple(changes), tuple(sorted(warnings)), bool(stores), cost, review)


def _cost(steps: Sequence[Step]) -> Difference:
    # An imported resource was already on the bill, and a retained one stays on it.
    old = [(s, s.new if s.action == "import" else s.old) for s in steps if s.action != "create"]
    new = [(s, s.new) for s in steps if s.action != "delete"]
    new += [(s, s.old) for s in steps if s.action == "delete" and s.is_retained]
    return difference(
        (Declared(step.type, step.name, inputs) for step, inputs in old),
        (Declared(step.type, step.name, inputs) for step, inputs in new),
    )
