"""The quotas and size limits that a config can reach, each with the document that states it."""

import re
from dataclasses import dataclass

from energon.config.framework.problems import Problems, advise, refuse

_VPC = "Amazon VPC quotas"
_IAM = "IAM and AWS STS quotas"
_EKS = "Amazon EKS endpoints and quotas"
_EKS_API = "Amazon EKS API reference"
_EKS_GUIDE = "Amazon EKS user guide"
_SCALING_API = "EC2 Auto Scaling API reference"
_KARPENTER = "Karpenter's CRDs"


@dataclass(frozen=True)
class Quota:
    name: str
    """For a quota that can be raised, its name in Service Quotas."""
    source: str
    most: int | None = None
    """The hard limit. None if none is published."""
    default: int | None = None
    """What an account gets until it asks for more. None if the limit is fixed."""
    service: str = ""

    def problems(self, key: str, used: int, finding: str, fix: str) -> Problems:
        """`finding` follows the key, with `{}` for the count. `fix` is an order with no period."""
        found = finding.replace("{}", f"{used:,}")
        if self.most is not None and used > self.most:
            yield refuse(key, f"{found}, but the limit is {self.most:,}. {fix}.")
        elif self.default is not None and used > self.default:
            yield advise(
                key,
                f"{found}, and AWS's default quota is {self.default:,}. {fix}, or first raise the "
                f'{self.service} quota "{self.name}" in Service Quotas to {used:,}.',
            )

    def wanted_in(self, warning: str) -> int:
        """The value to which a warning from `problems` says to raise this quota, or else 0."""
        found = re.search(rf'"{re.escape(self.name)}" in Service Quotas to ([\d,]+)', warning)
        return int(found[1].replace(",", "")) if found else 0


GROUP_RULES = Quota("Inbound or outbound rules per security group", _VPC, 1000, 60, "VPC")
INTERFACE_GROUPS = Quota("Security groups per network interface", _VPC, 16, 5, "VPC")
INTERFACE_RULES = Quota("Rules per group, times groups per interface", _VPC, 1000)

ROLE_POLICIES = Quota("Managed policies per role", _IAM, 25, 10, "IAM")
TRUST_POLICY = Quota("Role trust policy length", _IAM, None, 2048, "IAM")
INLINE_POLICY = Quota("Characters in a role's inline policies", _IAM, 10_240)
AUDIENCES = Quota("Audiences per OIDC provider", "IAM API reference", 100)
KEY_POLICY = Quota("Bytes in a key policy", "AWS KMS resource quotas", 32_768)

MANAGED_GROUPS = Quota("Managed node groups per cluster", _EKS, None, 30, "EKS")
GROUP_NODES = Quota("Nodes per managed node group", _EKS, None, 450, "EKS")
FARGATE_PROFILES = Quota("Fargate profiles per cluster", _EKS, None, 10, "EKS")
SELECTOR_LABELS = Quota("Label pairs per Fargate profile selector", _EKS, None, 5, "EKS")
PROFILE_SELECTORS = Quota("Selectors per Fargate profile", _EKS_API, 5)
CONTROL_PLANE_GROUPS = Quota("Control plane security groups per cluster", _EKS, 4)
PUBLIC_RANGES = Quota("Public endpoint access CIDR ranges per cluster", _EKS, 40)
REMOTE_RANGES = Quota("Remote node or pod ranges per cluster", _EKS, 15)
ACCESS_ENTRIES = Quota("Access entries per cluster", _EKS, 3000)
POD_IDENTITIES = Quota("Pod Identity associations per cluster", _EKS_GUIDE, 5000)
IDENTITY_PROVIDERS = Quota("OIDC identity providers per cluster", _EKS_GUIDE, 1)
ARGOCD_IDENTITIES = Quota("Users and groups per Argo CD capability", _EKS_GUIDE, 1000)
TAINTS = Quota("Taints per node group", _EKS_GUIDE, 50)
MANAGED_TYPES = Quota("Instance types per managed node group", _EKS_API, 20)
TAGS = Quota("Tags per resource", _EKS_API, 50)

MIXED_TYPES = Quota("Instance types per Auto Scaling group", _SCALING_API, 40)
SCALING_SUBNETS = Quota("Characters in an Auto Scaling group's subnet IDs", _SCALING_API, 5000)
USER_DATA = Quota("Bytes of user data", "Amazon EC2 API reference", 16_384)
PARAMETER = Quota("Bytes in an SSM parameter", "Systems Manager API reference", 8192)

POOL_SUBNETS = Quota("Subnets per Karpenter node class", _KARPENTER, 30)
POOL_REQUIREMENTS = Quota("Labels and requirements per Karpenter pool", _KARPENTER, 100)
POOL_BUDGETS = Quota("Disruption budgets per Karpenter pool", _KARPENTER, 50)
