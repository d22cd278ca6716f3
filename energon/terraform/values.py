"""Terraform's values as Python data, with their conversions and operators."""

import json
import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

MOST_ITEMS = 100_000
MOST_CHARACTERS = 1_000_000
MOST_DEPTH = 50
MOST_DIGITS = 2_000
TOO_DEEP = f"the text is nested too deeply. The limit is {MOST_DEPTH} levels."
NUMBER = r"[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]{1,3})?"


class Where(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Gap:
    """A value that only Terraform can know. Lists and maps may hold gaps at any depth."""

    expression: str
    """One line for `terraform console`, such as `module.vpc.vpc_id`. For a secret, its name."""
    where: Where
    is_secret: bool = False


class Invalid(Exception):
    """Terraform would refuse this too. The message quotes no value, as values may be secrets."""


class TooLarge(Exception):
    """One of Energon's limits is exceeded. Unlike `Invalid`, `try()` does not hide this."""


class Unknowable(Exception):
    """A function, or a form of a function, that Energon does not evaluate."""


class Fraction(str):
    """A number that keeps its spelling, so that the version 1.30 can be written out as 1.30."""


class Set(list[Any]):
    """A list whose members are also its keys."""


def kind(value: Any) -> str:
    names = {str: "a string", bool: "a bool", int: "a number", Fraction: "a number", dict: "a map"}
    return "null" if value is None else names.get(type(value), "a list")


def number(value: Any) -> Decimal:
    if type(value) is int:
        return Decimal(value)
    if not isinstance(value, str) or not re.fullmatch(f"[+-]?{NUMBER}", value):
        raise Invalid(f"expected a number, but got {kind(value)}.")
    if len(value) > MOST_DIGITS:
        raise TooLarge(f"a number has over {MOST_DIGITS:,} digits.")
    return Decimal(value)


def from_number(value: Decimal) -> int | Fraction:
    if abs(value.adjusted()) > MOST_DIGITS:
        raise TooLarge(f"a number has over {MOST_DIGITS:,} digits.")
    is_whole = value == int(value) and not (value == 0 and value.is_signed())
    return int(value) if is_whole else Fraction(f"{value:f}")


def to_number(value: Any) -> int | Fraction:
    """An explicit conversion, which also reads ".5" and drops trailing zeros."""
    padded = re.sub(r"^([+-]?)\.", r"\g<1>0.", value) if isinstance(value, str) else value
    return from_number(number(padded).normalize())


def whole(value: Any) -> int:
    if (result := number(value)) != int(result):
        raise Invalid("expected a whole number.")
    return int(result)


def truth(value: Any) -> bool:
    if isinstance(value, bool) or value in ("true", "1", "false", "0"):
        return value in (True, "true", "1")
    advice = 'Use a comparison, such as name != "".'
    raise Invalid(f"expected true or false, but got {kind(value)}. {advice}")


def text(value: Any) -> str:
    if type(value) is str:
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | Fraction):
        return f"{number(value).normalize():f}"
    advice = "" if value is None else " Use join() or jsonencode()."
    raise Invalid(f"expected a string, but got {kind(value)}.{advice}")


def sequence(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise Invalid(f"expected a list, but got {kind(value)}.")
    return value


def as_json(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{as_json(key)}:{as_json(item)}" for key, item in pairs(value)) + "}"
    if isinstance(value, list):
        return f"[{','.join(map(as_json, value))}]"
    if isinstance(value, int | Fraction):
        return text(value)
    # Terraform escapes the characters that are special in HTML.
    encoded = json.dumps(value, ensure_ascii=False)
    return re.sub("[<>&\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", encoded)


def equal(left: Any, right: Any) -> bool:
    """Nothing is converted: 1 equals neither "1" nor true."""
    return isinstance(left, Set) == isinstance(right, Set) and as_json(left) == as_json(right)


def in_common_type(value: Any, among: Sequence[Any]) -> Any:
    """Converts `value` to the type that it shares with the values that could replace it."""
    kinds = {kind(other) for other in among if other is not None and not isinstance(other, Gap)}
    if value is None or isinstance(value, Gap) or len(kinds) == 1:
        return value
    if "a string" in kinds and not kinds & {"a list", "a map"}:
        return text(value)
    raise Invalid(f"expected values of one type, but got {' and '.join(sorted(kinds))}.")


_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SUMS = {"+": operator.add, "-": operator.sub}
_PRODUCTS = {"*": operator.mul, "/": operator.truediv, "%": operator.mod}


def operate(symbol: str, left: Any, right: Any) -> Any:
    if symbol in ("==", "!="):
        return equal(left, right) == (symbol == "==")
    if symbol in ("&&", "||"):
        return (all if symbol == "&&" else any)([truth(left), truth(right)])
    if symbol in _COMPARISONS:
        return _COMPARISONS[symbol](number(left), number(right))
    try:
        result = (_SUMS | _PRODUCTS)[symbol](number(left), number(right)).normalize()
    except ArithmeticError:
        raise Invalid("the result is not a number. Check for a division by zero.") from None
    # Unary plus turns a negative zero, as from -4 % 2, into zero.
    return from_number(result if symbol in _SUMS else +result)


def as_set(members: Any) -> Set:
    unique = list({repr(member): member for member in sequence(members)}.values())
    if all(type(member) in (int, Fraction) for member in unique):
        return Set(sorted(unique, key=number))
    if all(isinstance(member, str | int) for member in unique):
        return Set(sorted(set(map(text, unique))))
    return Set(unique)


def pairs(collection: Any) -> list[tuple[Any, Any]]:
    """Keys and members, in the order in which `for` visits them."""
    if isinstance(collection, dict):
        return sorted(collection.items())
    if isinstance(collection, Set):
        return [(member, member) for member in collection]
    return list(enumerate(sequence(collection)))


def member(collection: Any, key: Any) -> Any:
    if isinstance(collection, dict) and text(key) in collection:
        return collection[text(key)]
    if type(collection) is list and 0 <= (at := number(key)) < len(collection) and at == int(at):
        return collection[int(at)]
    raise Invalid(f"{kind(collection)} has no item with this index or name.")


def _walk(value: Any) -> Iterator[Any]:
    levels = [iter([value])]
    while levels:
        for item in levels[-1]:
            yield item
            if item and isinstance(item, dict | list):
                levels.append(iter(item.values() if isinstance(item, dict) else item))
                break
        else:
            levels.pop()
        if len(levels) > MOST_DEPTH + 1:
            raise TooLarge(TOO_DEEP)


def gaps(value: Any) -> list[Gap]:
    return [item for item in _walk(value) if isinstance(item, Gap)]


def size(value: Any) -> tuple[int, int]:
    """The items and characters in a value. Stops counting, and raises, at the limits."""
    if isinstance(value, str) and len(value) <= MOST_CHARACTERS:
        return 0, len(value)
    items = characters = 0
    for items, item in enumerate(_walk(value)):
        if isinstance(item, dict):
            characters += sum(len(str(key)) for key in item)
        elif not isinstance(item, list):
            characters += len(item.expression if isinstance(item, Gap) else str(item))
        check_size(items, characters)
    return items, characters


def check_size(items: int = 0, characters: int = 0) -> None:
    if items > MOST_ITEMS or characters > MOST_CHARACTERS:
        raise TooLarge(f"a value has over {MOST_ITEMS:,} items or {MOST_CHARACTERS:,} characters.")
