"""A node group as it will be built, wherever in the config its settings came from."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from energon.config.groups import ManagedNodeGroup
from energon.config.model import rule
from energon.config.problems import Problems, refuse
from energon.config.scheduling import Taint

_LONGEST_EKS_KEY = 63


@dataclass(frozen=True)
class NodeGroup:
    name: str
    settings: ManagedNodeGroup
    path: str
    """Where its settings are in the config, but for those in `moved`."""
    moved: Mapping[str, str]

    def key(self, setting: str) -> str:
        """The key under which the user wrote a setting, or would write it."""
        return self.moved.get(setting, f"{self.path}.{setting}")

    @property
    def desired_size(self) -> int:
        desired = self.settings.desired_size
        return self.settings.min_size if desired is None else desired

    @property
    def taints(self) -> list[Taint]:
        return sorted(self.settings.taints.values(), key=str)

    @rule
    def _sizes_are_in_order(self) -> Problems:
        least, most = self.settings.min_size, self.settings.max_size
        if least > most:
            yield refuse(
                self.key("min_size"),
                f"{least} is above {self.key('max_size')} ({most}). Lower one or raise the other.",
            )
        elif most == 0:
            yield refuse(self.key("max_size"), "0 must be at least 1. For no nodes, use min_size.")
        elif not least <= self.desired_size <= most:
            yield refuse(
                self.key("desired_size"),
                f"{self.desired_size} must be from {self.key('min_size')} ({least}) "
                f"to {self.key('max_size')} ({most}).",
            )

    @rule
    def _eks_accepts_the_labels(self) -> Problems:
        for label in self.settings.labels:
            key = f"{self.key('labels')}.{label}"
            if re.match(r"(kubernetes\.io|k8s\.io|eks\.amazonaws\.com)/", label):
                yield refuse(key, "has a prefix that EKS reserves. Use a domain of your own.")
            if len(label) > _LONGEST_EKS_KEY:
                yield refuse(key, "is over 63 characters, EKS's limit with the domain. Shorten it.")

    @rule
    def _eks_accepts_the_taints(self) -> Problems:
        for taint in self.taints:
            if len(taint.key) > _LONGEST_EKS_KEY:
                yield refuse(self.key("taints"), f"{taint.key} is over EKS's 63 characters.")
