"""Argo CD's sign-in through Okta, as chart values and the Secret that they refer to."""

import csv
import io
from collections.abc import Mapping
from typing import Any

import yaml
from pulumi import Input, Output, RunError

from energon.config.framework.documents import merged, value_at
from energon.config.platform.argocd import ArgoCdConfig
from energon.config.platform.argocd_values.sign_in import OIDC, POLICY, oidc_settings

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
    """The settings that go in the Secret: all that are Outputs, since any Output may be secret."""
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


def overrides(values: Mapping[str, Any], ours: Mapping[str, Any]) -> Mapping[str, Any]:
    """`argocd_values`, combined with our policy and OIDC settings so as not to replace them."""
    for path, combine in ((POLICY, _both_policies), (OIDC, _both_oidc_configs)):
        _, section, name = path
        theirs = value_at(values, "configs", section)
        if isinstance(theirs, Mapping) and name in theirs:
            both = Output.all(value_at(ours, *path), theirs[name])
            text = both.apply(lambda pair, combine=combine: combine(*pair))
            values = merged(values, {"configs": {section: {name: text}}})
    return values


def _both_policies(ours: str, theirs: str | None) -> str:
    return ours + (theirs or "")


def _both_oidc_configs(ours: str, theirs: Any) -> str:
    settings = oidc_settings(theirs)
    if settings is None:
        raise RunError(f"argocd_values.{'.'.join(OIDC)}: must be a YAML mapping.")
    if "issuer" not in settings:
        return yaml.safe_dump(merged(yaml.safe_load(ours), settings), sort_keys=False)
    # Another identity provider must not be sent Okta's client secret.
    return theirs if isinstance(theirs, str) else yaml.safe_dump(settings, sort_keys=False)
