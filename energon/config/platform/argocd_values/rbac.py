"""Checks what Argo CD will read from its RBAC ConfigMap: `configs.rbac` and the group roles."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

import yaml
from pulumi import Output

from energon.config.framework.documents import merged, value_at
from energon.config.framework.messages import printable
from energon.config.framework.problems import Problems, refuse, settle, warn
from energon.config.framework.yaml_text import load_yaml
from energon.config.platform.argocd_values.policy import BUILT_IN, Line, Policy, load_problems, read

_RBAC = "argocd_values.configs.rbac"
_READ_BY_THE_CHART = ("create", "annotations")
_SETTINGS = ("policy.default", "policy.matchMode", "scopes")


def rbac_problems(values: Mapping[str, Any], roles: Mapping[str, str], is_pinned: bool) -> Problems:
    """`roles` are the group roles that Energon writes. No message quotes a value."""
    section = value_at(values, "configs", "rbac")
    section = section if isinstance(section, Mapping) else {}
    data = {k: v for k, v in section.items() if k not in _READ_BY_THE_CHART and v is not None}
    if section.get("create") is False:
        # With group roles, sign_in.py names the lost ConfigMap.
        if any(data.values()) and not roles:
            yield warn(_key("create"), "is false, so the settings beside it do not reach Argo CD.")
        return
    for name, value in data.items():
        yield from _entry_problems(name, value)

    texts = {name: value for name, value in data.items() if isinstance(value, str)}
    policies = [name for name in data if _is_policy(name)]
    theirs = [line for name in policies for line in read(_key(name), texts.get(name, ""))]
    yield from load_problems(theirs)
    lines = [
        Line(f"argocd_group_roles.{group}", None, ["g", group, f"role:{role}"])
        for group, role in roles.items()
    ] + [line for line in theirs if not line.fault]

    default, mode = texts.get("policy.default"), texts.get("policy.matchMode")
    assigned = [line.fields[1:] for line in lines if line.fields[0] == "g"]
    given = {role for _, role in assigned} | {default or ""}
    policy = Policy(
        subjects={line.fields[1] for line in lines},
        holders=given | {subject for subject, _ in assigned} | _local_users(values),
        with_rules={line.fields[1] for line in lines if line.fields[0] == "p"},
        is_regex=mode == "regex",
        is_complete=len(texts) == len(data) and not any(line.fault for line in theirs),
        is_pinned=is_pinned,
    )
    if not isinstance(data.get("policy.matchMode"), Output):
        yield from filter(None, map(policy.problem, lines))
    if policy.is_complete and "role:readonly" not in given:
        yield from policy.sync_problems(lines)
    yield from _default_problems(default, policy, roles)
    if mode and mode not in ("glob", "regex"):
        yield warn(_key("policy.matchMode"), "must be glob or regex. Argo CD will use glob.")
    elif policy.is_regex and given & set(BUILT_IN):
        yield warn(
            _key("policy.matchMode"),
            "is regex, but Argo CD's built-in rules are globs, so role:admin and role:readonly "
            "would allow nothing. Use glob, or give groups only roles that you define.",
        )
    if scopes := texts.get("scopes"):
        yield from _scopes_problems(scopes, roles)


def with_outputs_checked(values: Mapping[str, Any]) -> Mapping[str, Any]:
    """Makes each policy that is an Output fail, once it is known, if Argo CD cannot load it."""
    section = value_at(values, "configs", "rbac")
    checked = {
        name: value.apply(partial(_loadable, name))
        for name, value in (section.items() if isinstance(section, Mapping) else ())
        if _is_policy(name) and isinstance(value, Output)
    }
    return merged(values, {"configs": {"rbac": checked}}) if checked else values


def _loadable(name: str, text: Any) -> Any:
    if text is not None:
        settle(_entry_problems(name, text))
        settle(load_problems(read(_key(name), text)))
    return text


def _entry_problems(name: str, value: Any) -> Problems:
    key = _key(name)
    if not re.fullmatch(r"[\w.-]{1,253}", name, re.ASCII):
        yield refuse(key, "becomes a ConfigMap's key, so use only letters, digits, -, _ and dots.")
    elif not isinstance(value, str | Output):
        form = {
            "scopes": 'Put the list in quotes, as in "[groups, email]".',
            "policy": "Write a dotted name such as policy.csv as one key, without nesting.",
        }.get(name, "Write one rule on each line." if _is_policy(name) else "Put it in quotes.")
        yield refuse(key, f"must be text, because it goes in a ConfigMap. {form}")
    elif not (_is_policy(name) or name in _SETTINGS):
        yield warn(
            key,
            "is not read by Argo CD. Use policy.csv, policy.NAME.csv, policy.default, "
            "policy.matchMode or scopes.",
        )


def _default_problems(role: str | None, policy: Policy, roles: Mapping[str, str]) -> Problems:
    key = _key("policy.default")
    if role and not policy.defines(role):
        yield warn(
            key,
            "names a role that no line defines, so it gives no rights. Use role:readonly or a "
            "`p` line's subject, or leave it empty.",
        )
    elif role in ("role:admin", "admin") and roles:
        yield warn(
            key,
            "makes every user an administrator, whatever argocd_group_roles gives them. "
            "Remove one of the two settings.",
        )


def _scopes_problems(text: str, roles: Mapping[str, str]) -> Problems:
    key = _key("scopes")
    try:
        claims = load_yaml(text.encode())
    except yaml.YAMLError:
        claims = text
    claims = ["groups"] if claims is None else claims
    if not isinstance(claims, list) or any(isinstance(each, list | dict) for each in claims):
        yield refuse(
            key,
            'must be a list of claims in brackets, such as "[groups, email]". Argo CD\'s server '
            "does not start with anything else.",
        )
    elif roles and "groups" not in claims:
        yield warn(
            key,
            "leaves out groups, so Argo CD does not match argocd_group_roles against the groups "
            "claim. Add groups to the list.",
        )
    elif any(re.search(r"[\s,]", str(each)) for each in claims):
        yield warn(key, 'has two claims in one item. Separate them as in "[groups, email]".')


def _local_users(values: Mapping[str, Any]) -> set[str]:
    settings = value_at(values, "configs", "cm")
    names = settings if isinstance(settings, Mapping) else ()
    return {name.split(".")[1] for name in names if name.startswith("accounts.")}


def _is_policy(name: str) -> bool:
    return name.startswith("policy.") and name.endswith(".csv")


def _key(name: str) -> str:
    return f"{_RBAC}.{printable(name)}"
