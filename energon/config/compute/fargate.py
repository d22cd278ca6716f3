"""Fargate profiles."""

from fnmatch import fnmatchcase
from functools import cached_property
from typing import Annotated

from pydantic import Field

from energon.config.compute.group_settings import Policies
from energon.config.foundation import quotas
from energon.config.foundation.roles import rights_beside_own_role
from energon.config.foundation.tags import Tags
from energon.config.framework.deferred import RoleArn, SubnetIds
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, refuse
from energon.config.framework.types import Name, RoleName, Text, matching

OUR_PROFILES = "energon-"
FARGATE_POLICIES = ("AmazonEKSFargatePodExecutionRolePolicy",)

_Namespace = Annotated[
    Text, matching(r"[a-z0-9*?-]{1,63}", "must be a namespace, with * and ? allowed")
]
_Label = Annotated[
    Text, matching(r"[\w./*?-]{1,127}", "must be a label's key or value, with * and ? allowed")
]


class Selector(Model):
    namespace: _Namespace = Field(description="The pods' namespace. `*` and `?` are wildcards.")
    labels: Annotated[dict[_Label, _Label], Field(max_length=100)] = setting(
        {}, "The labels that a pod must have to match."
    )

    def matches(self, namespace: str) -> bool:
        return fnmatchcase(namespace, self.namespace)


class FargateProfile(Model):
    name: Name | None = setting(None, "The profile's name in EKS. Unset: its key in the map.")
    selectors: Annotated[
        list[Selector], Field(min_length=1, max_length=quotas.PROFILE_SELECTORS.most)
    ] = Field(
        description="The pods to run on Fargate. A change replaces the profile and restarts them."
    )
    subnet_ids: SubnetIds | None = setting(None, "The pods' subnets. Unset: the private subnets.")
    iam_role_arn: RoleArn | None = setting(None, "An existing pod execution role to use.")
    iam_role_name: RoleName | None = setting(None, "The name of the role that Energon creates.")
    iam_role_additional_policies: Policies = setting(
        {}, "The ARNs of extra policies for the pod execution role, as a map or a list."
    )
    tags: Tags = setting({}, "Tags for the profile and its role.")

    def purpose(self, key: str) -> str:
        """Uses the name in EKS, so that renaming the key and keeping `name` changes nothing."""
        return f"fargate-{self.name or key}"

    @rule
    def _one_role(self) -> Problems:
        yield from self.conflict("iam_role_name", "iam_role_arn")
        yield from rights_beside_own_role(self, "iam_role_arn", "iam_role_additional_policies")


class FargateConfig(Model):
    """Fargate"""

    fargate_profiles: Annotated[dict[Name, FargateProfile], Field(max_length=100)] = setting(
        {}, "Fargate profiles, by a name of your choice."
    )

    @cached_property
    def _selectors(self) -> list[Selector]:
        return [each for profile in self.fargate_profiles.values() for each in profile.selectors]

    def fargate_may_take(self, namespace: str) -> bool:
        return any(each.matches(namespace) for each in self._selectors)

    def fargate_takes(self, namespace: str, labels: dict[str, str]) -> bool:
        return any(
            each.matches(namespace)
            and all(
                any(fnmatchcase(k, key) and fnmatchcase(v, value) for k, v in labels.items())
                for key, value in each.labels.items()
            )
            for each in self._selectors
        )

    def fargate_takes_all_of(self, namespace: str) -> bool:
        return self.fargate_takes(namespace, {})

    @rule
    def _profile_names_are_free(self) -> Problems:
        taken: dict[str, str] = {}
        for key, profile in self.fargate_profiles.items():
            name, path = profile.name or key, f"fargate_profiles.{key}"
            typed = f"{path}.name" if profile.name and not key.startswith(OUR_PROFILES) else path
            if name.startswith(OUR_PROFILES) or key.startswith(OUR_PROFILES):
                yield refuse(typed, "starts with energon-, which Energon reserves. Rename it.")
            elif name.startswith("eks-"):
                yield refuse(typed, "starts with eks-, which EKS reserves. Rename it.")
            elif taken.setdefault(name, path) != path:
                yield refuse(typed, f"{name} is also the name of {taken[name]}. Rename either.")
