"""Checks a rollout's waves, and lists them as a CI matrix."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from pulumi import automation as auto

from energon.automation.errors import StackRefused

Wave = Sequence[str | auto.Stack]

# GitHub Actions allows at most this many jobs in one matrix.
_LARGEST_MATRIX = 256


def names_in(waves: Sequence[Wave]) -> list[list[str]]:
    """The stack names of each wave. Refuses malformed waves, empty names and repeated names."""
    if isinstance(waves, str) or any(isinstance(wave, str | auto.Stack) for wave in waves):
        raise StackRefused('Each wave must be a list of stacks, as in [["dev"], ["impl", "perf"]].')
    names = [[each if isinstance(each, str) else each.name for each in wave] for wave in waves]
    if not names or not all(wave and all(wave) for wave in names):
        raise StackRefused("A wave or a stack name is empty. Write waves as: dev impl,perf prod")
    for name, count in Counter(name for wave in names for name in wave).items():
        if count > 1:
            raise StackRefused(
                f"Stack {name} is named {count} times. Name each stack once. For stacks of "
                "different projects, use full names: ORGANIZATION/PROJECT/STACK."
            )
    return names


def matrix(waves: Sequence[Wave]) -> dict[str, Any]:
    """A CI matrix of all the stacks, and one for each wave. Needs no Pulumi."""
    each_wave = [
        [{"stack": name, "wave": number} for name in wave]
        for number, wave in enumerate(names_in(waves), 1)
    ]
    jobs = [job for wave in each_wave for job in wave]
    if len(jobs) > _LARGEST_MATRIX:
        raise StackRefused(
            f"A CI matrix holds at most {_LARGEST_MATRIX} stacks, and these waves have "
            f"{len(jobs)} in all. Split them into several rollouts."
        )
    return {"all": {"include": jobs}, "waves": [{"include": wave} for wave in each_wave]}
