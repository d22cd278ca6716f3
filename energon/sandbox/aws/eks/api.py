"""Routes each EKS operation to the function of the same name."""

from collections import ChainMap
from collections.abc import Iterator
from threading import Condition
from typing import Any

from botocore import xform_name
from werkzeug import Request

from energon.offline.account import Account, Insight
from energon.sandbox.aws.backends import Backends
from energon.sandbox.aws.eks import (
    access,
    addons,
    capabilities,
    cluster_updates,
    clusters,
    fargate,
    identity_providers,
    insights,
    nodegroups,
    offerings,
    pod_identity,
    tags,
)
from energon.sandbox.aws.eks.control_planes import ControlPlanes
from energon.sandbox.aws.eks.refusals import invalid, require
from energon.sandbox.aws.eks.state import Eks, Json
from energon.sandbox.aws.eks.work import Work
from energon.sandbox.aws.errors import AwsError
from energon.sandbox.aws.shapes import read_request

_CLUSTER_TOPICS = (access, cluster_updates, clusters, identity_providers, insights, offerings, tags)
_WORKLOAD_TOPICS = (addons, capabilities, fargate, nodegroups, pod_identity)
_HANDLERS = ChainMap(*map(vars, _CLUSTER_TOPICS + _WORKLOAD_TOPICS))


class EksApi:
    def __init__(
        self, account: Account, planes: ControlPlanes, lock: Condition, work_seconds: float
    ) -> None:
        self._account, self._planes = account, planes
        self._work = Work(lock, work_seconds)
        self._regions: dict[str, Eks] = {}
        for existing in account.clusters:
            clusters.seed_cluster(self._region(account.region), existing)
            self.set_insights(account.region, existing.name, existing.insights)

    def answer(self, region: str, operation: Any, path: dict[str, str], incoming: Request) -> Json:
        handler = _HANDLERS.get(xform_name(operation.name))
        if handler is None:
            raise AwsError("SandboxError", f"The sandbox's EKS has no {operation.name}.")
        try:
            request = read_request(operation, path, incoming)
        except AwsError as error:  # EKS has its own code for a malformed request.
            raise invalid(error.message) from None
        tags.check_tags(request.get("tags", {}))
        self._work.finish_unpolled()
        return _page(handler(self._region(region), request), request)

    def token(self, region: str, cluster_name: str, role_arn: str | None) -> str:
        """As on AWS, anyone gets a token. The cluster then refuses a token that has no access."""
        cluster = self._region(region).clusters.get(cluster_name)
        principal = role_arn or self._account.caller_arn
        return (cluster and access.log_in(cluster, principal)) or "k8s-aws-v1.no-access"

    def set_insights(self, region: str, cluster_name: str, given: list[Insight]) -> None:
        self._region(region).cluster(cluster_name).insights = given

    def set_status(self, arn: str, status: str) -> None:
        for cluster in self._region(arn.split(":")[3]).clusters.values():
            if view := cluster.resources().get(arn):
                view["status"] = status

    def regions(self) -> list[Eks]:
        return list(self._regions.values())

    def arns(self) -> Iterator[str]:
        self._work.finish_unpolled()
        for eks in self._regions.values():
            for cluster in eks.clusters.values():
                yield from cluster.resources()

    def _region(self, name: str) -> Eks:
        aws = Backends(self._account.id, name)
        return self._regions.setdefault(name, Eks(self._account, aws, self._planes, self._work))


def _page(result: Json, request: Json) -> Json:
    if not request.keys() & {"maxResults", "nextToken"}:
        return result
    token = request.get("nextToken") or "0"
    require(token.isdecimal(), "nextToken is not one that EKS gave.")
    member = next(name for name, value in result.items() if isinstance(value, list))
    end = int(token) + request.get("maxResults", 100)
    more = {"nextToken": str(end)} if end < len(result[member]) else {}
    return result | {member: result[member][int(token) : end]} | more
