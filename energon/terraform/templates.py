"""Splits a quoted string, a heredoc or a template file into text and expressions."""

import re
import textwrap
from dataclasses import dataclass, field, replace

from energon.terraform.syntax import NAME, SHELL_HINT, Node, Source, mask, parse_expression
from energon.terraform.values import MOST_DEPTH, TOO_DEEP
from energon.white_space import SPACE

_OPENER = re.compile(r"\$\$\{|%%\{|([$%]\{)(~?)")
_DIRECTIVE = re.compile(
    rf"\s*(?:(if)(?![\w-])|(else|endif|endfor)\s*\Z|(for)\s+({NAME})(?:\s*,\s*({NAME}))?\s+in\b)"
)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\"}


@dataclass
class Directive:
    """A `for` if it has names, and otherwise an `if`."""

    subject: Node
    names: list[str]
    body: list["Piece"] = field(default_factory=list)
    otherwise: list["Piece"] = field(default_factory=list)


Piece = str | Node | Directive


def _unescaped(source: Source, start: int, end: int) -> str:
    def character(escape: re.Match[str]) -> str:
        source.spend(start, 0.25)
        code = int(escape[1][1:], 16) if escape[1][1:] else None
        if code is not None and not 0xD800 <= code <= 0xDFFF:
            return chr(code)
        if escape[1] not in _ESCAPED:
            reason = f"{escape[0][:2]} is not an escape. In quotes, write a backslash as \\\\."
            raise source.error(start + escape.start(), reason)
        return _ESCAPED[escape[1]]

    return _ESCAPE.sub(character, source.text[start:end])


def pieces_of(node: Node) -> list[Piece]:
    """The pieces of a string, or of a whole file. They are split once and kept on the node."""
    if "pieces" not in vars(node):
        if node.kind == "file":
            pieces = _split(node.source, 0, node.end)
        elif node.text.startswith('"'):
            pieces = _split(node.source, node.start + 1, node.end - 1, quoted=True)
        else:
            body = node.text[node.text.index("\n") + 1 : node.text.rindex("\n") + 1]
            body = textwrap.dedent(body) if node.text.startswith("<<-") else body
            heredoc = replace(node.source, text=body, first_line=node.where.line + 1)
            pieces = _split(heredoc, 0, len(body))
        vars(node)["pieces"] = pieces
    return vars(node)["pieces"]


def _split(source: Source, at: int, end: int, quoted: bool = False) -> list[Piece]:
    pieces: list[Piece] = []
    # For each open directive: its first word, its start, itself, and the pieces that hold it.
    opened: list[tuple[str, int, Directive, list[Piece]]] = []
    strip_next = False
    while True:
        source.spend(at, 1)
        found = _OPENER.search(source.text, at, end)
        stop = found.start() if found else end
        literal = _unescaped(source, at, stop) if quoted else source.text[at:stop]
        # Outside quotes, a ~ strips no further than the neighbouring line.
        if strip_next:
            reach = len(literal) if quoted else literal.find("\n") + 1 or len(literal)
            literal = literal[:reach].lstrip(SPACE) + literal[reach:]
        if found and found[2]:
            kept = 0 if quoted else literal.rfind("\n", 0, -1) + 1
            literal = literal[:kept] + literal[kept:].rstrip(SPACE)
        if literal:
            pieces.append(literal)
        if not found:
            break
        if not found[1]:
            pieces.append(found[0][1:])
            at, strip_next = found.end(), False
            continue
        code = mask(source, found.end(), found[1])
        at, strip_next = found.end() + len(code) + 1, code.endswith("~")
        code = code.removesuffix("~")
        if found[1] == "${":
            pieces.append(parse_expression(source, found.end(), code))
            continue
        if not (head := _DIRECTIVE.match(code)):
            raise source.error(stop, f"expected if, else, endif, for or endfor. {SHELL_HINT}")
        word, *names = filter(None, head.groups())
        if word in ("if", "for"):
            if len(opened) == MOST_DEPTH:
                raise source.error(stop, TOO_DEEP)
            subject = parse_expression(source, found.end() + head.end(), code[head.end() :])
            pieces.append(directive := Directive(subject, names))
            opened.append((word, stop, directive, pieces))
            pieces = directive.body
            continue
        if not opened:
            needed = "for" if word == "endfor" else "if"
            raise source.error(stop, f"%{{ {word} }} has no %{{ {needed} }} before it.")
        first, _, directive, outer = opened[-1]
        if word == f"end{first}":
            pieces = outer
            opened.pop()
        elif (first, word) == ("if", "else") and pieces is directive.body:
            pieces = directive.otherwise
        else:
            raise source.error(stop, f"expected %{{ end{first} }}, but found %{{ {word} }}.")
    if opened:
        first, start, *_ = opened[-1]
        raise source.error(start, f"%{{ {first} }} has no %{{ end{first} }}.")
    return pieces
