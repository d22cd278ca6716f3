"""Checks the settings that the chart hands to Argo CD unread, and the Redis that Argo CD gets.

scripts/tables/argocd_settings.py writes the table. `cm` and `params` hold each key's kind of value,
`families` the same for patterns of keys in `cm`, and `not_passed` the variable of each key that
Argo CD's own manifests pass on but the chart does not.
"""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from yaml import YAMLError
from yaml.parser import ParserError
from yaml.scanner import ScannerError

from energon.config.framework.documents import is_hidden, value_at
from energon.config.framework.messages import printable
from energon.config.framework.problems import Problems, advise, refuse, warn
from energon.config.framework.schemas import table
from energon.config.framework.walk import texts_in
from energon.config.framework.yaml_text import load_yaml

_DECIMAL = r"(\d+(\.\d*)?|\.\d+)"
_KINDS = {
    "switch": (r"(?i:true|false)", "true or false"),
    "lowercase switch": (r"true|false", "true or false, in lower case"),
    "boolean": (r"[01tTfF]|[tT]rue|TRUE|[fF]alse|FALSE", "true or false"),
    "integer": (r"[+-]?\d+", "a whole number"),
    "number": (rf"[+-]?{_DECIMAL}([eE][+-]?\d+)?", "a number"),
    "duration": (rf"\+?(0|({_DECIMAL}([nuµm]?s|m|h))+)|\d+d", "a duration such as 1h30m or 2d"),
    "one unit": (r"\d+[smhd]", "a whole number and one unit, such as 90m or 2d"),
    "pairs": (r"[^=,]*=[^=,]*(,[^=,]*=[^=,]*)*", "a list such as a=1,b=2"),
    "capabilities": (r"[\s,]*((login|apiKey)\s*(,[\s,]*|$))*", "login, apiKey or both"),
    "log format": (r"(?i:json|text)", "json or text"),
    "log level": (r"(?i:trace|debug|info|warn(ing)?|error|fatal|panic)", "a level such as info"),
}


def setting_problems(values: Mapping[str, Any], has_own_image: bool, has_sso: bool) -> Problems:
    # With Okta, Energon merges oidc.config with its own, and sign_in.py checks it.
    skipped = ["create", "annotations", *["oidc.config"] * has_sso]
    for section in ("cm", "params"):
        data = value_at(values, "configs", section)
        for name, value in data.items() if isinstance(data, Mapping) else ():
            if name in skipped or value in (None, ""):
                continue
            key = f"argocd_values.configs.{section}.{printable(name)}"
            if kind := _kind(section, name):
                found = _value_problems(key, kind, value)
            else:
                # The user's own `env` or volume may read a key.
                is_used = any(p.endswith(".key") and t == name for p, t in texts_in(values))
                found = [] if is_used else [warn(key, _unread(section, name, value))]
            yield from (advise(key, each.message) if has_own_image else each for each in found)


def _kind(section: str, name: str) -> str | None:
    known = table("argocd-settings")
    families = known["families"].items() if section == "cm" else ()
    in_family = (kind for pattern, kind in families if re.fullmatch(pattern, name))
    return next(in_family, known[section].get(name))


def _unread(section: str, name: str, value: Any) -> str:
    known, other = table("argocd-settings"), "params" if section == "cm" else "cm"
    if variable := known["not_passed"].get(name):
        return f"is not passed to Argo CD by its chart. Set {variable} in that part's env instead."
    if _kind(other, name):
        fix = f"Move it to configs.{other}."
    elif re.match(r"rbac|policy\b|scopes$", name):
        fix = "RBAC settings belong in configs.rbac."
    elif isinstance(value, Mapping):
        fix = "Write a dotted name such as exec.enabled as one key, without nesting."
    elif name.startswith("resource.customizations."):
        fix = "Write it as in resource.customizations.health.GROUP_KIND."
    else:
        fix = f"The nearest is {get_close_matches(name, list(known[section]), 1, 0)[0]}."
    return f"is not a setting that Argo CD reads there. {fix}"


def _value_problems(key: str, kind: str, value: Any) -> Problems:
    if is_hidden(value):
        return
    # The chart prints a list as [a b], which is still the same list if it has one text in it.
    if kind == "yaml" and isinstance(value, list) and [*map(type, value)] == [str]:
        return
    text = str(value) if isinstance(value, str) else str(value).lower().removesuffix(".0")
    if isinstance(value, Mapping | list):
        if value:
            yield warn(key, "must be text, or the chart garbles it. For YAML, start it with `|`.")
    elif kind == "yaml":
        try:
            load_yaml(text.encode())
        except (ScannerError, ParserError):
            yield warn(key, "is not valid YAML, so Argo CD cannot use it. Correct its syntax.")
        except YAMLError:
            return  # Argo CD's parser may allow what ours refuses for other reasons than syntax.
    elif kind in _KINDS and not re.fullmatch(_KINDS[kind][0], text):
        if kind.startswith("log"):
            yield refuse(key, f"must be {_KINDS[kind][1]}, or that part of Argo CD does not start.")
        else:
            yield warn(key, f"must be {_KINDS[kind][1]}, for Argo CD to use it.")


def password_problems(values: Mapping[str, Any]) -> Problems:
    secret = value_at(values, "configs", "secret")
    given = {"argocdServerAdminPassword": value_at(secret, "argocdServerAdminPassword")}
    if isinstance(extra := value_at(secret, "extra"), Mapping):
        is_password = re.compile(r"(admin|accounts\.[^.]+)\.password").fullmatch
        given |= {f"extra.{printable(k)}": v for k, v in extra.items() if is_password(k)}
    has_no_admin = value_at(values, "configs", "cm", "admin.enabled") in (False, "false")
    for name, value in given.items():
        is_known = value and isinstance(value, str) and not is_hidden(value)
        if is_known and not re.match(r"\$2[a-z]?\$\d\d\$[./A-Za-z0-9]{53}", value):
            yield (warn if has_no_admin and "accounts." not in name else refuse)(
                f"argocd_values.configs.secret.{name}",
                "must be a bcrypt hash, or nobody can sign in with that password. Make the hash "
                "with `argocd account bcrypt`.",
            )


def redis_problems(values: Mapping[str, Any], is_replicated: bool) -> Problems:
    path = ("redis-ha", "haproxy", "enabled") if is_replicated else ("redis", "enabled")
    is_off, host = value_at(values, *path) is False, value_at(values, "externalRedis", "host")
    own = [value_at(values, part, name) for part in values for name in ("env", "extraArgs")]
    is_named = (
        value_at(values, "configs", "params", "redis.server")
        or any(value_at(values, part, "envFrom") for part in values)
        or is_hidden(own)
        or re.search(r"REDIS_SERVER|--redis\b|--sentinel", str(own))
    )
    if is_off and not (host or is_named):
        yield refuse(
            f"argocd_values.{'.'.join(path)}",
            "is false, so Argo CD has no Redis to connect to. Remove it, or name your own Redis "
            "in externalRedis.host.",
        )
    elif host and not (is_off or is_named or is_hidden(value_at(values, *path))):
        yield warn(
            "argocd_values.externalRedis.host",
            "is ignored while the chart runs its own Redis. Set redis.enabled and "
            "redis-ha.enabled to false.",
        )
