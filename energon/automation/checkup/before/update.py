"""What a stack's next update would do, from a real preview."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import boto3
from pulumi import automation as auto

from energon.automation.checkup.stack import StackFacts
from energon.automation.consent import allowing
from energon.automation.errors import AutomationError
from energon.automation.resources import Resource
from energon.automation.stacks import explained
from energon.automation.steps import Step, steps_of
from energon.direct.aws import SDK_ERRORS, Clients
from energon.masking import is_masked, masked
from energon.resource_types import CLUSTER, name_in

NO_PLAN = "It needs the preview, to know what the update changes."


class Update:
    """If the preview fails, the steps are those that it reached, and the rest of the state."""

    def __init__(self, facts: StackFacts) -> None:
        self.facts, self.failure = facts, ""
        events: list[auto.EngineEvent] = []
        try:
            with explained(facts.stack):
                allowing(facts.stack).preview(on_event=events.append, color="never")
        except AutomationError as error:
            self.failure = str(error).replace("\n", "\n  ")
        self._steps = {each.urn: _unchanged(each) for each in facts.masked_resources}
        for step in steps_of(events):
            self._steps[step.urn] = replace(step, old=masked(step.old), new=masked(step.new))
        self.steps = [step for step in self._steps.values() if step.is_energons]
        notes = (event.diagnostic_event for event in events)
        self.warnings = [each for each in notes if each and each.severity == "warning"]

    def kept(self, type_: str) -> list[Step]:
        """The resources of a type that the stack has after the update."""
        return [step for step in self.steps if step.type == type_ and step.action != "delete"]

    def by_provider(self) -> Iterator[tuple[Mapping[str, Any], str, set[str], list[Step]]]:
        """Each AWS provider's settings and region, its clusters' accounts, and its steps."""
        grouped: dict[str, list[Step]] = {}
        for step in (each for each in self.steps if each.type.startswith("aws:")):
            grouped.setdefault(step.provider, []).append(step)
        for urn, steps in (grouped or {"": []}).items():
            settings, urns = self._settings(urn), {step.urn for step in steps}
            clusters = (c for c in self.facts.clusters if urns & {each.urn for each in c.members})
            yield settings, _region(settings), {each.account_id for each in clusters}, steps

    def _settings(self, urn: str) -> Mapping[str, Any]:
        if not urn or name_in(urn).startswith("default"):
            return self.facts.settings("aws")
        # A preview hides a provider's secret settings, so those come from the state.
        deployed = next((each.inputs for each in self.facts.resources if each.urn == urn), {})
        planned = self._steps[urn].new or self._steps[urn].old
        return {key: deployed.get(key, v) if is_masked(v) else v for key, v in planned.items()}


def _region(settings: Mapping[str, Any]) -> str:
    region = settings.get("region") or os.environ.get("AWS_REGION")
    with suppress(*SDK_ERRORS):  # The sign-in will name a profile that does not exist.
        region = region or boto3.Session(profile_name=settings.get("profile") or None).region_name
    return region or "us-east-1"


def _unchanged(each: Resource) -> Step:
    return Step(
        each.urn, each.type, "same", False, (), each.inputs, each.inputs, False, each.provider
    )


@dataclass(frozen=True)
class Target:
    """The part of an update that goes through one AWS provider."""

    update: Update
    aws: Clients
    caller: str
    """As STS gives it."""
    region: str
    steps: list[Step]

    @property
    def clusters(self) -> list[Step]:
        return [step for step in self.steps if step.type == CLUSTER and step.action != "delete"]

    def creates(self, type_: str) -> list[Step]:
        return [each for each in self.steps if each.type == type_ and each.is_new]
