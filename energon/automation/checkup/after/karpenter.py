"""Node classes and pools that are not Ready, of Karpenter or of Auto Mode."""

from energon.automation.checkup.after.health import RESTORE
from energon.automation.checkup.after.live import (
    NO_CONTROLLERS,
    Json,
    Live,
    conditions_of,
    is_starting,
)
from energon.automation.checkup.report import Finding, NotRun, Passed, Results

# For each kind: its group and version, and its plural.
_KINDS = {
    "EC2NodeClass": ("karpenter.k8s.aws/v1", "ec2nodeclasses"),
    "NodeClass": ("eks.amazonaws.com/v1", "nodeclasses"),
    "NodePool": ("karpenter.sh/v1", "nodepools"),
}
_CLAIMS = "/apis/karpenter.sh/v1/nodeclaims"
_LOG = "Read Karpenter's log with `kubectl logs --namespace kube-system deployment/karpenter`."
# The condition that is False says what to mend.
_FIXES = {
    "AMIsReady": "The image is gone or is no longer shared. Raise image_revision to choose anew.",
    "SubnetsReady": "The pool's subnets are gone. Correct its subnet_ids.",
    "SecurityGroupsReady": RESTORE,
    "InstanceProfileReady": RESTORE,
    "CapacityReservationsReady": "Correct the pool's capacity reservations.",
    "PlacementGroupReady": "Correct the pool's placement group.",
    "ValidationSucceeded": "If a call was not authorised, look for a permissions boundary or a "
    f"service control policy that limits Karpenter's role. {_LOG}",
    "NodeClassReady": "Mend the pool's node class first.",
    "NodeRegistrationHealthy": "The pool's instances do not join. While one is running, the check "
    "`nodes` gives the likely cause.",
}


def check_karpenter(live: Live) -> Results:
    sound = []
    for kind, (version, plural) in _KINDS.items():
        objects = live.kubernetes.listed(f"/apis/{version}/{plural}")
        found = {each["metadata"]["name"]: each for each in objects}
        for name in (each["name"] for each in live.declared(f"kubernetes:{version}:{kind}")):
            if name not in found:
                cause = "The stack has it, but the cluster does not."
                yield Finding(f"The {kind} {name} is gone.", cause, RESTORE)
        for name, each in found.items():
            results = [NO_CONTROLLERS] if live.is_inert else [*_judge(live, f"{kind} {name}", each)]
            sound += [f"{kind} {name}"] * (not results)
            yield from results
    yield from map(Passed, sound)
    for claim in live.kubernetes.listed(_CLAIMS):
        launched = conditions_of(claim).get("Launched", {})
        # Until a launch has been tried, the reason is AwaitingReconciliation.
        if launched.get("status", "True") != "True" and "Awaiting" not in launched.get(
            "reason", ""
        ):
            pool = claim["metadata"].get("labels", {}).get("karpenter.sh/nodepool")
            fix = f"Widen the pool's requirements, or raise the quota that is named. {_LOG}"
            problem = f"Karpenter cannot launch an instance for the pool {pool}."
            yield Finding(problem, live.quoted(launched.get("message")), fix)


def _judge(live: Live, title: str, target: Json) -> Results:
    conditions = conditions_of(target)
    failed = [name for name, each in conditions.items() if each["status"] == "False"]
    # Ready only repeats the others, and a failed validation may follow from any of them.
    failed.sort(key=lambda name: (name == "Ready", name == "ValidationSucceeded"))
    ready = conditions.get("Ready", {})
    if failed:
        cause = f"{failed[0]} is False: {live.quoted(conditions[failed[0]].get('message'))}"
        state = "is not Ready" if ready.get("status") != "True" else "does not work"
        yield Finding(f"The {title} {state}.", cause, _FIXES.get(failed[0], _LOG))
    elif ready.get("status") != "True" and is_starting(target):
        yield NotRun(f"The {title} is still new.", is_too_early=True)
    elif ready.get("status") != "True":
        cause = "Karpenter has not finished judging it, so it is not running or cannot call AWS."
        yield Finding(f"The {title} is not Ready.", cause, _LOG)
