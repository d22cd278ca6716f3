"""Reads the templates that Terraform's `templatefile` reads."""

from collections.abc import Mapping

from energon.userdata.template_nodes import Scope, evaluate
from energon.userdata.template_parser import Parser
from energon.userdata.template_scanner import SHELL_HINT
from energon.userdata.template_values import TemplateError, Value, as_text

__all__ = ["Template", "TemplateError"]


class Template:
    """A parsed template. `names` holds the variables that it refers to, in any branch."""

    def __init__(self, text: str) -> None:
        parser = Parser(text.removeprefix("\ufeff"))
        self._root = parser.file()
        self._first_lines = parser.first_lines
        self.names = frozenset(self._first_lines)

    def render(self, variables: Mapping[str, Value]) -> str:
        """Values are written as they are: a `${` in one is text."""
        for name, line in self._first_lines.items():
            if name not in variables:
                known = ", ".join(sorted(variables)) or "none"
                raise TemplateError(
                    f"line {line}: {name} is not a template variable (known: {known}). {SHELL_HINT}"
                )
        return as_text(evaluate(self._root, Scope(variables)))
