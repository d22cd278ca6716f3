"""The grammar of a template: text, directives and expressions."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal

from energon.userdata import template_nodes as nodes
from energon.userdata.template_nodes import Node
from energon.userdata.template_scanner import SHELL_HINT, Scanner
from energon.userdata.template_values import FUNCTIONS, NUMBER, as_bool, as_number

MAX_DEPTH = 20

_LOOSEST_FIRST = (("||",), ("&&",), ("==", "!="), ("<", "<=", ">", ">="), ("+", "-"))
_UNARY = {"!": lambda value: not as_bool(value), "-": lambda value: -as_number(value)}
_KEYWORDS = {"true": True, "false": False, "null": None}
_OPENED_BY = {"else": "if", "endif": "if", "endfor": "for"}


class Parser:
    def __init__(self, text: str) -> None:
        self.first_lines: dict[str, int] = {}
        self._scanner = Scanner(text)
        self._loop_names: list[str] = []
        self._depth = 0

    def file(self) -> Node:
        return nodes.text(1, self._parts(quoted=False, ends=("",))[0])

    @contextmanager
    def _nested(self) -> Iterator[None]:
        if self._depth == MAX_DEPTH:
            raise self._scanner.error(f"the template is nested more than {MAX_DEPTH} deep.")
        self._depth += 1
        yield
        self._depth -= 1

    def _parts(self, quoted: bool, ends: tuple[str, ...]) -> tuple[list[Node], str]:
        """Reads up to one of the directives in `ends`, where "" is the end of the text."""
        scanner, start = self._scanner, self._scanner.line
        parts: list[Node] = []
        while True:
            literal, opener = scanner.literal(quoted)
            if literal:
                parts.append(nodes.constant(scanner.line, literal))
            if opener == "${":
                parts.append(self._expression())
                scanner.close()
                continue
            if opener and scanner.peek() not in ("if", "for", *_OPENED_BY):
                raise scanner.unexpected("if, else, endif, for or endfor")
            word = scanner.take() if opener else ""
            if word in ("if", "for"):
                with self._nested():
                    parts.append(self._if(quoted) if word == "if" else self._for(quoted))
            elif word in ends:
                if word:
                    scanner.close()
                return parts, word
            elif "" in ends:
                raise scanner.error(f"%{{ {word} }} has no %{{ {_OPENED_BY[word]} }} before it.")
            elif word:
                raise scanner.error(f"expected %{{ {ends[-1]} }}, but found %{{ {word} }}.")
            else:
                opening = _OPENED_BY[ends[-1]]
                raise scanner.error(f"%{{ {opening} }} has no %{{ {ends[-1]} }}.", start)

    def _if(self, quoted: bool) -> Node:
        condition = self._expression()
        self._scanner.close()
        if_true, end = self._parts(quoted, ("else", "endif"))
        if_false = self._parts(quoted, ("endif",))[0] if end == "else" else []
        line = condition.line
        return nodes.choice(condition, nodes.text(line, if_true), nodes.text(line, if_false))

    def _for(self, quoted: bool) -> Node:
        names = [self._scanner.name("a name")]
        if self._scanner.accept(","):
            names.append(self._scanner.name("a name"))
        self._scanner.expect("in")
        collection = self._expression()
        self._scanner.close()
        self._loop_names += names
        body, _ = self._parts(quoted, ("endfor",))
        del self._loop_names[-len(names) :]
        return nodes.loop(names, collection, nodes.text(collection.line, body))

    def _expression(self, closer: str = "") -> Node:
        with self._nested():
            node = self._binary(0)
            if self._scanner.accept("?"):
                node = nodes.choice(node, self._expression(":"), self._expression())
        if closer:
            self._scanner.expect(closer)
        return node

    def _binary(self, level: int) -> Node:
        if level == len(_LOOSEST_FIRST):
            return self._operand()
        first = self._binary(level + 1)
        steps: list[tuple[str, Node]] = []
        while self._scanner.peek() in _LOOSEST_FIRST[level]:
            steps.append((self._scanner.take(), self._binary(level + 1)))
        return nodes.chain(first, steps)

    def _operand(self) -> Node:
        scanner = self._scanner
        if scanner.peek() in _UNARY:
            with self._nested():
                return nodes.call(scanner.line, _UNARY[scanner.take()], [self._operand()])
        first = self._term()
        indexes: list[tuple[str, Node]] = []
        while scanner.accept("["):
            indexes.append(("[", self._expression("]")))
        return nodes.chain(first, indexes)

    def _term(self) -> Node:
        scanner = self._scanner
        word, line = scanner.peek(), scanner.line
        if re.fullmatch(NUMBER, word):
            return nodes.constant(line, Decimal(scanner.take()))
        if scanner.accept("("):
            return self._expression(")")
        if scanner.accept("["):
            return nodes.call(line, lambda *items: items, self._items("]"))
        if scanner.accept('"'):
            parts, _ = self._parts(quoted=True, ends=("",))
            # As in Terraform, "${x}" is x itself, of whatever type.
            return parts[0] if len(parts) == 1 else nodes.text(line, parts)
        name = scanner.name("a value")
        if scanner.accept("("):
            return self._call(line, name)
        if name in _KEYWORDS:
            return nodes.constant(line, _KEYWORDS[name])
        if name not in self._loop_names:
            self.first_lines.setdefault(name, line)
        return nodes.variable(line, name)

    def _items(self, closer: str) -> list[Node]:
        items: list[Node] = []
        while not self._scanner.accept(closer):
            items.append(self._expression())
            if not self._scanner.accept(","):
                self._scanner.expect(closer)
                break
        return items

    def _call(self, line: int, name: str) -> Node:
        if name != "try" and name not in FUNCTIONS:
            known = ", ".join(sorted([*FUNCTIONS, "try"]))
            message = f"{name}() is not a template function (known: {known}). {SHELL_HINT}"
            raise self._scanner.error(message, line)
        arguments = self._items(")")
        if not arguments:
            raise self._scanner.error(f"{name}() has too few arguments.", line)
        if name == "try":
            return nodes.first_that_works(line, arguments)
        apply, count, or_more = FUNCTIONS[name]
        if len(arguments) < count:
            raise self._scanner.error(f"{name}() has too few arguments.", line)
        if len(arguments) > count and not or_more:
            raise self._scanner.error(f"{name}() has too many arguments.", line)
        return nodes.call(line, apply, arguments)
