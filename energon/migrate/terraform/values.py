"""Terraform's values as Python data, and the conversions between them."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from energon.migrate.model import Gap

MOST_ITEMS = 100_000
MOST_CHARACTERS = 1_000_000


class Invalid(Exception):
    """Terraform would refuse this too. The message holds no value, which may be a secret."""


class TooLarge(Exception):
    """Past a limit of ours, so `try` must not catch it."""


class Unknowable(Exception):
    """A form of a function that is not worked out here."""


class Fraction(str):
    """A number that is not whole, as it was written: 1.30 is a version, and not 1.3."""


class Set(list[Any]):
    """Its members are their own keys."""


def number(value: Any) -> Decimal:
    try:
        result = Decimal(value if isinstance(value, str) or type(value) is int else "")
    except ArithmeticError:
        raise Invalid("a number is required") from None
    if not result.is_finite() or abs(result.adjusted()) > 100:
        raise Invalid("the number is out of range")
    return result


def from_number(value: Decimal) -> int | Fraction:
    return int(value) if number(str(value)) == int(value) else Fraction(f"{value.normalize():f}")


def whole(value: Any) -> int:
    result = from_number(number(value))
    if not isinstance(result, int):
        raise Invalid("a whole number is required")
    return result


def truth(value: Any) -> bool:
    if not isinstance(value, bool | str) or text(value) not in ("true", "false"):
        raise Invalid("true or false is required")
    return text(value) == "true"


def text(value: Any) -> str:
    if not isinstance(value, str | int):
        raise Invalid("a string is required")
    return str(value).lower() if isinstance(value, bool) else str(value)


def sequence(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise Invalid("a list is required")
    return value


def equal(left: Any, right: Any) -> bool:
    if type(left) in (int, Fraction) and type(right) in (int, Fraction):
        return number(left) == number(right)
    return type(left) is type(right) and left == right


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
    if type(collection) is list and 0 <= whole(key) < len(collection):
        return collection[whole(key)]
    raise Invalid("there is no such attribute or index")


def walk(value: Any) -> Iterator[Any]:
    yield value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from walk(item)


def gaps(value: Any) -> list[Gap]:
    return [item for item in walk(value) if isinstance(item, Gap)]


def bounded(value: Any) -> Any:
    characters = 0
    for count, item in enumerate(walk(value)):
        characters += len(item) if isinstance(item, str) else 0
        check_size(count, characters)
    return value


def check_size(items: int = 0, characters: int = 0) -> None:
    if items > MOST_ITEMS or characters > MOST_CHARACTERS:
        raise TooLarge(f"a value is over {MOST_ITEMS:,} items or {MOST_CHARACTERS:,} characters")


def plain(value: Any, fraction: Any = str) -> Any:
    if isinstance(value, dict):
        return {key: plain(item, fraction) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item, fraction) for item in value]
    return fraction(value) if isinstance(value, Fraction) else value
