"""SSM parameters that the next run's lookups read. They hold nothing secret."""

import json
from collections.abc import Iterable, Mapping

import pulumi
import pulumi_aws as aws

from energon.components.part import Part, Site
from energon.config.naming import choices_parameter


def create_record(
    part: Part, name: str, value: str, after: Iterable[pulumi.Resource] = ()
) -> aws.ssm.Parameter:
    return aws.ssm.Parameter(
        part.child(name.rpartition("/")[2]),
        name=name,
        type="String",
        insecure_value=value,
        # Free up to 4 KB, and larger only where it has to be.
        tier="Advanced" if len(value) > 4096 else None,
        description=f"Kept by Energon for the EKS cluster {part.site.cluster_name}",
        tags=part.site.tags(),
        opts=part.options(after),
    )


class Choices(Part):
    KIND = "Choices"

    def __init__(self, site: Site, choices: Mapping[str, str]) -> None:
        super().__init__(site, "records")
        text = json.dumps(choices, sort_keys=True, separators=(",", ":"))
        self.record = create_record(self, choices_parameter(site.cluster_name), text)
        """Made before any bucket or key alias, so that one found without it is a leftover."""
        self.register_outputs({})
