"""How pods get IAM roles."""

from pydantic import Field

from energon.config.model import Model
from energon.config.tags import Tags


class IdentityConfig(Model):
    """Pod identities"""

    enable_eks_pod_identities: bool = Field(
        default=True, description="False: the same roles, through IRSA."
    )
    pod_identity_tags: Tags = Field(
        default={}, description="Tags for the roles and associations of controllers and workloads."
    )
