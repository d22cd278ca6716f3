"""IAM's policy simulator, for a role or a user. It judges only conditions on text."""

import json
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Any

from moto.core.responses import ActionResult
from moto.iam.responses import IamResponse

from energon.config.framework.documents import as_list
from energon.sandbox.aws.backends import Backends, documents_of
from energon.sandbox.aws.errors import requirement
from energon.sandbox.aws.moto_fixes.patching import operation, param
from energon.sandbox.aws.policies import Statement, covers

_OPERATOR = re.compile(r"(String|Arn)(?P<not>Not)?(Equals|Like)(?P<optional>IfExists)?")
_require = requirement("InvalidInput")
_require_found = requirement("NoSuchEntity", 404)


@operation(IamResponse)
def simulate_principal_policy(call: Any) -> ActionResult:
    aws, arn = Backends(call.current_account, call.region), param(call, "PolicySourceArn")
    _require(":iam:" in arn, f"{arn} is not the ARN of a user, a group or a role.")
    principal: Any = aws.principal(arn)
    _require_found(principal, f"{arn} cannot be found.")
    entries = param(call, "ContextEntries", [])
    context = {each["ContextKeyName"].lower(): each["ContextKeyValues"][0] for each in entries}
    (resource,) = param(call, "ResourceArns") or ["*"]

    own = _statements(documents_of(principal))
    boundary = aws.iam.managed_policies.get(getattr(principal, "permissions_boundary_arn", ""))
    limit = boundary and _statements(v.document for v in boundary.versions if v.is_default)
    policies = (p for p in aws.of("organizations").policies if p.type == "SERVICE_CONTROL_POLICY")
    controls = _statements(each.content for each in policies if each.attachments)
    # As on AWS, these are the keys of every statement, whichever actions it is about.
    keys = {key for each in (*own, *(limit or [])) for key, _, _ in _conditions(each)}

    def result(action: str) -> dict[str, Any]:
        def judged(statements: list[Statement]) -> str:
            effects = {s["Effect"] for s in statements if _applies(s, action, resource, context)}
            return "explicitDeny" if "Deny" in effects else "allowed" if effects else "implicitDeny"

        decisions, details = [judged(own)], {}
        for name, member, statements in (
            ("PermissionsBoundaryDecisionDetail", "AllowedByPermissionsBoundary", limit),
            ("OrganizationsDecisionDetail", "AllowedByOrganizations", controls),
        ):
            if statements:
                decisions.append(judged(statements))
                details[name] = {member: decisions[-1] == "allowed"}
        worst = min(decisions, key=["explicitDeny", "implicitDeny", "allowed"].index)
        missing = sorted(key for key in keys if key.lower() not in context)
        return {
            "EvalActionName": action,
            "EvalDecision": worst,
            "MissingContextValues": missing,
        } | details

    results = [*map(result, param(call, "ActionNames"))]
    return ActionResult({"EvaluationResults": results, "IsTruncated": False})


def _statements(documents: Iterable[str]) -> list[Statement]:
    return [each for text in documents for each in as_list(json.loads(text)["Statement"])]


def _conditions(statement: Statement) -> list[tuple[str, str, list[str]]]:
    by_operator = statement.get("Condition", {}).items()
    return [(key, op, as_list(values)) for op, keys in by_operator for key, values in keys.items()]


def _applies(statement: Statement, action: str, resource: str, context: dict[str, str]) -> bool:
    def matches(text: str, patterns: Any) -> bool:
        return any(fnmatchcase(text, each) for each in as_list(patterns))

    def holds(key: str, operator: str, values: list[str]) -> bool:
        parts: Any = _OPERATOR.fullmatch(operator)
        _require(parts, f"The sandbox's simulator has no operator {operator}.")
        if (fact := context.get(key.lower())) is None:
            return bool(parts["not"] or parts["optional"])
        return matches(fact, values) != bool(parts["not"])

    is_listed = matches(resource, statement.get("Resource") or statement["NotResource"])
    is_covered = covers([statement], action) and is_listed == ("Resource" in statement)
    return is_covered and all(holds(*each) for each in _conditions(statement))
