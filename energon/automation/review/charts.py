"""Readers of Argo CD's rights and sign-in, and of the load balancers that any chart asks for."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import yaml

from energon import resource_types as types
from energon.automation.review.facts import (
    Fact,
    Path,
    Reader,
    Side,
    as_mapping,
    as_words,
    facts,
    never,
    opaque,
    setting,
    stated,
    switch,
    unshown,
)
from energon.config.framework.documents import as_list
from energon.config.platform.argocd_values import policy as argocd_policy
from energon.config.platform.controllers import ARGO_CD
from energon.masking import at, is_masked, known

_RBAC, _CM = ("values", "configs", "rbac"), ("values", "configs", "cm")
_OIDC = (*_CM, "oidc.config")
# Each setting's name, and its value in the chart.
_SWITCHES = {
    (*_CM, "admin.enabled"): ("Argo CD's admin account", True),
    (*_CM, "users.anonymous.enabled"): ("anonymous access to Argo CD", False),
    (*_CM, "exec.enabled"): ("Argo CD's terminal into pods", False),
    ("values", "configs", "params", "server.disable.auth"): ("Argo CD's sign-in bypass", False),
}
# The ends of the names of annotations and values.
_BALANCER = {
    "/scheme": "scheme",
    "/aws-load-balancer-scheme": "scheme",
    "/aws-load-balancer-internal": "internal setting",
    "/inbound-cidrs": "source ranges",
    "/load-balancer-source-ranges": "source ranges",
    "loadBalancerSourceRanges": "source ranges",
    "/security-groups": "security groups",
    "/aws-load-balancer-security-groups": "security groups",
    "/security-group-prefix-lists": "source prefix lists",
    "/listen-ports": "ports",
    "/ssl-policy": "TLS policy",
    "/wafv2-acl-arn": "web ACL",
}


def _is_argocd(side: Side) -> bool:
    is_ours = side.is_in(ARGO_CD.kind) and side.step.name.endswith(f"/{ARGO_CD.chart}")
    return is_ours or str(side["chart"]).rpartition("/")[2] == ARGO_CD.chart


def _lines(text: Any) -> Iterator[Fact]:
    for line in argocd_policy.read("", as_words(known(text) or "")):
        if line.fault:
            yield from unshown(text, "an Argo CD policy that Argo CD cannot load")
        elif line.fields[0] == "g":
            who, role = line.fields[1:]
            yield from stated("Gives {} the role {} in Argo CD.", [who], role)
        else:
            who, resource, action, target, effect = line.fields[1:]
            verb = "Allows" if effect == "allow" else "Denies"
            sentence = verb + " {} the action {} on the {} {} in Argo CD."
            yield from stated(sentence, who, [action], [resource], target)


def _rbac(side: Side) -> Iterator[Fact]:
    section = as_mapping(side[_RBAC])
    for key, value in section.items():
        if key.startswith("policy.") and key.endswith(".csv"):
            # One hidden policy must not hide the lines of the others.
            yield from () if is_masked(value) else _lines(value)
        elif key in ("scopes", "policy.matchMode", "create"):
            yield from stated("Uses Argo CD's RBAC setting {}: {}.", key, as_words(value))
    default = side.all((*_RBAC, "policy.default"))
    yield from stated("Gives everyone who can sign in to Argo CD the role {}.", default)


def _switch(path: Path, what: str, default: bool) -> Reader:
    def read(side: Side) -> list[Fact]:
        value = known(side[path])
        return switch(default if value is None else as_words(value).lower() == "true", what)

    return Reader("access", what, (path,), read, never)


def _accounts(side: Side) -> Iterator[Fact]:
    for key, value in as_mapping(side[_CM]).items():
        if key.startswith("accounts."):
            rule = "the local Argo CD account {}: {}."
            yield from facts(f"Adds {rule}", f"Removes {rule}", key.partition(".")[2], value)


def _sign_in(side: Side) -> Iterator[Fact]:
    """The settings may hold a client secret in plain text, so only the issuer is shown."""
    text = known(side[_OIDC])
    try:
        issuer = at(yaml.safe_load(text) if isinstance(text, str) else text, "issuer")
    except yaml.YAMLError:
        issuer = None
    yield from stated("Lets the users of {} sign in to Argo CD.", as_list(issuer))
    yield from unshown(text, "Argo CD's OIDC settings")


def _project(side: Side) -> Iterator[Fact]:
    name = side.name("metadata.name")
    for role in side.all("spec.roles"):
        words = as_list(at(role, "groups")), at(role, "name"), name
        yield from stated("Gives {} the role {} in the Argo CD project {}.", *words)
    places = [f"{at(x, 'namespace')} of {at(x, 'server')}" for x in side.all("spec.destinations")]
    for way, ends in (("from", side.all("spec.sourceRepos")), ("to the namespace", places)):
        yield from stated("Lets the Argo CD project {} deploy {} {}.", name, way, ends)


def _kinds(sentence: str, path: str) -> Reader:
    def read(side: Side) -> list[Fact]:
        kinds = [f"{at(x, 'group') or ''}/{at(x, 'kind')}".lstrip("/") for x in side.all(path)]
        return stated(sentence, side.name("metadata.name"), kinds)

    return Reader("access", "the Argo CD project {}", (path,), read)


def _project_rules(side: Side) -> Iterator[Fact]:
    for role in side.all("spec.roles"):
        for line in as_list(at(role, "policies")):
            yield from _lines(line)


def _entries(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    for key, each in value.items() if isinstance(value, Mapping) else ():
        yield (*path, key), each
        yield from _entries(each, (*path, key))


def _parsed(annotation: Any) -> Any:
    """The annotation `listen-ports` holds JSON."""
    try:
        return json.loads(annotation)
    except (TypeError, ValueError):
        return annotation


def _balancers(side: Side) -> Iterator[Fact]:
    chart = side.name("name")
    for (*parents, key), value in _entries(known(side["values"])):
        place = ".".join(each for each in parents if each != "annotations")
        where = f"{place} of the chart {chart}"
        if key == "type" and value in ("LoadBalancer", "NodePort"):
            yield from stated("Exposes {} through a Service of type {}.", where, value)
        elif key == "enabled" and value is True and "ingress" in "".join(parents[-1:]).lower():
            yield from switch(True, "{}", where)
        elif noun := next((noun for end, noun in _BALANCER.items() if key.endswith(end)), None):
            shown = ", ".join(map(as_words, as_list(_parsed(value))))
            yield from facts("Sets the load balancer's {} to {} in {}.", "", noun, shown, where)
            yield from facts("", "Stops setting the load balancer's {} in {}.", noun, where)


def _balancer_logs(side: Side) -> Iterator[Fact]:
    for path, value in _entries(known(side["values"])):
        if path[-1].endswith("load-balancer-attributes"):
            pairs = (each.strip().partition("=") for each in as_words(value).split(","))
            attributes = {key: setting for key, _, setting in pairs}
            for log in ("access", "connection"):
                is_on = attributes.get(f"{log}_logs.s3.enabled") == "true"
                what = "the {} logs of the load balancer of {}, in the bucket {}"
                bucket = attributes.get(f"{log}_logs.s3.bucket")
                yield from switch(is_on, what, [log], side.name("name"), bucket)


def _nothing(_: Side) -> list[Fact]:
    """For a reader that only says when its inputs are hidden."""
    return []


_WAYS_IN = tuple(f"values.server.{each}" for each in ("ingress", "ingressGrpc", "service"))
_OF_ARGO_CD = [
    Reader("access", "Argo CD's RBAC policy", (_RBAC,), _rbac, never),
    *(_switch(path, *row) for path, row in _SWITCHES.items()),
    Reader("access", "Argo CD's settings", (_CM,), _accounts, never),
    Reader("access", "Argo CD's OIDC settings", (_OIDC,), _sign_in, never),
    opaque("access", "Argo CD's Dex settings", (*_CM, "dex.config")),
    opaque("access", "Argo CD's passwords and keys", "values.configs.secret"),
    opaque("access", "Argo CD's other objects", "values.extraObjects"),
    Reader("network", "Argo CD's load balancer", _WAYS_IN, _nothing),
]
_PROJECT = ("spec.roles", "spec.sourceRepos", "spec.destinations")

READERS = {
    types.HELM_RELEASE: [
        *(replace(reader, applies=_is_argocd) for reader in _OF_ARGO_CD),
        Reader(
            "access",
            "the values of the chart {}",
            ("values",),
            _nothing,
            applies=lambda side: not _is_argocd(side),
        ),
        # The readers above speak for the values that are hidden.
        Reader("network", "", ("values",), _balancers, never),
        Reader("records", "", ("values",), _balancer_logs),
    ],
    types.APP_PROJECT: [
        Reader("access", "the Argo CD project {}", _PROJECT, _project, never),
        Reader("access", "the Argo CD project {}", ("spec.roles",), _project_rules),
        _kinds("Bars the Argo CD project {} from deploying {}.", "spec.namespaceResourceBlacklist"),
        _kinds("Lets the Argo CD project {} deploy {}.", "spec.clusterResourceWhitelist"),
    ],
    types.APPLICATION: [setting("access", "the project of the application {}", "spec.project")],
}
