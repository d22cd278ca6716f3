"""Kubernetes versions on EKS, and the oldest Karpenter that supports each.

Support is stated here and not worked out from the clock, so that a plan does not change by the day.
"""

import re
from datetime import timedelta
from typing import Literal, NamedTuple

from energon.config.framework.problems import Problems, listed, refuse

LAST_AL2_VERSION = "1.32"
ROLLBACK_WINDOW = timedelta(days=7)


class Release(NamedTuple):
    support: Literal["ended", "extended", "standard"]
    oldest_karpenter: str


RELEASES = {
    "1.29": Release("ended", "0.34"),
    "1.30": Release("ended", "0.37"),
    "1.31": Release("ended", "1.0.5"),
    "1.32": Release("extended", "1.2"),
    "1.33": Release("extended", "1.5"),
    "1.34": Release("extended", "1.6"),
    "1.35": Release("standard", "1.9"),
    "1.36": Release("standard", "1.13"),
    "1.37": Release("standard", "1.15"),
}

OFFERED = tuple(version for version, release in RELEASES.items() if release.support != "ended")


def numbers(version: str) -> tuple[int, ...]:
    """Turns `1.14.1-rc.1` into `(1, 14, 1)`, for comparing."""
    return tuple(int(part) for part in version.partition("-")[0].split("."))


def numbers_in(version: str) -> list[int]:
    """Like `numbers`, but counts the build too, as in 1.36.2-20261201 or v1.20.4-eksbuild.2."""
    return [int(number) for number in re.findall(r"\d{1,18}", version)]


def is_older(version: str, other: str) -> bool:
    return numbers_in(version) < numbers_in(other)


def unless_offered(key: str, version: str) -> Problems:
    """Refuses a version that is too old for a new cluster."""
    if numbers(version) < numbers(OFFERED[0]):
        yield refuse(key, f"{version} is no longer offered by EKS. Use one of {listed(OFFERED)}.")


def oldest_karpenter(kubernetes_version: str) -> str:
    """A Kubernetes version that is newer than the table gets the answer of its last row."""
    known = [version for version in RELEASES if numbers(version) <= numbers(kubernetes_version)]
    return RELEASES[known[-1]].oldest_karpenter if known else "1.0"
