"""The checks of `energon doctor`, in their order."""

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from threading import Event
from typing import Any

from pulumi import automation as auto

from energon.automation.checkup.after import (
    argocd_address,
    argocd_applications,
    health,
    karpenter,
    launches,
    nodes,
    pods,
)
from energon.automation.checkup.after.endpoint import check_endpoint
from energon.automation.checkup.after.live import Live
from energon.automation.checkup.before import aws_cli, charts, issuers, new_endpoint, quotas, rights
from energon.automation.checkup.before.update import Target, Update
from energon.automation.checkup.calls import attempted, sign_in
from energon.automation.checkup.report import DoctorReport, Finding, NotRun, Passed, Results
from energon.automation.checkup.stack import StackFacts
from energon.automation.clusters import Cluster
from energon.automation.stacks import open_stack
from energon.masking import is_masked

Checks = Mapping[str, Callable[[Any], Results]]

_OF_THE_UPDATE: Checks = {"charts": charts.check_charts, "okta": issuers.check_issuers}
_OF_EACH_ACCOUNT: Checks = {
    "aws_cli": aws_cli.check_aws_cli,
    "rights": rights.check_rights,
    "quotas": quotas.check_quotas,
    "endpoint": new_endpoint.check_new_endpoint,
}
_IN_AWS: Checks = {"eks": health.check_health, "launches": launches.check_launches}
_IN_KUBERNETES: Checks = {
    "nodes": nodes.check_nodes,
    "pods": pods.check_pods,
    "karpenter": karpenter.check_karpenter,
    "argocd_address": argocd_address.check_address,
    "argocd_applications": argocd_applications.check_applications,
}
_PAUSE_SECONDS = 20
_LATE_SECONDS = 60
"""More time for a finding that appears during the wait, which may be only a node that starts."""
_SIGN_IN = ("profile", "accessKey", "secretKey", "token", "assumeRoles")


def doctor(stack: str | auto.Stack, folder: Path | None = None) -> DoctorReport:
    """Checks what the stack's next update needs, and whether its clusters work. It only reads."""
    facts = StackFacts(open_stack(stack, folder) if isinstance(stack, str) else stack)
    return DoctorReport.of(facts.stack.name, chain(_before(Update(facts)), _after(facts)))


def verify(
    stack: auto.Stack, seconds: float, stop: Event, say: Callable[[str], None]
) -> DoctorReport:
    """Checks the stack's clusters until nothing is wrong or still starting, or the time is up."""
    facts, deadline = StackFacts(stack), time.monotonic() + seconds
    earlier: list[DoctorReport] = []
    while True:
        report = _round(facts)
        waiting = [each.problem for each in report.findings]
        waiting += [each.reason for each in report.not_run if each.is_too_early]
        # One sound round proves little, because controllers need a moment to act on an update.
        if not waiting and earlier and not earlier[-1].findings:
            return report
        is_late = bool(report.findings) and any(not each.findings for each in earlier)
        if (left := deadline + _LATE_SECONDS * is_late - time.monotonic()) <= 0:
            stuck = _stuck([*earlier, report], seconds) if seconds else []
            return replace(report, findings=[*report.findings, *stuck])
        say(f"checking again for up to {left:.0f} s" + "".join(f": {e}" for e in waiting[:1]))
        if stop.wait(min(_PAUSE_SECONDS, left)):
            return report
        earlier.append(report)


def _round(facts: StackFacts) -> DoctorReport:
    """A cluster whose API was not even tried must not pass for healthy."""
    report = DoctorReport.of(facts.stack.name, _after(facts))
    problem, fix = "The cluster could not be verified.", "Mend that, and run the command again."
    unseen = [
        Finding(problem, each.reason, fix, each.check, each.cluster)
        for each in report.not_run
        if each.check == "endpoint"
    ]
    return replace(report, findings=report.findings or unseen)


def _stuck(rounds: list[DoctorReport], seconds: float) -> list[Finding]:
    """What was starting for the whole wait. What began later is a busy cluster's usual churn."""
    watched = rounds[1:] if len(rounds) > 2 else rounds
    problem = f"Something did not finish starting within {seconds:.0f} s."
    fix = "Run `energon doctor STACK` in a few minutes for the cause, or raise --verify-wait."
    return [
        Finding(problem, each.reason, fix, each.check, each.cluster)
        for each in rounds[-1].not_run
        if each.is_too_early and all(each in report.not_run for report in watched)
    ]


def _before(update: Update) -> Results:
    if update.failure:
        fix = "Mend what the message names. The other findings may show its cause."
        yield Finding("The preview fails, so an update would too.", update.failure, fix, "preview")
    else:
        yield Passed("an update can start", "preview")
    for settings, region, accounts, steps in update.by_provider():
        if any(is_masked(each) for each in (region, *map(settings.get, _SIGN_IN))):
            reason = "The AWS provider's sign-in is secret or unknown until its first update."
            yield from _skipped(["credentials", *_OF_EACH_ACCOUNT], reason)
            continue
        signed_in = sign_in(update.facts, settings, region, accounts)
        if isinstance(signed_in, Finding):
            yield replace(signed_in, check="credentials")
            yield from _skipped(_OF_EACH_ACCOUNT, "It needs AWS credentials.")
        else:
            target = Target(update, *signed_in, region, steps)
            yield Passed(update.facts.hidden(target.caller), "credentials")
            yield from _run(_OF_EACH_ACCOUNT, target)
    yield from _run(_OF_THE_UPDATE, update)


def _after(facts: StackFacts) -> Results:
    if not facts.clusters:
        yield from _skipped([*_IN_AWS, *_IN_KUBERNETES], "The stack has no cluster yet.")
    for cluster in facts.clusters:
        yield from _of_cluster(facts, cluster)


def _of_cluster(facts: StackFacts, cluster: Cluster) -> Results:
    name = cluster.name
    signed_in = sign_in(facts, cluster.provider.inputs, cluster.region, [cluster.account_id])
    if isinstance(signed_in, Finding):
        yield replace(signed_in, check="credentials")
        yield from _skipped([*_IN_AWS, *_IN_KUBERNETES], "It needs AWS credentials.", name)
        return
    live = Live(facts, cluster, signed_in[0])
    yield from _run(_IN_AWS, live, name)
    reached = list(_run({"endpoint": check_endpoint}, live, name))
    yield from reached
    if any(isinstance(each, Passed) for each in reached):
        yield from _run(_IN_KUBERNETES, live, name)
    else:
        yield from _skipped(_IN_KUBERNETES, "It needs the Kubernetes API.", name)


def _run(checks: Checks, subject: object, cluster: str = "") -> Results:
    for name, check in checks.items():
        for each in attempted(check(subject)):
            yield replace(each, check=name, cluster=cluster)


def _skipped(checks: Iterable[str], reason: str, cluster: str = "") -> Results:
    return (NotRun(reason, check=name, cluster=cluster) for name in checks)
