"""Turns pydantic's findings into messages that give the value, the rule and the fix."""

import json
from difflib import get_close_matches

from pydantic import BaseModel
from pydantic.alias_generators import to_snake
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from energon.config.problems import Problem, listed, refuse

_LONGEST_SHOWN = 80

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
    "too_short": "needs at least {min_length} entries",
    "too_long": "has {actual_length} entries, and the limit is {max_length}",
    "string_too_short": "must not be empty",
    "string_too_long": "must have at most {max_length} characters",
    "value_error": "{error}",
}


class Concealed(str):
    """Text that no message may repeat."""


class HiddenValueError(ValueError):
    """Refuses a value that turned out to hold a secret."""


def _shown(value: object) -> str | None:
    if isinstance(value, Concealed) or not isinstance(value, str | int | float):
        return None
    text = json.dumps(value, ensure_ascii=False).encode(errors="replace").decode()
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"


def explain_invalid(detail: ErrorDetails) -> Problem:
    template = _EXPECTATIONS.get(detail["type"])
    expectation = template.format(**detail.get("ctx", {})) if template else detail["msg"]
    subject = "the name " if "[key]" in detail["loc"] else ""
    key = ".".join(str(part) for part in detail["loc"] if part != "[key]")
    is_hidden = isinstance(detail.get("ctx", {}).get("error"), HiddenValueError)
    value = (None if is_hidden else _shown(detail["input"])) or "the value"
    return refuse(key, f"{subject}{value} {expectation.removesuffix('.')}.")


def explain_missing(field: FieldInfo) -> Problem:
    return refuse("", f"is required. {field.description or ''}".strip())


def explain_unknown(key: str, model: type[BaseModel]) -> Problem:
    known = list(model.model_fields)
    spelling = to_snake(key.strip()).replace("-", "_")
    if spelling in known:
        return refuse(key, f"is not a key here. Keys are in snake_case: write {spelling}.")
    if nearest := get_close_matches(spelling, known, n=1):
        return refuse(key, f"is not a key here. Did you mean {nearest[0]}?")
    choices = f"The keys here are {listed(known)}." if len(known) <= 12 else "See docs/inputs.md."
    return refuse(key, f"is not a key here. Remove it. {choices}")
