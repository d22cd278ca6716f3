"""The cluster's node image: gold, custom or stock."""

import re
from typing import Annotated

from pulumi import Output
from pydantic import AfterValidator, Field

from energon.config.compute.ami_types import AMI_TYPES, CUSTOM
from energon.config.foundation.general import GeneralConfig
from energon.config.foundation.versions import LAST_AL2_VERSION, numbers
from energon.config.framework.deferred import ImageId, KeyArn
from energon.config.framework.model import rule, setting
from energon.config.framework.problems import Problems, listed, refuse, warn
from energon.config.framework.types import Distinct, Text, matching


def _known_ami_type(name: str) -> str:
    spellings = {known.lower(): known for known in (*AMI_TYPES, CUSTOM)}
    if name.lower() not in spellings:
        raise ValueError(f"must be one of {listed(spellings.values(), most=30)}")
    return spellings[name.lower()]


def _placeholders_are_known(pattern: str) -> str:
    if set("{}") & set(re.sub(r"\{(eks_version|gold_image_date)\}", "", pattern)):
        raise ValueError("may use only the placeholders {eks_version} and {gold_image_date}")
    if "{gold_image_date}" not in pattern:
        raise ValueError("must contain {gold_image_date}, or gold_image_date has no effect")
    return pattern


AmiTypeName = Annotated[
    Text,
    AfterValidator(_known_ami_type),
    Field(json_schema_extra={"enum": [*AMI_TYPES, CUSTOM]}),
]
_Month = Annotated[Text, matching(r"20\d\d-(0[1-9]|1[0-2])", 'must be a month such as "2026-11"')]
_Owner = Annotated[
    Text,
    matching(
        r"\d{12}|self|amazon|aws-marketplace",
        "must be self, amazon or an account ID of 12 digits. YAML drops a leading zero: quote it",
    ),
]


def is_windows(ami_type: str | None) -> bool:
    return ami_type in AMI_TYPES and AMI_TYPES[ami_type].family == "Windows"


def _stock_image_problems(key: str, ami_type: str | None, version: str) -> Problems:
    is_al2 = ami_type in AMI_TYPES and AMI_TYPES[ami_type].family == "AL2"
    if is_al2 and numbers(version) > numbers(LAST_AL2_VERSION):
        yield refuse(
            key,
            f"{ami_type} ends with Kubernetes {LAST_AL2_VERSION}, so it has no image for "
            f"{version}. "
            "Use an AL2023 or Bottlerocket type.",
        )


class ImageConfig(GeneralConfig):
    """Node image"""

    gold_image_date: _Month | None = setting(
        None, "Uses the newest gold image (your organization's AMI) of this month, as `YYYY-MM`."
    )
    gold_image_owners: Annotated[Distinct[_Owner], Field(min_length=1)] = setting(
        ["self"], "The AWS accounts to search for gold images."
    )
    gold_image_name_pattern: Annotated[Text, AfterValidator(_placeholders_are_known)] = setting(
        "*-eks-{eks_version}-gi-{gold_image_date}*",
        "The pattern that a gold image's name must match.",
    )
    custom_ami_id: ImageId | None = setting(None, "The ID of your own AMI for the nodes.")
    ami_type: AmiTypeName | None = setting(
        None,
        "The stock image type, such as `AL2023_x86_64_STANDARD`. With a gold or custom image, it "
        "names the operating system if the image's name does not show it. With no image chosen, "
        "nodes run EKS's AL2023 in the variant for their instance types, or Bottlerocket if `fips` "
        "is true.",
    )
    image_revision: Text | None = setting(
        None, "Change this text to move a live cluster's nodes to the newest image."
    )
    ami_kms_key_arn: KeyArn | None = setting(
        None, "The KMS key of an encrypted image that another account shares."
    )

    @property
    def gold_image_pattern(self) -> str:
        return self.gold_image_name_pattern.format(
            eks_version=self.eks_version, gold_image_date=self.gold_image_date
        )

    @property
    def default_ami_type(self) -> str:
        return "BOTTLEROCKET_x86_64_FIPS" if self.fips else "AL2023_x86_64_STANDARD"

    @property
    def has_own_image(self) -> bool:
        return self.gold_image_date is not None or self.custom_ami_id is not None

    def image_problems(self, key: str, kind: str | None, ami_id: object, version: str) -> Problems:
        """Checks a group's or pool's `ami_id` and its `ami_type`, which is `kind`, under `key`."""
        if isinstance(ami_id, Output) and kind not in AMI_TYPES:
            yield refuse(key, "must name the image's family, because ami_id is an Output.")
        elif ami_id is None and kind == CUSTOM and not self.has_own_image:
            yield refuse(key, "is CUSTOM, but there is no ami_id. Set ami_id, or use a stock type.")
        elif ami_id is None:
            yield from _stock_image_problems(key, kind, version)

    @rule
    def _one_image(self) -> Problems:
        if self.gold_image_date and self.custom_ami_id is not None:
            yield warn("custom_ami_id", "has no effect, because gold_image_date wins over it.")
        elif isinstance(self.custom_ami_id, Output) and self.ami_type not in AMI_TYPES:
            yield refuse("ami_type", "must name the image's family, as custom_ami_id is an Output.")

    @rule
    def _stock_image_exists(self) -> Problems:
        if not self.has_own_image:
            yield from _stock_image_problems("ami_type", self.ami_type, self.eks_version)

    @rule
    def _system_nodes_run_linux(self) -> Problems:
        if is_windows(self.ami_type):
            yield refuse(
                "ami_type",
                f"{self.ami_type} cannot run CoreDNS or the controllers. Use a Linux type here, "
                "and the Windows type in a node group.",
            )
