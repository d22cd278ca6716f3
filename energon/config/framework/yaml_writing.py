"""Writes YAML so that Pulumi reads each text back unchanged.

A YAML library quotes only what it would misread itself. PyYAML leaves 12e3 and 089 bare, and
Pulumi takes both for numbers.
"""

import re
import sys
from typing import Any

import yaml

from energon.config.framework.walk import GAP_MARK

_KEYWORD = re.compile("true|false|null|yes|no|on|off", re.IGNORECASE)


def style_of(text: str) -> str | None:
    """The character that opens the text in YAML, or None if the text may be bare."""
    if text.startswith(GAP_MARK):
        return "'"  # With no escapes, the expression can be pasted into `terraform console`.
    if not text.replace("\n", "").isprintable():
        return '"'
    if "\n" in text:
        return "|"
    return None if re.match("[A-Za-z/]", text) and not _KEYWORD.fullmatch(text) else '"'


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, style_of(data))


_Dumper.add_representer(str, _Dumper.represent_str)


def dump_yaml(mapping: dict[str, Any]) -> str:
    text = yaml.dump(mapping, Dumper=_Dumper, sort_keys=False, width=sys.maxsize)
    # PyYAML adds a document marker after a block that keeps its trailing blank lines.
    return text.removesuffix("...\n") if text.endswith("\n...\n") else text
