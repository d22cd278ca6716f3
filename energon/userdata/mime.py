"""MIME archives for cloud-init and nodeadm."""

import hashlib
from collections.abc import Sequence
from email.message import EmailMessage
from email.policy import default
from typing import NamedTuple

SHELL = "text/x-shellscript"

_POLICY = default.clone(max_line_length=None)


class Part(NamedTuple):
    content_type: str
    content: str


def with_shebang(script: str) -> str:
    return script if script.startswith("#!") else f"#!/bin/bash\n{script}"


def archive(parts: Sequence[Part]) -> str:
    # A boundary made from the content cannot be in it, and is the same every time.
    boundary = hashlib.sha256(repr(list(parts)).encode()).hexdigest()[:24]
    message = EmailMessage(_POLICY)
    message["MIME-Version"] = "1.0"
    message["Content-Type"] = f'multipart/mixed; boundary="{boundary}"'
    for content_type, content in parts:
        part = EmailMessage(_POLICY)
        maintype, _, subtype = content_type.partition("/")
        # cloud-init garbles text outside ASCII unless it is in base64.
        encoding = "7bit" if content.isascii() else "base64"
        part.set_content(content.encode(), maintype, subtype, cte=encoding)
        del part["MIME-Version"]
        message.attach(part)
    return message.as_string()
