"""Whether the stack's Argo CD applications are synced and healthy."""

from datetime import timedelta

from energon.automation.checkup.after.health import RESTORE
from energon.automation.checkup.after.live import NO_CONTROLLERS, Json, Live, is_recent, is_starting
from energon.automation.checkup.report import Finding, NotRun, Passed, Result, Results
from energon.config.framework.problems import listed
from energon.masking import at
from energon.resource_types import APPLICATION

_TIME_TO_SYNC = timedelta(minutes=15)


def check_applications(live: Live) -> Results:
    for metadata in live.declared(APPLICATION):
        namespace, name = metadata["namespace"], metadata["name"]
        path = f"/apis/argoproj.io/v1alpha1/namespaces/{namespace}/applications/{name}"
        if (application := live.kubernetes.get(path)) is None:
            cause = "The stack has it, but the cluster does not."
            yield Finding(f"The application {name} is gone.", cause, RESTORE)
        else:
            yield NO_CONTROLLERS if live.is_inert else _judge(live, name, application)


def _judge(live: Live, name: str, application: Json) -> Result:
    status, title = application.get("status") or {}, f"The application {name}"
    health, sync = at(status, "health", "status"), at(status, "sync", "status")
    operation = status.get("operationState") or {}
    look = f"Run `argocd app get {name}`, and mend the cause in the application's repository."
    for condition in status.get("conditions") or []:
        if condition["type"].endswith("Error"):
            fix = look
            if condition["type"] in ("ComparisonError", "InvalidSpecError"):
                fix = (
                    f"Check its repository, path and revision in argocd_applications.{name}, and "
                    "the repository's login in argocd_repositories."
                )
            cause = live.quoted(condition.get("message"))
            return Finding(f"{title} has a {condition['type']}.", cause, fix)
    if operation.get("phase") in ("Failed", "Error") and sync != "Synced":
        return Finding(f"{title} failed to sync.", live.quoted(operation.get("message")), look)
    if health == "Degraded":
        return Finding(f"{title} is Degraded.", _culprits(live, status), look)
    is_manual = at(application, "spec", "syncPolicy", "automated") is None
    # Between the tries of a sync that keeps failing, the old objects are still Healthy.
    is_syncing = operation.get("phase") == "Running"
    if health in ("Healthy", "Suspended") and sync in ("Synced", "OutOfSync") and not is_syncing:
        return Passed(name)
    if is_manual and (health, sync) == ("Missing", "OutOfSync") and not is_syncing:
        return NotRun(f"{title} waits for someone to sync it.")
    changes = (at(status, "health", "lastTransitionTime"), operation.get("startedAt"))
    if is_starting(application) or any(is_recent(each, _TIME_TO_SYNC) for each in changes):
        return NotRun(f"{title} is still syncing.", is_too_early=True)
    if is_syncing:
        cause = live.quoted(operation.get("message"))
        return Finding(f"{title} has not finished its sync.", cause, look)
    if health is None or sync not in ("Synced", "OutOfSync"):
        cause = "Argo CD's application controller has not compared it with its repository."
        return Finding(f"{title} has no status.", cause, "See what the check `pods` says.")
    return Finding(f"{title} is still {health}.", _culprits(live, status), look)


def _culprits(live: Live, status: Json) -> str:
    """From version 3, Argo CD keeps its resources' health elsewhere, unless it is told not to."""
    unwell = [
        f"{each['kind']} {each['name']}"
        for each in status.get("resources") or []
        if at(each, "health", "status") not in (None, "Healthy")
    ]
    if unwell:
        return f"These are not healthy: {listed(unwell, 5)}."
    return live.quoted(at(status, "health", "message") or "One of its resources is not healthy")
