"""AWS tags, checked against the rules of every service that Energon tags."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from energon.config.foundation import quotas
from energon.config.framework.types import Text

MOST_TAGS = quotas.TAGS.most or 0
CLUSTER_TAG = "energon:cluster"
"""Holds the cluster's name, on every resource of the cluster."""
GROUP_TAG = "energon:group"
"""On each Auto Scaling group."""
POOL_TAG = "karpenter.sh/nodepool"
"""Karpenter sets it on each instance, and as a label on each node."""
STACK_TAG = "energon:stack"
PRODUCTION_TAG = "energon:production"
"""`STACK_TAG` and `PRODUCTION_TAG` are only on the control plane."""

_RESERVED = {
    r"(?i:aws):.*": "AWS reserves the prefix aws:",
    r"energon:.*": "Energon reserves the prefix energon:",
    r"eks:.*": "EKS sets the eks: tags itself",
    r"kubernetes\.io/cluster/.*": (
        "Energon sets this tag itself, and a copy on a second security group breaks load balancers"
    ),
    r"karpenter\.sh/node(pool|claim)|karpenter\.k8s\.aws/ec2nodeclass": "Karpenter sets this tag",
}


def _taggable(text: str) -> str:
    # EC2 takes any character, but the same tags go on IAM roles, EKS resources and buckets.
    if not re.fullmatch(r"[\w .:/=+\-@]*", text):
        raise ValueError("may hold only letters, digits, spaces and _.:/=+-@ to be valid in IAM")
    return text


def _not_reserved(key: str) -> str:
    for pattern, reason in _RESERVED.items():
        if re.fullmatch(pattern, key):
            raise ValueError(f"cannot be used: {reason}. Remove it")
    return key


_Key = Annotated[
    Text,
    Field(min_length=1, max_length=128),
    AfterValidator(_taggable),
    AfterValidator(_not_reserved),
]
TagValue = Annotated[Text, Field(max_length=256), AfterValidator(_taggable)]
Tags = Annotated[dict[_Key, TagValue], Field(max_length=MOST_TAGS)]


def is_allowed(key: str, value: str) -> bool:
    """Whether a config may give this tag."""
    try:
        return all(map(_taggable, [_not_reserved(key), value or " "]))
    except ValueError:
        return False


def survives_plain_yaml(key: str, value: str) -> bool:
    """Whether a tag is safe in the load balancer controller's chart, which does not quote tags."""
    return "=" not in key and not re.search(r":( |$)", f"{key}={value}")
