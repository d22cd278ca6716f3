"""Checks the Okta keys against Argo CD's built-in policy and the user's chart values."""

from collections.abc import Mapping
from typing import Any

import yaml
from pulumi import Output

from energon.config.framework.documents import value_at
from energon.config.framework.problems import Problems, listed, refuse, warn
from energon.config.framework.yaml_text import load_yaml

OIDC = ("configs", "cm", "oidc.config")
POLICY = ("configs", "rbac", "policy.csv")

# Argo CD's policy has one set of names for users, groups and roles.
_BUILT_IN_NAMES = {
    ("admin", "readonly"): "makes every member of a group with this name an administrator",
    ("role:admin", "readonly"): "makes every member of a group with this name an administrator",
    ("role:readonly", "admin"): "has a role with this name, so every read-only user would become "
    "an administrator",
}
_KEYS_BY_SETTING = {
    "clientID": "okta_client_id",
    "clientSecret": "the Okta client secret",
    "cliClientID": "okta_cli_client_id",
}
_KEYS_BY_CONFIG_MAP = {"cm": "okta_issuer and the other Okta keys", "rbac": "argocd_group_roles"}


def oidc_settings(value: Any) -> Mapping[str, Any] | None:
    """The settings in an `oidc.config`, or None if it is not a mapping or the YAML of one."""
    try:
        settings = load_yaml(value.encode()) if isinstance(value, str) else value
    except yaml.YAMLError:
        return None
    settings = {} if settings is None else settings
    return settings if isinstance(settings, Mapping) else None


def group_problems(roles: Mapping[str, str]) -> Problems:
    for group, role in roles.items():
        if effect := _BUILT_IN_NAMES.get((group, role)):
            yield refuse(
                f"argocd_group_roles.{group}",
                f"cannot have the role {role}, because Argo CD's built-in policy {effect}. "
                "Rename the group in Okta.",
            )


def value_problems(values: Mapping[str, Any]) -> Problems:
    """The values in `argocd_values` that undo an Okta key, or cannot be merged with Energon's."""
    for name, keys in _KEYS_BY_CONFIG_MAP.items():
        is_off = value_at(values, "configs", name, "create") is False
        if is_off or _replaces(values, "configs", name):
            yield warn(
                f"argocd_values.configs.{name}",
                f"replaces or turns off the ConfigMap that holds {keys}. "
                "Those settings will not reach Argo CD.",
            )
    if not isinstance(oidc := value_at(values, *OIDC), Output):
        yield from _oidc_problems(oidc_settings(oidc))


def _oidc_problems(settings: Mapping[str, Any] | None) -> Problems:
    key = _key(OIDC)
    if settings is None:
        yield refuse(key, "must be a YAML mapping of Argo CD's OIDC settings.")
        return
    if "issuer" in settings:
        yield warn(
            key,
            "names its own issuer, so Argo CD uses it instead of okta_issuer and the other Okta "
            "keys. To add settings to Okta's, leave issuer out.",
        )
        return
    if keys := [ours for setting, ours in _KEYS_BY_SETTING.items() if setting in settings]:
        yield warn(key, f"overrides {listed(keys)}. Give each setting in only one place.")
    scopes = settings.get("requestedScopes")
    if isinstance(scopes, list) and "groups" not in scopes:
        yield warn(
            key,
            "leaves groups out of requestedScopes, so Okta may send no groups to match "
            "argocd_group_roles against. Add groups to the list.",
        )


def _replaces(values: Any, *path: str) -> bool:
    """Whether a value on the path is not a mapping, and so replaces Energon's values there."""
    for name in path:
        values = values.get(name, {})
        if not isinstance(values, Mapping):
            return True
    return False


def _key(path: tuple[str, ...]) -> str:
    return ".".join(["argocd_values", *path])
