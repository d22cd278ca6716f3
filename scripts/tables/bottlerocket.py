"""Writes the table of Bottlerocket's settings.

python -m scripts.tables.bottlerocket SETTINGS_SDK_CHECKOUT BOTTLEROCKET_CHECKOUT
"""

import re
import sys
from pathlib import Path
from typing import Any

import yaml

from scripts.tables.shapes import TABLES, as_text

ABOUT = """
The settings of Bottlerocket's aws-k8s variants, as shapes. energon/userdata/checks/models.py
explains the additions to that format. Written by scripts/tables/bottlerocket.py from the models in
bottlerocket-os/bottlerocket-settings-sdk and the plugins in bottlerocket-os/bottlerocket (both
Apache-2.0 or MIT), and from scripts/tables/bottlerocket_newer.yaml.
"""
_ATTRIBUTES = r"((?:#\[[^\]]*\]\s*)*)"
_TEXTS = {"[]": "string"}
_TYPES: dict[str, Any] = {
    "bool": "boolean",
    "String": "string",
    "IpAddr": "string",
    # These parse themselves, so their declarations do not show what they accept.
    "EtcHostsEntries": {"[]": "array"},
    "ApiclientCommand": _TEXTS,
    "IntegerPercent": "integer|string",
    "KubernetesClusterDnsIp": _TEXTS | {"=": "string"},
    "KubernetesDurationValue": "duration",
    "KubernetesLabelValue": "label",
    "KubernetesQuantityValue": "quantity",
    "KubernetesThresholdValue": "threshold",
    "ValidBase64": "base64",
}
_DESERIALIZERS = {
    "deserialize_limit": lambda _: "integer|string",
    "deserialize_mirrors": lambda shape: shape | {"*": _TEXTS},
    "deserialize_node_taints": lambda _: {"*": _TEXTS | {"=": "string"}},
}


def _kebab(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "-", name).lower()


def _serde(option: str, attributes: str) -> list[str]:
    return re.findall(rf'\b{option} = "([^"]*)"', attributes)


class Models:
    def __init__(self, sources: list[Path]) -> None:
        self.text = re.sub(r"(?m)^\s*//.*", "", "\n".join(each.read_text() for each in sources))
        declared = re.findall(_ATTRIBUTES + r"(?:pub )?(struct|enum) (\w+) \{([^}]*)\}", self.text)
        self.declared = {name: (head, kind, body) for head, kind, name, body in declared}

    def shape(self, type_: str) -> Any:
        type_ = type_.rpartition("::")[2]
        if type_ in _TYPES:
            return _TYPES[type_]
        if re.fullmatch(r"[iu]\d+|BoundedI32<.*", type_):
            return "integer"
        if found := re.fullmatch(r"(Option|Vec)<(.*)>", type_):
            return self.shape(found[2]) if found[1] == "Option" else {"[]": self.shape(found[2])}
        if found := re.fullmatch(r"\w+Map<(\w+), (.*)>", type_):
            keys = self.shape(found[1])
            return dict.fromkeys(keys if isinstance(keys, list) else "*", self.shape(found[2]))
        if found := re.search(rf"type {type_} = (.*);", self.text):
            return self.shape(found[1])
        head, kind, body = self.declared[type_]
        if kind == "enum":
            return self._variants(head, body)
        fields = re.findall(_ATTRIBUTES + r"(?:pub )?(\w+): (.*),\n", body)
        if "#[model" not in head and len(fields) == 1:
            return self._choices(type_) or self.shape(fields[0][2])
        return self._fields(head, fields)

    def _variants(self, head: str, body: str) -> list[str]:
        style = "".join(_serde("rename_all", head))
        spell = {"": str, "lowercase": str.lower, "kebab-case": _kebab}[style]
        return [
            spelling
            for own, name in re.findall(_ATTRIBUTES + r"(\w+),", body)
            for spelling in (_serde("rename", own) or [spell(name)]) + _serde("alias", own)
        ]

    def _choices(self, type_: str) -> list[str] | None:
        """The values that a wrapper around a string lets through, if it lists them."""
        parser = re.search(rf"(?s)impl TryFrom<&str> for {type_} \{{.*?\n\}}", self.text)
        if parser and (found := re.search(r"serde_plain::from_str::<(\w+)>", parser[0])):
            return self.shape(found[1])
        if parser and (found := re.search(r'matches!\(input, (".*")\)', parser[0])):
            return re.findall(r'"([^"]*)"', found[1])
        return None

    def _fields(self, head: str, fields: list[tuple[str, str, str]]) -> dict[str, Any]:
        shape: dict[str, Any] = {}
        for own, name, type_ in fields:
            inner, key = self.shape(type_), name.replace("_", "-")
            for deserializer in _serde("deserialize_with", own):
                inner = _DESERIALIZERS[deserializer](inner)
            if "flatten" in own:
                shape |= inner
                continue
            shape |= dict.fromkeys([key, *_serde("alias", own)], inner)
            # The model macro makes every field optional, unless it is told not to.
            is_plain = "#[model" not in head or "add_option = false" in head
            if is_plain and not type_.startswith("Option<"):
                shape.setdefault("!", []).append(key)
        return shape


def _laid_over(base: Any, newer: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(newer, dict)):
        return newer
    return base | {key: _laid_over(base.get(key), each) for key, each in newer.items()}


def main(sdk: Path, bottlerocket: Path) -> None:
    models = sorted((sdk / "bottlerocket-settings-models").glob("**/src/*.rs"))
    plain, nvidia = (
        Models([*models, plugin]).shape("AwsK8sSettings")
        for name in ("aws-k8s", "aws-k8s-nvidia")
        for plugin in [bottlerocket / f"sources/settings-plugins/{name}/src/lib.rs"]
    )
    newer = yaml.safe_load(Path(__file__).with_name("bottlerocket_newer.yaml").read_text())
    content = {"settings": _laid_over(nvidia, newer), "only_nvidia": sorted({*nvidia} - {*plain})}
    (TABLES / "bottlerocket.yaml").write_text(as_text(content, ABOUT))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
