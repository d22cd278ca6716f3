"""Plain value types that several topics share. deferred.py has those that may be Outputs."""

import ipaddress
import re
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache, partial
from typing import Annotated, Any, Literal, TypeVar, cast

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    GetCoreSchemaHandler,
    GetJsonSchemaHandler,
    StringConstraints,
)
from pydantic_core import CoreSchema, core_schema

from energon.config.framework.limits import LONGEST_LINE
from energon.config.framework.messages import HiddenValueError
from energon.config.framework.yaml_scalars import is_rewritten_date

_T = TypeVar("_T")


# pydantic's own two markers inspect their function's signature at each of hundreds of uses, which
# slows the start of every plan.
class _Converted(BeforeValidator):
    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        return core_schema.no_info_before_validator_function(cast(Any, self.func), handler(source))


class _Checked(AfterValidator):
    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> Any:
        return core_schema.no_info_after_validator_function(cast(Any, self.func), handler(source))


def _as_text(value: Any) -> Any:
    """YAML turns unquoted text into numbers and booleans, so this turns them back."""
    match value:
        case Enum():
            return value.value
        case None:
            return ""
        case bool():
            return str(value).lower()
        case int():
            return str(value)
        case float():
            raise ValueError("was read as a number, which loses digits (1.30 is 1.3): quote it")
    return value


def _one_line(value: str) -> str:
    # This also bounds the time that any pattern takes.
    if len(value) > LONGEST_LINE:
        raise ValueError(f"is longer than the limit of {LONGEST_LINE:,} characters")
    if is_rewritten_date(value):
        raise ValueError("looks like an unquoted date that YAML has rewritten: quote it")
    if re.fullmatch(r"\d(\.\d+)?e\+\d{2,3}", value):
        raise ValueError("looks like text, such as 1234e56, that YAML read as a number: quote it")
    if not value.isprintable():
        raise ValueError("must be one line, with no control or invisible characters")
    return value


Text = Annotated[str, _Converted(_as_text), _Checked(_one_line)]


@dataclass(frozen=True)
class _Matching(_Checked):
    pattern: str = ""

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        described = handler(schema)
        # Editors' regular expressions lack Python's flags and named groups.
        if "(?" in self.pattern:
            return described
        if not any(re.fullmatch(self.pattern, each) for each in ("1", "123456789012", "true")):
            described = described | {"type": "string"}
        return described | {"pattern": rf"^\s*({self.pattern})\s*$"}


def matching(pattern: str, expectation: str) -> AfterValidator:
    """Refuses text that does not match. `expectation` completes "the value …"."""

    def check(value: str) -> str:
        if not re.fullmatch(pattern, value, re.ASCII):
            raise ValueError(expectation)
        return value

    return _Matching(check, pattern)


def _trimmed(value: Any) -> Any:
    value = value.value if isinstance(value, Enum) else value
    return value.strip() if isinstance(value, str) else value


Choice = Annotated[_T, _Converted(_trimmed)]
"""Wraps a `Literal`, so that it also accepts an Enum member and text with spaces around it."""
Switch = Choice[Literal["enabled", "disabled"]]


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("must be a whole number")
    return value


Number = Annotated[int, _Converted(_not_boolean)]
Count = Annotated[Number, Field(ge=0, le=100_000)]


def whole_characters(value: str) -> str:
    if re.search("[\ud800-\udfff]", value):
        raise ValueError("holds half of a Unicode surrogate pair. Write the character itself")
    return value


def _unix_text(value: str) -> str:
    if "\0" in value:
        raise ValueError("must not hold a NUL character")
    # A carriage return after a shebang stops a script from running.
    return whole_characters(value).removeprefix("\ufeff").replace("\r\n", "\n")


Script = Annotated[str, StringConstraints(strip_whitespace=False), _Checked(_unix_text)]


def _only_certificates(pem: str) -> str:
    from cryptography import x509

    if "PRIVATE KEY" in pem:
        raise HiddenValueError("holds a private key. Give only the authority's certificate")
    try:
        x509.load_pem_x509_certificates(pem.encode())
    except ValueError:
        raise HiddenValueError("must be your authority's certificate, in PEM") from None
    return pem


