"""Turns the properties that the engine sends into a `ClusterConfig`."""

from collections.abc import Mapping
from typing import Any

from pulumi import Output, Resource
from pulumi.output import Unknown
from pydantic.alias_generators import to_camel

from energon.config import ClusterConfig
from energon.config.framework.model import Model, Refused
from energon.config.framework.problems import Problem, refuse
from energon.config.framework.stack import (
    MAY_BE_SECRET,
    SECRET_FIELDS,
    secret_in_wrong_field,
    validated_with_secrets,
)
from energon.provider.shapes import Shape, fields_of

_NOT_KNOWN = refuse(
    "",
    "is not known yet, but it decides which resources are created. Give a plain value, or first "
    "create the resource that the value comes from.",
)
_TWICE = refuse("", "is set twice, in two spellings. Keep one.")
_INSIDE_DOCUMENT = Shape(object, takes_output=True)

_Path = tuple[str, ...]
"""The config keys that lead to a value, without the names and positions of entries."""


class _Reader:
    """Reads the inputs. If `keeps_outputs` is false, each known Output is replaced by its value."""

    def __init__(self, keeps_outputs: bool) -> None:
        self._keeps_outputs = keeps_outputs
        self._secrets: set[str] = set()
        self.sources: list[Resource] = []
        """The resources behind the Outputs that became plain values."""

    async def config(self, inputs: Mapping[str, Any]) -> ClusterConfig:
        values = await self._fields(ClusterConfig, inputs, ())
        return validated_with_secrets(ClusterConfig, values, self._secrets, {})

    async def _fields(self, model: type[Model], given: Mapping[str, Any], path: _Path) -> Any:
        shapes, values = fields_of(model), {}
        keys = {to_camel(key): key for key in shapes}
        for name, value in given.items():
            key = keys.get(name, name)
            if key in values:
                value = Refused([_TWICE])
            elif key in shapes:
                value = await self._value(shapes[key], value, (*path, key))
            values[key] = value
        return values

    async def _value(self, shape: Shape, value: Any, path: _Path) -> Any:
        if isinstance(value, Unknown):
            value = Output.from_input(value)
        if isinstance(value, Output):
            is_known, is_secret = await value.is_known(), await value.is_secret()
            top, *inner = path
            if is_secret and top in SECRET_FIELDS and inner and inner[0] not in SECRET_FIELDS[top]:
                return Refused([refuse("", secret_in_wrong_field(top))])
            # A secret ID is exposed too, because lookups return it as a plain value.
            is_exposed = is_secret and top not in MAY_BE_SECRET
            if shape.takes_output and not is_exposed and (self._keeps_outputs or not is_known):
                return value
            if is_secret:
                self._secrets.add(top)
            self.sources += await value.resources()
            # An object that holds an unknown still has its other values.
            resolved = await value.future(with_unknowns=True)
            if not is_known and not isinstance(resolved, dict | list):
                return Refused([_NOT_KNOWN])
            return await self._value(shape, resolved, path)
        if isinstance(value, float) and value.is_integer():
            return int(value)
        if isinstance(value, dict) and issubclass(shape.kind, Model):
            return await self._fields(shape.kind, value, path)
        if isinstance(value, dict | list):
            return await self._entries(shape.entry or _INSIDE_DOCUMENT, value, path)
        return value

    async def _entries(self, entry: Shape, given: dict[str, Any] | list[Any], path: _Path) -> Any:
        """The keys here are the user's own, so they stay as they are."""
        pairs = given.items() if isinstance(given, dict) else enumerate(given)
        read = {key: await self._value(entry, value, path) for key, value in pairs}
        problems: list[Problem] = [
            problem.under(str(key))
            for key, value in read.items()
            if isinstance(value, Refused)
            for problem in value.problems
        ]
        if problems:
            return Refused(problems)
        return read if isinstance(given, dict) else list(read.values())


async def read_inputs(inputs: Mapping[str, Any]) -> tuple[ClusterConfig, list[Resource]]:
    """The config, and the resources that its plain values came from. Raises `ConfigError`."""
    # Check the Outputs' values first, so that a bad one is reported with the other problems.
    await _Reader(keeps_outputs=False).config(inputs)
    reader = _Reader(keeps_outputs=True)
    return await reader.config(inputs), reader.sources
