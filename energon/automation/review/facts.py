"""A reader states facts about a resource's inputs, once before its step and once after it.

`comparison.py` then writes a sentence for each fact that begins or ends.
"""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any, Literal

from energon.automation.causes import with_and
from energon.automation.steps import Step
from energon.config.framework.documents import as_list
from energon.masking import at, is_masked, known
from energon.resource_types import PART_PREFIX, types_in

Topic = Literal["access", "network", "records"]
Path = tuple[str, ...]


def split(path: str | Path) -> Path:
    return tuple(path.split(".")) if isinstance(path, str) else path


def as_mapping(value: Any) -> Mapping[str, Any]:
    return value if isinstance(known(value), Mapping) else {}


def as_words(value: Any) -> str:
    """Writes a mapping as `(from port: 22, protocol: tcp)`, without its empty fields."""
    if isinstance(value, Mapping):
        fields = [
            f"{_spaced(key)}: {words}"
            for key, each in sorted(value.items())
            if each is not None and (words := as_words(each))
        ]
        return f"({', '.join(fields)})" if fields else ""
    if isinstance(value, list):
        return with_and([*map(as_words, value)]) if value else ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if isinstance(value, str) else json.dumps(value)


def _spaced(camel_case: str) -> str:
    return re.sub("(?<=[a-z0-9])[A-Z]", lambda found: f" {found[0].lower()}", camel_case)


@dataclass(frozen=True)
class Side:
    """A resource's masked inputs, either before its step or after it."""

    step: Step
    inputs: Mapping[str, Any] = field(repr=False)

    def __getitem__(self, path: str | Path) -> Any:
        return at(self.inputs, *split(path))

    def all(self, path: str | Path) -> list[Any]:
        return [each for each in as_list(self[path]) if each != ""]

    def name(self, *paths: str) -> str:
        """The first of these inputs that can be shown, or else the name in Pulumi."""
        shown = (self[path] for path in paths if not is_masked(self[path]))
        return str(next(filter(None, shown), self.step.name))

    def is_in(self, *parts: str) -> bool:
        return any(f"{PART_PREFIX}{part}$" in types_in(self.step.urn) for part in parts)


@dataclass(frozen=True)
class Fact:
    begins: str
    """The sentence for when the fact becomes true, with `{}` for each of the words."""
    ends: str
    """The sentence for when it ends. Empty for a setting, whose next value has its own sentence."""
    words: tuple[str | tuple[str, ...], ...]
    """Facts that differ only in one tuple share a sentence."""
    unseen: str = field(default="", repr=False)
    """A value that is compared, and never shown."""


def facts(begins: str, ends: str, *words: Any) -> list[Fact]:
    """One fact for each combination from the lists in `words`, so none if a list is empty."""
    choices = [
        [(as_words(one),) for one in each] if isinstance(each, list) else [as_words(each)]
        for each in words
    ]
    return [Fact(begins, ends, chosen) for chosen in product(*choices)]


def stated(sentence: str, *words: Any) -> list[Fact]:
    """Facts that end with "No longer" before the same sentence."""
    return facts(sentence, f"No longer {sentence[0].lower()}{sentence[1:]}", *words)


def switch(is_on: Any, what: str, *words: Any) -> list[Fact]:
    return facts(f"Turns on {what}.", f"Turns off {what}.", *words) if known(is_on) else []


def unshown(value: Any, what: str, *words: str) -> list[Fact]:
    """For a value that may hold a credential even if it is not marked as a secret."""
    sentence = f"Changes {what}. The values are not shown."
    return (
        [Fact(sentence, sentence, words, json.dumps(value, sort_keys=True))] if known(value) else []
    )


def _always(_: Side) -> bool:
    return True


def never(_: Side) -> bool:
    return False


@dataclass(frozen=True)
class Reader:
    topic: Topic
    what: str
    """Names a change that cannot be shown, with `{}` for the resource's name."""
    paths: tuple[str | Path, ...]
    """The inputs that `read` depends on."""
    read: Callable[[Side], Iterable[Fact]]
    is_routine: Callable[[Side], bool] = _always
    """Whether these facts are ordinary for a new cluster, so that its report only counts them."""
    applies: Callable[[Side], bool] = _always
    reads_name: bool = False
    """Whether `read` finds in the resource's name what an unknown ID would have told."""


def setting(topic: Topic, what: str, path: str) -> Reader:
    def read(side: Side) -> list[Fact]:
        value = side[path]
        if value is None and side.step.action == "create":
            return []
        shown = "the default" if value is None else as_words(value)
        return facts(f"Sets {what} to {{1}}.".replace("{}", "{0}"), "", side.step.name, shown)

    return Reader(topic, what, (path,), read)


def toggle(topic: Topic, what: str, path: str) -> Reader:
    return Reader(topic, what, (path,), lambda side: switch(side[path], what, side.step.name))


def membership(what: str, side: Side, values: list[Any]) -> list[Fact]:
    whole = what.replace("{}", "{0}")
    return facts(f"Adds {{1}} to {whole}.", f"Removes {{1}} from {whole}.", side.step.name, values)


def members(topic: Topic, what: str, path: str | Path) -> Reader:
    return Reader(topic, what, (path,), lambda side: membership(what, side, side.all(path)))


def opaque(topic: Topic, what: str, path: str | Path) -> Reader:
    return Reader(topic, what, (path,), lambda side: unshown(side[path], what, side.step.name))
