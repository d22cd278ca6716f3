"""A running cluster, as the checks read it from AWS and Kubernetes."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

from energon.automation.checkup.calls import in_sandbox
from energon.automation.checkup.report import NotRun
from energon.automation.checkup.stack import StackFacts
from energon.automation.clusters import Cluster, tags_by_key
from energon.config.platform.controllers import Controller
from energon.direct.aws import Clients, tolerating
from energon.direct.kubernetes import KubernetesApi, kubeconfig_of
from energon.resource_types import HELM_RELEASE, KUBERNETES_PROVIDER, PART_PREFIX

Json = Mapping[str, Any]

TIME_TO_START = timedelta(minutes=5)
"""Karpenter ends an instance that has not joined after 15 minutes, so this must be shorter."""
_STOPPED = "node.cloudprovider.kubernetes.io/shutdown"
NO_CONTROLLERS = NotRun("The sandbox runs no kubelet and no controller.")


class Live:
    def __init__(self, facts: StackFacts, cluster: Cluster, aws: Clients) -> None:
        self.facts, self.cluster, self.aws = facts, cluster, aws
        self.name, self.quoted = cluster.name, facts.quoted

    @cached_property
    def view(self) -> Json:
        """EKS's description of the cluster. Empty if EKS has no such cluster."""
        with tolerating("ResourceNotFoundException"):
            return self.aws.client("eks").describe_cluster(name=self.name)["cluster"]
        return {}

    @cached_property
    def kubernetes(self) -> KubernetesApi:
        for provider in self.cluster.of_type(KUBERNETES_PROVIDER):
            return KubernetesApi(provider.inputs["kubeconfig"])
        # A first update that could not reach the API has made no provider.
        role = self.facts.setting("kubeconfig_role_arn")
        return KubernetesApi(kubeconfig_of(self.view, self.cluster.region, role))

    @cached_property
    def nodes(self) -> list[Json]:
        return self.kubernetes.listed("/api/v1/nodes")

    @cached_property
    def stopped_nodes(self) -> set[str]:
        """A Node stays, and is not Ready, while its instance is stopped, as in a warm pool."""
        return {
            node["metadata"]["name"]
            for node in self.nodes
            if any(taint["key"] == _STOPPED for taint in node["spec"].get("taints", []))
        }

    @cached_property
    def is_inert(self) -> bool:
        """Whether nothing acts on the cluster's objects, so that a missing status is no fault."""
        return in_sandbox() and not any(node["spec"].get("providerID") for node in self.nodes)

    @property
    def member_filter(self) -> Json:
        """Matches the Auto Scaling groups and the instances of the cluster's nodes."""
        return {"Name": "tag-key", "Values": [f"kubernetes.io/cluster/{self.name}"]}

    def release_of(self, controller: Controller) -> Json:
        """The inputs of its Helm release, which keeps its name and namespace if it is adopted."""
        every = self.cluster.of_type(HELM_RELEASE)
        own = (each.inputs for each in every if each.is_in(PART_PREFIX + controller.kind))
        return next((each for each in own if each["chart"].endswith(controller.chart)), {})

    def declared(self, type_: str) -> list[Json]:
        """The metadata of the stack's Kubernetes objects of a type."""
        return [each.inputs["metadata"] for each in self.cluster.of_type(type_)]


def is_recent(moment: datetime | str | None, patience: timedelta | None = None) -> bool:
    moment = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    return moment is not None and datetime.now(UTC) - moment < (patience or TIME_TO_START)


def is_starting(target: Json) -> bool:
    return is_recent(target["metadata"]["creationTimestamp"])


def conditions_of(target: Json) -> dict[str, Json]:
    return {each["type"]: each for each in target.get("status", {}).get("conditions") or []}


def tags_of(described: Json) -> dict[str, str]:
    return tags_by_key(described.get("Tags"))
