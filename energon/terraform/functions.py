"""Terraform's pure functions. None of them may read files, the environment or the clock."""

import base64
import json
import math
import posixpath
import re
from collections.abc import Callable
from ipaddress import ip_network
from typing import Any

import yaml

from energon.terraform import values as v
from energon.terraform.values import Gap, Invalid, Unknowable, number, sequence, text, whole
from energon.white_space import SPACE

_MOST_INDENT = 100
SLOWNESS = {"yamlencode": 12, "format": 4, "cidrsubnets": 4, "cidrsubnet": 2, "cidrhost": 2}
"""The functions that do several times the usual work for the size of their arguments."""


def _cidrsubnet(prefix: Any, bits: Any, index: Any) -> str:
    network = ip_network(text(prefix), strict=False)
    length = network.prefixlen + whole(bits)
    if length > network.max_prefixlen or not 0 <= whole(index) < 1 << whole(bits):
        raise Invalid("the subnet does not fit in the network.")
    return f"{network[whole(index) << (network.max_prefixlen - length)]}/{length}"


def _cidrsubnets(prefix: Any, *all_bits: Any) -> list[str]:
    subnets, used = [], 0
    for bits in map(whole, all_bits):
        size = 1 << (128 - max(bits, 0))
        index = -(-used // size)
        subnets.append(_cidrsubnet(prefix, bits, index))
        used = (index + 1) * size
    return subnets


def _format(pattern: Any, *arguments: Any) -> str:
    rest = list(arguments)

    def verb(match: re.Match[str]) -> str:
        if match[0] == "%%":
            return "%"
        if not match[1] or not isinstance(rest[0], str | int):
            raise Unknowable("Use %s, %d or %v, each with a string, a number or a bool.")
        value = rest.pop(0)
        return match[0] % whole(value) if match[1].endswith("d") else text(value)

    return re.sub(r"%%|%(0?\d{0,2}d|[sv])?", verb, text(pattern))


def _replace(subject: Any, old: Any, new: Any) -> str:
    if re.fullmatch("/.*/", text(old)):
        # Go's regular expressions differ from Python's.
        raise Unknowable("Search for plain text, not for a /regular expression/.")
    v.check_size(characters=text(subject).count(text(old)) * len(text(new)))
    return text(subject).replace(text(old), text(new))


def _indent(width: Any, value: Any) -> str:
    if not 0 <= whole(width) <= _MOST_INDENT:
        raise Invalid(f"indent() takes a whole number from 0 to {_MOST_INDENT}.")
    return _replace(value, "\n", "\n" + " " * whole(width))


def _coalesce(first: Any, *others: Any) -> Any:
    for value in (first, *others):
        if value not in (None, ""):
            return v.in_common_type(value, (first, *others))
    raise Invalid("every argument of coalesce() is null or empty.")


def _join(separator: Any, first: Any, *others: Any) -> str:
    items = [text(item) for items in (first, *others) for item in sequence(items)]
    v.check_size(characters=len(items) * len(text(separator)))
    return text(separator).join(items)


def _range(*arguments: Any) -> list[int]:
    if any(isinstance(argument, v.Fraction) for argument in arguments):
        raise Unknowable("Use whole numbers.")
    start, end, *step = [0] * (len(arguments) == 1) + [whole(item) for item in arguments]
    numbers = range(start, end, *(step or [1 if start <= end else -1]))
    if numbers[1024:]:
        raise Invalid("range() makes at most 1024 numbers.")
    return list(numbers)


def _slice(items: Any, start: Any, end: Any) -> list[Any]:
    if not 0 <= whole(start) <= whole(end) <= len(sequence(items)):
        raise Invalid("the slice is outside the list.")
    return items[whole(start) : whole(end)]


def _flatten(items: Any) -> list[Any]:
    if any(isinstance(item, Gap) for item in sequence(items)):
        raise Unknowable  # The gap may be a list.
    return [
        leaf for item in items for leaf in (_flatten(item) if isinstance(item, list) else [item])
    ]


def _lookup(mapping: Any, key: Any, *default: Any) -> Any:
    return mapping.get(text(key), *default) if default else v.member(mapping, key)


class _QuotingDumper(yaml.SafeDumper):
    """Quotes every string, as Terraform does."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, "|" if "\n" in data else '"')


_QuotingDumper.add_representer(str, _QuotingDumper.represent_str)


def _yamlencode(value: Any) -> str:
    data = json.loads(v.as_json(value))
    return yaml.dump(data, Dumper=_QuotingDumper, allow_unicode=True, width=v.MOST_CHARACTERS)


def _nullable(convert: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda value: None if value is None else convert(value)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": lambda n: v.from_number(abs(number(n))),
    "alltrue": lambda items: all(map(v.truth, sequence(items))),
    "anytrue": lambda items: any(map(v.truth, sequence(items))),
    "base64decode": lambda s: base64.b64decode(text(s), validate=True).decode(),
    "base64encode": lambda s: base64.b64encode(text(s).encode()).decode(),
    "basename": lambda path: posixpath.basename(text(path).rstrip("/")),
    "ceil": lambda n: math.ceil(number(n)),
    "chomp": lambda s: text(s).rstrip("\r\n"),
    "cidrhost": lambda prefix, host: str(ip_network(text(prefix), strict=False)[whole(host)]),
    "cidrsubnet": _cidrsubnet,
    "cidrsubnets": _cidrsubnets,
    "coalesce": _coalesce,
    "coalescelist": lambda *lists: next(filter(sequence, lists)),
    "compact": lambda items: [text(item) for item in sequence(items) if item not in (None, "")],
    "concat": lambda *lists: [item for items in lists for item in sequence(items)],
    "contains": lambda items, wanted: v.as_json(wanted) in map(v.as_json, sequence(items)),
    "distinct": lambda items: list({v.as_json(item): item for item in sequence(items)}.values()),
    "element": lambda items, index: sequence(items)[whole(index) % len(items)],
    "endswith": lambda s, suffix: text(s).endswith(text(suffix)),
    "flatten": _flatten,
    "floor": lambda n: math.floor(number(n)),
    "format": _format,
    "indent": _indent,
    "join": _join,
    "jsondecode": lambda s: json.loads(text(s), parse_float=v.Fraction),
    "jsonencode": v.as_json,
    "keys": lambda mapping: sorted(mapping.keys()),
    "length": lambda value: len(value if type(value) in (str, dict) else sequence(value)),
    "lookup": _lookup,
    "lower": lambda s: text(s).lower(),
    "max": lambda *numbers: v.from_number(max(map(number, numbers))),
    "merge": lambda *maps: {k: x for m in maps if m is not None for k, x in m.items()},
    "min": lambda *numbers: v.from_number(min(map(number, numbers))),
    "range": _range,
    "replace": _replace,
    "reverse": lambda items: sequence(items)[::-1],
    "slice": _slice,
    "sort": lambda items: sorted(map(text, sequence(items))),
    "split": lambda by, s: text(s).split(text(by)) if text(by) else list(text(s)),
    "startswith": lambda s, prefix: text(s).startswith(text(prefix)),
    "tobool": _nullable(v.truth),
    "tolist": _nullable(lambda items: list(sequence(items))),
    "tomap": _nullable(lambda mapping: dict(mapping.items())),
    "tonumber": _nullable(v.to_number),
    "toset": _nullable(v.as_set),
    "tostring": _nullable(text),
    "trimprefix": lambda s, prefix: text(s).removeprefix(text(prefix)),
    "trimspace": lambda s: text(s).strip(SPACE),
    "trimsuffix": lambda s, suffix: text(s).removesuffix(text(suffix)),
    "upper": lambda s: text(s).upper(),
    "values": lambda mapping: [mapping[key] for key in sorted(mapping.keys())],
    "yamlencode": _yamlencode,
    "zipmap": lambda keys, items: dict(zip(map(text, sequence(keys)), items, strict=True)),
}

# These functions only rearrange members, so an unknown member leaves the others known.
_STRUCTURAL = {"coalescelist", "concat", "element", "flatten", "keys", "length", "lookup"}
_STRUCTURAL |= {"merge", "reverse", "slice", "tolist", "tomap", "values"}


def call(name: str, arguments: list[Any]) -> Any:
    needed = arguments[:2] if name == "lookup" else arguments
    if name not in FUNCTIONS or any(isinstance(argument, Gap) for argument in needed):
        raise Unknowable
    if name not in _STRUCTURAL and v.gaps(arguments[:1] if name == "zipmap" else arguments):
        raise Unknowable
    try:
        return FUNCTIONS[name](*arguments)
    except (ArithmeticError, AttributeError, LookupError, StopIteration, TypeError, ValueError):
        raise Invalid(f"{name}() cannot take these arguments.") from None
