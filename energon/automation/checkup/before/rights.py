"""Asks IAM's policy simulator whether the deployer may make the update's calls."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from botocore.exceptions import ClientError

from energon.automation.checkup.before.update import NO_PLAN, Target
from energon.automation.checkup.report import Finding, NotRun, Passed, Results
from energon.automation.steps import Step
from energon.config.foundation.access import principal_of
from energon.config.framework.problems import listed
from energon.direct.aws import tolerating
from energon.masking import is_masked
from energon.resource_types import ROLE

_COLUMNS = {
    "create": ("read", "create"),
    "import": ("read",),
    "update": ("read", "update"),
    "replace": ("read", "create", "delete"),
    "delete": ("read", "delete"),
}
# The simulator lists each key that the policies use. The update's own calls carry none of these.
_ABSENT_KEYS = ("iam:awsservicename", "kms:viaservice", "kms:grantisforawsresource")
_READING = re.compile(":(Describe|Get|List)")
_FIXES = {
    "No policy of the deployer allows them.": (
        "Attach the policies docs/deployer-policy*.json of Energon's repository, or allow these "
        "actions in a policy of your own."
    ),
    "A policy of the deployer denies them.": "Remove the Deny, or deploy with another role.",
    "The deployer's permissions boundary does not allow them.": "Allow them in the boundary too.",
    "A service control policy of the organization does not allow them.": (
        "Ask the organization's administrators to allow them in this account and region."
    ),
}
_NO_ALLOW, _DENY, _BOUNDARY, _ORGANIZATION = _FIXES


@cache
def actions_table() -> dict[str, dict[str, str]]:
    return yaml.safe_load(Path(__file__).with_name("actions.yaml").read_bytes())


def actions_in(row: Mapping[str, str], *columns: str) -> list[str]:
    names = (name for column in columns for name in row.get(column, "").split())
    return [name if ":" in name else f"{row['service']}:{name}" for name in names]


def check_rights(target: Target) -> Results:
    if target.update.failure:
        yield NotRun(NO_PLAN)
        return
    principal = principal_of(target.caller)
    if not (":role/" in principal or ":user/" in principal):
        yield NotRun(f"IAM's policy simulator judges only roles and users, not {principal}.")
        return
    needed = _needed(target)
    if not needed:
        yield Passed("the update changes nothing in AWS")
        return
    if ":role/" in principal:
        # STS leaves the role's path out of its ARN.
        with tolerating("AccessDenied"):
            role = target.aws.client("iam").get_role(RoleName=principal.rpartition("/")[2])
            principal = role["Role"]["Arn"]

    refused: dict[str, list[str]] = defaultdict(list)
    unsure: list[str] = []
    for first in _for_any_resource(target, principal, sorted(needed)):
        action = first["EvalActionName"]
        if result := _refusal(target, principal, first, needed[action]):
            (unsure if _lacks_context(result) else refused[_cause(result)]).append(action)
    for cause, actions in refused.items():
        names = listed(actions, 200)
        # The simulator hides such a policy's conditions, which are usual for calls that write.
        if cause == _ORGANIZATION and not any(map(_READING.search, actions)):
            yield NotRun(
                f"A service control policy refuses {names}, unless the real calls meet a condition "
                "of it, such as a tag or IMDSv2. The simulator cannot tell."
            )
        else:
            who = target.update.facts.hidden(principal)
            problem = f"The update needs actions that {who} may not use: {names}."
            yield Finding(problem, cause, _FIXES[cause])
    if unsure:
        yield NotRun(f"Conditions that cannot be simulated decide {listed(unsure)}.")
    if not (refused or unsure):
        yield Passed(f"the {len(needed)} actions of the update are allowed")


def _needed(target: Target) -> dict[str, list[str]]:
    """Each action, with the ARNs of the first resource of each kind that needs it."""
    needed: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for step in target.steps:
        kind = f"{step.type.split(':')[1].partition('/')[0]}.{step.kind}"
        is_forgotten = step.action == "delete" and step.is_retained
        if (row := actions_table().get(kind)) and not is_forgotten:
            for action in actions_in(row, *_COLUMNS.get(step.action, ())):
                needed[action].setdefault(kind, [*_arns(target, step, row)])
    return {
        action: list(dict.fromkeys(arn for arns in by_kind.values() for arn in arns))
        for action, by_kind in needed.items()
    }


def _arns(target: Target, step: Step, row: Mapping[str, str]) -> Iterator[str]:
    _, partition, _, _, account, _ = target.caller.split(":", 5)
    service, inputs = row["service"], step.new or step.old
    scope = {"iam": f":{account}", "s3": ":"}.get(service, f"{target.region}:{account}")
    texts = {k: v for k, v in inputs.items() if isinstance(v, str) and not is_masked(v)}
    if "role" in texts:  # A policy names its role without the role's path.
        roles = (each.new or each.old for each in target.steps if each.type == ROLE)
        paths = {each.get("name"): each.get("path") for each in roles}
        texts["path"] = paths.get(texts["role"]) or "/"
    for resource in row.get("resources", "").split():
        filled = resource.format_map(defaultdict(lambda: "*", texts))
        yield f"arn:{partition}:{service}:{scope}:{filled}"


def _simulate(target: Target, principal: str, actions: list[str], *arns: str) -> list[Any]:
    facts = {
        "aws:RequestedRegion": target.region,
        "aws:PrincipalArn": principal,
        "aws:PrincipalAccount": principal.split(":")[4],
        "iam:PassedToService": "eks.amazonaws.com",
    }
    return target.aws.listed(
        "iam",
        "simulate_principal_policy",
        "EvaluationResults",
        PolicySourceArn=principal,
        ActionNames=actions,
        ContextEntries=[
            {"ContextKeyName": key, "ContextKeyValues": [value], "ContextKeyType": "string"}
            for key, value in facts.items()
        ],
        **({"ResourceArns": list(arns)} if arns else {}),
    )


def _for_any_resource(target: Target, principal: str, actions: list[str]) -> list[Any]:
    """The simulator refuses some mixes of actions, and AWS does not document which."""
    try:
        return _simulate(target, principal, actions)
    except ClientError as error:
        if error.response["Error"]["Code"] != "InvalidInput" or len(actions) == 1:
            raise
    halves = actions[: len(actions) // 2], actions[len(actions) // 2 :]
    return [each for half in halves for each in _for_any_resource(target, principal, half)]


def _refusal(target: Target, principal: str, first: Any, arns: list[str]) -> Any | None:
    """A policy may allow an action only on some resources, so a refusal for all is not final."""
    results = [first]
    for arn in arns:
        if results[-1]["EvalDecision"] == "allowed":
            break
        # The simulator refuses to mix kinds of resource, so each gets its own call.
        with tolerating("InvalidInput"):
            results += _simulate(target, principal, [first["EvalActionName"]], arn)
    return None if results[-1]["EvalDecision"] == "allowed" else results[-1]


def _parts(result: Any) -> list[Any]:
    return [result, *result.get("ResourceSpecificResults", [])]


def _lacks_context(result: Any) -> bool:
    prefixes = ("aws:", result["EvalActionName"].partition(":")[0] + ":")
    keys = {key.lower() for each in _parts(result) for key in each.get("MissingContextValues", [])}
    return any(key.startswith(prefixes) and key not in _ABSENT_KEYS for key in keys)


def _cause(result: Any) -> str:
    if result.get("OrganizationsDecisionDetail", {}).get("AllowedByOrganizations") is False:
        return _ORGANIZATION
    boundaries = (each.get("PermissionsBoundaryDecisionDetail", {}) for each in _parts(result))
    if any(each.get("AllowedByPermissionsBoundary") is False for each in boundaries):
        return _BOUNDARY
    return _DENY if result["EvalDecision"] == "explicitDeny" else _NO_ALLOW
