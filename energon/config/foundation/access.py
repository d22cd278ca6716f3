"""Which IAM principals may use the Kubernetes API."""

from collections import Counter
from difflib import get_close_matches
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from energon.config.foundation.tags import Tags
from energon.config.framework.deferred import PrincipalArn, RoleArn
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, refuse
from energon.config.framework.types import Choice, Distinct, Name, Text, literals, matching

ADMIN_POLICY = "AmazonEKSClusterAdminPolicy"
_COMMON_POLICIES = {
    f"amazoneks{kind.lower()}policy": f"AmazonEKS{kind}Policy"
    for kind in ("ClusterAdmin", "Admin", "AdminView", "Edit", "View")
}

EntryType = Literal[
    "STANDARD", "EC2_LINUX", "EC2_WINDOWS", "FARGATE_LINUX", "HYBRID_LINUX", "HYPERPOD_LINUX", "EC2"
]


def _not_reserved(name: str) -> str:
    if name.startswith(("system:", "eks:", "aws:", "amazon:", "iam:")):
        raise ValueError(
            f"starts with a prefix that EKS reserves. For system:masters, associate {ADMIN_POLICY}"
        )
    return name


_Subject = Annotated[Text, Field(min_length=1), AfterValidator(_not_reserved)]
_AccessPolicyArn = Annotated[
    Text,
    matching(
        r"arn:aws[a-z-]*:eks::aws:cluster-access-policy/\w+",
        "must be an EKS access policy, such as "
        f"arn:aws:eks::aws:cluster-access-policy/{ADMIN_POLICY}",
    ),
]
_Namespace = Annotated[Text, matching(r"[a-z0-9*-]{1,63}", "must be a namespace, with * allowed")]


def principal_of(caller_arn: str) -> str:
    """The role behind an STS session's ARN, without its path. Any other ARN stays as it is."""
    account, is_session, session = caller_arn.partition(":assumed-role/")
    role = f"{account.replace(':sts:', ':iam:')}:role/{session.partition('/')[0]}"
    return role if is_session else caller_arn


def principal_identity(arn: str) -> str:
    """The ARN without its path, which is how EKS and IAM tell principals apart."""
    kind, _, path = arn.partition("/")
    return f"{kind}/{path.rpartition('/')[2]}".lower()


class AccessScope(Model):
    type: Choice[Literal["cluster", "namespace"]] = Field(description="Where the policy applies.")
    namespaces: Distinct[_Namespace] = setting([], "The namespaces, if `type` is `namespace`.")

    @rule
    def _namespaces_suit_the_type(self) -> Problems:
        if self.type == "namespace" and not self.namespaces:
            yield refuse("namespaces", "is required when type is namespace.")
        if self.type == "cluster" and self.namespaces:
            yield refuse("namespaces", "cannot be set when type is cluster. Use type namespace.")


class PolicyAssociation(Model):
    policy_arn: _AccessPolicyArn = Field(description="The ARN of an EKS access policy.")
    access_scope: AccessScope = Field(description="Where the policy applies.")

    @property
    def policy_name(self) -> str:
        return self.policy_arn.rpartition("/")[2]

    @rule
    def _policy_is_not_misspelt(self) -> Problems:
        # EKS adds policies, so only a near miss of a common one is taken for a mistake.
        nearest = get_close_matches(self.policy_name.lower(), _COMMON_POLICIES, n=1, cutoff=0.95)
        if nearest and self.policy_name != (meant := _COMMON_POLICIES[nearest[0]]):
            yield refuse("policy_arn", f"names {self.policy_name}. Did you mean {meant}?")


def repeated_policies(associations: dict[str, PolicyAssociation]) -> Problems:
    uses = Counter(each.policy_name for each in associations.values())
    for name in (name for name, count in uses.items() if count > 1):
        yield refuse(
            "policy_associations",
            f"names {name} twice, and EKS keeps only one. Merge their namespaces.",
        )


class AccessEntry(Model):
    principal_arn: PrincipalArn = Field(
        description="The ARN of an IAM role or user, with its path."
    )
    type: Choice[EntryType] = setting("STANDARD", "`STANDARD` for people, or the kind of node.")
    kubernetes_groups: Distinct[_Subject] = setting(
        [], "The principal's groups in Kubernetes RBAC."
    )
    user_name: _Subject | None = setting(None, "The principal's user name in Kubernetes.")
    policy_associations: dict[Name, PolicyAssociation] = setting(
        {}, "Access policies, by a name of your choice."
    )
    tags: Tags = setting({}, "Tags for the entry.")

    @property
    def is_admin(self) -> bool:
        return any(
            each.policy_name == ADMIN_POLICY and each.access_scope.type == "cluster"
            for each in self.policy_associations.values()
        )

    @rule
    def _node_entries_are_bare(self) -> Problems:
        if self.type == "STANDARD":
            return
        for key in ("kubernetes_groups", "user_name", "policy_associations"):
            if getattr(self, key) and (self.type, key) != ("EC2", "policy_associations"):
                yield refuse(key, f"cannot be set on type {self.type}. Remove it, or use STANDARD.")
        if isinstance(self.principal_arn, str) and ":role/" not in self.principal_arn:
            yield refuse("principal_arn", f"must be a role for type {self.type}.")

    @rule
    def _each_policy_once(self) -> Problems:
        yield from repeated_policies(self.policy_associations)


class AccessConfig(Model):
    """Access"""

    authentication_mode: Choice[Literal["API", "API_AND_CONFIG_MAP", "CONFIG_MAP"]] = setting(
        "API",
        "Whether the aws-auth ConfigMap grants access, besides access entries. Only an adopted "
        "cluster can have `CONFIG_MAP`, which allows no entries.",
    )
    cluster_admins: Distinct[PrincipalArn] = setting(
        [], "The ARNs of the IAM roles and users that are admins. Empty: the cluster's creator."
    )
    eks_access_entries: dict[Name, AccessEntry] = setting(
        {}, "Access entries for other IAM principals, by a name of your choice."
    )
    kubeconfig_role_arn: RoleArn | None = setting(
        None, "The IAM role that Pulumi and the kubeconfig assume to call Kubernetes."
    )

    @property
    def has_access_entries(self) -> bool:
        return self.authentication_mode != "CONFIG_MAP"

    @property
    def principals(self) -> list[tuple[str, str]]:
        """The principals that get an access entry, as (key, ARN). Outputs are left out."""
        return [("cluster_admins", arn) for arn in literals(self.cluster_admins)] + [
            (f"eks_access_entries.{name}.principal_arn", entry.principal_arn)
            for name, entry in self.eks_access_entries.items()
            if isinstance(entry.principal_arn, str)
        ]

    @rule
    def _one_entry_per_principal(self) -> Problems:
        seen: dict[str, str] = {}
        for key, arn in self.principals:
            if ":role/aws-service-role/" in arn:
                yield refuse(key, f"{arn} is a service-linked role, which EKS does not accept.")
            if earlier := seen.get(principal_identity(arn)):
                yield refuse(
                    key, f"{arn} is also in {earlier}, but can have only one entry in EKS."
                )
            seen[principal_identity(arn)] = key
