"""Writes the table of the settings that Argo CD reads from its two ConfigMaps.

    python -m scripts.tables.argocd_settings SOURCE CHART

SOURCE is argoproj/argo-cd at the chart's appVersion, and CHART is the unpacked chart.
The format of the table is in energon/config/platform/argocd_values/settings.py.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import yaml

from scripts.tables.shapes import TABLES, as_text

_MAPS = {"argocd-cm": "cm", "argocd-cmd-params-cm": "params"}
_FROM_ENV = {
    "Bool": "switch",
    "Num": "integer",
    "Int64": "integer",
    "Float": "number",
    "Float64": "number",
    "Duration": "duration",
    "StringToString": "pairs",
}
# What Argo CD does with a value of argocd-cm, in the lines after it reads the value.
_PARSERS = {
    r'[=!]= "(true|false)"|ParseBool': "lowercase switch",
    r"ParseInt": "integer",
    r"timeutil\.ParseDuration": "one unit",
    r"yaml\.Unmarshal": "yaml",
}
# The keys that util/settings builds from parts, or passes to a function that reads them.
_BUILT = {
    "accounts": {r"accounts\.[^.]+": "capabilities", r"accounts\.[^.]+\.enabled": "boolean"},
    "dex.config": {r"(dex|oidc)\.config": "yaml"},
    "extension.config": {r"extension\.config.*": "yaml"},
    "help.download": {r"help\.download\.(darwin|linux|windows)-\w+": "text"},
    "kustomize.path": {r"kustomize\.(path|version|buildOptions)\..+": "text"},
    "resource.links": {r"(application|project|resource)\.links": "yaml"},
    "resource.customizations": {
        rf"resource\.customizations\.{name}\.[^_]+(_[^_]+)?": kind
        for name, kind in {
            "health": "text",
            "useOpenLibs": "boolean",
            "(actions|ignoreDifferences|ignoreResourceUpdates|knownTypeFields)": "yaml",
        }.items()
    },
}


def _go(folder: Path) -> str:
    files = sorted(file for file in folder.rglob("*.go") if not file.name.endswith("_test.go"))
    return "\n".join(file.read_text() for file in files)


def _constants(code: str) -> dict[str, str]:
    return dict(re.findall(r'^\s*(?:const )?(\w+)\s+= "(.+)"$', code, re.M))


def _read_directly(code: str) -> Iterator[tuple[str, str]]:
    names = _constants(code)
    for use in re.finditer(r"\b(?:argoCDCM|cm)\.Data\[(\w+)\](?=(.*)((?:\n.*){4}))", code):
        name, line, below = use.groups()
        # A value that is tested in an `if` is parsed in its body.
        after = line + (re.split(r"\.Data\[|\n\t}", below)[0] if line.endswith("{") else "")
        before = code[code.rfind("\n", 0, use.start()) : use.start()]
        found = [kind for call, kind in _PARSERS.items() if re.search(call, before + after)]
        if name in names:
            is_lenient = "ParseBool" in before + after
            yield names[name], "boolean" if is_lenient else next(iter(found), "text")
    for key in re.findall(r'ApplicationSourceType\w+: +"(\w+\.enable)"', code):
        yield key, "lowercase switch"


def _wired(folder: Path) -> Iterator[tuple[str, str, str]]:
    """The ConfigMap, key and variable of each setting that manifests hand to a container."""
    reference = r"name: (\w+)\s+valueFrom:\s+configMapKeyRef:\n((?:\s*(?:name|key|optional):.*\n)+)"
    for file in sorted(folder.rglob("*.yaml")):
        text = file.read_text()
        for variable, lines in re.findall(reference, text):
            fields = dict(re.findall(r"(\w+): (\S+)", lines))
            if fields["name"] in _MAPS:
                yield _MAPS[fields["name"]], fields["key"], variable
        for key in re.findall(r"key: (\S+)\s+path: profiler.enabled", text):
            yield "params", key, ""


def table_of(source: Path, chart: Path) -> dict[str, dict[str, str]]:
    settings, code = _go(source / "util/settings"), _go(source)
    names, variables = _constants(code), {"": "lowercase switch"}
    for parser, name in re.findall(r'Parse(\w+)FromEnv\(\s*(?:\w+\.)?"?(\w+)', code):
        variables[names.get(name, name)] = _FROM_ENV.get(parser, "text")
    for name, flag in re.findall(r'StringFromEnv\("(\w+_LOG_?(LEVEL|FORMAT))"', code):
        variables[name] = f"log {flag.lower()}"

    table: dict[str, dict[str, str]] = {"cm": {}, "params": {}, "families": {}, "not_passed": {}}
    found = [("cm", key, kind) for key, kind in _read_directly(settings)]
    found += [(m, key, variables.get(name, "text")) for m, key, name in _wired(chart / "templates")]
    for section, key, kind in found:
        if table[section].get(key, "text") == "text":
            table[section][key] = kind
    for section, key, name in _wired(source / "manifests/base"):
        if key not in table[section] and name:
            table["not_passed"][key] = name
    for prefix, patterns in _BUILT.items():
        if prefix not in _constants(settings).values():
            sys.exit(f"Argo CD no longer has the setting {prefix}.")
        table["families"] |= patterns
    return table


def main(source: Path, chart: Path) -> None:
    about = yaml.safe_load((chart / "Chart.yaml").read_text())
    credit = (
        f"The settings that Argo CD {about['appVersion']} reads, as its chart installs it.\n"
        "Source: github.com/argoproj/argo-cd and argoproj/argo-helm (Apache-2.0).\n"
        "Written by scripts/tables/argocd_settings.py."
    )
    table = {"version": about["version"], **table_of(source, chart)}
    (TABLES / "argocd-settings.yaml").write_text(as_text(table, credit))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
