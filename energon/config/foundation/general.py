"""Who owns the cluster, what it is called, and what all its resources share."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from energon.config.foundation.tags import CLUSTER_TAG, Tags, TagValue
from energon.config.foundation.versions import OFFERED, RELEASES, numbers
from energon.config.framework.deferred import PolicyArn
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, advise, listed, refuse
from energon.config.framework.types import Text, matching

STANDARD_TAG_KEYS = {"ado": "ado", "env": "env", "programOffice": "program_office"}
"""The tags that have a config key of their own."""


def _float_as_text(value: Any) -> Any:
    return str(value) if isinstance(value, float) else value


def _not_truncated(version: str) -> str:
    if len(version) == 3:
        raise ValueError(f'is how YAML reads {version}0: quote the version, as in "{version}0"')
    return version


KubernetesVersion = Annotated[
    Text,
    BeforeValidator(_float_as_text),
    matching(r"1\.[1-9]\d?", 'must be a minor version in quotes, such as "1.36"'),
    AfterValidator(_not_truncated),
]
_ClusterName = Annotated[
    Text,
    matching(
        r"[A-Za-z0-9][\w-]{0,99}",
        "must be at most 100 letters, digits, - or _, and start with a letter or digit",
    ),
]
_IamPath = Annotated[
    Text, matching(r"/(([\w.,+@=-]+/)+)?", "must start and end with /, such as /teams/platform/")
]


class GeneralConfig(Model):
    """General"""

    ado: TagValue | None = setting(
        None, "The owning team, for the tag `ado`. Required to find a VPC named `<ado>-*-<env>`."
    )
    env: TagValue | None = setting(
        None, "The environment, for the tag `env`. Required to find a VPC named `<ado>-*-<env>`."
    )
    program_office: TagValue | None = setting(
        None, "The program office, for the tag `programOffice`."
    )
    cluster_custom_name: _ClusterName = Field(description="The exact name of the EKS cluster.")
    is_prod_cluster: bool = setting(
        False,
        "Marks the account's one production cluster. This protects it and its data from deletion, "
        "and makes Argo CD highly available at `argocd.<domain_name>`.",
    )
    fips: bool = setting(
        False,
        "Uses AWS's FIPS endpoints and a FIPS TLS policy, and requires FIPS node images. Energon "
        "names each part that cannot comply.",
    )
    eks_version: KubernetesVersion = setting(
        "1.36", "The Kubernetes version. Raise it one minor version at a time."
    )
    rollback_from_version: KubernetesVersion | None = setting(
        None, "The version that the cluster runs, to confirm a rollback to a lower `eks_version`."
    )
    tags: Tags = setting({}, "Tags for everything that can be tagged.")
    iam_role_path: Annotated[_IamPath, Field(max_length=512)] = setting(
        "/", "The path of every IAM role and instance profile."
    )
    iam_role_permissions_boundary: PolicyArn | None = setting(
        None, "The permissions boundary of every IAM role."
    )

    @property
    def standard_tags(self) -> dict[str, str]:
        """The tags on every resource. They override the user's tags of the same names."""
        given = {tag: getattr(self, key) for tag, key in STANDARD_TAG_KEYS.items()}
        tags = {tag: value for tag, value in given.items() if value is not None}
        return tags | {CLUSTER_TAG: self.cluster_custom_name}

    @property
    def common_tags(self) -> dict[str, str]:
        """The key `tags`, with the standard tags laid over it."""
        return self.tags | self.standard_tags

    @rule
    def _version_is_supported(self) -> Problems:
        # The lookups check versions whose support has ended, because a live cluster may run one.
        version = self.eks_version
        if numbers(version) > numbers(OFFERED[-1]):
            yield advise(
                "eks_version",
                f"{version} is newer than the versions that Energon knows ({listed(OFFERED)}).",
            )
        elif version in RELEASES and RELEASES[version].support == "extended":
            yield advise("eks_version", f"{version} is in extended support, which costs extra.")

    @rule
    def _rollback_is_by_one_version(self) -> Problems:
        start, version = self.rollback_from_version, self.eks_version
        if start and numbers(start)[1] != numbers(version)[1] + 1:
            yield refuse(
                "rollback_from_version",
                f"{start} must be one minor version above eks_version ({version}). Unless you are "
                "rolling back an upgrade, remove this key.",
            )

    @rule
    def _no_blanket_discovery_tag(self) -> Problems:
        if "karpenter.sh/discovery" in self.tags:
            yield refuse(
                "tags.karpenter.sh/discovery",
                "would tag all three security groups, and load balancers break if nodes discover "
                "more than one. Remove this tag, or move it to node_security_group_tags.",
            )
