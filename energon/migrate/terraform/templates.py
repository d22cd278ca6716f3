"""Splits a quoted string, a heredoc or a template file into text and expressions."""

import re
import textwrap
from dataclasses import dataclass, field
from functools import lru_cache

from energon.migrate.terraform.syntax import Node, error_at, parse_expression
from energon.migrate.terraform.values import Invalid

_OPENING = re.compile(r"\$\$\{|%%\{|[$%]\{")
_IN_QUOTES = re.compile(r'\\.|\$\$\{|%%\{|[$%]\{|"')
_DIRECTIVE = re.compile(r"\s*(if\b|else\b|endif\b|endfor\b|for\s+([\w\s,-]+?)\s+in\b)")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\"}


@dataclass
class Directive:
    """An `if`, or a `for` when it has names."""

    subject: Node
    names: list[str]
    body: list["Piece"] = field(default_factory=list)
    otherwise: list["Piece"] = field(default_factory=list)


Piece = str | Node | Directive


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    if len(code) > 1:
        return chr(int(code[1:], 16))
    if code not in _ESCAPES:
        raise Invalid("a backslash in a quoted string must be doubled")
    return _ESCAPES[code]


def _closing(source: str, at: int) -> int:
    """The index after the brace that closes the one before `at`."""
    while at < len(source):
        character, at = source[at], at + 1
        if character == "}":
            return at
        if character == "{":
            at = _closing(source, at)
        while character == '"' and (match := _IN_QUOTES.search(source, at)):
            at = _closing(source, match.end()) if match[0] in ("${", "%{") else match.end()
            if match[0] == '"':
                break
    raise Invalid("a ${ or %{ is never closed")


def of_string(node: Node) -> list[Piece]:
    line, column = node.position
    if node.kind == "string":
        return split(node.text[1:-1], node.file, line, column + 1, quoted=True)
    body = "".join(f"{row}\n" for row in node.text.split("\n")[1:-2])
    trimmed = node.kind == "heredoc_template_trim"
    return split(textwrap.dedent(body) if trimmed else body, node.file, line + 1, 1)


@lru_cache(maxsize=1024)
def split(source: str, file: str, line: int, column: int, quoted: bool = False) -> list[Piece]:
    def position(index: int) -> tuple[int, int]:
        newline = source.rfind("\n", 0, index)
        return line + source.count(
            "\n", 0, index
        ), index - newline if newline >= 0 else column + index

    root: list[Piece] = []
    open_bodies: list[tuple[str, list[Piece], list[Piece]]] = [("", root, [])]
    at, strip_next = 0, False
    while True:
        match = _OPENING.search(source, at)
        kind, pieces, otherwise = open_bodies[-1]
        literal = source[at : match.start() if match else None]
        if quoted:
            literal = re.sub(r"\\(u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|.)", _unescape, literal)
        # Outside quotes, a ~ strips no further than the neighbouring line.
        if strip_next:
            literal = literal.lstrip() if quoted else re.sub(r"\A[^\S\n]*\n?", "", literal)
        if match and len(match[0]) == 2 and source.startswith("~", match.end()):
            kept = 0 if quoted else literal.rfind("\n", 0, -1) + 1
            literal = literal[:kept] + literal[kept:].rstrip()
        if literal:
            pieces.append(literal)
        if not match:
            if kind:
                raise error_at(file, *position(at), "a template directive is never ended")
            return root
        if len(match[0]) == 3:
            pieces.append(match[0][1:])
            at, strip_next = match.end(), False
            continue
        at = _closing(source, match.end())
        strip_next = source[at - 2] == "~"
        start, end = match.end() + (source[match.end()] == "~"), at - 1 - strip_next
        if match[0] == "${":
            pieces.append(parse_expression(source[start:end], file, *position(start)))
            continue
        found = _DIRECTIVE.match(source, start, end)
        word = found[1].split()[0] if found else ""
        if found and word in ("if", "for"):
            subject = parse_expression(source[found.end() : end], file, *position(found.end()))
            directive = Directive(subject, re.findall(r"[\w-]+", found[2] or ""))
            pieces.append(directive)
            open_bodies.append((word, directive.body, directive.otherwise))
        elif (kind, word) == ("if", "else"):
            open_bodies[-1] = ("else", otherwise, [])
        elif (kind, word) in (("if", "endif"), ("else", "endif"), ("for", "endfor")):
            open_bodies.pop()
        else:
            raise error_at(file, *position(match.start()), "unexpected template directive")
