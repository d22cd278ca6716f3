"""Keeps secrets out of other programs' messages, which may quote the values that they refuse."""

import re
from base64 import b64encode
from collections.abc import Iterable

_PIECE = 7
"""Helm's YAML parser quotes this many characters of a long value."""


def redacted(message: str, secrets: Iterable[str]) -> str:
    """Hides every piece of a secret, since a template may have cut, escaped or encoded it."""
    texts = set(secrets) - {""}
    # The base64 of a text depends on its position in the whole that was encoded.
    texts |= {b64encode(text.encode()[skip:]).decode() for text in texts for skip in range(3)}
    pieces = {text[at : at + _PIECE].lower() for text in texts for at in range(len(text))}
    spans = [
        (at, at + _PIECE)
        for at in range(len(message) - _PIECE + 1)
        if message[at : at + _PIECE].lower() in pieces
    ]
    for text in texts:
        if 0 < len(text) < _PIECE:
            word = rf"(?<![^\W_]){re.escape(text)}(?![^\W_])"
            spans += [found.span() for found in re.finditer(word, message, re.IGNORECASE)]
    hidden = {at for span in spans for at in range(*span)}
    return "".join(
        each if at not in hidden else "" if at - 1 in hidden else "[secret]"
        for at, each in enumerate(message)
    )
