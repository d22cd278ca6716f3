"""Labels and taints of nodes."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, WithJsonSchema

from energon.config.foundation import quotas
from energon.config.framework.model import Expanded, Model, setting
from energon.config.framework.types import LABEL_DOMAIN, LABEL_NAME, Text, by_position, matching

Effect = Literal["NoSchedule", "PreferNoSchedule", "NoExecute"]

EKS_EFFECTS: dict[Effect, str] = {
    "NoSchedule": "NO_SCHEDULE",
    "PreferNoSchedule": "PREFER_NO_SCHEDULE",
    "NoExecute": "NO_EXECUTE",
}

LabelKey = Annotated[
    Text,
    Field(max_length=317),
    matching(
        rf"({LABEL_DOMAIN}/)?{LABEL_NAME}",
        "must be an optional domain and /, then at most 63 letters, digits and inner -_.",
    ),
]
LabelValue = Annotated[
    Text, matching(rf"({LABEL_NAME})?", "must be at most 63 letters, digits and inner -_.")
]


def _kubernetes_effect(value: Any) -> Any:
    """Accepts `NO_SCHEDULE`, `no_schedule` and `NoSchedule` alike."""
    spelling = re.sub(r"[\s_-]", "", value).lower() if isinstance(value, str) else None
    return next((effect for effect in EKS_EFFECTS if effect.lower() == spelling), value)


_ANY_SPELLING = {
    "anyOf": [
        {"enum": [*EKS_EFFECTS, *EKS_EFFECTS.values()]},
        {"type": "string", "pattern": "^(prefer_)?no_schedule$|^no_execute$"},
    ]
}


class Taint(Model):
    # The schema does not require `key`, because in a map the entry's name supplies it.
    model_config = ConfigDict(json_schema_extra={"required": ["effect"]})

    key: LabelKey = Field(description="The taint's key.")
    value: LabelValue = setting("", "The taint's value.")
    effect: Annotated[
        Effect, BeforeValidator(_kubernetes_effect), WithJsonSchema(_ANY_SPELLING)
    ] = Field(
        description="`NoSchedule`, `PreferNoSchedule` or `NoExecute`. `NO_SCHEDULE` etc. work too."
    )

    def __str__(self) -> str:
        return f"{self.key}={self.value}:{self.effect}"

    @property
    def toleration(self) -> dict[str, str]:
        return {"key": self.key, "operator": "Exists", "effect": self.effect}


def _spelled_out(key: Any, taint: Any) -> Any:
    if isinstance(taint, str):
        value, _, effect = taint.rpartition(":")
        return Expanded({"key": key, "value": value, "effect": effect}, {})
    return Expanded({"key": key}, taint) if isinstance(taint, dict) else taint


def _taints_by_name(taints: Any) -> Any:
    if isinstance(taints, dict):
        return {key: _spelled_out(key, taint) for key, taint in taints.items()}
    return by_position(taints)


def _each_taint_once(taints: dict[str, Taint]) -> dict[str, Taint]:
    readable = [vars(taint) for taint in taints.values()]
    pairs = [(each["key"], each["effect"]) for each in readable if {"key", "effect"} <= set(each)]
    if len(set(pairs)) < len(pairs):
        raise ValueError("has two taints with the same key and effect. Remove one")
    return taints


def _kubelet_may_set(key: str) -> str:
    domain = key.rpartition("/")[0]
    guarded = re.fullmatch(r"(.*\.)?(kubernetes|k8s)\.io", domain)
    if guarded and not re.fullmatch(r"(.*\.)?(kubelet|node)\.kubernetes\.io", domain):
        raise ValueError(
            "is a label that a kubelet may not give itself, so the node would never join. "
            "Use a domain of your own, or node.kubernetes.io/"
        )
    return key


Taints = Annotated[
    dict[Text, Taint],
    Field(max_length=quotas.TAINTS.most),
    BeforeValidator(_taints_by_name, json_schema_input_type=dict[str, Taint | str] | list[Taint]),
    AfterValidator(_each_taint_once),
]
"""A list of taints, or a map to taints, to `value:Effect` or to `Effect`."""

Labels = Annotated[
    dict[Annotated[LabelKey, AfterValidator(_kubelet_may_set)], LabelValue], Field(max_length=100)
]
PoolLabels = Annotated[dict[LabelKey, LabelValue], Field(max_length=100)]
"""Karpenter sets a pool's labels through the API, so it may use domains that a kubelet may not."""
