"""The clusters of a stack, as its state describes them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from energon.automation.resources import Resource
from energon.config.foundation.tags import CLUSTER_TAG
from energon.resource_types import CLUSTER, COMPONENT, KUBERNETES_PROVIDER

# Tags that name a cluster, set by Energon, the CNI, the load balancer controller, and
# Karpenter or Auto Mode.
_NAMING_TAGS = (
    CLUSTER_TAG,
    "cluster.k8s.amazonaws.com/name",
    "elbv2.k8s.aws/cluster",
    "eks:eks-cluster-name",
)


def tags_by_key(tag_list: Iterable[Mapping[str, str]] | None) -> dict[str, str]:
    return {tag["Key"]: tag.get("Value", "") for tag in tag_list or []}


@dataclass(frozen=True)
class Cluster:
    name: str
    account_id: str
    region: str
    provider: Resource
    members: Sequence[Resource]
    """The component's descendants."""

    def of_type(self, type_: str) -> list[Resource]:
        return [each for each in self.members if each.type == type_]

    @property
    def endpoints(self) -> set[str]:
        """Unlike its ARN, the endpoint tells a cluster from a later one of the same name."""
        known = [each.outputs.get("endpoint") for each in self.of_type(CLUSTER)]
        known += [p.outputs.get("clusterIdentifier") for p in self.of_type(KUBERNETES_PROVIDER)]
        return set(filter(None, known))

    def owns(self, tag_list: Iterable[Mapping[str, str]] | None) -> bool:
        """Whether at least one tag names this cluster, and no tag names another cluster."""
        tags = tags_by_key(tag_list)
        owners = {tags[key] for key in _NAMING_TAGS if key in tags}
        for key, value in tags.items():
            prefix, _, name = key.rpartition("/")
            if (prefix, value) == ("kubernetes.io/cluster", "owned"):
                owners.add(name)
        return owners == {self.name}

    def inside(self, resources: Sequence[Resource]) -> set[str]:
        """The URNs of the Kubernetes resources in this cluster, whichever provider made them."""
        providers = {
            each.urn
            for each in resources
            if each.type == KUBERNETES_PROVIDER
            and any(endpoint in json.dumps(each.outputs) for endpoint in self.endpoints)
        }
        return {each.urn for each in resources if each.provider in providers}


def clusters_in(resources: Sequence[Resource]) -> list[Cluster]:
    by_urn = {each.urn: each for each in resources}
    families: dict[str, list[Resource]] = {}
    component_of: dict[Any, str] = {}
    for each in resources:
        if each.type == COMPONENT:
            component_of[each.urn] = each.urn
        elif component := component_of.get(each.entry.get("parent")):
            component_of[each.urn] = component
            families.setdefault(component, []).append(each)

    clusters = []
    for members in families.values():
        # A half-built or half-destroyed stack may lack the cluster. Then use another ARN and tag.
        for each in sorted(members, key=lambda each: each.type != CLUSTER):
            arn, tags = str(each.outputs.get("arn")).split(":"), each.outputs.get("tags")
            name = tags.get(CLUSTER_TAG) if isinstance(tags, dict) else None
            if each.type == CLUSTER:
                name = each.id
            if name and len(arn) > 5 and arn[3] and arn[4]:
                clusters.append(Cluster(name, arn[4], arn[3], by_urn[each.provider], members))
                break
    return clusters
