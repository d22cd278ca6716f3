"""Reads what policy documents allow. Conditions and denials are ignored."""

import json
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Any

from energon.config.framework.documents import as_list
from energon.policies.document import Statement


def allowing(documents: Iterable[str | bytes]) -> list[Statement]:
    statements = (one for text in documents for one in as_list(json.loads(text)["Statement"]))
    return [statement for statement in statements if statement["Effect"] == "Allow"]


def principals(statement: Statement, kind: str) -> list[str]:
    principal = statement.get("Principal")
    return as_list(principal.get(kind, [])) if isinstance(principal, dict) else []


def trusts(statement: Statement, service: str) -> bool:
    # China's EC2 principal ends in `.cn`.
    names = (name.removesuffix(".cn") for name in principals(statement, "Service"))
    return f"{service}.amazonaws.com" in names


def covers(statements: list[Statement], action: str) -> bool:
    def matches(patterns: Any) -> bool:
        return any(fnmatchcase(action.lower(), pattern.lower()) for pattern in as_list(patterns))

    return any(
        matches(one["Action"]) if "Action" in one else not matches(one["NotAction"])
        for one in statements
    )
