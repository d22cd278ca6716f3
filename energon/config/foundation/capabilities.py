"""EKS capabilities: ACK, kro and Argo CD, which AWS runs outside the cluster's nodes."""

from collections import Counter
from typing import Annotated, Literal

from pydantic import Field

from energon.config.compute.group_settings import Policies
from energon.config.foundation import quotas
from energon.config.foundation.access import (
    AccessConfig,
    PolicyAssociation,
    principal_identity,
    repeated_policies,
)
from energon.config.foundation.roles import WithInlinePolicy, rights_beside_own_role
from energon.config.foundation.tags import Tags
from energon.config.framework.deferred import MaybeOutput, RoleArn, deferred_matching, id_of
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, advise, refuse
from energon.config.framework.types import Choice, Distinct, KubernetesName, Name, Text, matching

ARGOCD = "ARGOCD"
# The access policies that EKS itself associates with a capability's role.
_BASELINES = {
    "ACK": ("AmazonEKSACKPolicy",),
    "KRO": ("AmazonEKSKROPolicy",),
    ARGOCD: ("AmazonEKSArgoCDClusterPolicy", "AmazonEKSArgoCDPolicy"),
}

_InstanceArn = Annotated[
    MaybeOutput,
    deferred_matching(
        r"arn:aws[a-z-]*:sso:::instance/(sso)?ins-[\w.-]{16}",
        "must be an ARN such as arn:aws:sso:::instance/ssoins-0123456789abcdef",
    ),
]
_Region = Annotated[Text, matching(r"[a-z]+(-[a-z]+)+-\d+", "must be a region such as us-east-1")]
_IdentityId = Annotated[
    MaybeOutput,
    deferred_matching(
        r"([0-9a-f]{10}-)?[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}",
        "must be the ID of a user or group in Identity Center, not its name",
    ),
]
_EndpointId = Annotated[MaybeOutput, id_of("vpce")]


class IdentityCenter(Model):
    idc_instance_arn: _InstanceArn = Field(description="The ARN of the Identity Center instance.")
    idc_region: _Region | None = setting(None, "The instance's region. Unset: the cluster's.")


class SsoIdentity(Model):
    id: _IdentityId = Field(description="The ID of the user or group in Identity Center.")
    type: Choice[Literal["SSO_USER", "SSO_GROUP"]] = Field(description="What `id` names.")


class RoleMapping(Model):
    role: Choice[Literal["ADMIN", "EDITOR", "VIEWER"]] = Field(description="A role in Argo CD.")
    identity: Annotated[list[SsoIdentity], Field(min_length=1)] = Field(
        description="The users and groups that get the role."
    )


class NetworkAccess(Model):
    vpce_ids: Distinct[_EndpointId] = setting(
        [], "The only VPC endpoints, for the service `eks-capabilities`, that may reach Argo CD."
    )


class ManagedArgoCd(Model):
    aws_idc: IdentityCenter = Field(
        description="The IAM Identity Center that signs users in. A change replaces the capability."
    )
    namespace: KubernetesName = setting(
        "argocd", "The namespace of Argo CD's objects. A change replaces the capability."
    )
    rbac_role_mapping: list[RoleMapping] = setting([], "Who gets each of Argo CD's roles.")
    network_access: NetworkAccess = setting(
        NetworkAccess, "Makes Argo CD's endpoint private. Unset: it is on the internet."
    )

    @rule
    def _users_get_roles(self) -> Problems:
        key, mappings = "rbac_role_mapping", self.rbac_role_mapping
        if not mappings:
            yield advise(key, "is empty, so nobody can sign in to Argo CD. Give a group a role.")
        for role, count in Counter(each.role for each in mappings).items():
            if count > 1:
                yield refuse(key, f"has the role {role} more than once. Merge their identities.")
        used = sum(len(each.identity) for each in mappings)
        yield from quotas.ARGOCD_IDENTITIES.problems(key, used, "has {} identities", "Use groups")

    @rule
    def _endpoint_is_private(self) -> Problems:
        if not self.network_access.vpce_ids:
            yield advise(
                "network_access.vpce_ids",
                "is empty, so Argo CD's endpoint is on the internet. To make it private, list a "
                "VPC endpoint for the service eks-capabilities.",
            )


