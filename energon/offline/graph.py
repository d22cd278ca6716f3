"""A planned resource graph, and questions about its order."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import TopologicalSorter
from typing import Any

from energon.config.framework.problems import Problem
from energon.cost import Declared, Estimate, estimate
from energon.offline.account import Account
from energon.resource_types import kind_of


@dataclass(frozen=True, eq=False)
class Resource:
    urn: str
    type: str
    name: str
    parent: str
    inputs: dict[str, Any] = field(repr=False)
    """As sent to the engine, with secrets as `[secret]`."""
    depends_on: list[str] = field(repr=False)
    protect: bool = False
    is_component: bool = False
    provider: str = ""
    ignore_changes: list[str] = field(default_factory=list, repr=False)
    timeouts: dict[str, str] = field(default_factory=dict, repr=False)
    """The `create`, `update` and `delete` timeouts that the program sets."""
    outputs: dict[str, Any] = field(default_factory=dict, repr=False)
    """The resource's inputs, with stand-ins for the values that AWS would assign."""

    @property
    def kind(self) -> str:
        """The last word of the type, such as `NodeGroup`."""
        return kind_of(self.type)


@dataclass(frozen=True)
class Plan:
    resources: list[Resource] = field(default_factory=list)
    outputs: dict[str, Any] = field(default_factory=dict)
    warnings: list[Problem] = field(default_factory=list)
    errors: list[Problem] = field(default_factory=list)
    lookups: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    """Each question that the program asked AWS: its token and arguments."""
    account: Account | None = field(default=None, repr=False, compare=False)
    """The account that answered the lookups. None if the program did not start."""

    @cached_property
    def by_urn(self) -> dict[str, Resource]:
        return {resource.urn: resource for resource in self.resources}

    @cached_property
    def cost(self) -> Estimate:
        return estimate(Declared(each.type, each.name, each.inputs) for each in self.resources)

    def all(self, kind: str, name: str = "") -> list[Resource]:
        """The resources whose type or `kind` is the one given, and whose names contain `name`."""
        return [
            resource
            for resource in self.resources
            if name in resource.name
            and (resource.type == kind or (resource.kind == kind and not resource.is_component))
        ]

    def one(self, kind: str, name: str = "") -> Resource:
        """The single result of `all`. Among several, a name that ends in `name` is preferred."""
        found = self.all(kind, name)
        found = [each for each in found if each.name.endswith(name)] or found
        if len(found) != 1:
            raise LookupError(f"{len(found)} of {kind} {name!r}: {[each.name for each in found]}")
        return found[0]

    def _needs(self, resource: Resource) -> list[str]:
        needs = [*resource.depends_on, resource.provider]
        return [urn for urn in needs if urn in self.by_urn]

    def before(self, resource: Resource) -> set[Resource]:
        """The resources that are created before this one, and deleted after it."""
        seen: set[Resource] = set()
        queue = [resource]
        while queue:
            needs = {self.by_urn[urn] for urn in self._needs(queue.pop())} - seen
            seen |= needs
            queue += needs
        return seen

    def chain_lengths(self, counts: Callable[[Resource], int] = lambda _: True) -> dict[str, int]:
        """For each URN, the longest chain that ends in it. `counts` gives each step's length."""
        needs = {resource.urn: self._needs(resource) for resource in self.resources}
        lengths: dict[str, int] = {}
        for urn in TopologicalSorter(needs).static_order():
            longest = max((lengths[each] for each in needs[urn]), default=0)
            lengths[urn] = longest + counts(self.by_urn[urn])
        return lengths

    def as_json(self) -> dict[str, Any]:
        fields = ("urn", "type", "name", "parent", "inputs", "depends_on", "protect")
        return {
            "resources": [{key: getattr(each, key) for key in fields} for each in self.resources],
            "outputs": self.outputs,
            "warnings": [{"key": each.key, "message": each.message} for each in self.warnings],
            "errors": [{"key": each.key, "message": each.message} for each in self.errors],
            "cost": None if self.errors else self.cost.as_json(),
        }


SLOW_TYPES = frozenset(
    {
        "aws:eks/cluster:Cluster",
        "aws:eks/addon:Addon",
        "aws:eks/capability:Capability",
        "aws:eks/identityProviderConfig:IdentityProviderConfig",
        "aws:eks/nodeGroup:NodeGroup",
        "aws:eks/fargateProfile:FargateProfile",
        "aws:autoscaling/group:Group",
        "kubernetes:helm.sh/v3:Release",
    }
)


def is_slow(resource: Resource) -> bool:
    """Whether AWS takes minutes to create the resource."""
    return resource.type in SLOW_TYPES
