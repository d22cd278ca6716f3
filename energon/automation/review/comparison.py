"""Compares the facts before and after an update, and writes a sentence for each change."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

from energon import resource_types as types
from energon.automation.causes import with_and
from energon.automation.consequences import Consequences
from energon.automation.irreplaceable import IRREPLACEABLE
from energon.automation.review.facts import Fact, Path, Reader, Side, Topic, split
from energon.automation.review.table import READERS
from energon.automation.steps import Step
from energon.masking import Hidden, is_masked, masked
from energon.resource_types import SECRET, UNKNOWN

# These take their settings with them. "Turns off the key's rotation" would misname a deletion.
_GO_WHOLE = {
    *IRREPLACEABLE,
    types.LOG_GROUP,
    types.NAMESPACE,
    types.LAUNCH_TEMPLATE,
    types.NODE_CLASS,
    types.NODE_GROUP,
    types.SCALING_GROUP,
}
# `Consequences` has a sentence for a change to these inputs, or for the loss of their resource.
_HAS_MEANING = {types.LOG_GROUP: "retentionInDays", types.BACKUP_POLICY: "backupPolicy"}
_SEGMENT = re.compile(r'\["((?:[^"\\]|\\.)*)"\]|\[\d+\]|([^.\[]+)')
_LOGIN_IN_URL = re.compile(r"(?<=://)[^/@\s]+@")


@dataclass(frozen=True)
class ReviewItem:
    topic: Topic
    sentence: str
    urn: str
    """The resource that changes. The first one, if the sentence covers several."""
    routine: bool = False
    """True for the ordinary wiring of a new cluster, which text and Markdown only count."""


class _Said(NamedTuple):
    """A sentence whose words are not filled in yet."""

    topic: Topic
    cluster: str
    is_wiring: bool
    """Whether it is an ordinary fact about a resource that Energon creates."""
    template: str
    words: tuple[str | tuple[str, ...], ...] = ()


# A fact's cluster, the fact, and its URN if a hidden word could make two facts look alike.
_Key = tuple[str, Fact, str]
_Line = tuple[_Said, str]


def review_of(steps: Sequence[Step], consequences: Consequences) -> tuple[ReviewItem, ...]:
    comparison = _Comparison()
    created = [s for s in steps if s.type == types.CLUSTER and s.action == "create"]
    new_clusters = {consequences.cluster_of(step) for step in created if step.is_energons}
    for step in sorted(steps, key=lambda step: (step.name, step.type)):
        if step.action in ("same", "import") or (step.action == "delete" and step.is_retained):
            continue
        if meaning := _meaning(step, consequences):
            comparison.notes.append((_Said("records", "", False, "{}", (meaning,)), step.urn))
        if step.action == "delete" and step.type in _GO_WHOLE:
            continue
        cluster = consequences.cluster_of(step) if step.is_energons else ""
        for reader in READERS.get(step.type, ()):
            if not (meaning and _HAS_MEANING.get(step.type) in reader.paths):
                comparison.add(reader, step, cluster)
    items: dict[tuple[Topic, str], ReviewItem] = {}
    topics = get_args(Topic)
    # The wiring of a new part comes last, so that it buries nothing.
    lines = sorted(comparison.lines(), key=lambda x: (topics.index(x[0].topic), x[0].is_wiring))
    for said, urn in lines:
        sentence = _sentence(said, consequences.has_several_clusters)
        routine = said.is_wiring and said.cluster in new_clusters
        items.setdefault((said.topic, sentence), ReviewItem(said.topic, sentence, urn, routine))
    return tuple(items.values())


class _Comparison:
    """Facts are compared across resources, so one that only moves to another is no change."""

    def __init__(self) -> None:
        self._before: dict[_Key, _Line] = {}
        self._after: dict[_Key, _Line] = {}
        self._may_hold: set[_Key] = set()
        """Old facts whose inputs are now hidden, so that they must not be said to end."""
        self.notes: list[_Line] = []

    def add(self, reader: Reader, step: Step, cluster: str) -> None:
        old = None if step.action == "create" else Side(step, masked(step.old))
        new = None if step.action == "delete" else Side(step, masked(step.new))
        side = new or old
        if not (side and reader.applies(side)):
            return

        def key(fact: Fact) -> _Key:
            return cluster, fact, step.urn if _has_hidden_word(fact) else ""

        def line(template: str, *words: str | tuple[str, ...]) -> _Line:
            is_wiring = not old and step.is_energons and reader.is_routine(side)
            return _Said(reader.topic, cluster, is_wiring, template, words), step.urn

        was, now = _read(reader, old), _read(reader, new)
        self._before |= {key(fact): line(fact.ends, *fact.words) for fact in was or ()}
        self._after |= {key(fact): line(fact.begins, *fact.words) for fact in now or ()}
        if now is None or _hidden(reader, new).keys() - _hidden(reader, old).keys():
            self._may_hold |= {*map(key, was or ())}
        one_sided = [] if old and new else was or now or []
        is_said = any(reader.reads_name or _has_hidden_word(fact) for fact in one_sided)
        if reader.what and not is_said and (note := _unshowable(reader, step, old, new)):
            self.notes.append(line("{}", note))

    def lines(self) -> list[_Line]:
        begun = [each for key, each in self._after.items() if key not in self._before]
        lasting = self._after.keys() | self._may_hold
        ended = [each for key, each in self._before.items() if key not in lasting]
        found = [*_merged(begun), *self.notes, *_merged(ended)]
        return [(said, urn) for said, urn in found if said.template]


def _has_hidden_word(fact: Fact) -> bool:
    return any(mark in "".join(word) for word in fact.words for mark in (SECRET, UNKNOWN))


def _meaning(step: Step, consequences: Consequences) -> str | None:
    is_lost = step.action in ("replace", "delete") and step.type in IRREPLACEABLE
    return consequences.of(step) if is_lost or step.type in _HAS_MEANING else None


def _read(reader: Reader, side: Side | None) -> list[Fact] | None:
    try:
        return list(reader.read(side)) if side else []
    except Hidden:
        return None


def _hidden(reader: Reader, side: Side | None) -> dict[Path, str]:
    """Where the reader's inputs are secret or unknown. A path leaves out positions in lists."""

    def inside(value: Any, path: Path) -> Iterator[tuple[Path, str]]:
        if is_masked(value):
            yield path, value
        elif isinstance(value, str) and SECRET in value:  # The engine masks text in place too.
            yield path, SECRET
        elif isinstance(value, Mapping):
            for key, each in value.items():
                yield from inside(each, (*path, key))
        elif isinstance(value, list):
            for each in value:
                yield from inside(each, path)

    paths = map(split, reader.paths)
    return dict(each for path in paths for each in inside(side[path], path)) if side else {}


