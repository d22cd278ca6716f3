"""How pods get IAM roles."""

from typing import Annotated

from pydantic import Field

from energon.config.foundation.roles import WithInlinePolicy, rights_beside_own_role
from energon.config.foundation.tags import Tags
from energon.config.framework.deferred import PolicyArn, RoleArn
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems
from energon.config.framework.types import Distinct, KubernetesName, Name, ServiceAccountName

ServiceAccount = tuple[str, str]
"""A service account's namespace and name."""


class WorkloadRights(WithInlinePolicy):
    policy_arns: Annotated[Distinct[PolicyArn], Field(max_length=100)] = setting(
        [], "The ARNs of managed policies for the workload's role."
    )
    target_role_arn: RoleArn | None = setting(
        None, "A role, in any account, whose rights the pods get instead. Needs Pod Identity."
    )

    @rule
    def _rights_reach_the_pods(self) -> Problems:
        yield from rights_beside_own_role(self, "target_role_arn", "policy_arns", "inline_policy")


class PodIdentity(WorkloadRights):
    namespace: KubernetesName = Field(description="The workload's namespace.")
    service_account: ServiceAccountName = Field(description="The workload's service account.")
    role_arn: RoleArn | None = setting(
        None, "An existing role that trusts EKS Pod Identity, instead of one that Energon creates."
    )

    @property
    def account(self) -> ServiceAccount:
        return (self.namespace, self.service_account)

    @rule
    def _rights_go_on_our_role(self) -> Problems:
        yield from rights_beside_own_role(self, "role_arn", "policy_arns", "inline_policy")


class IdentityConfig(Model):
    """Pod identities"""

    enable_eks_pod_identities: bool = setting(
        True,
        "Gives pods their roles through EKS Pod Identity. If false, they use IRSA. When you change "
        "this on a live cluster, a warning lists the steps that finish the move.",
    )
    pod_identities: Annotated[dict[Name, PodIdentity], Field(max_length=500)] = setting(
        {}, "IAM roles for your workloads, by a name of your choice."
    )
    pod_identity_tags: Tags = setting(
        {}, "Tags for the roles and associations of controllers and workloads."
    )
