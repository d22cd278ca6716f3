"""The Pulumi package schema, generated from the config models and the outputs."""

import json
from importlib.metadata import metadata
from typing import Any, get_args

from pydantic.alias_generators import to_camel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from energon.config import ClusterConfig
from energon.config.framework.model import Model
from energon.outputs import ClusterOutputs
from energon.provider.shapes import Shape, fields_of, shape_of

CLUSTER = "energon:index:EnergonCluster"
OUTPUTS = {key: each for key, each in vars(ClusterOutputs).items() if hasattr(each, "description")}

_SCALARS = {str: "string", int: "integer", bool: "boolean"}
_Spec = dict[str, Any]


def _type(shape: Shape, types: _Spec, *, is_input: bool) -> _Spec:
    """The schema of a shape. Each model inside the shape is added to `types`."""
    if shape.entry:
        entry = _type(shape.entry, types, is_input=is_input)
        is_list = shape.kind is list
        name, holder = ("array", "items") if is_list else ("object", "additionalProperties")
        spec = {"type": name, holder: entry}
    elif issubclass(shape.kind, Model):
        token = f"energon:index:{shape.kind.__name__}"
        properties, required = _inputs(shape.kind, types)
        types[token] = {"type": "object", "properties": properties, "required": required}
        spec = {"$ref": f"#/types/{token}"}
    elif shape.kind is object:
        spec = {"$ref": "pulumi.json#/Any"}
    else:
        spec = {"type": _SCALARS[shape.kind]}
    return spec | {"plain": True} if is_input and not shape.takes_output else spec


def _description(field: FieldInfo, shape: Shape) -> str:
    """The default goes in the text. An SDK sends a schema's default as if the user had set it."""
    sentences = [field.description or ""]
    choices = (shape.entry or shape).choices
    if any(f"`{choice}`" not in sentences[0] for choice in choices):
        sentences.append(f"Choices: {', '.join(f'`{choice}`' for choice in choices)}.")
    default = None if field.is_required() else field.get_default(call_default_factory=True)
    if not isinstance(default, Model) and default not in (None, "", [], {}):
        sentences.append(f"Default: `{json.dumps(to_jsonable_python(default))}`.")
    return " ".join(sentences).strip()


def _inputs(model: type[Model], types: _Spec) -> tuple[_Spec, list[str]]:
    properties, required = {}, []
    for key, shape in fields_of(model).items():
        field, name = model.model_fields[key], to_camel(key)
        properties[name] = _type(shape, types, is_input=True)
        properties[name]["description"] = _description(field, shape)
        if not field.repr and shape.takes_output:
            properties[name]["secret"] = True
        if field.is_required():
            required.append(name)
    return properties, required


def _outputs() -> tuple[_Spec, list[str]]:
    properties, required = {}, []
    for key, output in OUTPUTS.items():
        shape, name = shape_of(*get_args(output.__orig_class__)), to_camel(key)
        properties[name] = _type(shape, {}, is_input=False) | {"description": output.description}
        if not shape.is_optional:
            required.append(name)
    return properties, required


def package_schema() -> _Spec:
    package, types = metadata("pulumi-energon"), {}
    inputs, required_inputs = _inputs(ClusterConfig, types)
    outputs, required_outputs = _outputs()
    return {
        "name": "energon",
        "version": package["Version"],
        "description": package["Summary"],
        "resources": {
            CLUSTER: {
                "isComponent": True,
                "description": "An EKS platform.",
                "inputProperties": inputs,
                "requiredInputs": required_inputs,
                "properties": outputs,
                "required": required_outputs,
            }
        },
        "types": types,
        "language": {
            language: {"respectSchemaVersion": True}
            for language in ("csharp", "go", "nodejs", "python")
        },
    }
