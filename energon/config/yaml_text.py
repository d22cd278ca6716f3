"""Reads YAML with the meaning that Pulumi's reader gives it."""

import re
from typing import Any

import yaml

_TAG = "tag:yaml.org,2002:"

# PyYAML follows YAML 1.1, where `no` is a boolean and `1:30` is ninety. Pulumi does not.
_SCALARS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0b[01_]+|0x[0-9a-fA-F_]+|0o?[0-7_]+|0|[1-9][0-9_]*)",
    "float": r"[-+]?(\.[0-9]+|[0-9][0-9_]*(\.[0-9]*)?)([eE][-+]?[0-9]+)?",
    "merge": r"<<",
}


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: dict[Any, Any] = {}


for _name, _pattern in _SCALARS.items():
    _Loader.add_implicit_resolver(_TAG + _name, re.compile(f"(?:{_pattern})$"), None)


def load_yaml(source: str | bytes) -> Any:
    return yaml.load(source, _Loader)
