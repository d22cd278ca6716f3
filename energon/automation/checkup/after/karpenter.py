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
from energon.config.foundation.tags import POOL_TAG
from energon.config.platform.controllers import KARPENTER
from energon.masking import at

# For each kind: its group and version, and its plural.
_KINDS = {
    "EC2NodeClass": ("karpenter.k8s.aws/v1", "ec2nodeclasses"),
    "NodeClass": ("eks.amazonaws.com/v1", "nodeclasses"),
    "NodePool": ("karpenter.sh/v1", "nodepools"),
}
_CLAIMS = "/apis/karpenter.sh/v1/nodeclaims"
# The condition that is False says what to mend.
_FIXES = {
    "AMIsReady": "The image is gone or is no longer shared. Change image_revision to choose anew.",
    "SubnetsReady": "The pool's subnets are gone. Correct its subnet_ids.",
    "SecurityGroupsReady": RESTORE,
    "InstanceProfileReady": RESTORE,
    "CapacityReservationsReady": "Correct the pool's capacity reservations.",
    "PlacementGroupReady": "Correct the pool's placement group.",
    "ValidationSucceeded": "If a call was not authorised, look for a permissions boundary or a "
    "service control policy that limits Karpenter's role.",
    "NodeClassReady": "Mend the pool's node class first.",
    "NodeRegistrationHealthy": "The pool's instances do not join. While one is running, the check "
    "`nodes` gives the likely cause.",
}


def check_karpenter(live: Live) -> Results:
    sound, claims = [], live.kubernetes.listed(_CLAIMS)
    joining = {
        _pool_of(c) for c in claims if at(conditions_of(c), "Registered", "status") != "True"
    }
    for kind, (version, plural) in _KINDS.items():
        objects = live.kubernetes.listed(f"/apis/{version}/{plural}")
        found = {each["metadata"]["name"]: each for each in objects}
        for name in (each["name"] for each in live.declared(f"kubernetes:{version}:{kind}")):
            if name not in found:
                cause = "The stack has it, but the cluster does not."
                yield Finding(f"The {kind} {name} is gone.", cause, RESTORE)
        for name, each in found.items():
            results = [NO_CONTROLLERS] if live.is_inert else [*_judge(live, kind, each, joining)]
            sound += [f"{kind} {name}"] * (not results)
            yield from results
    yield from map(Passed, sound)
    for claim in claims:
        launched = conditions_of(claim).get("Launched", {})
        is_untried = launched.get("reason", "AwaitingReconciliation") == "AwaitingReconciliation"
        if launched.get("status") != "True" and not is_untried:
            fix = f"Widen the pool's requirements, or raise the quota that is named. {_log(live)}"
            problem = f"Karpenter cannot launch an instance for the pool {_pool_of(claim)}."
            yield Finding(problem, live.quoted(launched.get("message")), fix)


def _pool_of(claim: Json) -> str:
    return at(claim, "metadata", "labels", POOL_TAG)


def _judge(live: Live, kind: str, target: Json, joining: set[str]) -> Results:
    """`joining` are the pools that have a claim with no Node yet."""
    title, conditions = f"{kind} {target['metadata']['name']}", conditions_of(target)
    failed = [name for name, each in conditions.items() if each["status"] == "False"]
    # Ready only repeats the others, and a failed validation may follow from any of them.
    failed.sort(key=lambda name: (name == "Ready", name == "ValidationSucceeded"))
    ready = conditions.get("Ready", {})
    if failed == ["NodeRegistrationHealthy"] and target["metadata"]["name"] not in joining:
        # The condition stays False until later launches succeed, which may take weeks.
        yield NotRun(f"Instances of the {title} failed to join earlier. None is trying now.")
    elif failed:
        cause = f"{failed[0]} is False: {live.quoted(conditions[failed[0]].get('message'))}"
        state = "is not Ready" if ready.get("status") != "True" else "does not work"
        yield Finding(f"The {title} {state}.", cause, _FIXES.get(failed[0], _log(live)))
    elif ready.get("status") != "True" and is_starting(target):
        yield NotRun(f"The {title} is still new.", is_too_early=True)
    elif ready.get("status") != "True":
        cause = "Karpenter has not finished judging it, so it is not running or cannot call AWS."
        yield Finding(f"The {title} is not Ready.", cause, _log(live))


def _log(live: Live) -> str:
    if not (release := live.release_of(KARPENTER)):  # Auto Mode's Karpenter runs inside EKS.
        return "Read its events with `kubectl events --all-namespaces --types Warning`."
    pods = f"--namespace {release['namespace']} --selector app.kubernetes.io/name=karpenter"
    return f"Read Karpenter's log with `kubectl logs {pods} --tail 200`."
