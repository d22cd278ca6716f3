"""Argo CD's sign-in through Okta, as chart values and the Secret that they refer to."""

import csv
import io
from typing import Any

import yaml
from pulumi import Input, Output

from energon.config.argocd import ArgoCdConfig

SECRET_NAME = "argocd-okta"


def _settings(config: ArgoCdConfig, client_secret: Output[str]) -> dict[str, Input[str]]:
    settings = {
        "issuer": config.okta_issuer,
        "clientID": config.okta_client_id,
        "clientSecret": client_secret,
        "cliClientID": config.okta_cli_client_id,
    }
    return {key: value for key, value in settings.items() if value is not None}


def secret_data(config: ArgoCdConfig, client_secret: Output[str]) -> dict[str, Input[str]]:
    """Every setting that is an Output, since any Output may be a secret."""
    settings = _settings(config, client_secret)
    return {key: value for key, value in settings.items() if isinstance(value, Output)}


def _policy_csv(roles: dict[str, Any]) -> str:
    """Argo CD reads each line as CSV, so a comma or quote in a group's name is quoted."""
    lines = []
    for group, role in sorted(roles.items()):
        field = io.StringIO()
        csv.writer(field, lineterminator="").writerow([group])
        lines.append(f"g, {field.getvalue()}, role:{role}\n")
    return "".join(lines)


def chart_values(config: ArgoCdConfig, client_secret: Output[str]) -> dict[str, Any]:
    oidc = {
        "name": "Okta",
        **{
            key: f"${SECRET_NAME}:{key}" if isinstance(value, Output) else value
            for key, value in _settings(config, client_secret).items()
        },
        "requestedScopes": ["openid", "profile", "email", "groups"],
        "requestedIDTokenClaims": {"groups": {"essential": True}},
    }
    return {
        "configs": {
            "cm": {"oidc.config": yaml.safe_dump(oidc, sort_keys=False)},
            "rbac": {
                "scopes": "[groups]",
                "policy.default": "",
                "policy.csv": _policy_csv(config.argocd_group_roles),
            },
        }
    }
