"""Mirrors of images and charts, for a VPC with no way out."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from energon.config.model import Model
from energon.config.types import Text, matching, without_credentials

ChartName = Literal[
    "default",
    "karpenter",
    "karpenter-crd",
    "argo-cd",
    "aws-load-balancer-controller",
    "nvidia-device-plugin",
    "aws-node-termination-handler",
]


def _no_last_slash(address: str) -> str:
    return address.rstrip("/")


def _for_every_chart(value: Any) -> Any:
    return {"default": value} if isinstance(value, str) else value


_Registry = Annotated[
    Text,
    AfterValidator(_no_last_slash),
    matching(
        r"[a-z0-9.-]+(:\d+)?(/[a-z0-9._-]+)*",
        "must be a registry and an optional path, with no scheme, as in example.com/mirror",
    ),
    BeforeValidator(without_credentials),
]
_Repository = Annotated[
    Text,
    AfterValidator(_no_last_slash),
    matching(r"(https?|oci)://[\w.-]+(:\d+)?(/[\w.~%-]+)*", "must be an https:// or oci:// URL"),
    BeforeValidator(without_credentials),
]


class MirrorConfig(Model):
    """Mirrors"""

    image_registry: _Registry | None = Field(
        default=None, description="Takes the place of the registry's host in every chart's images."
    )
    chart_repositories: Annotated[
        dict[ChartName, _Repository],
        BeforeValidator(_for_every_chart, json_schema_input_type=dict[ChartName, str] | str),
    ] = Field(
        default={},
        description="One repository for every chart, or one for each chart's name and `default`.",
    )

    def mirrored_image(self, path: str) -> str | None:
        """`path` is an image's repository without its registry."""
        return self.image_registry and f"{self.image_registry}/{path}"

    def mirrored_repository(self, chart: str) -> str | None:
        repositories: dict[Any, str] = self.chart_repositories
        names = (chart, chart.removesuffix("-crd"), "default")
        return next((repositories[name] for name in names if name in repositories), None)
