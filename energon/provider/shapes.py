"""The config's types, reduced to what Pulumi's type system can express."""

from dataclasses import dataclass, replace
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from energon.config.framework.deferred import Deferred
from energon.config.framework.model import Model


@dataclass(frozen=True)
class Shape:
    kind: type
    """`str`, `int`, `bool`, `list`, `dict`, a model, or `object` for a free-form document."""
    entry: "Shape | None" = None
    choices: tuple[str, ...] = ()
    takes_output: bool = False
    is_optional: bool = False


def shape_of(annotation: Any) -> Shape:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        deferred = next((note for note in arguments if isinstance(note, Deferred)), None)
        if deferred:
            return replace(shape_of(deferred.literal), takes_output=True)
        return shape_of(arguments[0])
    if origin in (Union, UnionType):
        (only,) = (each for each in arguments if each is not NoneType)
        return replace(shape_of(only), is_optional=NoneType in arguments)
    if origin is Literal:
        return Shape(type(arguments[0]), choices=arguments)
    if origin is dict and arguments[1] is Any:
        return Shape(object)
    if origin in (list, dict):
        return Shape(origin, shape_of(arguments[-1]))
    return Shape(annotation)


@cache
def fields_of(model: type[Model]) -> dict[str, Shape]:
    return {key: shape_of(field.rebuild_annotation()) for key, field in model.model_fields.items()}
