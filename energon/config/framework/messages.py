"""Turns pydantic's errors into messages that give the value, the rule and the fix."""

import json
import re
from collections.abc import Sized

from pydantic_core import ErrorDetails

from energon.config.framework.problems import Problem, refuse
from energon.config.framework.spelling import meant_by

_LONGEST_SHOWN = 80
_LONGEST_NAME = 320  # A label's key may have 317 characters.
_LONGEST_RULE = 1000
# These are secrets even when they are pasted under the wrong key.
_CREDENTIALS = re.compile(r"PRIVATE KEY|://([^/\s]*|[^/:\s]*:[^:\s]*)@")

_EXPECTATIONS = {
    "bool_parsing": "must be true or false",
    "bool_type": "must be true or false",
    "dict_type": "must be a mapping of names to values",
    "model_type": "must be a mapping of keys to values",
    "list_type": "must be a list, such as [a, b]",
    "string_type": "must be text",
    "int_type": "must be a whole number",
    "int_parsing": "must be a whole number",
    "int_from_float": "must be a whole number",
    "literal_error": "must be {expected}",
    "greater_than_equal": "must be at least {ge}",
    "less_than_equal": "must be at most {le}",
    "too_short": "has too few entries: give at least {min_length}",
    "too_long": "has {length} entries, and the limit is {max_length}",
    "string_too_short": "must not be empty",
    "string_too_long": "must have at most {max_length} characters",
    "value_error": "{error}",
}


class Concealed(str):
    """Text that no message may repeat."""


class HiddenValueError(ValueError):
    """Refuses a value without showing it, because it may hold a secret."""


def printable(text: str, most: int = _LONGEST_SHOWN) -> str:
    """A user's text, shortened, with any character that a terminal would act on escaped."""
    text = text[: most + 1]
    if not text.isprintable():
        text = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    return text if len(text) <= most else text[:most] + "…"


def _shown(value: object) -> str | None:
    if isinstance(value, Concealed) or not isinstance(value, str | int | float):
        return None
    if isinstance(value, str) and _CREDENTIALS.search(value):
        return None
    if isinstance(value, int) and abs(value) >= 10**_LONGEST_SHOWN:
        return None
    return printable(json.dumps(value, ensure_ascii=False))


def explain_invalid(detail: ErrorDetails) -> Problem:
    given, context = detail["input"], detail.get("ctx", {})
    # pydantic may stop counting entries at the limit.
    length = context.get("actual_length") or (
        len(given) if isinstance(given, Sized) else "too many"
    )
    template = _EXPECTATIONS.get(detail["type"])
    expectation = template.format(**context, length=length) if template else detail["msg"]
    subject = "the name " if "[key]" in detail["loc"] else ""
    key = ".".join(printable(str(step), _LONGEST_NAME) for step in detail["loc"] if step != "[key]")
    value = None if isinstance(context.get("error"), HiddenValueError) else _shown(given)
    expectation = printable(expectation.removesuffix("."), _LONGEST_RULE)
    message = f"{subject}{value or 'the value'} {expectation}."
    if value and detail["type"] == "literal_error":
        choices = re.findall(r"'([^']+)'", context["expected"])
        if meant := meant_by(str(given)[:_LONGEST_SHOWN], choices):
            message += f" Did you mean {meant}?"
    return refuse(key, message)
