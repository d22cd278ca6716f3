"""Teams. Each has a namespace, and access to that namespace alone."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pulumi import Input
from pydantic import AfterValidator, BeforeValidator, Field

from energon.config.foundation.access import AccessConfig, principal_identity
from energon.config.foundation.team_quota import (
    DefaultName,
    Quantity,
    QuotaName,
    amount,
    container_defaults,
    fraction_problems,
)
from energon.config.framework.deferred import PrincipalArn
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, advise, refuse, warn
from energon.config.framework.types import (
    Choice,
    Distinct,
    KubernetesName,
    Text,
    literals,
    matching,
    without_credentials,
)

TEAM_POLICY = "AmazonEKSEditPolicy"
"""It can read a namespace and its quota, but change neither. It has no rights to RBAC."""


def _is_only_a_group(name: str) -> str:
    if '"' in name:
        raise ValueError("has a double quote, which an Argo CD project refuses in a group's name")
    # Argo CD's policy has one set of names for users, groups and roles.
    if name == "admin" or name.startswith(("role:", "proj:")):
        raise ValueError("is the name of a user or role in Argo CD. Rename the group in Okta")
    return name


_Group = Annotated[Text, Field(min_length=1, max_length=255), AfterValidator(_is_only_a_group)]
_Source = Annotated[
    Text,
    matching(r"[\w*]\S*", "must be a URL or a pattern, such as https://github.com/example/pay-*"),
    BeforeValidator(without_credentials),
]


class Team(Model):
    principal_arns: Distinct[PrincipalArn] = setting(
        [], "The IAM roles and users that may edit the team's namespace."
    )
    okta_groups: Distinct[_Group] = setting(
        [], "The Okta groups that may use the team's Argo CD project."
    )
    quota: Annotated[dict[QuotaName, Quantity], Field(max_length=100)] = setting(
        {}, "The namespace's ResourceQuota, such as `requests.cpu` or `pods`."
    )
    container_defaults: dict[DefaultName, Quantity] = setting(
        {}, "Requests and limits for containers that state none. Unset: those that `quota` needs."
    )
    pod_security: Choice[Literal["restricted", "baseline", "privileged"]] = setting(
        "restricted", "The Pod Security level that the namespace enforces."
    )
    source_repos: Annotated[Distinct[_Source], Field(max_length=100)] = setting(
        [], "The repositories that the team's project may deploy, with `*` allowed. Empty: any."
    )
    adopt_namespace: bool = setting(
        False, "Lets the team have a namespace that already exists. Energon never deletes that one."
    )

    @property
    def _given_defaults(self) -> dict[str, str]:
        return dict(self.container_defaults.items())

    @property
    def all_container_defaults(self) -> dict[str, str]:
        return container_defaults(self.quota, self._given_defaults)

    @rule
    def _only_cpu_is_divisible(self) -> Problems:
        for key in ("quota", "container_defaults"):
            yield from fraction_problems(key, getattr(self, key))

    @rule
    def _defaults_fit(self) -> Problems:
        given = self._given_defaults
        for name, quantity in given.items():
            key, limit = f"container_defaults.{name}", name.replace("requests.", "limits.")
            quota = self.quota.get(name) or self.quota.get(name.removeprefix("requests."))
            if amount(quantity) > amount(given.get(limit, quantity)):
                yield refuse(key, f"is more than {limit}, which Kubernetes refuses. Lower it.")
            elif quota and amount(quantity) > amount(quota):
                yield warn(key, "is more than the quota, so no pod could use it. Lower it.")

    @rule
    def _pods_stay_in_the_namespace(self) -> Problems:
        if self.pod_security == "privileged":
            yield advise(
                "pod_security",
                "is privileged, so the team's pods can take over their nodes, and with them the "
                "pods of other teams. Use baseline or restricted if you can.",
            )


class TeamConfig(AccessConfig):
    """Teams"""

    teams: Annotated[dict[KubernetesName, Team], Field(max_length=200)] = setting(
        {}, "Teams, by the name of their namespace and Argo CD project. Removing one deletes both."
    )

    @property
    def has_team_groups(self) -> bool:
        return any(team.okta_groups for team in self.teams.values())

    def teams_of(self, arn: Input[str]) -> list[str]:
        return sorted(name for name, team in self.teams.items() if arn in team.principal_arns)

    @property
    def members(self) -> Iterator[tuple[str, str]]:
        """Every mention of a principal in a team, as (key, ARN). Outputs are left out."""
        for name, team in sorted(self.teams.items()):
            for arn in literals(team.principal_arns):
                yield f"teams.{name}.principal_arns", arn

    @property
    def principals(self) -> list[tuple[str, str]]:
        """A team's member shares the access entry that it has under an earlier key."""
        named = super().principals
        seen = {principal_identity(arn) for _, arn in named}
        for key, arn in self.members:
            if principal_identity(arn) not in seen:
                seen.add(principal_identity(arn))
                named.append((key, arn))
        return named

    @rule
    def _members_can_share_their_entries(self) -> Problems:
        first = {principal_identity(arn): (key, arn) for key, arn in reversed(self.principals)}
        entries = {entry.principal_arn: entry for entry in self.eks_access_entries.values()}
        for key, arn in self.members:
            other, spelling = first[principal_identity(arn)]
            entry = entries.get(arn)
            if spelling != arn:
                yield refuse(key, f"{arn} is written as {spelling} in {other}. Use one spelling.")
            elif entry and entry.type != "STANDARD":
                yield refuse(key, f"{arn} is a node's role in {other}, so it cannot join a team.")
            elif arn in self.cluster_admins or (entry and entry.is_admin):
                yield warn(
                    key,
                    f"{arn} is a cluster admin through {other}, so it is not held to the team's "
                    "namespace. Remove it from one of the two.",
                )
