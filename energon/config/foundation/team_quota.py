"""The names and quantities in a team's ResourceQuota and LimitRange."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from energon.config.framework.problems import Problems, refuse
from energon.config.framework.types import LABEL_DOMAIN, LABEL_NAME, Choice, Text, matching

_BINARY = {f"{letter}i": Fraction(1024**power) for power, letter in enumerate("KMGTP", 1)}
_DECIMAL = {unit: Fraction(1000) ** power for power, unit in enumerate(["m", "", *"kMGTP"], -1)}
_QUANTITY = r"(\d{1,15}(\.\d{1,9})?)([KMGTP]i|[mkMGTP])?"
_LARGEST = 2**63 - 1

# The API server takes any name with a slash, but counts only these.
_COUNTED = (
    r"(requests\.|limits\.)?(cpu|memory|ephemeral-storage)",
    r"requests\.storage|(requests\.)?hugepages-\d{1,4}[KMG]i",
    r"pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers",
    r"resourcequotas|services\.(loadbalancers|nodeports)",
    rf"count/{LABEL_DOMAIN}|requests\.{LABEL_DOMAIN}/{LABEL_NAME}",
    rf"{LABEL_DOMAIN}\.storageclass\.storage\.k8s\.io/(requests\.storage|persistentvolumeclaims)",
    rf"{LABEL_DOMAIN}\.deviceclass\.resource\.k8s\.io/devices",
)

# With a quota on one of these, the API server refuses a container that does not state it.
_FALLBACKS = {
    "requests.cpu": "100m",
    "requests.memory": "128Mi",
    "limits.cpu": "500m",
    "limits.memory": "512Mi",
}


def amount(quantity: str) -> Fraction:
    _, number, unit = re.split(r"([\d.]+)", quantity)
    return Fraction(number) * (_BINARY | _DECIMAL)[unit]


def _canonical(quantity: str) -> str:
    """The API server rewrites any other spelling, which Pulumi would show as a change for ever."""
    value = amount(quantity)
    if value > _LARGEST:
        raise ValueError("is larger than Kubernetes can count")
    units = _DECIMAL | _BINARY if quantity.endswith("i") else _DECIMAL
    for unit, size in reversed(units.items()):
        if value % size == 0:
            return f"{value // size}{unit}" if value else "0"
    raise ValueError("is more precise than 1m, the smallest step that Kubernetes counts")


Quantity = Annotated[
    Text,
    matching(_QUANTITY, "must be a quantity such as 20, 500m or 64Gi"),
    AfterValidator(_canonical),
]
QuotaName = Annotated[
    Text,
    Field(max_length=253),
    matching(
        "|".join(_COUNTED),
        "must be a name that a ResourceQuota counts, such as requests.cpu, limits.memory, pods, "
        "count/jobs.batch or requests.nvidia.com/gpu",
    ),
]
DefaultName = Choice[Literal["requests.cpu", "requests.memory", "limits.cpu", "limits.memory"]]


def fraction_problems(key: str, quantities: Mapping[str, str]) -> Problems:
    for name, quantity in quantities.items():
        if amount(quantity).denominator != 1 and not re.fullmatch(r"(\w+\.)?cpu", name):
            message = "must be a whole number. The suffix m means thousandths. For memory, use Mi."
            yield refuse(f"{key}.{name}", message)


def container_defaults(quota: Mapping[str, str], given: Mapping[str, str]) -> dict[str, str]:
    """The given defaults, and a fallback for each one that the quota makes necessary."""
    defaults = {}
    for resource in ("cpu", "memory"):
        request, limit = f"requests.{resource}", f"limits.{resource}"
        if limit in quota or limit in given:
            least = given.get(request, "0")
            defaults[limit] = given.get(limit) or max(_FALLBACKS[limit], least, key=amount)
        # With a default limit alone, Kubernetes would make each container request that limit.
        if limit in defaults or {request, resource} & {*quota, *given}:
            most = defaults.get(limit, _FALLBACKS[request])
            defaults[request] = given.get(request) or min(_FALLBACKS[request], most, key=amount)
    return defaults