class CapabilityConfiguration(Model):
    argo_cd: ManagedArgoCd | None = setting(None, "The settings that the type `ARGOCD` requires.")


class Capability(WithInlinePolicy):
    type: Choice[Literal["ACK", "KRO", "ARGOCD"]] = Field(description="What AWS runs.")
    configuration: CapabilityConfiguration = setting(
        CapabilityConfiguration, "The settings that depend on the type."
    )
    iam_role_arn: RoleArn | None = setting(None, "An existing IAM role for the capability.")
    iam_role_policies: Policies = setting(
        {}, "The ARNs of policies for the capability's role, as a map or a list."
    )
    policy_associations: dict[Name, PolicyAssociation] = setting(
        {}, "The capability's further rights in Kubernetes, as access policies by name."
    )
    tags: Tags = setting({}, "Tags for the capability and its role.")

    @property
    def purpose(self) -> str:
        """Uses the type, so that a capability keeps its role when its key is renamed."""
        return f"capability-{self.type.lower()}"

    @rule
    def _configuration_suits_the_type(self) -> Problems:
        key, is_given = "configuration.argo_cd", self.configuration.argo_cd is not None
        if self.type == ARGOCD and not is_given:
            yield refuse(key, "is required for the type ARGOCD. Give it at least aws_idc.")
        if self.type != ARGOCD and is_given:
            yield refuse(key, f"cannot be set for the type {self.type}. Remove it.")

    @rule
    def _role_has_rights(self) -> Problems:
        yield from rights_beside_own_role(
            self, "iam_role_arn", "iam_role_policies", "inline_policy"
        )
        has_rights = self.iam_role_arn is not None or self.iam_role_policies or self.inline_policy
        if self.type == "ACK" and not has_rights:
            yield advise(
                "iam_role_policies",
                "is empty, so ACK can manage nothing in AWS. Give its role policies here or in "
                "inline_policy.",
            )

    @rule
    def _access_policies_are_new(self) -> Problems:
        yield from repeated_policies(self.policy_associations)
        for name, association in self.policy_associations.items():
            if association.policy_name in _BASELINES[self.type]:
                yield refuse(
                    f"policy_associations.{name}",
                    f"names {association.policy_name}, which EKS itself gives this capability. "
                    "Remove it.",
                )


class CapabilityConfig(AccessConfig):
    """Capabilities"""

    capabilities: dict[Name, Capability] = setting(
        {}, "EKS capabilities, by their names in EKS. A cluster takes one of each type."
    )

    @property
    def managed_argocd_key(self) -> str | None:
        keys = (f"capabilities.{name}" for name, c in self.capabilities.items() if c.type == ARGOCD)
        return next(keys, None)

    @rule
    def _one_capability_per_type(self) -> Problems:
        first: dict[str, str] = {}
        for name, each in self.capabilities.items():
            if (other := first.setdefault(each.type, name)) != name:
                yield refuse(
                    f"capabilities.{name}.type",
                    f"is {each.type}, like that of {other}, but EKS allows one capability of each "
                    "type. Remove either.",
                )

    @rule
    def _capabilities_own_their_entries(self) -> Problems:
        taken = {principal_identity(arn): key for key, arn in self.principals}
        for name, each in self.capabilities.items():
            key, arn = f"capabilities.{name}.iam_role_arn", each.iam_role_arn
            if isinstance(arn, str) and taken.setdefault(principal_identity(arn), key) != key:
                yield refuse(
                    key,
                    f"{arn} is also in {taken[principal_identity(arn)]}, but EKS manages this "
                    "role's access entry for the capability. Give the capability a role of its "
                    "own, and further rights in its policy_associations.",
                )
