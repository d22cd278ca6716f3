"""Cuts a template into literal text and the words of its expressions."""

import re
import sys

from energon.userdata.template_values import NUMBER, SPACE, TemplateError

SHELL_HINT = "A shell variable is written $${NAME}, and a literal %{ is written %%{."
NAME = r"[^\W\d][\w-]*"

# A strip marker reaches only the piece beside it, and in a file a piece ends with its line.
_FILE_PIECE = re.compile(r"(?:\$\$\{~?|%%\{~?|[$%](?!\{)|[^$%\n]+)\n?|\n")
_QUOTED_PIECE = re.compile(r'\$\$\{~?|%%\{~?|[$%](?!\{)|(?:\\.|[^$%"\\\n])+')
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\"}
_OPENER = re.compile(r"[$%]\{~?")
_GAP = re.compile(r"(?:[ \t\r\n]+|(?:#|//).*|/\*(?s:.*?)\*/)*")
_WORD = re.compile(rf"{NUMBER}|{NAME}|[=!<>]=|&&|\|\||~\}}|.|")


class Scanner:
    def __init__(self, text: str) -> None:
        self.line = 1
        self._text = text
        self._place = 0
        self._strip_next = False

    def error(self, message: str, line: int | None = None) -> TemplateError:
        return TemplateError(f"line {line or self.line}: {message}")

    def unexpected(self, wanted: str) -> TemplateError:
        found = f"'{word}'" if (word := self.peek()) else "the end of the file"
        return self.error(f"expected {wanted}, but found {found}. {SHELL_HINT}")

    def literal(self, quoted: bool) -> tuple[str, str]:
        """The text up to the next `${` or `%{`, and which of them it is: neither at the end."""
        pieces: list[str] = []
        while piece := self._read(_QUOTED_PIECE if quoted else _FILE_PIECE):
            if piece.startswith(("$${", "%%{")):
                piece = piece[1:]
            pieces.append(_ESCAPE.sub(self._unescape, piece) if quoted else piece)
        opener = self._read(_OPENER)
        if pieces and self._strip_next:
            pieces[0] = pieces[0].lstrip(SPACE)
        if pieces and opener.endswith("~"):
            pieces[-1] = pieces[-1].rstrip(SPACE)
        self._strip_next = False
        if quoted and not opener and not self._read(re.compile('"')):
            raise self.error("a string has no closing quote on its line.")
        return "".join(pieces), opener[:2]

    def close(self) -> None:
        self._strip_next = self.accept("~}")
        if not self._strip_next:
            self.expect("}")

    def peek(self) -> str:
        self._read(_GAP)
        return self._match(_WORD)

    def take(self) -> str:
        self._read(_GAP)
        return self._read(_WORD)

    def accept(self, word: str) -> bool:
        return self.peek() == word and bool(self.take())

    def expect(self, word: str) -> None:
        if not self.accept(word):
            raise self.unexpected(f"'{word}'")

    def name(self, wanted: str) -> str:
        if not re.fullmatch(NAME, self.peek()):
            raise self.unexpected(wanted)
        return self.take()

    def _match(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self._text, self._place)
        return found[0] if found else ""

    def _read(self, pattern: re.Pattern[str]) -> str:
        found = self._match(pattern)
        self._place += len(found)
        self.line += found.count("\n")
        return found

    def _unescape(self, escape: re.Match[str]) -> str:
        if escape[1] in _ESCAPED:
            return _ESCAPED[escape[1]]
        if digits := escape[1][1:]:
            code = int(digits, 16)
            if code <= sys.maxunicode and not 0xD800 <= code <= 0xDFFF:
                return chr(code)
        raise self.error(f"{escape[0]} is not an escape. In quotes, a backslash is written \\\\.")
