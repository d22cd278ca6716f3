"""The checks of `energon doctor`, in their order."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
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


def doctor(stack: str | auto.Stack, folder: Path | None = None) -> DoctorReport:
    """Checks what the stack's next update needs, and whether its clusters work. It only reads."""
    facts = StackFacts(open_stack(stack, folder) if isinstance(stack, str) else stack)

    def both_halves() -> Results:
        yield from _before(Update(facts))
        yield from _after(facts)

    return DoctorReport.of(facts.stack.name, both_halves())


def verify(
    stack: auto.Stack, seconds: float, stop: Event, say: Callable[[str], None]
) -> DoctorReport:
    """Checks the stack's clusters until nothing is wrong or still starting, or the time is up."""
    facts, deadline = StackFacts(stack), time.monotonic() + seconds
    while True:
        report = DoctorReport.of(stack.name, _after(facts))
        waiting = [each.problem for each in report.findings]
        waiting += [each.reason for each in report.not_run if each.is_too_early]
        if not waiting or (left := deadline - time.monotonic()) <= 0:
            return report
        say(f"checking again for up to {left:.0f} s: {waiting[0]}")
        if stop.wait(min(_PAUSE_SECONDS, left)):
            return report


def _before(update: Update) -> Results:
    if update.failure:
        fix = "Mend what the message names. The other findings may show its cause."
        yield Finding("The preview fails, so an update would too.", update.failure, fix, "preview")
    else:
        yield Passed("an update can start", "preview")
    for settings, region, accounts, steps in update.by_provider():
        signed_in = sign_in(settings, region, accounts)
        if isinstance(signed_in, Finding):
            yield replace(signed_in, check="credentials")
            yield from _skipped(_OF_EACH_ACCOUNT, "It needs AWS credentials.")
        else:
            target = Target(update, *signed_in, region, steps)
            yield Passed(target.caller, "credentials")
            yield from _run(_OF_EACH_ACCOUNT, target)
    yield from _run(_OF_THE_UPDATE, update)


def _after(facts: StackFacts) -> Results:
    if not facts.clusters:
        yield from _skipped([*_IN_AWS, *_IN_KUBERNETES], "The stack has no cluster yet.")
    for cluster in facts.clusters:
        yield from _of_cluster(facts, cluster)


def _of_cluster(facts: StackFacts, cluster: Cluster) -> Results:
    name = cluster.name
    signed_in = sign_in(cluster.provider.inputs, cluster.region, [cluster.account_id])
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
            yield replace(each, check=name, cluster=each.cluster or cluster)


def _skipped(checks: Checks | Sequence[str], reason: str, cluster: str = "") -> Results:
    return (NotRun(reason, check=name, cluster=cluster) for name in checks)
