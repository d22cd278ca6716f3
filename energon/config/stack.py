"""Reads a stack's config as Pulumi hands it to a program."""

import json
from collections.abc import Mapping
from contextlib import suppress
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

import pulumi
from pulumi.runtime.config import CONFIG, get_config_env, get_config_secret_keys_env

from energon.config.messages import Concealed
from energon.config.model import Model, Refused
from energon.config.problems import listed, refuse

_Config = TypeVar("_Config", bound=Model)

_SECRET_TEXTS = ("okta_client_secret", "okta_client_id", "okta_cli_client_id", "okta_issuer")
_SECRET_DOCUMENTS = ("argocd_values", "karpenter_values")
_WOULD_BE_EXPOSED = refuse(
    "",
    "is a secret, or holds one, but it would reach AWS and Pulumi's state in the clear. Set it "
    f"without --secret. These keys may be secret: {listed(_SECRET_TEXTS + _SECRET_DOCUMENTS)}.",
)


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


def _stack_values(model: type[Model], namespace: str) -> tuple[dict[str, Any], set[str]]:
    values: dict[str, Any] = {}
    secret: set[str] = set()
    secret_keys = get_config_secret_keys_env()
    for full_key, value in {**get_config_env(), **CONFIG.get()}.items():
        owner, _, key = full_key.partition(":")
        if owner != namespace:
            continue
        field = model.model_fields.get(key)
        if field and isinstance(value, str) and _is_structured(field.annotation):
            # Text that is not JSON stays as it is, for the field to judge.
            with suppress(ValueError):
                value = json.loads(value)
        values[key] = value
        if full_key in secret_keys or pulumi.runtime.is_config_secret(full_key):
            secret.add(key)
    return values, secret


def load_stack_config(
    model: type[_Config], namespace: str, overrides: Mapping[str, Any]
) -> _Config:
    values, secret = _stack_values(model, namespace)
    secret = (secret & set(model.model_fields)) - set(overrides)

    for key in secret - {*_SECRET_TEXTS, *_SECRET_DOCUMENTS}:
        values[key] = Refused([_WOULD_BE_EXPOSED])

    # Checked as literals first, so that a bad secret is refused before anything is created.
    concealed = {key: Concealed(values[key]) for key in secret if isinstance(values[key], str)}
    checked = model.model_validate({**values, **concealed, **overrides})
    secret &= checked.model_fields_set
    if not secret:
        return checked
    return checked.model_copy(
        update={key: _with_secret_texts(getattr(checked, key)) for key in secret}
    )
