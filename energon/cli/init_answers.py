"""The answers that shape a new project, and their checks."""

import re
from dataclasses import dataclass
from typing import Any

import botocore.session
from botocore.exceptions import UnknownRegionError

from energon.config import ClusterConfig, ConfigError

NEW_VPC = "new"
NO_RANGE = "none"


@dataclass(frozen=True)
class Answers:
    name: str
    region: str = "us-east-1"
    api_cidrs: tuple[str, ...] = ()
    """Empty for a private endpoint."""
    vpc_id: str | None = None
    """None for a VPC that Energon creates."""
    subnet_ids: tuple[str, ...] = ()
    prod: bool = False
    github: bool = False


def name_from(folder_name: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", folder_name.lower()[:30])) or "platform"


# Each of these returns the answer as the config reads it, or raises ValueError with the reason.


def read_name(text: str) -> str:
    longest = _checked("cluster_custom_name", f"{text.strip()}-prod")
    return longest.removesuffix("-prod")


def read_region(text: str) -> str:
    region = text.strip().lower()
    try:
        botocore.session.get_session().get_partition_for_region(region)
    except UnknownRegionError:
        raise ValueError("aws:region must be an AWS region such as us-east-1.") from None
    return region


def read_api_cidrs(text: str) -> tuple[str, ...]:
    if text.strip().lower() == NO_RANGE:
        return ()
    ranges = [each if "/" in each else f"{each}/32" for each in _items(text)]
    return tuple(_checked("endpoint_public_access_cidrs", ranges, endpoint_public_access=True))


def read_vpc_id(text: str) -> str | None:
    if not text.strip():
        raise ValueError(f"vpc_id is empty. Give a VPC's ID, or {NEW_VPC} to create a VPC.")
    return None if text.strip().lower() == NEW_VPC else _checked("vpc_id", text)


def read_subnet_ids(text: str) -> tuple[str, ...]:
    ids = tuple(_checked("subnet_ids", _items(text)))
    if len(set(ids)) < 2:
        raise ValueError("subnet_ids needs two or more subnets, because EKS needs two zones.")
    return ids


def _items(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _checked(key: str, value: object, **others: object) -> Any:
    valid = {"cluster_custom_name": "a", "vpc_id": "vpc-0", "subnet_ids": ["subnet-0", "subnet-1"]}
    try:
        return getattr(ClusterConfig.model_validate(valid | others | {key: value}), key)
    except ConfigError as error:
        raise ValueError(" ".join(f"{each.key} {each.message}" for each in error.errors)) from None
