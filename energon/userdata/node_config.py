"""Writes Energon's NodeConfig for nodeadm, and reads the user's."""

import re
from collections.abc import Mapping
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ValidationError

from energon.config.framework.documents import value_at
from energon.terraform.values import TooLarge, size
from energon.userdata import kubelet
from energon.userdata.boot import MOST_BYTES, Part, UserDataError
from energon.userdata.mime import NODE_CONFIG


class _Taint(BaseModel):
    key: str
    value: str = ""
    effect: str


class _KubeletConfig(BaseModel):
    maxPods: int | None = None
    registerWithTaints: list[_Taint] = []


class _Kubelet(BaseModel):
    config: _KubeletConfig = _KubeletConfig()
    flags: list[str] = []
    maxPodsExpression: str = ""


class Spec(BaseModel):
    """The fields that Energon's NodeConfig also sets."""

    cluster: dict[str, Any] = {}
    kubelet: _Kubelet = _Kubelet()
    instance: Any = None

    @property
    def default_variables(self) -> list[str]:
        given = value_at(self.instance, "environment", "default")
        return list(map(str, given)) if isinstance(given, dict) else []

    @property
    def sets_max_pods(self) -> bool:
        given = self.kubelet
        flag = kubelet.values(given.flags, kubelet.MAX_PODS)
        return bool(given.config.maxPods or given.maxPodsExpression or flag)

    @property
    def taints(self) -> list[str]:
        in_config = self.kubelet.config.registerWithTaints
        in_flags = kubelet.values(self.kubelet.flags, kubelet.TAINTS)
        return [f"{each.key}={each.value}:{each.effect}" for each in in_config] + in_flags


class _Document(BaseModel):
    apiVersion: Literal["node.eks.aws/v1alpha1"]
    kind: Literal["NodeConfig"]
    spec: Spec


def document_of(spec: Mapping[str, Any]) -> dict[str, Any]:
    return {"apiVersion": "node.eks.aws/v1alpha1", "kind": "NodeConfig", "spec": spec}


def part(spec: Mapping[str, Any]) -> Part:
    return Part(NODE_CONFIG, yaml.safe_dump(document_of(spec), sort_keys=False))


def read(given: Part, setting: str) -> tuple[Part, Spec]:
    """Returns the part in a form that nodeadm can read, and the part's spec."""
    if len(re.sub(r"(?m)^ *#.*", "", given.content)) > MOST_BYTES:
        raise UserDataError(setting, "has a NodeConfig of over 16 KB, which is all that EC2 takes.")
    try:
        document = yaml.safe_load(given.content)
        size(document)  # Raises if aliases make the document huge, or endless.
        spec = _Document.model_validate(document).spec
    except TooLarge:
        raise UserDataError(setting, "has a NodeConfig that is nested too deeply.") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise UserDataError(setting, f"has a NodeConfig {_fault(error)}.") from None
    words = (word for flag in spec.kubelet.flags for word in flag.split())
    spec.kubelet.flags = kubelet.flags_of(words, setting)
    if not given.content.isascii():
        # YAML's escapes keep the part out of base64, which older nodeadm does not decode.
        given = given._replace(content=yaml.safe_dump(document, sort_keys=False))
    return given, spec


def _fault(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        reason = "must be a map" if first["type"] == "model_type" else first["msg"]
        return f"that is wrong at {'.'.join(map(str, first['loc'])) or 'the top level'}: {reason}"
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return f"that is not valid YAML: {error.problem}, on line {error.problem_mark.line + 1}"
    return f"that is not valid YAML: {str(error).splitlines()[0]}"
