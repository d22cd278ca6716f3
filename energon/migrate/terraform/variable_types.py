"""Converts a variable's value to its declared type, which fills in `optional` attributes."""

from typing import Any

from energon.migrate.model import Gap
from energon.migrate.terraform import values as v
from energon.migrate.terraform.expressions import Scope
from energon.migrate.terraform.syntax import Node


def _form(declared: Node) -> tuple[str, list[Node]]:
    while declared.kind == "expr_term":
        declared = declared.parts[0]
    if declared.kind == "function_call" and len(declared.parts) == 2:
        return declared.parts[0].text, declared.parts[1].parts
    return declared.text, []


def conform(scope: Scope, value: Any, declared: Node) -> Any:
    name, inner = _form(declared)
    if name == "optional" and inner:
        if value is None and inner[1:]:
            value = scope.value(inner[1])
        return conform(scope, value, inner[0])
    if value is None or isinstance(value, Gap):
        return value
    if name == "string":
        return v.text(value)
    if name == "bool":
        return v.truth(value)
    if name == "number":
        return value if isinstance(value, v.Fraction) else v.from_number(v.number(value))
    if name in ("list", "set") and inner:
        items = [conform(scope, item, inner[0]) for item in v.sequence(value)]
        return v.as_set(items) if name == "set" else items
    if name not in ("map", "object") or not inner:
        return value
    if not isinstance(value, dict):
        raise v.Invalid("a map is required")
    if name == "map":
        return {key: conform(scope, item, inner[0]) for key, item in value.items()}
    result = {}
    for element in inner[0].parts[0].parts:
        if element.kind != "object_elem":
            raise v.Invalid("an object type lists its attributes")
        key, kind = element.parts[0].text.strip('"'), element.parts[1]
        if key not in value and _form(kind)[0] != "optional":
            raise v.Invalid(f"the attribute {key} is required")
        result[key] = conform(scope, value.get(key), kind)
    return result
