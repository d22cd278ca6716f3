"""Reads a Terraform state. It holds secrets, so nothing but its addresses may be printed."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from energon.automation.errors import StackRefused
from energon.terraform.console import literal
from energon.terraform.syntax import NAME

_KEY = r'\[(?:\d+|"(?:[^"\\\x00-\x1f]|\\.)*")\]'
_CALL = rf"module\.{NAME}(?:{_KEY})?"
_Name = Annotated[str, Field(pattern=f"^{NAME}$")]
# A field that tells each kind of file which is mistaken for a state.
_LOOKALIKES = {
    "encrypted_data": "is encrypted",
    "format_version": "is the output of `terraform show -json`",
    "backend": "holds only the backend's settings",
}


class _Object(BaseModel):
    index_key: int | str | None = None
    attributes: dict[str, Any] = {}


class _Resource(BaseModel):
    module: Annotated[str, Field(pattern=rf"^({_CALL}(\.{_CALL})*)?$")] = ""
    mode: str
    type: _Name
    name: _Name
    provider: str = ""
    instances: list[_Object] = []


class _State(BaseModel):
    resources: list[_Resource]


@dataclass(frozen=True, eq=False)
class Instance:
    modules: tuple[str, ...]
    """The calls that lead to it, such as `module.eks["blue"]`."""
    type: str
    name: str
    key: str = field(repr=False)
    """As an address writes it, such as `[0]`. Empty without `count` or `for_each`."""
    provider: str
    attributes: dict[str, Any] = field(repr=False)

    @property
    def resource(self) -> str:
        return ".".join([*self.modules, self.type, self.name])

    @property
    def address(self) -> str:
        return self.resource + self.key

    def is_in(self, modules: tuple[str, ...]) -> bool:
        return self.modules[: len(modules)] == modules


def without_keys(address: str) -> str:
    return re.sub(_KEY, "", address)


def read_state(file: Path) -> list[Instance]:
    """The managed resources' instances."""

    def refusal(fault: str) -> StackRefused:
        remedy = "Run `terraform state pull > FILE`, and pass that file."
        return StackRefused(f"--terraform-state: {file} {fault}. {remedy}")

    try:
        if file.exists() and not file.is_file():
            raise refusal("is not a regular file")
        content = file.read_bytes()
    except OSError as error:
        raise refusal(f"cannot be read: {error.strerror}") from None
    # PowerShell writes UTF-16, or the system's code page.
    text = content.decode(json.detect_encoding(content), errors="replace")
    if not text.strip():
        raise refusal("is empty")
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise refusal(f"is not valid JSON, at line {getattr(error, 'lineno', 1)}") from None
    fields = document if isinstance(document, dict) else {}
    if lookalike := next((why for key, why in _LOOKALIKES.items() if key in fields), None):
        raise refusal(lookalike)
    if "lineage" not in fields or not isinstance(fields.get("version"), int):
        raise refusal("is not a Terraform state")
    if fields["version"] != 4:
        raise refusal(f"has the state format {fields['version']}, and Energon reads format 4")
    try:
        return [*_instances(_State.model_validate(fields))]
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"][:5]))
        raise refusal(f"is damaged, at {place}") from None


def _instances(state: _State) -> Iterator[Instance]:
    for each in (resource for resource in state.resources if resource.mode == "managed"):
        modules = tuple(re.findall(_CALL, each.module))
        for one in each.instances:
            key = "" if one.index_key is None else f"[{literal(one.index_key)}]"
            yield Instance(modules, each.type, each.name, key, each.provider, one.attributes)