def _unshowable(reader: Reader, step: Step, old: Side | None, new: Side | None) -> str | None:
    """Two masked values look alike, so only the engine's diff can tell that one has changed."""
    was, now = _hidden(reader, old), _hidden(reader, new)
    # Compared as text, in case a provider does not quote a key that contains a dot.
    diffs = [_joined(a or b for a, b in _SEGMENT.findall(path)) for path in step.paths]
    changed = {
        _joined(path): mark
        for path, mark in (was | now).items()
        # The paths of a replacement are only those that force it.
        if step.action != "update"
        or not diffs
        or was.get(path) != now.get(path)
        or any(_joined(path).startswith(each) or each.startswith(_joined(path)) for each in diffs)
    }
    if not changed:
        return None
    secrets = tuple(path for path, mark in changed.items() if mark == SECRET)
    verb = "Changes" if any(each.startswith(secrets) for each in diffs) else "May change"
    verb = "Sets" if not old else "Removes" if not new else verb
    why = "is secret" if secrets else "is not known before the update"
    return f"{verb} {reader.what.format(step.name)}, which cannot be shown because a value {why}."


def _joined(segments: Iterable[str]) -> str:
    return "".join(f"{each}." for each in segments if each)


def _merged(changes: list[_Line]) -> list[_Line]:
    """Joins the sentences that differ in only one listed word, so that each pairing stays true."""
    for place in range(max((len(said.words) for said, _ in changes), default=0)):
        groups: dict[tuple[_Said, bool], tuple[list[str], str]] = {}
        for said, urn in changes:
            word = said.words[place] if place < len(said.words) else ""
            is_listed = isinstance(word, tuple)
            rest = _with_word(said, place, ()) if is_listed else said
            groups.setdefault((rest, is_listed), ([], urn))[0].extend(word if is_listed else ())
        changes = [
            (_with_word(said, place, tuple(sorted(set(words)))) if is_listed else said, urn)
            for (said, is_listed), (words, urn) in groups.items()
        ]
    return changes


def _with_word(said: _Said, place: int, word: tuple[str, ...]) -> _Said:
    return said._replace(words=(*said.words[:place], word, *said.words[place + 1 :]))


def _sentence(said: _Said, names_cluster: bool) -> str:
    words = (each if isinstance(each, str) else with_and(each) for each in said.words)
    text = said.template.format(*words).replace(UNKNOWN, "[not known yet]")
    text = " ".join(_LOGIN_IN_URL.sub("", text).split())
    return f"{text} (Cluster {said.cluster}.)" if names_cluster and said.cluster else text
