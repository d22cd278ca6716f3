"""Reads a project's files into the config that Pulumi would hand its program."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from energon.config.problems import ConfigError, refuse
from energon.config.yaml_text import load_yaml

_DECLARATION_KEYS = {"type", "description", "items", "default", "value", "secret"}


@dataclass(frozen=True)
class StackSettings:
    project: str = "energon"
    name: str = "dev"
    values: dict[str, str] = field(default_factory=dict)
    """Scalars as text and objects as JSON, by namespaced key."""
    secret_keys: frozenset[str] = frozenset()

    @classmethod
    def of(
        cls, config: Mapping[str, Any], project: str = "energon", name: str = "dev"
    ) -> "StackSettings":
        """From what stands under `config:` in a stack file."""
        values, secret_keys = {}, set()
        for key, value in config.items():
            full_key = key if ":" in str(key) else f"{project}:{key}"
            opened = _with_stand_ins(full_key, value)
            if opened != value:
                secret_keys.add(full_key)
            values[full_key] = _as_pulumi_text(opened)
        return cls(project, name, values, frozenset(secret_keys))


def secret_stand_in(key: str) -> str:
    """For a `secure:` value, which only the stack's own secrets provider can open."""
    name = key.rpartition(":")[2]
    return "https://stand-in.okta.com" if name == "okta_issuer" else f"stand-in-for-{name}"


def _with_stand_ins(key: str, value: Any) -> Any:
    if isinstance(value, dict):
        if set(value) == {"secure"} and isinstance(value["secure"], str):
            return secret_stand_in(key)
        return {name: _with_stand_ins(str(name), item) for name, item in value.items()}
    return [_with_stand_ins(key, item) for item in value] if isinstance(value, list) else value


def _as_pulumi_text(value: Any) -> str:
    if isinstance(value, str | None):
        return value or ""
    return json.dumps(value)


def read_yaml_file(path: Path) -> dict[str, Any]:
    try:
        content = load_yaml(path.read_bytes())
    except OSError as error:
        raise ConfigError([refuse(path.name, f"cannot be read: {error.strerror}.")]) from None
    except yaml.YAMLError as error:
        raise ConfigError([refuse(path.name, f"is not valid YAML: {_cause(error)}.")]) from None
    if not isinstance(content, dict | None):
        raise ConfigError([refuse(path.name, "must be a mapping of keys to values.")])
    return content or {}


def _cause(error: yaml.YAMLError) -> str:
    """Without the line itself, which may hold a secret."""
    if isinstance(error, yaml.MarkedYAMLError) and (mark := error.problem_mark):
        return f"line {mark.line + 1}, column {mark.column + 1}: {error.problem}"
    return f"{getattr(error, 'reason', error)}. Save it as UTF-8"


def _config_section(path: Path, content: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(section := content.get("config") or {}, dict):
        raise ConfigError([refuse(path.name, "must have a mapping of keys under `config:`.")])
    return section


def _first_existing(folder: Path, stem: str) -> Path:
    candidates = [folder / f"{stem}.yaml", folder / f"{stem}.yml"]
    return next(filter(Path.is_file, candidates), candidates[0])


@dataclass(frozen=True)
class Project:
    folder: Path
    name: str
    main: Path
    stack_folder: Path
    shared: dict[str, Any]

    @classmethod
    def find(cls, start: Path) -> "Project":
        """The project that a folder is in."""
        folders = (start.resolve(), *start.resolve().parents)
        path = next(
            filter(Path.is_file, (_first_existing(each, "Pulumi") for each in folders)), None
        )
        if path is None:
            message = "is not in this folder or above it. Run this in a project."
            raise ConfigError([refuse("Pulumi.yaml", message)])
        content, folder = read_yaml_file(path), path.parent
        shared = {}
        for key, entry in _config_section(path, content).items():
            if not (isinstance(entry, dict) and set(entry) <= _DECLARATION_KEYS):
                shared[key] = entry
            elif entry.keys() & {"value", "default"}:
                shared[key] = entry.get("value", entry.get("default"))
        return cls(
            folder,
            str(content.get("name", folder.name)),
            folder / str(content.get("main", ".")),
            folder / str(content.get("stackConfigDir", ".")),
            shared,
        )

    @property
    def stack_names(self) -> list[str]:
        files = (path for path in self.stack_folder.glob("Pulumi.*.y*ml"))
        return sorted(path.stem.removeprefix("Pulumi.") for path in files)

    def stack(self, name: str, file: Path | None = None) -> StackSettings:
        """A stack's own values, over those that `Pulumi.yaml` shares."""
        name = name.rpartition("/")[2]
        file = file or _first_existing(self.stack_folder, f"Pulumi.{name}")
        own = _config_section(file, read_yaml_file(file))
        shared, own = (StackSettings.of(each, self.name, name) for each in (self.shared, own))
        return StackSettings(self.name, name, shared.values | own.values, own.secret_keys)
