"""What the pricing rules read and return: a resource's inputs, the price table, and a charge."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from energon.masking import Hidden, at, known, masked

PRICES = Path(__file__).with_name("prices.json")
HOURS = 730
"""In an average month, as AWS's own calculator counts them."""
HIDDEN = "secret or not yet known"
"""The detail of a charge whose inputs cannot be read."""

_T = TypeVar("_T")


@cache
def table() -> dict[str, Any]:
    return json.loads(PRICES.read_text(encoding="utf-8"))


def price(usage_type: str, quantity: float) -> float | None:
    """None if the table lacks this usage type, which is AWS's name for a line of the bill."""
    each = table()["usd"].get(usage_type)
    return None if each is None else each * quantity


class Charge(NamedTuple):
    category: str
    detail: str
    monthly_usd: float | None
    """None if there is no price."""


class ByUse(NamedTuple):
    """A cost that is left out, because it depends on use."""

    what: str


Charges = Iterator[Charge | ByUse]


@dataclass(frozen=True)
class Declared:
    """A resource, with its inputs as an offline plan or the engine's events give them."""

    type: str
    name: str
    inputs: Mapping[str, Any] = field(repr=False)

    @cached_property
    def _masked(self) -> Any:
        return masked(self.inputs)

    def at(self, *path: str | int, default: _T) -> _T:
        """An input of the same type as `default`. Raises `Hidden` if it cannot be read."""
        value = known(at(self._masked, *path))
        if value in (None, ""):
            return default
        if type(default) is int and (isinstance(value, float) or str(value).isdecimal()):
            value = int(float(str(value)))
        if not isinstance(value, type(default)):
            raise Hidden
        return cast(_T, value)

    def has(self, key: str) -> bool:
        return bool(self.inputs.get(key))

    def count(self, *path: str | int) -> int:
        return len(self.at(*path, default=[]))
