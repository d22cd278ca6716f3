"""The platform's pods that are Pending, crashing or not ready."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from energon.automation.checkup.after.live import (
    NO_CONTROLLERS,
    Json,
    Live,
    conditions_of,
    is_recent,
    is_starting,
)
from energon.automation.checkup.report import Finding, NotRun, Passed, Results
from energon.config.framework.problems import listed
from energon.config.platform.addon_kinds import ADDON_KINDS
from energon.config.platform.gitops import releases
from energon.masking import at
from energon.resource_types import ADDON, HELM_RELEASE, PART_PREFIX

_NO_IMAGE = ("ErrImagePull", "ImagePullBackOff", "InvalidImageName")
_NO_CONTAINER = ("CreateContainerConfigError", "CreateContainerError", "RunContainerError")
_REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
_NODE_TERM = ("spec", "affinity", "nodeAffinity", _REQUIRED, "nodeSelectorTerms", 0)


class _Trouble(NamedTuple):
    state: str
    cause: str
    fix: str


def check_pods(live: Live) -> Results:
    pods = [pod for pod in _platform_pods(live) if _should_run(live, pod)]
    if not pods and live.is_inert:
        yield NO_CONTROLLERS
        return
    unready = [pod for pod in pods if at(conditions_of(pod), "Ready", "status") != "True"]
    by_workload: dict[tuple[str, str], list[Json]] = defaultdict(list)
    for pod in sorted(unready, key=lambda pod: pod["metadata"]["creationTimestamp"]):
        metadata = pod["metadata"]
        workload = metadata.get("generateName") or metadata["name"]
        by_workload[metadata["namespace"], workload].append(pod)
    for (namespace, _), members in by_workload.items():
        troubles = (_trouble(live, pod) for pod in members)
        if trouble := next(filter(None, troubles), None):
            names = listed((f"{namespace}/{pod['metadata']['name']}" for pod in members), 3)
            yield Finding(f"These pods {trouble.state}: {names}.", trouble.cause, trouble.fix)
        else:
            reason = f"The pod {namespace}/{members[0]['metadata']['name']} is still starting."
            yield NotRun(reason, is_too_early=True)
    yield Passed(f"{len(pods) - len(unready)} of {len(pods)} pods are ready")


def _platform_pods(live: Live) -> Iterator[Json]:
    """A release of the user's may share its namespace with other workloads."""
    whole, labelled = {"kube-system"}, set()
    for addon in live.cluster.of_type(ADDON):
        kind = ADDON_KINDS.get(addon.inputs["addonName"])
        chosen = at(addon.outputs, "namespaceConfig", "namespace")
        whole.add(chosen or (kind.namespace if kind else "kube-system"))
    for release in live.cluster.of_type(HELM_RELEASE):
        if release.is_in(PART_PREFIX + releases.KIND):
            labelled.add((release.inputs["namespace"], release.inputs["name"]))
        else:
            whole.add(release.inputs["namespace"])
    for namespace in sorted(whole):
        yield from live.kubernetes.listed(f"/api/v1/namespaces/{namespace}/pods")
    for namespace, name in sorted(each for each in labelled if each[0] not in whole):
        path = f"/api/v1/namespaces/{namespace}/pods"
        yield from live.kubernetes.listed(path, labelSelector=f"app.kubernetes.io/instance={name}")


def _should_run(live: Live, pod: Json) -> bool:
    """A pod that has ended is a finished Job's, or has a successor."""
    has_ended = pod["status"].get("phase") in ("Succeeded", "Failed")
    daemons_node = at(pod, *_NODE_TERM, "matchFields", 0, "values", 0) or ""
    # A DaemonSet that tolerates every taint gets a pod for each Fargate node, where it never runs.
    is_idle = daemons_node.startswith("fargate-") or daemons_node in live.stopped_nodes
    return not (has_ended or is_idle or "deletionTimestamp" in pod["metadata"])


def _trouble(live: Live, pod: Json) -> _Trouble | None:
    """None while it is too early to tell. A container's own output may hold secrets."""
    status, metadata, conditions = pod["status"], pod["metadata"], conditions_of(pod)
    target = f"--namespace {metadata['namespace']} {metadata['name']}"
    for container in (
        *status.get("initContainerStatuses", []),
        *status.get("containerStatuses", []),
    ):
        name, waiting = container["name"], at(container, "state", "waiting") or {}
        ended = at(container, "lastState", "terminated") or {}
        is_looping = waiting.get("reason") == "CrashLoopBackOff" or is_recent(
            ended.get("finishedAt")
        )
        if waiting.get("reason") in _NO_IMAGE:
            return _Trouble(
                f"cannot pull the image {live.quoted(container['image']).rstrip('.')}",
                live.quoted(waiting.get("message")),
                "Check that the image exists and that the nodes reach its registry. With "
                "image_registry, copy the image to that mirror.",
            )
        if waiting.get("reason") in _NO_CONTAINER:
            fix = "Create what the message names, or correct the chart's values."
            return _Trouble("cannot start", live.quoted(waiting.get("message")), fix)
        if ended and is_looping and container["restartCount"] > 1 and not container["ready"]:
            cause = f"The container {name} has ended {container['restartCount']} times, last"
            if ended.get("reason") == "OOMKilled":
                fix = "Raise its memory limit in the values of its chart or add-on."
                return _Trouble("keep crashing", f"{cause} because it ran out of memory.", fix)
            fix = f"Read its log with `kubectl logs --previous {target} --container {name}`."
            return _Trouble("keep crashing", f"{cause} with status {ended['exitCode']}.", fix)
    if is_starting(pod) or is_recent(at(conditions, "Ready", "lastTransitionTime")):
        return None
    if at(conditions, "PodScheduled", "status") == "False":
        return _Trouble(
            "fit on no node",
            live.quoted(conditions["PodScheduled"].get("message")),
            "Add nodes or use larger ones. If the message names a taint or a selector, check the "
            "groups' taints and labels.",
        )
    state = "are stuck in Pending" if status.get("phase") == "Pending" else "are not ready"
    return _Trouble(state, last_warning(live, pod), f"Run `kubectl describe pod {target}`.")


def last_warning(live: Live, target: Json) -> str:
    """The message of the newest warning event about an object."""
    metadata = target["metadata"]
    events = live.kubernetes.listed(
        f"/api/v1/namespaces/{metadata['namespace']}/events",
        fieldSelector=f"type=Warning,involvedObject.uid={metadata['uid']}",
    )
    events.sort(key=lambda each: each.get("lastTimestamp") or each["metadata"]["creationTimestamp"])
    return (
        live.quoted(events[-1].get("message")) if events else "Kubernetes has no warning about it."
    )
