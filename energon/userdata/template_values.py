"""A template's values, with Terraform's conversions, operators and functions."""

import json
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple, TypeAlias

Value: TypeAlias = "str | bool | Decimal | Sequence[Value] | None"

NUMBER = r"[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]{1,3})?"
# Unicode's White_Space. Python's own strip() also takes four control characters.
SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_MAX_INDENT = 100


class TemplateError(Exception):
    """A fault in a template. The text starts with its line."""


class WrongValueError(Exception):
    """A value that does not fit its use. The expression that meets it adds the line."""


def kind(value: Value) -> str:
    kinds = {str: "a string", bool: "a bool", Decimal: "a number", type(None): "null"}
    return kinds.get(type(value), "a list")


def as_text(value: Value) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    advice = "" if value is None else " Use join() or jsonencode()."
    raise WrongValueError(f"expected a string, but got {kind(value)}.{advice}")


def as_bool(value: Value) -> bool:
    if isinstance(value, bool):
        return value
    if value in ("true", "1", "false", "0"):
        return value in ("true", "1")
    raise WrongValueError(
        f'expected true or false, but got {kind(value)}. Use a comparison, such as name != "".'
    )


def as_number(value: Value) -> Decimal:
    if isinstance(value, Decimal):
        return value
    if isinstance(value, str) and re.fullmatch(f"[+-]?{NUMBER}", value):
        return Decimal(value)
    raise WrongValueError(f"expected a number, but got {kind(value)}.")


def as_list(value: Value) -> Sequence[Value]:
    if isinstance(value, list | tuple):
        return value
    raise WrongValueError(f"expected a list, but got {kind(value)}.")


def _equal(left: Value, right: Value) -> bool:
    """Nothing is converted: 1 is neither "1" nor true."""
    return _jsonencode(left) == _jsonencode(right)


def _item(collection: Value, key: Value) -> Value:
    items, index = as_list(collection), as_number(key)
    if not 0 <= index < len(items) or index != int(index):
        raise WrongValueError(f"a list of {len(items)} has no item at this index.")
    return items[int(index)]


OPERATORS: dict[str, Callable[[Value, Value], Value]] = {
    "||": lambda left, right: as_bool(left) or as_bool(right),
    "&&": lambda left, right: as_bool(left) and as_bool(right),
    "==": _equal,
    "!=": lambda left, right: not _equal(left, right),
    "<": lambda left, right: as_number(left) < as_number(right),
    "<=": lambda left, right: as_number(left) <= as_number(right),
    ">": lambda left, right: as_number(left) > as_number(right),
    ">=": lambda left, right: as_number(left) >= as_number(right),
    "+": lambda left, right: as_number(left) + as_number(right),
    "-": lambda left, right: as_number(left) - as_number(right),
    "[": _item,
}


def common_type(value: Value, among: Sequence[Value]) -> Value:
    """`value`, in the one type that it shares with the values that could stand in its place."""
    kinds = {kind(other) for other in among if other is not None}
    if value is None or len(kinds) == 1:
        return value
    if "a string" in kinds and "a list" not in kinds:
        return as_text(value)
    raise WrongValueError(f"expected values of one type, but got {' and '.join(sorted(kinds))}.")


def _coalesce(*values: Value) -> Value:
    for value in values:
        if value not in (None, ""):
            return common_type(value, values)
    raise WrongValueError("every argument of coalesce() is null or empty.")


def _indent(width: Value, value: Value) -> str:
    spaces = as_number(width)
    if not 0 <= spaces <= _MAX_INDENT or spaces != int(spaces):
        raise WrongValueError(f"indent() takes a whole number from 0 to {_MAX_INDENT}.")
    return as_text(value).replace("\n", "\n" + " " * int(spaces))


def _join(separator: Value, *lists: Value) -> str:
    return as_text(separator).join(as_text(item) for items in lists for item in as_list(items))


def _jsonencode(value: Value) -> str:
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_jsonencode, value))}]"
    if isinstance(value, Decimal):
        return as_text(value)
    # Terraform escapes what is special in HTML.
    text = json.dumps(value, ensure_ascii=False)
    return re.sub("[<>&\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", text)


def _length(value: Value) -> Decimal:
    return Decimal(len(value if isinstance(value, str) else as_list(value)))


class Function(NamedTuple):
    apply: Callable[..., Value]
    arguments: int = 1
    or_more: bool = False


FUNCTIONS = {
    "chomp": Function(lambda value: as_text(value).rstrip("\r\n")),
    "coalesce": Function(_coalesce, or_more=True),
    "indent": Function(_indent, arguments=2),
    "join": Function(_join, arguments=2, or_more=True),
    "jsonencode": Function(_jsonencode),
    "length": Function(_length),
    "trimspace": Function(lambda value: as_text(value).strip(SPACE)),
}