Certificates = Annotated[Script, _Checked(_only_certificates)]


_WITH_CREDENTIALS = re.compile(
    r"(https?|oci)://[^/]*@"  # A token can stand in place of the user's name.
    r"|\w+://[^/@:\[]*:(?!\d*/)[^@]*@"  # A password, unlike a port, is not a number before a slash.
    r"|[^/@:]*:[^/@]*@"
)


def without_credentials(value: Any) -> Any:
    """Refuses a URL that has credentials in it, because the URL is stored unencrypted."""
    if isinstance(value, str) and _WITH_CREDENTIALS.match(value.strip()):
        raise HiddenValueError("holds credentials, which would be stored in the clear. Remove them")
    return value


def _distinct(values: list[Any]) -> list[Any]:
    return list(dict.fromkeys(values))


Distinct = Annotated[list[_T], _Checked(_distinct)]
"""A list in which a repeated entry counts once."""


def _cidr(version: Literal[4, 6], example: str, value: str) -> str:
    try:
        address = (ipaddress.IPv4Interface if version == 4 else ipaddress.IPv6Interface)(value)
    except ValueError:
        address = None
    if address is None or "/" not in value:
        raise ValueError(f"must be an IPv{version} range, such as {example}")
    if int(address) != int(address.network.network_address):
        raise ValueError(f"has host bits set: write {address.network}")
    return str(address.network)


# The cache is for a list of ranges that many rules share.
Ipv4Cidr = Annotated[Text, _Checked(lru_cache(1024)(partial(_cidr, 4, "10.0.0.0/16")))]
Ipv6Cidr = Annotated[Text, _Checked(lru_cache(1024)(partial(_cidr, 6, "2001:db8::/56")))]


Name = Annotated[
    Text,
    matching(
        r"[A-Za-z0-9][\w-]{0,62}",
        "must be at most 63 letters, digits, - or _, and start with a letter or digit",
    ),
]
"""The key of an entry in a map, or an EKS name."""

DNS_LABEL = r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"
# The two halves of a Kubernetes label's key, before and after its slash.
LABEL_DOMAIN = r"[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*"
LABEL_NAME = r"[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?"

KubernetesName = Annotated[
    Text,
    matching(
        DNS_LABEL,
        "must be a Kubernetes name: at most 63 lowercase letters, digits and inner hyphens",
    ),
]
ServiceAccountName = Annotated[
    Text,
    matching(
        r"[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?",
        "must be a service account's name: lowercase letters, digits and inner hyphens or dots",
    ),
]
SecretName = Annotated[
    Text, matching(r"[\w/+=.@:-]{1,2048}", "must be a Secrets Manager secret's name or ARN")
]
Duration = Annotated[
    Text, matching(r"(\d{1,6}[hms]){1,3}", "must be a duration such as 30s, 5m or 1h30m")
]
RoleName = Annotated[
    Text, matching(r"[\w+=,.@-]{1,64}", "must have at most 64 letters, digits or _+=,.@-")
]
ChartVersion = Annotated[
    Text,
    matching(
        r"\d{1,4}\.\d{1,4}\.\d{1,4}(-[\w.]+)?",
        'must be a full version in quotes and with no "v", such as "1.2.3"',
    ),
]


def seconds_in(duration: str) -> int:
    """Turns `1h30m` into 5400. Text with no number, such as `Never`, gives 0."""
    units = {"h": 3600, "m": 60, "s": 1}
    return sum(int(count) * units[unit] for count, unit in re.findall(r"(\d{1,12})(\D)", duration))


def literals(values: Any) -> list[str]:
    """The entries of a list that are not Outputs. Empty if the list itself is an Output."""
    return [value for value in values if isinstance(value, str)] if type(values) is list else []


def by_position(entries: Any) -> Any:
    """Turns a list into a map keyed by position, for a key that accepts either."""
    if isinstance(entries, list):
        return {str(position): entry for position, entry in enumerate(entries)}
    return entries
