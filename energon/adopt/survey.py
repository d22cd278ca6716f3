"""The live cluster and its neighbours, as AWS describes them. Everything here only reads."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from typing import Any

from energon.automation.errors import StackRefused
from energon.config.foundation.tags import STACK_TAG
from energon.config.framework.problems import listed
from energon.direct.aws import SDK_ERRORS, Clients, tolerating
from energon.direct.kubernetes import (
    KubernetesApi,
    KubernetesError,
    kubeconfig_of,
)

Json = dict[str, Any]

# For each kind: the operation that lists it, its list, and the operation and argument for one.
_MEMBERS = {
    "nodegroup": ("list_nodegroups", "nodegroups", "describe_nodegroup", "nodegroupName"),
    "addon": ("list_addons", "addons", "describe_addon", "addonName"),
    "fargateProfile": (
        "list_fargate_profiles",
        "fargateProfileNames",
        "describe_fargate_profile",
        "fargateProfileName",
    ),
    "association": (
        "list_pod_identity_associations",
        "associations[].associationId",
        "describe_pod_identity_association",
        "associationId",
    ),
    "accessEntry": (
        "list_access_entries",
        "accessEntries",
        "describe_access_entry",
        "principalArn",
    ),
}


class LiveCluster:
    def __init__(self, aws: Clients, view: Json) -> None:
        self.aws, self.view, self.name = aws, view, view["name"]
        self.members = cache(self._members)

    @property
    def authentication_mode(self) -> str:
        return self.view.get("accessConfig", {}).get("authenticationMode", "CONFIG_MAP")

    def _members(self, kind: str) -> list[Json]:
        if kind == "accessEntry" and self.authentication_mode == "CONFIG_MAP":
            return []
        listing, path, describing, argument = _MEMBERS[kind]
        describe = getattr(self.aws.client("eks"), describing)
        names = self.aws.listed("eks", listing, path, clusterName=self.name)
        return [describe(clusterName=self.name, **{argument: n})[kind] for n in sorted(names)]


class Survey(LiveCluster):
    def __init__(self, settings: Json, region: str, name: str, role_arn: str | None) -> None:
        """`settings` are the AWS provider's, and `role_arn` is the role for Kubernetes, if any."""
        aws = Clients(settings, region)
        names = aws.listed("eks", "list_clusters", "clusters")
        if name not in names:
            there = f"It has {listed(sorted(names), 10)}." if names else "It has none."
            raise StackRefused(
                f"The account {aws.account_id()} has no EKS cluster {name} in {region}. {there} To "
                "look elsewhere, set aws:region or aws:profile in the stack file."
            )
        super().__init__(aws, aws.client("eks").describe_cluster(name=name)["cluster"])
        self._check()
        self.region = region
        _, self.partition, _, _, self.account_id, _ = self.view["arn"].split(":")
        self.network: Json = self.view["resourcesVpcConfig"]
        self.role_arn = role_arn
        self.unread_regions: list[str] = []
        self._left_alone: list[tuple[str, str]] = []

    def _check(self) -> None:
        name, view = self.name, self.view
        if owner := view.get("tags", {}).get(STACK_TAG):
            raise StackRefused(f"{name} already belongs to Energon's stack {owner}.")
        if view["status"] != "ACTIVE":
            raise StackRefused(f"{name} is {view['status']}. Adopt it once it is ACTIVE.")
        if view.get("outpostConfig") or view.get("connectorConfig"):
            raise StackRefused(f"{name} runs outside an AWS region, which Energon cannot express.")

    @cached_property
    def kubeconfig(self) -> str:
        return kubeconfig_of(self.view, self.region, self.role_arn)

    @cached_property
    def _kubernetes(self) -> KubernetesApi:
        return KubernetesApi(self.kubeconfig)

    def objects(self, path: str) -> list[Json]:
        """Empty if the cluster lacks that kind. Raises `KubernetesError`."""
        return (self._kubernetes.get(path) or {}).get("items", [])

    @cached_property
    def kubernetes_obstacle(self) -> str | None:
        """Why the cluster's objects cannot be read, if they cannot."""
        try:
            self.objects("/api/v1/namespaces/kube-system/secrets?limit=1")
        except KubernetesError as error:
            return str(error)
        return None

    @cached_property
    def scaling_groups(self) -> list[Json]:
        return self.aws.listed("autoscaling", "describe_auto_scaling_groups", "AutoScalingGroups")

    def is_ours(self, tags: list[Json] | None) -> bool:
        """Whether an instance or an Auto Scaling group belongs to this cluster."""
        pairs = {each["Key"]: each.get("Value") for each in tags or []}
        by_name = self.name in (pairs.get("eks:cluster-name"), pairs.get("eks:eks-cluster-name"))
        return by_name or f"kubernetes.io/cluster/{self.name}" in pairs

    def words_beside_the_name(self, text: str) -> set[str] | None:
        """The other words of a text that has the cluster's name as a word, or else None."""
        rest, count = re.subn(rf"(?<![A-Za-z0-9]){re.escape(self.name)}(?![A-Za-z0-9])", " ", text)
        return set(re.findall("[a-z0-9]+", rest.lower())) if count else None

    @cached_property
    def security_groups(self) -> dict[str, Json]:
        """Those of the cluster's VPC, by ID."""
        in_vpc = [{"Name": "vpc-id", "Values": [self.network["vpcId"]]}]
        every = self.aws.listed("ec2", "describe_security_groups", "SecurityGroups", Filters=in_vpc)
        return {each["GroupId"]: each for each in every}

    @cached_property
    def instances(self) -> list[Json]:
        every = self.aws.listed("ec2", "describe_instances", "Reservations[].Instances[]")
        return [each for each in every if each["State"]["Name"] != "terminated"]

    def count_as_outside(self, who: str, settings: Any) -> None:
        """For a part of this cluster that the stack does not take, and so cannot keep working."""
        self._left_alone.append((who, json.dumps(settings, default=str)))

    def other_user_of(self, identifier: str) -> str | None:
        """Another cluster, group or instance that has this ARN or ID among its settings."""
        quoted, users = json.dumps(identifier), (*self._left_alone, *self._neighbours)
        return next((who for who, settings in users if quoted in settings), None)

    @cached_property
    def _neighbours(self) -> list[tuple[str, str]]:
        """A role is global, so this reads the clusters of every region."""
        regions = {
            each["RegionName"] for each in self.aws.client("ec2").describe_regions()["Regions"]
        }
        with ThreadPoolExecutor(8) as pool:
            by_region = pool.map(self._clusters_in, sorted({*regions, self.region}))
            found = [cluster for clusters in by_region for cluster in clusters]
        found += [
            (f"the Auto Scaling group {each['AutoScalingGroupName']}", each)
            for each in self.scaling_groups
            if not self.is_ours(each.get("Tags"))
        ]
        found += [
            (f"the instance {each['InstanceId']}", each)
            for each in self.instances
            if not self.is_ours(each.get("Tags"))
        ]
        return [(who, json.dumps(settings, default=str)) for who, settings in found]

    def _clusters_in(self, region: str) -> list[tuple[str, Any]]:
        is_home = region == self.region
        aws = self.aws if is_home else self.aws.briefly_in(region)
        try:
            names = aws.listed("eks", "list_clusters", "clusters")
        except SDK_ERRORS:
            if is_home:
                raise
            # Many organisations deny, or cannot reach, the regions that they do not use.
            self.unread_regions.append(region)
            return []
        found = []
        for name in (each for each in names if (each, region) != (self.name, self.region)):
            with tolerating("ResourceNotFoundException"):
                other = LiveCluster(aws, aws.client("eks").describe_cluster(name=name)["cluster"])
                members = [*map(other.members, _MEMBERS)] if "endpoint" in other.view else []
                found.append((f"the cluster {name}", [other.view, members]))
        return found
