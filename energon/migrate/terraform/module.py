"""The locals, variables and files that expressions refer to."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from energon.migrate.model import Argument, Gap
from energon.migrate.terraform import values as v
from energon.migrate.terraform.expressions import Mistake, Scope
from energon.migrate.terraform.syntax import Node, read_text
from energon.migrate.terraform.variable_types import conform

MOST_STEPS = 500_000


@dataclass
class Module:
    folder: Path
    locals: dict[str, Node] = field(default_factory=dict)
    variables: dict[str, dict[str, Node]] = field(default_factory=dict)
    given: dict[str, Argument] = field(default_factory=dict)
    """From variable files."""
    _known: dict[str, Any] = field(default_factory=dict)
    _resolving: set[str] = field(default_factory=set)
    _steps: int = 0

    def argument(self, node: Node, may_be_unused: bool = False) -> Argument:
        try:
            return Argument(v.bounded(Scope(self).value(node)), node.where)
        except Mistake as mistake:
            if may_be_unused:
                return Argument(Gap("an expression with no value", node.where), node.where)
            raise mistake.error from None
        except v.TooLarge as error:
            raise node.error(str(error)) from None
        except RecursionError:
            raise node.error("the expression is nested too deeply") from None

    def step(self) -> None:
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise v.TooLarge(f"the expressions take over {MOST_STEPS:,} steps")

    def reference(self, root: str, name: str, node: Node) -> Any:
        """`NotImplemented` for what only Terraform can know."""
        if root == "path" and name in ("module", "root"):
            return "."
        declared = {"local": self.locals, "var": self.variables.keys() | self.given.keys()}
        if name not in declared.get(root, ()):
            return NotImplemented
        key = f"{root}.{name}"
        if key in self._resolving:
            raise node.error(f"{key} refers to itself")
        if key not in self._known:
            self._resolving.add(key)
            try:
                self._known[key] = v.bounded(
                    Scope(self).value(self.locals[name])
                    if root == "local"
                    else self._variable(name, node)
                )
            finally:
                self._resolving.remove(key)
        return self._known[key]

    def _variable(self, name: str, node: Node) -> Any:
        scope, declared = Scope(self), self.variables.get(name, {})

        def flag(key: str, default: bool = False) -> bool:
            return v.truth(scope.value(declared[key])) if key in declared else default

        if flag("sensitive") or flag("ephemeral"):
            return Gap(f"var.{name}", node.where, is_secret=True)
        given = self.given.get(name)
        if given and (given.value is not None or flag("nullable", True)):
            value = given.value
        elif "default" in declared:
            value = scope.value(declared["default"])
        else:
            return NotImplemented
        try:
            return conform(scope, value, declared["type"]) if "type" in declared else value
        except v.Invalid as error:
            raise declared["type"].error(f"var.{name} does not fit its type: {error}") from None

    def file(self, name: str) -> str:
        try:
            path = (self.folder / name).resolve()
            if path.is_relative_to(self.folder.resolve()) and path.is_file():
                return read_text(path)
        except (OSError, ValueError):
            pass
        raise v.Unknowable
