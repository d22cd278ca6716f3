"""Works out the value of an expression."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from energon.migrate.model import Gap
from energon.migrate.terraform import functions, operators, templates
from energon.migrate.terraform import values as v
from energon.migrate.terraform.syntax import Node

_LONGEST_QUOTE = 160
_NEEDS = ", which needs "


class Mistake(Exception):
    """An `Invalid` expression, and which one."""

    def __init__(self, node: Node, message: str) -> None:
        self.error = node.error(message)


class Surroundings(Protocol):
    def reference(self, root: str, name: str, node: Node) -> Any: ...
    def file(self, name: str) -> str: ...
    def step(self) -> None: ...


def unknown(node: Node, *causes: Any) -> Gap:
    """The gap for an expression that needs the gaps in `causes`."""
    found = v.gaps(list(causes))
    if secret := next((gap for gap in found if gap.is_secret), None):
        return secret
    source = node.text.strip()
    if re.search(r"\bsensitive\s*\(", source):
        return Gap("sensitive(...)", node.where, is_secret=True)
    if "\n" in source or len(source) > _LONGEST_QUOTE:
        source = f"{node.parts[0].text}(...)" if node.kind == "function_call" else "an expression"
    origin = found[0].expression.rpartition(_NEEDS)[2] if found else ""
    if origin not in source:
        source += _NEEDS + origin
    return Gap(source, node.where)


@dataclass(frozen=True)
class Scope:
    module: Surroundings
    names: dict[str, Any] = field(default_factory=dict)
    """Those of the enclosing `for`, or of a template file."""

    def value(self, node: Node) -> Any:
        self.module.step()
        try:
            return _RULES[node.kind](self, node)
        except v.Invalid as error:
            raise Mistake(node, str(error)) from None

    def attempt(self, node: Node) -> Any:
        """For a branch that Terraform may never take."""
        try:
            return self.value(node)
        except Mistake:
            return None

    def each(self, names: list[str], collection: Any) -> Iterator["Scope"]:
        """An unknown collection gives one unknown member, so that secrets in the body show."""
        for pair in [(collection,) * 2] if isinstance(collection, Gap) else v.pairs(collection):
            self.module.step()
            yield replace(self, names=self.names | dict(zip(names[::-1], pair[::-1], strict=False)))

    def render(self, node: Node, pieces: list[templates.Piece]) -> Any:
        if len(pieces) == 1 and isinstance(pieces[0], Node):
            return self.value(pieces[0])
        results, size = [], 0
        for result in self._rendered(pieces):
            results.append(result if isinstance(result, Gap) else v.text(result))
            size += len(result) if isinstance(result, str) else 0
            v.check_size(len(results), size)
        return unknown(node, results) if v.gaps(results) else "".join(results)

    def _rendered(self, pieces: list[templates.Piece]) -> Iterator[Any]:
        for piece in pieces:
            if not isinstance(piece, templates.Directive):
                yield piece if isinstance(piece, str) else self.value(piece)
            elif isinstance(subject := self.value(piece.subject), Gap):
                yield subject
                with suppress(Mistake, v.Invalid):  # Only to find a secret in it.
                    for inner in self.each(piece.names, subject):
                        yield from v.gaps(list(inner._rendered(piece.body + piece.otherwise)))
            elif piece.names:
                for inner in self.each(piece.names, subject):
                    yield from inner._rendered(piece.body)
            else:
                yield from self._rendered(piece.body if v.truth(subject) else piece.otherwise)


def _object(scope: Scope, node: Node) -> Any:
    keys, items = [], []
    for key, item in (element.parts for element in node.parts):
        is_bare = re.fullmatch(r"[A-Za-z_][\w-]*", key.text)
        keys.append(key.text if is_bare else scope.value(key.parts[0]))
        items.append(scope.value(item))
    if v.gaps(keys):
        return unknown(node, keys, items)
    return dict(zip(map(v.text, keys), items, strict=True))


def _traversal(scope: Scope, node: Node) -> Any:
    steps: list[Node] = []
    base = node
    while base.kind.endswith("expr_term") and "(" not in base.tokens:
        base, *last = base.parts
        steps = [step for part in last for step in _steps(part)] + steps
    if base.kind == "identifier" and base.text not in scope.names and steps:
        value = scope.module.reference(base.text, steps.pop(0).text[1:], node)
        if value is NotImplemented:
            keys = [scope.attempt(step.parts[0]) for step in steps if step.kind == "braces_index"]
            return unknown(node, [gap for gap in v.gaps(keys) if gap.is_secret])
    else:
        value = scope.value(base)
    return _follow(scope, node, value, steps)


def _steps(part: Node) -> list[Node]:
    """A splat is followed by the steps that it applies to each member."""
    return [part, *part.parts] if part.kind.endswith("splat") else [part]


def _follow(scope: Scope, node: Node, value: Any, steps: list[Node]) -> Any:
    if not steps:
        return value
    step, *rest = steps
    if isinstance(value, Gap):
        path = "".join(s.tokens[0] if s.kind.endswith("splat") else s.text for s in steps)
        return value if value.is_secret else replace(value, expression=value.expression + path)
    if step.kind.endswith("splat"):
        items = value if isinstance(value, list) else [] if value is None else [value]
        # The older splat, `.*`, ends at the first index.
        ends = (i for i, s in enumerate(rest) if s.kind == "braces_index")
        end = next(ends, len(rest)) if step.kind == "attr_splat" else len(rest)
        return _follow(
            scope, node, [_follow(scope, node, x, rest[:end]) for x in items], rest[end:]
        )
    key = scope.value(step.parts[0]) if step.kind == "braces_index" else step.text[1:]
    if isinstance(key, Gap):
        return unknown(node, key, value)
    return _follow(scope, node, v.member(value, key), rest)


def _conditional(scope: Scope, node: Node) -> Any:
    test, yes, no = node.parts
    if isinstance(condition := scope.value(test), Gap):
        return unknown(node, condition, scope.attempt(yes), scope.attempt(no))
    return scope.value(yes if v.truth(condition) else no)


def _binary(scope: Scope, node: Node) -> Any:
    first, term = node.parts
    sign, second = term.parts
    symbol = re.findall(r"[=!<>]=|&&|\|\||\S", sign.tokens[0].rpartition("\n")[2])[-1]
    left = scope.value(first)
    if left is {"&&": False, "||": True}.get(symbol, NotImplemented):
        return left
    right = scope.value(second)
    if v.gaps([left, right]):
        return unknown(node, left, right)
    return operators.apply(symbol, left, right)


def _unary(scope: Scope, node: Node) -> Any:
    if isinstance(value := scope.value(node.parts[0]), Gap):
        return unknown(node, value)
    return not v.truth(value) if node.tokens == ["!"] else v.from_number(-v.number(value))


def _for(scope: Scope, node: Node) -> Any:
    intro, *body = node.parts
    *names, subject = intro.parts
    test = body.pop().parts[0] if body[-1].kind == "for_cond" else None
    collection = scope.value(subject)
    rows, undecided = [], [collection] if isinstance(collection, Gap) else []
    for inner in scope.each([name.text for name in names], collection):
        wanted = inner.value(test) if test else True
        if undecided or isinstance(wanted, Gap):
            undecided += [wanted, *map(inner.attempt, body)]
        elif v.truth(wanted):
            rows.append([inner.value(part) for part in body])
    if undecided or (len(body) == 2 and v.gaps([row[0] for row in rows])):
        return unknown(node, undecided, rows)
    if len(body) == 1:
        return v.bounded([item for (item,) in rows])
    groups: dict[str, list[Any]] = {}
    for key, item in rows:
        groups.setdefault(v.text(key), []).append(item)
    if "..." in node.tokens:
        return v.bounded(groups)
    if len(groups) < len(rows):
        raise v.Invalid("two members have the same key")
    return v.bounded({key: item for key, (item,) in groups.items()})


def _try(scope: Scope, node: Node, choices: list[Node]) -> Any:
    for index, choice in enumerate(choices):
        try:
            value = scope.value(choice)
        except Mistake:
            continue
        if isinstance(value, Gap):
            return unknown(node, value, [scope.attempt(other) for other in choices[index + 1 :]])
        return value
    raise v.Invalid("no argument of try has a value")


def _call(scope: Scope, node: Node) -> Any:
    name = "::".join(part.text for part in node.parts if part.kind == "identifier")
    listed = node.parts[-1]
    given = listed.parts if listed.kind == "arguments" else []
    if name == "sensitive":
        return Gap("sensitive(...)", node.where, is_secret=True)
    if name == "try":
        return _try(scope, node, given)
    if name == "can" and len(given) == 1:
        try:
            value = scope.value(given[0])
        except Mistake:
            return False
        return unknown(node, value) if v.gaps(value) else True
    arguments = v.bounded([scope.value(argument) for argument in given])
    try:
        if "..." in listed.tokens:
            if isinstance(arguments[-1], Gap):
                raise v.Unknowable
            arguments += v.sequence(arguments.pop())
        match name, arguments:
            case "file", [str(path)]:
                return scope.module.file(path)
            case "templatefile", [str(path), dict(names)]:
                pieces = templates.split(scope.module.file(path), path.removeprefix("./"), 1, 1)
                return Scope(scope.module, names).render(node, pieces)
        return v.bounded(functions.call(name, arguments))
    except v.Unknowable:
        return unknown(node, arguments)


def _string(scope: Scope, node: Node) -> Any:
    return scope.render(node, templates.of_string(node))


_RULES: dict[str, Callable[[Scope, Node], Any]] = {
    "expr_term": lambda scope, node: scope.value(node.parts[0]),
    "int_lit": lambda _, node: v.whole(node.text),
    "float_lit": lambda _, node: (v.Fraction if "." in node.text else _exponent)(node.text),
    "literal_value": lambda _, node: {"true": True, "false": False, "null": None}[node.text],
    "identifier": lambda scope, node: scope.names.get(node.text, Gap(node.text, node.where)),
    "template_string": lambda _, node: unknown(node),
    "tuple": lambda scope, node: [scope.value(part) for part in node.parts],
    "object": _object,
    "conditional": _conditional,
    "binary_op": _binary,
    "unary_op": _unary,
    "function_call": _call,
    **dict.fromkeys(["string", "heredoc_template", "heredoc_template_trim"], _string),
    **dict.fromkeys(["for_tuple_expr", "for_object_expr"], _for),
    **dict.fromkeys(["index_expr_term", "get_attr_expr_term"], _traversal),
    **dict.fromkeys(["attr_splat_expr_term", "full_splat_expr_term"], _traversal),
}


def _exponent(written: str) -> Any:
    return v.from_number(v.number(written))
