"""Writes the tables of the charts that take the user's values.

    python -m scripts.tables.charts FOLDER

FOLDER holds each chart unpacked as NAME-VERSION, with its subcharts unpacked in `charts/`.
The format of a table is in energon/config/platform/chart_values.py.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path as File
from typing import Any

import yaml

from energon.config import ClusterConfig
from energon.config.framework.documents import merged, value_at
from energon.config.platform.controllers import CONTROLLERS
from scripts.tables.go_templates import ALWAYS, UNKNOWN, Guards, Path, Trace, Value, value_of
from scripts.tables.shapes import TABLES, as_text

_LEAVES = {str: "string", bool: "boolean", int: "number", float: "number"}
_TYPES = ("section", "mapping", "list", "collection", "text", "number")
# What Kubernetes demands of a value that a template copies into the field of the same name: the
# template's use, the value's name, and the type at each path below the value.
_KUBERNETES: list[tuple[str, str, dict[Path, str]]] = [
    ("yaml", r".*(annotations|labels)|nodeSelector", {(): "mapping", ("*",): "text"}),
    ("yaml", r"resources|affinity|dnsConfig|.*securityContext", {(): "mapping"}),
    ("yaml", r"(extra)?env", {(): "list", ("*",): "mapping", ("*", "value"): "text"}),
    ("yaml", r"extraArgs", {(): "list", ("*",): "text"}),
    (
        "yaml",
        r"(extra|init|extraInit)Containers|(extra)?(envFrom|volumes|volumeMounts)|tolerations"
        r"|topologySpreadConstraints|imagePullSecrets|hostAliases",
        {(): "list", ("*",): "mapping"},
    ),
    ("printed", r"(min|max)?replicas|revisionHistoryLimit", {(): "number"}),
]


def _trace(chart: File) -> tuple[Trace, dict[str, Any]]:
    """Also returns the default values, with those of the subcharts."""
    charts: list[tuple[File, Path, Guards]] = [(chart, (), ALWAYS)]
    for each in _read(chart / "Chart.yaml").get("dependencies", []):
        switch = value_of(tuple(each["condition"].split(".")))
        charts.insert(0, (chart / "charts" / each["name"], (each["name"],), switch.true_if))
    trace, defaults, bodies = Trace(), {}, []
    for folder, prefix, guards in charts:
        own = _read(folder / "values.yaml")
        defaults = merged(defaults, {prefix[0]: own} if prefix else own)
        files = sorted(file for file in (folder / "templates").rglob("*") if file.is_file())
        for file in files:
            # A chart's tests are rendered, but never applied.
            reached = UNKNOWN if file.parent.name == "tests" else guards
            bodies.append((trace.parse(file.read_text()), prefix, reached))
    for body, prefix, guards in bodies:
        # Helm lays the parent's `global` over a subchart's own.
        shared = Value({("global",): UNKNOWN, (*prefix, "global"): UNKNOWN})
        values = Value({prefix: ALWAYS}, {"global": shared} if prefix else {})
        trace.run(body, Value(fields={"Values": values}), guards)
    return trace, defaults


def _read(file: File) -> Any:
    return yaml.load(file.read_bytes(), yaml.CSafeLoader)


def _shape(uses: dict[Path, Any], path: Path, default: Any) -> Any:
    """`uses` holds the path and the paths below it."""
    own = uses.get(path, {})
    keys = {each[len(path)] for each in uses if each != path}
    keys |= set(default) if isinstance(default, dict) and "*" not in keys else set()

    def below(key: str) -> Any:
        inner = (*path, key)
        part = {each: use for each, use in uses.items() if each[: len(inner)] == inner}
        return _shape(part, inner, value_at(default, key))

    if "omit" in own and own.keys() & {"collection", "yaml"}:
        # Its usual keys are listed, so that a section in the wrong place can be told by them.
        return dict.fromkeys([*keys, *(default or {}), "*"], "any")
    if own.keys() & {"whole", "yaml"} or (keys and "printed" in own):
        return "any"
    if "*" in keys:
        entry = below("*") if len(keys) == 1 else "any"
        return entry if entry == "any" else {"*": entry, "[]": entry}
    if not keys:
        return "any" if "collection" in own else _LEAVES.get(type(default), "any")
    return {key: below(key) for key in keys}


def _needs(uses: dict[Path, Any], defaults: Any) -> Iterator[tuple[Path, str, set[Guards]]]:
    for path, own in uses.items():
        if not path or any("any type" in uses.get(path[:n], ()) for n in range(len(path) + 1)):
            continue
        yield from ((path, kind, own[kind]) for kind in _TYPES if kind in own)
        for use, names, kinds in _KUBERNETES:
            if use in own and re.fullmatch(names, path[-1], re.I):
                for rest, kind in kinds.items():
                    given = {(path, True)} if use == "yaml" else set()
                    yield (*path, *rest), kind, {guards | given for guards in own[use]}
        is_switch = own.keys() == {"tested"} and isinstance(value_at(defaults, *path), bool)
        if is_switch:
            yield path, "switch", {UNKNOWN}


def _condition(path: Path, guards: Guards) -> str:
    """The guards as words, without those that hold whenever the user gives the path."""
    words = set()
    for each, is_true in guards:
        if is_true and each == path[: len(each)]:
            words |= {"."} if each == path else set()
        elif "*" in each or any("." in key for key in each) or not each:
            words.add("?")
        else:
            words.add("!" * (not is_true) + ".".join(each))
    return " ".join(sorted(words & {"?", "."} if "?" in words else words))


def table_of(chart: File) -> dict[str, Any]:
    trace, defaults = _trace(chart)
    types: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    found = defaultdict(set)
    for path, kind, all_guards in _needs(trace.uses, defaults):
        found[path, kind] |= {_condition(path, guards) for guards in all_guards}
    for (path, kind), conditions in sorted(found.items()):
        is_implied = kind == "mapping" and found.get((path, "section"), set()) >= conditions
        if is_implied or any("." in key for key in path):
            continue
        # The weakest condition is the likeliest to hold.
        weakest = min(conditions, key=lambda each: ("?" in each, len(each.split()), each))
        types[weakest][kind].append(".".join(path))
    switches = {word.lstrip("!") for condition in types for word in condition.split()}
    return {
        "version": _read(chart / "Chart.yaml")["version"],
        "keys": _shape(dict(trace.uses), (), defaults),
        "types": {condition: dict(kinds) for condition, kinds in types.items()},
        "true_by_default": sorted(s for s in switches if value_at(defaults, *s.split("."))),
    }


def main(folder: File) -> None:
    for row in (row for row in CONTROLLERS if row.values_key):
        version = ClusterConfig.model_fields[row.version_key].default
        if not (folder / f"{row.chart}-{version}").is_dir():
            print(f"{folder} has no {row.chart}-{version}, so its table stays as it is.")
            continue
        about = (
            f"The values that the Helm chart {row.chart} {version} and its subcharts read.\n"
            f"Source: {row.repository} (Apache-2.0). Written by scripts/tables/charts.py."
        )
        text = as_text(table_of(folder / f"{row.chart}-{version}"), about)
        TABLES.mkdir(exist_ok=True)
        (TABLES / f"{row.chart}.yaml").write_text(text)


if __name__ == "__main__":
    main(File(sys.argv[1]))
