"""AL2023's NodeConfigs and kubelet flags.

nodeadm skips a key that it does not know, and stops at a value of the wrong type.
"""

import shlex
import tomllib
from datetime import date
from typing import Any

import yaml

from energon.config.framework.documents import value_at
from energon.config.framework.problems import Problems, refuse, warn
from energon.config.framework.schemas import table
from energon.userdata import al2023, bottlerocket, mime, own_template
from energon.userdata.boot import ARGS, Boot
from energon.userdata.checks import joining, kubelet_flags, kubelet_rules, kubelet_settings, scripts
from energon.userdata.checks.kubelet_rules import Value
from energon.userdata.checks.models import Node, misfits, sentence
from energon.userdata.node_config import Spec

CONFIG = "spec.kubelet.config."


def node_configs(boot: Boot) -> list[tuple[str, Any, Spec]]:
    """Each of the user's NodeConfigs: the setting that holds it, its document and its spec."""
    parts, specs = al2023.users_parts(boot, own_template.fill(boot))
    documents = (
        (setting, yaml.safe_load(part.content))
        for setting, given in parts.items()
        for part in given
        if part.content_type == mime.NODE_CONFIG
    )
    return [(*each, spec) for each, spec in zip(documents, specs, strict=True)]


def problems(boot: Boot, node: Node) -> Problems:
    flags, configs = [(ARGS, al2023.users_flags(boot))], []
    values, storage = [], {}
    for setting, written, _ in node_configs(boot):
        document = _as_json(written)
        spec = document["spec"]
        # A null is kept here, because it may clear the image's own value.
        for key, value in (value_at(written, "spec", "kubelet", "config") or {}).items():
            if key in table("kubelet")["config"]:
                values.append(Value(setting, CONFIG + key, value))
        if isinstance(given := value_at(spec, "instance", "localStorage"), dict):
            storage |= given
        config = value_at(spec, "kubelet", "config") or {}
        flags.append((setting, _words(value_at(spec, "kubelet", "flags") or [])))
        yield from joining.problems(setting, spec.get("cluster", {}), node, "spec.cluster.")
        yield from joining.problems(setting, config, node, CONFIG)
        if node.checks_models:
            yield from _model_problems(setting, document)
        if node.checks_models and config:
            yield from kubelet_settings.config_problems(setting, config, node, CONFIG)
            configs.append((setting, config))
    for setting, words in (each for each in flags if each[1]):
        yield from kubelet_flags.problems(setting, words, boot.family, node)
        configs.append(kubelet_flags.as_config(setting, words))
    if node.checks_models and configs:
        yield from kubelet_settings.soft_eviction_problems(configs)
        # Flags win over settings, and Energon puts the group's own flags last.
        values += [x for each in (*flags[1:], flags[0]) for x in kubelet_flags.values(*each)]
        yield from kubelet_rules.problems(values, boot.family, node)
    if node.checks_models and storage.get("strategy"):
        folder = str(storage.get("mountPath") or scripts.LOCAL_DISKS)
        yield from scripts.early_disk_problems(boot, folder)


def _model_problems(setting: str, document: dict[str, Any]) -> Problems:
    for each in misfits(document, table("nodeadm"), "nodeadm"):
        is_unknown_mount = each.path[-2:-1] == ("disabledMounts",)
        yield (warn if each.is_unknown_key or is_unknown_mount else refuse)(setting, sentence(each))
    text = value_at(document, "spec", "containerd", "config")
    if isinstance(text, str) and not bottlerocket.DEEP_KEY.search(text):
        try:
            tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            where = "".join(str(error).rpartition(" (at ")[1:]) if " (at " in str(error) else ""
            message = f"has spec.containerd.config that is not valid TOML{where}"
            yield refuse(setting, f"{message}, so nodeadm would stop. Correct the TOML.")


def _words(flags: list[str]) -> list[str]:
    """nodeadm joins the flags with spaces. systemd splits them again, and removes their quotes."""
    try:
        return shlex.split(" ".join(flags))
    except ValueError:
        return " ".join(flags).split()


def _as_json(value: Any) -> Any:
    """What Go makes of YAML: keys and dates are text, and a null is the same as no key."""
    if isinstance(value, dict):
        return {str(key): _as_json(each) for key, each in value.items() if each is not None}
    if isinstance(value, list):
        return [_as_json(each) for each in value]
    return str(value) if isinstance(value, date | bytes) else value
