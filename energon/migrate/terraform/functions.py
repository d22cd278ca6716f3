"""Terraform's pure functions."""

import base64
import json
import math
import posixpath
import re
from collections.abc import Callable
from ipaddress import ip_network
from typing import Any

import yaml

from energon.migrate.model import Gap
from energon.migrate.terraform import values as v
from energon.migrate.terraform.values import Invalid, Unknowable, number, sequence, text, whole


def _cidrsubnet(prefix: Any, bits: Any, index: Any) -> str:
    network = ip_network(text(prefix), strict=False)
    length = network.prefixlen + whole(bits)
    if length > network.max_prefixlen or not 0 <= whole(index) < 1 << whole(bits):
        raise Invalid("the subnet does not fit in the network")
    return f"{network[whole(index) << (network.max_prefixlen - length)]}/{length}"


def _cidrsubnets(prefix: Any, *all_bits: Any) -> list[str]:
    subnets, used = [], 0
    for bits in map(whole, all_bits):
        size = 1 << (128 - bits)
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
            raise Unknowable
        value = rest.pop(0)
        return match[0] % whole(value) if match[1].endswith("d") else text(value)

    return re.sub(r"%%|%(0?\d{0,2}d|[sv])?", verb, text(pattern))


def _replace(subject: Any, old: Any, new: Any) -> str:
    if re.fullmatch("/.*/", text(old)):
        raise Unknowable  # Go's regular expressions are not Python's.
    v.check_size(characters=text(subject).count(text(old)) * len(text(new)))
    return text(subject).replace(text(old), text(new))


def _join(separator: Any, *lists: Any) -> str:
    items = [text(item) for items in lists for item in sequence(items)]
    v.check_size(characters=len(items) * len(text(separator)))
    return text(separator).join(items)


def _range(*arguments: Any) -> list[int]:
    if any(isinstance(argument, v.Fraction) for argument in arguments):
        raise Unknowable
    start, end, *step = [0] * (len(arguments) == 1) + [whole(item) for item in arguments]
    numbers = range(start, end, *(step or [1 if start <= end else -1]))
    if numbers[1024:]:
        raise Invalid("range makes at most 1024 numbers")
    return list(numbers)


def _slice(items: Any, start: Any, end: Any) -> list[Any]:
    if not 0 <= whole(start) <= whole(end) <= len(sequence(items)):
        raise Invalid("the slice is outside the list")
    return items[whole(start) : whole(end)]


def _flatten(items: Any) -> list[Any]:
    if any(isinstance(item, Gap) for item in sequence(items)):
        raise Unknowable  # It may be a list.
    return [
        leaf for item in items for leaf in (_flatten(item) if isinstance(item, list) else [item])
    ]


def _lookup(mapping: Any, key: Any, *default: Any) -> Any:
    return mapping.get(text(key), *default) if default else v.member(mapping, key)


def _jsonencode(value: Any) -> str:
    data = v.plain(value, lambda written: json.loads(v.text(v.from_number(number(written)))))
    encoded = json.dumps(data, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return re.sub("[<>&\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", encoded)


class _QuotingDumper(yaml.SafeDumper):
    """Quotes every string, as Terraform does."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, "|" if "\n" in data else '"')


_QuotingDumper.add_representer(str, _QuotingDumper.represent_str)


def _yamlencode(value: Any) -> str:
    data = json.loads(_jsonencode(value))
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
    "coalesce": lambda *items: next(item for item in items if item not in (None, "")),
    "coalescelist": lambda *lists: next(items for items in lists if sequence(items)),
    "compact": lambda items: [text(item) for item in sequence(items) if item not in (None, "")],
    "concat": lambda *lists: [item for items in lists for item in sequence(items)],
    "contains": lambda items, wanted: any(v.equal(item, wanted) for item in sequence(items)),
    "distinct": lambda items: list({_jsonencode(item): item for item in sequence(items)}.values()),
    "element": lambda items, index: sequence(items)[whole(index) % len(items)],
    "endswith": lambda s, suffix: text(s).endswith(text(suffix)),
    "flatten": _flatten,
    "floor": lambda n: math.floor(number(n)),
    "format": _format,
    "join": _join,
    "jsondecode": lambda s: json.loads(text(s), parse_float=v.Fraction),
    "jsonencode": _jsonencode,
    "keys": lambda mapping: sorted(mapping.keys()),
    "length": len,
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
    "tonumber": _nullable(lambda n: v.from_number(number(n))),
    "toset": _nullable(v.as_set),
    "tostring": _nullable(text),
    "trimprefix": lambda s, prefix: text(s).removeprefix(text(prefix)),
    "trimspace": lambda s: text(s).strip(),
    "trimsuffix": lambda s, suffix: text(s).removesuffix(text(suffix)),
    "upper": lambda s: text(s).upper(),
    "values": lambda mapping: [mapping[key] for key in sorted(mapping.keys())],
    "yamlencode": _yamlencode,
    "zipmap": lambda keys, items: dict(zip(map(text, sequence(keys)), items, strict=True)),
}

# These only move members about, so an unknown member leaves the others known.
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
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise Invalid(f"{name} cannot take these arguments") from None
