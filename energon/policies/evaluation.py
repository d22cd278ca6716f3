"""Judges a key policy or a trust policy that someone else wrote.

Energon knows only some facts about a future request. A condition on any other fact may hold, so a
request counts as refused only if the policy refuses it whatever those other facts are.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from energon.config.foundation.access import principal_identity
from energon.config.framework.documents import as_list
from energon.policies.document import Statement

Verdict = bool | None
"""None if the answer depends on something that Energon does not know."""

_OPERATOR = re.compile(
    r"(?P<set>For\w+:)?(String|Arn|Bool)(?P<not>Not)?(?P<how>Equals|EqualsIgnoreCase|Like)?"
    r"(?P<optional>IfExists)?"
)


@dataclass(frozen=True)
class Request:
    principals: Sequence[str]
    """The names under which a policy can allow the caller: ARNs, account IDs or a service."""
    actions: Sequence[str]
    facts: Mapping[str, str | None] = field(default_factory=dict)
    """Condition keys and their values. None means that the request lacks the key."""


def refused_actions(statements: Iterable[Statement], request: Request) -> list[str]:
    """The actions that no statement can allow, or that a statement is sure to deny."""
    statements = list(statements)

    def verdicts(effect: str, action: str) -> Iterator[Verdict]:
        return (_applies(s, request, action) for s in statements if s.get("Effect") == effect)

    return [
        action
        for action in request.actions
        if _any(verdicts("Allow", action)) is False or _any(verdicts("Deny", action))
    ]


def _any(verdicts: Iterable[Verdict]) -> Verdict:
    found = set(verdicts)
    return True if True in found else None if None in found else False


def _not(verdict: Verdict) -> Verdict:
    return None if verdict is None else not verdict


def _applies(statement: Statement, request: Request, action: str) -> Verdict:
    patterns = as_list(statement.get("Action", statement.get("NotAction", [])))
    has_action = _any(_matches(each, action, True, True) for each in patterns)
    tests = [
        has_action if "Action" in statement else _not(has_action),
        _names(statement["Principal"], request) if "Principal" in statement else None,
        True if "*" in as_list(statement.get("Resource")) else None,
    ]
    facts = {key.lower(): value for key, value in request.facts.items()}
    conditions = statement.get("Condition", {})
    for operator, keys in conditions.items() if isinstance(conditions, Mapping) else [("", None)]:
        for key, values in keys.items() if isinstance(keys, Mapping) else [("", None)]:
            is_known = key.lower() in facts
            tests.append(_holds(operator, facts[key.lower()], values) if is_known else None)
    return _not(_any(map(_not, tests)))


def _names(principal: Any, request: Request) -> Verdict:
    kinds = principal.values() if isinstance(principal, Mapping) else [principal]
    wanted = {"*", *request.principals}
    wanted |= {principal_identity(each) for each in wanted if "/" in each}
    return _any(
        (principal_identity(name) if "/" in name else name) in wanted
        if isinstance(name, str)
        else None
        for names in kinds
        for name in as_list(names)
    )


def _holds(operator: str, fact: str | None, values: Any) -> Verdict:
    if not (parts := _OPERATOR.fullmatch(operator)):
        return None
    if fact is None:
        return None if parts["set"] else bool(parts["not"] or parts["optional"])
    has_wildcards = parts["how"] == "Like" or "Arn" in operator
    ignores_case = parts["how"] in (None, "EqualsIgnoreCase")
    found = _any(_matches(each, fact, has_wildcards, ignores_case) for each in as_list(values))
    return _not(found) if parts["not"] else found


def _matches(pattern: Any, text: str, has_wildcards: bool, ignores_case: bool) -> Verdict:
    if not isinstance(pattern, str | int) or "${" in str(pattern):
        return None
    expression = re.escape(str(pattern))
    if has_wildcards:
        expression = re.sub(r"(\\\*)+", ".*", expression).replace(r"\?", ".")
    return bool(re.fullmatch(expression, text, re.IGNORECASE if ignores_case else 0))
