"""What is read from Terraform, and what it is translated into."""

from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True, order=True)
class Where:
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Gap:
    """A value that only Terraform can know. It may stand at any depth of plain data."""

    expression: str
    """Its source text, such as `module.vpc.vpc_id`."""
    where: Where
    is_secret: bool = False
    """From a sensitive variable, or made with one. `expression` then holds only its name."""


@dataclass(frozen=True)
class Argument:
    value: Any
    where: Where


@dataclass(frozen=True)
class ModuleCall:
    name: str
    source: str
    """Empty for a lone `.tfvars` file, whose variables are the arguments."""
    version: str | None
    where: Where
    arguments: dict[str, Argument]
    """Without `source` and `version`, but with `count`, `for_each`, `providers`, `depends_on`."""


@dataclass(frozen=True)
class Configuration:
    calls: list[ModuleCall]
    region: Argument | None = None
    default_tags: Argument | None = None
    """These two are the default AWS provider's."""


Fate = Literal["carried over", "renamed", "not needed", "unsupported"]


@dataclass(frozen=True)
class Entry:
    """What became of one input."""

    input: str
    """Such as `module.eks.node_groups.web.min_capacity`."""
    where: Where
    fate: Fate
    detail: str = ""
    """Our key, or the reason."""


@dataclass
class Translation:
    source: str
    """Such as `terraform-aws-eks v17`."""
    config: dict[str, Any] = field(default_factory=dict)
    """Our keys, with no namespace."""
    entries: list[Entry] = field(default_factory=list)
    defaults: dict[str, str] = field(default_factory=dict)
    """Keys that were written out only because the source's default differs, and why."""
