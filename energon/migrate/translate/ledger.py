"""Inputs, and the record of what became of each."""

from dataclasses import dataclass, replace
from typing import Any

from energon.migrate.model import Entry, Fate, Where


@dataclass(frozen=True)
class Input:
    name: str
    where: Where
    value: Any
    is_default: bool = False
    """The source module's own value, which the user did not write."""

    @property
    def is_unset(self) -> bool:
        return self.value is None or self.value == ""

    @property
    def parts(self) -> dict[str, "Input"]:
        """The entries of a map or a list. Anything else has none."""
        value = dict(enumerate(self.value)) if isinstance(self.value, list) else self.value
        items = value.items() if isinstance(value, dict) else ()
        return {str(k): replace(self, name=f"{self.name}.{k}", value=v) for k, v in items}

    def holding(self, value: Any) -> "Input":
        return replace(self, value=value)


Inputs = dict[str, Input]


def module_defaults(values: dict[str, Any]) -> Inputs:
    return {key: Input(key, Where("", 0), value, True) for key, value in values.items()}


class Ledger:
    def __init__(self, major: int | None) -> None:
        self.major = major
        """Of terraform-aws-eks. None for Energon-Kube."""
        self.config: dict[str, Any] = {}
        self.defaults: dict[str, str] = {}
        self._entries: dict[str, Entry] = {}

    @property
    def entries(self) -> list[Entry]:
        return list(self._entries.values())

    def moved(self, given: Input, path: str) -> None:
        if given.is_default:
            self.defaults[path] = f"The default of terraform-aws-eks v{self.major}."
            return
        is_same = given.name.rpartition(".")[2] == path.rpartition(".")[2]
        self._record(given, "carried over" if is_same else "renamed", path)

    def not_needed(self, given: Input, why: str) -> None:
        self._record(given, "not needed", why)

    def unsupported(self, given: Input, why: str) -> None:
        self._record(given, "unsupported", why)

    def withdraw(self, path: str, why: str) -> None:
        """For a key that was written and then taken out again."""
        for name, entry in self._entries.items():
            if f"{entry.detail}.".startswith(f"{path}."):
                self._entries[name] = replace(entry, fate="not needed", detail=why)

    def _record(self, given: Input, fate: Fate, detail: str) -> None:
        """A shared default is met once for each group. A loss in any of them is what counts."""
        if given.is_default:
            return
        earlier = self._entries.get(given.name)
        if earlier and fate != "unsupported":
            if earlier.fate == "unsupported" or fate == "not needed":
                return
            if earlier.fate != "not needed":
                detail = ", ".join(dict.fromkeys([*earlier.detail.split(", "), detail]))
        self._entries[given.name] = Entry(given.name, given.where, fate, detail)
