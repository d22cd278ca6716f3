"""Reads and writes a stack's file, keeping its other keys and its comments."""

import io
import os
import shutil
import subprocess
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pulumi import automation as auto
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from energon.automation.stacks import explain
from energon.config.framework.yaml_writing import style_of

PREFIX = "energon:"
ROLE = f"{PREFIX}kubeconfig_role_arn"
_SET_BEFOREHAND = (ROLE, f"{PREFIX}chart_repositories", f"{PREFIX}chart_repository_")
_COMMENTS = {
    "cluster_custom_name": "The cluster as `energon adopt` found it.",
    "adopted": (
        "How the cluster differs from one that Energon would have created.\n"
        "  identities: the live names and tags. Leave these as they are.\n"
        "  extras: what the stack owns beyond Energon's own resources.\n"
        "  kept: the settings that stay. Remove one entry at a time to get Energon's."
    ),
}


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _load(file: Path) -> CommentedMap:
    return (_yaml().load(file.read_bytes()) if file.exists() else None) or CommentedMap()


def is_replaced(key: object) -> bool:
    """Adoption and its undo replace Energon's keys, except those that the user sets beforehand."""
    return str(key).startswith(PREFIX) and not str(key).startswith(_SET_BEFOREHAND)


def energon_keys(file: Path) -> dict[str, Any]:
    config = _load(file).get("config") or {}
    return {k.removeprefix(PREFIX): v for k, v in config.items() if is_replaced(k)}


def _styled(value: Any) -> Any:
    """Gives each text the style that `dump_yaml` would, for the library that keeps comments."""
    if isinstance(value, Mapping):
        return {_styled(key): _styled(item) for key, item in value.items()}
    if isinstance(value, list):
        return [*map(_styled, value)]
    if not (isinstance(value, str) and (style := style_of(value))):
        return value
    return LiteralScalarString(value) if style == "|" else DoubleQuotedScalarString(value)


def write_keys(file: Path, keys: Mapping[str, Any], settings: Mapping[str, Any] = {}) -> None:
    """Replaces Energon's keys. `settings` are full keys, to add if the file lacks them."""
    content = _load(file)
    config = content["config"] = content.get("config") or CommentedMap()
    config.fa.set_block_style()
    for key in [each for each in config if is_replaced(each)]:
        del config[key]
    for key, value in settings.items():
        config.setdefault(key, _styled(value))
    for key, value in keys.items():
        config[PREFIX + key] = _styled(value)
    if not config:
        del content["config"]
    _yaml().dump(content, text := io.StringIO())
    # Renaming is atomic, so an interruption leaves the old file or the new one.
    draft = (file := file.resolve()).with_name(f".{file.name}.new")
    draft.write_text(_commented(text.getvalue()), encoding="utf-8")
    if file.exists():
        shutil.copymode(file, draft)
    draft.replace(file)


def _commented(text: str) -> str:
    """Also drops the comments of an earlier adoption, which YAML attaches to the key before."""
    text = text.replace("\r\n", "\n")
    for key, comment in _COMMENTS.items():
        lines, start = textwrap.indent(f"{comment}\n", "  # "), f"\n  {PREFIX}{key}:"
        text = text.replace(f"\n\n{lines}", "\n").replace(lines, "")
        text = text.replace(start, f"\n\n{lines}{start[1:]}")
    return text


def sealed(stack: auto.Stack, file: Path, key: str, text: str) -> Any:
    """Sets one of Energon's keys to a secret, and returns its encrypted form."""
    set_secret(stack, PREFIX + key, text)
    return energon_keys(file)[key]


def set_secret(stack: auto.Stack, key: str, text: str) -> None:
    """The Automation API would put the secret among a process's arguments, for anyone to read."""
    workspace = stack.workspace
    command = [workspace.pulumi_command.command, "config", "set", "--secret", key]
    result = subprocess.run(
        [*command, "--stack", stack.name, "--non-interactive"],
        input=f"{text}\n",  # Pulumi drops one final line break.
        cwd=workspace.work_dir,
        env={**os.environ, **workspace.env_vars},
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode:
        raise explain(stack.name, f"\n stderr: {result.stderr}")
