"""An add-on's configuration, which EKS keeps as the JSON or YAML text that it was given."""

import re
from typing import Any

from yaml import YAMLError

from energon.config.framework.walk import texts_in
from energon.config.framework.yaml_text import load_yaml

_SECRET_KEY = re.compile(
    r"(passw\w*|secret|token|credentials?|key(?<!^key)|licen[cs]e)$", re.IGNORECASE
)
_SECRET_TEXT = re.compile(r"://[^/\s]+:[^/\s]+@|PRIVATE KEY|^\w*(PASSWORD|SECRET|TOKEN|_KEY)$")
"""A URL with a password, a key, or the name of such a variable in a list of variables."""


def values_in(text: str | None) -> dict[str, Any] | None:
    """None for text that a config could not hold, such as YAML with a repeated key."""
    try:
        return load_yaml(text or "{}") or {}
    except YAMLError:
        return None


def may_hold_a_secret(values: dict[str, Any] | None) -> bool:
    if values is None:
        return True
    for path, text in texts_in(values):
        key = path.rpartition(".")[2]
        if _SECRET_TEXT.search(text) or (_SECRET_KEY.search(key) and key != "topologyKey"):
            return True
    return False
