"""The parts of a parsed template, and what each evaluates to."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from energon.userdata.template_values import (
    OPERATORS,
    TemplateError,
    Value,
    WrongValueError,
    as_bool,
    as_list,
    as_text,
    common_type,
)

# Loops multiply. A step costs 10 and a character 1, which is ample for EC2's 16 KB of user data.
_MAX_WORK = 2_000_000
_STEP = 10


@dataclass
class _Work:
    left: int = _MAX_WORK


@dataclass(frozen=True)
class Scope:
    variables: Mapping[str, Value]
    work: _Work = field(default_factory=_Work)


class Node(NamedTuple):
    line: int
    run: Callable[[Scope], Value]


class _EvaluationError(TemplateError):
    """The only fault that try() and a branch that is not taken hide."""


def evaluate(node: Node, scope: Scope) -> Value:
    scope.work.left -= _STEP
    if scope.work.left < 0:
        raise TemplateError(f"line {node.line}: the template loops or writes too much.")
    try:
        value = node.run(scope)
    except WrongValueError as wrong:
        raise _EvaluationError(f"line {node.line}: {wrong}") from None
    scope.work.left -= _size(value)
    return value


def _size(value: Value) -> int:
    if isinstance(value, list | tuple):
        return sum(_STEP + _size(item) for item in value)
    return len(value) if isinstance(value, str) else 0


def constant(line: int, value: Value) -> Node:
    return Node(line, lambda _: value)


def variable(line: int, name: str) -> Node:
    return Node(line, lambda scope: scope.variables[name])


def call(line: int, function: Callable[..., Value], arguments: Sequence[Node]) -> Node:
    return Node(line, lambda scope: function(*[evaluate(node, scope) for node in arguments]))


def text(line: int, parts: Sequence[Node]) -> Node:
    written = [call(part.line, as_text, [part]) for part in parts]
    return call(line, lambda *pieces: "".join(pieces), written)


def chain(first: Node, steps: Sequence[tuple[str, Node]]) -> Node:
    """Operators of one precedence, from left to right."""

    def run(scope: Scope) -> Value:
        value = evaluate(first, scope)
        for operator, operand in steps:
            if operator in ("&&", "||") and as_bool(value) == (operator == "||"):
                return as_bool(value)
            value = OPERATORS[operator](value, evaluate(operand, scope))
        return value

    return Node(first.line, run) if steps else first


def choice(condition: Node, if_true: Node, if_false: Node) -> Node:
    def run(scope: Scope) -> Value:
        holds = as_bool(evaluate(condition, scope))
        taken, other = (if_true, if_false) if holds else (if_false, if_true)
        value = evaluate(taken, scope)
        with suppress(_EvaluationError):
            return common_type(value, [value, evaluate(other, scope)])
        return value

    return Node(condition.line, run)


def first_that_works(line: int, attempts: Sequence[Node]) -> Node:
    def run(scope: Scope) -> Value:
        for attempt in attempts[:-1]:
            with suppress(_EvaluationError):
                return evaluate(attempt, scope)
        return evaluate(attempts[-1], scope)

    return Node(line, run)


def loop(names: Sequence[str], collection: Node, body: Node) -> Node:
    """`names` is the item's name, or the index's and the item's."""

    def run(scope: Scope) -> Value:
        pieces: list[str] = []
        for index, item in enumerate(as_list(evaluate(collection, scope))):
            variables = {**scope.variables, names[0]: Decimal(index), names[-1]: item}
            pieces.append(as_text(evaluate(body, replace(scope, variables=variables))))
        return "".join(pieces)

    return Node(collection.line, run)
