"""The base of a cluster's parts, which gives them names, tags and resource options."""

import asyncio
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

import pulumi

from energon.config.foundation.general import GeneralConfig
from energon.lookups.framework.engine import is_offline
from energon.lookups.framework.own_names import own_name
from energon.policies.document import Place
from energon.resource_types import PART_PREFIX

_T = TypeVar("_T")


@dataclass(frozen=True)
class ClusterContext:
    """What every part needs to know about its cluster to name, tag and protect a resource."""

    owner: pulumi.Resource
    name: str
    """The component's name, which starts the name of each child."""
    config: GeneralConfig
    place: Place
    protect: bool
    transformations: Sequence[pulumi.ResourceTransformation] = ()

    @property
    def cluster_name(self) -> str:
        return self.config.cluster_custom_name

    def physical_name(self, purpose: str, limit: int = 64) -> str:
        return own_name(self.config, self.place, purpose, limit)

    def tags(self, *own: Mapping[str, str], name: str | None = None) -> dict[str, str]:
        """Merges tags. A part's own override the cluster's, and the standard tags override both."""
        tags = {"Name": name} if name else {}
        for layer in (self.config.tags, *own, self.config.standard_tags):
            tags.update(layer)
        return tags


class Part(pulumi.ComponentResource):
    """A child component. Other parts wait on `ready`, because the whole component is too coarse."""

    KIND: ClassVar[str]
    """Appears in every child's URN, so it must never change."""

    def __init__(
        self, context: ClusterContext, key: str, inputs: Mapping[str, Any] | None = None
    ) -> None:
        self.context = context
        self.prefix = f"{context.name}-{key}"
        self.ready: list[pulumi.Resource] = []
        options = pulumi.ResourceOptions(
            parent=context.owner, transformations=[*context.transformations]
        )
        super().__init__(PART_PREFIX + self.KIND, self.prefix, inputs, options)
        # A part has no outputs. Pulumi sends this call without waiting for the children anyway.
        self.register_outputs({})

    def child(self, *keys: str) -> str:
        """A child's name. No key contains a slash, so different keys never give the same name."""
        return "/".join([self.prefix, *keys])

    def options(
        self, depends_on: Iterable[pulumi.Input[pulumi.Resource]] = (), **options: Any
    ) -> pulumi.ResourceOptions:
        return pulumi.ResourceOptions(parent=self, depends_on=list(depends_on), **options)

    def renamable(self) -> pulumi.ResourceOptions:
        """Options for a resource that is replaced only when its name changes. By default, a named
        resource is deleted first, along with everything that refers to it, including nodes."""
        return self.options(delete_before_replace=False)

    def protected(
        self, depends_on: Iterable[pulumi.Resource] = (), **options: Any
    ) -> pulumi.ResourceOptions:
        """Options for the cluster, its data and its KMS keys, which cannot be recreated."""
        return self.options(depends_on, protect=self.context.protect or None, **options)


def is_real_update() -> bool:
    """False in a preview and in an offline plan, which wait for nothing and change nothing."""
    return not (pulumi.runtime.is_dry_run() or is_offline())


async def until_created(resources: Iterable[pulumi.Resource]) -> None:
    # The engine gives a resource its URN once it is created.
    await asyncio.gather(*(resource.urn.future() for resource in resources))


def label_of(text: str) -> str:
    """Makes text safe for a resource's name, where two colons would end a field of the URN."""
    return re.sub(r"^arn:[^:]*:iam::", "", text).replace("::", ":~")


def labelled(values: Iterable[_T], owner: str = "") -> dict[str, _T]:
    """Names for the resources that a list makes.

    A literal is named by its value, so that moving it in the config replaces nothing. An Output
    has no value yet, so it is named by its position among the list's Outputs.
    """
    named: dict[str, _T] = {}
    outputs = 0
    for value in values:
        if isinstance(value, str):
            named[label_of(value)] = value
        else:
            outputs += 1
            named[f"{owner}#{outputs}"] = value
    return named
