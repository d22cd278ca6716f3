"""The control plane: its endpoint, role, logs and key."""

from ipaddress import IPv4Network
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field

from energon.config.compute.group_settings import Policies
from energon.config.foundation import quotas
from energon.config.foundation.network import PRIVATE_RANGES
from energon.config.foundation.roles import rights_beside_own_role
from energon.config.foundation.tags import Tags
from energon.config.framework.deferred import MaybeOutput, RoleArn, deferred_matching
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, advise, listed, refuse
from energon.config.framework.types import Choice, Distinct, Ipv4Cidr, Number, RoleName, Text

AWS_OWN = "aws"
"""Stands in place of a KMS key for AWS's own encryption."""
_LogsKey = Annotated[
    MaybeOutput,
    deferred_matching(
        rf"arn:aws[a-z-]*:kms:[a-z0-9-]*:(\d{{12}}|aws):key/[\w-]+|{AWS_OWN}",
        "must be an ARN such as arn:aws:kms:us-east-1:123456789012:key/ID (not an alias), or "
        f"{AWS_OWN}",
    ),
]

LogType = Literal["api", "audit", "authenticator", "controllerManager", "scheduler"]

_RETENTION_DAYS = (0, 1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827)
_RETENTION_DAYS += (2192, 2557, 2922, 3288, 3653)


def _offered_retention(days: int) -> int:
    if days not in _RETENTION_DAYS:
        raise ValueError(f"must be one of {listed(_RETENTION_DAYS, most=30)}")
    return days


def _on_the_internet(cidr: str) -> str:
    if any(map(IPv4Network(cidr).subnet_of, PRIVATE_RANGES)):
        raise ValueError("is a private range, which EKS refuses here. Put it in api_access")
    return cidr


_PublicRange = Annotated[Ipv4Cidr, AfterValidator(_on_the_internet)]


class UpgradePolicy(Model):
    support_type: Choice[Literal["STANDARD", "EXTENDED"]] = Field(
        description="`STANDARD` has EKS upgrade the cluster when standard support ends."
    )


class ZonalShift(Model):
    enabled: bool = Field(description="Lets traffic be shifted away from an impaired zone.")


class ControlPlaneScaling(Model):
    tier: Choice[Literal["standard", "tier-xl", "tier-2xl", "tier-4xl", "tier-8xl"]] = Field(
        description="`standard` scales with the load. The others are fixed, and cost extra."
    )


class ControlPlaneConfig(Model):
    """Control plane"""

    endpoint_private_access: bool = setting(True, "Serves the Kubernetes API inside the VPC.")
    endpoint_public_access: bool = setting(False, "Serves the Kubernetes API on the internet.")
    endpoint_public_access_cidrs: (
        Annotated[Distinct[_PublicRange], Field(min_length=1, max_length=quotas.PUBLIC_RANGES.most)]
        | None
    ) = setting(None, "The IPv4 ranges that may reach the public endpoint. Unset: all.")
    iam_role_name: RoleName | None = setting(None, "The name of the control plane's IAM role.")
    iam_role_arn: RoleArn | None = setting(None, "An existing IAM role for the control plane.")
    iam_role_additional_policies: Policies = setting(
        {}, "The ARNs of extra policies for the control plane's role, as a map or a list."
    )
    enable_irsa: bool = setting(True, "Creates the OIDC provider for IRSA (service account roles).")
    openid_connect_audiences: Distinct[Annotated[Text, Field(min_length=1, max_length=255)]] = (
        setting([], "The audiences that the OIDC provider for IRSA accepts, besides STS.")
    )
    enabled_log_types: Distinct[Choice[LogType]] = setting(
        list(get_args(LogType)), "The control plane's logs that go to CloudWatch."
    )
    create_cloudwatch_log_group: bool = setting(
        True,
        "Creates the control plane's log group. If false, EKS uses the group that exists, or "
        "creates one that keeps its logs forever.",
    )
    cloudwatch_log_group_tags: Tags = setting({}, "Tags for every log group.")
    cloudwatch_log_group_retention_in_days: Annotated[
        Number, AfterValidator(_offered_retention)
    ] = setting(365, "How many days every log group keeps its logs. 0 means forever.")
    cloudwatch_log_group_class: Choice[Literal["STANDARD", "INFREQUENT_ACCESS"]] = setting(
        "STANDARD", "The class of the control plane's log group."
    )
    cloudwatch_log_group_kms_key_id: _LogsKey | None = setting(
        None,
        "An existing KMS key for every log group, instead of Energon's. `aws` leaves the "
        "encryption to CloudWatch.",
    )
    upgrade_policy: UpgradePolicy | None = setting(None, "What happens when standard support ends.")
    force_update_version: bool = setting(
        False, "Upgrades or rolls back the control plane even if EKS's insights report an error."
    )
    control_plane_scaling_config: ControlPlaneScaling | None = setting(
        None, "The capacity that EKS provisions for the control plane."
    )
    zonal_shift_config: ZonalShift | None = setting(None, "The settings of EKS zonal shift.")
    deletion_protection: bool | None = setting(
        None, "Protects the cluster and its data from deletion. Unset: follows `is_prod_cluster`."
    )
    eks_cluster_tags: Tags = setting({}, "Tags for the control plane.")

    @property
    def irsa_audiences(self) -> list[str]:
        return list(dict.fromkeys(["sts.amazonaws.com", *self.openid_connect_audiences]))

    @rule
    def _has_an_endpoint(self) -> Problems:
        public, ranges = self.endpoint_public_access, self.endpoint_public_access_cidrs
        if not (self.endpoint_private_access or public):
            yield refuse(
                "endpoint_private_access",
                "and endpoint_public_access are both false. Turn one of them on.",
            )
        if ranges and not public:
            yield refuse(
                "endpoint_public_access_cidrs",
                "needs endpoint_public_access. For the private endpoint, use api_access.",
            )
        if public and "0.0.0.0/0" in (ranges or ["0.0.0.0/0"]):
            yield advise(
                "endpoint_public_access",
                "opens the API to the whole internet. Narrow endpoint_public_access_cidrs.",
            )

    @rule
    def _one_role(self) -> Problems:
        yield from self.conflict("iam_role_name", "iam_role_arn")
        yield from rights_beside_own_role(self, "iam_role_arn", "iam_role_additional_policies")

    @rule
    def _audiences_fit(self) -> Problems:
        yield from quotas.AUDIENCES.problems(
            "openid_connect_audiences",
            len(self.irsa_audiences),
            "gives the OIDC provider {} audiences, counting STS",
            "Remove some",
        )

    @rule
    def _force_is_temporary(self) -> Problems:
        if self.force_update_version:
            yield advise(
                "force_update_version",
                "is true, so every upgrade skips EKS's readiness checks, and so does a rollback. "
                "Remove this key after the update that needs it.",
            )
