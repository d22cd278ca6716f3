"""Free-form values that Energon passes on: chart values and add-on configuration."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any

import yaml
from pulumi import Output
from pydantic import AfterValidator, BeforeValidator

from energon.config.framework.messages import HiddenValueError
from energon.config.framework.types import whole_characters
from energon.config.framework.yaml_scalars import is_rewritten_date
from energon.config.framework.yaml_text import LimitError, load_yaml

STAND_IN = "stand-in-for-"
"""Starts the text that `energon plan` uses for a `secure:` value, which it cannot decrypt."""
WHOLE_STAND_IN = "standIn"
"""The only key of a document that is one such value."""


def _parsed(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if value.startswith(STAND_IN):
        return {WHOLE_STAND_IN: str(value)}
    try:
        return load_yaml(value.encode())
    except LimitError as error:
        raise HiddenValueError(str(error)) from None
    except (yaml.YAMLError, UnicodeError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f" (line {mark.line + 1}: {getattr(error, 'problem', '')})" if mark else ""
        raise ValueError(f"must be a mapping, or valid JSON or YAML text{line}") from None


def _only_data(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {whole_characters(str(key)): _only_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_only_data(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError("holds a number that is not finite, which JSON cannot express")
    if isinstance(value, str) and is_rewritten_date(value):
        raise ValueError("holds an unquoted date, which YAML has rewritten: quote it")
    if isinstance(value, str):
        whole_characters(value)
    if value is None or isinstance(value, str | int | float | Output):
        return value
    raise ValueError(f"holds a {type(value).__name__}, but only JSON's types are allowed")


Document = Annotated[
    dict[Any, Any],
    BeforeValidator(_parsed, json_schema_input_type=dict[str, Any] | str),
    AfterValidator(_only_data),
]


def merged(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers win. Mappings merge at every depth, and lists are replaced, as in Helm."""
    result: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            both_mappings = isinstance(value, Mapping) and isinstance(result.get(key), Mapping)
            result[key] = merged(result[key], value) if both_mappings else value
    return result


def nested(path: str, value: Any) -> dict[str, Any]:
    """Turns `a.b` and 1 into `{"a": {"b": 1}}`."""
    key, _, rest = path.partition(".")
    return {key: nested(rest, value) if rest else value}


def value_at(document: Any, *path: str) -> Any:
    """The value at a path of keys, or None if there is none."""
    for key in path:
        document = document.get(key) if isinstance(document, Mapping) else None
    return document


def as_list(value: Any) -> list[Any]:
    """For a field that takes one item or a list, as IAM's do. None is an empty list."""
    return value if isinstance(value, list) else [] if value is None else [value]


def _changed(value: Any, steps: Sequence[str], change: Callable[[Any], Any]) -> Any:
    """Replaces the value at a path. An Output on the way keeps what it holds."""
    if isinstance(value, Output):
        return value.apply(lambda known: _changed(known, steps, change))
    if not steps:
        return change(value)
    holder = value if isinstance(value, Mapping) else {}
    return {**holder, steps[0]: _changed(holder.get(steps[0]), steps[1:], change)}


def with_entry(values: dict[str, Any], path: str, entry: Any) -> dict[str, Any]:
    """Adds an argument or a variable to a list, unless the list has one of that name."""

    def name(each: Any) -> Any:
        return each.get("name") if isinstance(each, dict) else each

    def joined(entries: Any) -> Any:
        entries = entries or []
        # One secret in a stack file's values turns all their text into Outputs, names included.
        named = entries if isinstance(entries, list) else []
        if any(isinstance(value_at(each, "name"), Output) for each in named):
            return Output.from_input(entries).apply(joined)
        is_lacking = isinstance(entries, list) and name(entry) not in map(name, entries)
        return [*entries, entry] if is_lacking else entries

    return _changed(values, path.split("."), joined)


def with_key(values: dict[str, Any], path: str, key: str, value: Any) -> dict[str, Any]:
    """Adds a variable or an annotation to a mapping, unless the mapping has one of that name."""

    def joined(theirs: Any) -> Any:
        return {key: value, **(theirs if isinstance(theirs, Mapping) else {})}

    return _changed(values, path.split("."), joined)


def is_hidden(value: Any) -> bool:
    """Whether a value is, or holds, an Output or a secret's stand-in."""
    if isinstance(value, Mapping | list):
        return any(map(is_hidden, value.values() if isinstance(value, Mapping) else value))
    return isinstance(value, Output) or (isinstance(value, str) and value.startswith(STAND_IN))


def present(value: Any) -> Any:
    """Drops each key whose value is None, at any depth. Pulumi would send it as a null."""
    if isinstance(value, Mapping):
        return {key: present(item) for key, item in value.items() if item is not None}
    return [present(item) for item in value] if isinstance(value, list) else value
