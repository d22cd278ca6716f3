"""Waits for a release's pods, and says why if they will never start.

Helm's own `--wait` would not do: it passes a Deployment with some replicas still pending, waits
for load balancers that nothing here creates, and gives no reason when it times out.
"""

import re
import time
from collections.abc import Iterator

from energon.sandbox.charts import records
from energon.sandbox.errors import ProviderError
from energon.sandbox.kube.api import Object, root_of
from energon.sandbox.kube.cluster import Cluster
from energon.sandbox.kube.pods import why_unschedulable

_QUIET_SECONDS = 8
"""If no pod in the cluster comes, goes or gets a node for this long, a waiting pod is stuck."""
_WORKLOADS = ("Deployment", "StatefulSet", "DaemonSet")
_OTHER_KINDS = {"Job": "batch/v1", "Pod": "v1", "Event": "v1"}


class Progress:
    def __init__(self, cluster: Cluster, namespace: str, name: str) -> None:
        self._cluster, self._namespace, self._name = cluster, namespace, name
        self._placed: object = None
        self._changed = time.monotonic()

    def wait(self, timeout: float) -> None:
        deadline = time.monotonic() + timeout
        while late := [each for each in self._own(*_WORKLOADS) if not _is_rolled_out(each)]:
            if time.monotonic() > deadline:
                names = ", ".join(map(_title, late))
                raise ProviderError(f"These were not ready after {timeout} seconds: {names}.")
            self.check()
            self._cluster.cancelled.wait(1)

    def check(self) -> None:
        """Raises if the update is cancelled, or if one of the release's pods is stuck."""
        if self._cluster.cancelled.is_set():
            raise ProviderError("resource operation was cancelled")
        pods = self._list("Pod")
        placed = {pod["metadata"]["uid"]: pod["spec"].get("nodeName") for pod in pods}
        if placed != self._placed:
            self._placed, self._changed = placed, time.monotonic()
        elif time.monotonic() - self._changed > _QUIET_SECONDS:
            self._changed = time.monotonic()
            if obstacles := dict(self._obstacles(pods)):
                raise ProviderError("\n".join(obstacles.values()))

    def _obstacles(self, pods: list[Object]) -> Iterator[tuple[str, str]]:
        """Each stuck workload's title, with the reason."""
        own = {each["metadata"]["uid"]: each for each in self._own(*_WORKLOADS, "Job", "Pod")}
        for replicas in self._list("ReplicaSet"):
            if owner := own.get(_owner(replicas)):
                own[replicas["metadata"]["uid"]] = owner
        # An event outlives its cause, so it counts only while the workload still lacks pods.
        for event in self._list("Event", "reason=FailedCreate"):
            workload = own.get(event["involvedObject"].get("uid"))
            if workload and _lacks_pods(workload):
                title = _title(workload)
                yield title, f"Kubernetes refuses the pods of {title}: {event['message']}"
        for pod in pods:
            workload = own.get(_owner(pod)) or own.get(pod["metadata"]["uid"])
            if workload and (reason := why_unschedulable(pod)):
                title, verdict = _title(workload), re.split(" no new claims| preemption:", reason)
                yield title, f"No node can run a pod of {title}{_requests(pod)}: {verdict[0]}"

    def _own(self, *kinds: str) -> list[Object]:
        """The release's objects. Helm does not annotate hooks, but its record names them."""
        mark = records.owner_marks(self._namespace, self._name)
        record = "Job" in kinds and records.newest(self._cluster.api, self._namespace, self._name)
        hooks = {(hook["kind"], hook["name"]) for hook in (record or {}).get("hooks") or []}
        return [
            each | {"kind": kind}
            for kind in kinds
            for each in self._list(kind)
            if mark.items() <= each["metadata"].get("annotations", {}).items()
            or (kind, each["metadata"]["name"]) in hooks
        ]

    def _list(self, kind: str, selector: str = "") -> list[Object]:
        path = f"{root_of(_OTHER_KINDS.get(kind, 'apps/v1'))}/{kind.lower()}s"
        return self._cluster.api.request("GET", path, fieldSelector=selector)["items"]


def _is_rolled_out(workload: Object) -> bool:
    spec, status = workload["spec"], workload.get("status", {})
    if status.get("observedGeneration") != workload["metadata"]["generation"]:
        return False
    if workload["kind"] == "DaemonSet":
        wanted, counts = status["desiredNumberScheduled"], ["numberReady", "updatedNumberScheduled"]
    else:
        wanted, counts = spec["replicas"], ["replicas", "readyReplicas", "updatedReplicas"]
    strategy = spec.get("updateStrategy", {})
    if strategy.get("type") == "OnDelete" or strategy.get("rollingUpdate", {}).get("partition"):
        counts.pop()  # Its pods are updated by hand.
    return bool(spec.get("paused")) or all(status.get(count, 0) == wanted for count in counts)


def _lacks_pods(workload: Object) -> bool:
    if workload["kind"] in _WORKLOADS:
        return not _is_rolled_out(workload)
    return not workload["status"].keys() & {"active", "succeeded"}


def _owner(target: Object) -> str:
    return next((owner["uid"] for owner in target["metadata"].get("ownerReferences", [])), "")


def _title(workload: Object) -> str:
    return f"the {workload['kind']} {workload['metadata']['name']}"


def _requests(pod: Object) -> str:
    asked = [
        f"{amount} {resource}"
        for container in pod["spec"]["containers"]
        for resource, amount in container.get("resources", {}).get("requests", {}).items()
    ]
    return f", which requests {', '.join(asked)}" if asked else ""
