"""Reads a stack's config as Pulumi hands it to a program."""

import json
from collections.abc import Mapping
from dataclasses import replace
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

import pulumi
import pulumi.runtime.config

from energon.config.framework.limits import TOO_DEEP
from energon.config.framework.messages import Concealed
from energon.config.framework.model import Model, Refused
from energon.config.framework.problems import (
    ConfigError,
    Problem,
    Problems,
    listed,
    refuse,
    settle,
    warn,
)
from energon.config.framework.spelling import meant_by

_Config = TypeVar("_Config", bound=Model)

FILE_PROBLEMS = "energon-plan:problems"
"""The config key through which `energon plan` reports problems in the files' text."""

SECRET_FIELDS = {
    "argocd_repositories": ("password", "ssh_private_key", "github_app_private_key"),
    "helm_releases": ("values",),
}
"""For a key whose entries are models, the fields of an entry that may be secret."""
MAY_BE_SECRET = (
    *SECRET_FIELDS,
    "okta_client_secret",
    "okta_client_id",
    "okta_cli_client_id",
    "okta_issuer",
    "chart_repository_username",
    "chart_repository_password",
    "argocd_values",
    "karpenter_values",
    "load_balancer_controller_values",
)
_WOULD_BE_EXPOSED = (
    "is a secret, or holds one, but it would reach AWS and Pulumi's state in the clear{}. Remove "
    "any password from it, and set it without --secret. These keys may be secret: {}."
)


def secret_in_wrong_field(key: str) -> str:
    """The refusal of a secret in an entry of `key`, outside the entry's `SECRET_FIELDS`."""
    return f"is a secret, but only an entry's {' or '.join(SECRET_FIELDS[key])} is kept as one."


def _is_structured(annotation: Any) -> bool:
    origin = get_origin(annotation)
    if origin in (Union, UnionType, Annotated):
        return any(map(_is_structured, get_args(annotation)))
    kind = origin or annotation
    return isinstance(kind, type) and issubclass(kind, list | dict | Model)


def _with_secret_texts(value: Any) -> Any:
    """Pulumi does not say which part of an object is `secure:`, so all its text is wrapped."""
    if isinstance(value, dict):
        return {key: _with_secret_texts(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_secret_texts(item) for item in value]
    return pulumi.Output.secret(str(value)) if isinstance(value, str) else value


def _concealed(key: str, value: Any) -> Any:
    """Marks the text of a secret key, or that of its entries' secret fields."""
    if isinstance(value, str):
        return Concealed(value)
    if key not in SECRET_FIELDS or not isinstance(value, dict):
        return value

    def marked(entry: dict[str, Any]) -> dict[str, Any]:
        texts = (field for field in SECRET_FIELDS[key] if isinstance(entry.get(field), str))
        return entry | {field: Concealed(entry[field]) for field in texts}

    return {name: marked(e) if isinstance(e, dict) else e for name, e in value.items()}


def _wrapped(key: str, value: Any) -> Any:
    """The checked value of a secret key, with Outputs in place of its secret text."""
    if key not in SECRET_FIELDS:
        return _with_secret_texts(value)

    def fields(entry: Model) -> dict[str, Any]:
        given = entry.given_values()
        return given | {f: _with_secret_texts(given[f]) for f in SECRET_FIELDS[key] if f in given}

    return {name: fields(entry) for name, entry in value.items()}


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        return Refused([refuse("", f"{TOO_DEEP}.")])
    except ValueError:
        # Text that is not JSON stays as it is, for the field to judge.
        return text


def whole_config() -> dict[str, Any]:
    """Every key of the stack. Pulumi has no public way to list them, so this reads its store."""
    return {**pulumi.runtime.get_config_env(), **pulumi.runtime.config.CONFIG.get()}


def _file_problems(namespace: str, overrides: Mapping[str, Any]) -> Problems:
    for full_key, *rest in json.loads(whole_config().get(FILE_PROBLEMS, "[]")):
        key = full_key.removeprefix(f"{namespace}:")
        name = key.partition(".")[0]
        if ":" not in name and name not in overrides:
            yield Problem(key, *rest)


def _stray_keys(namespace: str, unset: set[str]) -> Problems:
    """Warns of Energon's keys that are under the project's name or a misspelt namespace."""
    for owner, _, key in (full_key.partition(":") for full_key in whole_config()):
        if key not in unset or owner in (namespace, "energon"):
            continue
        is_misspelt = meant_by(owner, ["energon"])
        if owner == pulumi.get_project() or (is_misspelt and namespace == "energon"):
            yield warn(key, f"is set as {owner}:{key}, which is not read. Write {namespace}:{key}.")


def _stack_values(model: type[Model], namespace: str) -> tuple[dict[str, Any], set[str]]:
    values: dict[str, Any] = {}
    secret: set[str] = set()
    secret_keys = pulumi.runtime.get_config_secret_keys_env()
    for full_key, value in whole_config().items():
        owner, _, key = full_key.partition(":")
        if owner != namespace:
            continue
        field = model.model_fields.get(key)
        if field and isinstance(value, str) and _is_structured(field.annotation):
            value = _parsed(value)
        values[key] = value
        if full_key in secret_keys or pulumi.runtime.is_config_secret(full_key):
            secret.add(key)
    return values, secret


def validated_with_secrets(
    model: type[_Config], values: dict[str, Any], secret: set[str], overrides: Mapping[str, Any]
) -> _Config:
    secret = (secret & set(model.model_fields)) - set(overrides)

    for key in secret - set(MAY_BE_SECRET):
        is_for_nodes = key == "proxy" or key.endswith(
            ("_bootstrap_script", "_bootstrap_extra_args")
        )
        where = ", in the nodes' user data, which is not encrypted" * is_for_nodes
        values[key] = Refused([refuse("", _WOULD_BE_EXPOSED.format(where, listed(MAY_BE_SECRET)))])

    # Checked as literals first, so that a bad secret is refused before anything is created.
    concealed = {key: _concealed(key, values[key]) for key in secret}
    checked = model.model_validate({**values, **concealed, **overrides})
    secret &= checked.model_fields_set
    wrapped = {key: _wrapped(key, getattr(checked, key)) for key in secret}
    return checked.model_copy(update=wrapped) if wrapped else checked


def load_stack_config(
    model: type[_Config], namespace: str, overrides: Mapping[str, Any]
) -> _Config:
    values, secret = _stack_values(model, namespace)
    unset = set(model.model_fields) - {*values, *overrides}
    noticed = [*_file_problems(namespace, overrides), *_stray_keys(namespace, unset)]
    try:
        config = validated_with_secrets(model, values, secret, overrides)
    except ConfigError as refusal:
        # A warning about a refused key is probably the cause, so it is shown as an error.
        keys = {error.key for error in refusal.errors}
        noticed = [replace(each, fatal=each.fatal or each.key in keys) for each in noticed]
        raise ConfigError([*noticed, *refusal.errors, *refusal.warnings]) from None
    config.note(settle(noticed))
    return config
