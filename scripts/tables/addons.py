"""Derives the table of add-ons' settings. Usage: python -m scripts.tables.addons FOLDER

FOLDER has a subfolder for each add-on. In it, `addon.json` is the add-on as DescribeAddonVersions
returns it, and each `<version>.json` is the schema that DescribeAddonConfiguration returns.
"""

import json
import sys
from functools import reduce
from pathlib import Path
from typing import Any

from energon.config.foundation.versions import numbers_in
from scripts.tables.shapes import TABLES, as_text, shape_of

ABOUT = """
The settings that EKS's add-ons accept. Do not edit: scripts/tables/addons.py derives this file from
EKS's answers in us-east-1, as collected by github.com/plumdog/eks-addon-configuration (MIT).
`default` and `newest` give the add-on's version for each version of Kubernetes. A `shape` holds the
keys and types, and `rules` is a JSON Schema of the limits that a shape cannot hold.
"""
_LIMITS = {
    *("required", "not", "anyOf", "oneOf", "const", "pattern", "propertyNames", "uniqueItems"),
    *("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "minProperties"),
}


def rules_of(schema: Any, root: Any) -> dict[str, Any]:
    if not isinstance(schema, dict):
        return {}
    if "$ref" in schema:
        return rules_of(reduce(dict.__getitem__, schema["$ref"].split("/")[1:], root), root)
    rules = {key: value for key, value in schema.items() if key in _LIMITS and value != []}
    for key in ("items", "additionalProperties"):
        if inner := rules_of(schema.get(key), root):
            rules[key] = inner
    keys = {key: rules_of(each, root) for key, each in schema.get("properties", {}).items()}
    # A key that is left out would fall under the rules for additional properties.
    kept = {key: each for key, each in keys.items() if each or "additionalProperties" in rules}
    return rules | ({"properties": kept} if kept else {})


def _without_catch_all(schema: dict[str, Any]) -> dict[str, Any]:
    """A pattern that matches every key says the same as `additionalProperties`."""
    if list(schema.get("patternProperties", ())) == ["^.*$"]:
        schema["additionalProperties"] = schema.pop("patternProperties")["^.*$"]
    return schema


def _row(folder: Path) -> dict[str, Any]:
    versions = sorted((file.stem for file in folder.glob("v*.json")), key=numbers_in)
    forms: dict[str, Any] = {}
    for version in versions:
        schema = json.loads(
            (folder / f"{version}.json").read_bytes(), object_hook=_without_catch_all
        )
        form = {"shape": shape_of(schema), "rules": rules_of(schema, schema)}
        forms.setdefault(repr(form), form | {"versions": []})["versions"].append(version)

    row: dict[str, Any] = {"default": {}, "newest": {}}
    offers = json.loads((folder / "addon.json").read_bytes())["addonVersions"]
    for offer in sorted(offers, key=lambda each: numbers_in(each["addonVersion"])):
        for fit in offer["compatibilities"]:
            for choice in ("default", "newest") if fit["defaultVersion"] else ("newest",):
                row[choice][fit["clusterVersion"]] = offer["addonVersion"]
    for choice, chosen in row.items():
        row[choice] = {cluster: each for cluster, each in chosen.items() if each in versions}
    return row | {"schemas": list(forms.values())}


def derived(folder: Path) -> str:
    rows = {file.parent.name: _row(file.parent) for file in folder.glob("*/addon.json")}
    return as_text(rows, ABOUT)


if __name__ == "__main__":
    (TABLES / "addons.yaml").write_text(derived(Path(sys.argv[1])), encoding="utf-8")
