"""Fetches a document as Helm or Argo CD would: through the environment's proxy, checking TLS."""

import ssl
from collections.abc import Mapping
from email.message import Message
from http.client import HTTPException
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from energon.automation.checkup.calls import in_sandbox

_SECONDS = 20
_MOST_BYTES = 64 * 2**20
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class NoAnswer(Exception):
    """The message gives the network's or TLS's reason, and never the URL."""


class NotAsked(Exception):
    """The message says why the request was not made."""


class Answer(NamedTuple):
    status: int
    headers: Message
    body: bytes


def fetch(url: str, headers: Mapping[str, str] | None = None, login: str = "") -> Answer:
    """`login` is an Authorization header. It does not follow a redirect to another server."""
    try:
        if in_sandbox() and urlsplit(url).hostname not in _LOOPBACK:
            raise NotAsked("the sandbox does not reach out to the network")
        if urlsplit(url).scheme not in ("http", "https"):
            raise NoAnswer("it is not an HTTP address")
        request = Request(url, headers={"User-Agent": "energon-doctor", **(headers or {})})
        if login:
            request.add_unredirected_header("Authorization", login)
        # Python 3.13's default context rejects the authorities of many proxies. Go does not.
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        tls.load_default_certs()
        with urlopen(request, timeout=_SECONDS, context=tls) as response:
            body = response.read(_MOST_BYTES + 1)
    except HTTPError as error:
        return Answer(error.code, error.headers, b"")
    except (ValueError, HTTPException) as error:
        raise NoAnswer(type(error).__name__) from None
    except OSError as error:
        raise NoAnswer(getattr(error, "reason", error)) from None
    if len(body) > _MOST_BYTES:
        raise NotAsked(f"the answer is larger than {_MOST_BYTES // 2**20} MiB")
    return Answer(response.status, response.headers, body)
