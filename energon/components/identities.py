"""Roles for service accounts, through Pod Identity or IRSA."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import pulumi
import pulumi_aws as aws
from pulumi import Input, Output

from energon.components.control_plane import ControlPlane
from energon.components.part import Part
from energon.components.roles import Role, create_role
from energon.config.layout import Layout
from energon.policies import trust
from energon.policies.document import Policy


@dataclass(frozen=True)
class Rights:
    aws_policies: Iterable[str] = ()
    policy_arns: Iterable[Input[str]] = ()
    inline: Input[Policy] | None = None


@dataclass(frozen=True)
class Identity:
    role: Role
    namespace: str
    service_account: str
    through_irsa: bool
    association: aws.eks.PodIdentityAssociation | None = None

    @property
    def ready(self) -> list[pulumi.Resource]:
        """A pod that starts before its association never gets credentials."""
        return [*self.role.ready, *filter(None, [self.association])]

    @property
    def chart_values(self) -> dict[str, Any]:
        """The `serviceAccount` value that our charts share."""
        annotations = {"eks.amazonaws.com/role-arn": self.role.arn}
        return {"name": self.service_account} | (
            {"annotations": annotations} if self.through_irsa else {}
        )


class Identities:
    """Makes each identity under the part that uses it, and remembers them for the outputs."""

    def __init__(self, config: Layout, plane: ControlPlane) -> None:
        self._config = config
        self._plane = plane
        self.by_purpose: dict[str, Identity] = {}

    def create_role(
        self,
        part: Part,
        purpose: str,
        account: tuple[str, str],
        rights: Rights,
        tags: Mapping[str, str] | None = None,
    ) -> Identity:
        """Only the role: an add-on makes its own association."""
        through_irsa = self._config.needs_irsa(account[0])
        role = create_role(
            part,
            purpose,
            self._trust(part, account, through_irsa),
            aws_policies=rights.aws_policies,
            policy_arns=rights.policy_arns,
            inline=rights.inline,
            tags={**self._config.pod_identity_tags, **(tags or {})},
        )
        self.by_purpose[purpose] = Identity(role, *account, through_irsa)
        return self.by_purpose[purpose]

    def create(
        self,
        part: Part,
        purpose: str,
        account: tuple[str, str],
        rights: Rights,
        tags: Mapping[str, str] | None = None,
    ) -> Identity:
        identity = self.create_role(part, purpose, account, rights, tags)
        if identity.through_irsa:
            return identity
        association = aws.eks.PodIdentityAssociation(
            # Named as EKS knows it: a service account can have only one.
            part.child(*account),
            cluster_name=self._plane.cluster.name,
            namespace=identity.namespace,
            service_account=identity.service_account,
            role_arn=identity.role.arn,
            tags=part.site.tags(self._config.pod_identity_tags, tags or {}),
            opts=part.options(),
        )
        self.by_purpose[purpose] = replace(identity, association=association)
        return self.by_purpose[purpose]

    def _trust(self, part: Part, account: tuple[str, str], through_irsa: bool) -> Input[Policy]:
        provider = self._plane.oidc_provider
        if not through_irsa or provider is None:
            return trust.pod_identity(part.site.place, part.site.cluster_name, *account)
        return Output.all(provider.arn, self._plane.issuer).apply(
            lambda found: trust.irsa(found[0], found[1], *account)
        )
