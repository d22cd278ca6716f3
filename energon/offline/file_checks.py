"""Mistakes that show only in a file's text, and not in the config that a program receives."""

import json
import re
from collections.abc import Mapping
from typing import Any

from energon.config import ClusterConfig
from energon.config.framework.problems import Problem, Problems, advise, refuse
from energon.config.framework.stack import MAY_BE_SECRET, SECRET_FIELDS, secret_in_wrong_field
from energon.config.framework.yaml_scalars import Retyped, as_pulumi_text
from energon.config.framework.yaml_text import as_written
from energon.config.platform.gitops.credentials import CHECKED, IN_PLAIN_TEXT

_LONGEST_VARIABLE = 128 * 1024
_DECLARATION_KEYS = {"type", "description", "items", "default", "value", "secret"}


def _retyping(path: list[str], found: Retyped, is_key: bool) -> Problems:
    may_be_secret = path[0].partition(":")[2] in MAY_BE_SECRET
    is_text = is_key or (len(path) > 1 and path[-2].endswith(("tags", "labels")))
    if isinstance(found.value, bool) and not is_text:
        return
    # In chart values, 0440 may well be meant as a file mode.
    is_free_form = any(step.endswith("values") for step in path)
    is_lost = is_text or re.match(r"0\d", found.written)
    fatal = bool(is_lost) and not is_free_form and not isinstance(found.value, bool)
    change = f"YAML reads {found.written[:80]} as {as_pulumi_text(found.value)}"
    message = f"{'YAML changes this value' if may_be_secret else change}. To keep it, quote it."
    yield Problem(".".join(path), message, fatal)


def retyped_values(tree: Any, path: list[str]) -> Problems:
    if isinstance(tree, Retyped):
        yield from _retyping(path, tree, is_key=False)
    elif isinstance(tree, dict | list):
        for key, item in tree.items() if isinstance(tree, dict) else enumerate(tree):
            name = as_written(key)
            if isinstance(key, Retyped):
                yield from _retyping([*path, name], key, is_key=True)
            yield from retyped_values(item, [*path, name])


def is_secret(value: Any) -> bool:
    return isinstance(value, dict) and set(value) == {"secure"} and isinstance(value["secure"], str)


def holds_secret(value: Any) -> bool:
    if isinstance(value, dict):
        return is_secret(value) or any(map(holds_secret, value.values()))
    return isinstance(value, list) and any(map(holds_secret, value))


def misplaced_secrets(config: Mapping[str, Any]) -> Problems:
    """Pulumi tells a program that a key holds a secret, but not which of its values is one."""
    for key, entries in config.items():
        fields = SECRET_FIELDS.get(key.partition(":")[2])
        if not (fields and isinstance(entries, dict) and holds_secret(entries)):
            continue
        exposed = secret_in_wrong_field(key.partition(":")[2])
        for name, entry in entries.items():
            if not isinstance(entry, dict) or is_secret(entry):
                yield refuse(key, exposed)
                continue
            for field, value in entry.items():
                path = f"{key}.{as_written(name)}.{as_written(field)}"
                if field not in fields and holds_secret(value):
                    yield refuse(path, f"{exposed} Set it without --secret.")
                elif field in CHECKED and value and not is_secret(value):
                    yield refuse(path, f"the value {IN_PLAIN_TEXT}.")


def misplaced_keys(file: str, content: Mapping[Any, Any], *, is_stack: bool) -> Problems:
    """Finds config keys outside `config:`, which Pulumi silently ignores."""
    for key in map(str, content):
        if key != "config" and key.strip().lower() in ("config", "configs", "configuration"):
            yield refuse(file, f"has `{key}:`, which Pulumi ignores. Write `config:`.")
        elif key.startswith(("energon:", "aws:")) or key in ClusterConfig.model_fields:
            yield refuse(key, f"is outside `config:` in {file}, so it is ignored. Move it inside.")
    if is_stack and content.get("environment"):
        yield advise("environment", "is not read offline, so this plan lacks Pulumi ESC's values.")


def too_large_to_pass(values: Mapping[str, str]) -> Problems:
    """Pulumi hands a program its whole config in one environment variable."""
    if (size := len(json.dumps(values, separators=(",", ":")))) >= _LONGEST_VARIABLE:
        yield advise(
            "config",
            f"comes to {size // 1024} KiB, and on Linux Pulumi fails past 128 KiB with 'argument "
            "list too long'. Pass the large keys in code, as ClusterConfig.from_stack(key=...).",
        )


def unshareable(key: str, entry: Any, project: str) -> str | None:
    """Why Pulumi refuses an entry under `config:` in `Pulumi.yaml`, if it does."""
    if isinstance(entry, Retyped) and isinstance(entry.value, str):
        return "is an unquoted date. Quote it"
    entry = entry.value if isinstance(entry, Retyped) else entry
    if entry is None:
        return "is empty. Give it a value, or remove it"
    if isinstance(entry, float):
        return "is an unquoted decimal number. Quote it"
    if not isinstance(entry, dict):
        return None
    if not set(entry) <= _DECLARATION_KEYS:
        return "is a bare mapping. Put its entries under `value:`"
    if {"value", "default"} <= set(entry):
        return "has both `value:` and `default:`. Keep one"
    if not key.startswith(f"{project}:") and entry.keys() & {"default", "type", "items"}:
        return "is outside the project's namespace, so it may have only `value:`"
    return None
