"""The whole config, and the rules that span its topics."""

from collections.abc import Mapping
from typing import Any, Self

from energon.config.addon_kinds import COREDNS, KUBE_PROXY, POD_IDENTITY_AGENT, VPC_CNI
from energon.config.addons import comes_before_compute
from energon.config.layout import Layout
from energon.config.model import rule, run_rules
from energon.config.problems import Problems, refuse, settle
from energon.config.stack import load_stack_config


class ClusterConfig(Layout):
    """Every input of `EnergonCluster`. Making one raises `ConfigError` with all that is wrong."""

    @classmethod
    def from_stack(cls, namespace: str = "energon", **overrides: Any) -> Self:
        """The stack's keys under `namespace:`. Overrides win, and may be Outputs."""
        return load_stack_config(cls, namespace, overrides)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """A copy that, unlike pydantic's own, is validated."""
        given = {key: getattr(self, key) for key in self.model_fields_set}
        return self.model_validate({**given, **(update or {})})

    def _validated(self) -> None:
        settle(self.problems())

    @rule
    def _groups_are_sound(self) -> Problems:
        for group in self.node_groups:
            yield from run_rules(group)

    @rule
    def _an_image_is_chosen(self) -> Problems:
        if self.has_main_group and not self.has_image:
            yield refuse(
                "gold_image_date",
                "or custom_ami_id must choose the nodes' image. For one of EKS's own, "
                "set ami_type, for example to AL2023_x86_64_STANDARD.",
            )

    @rule
    def _something_runs_the_system(self) -> Problems:
        if not self.node_groups:
            yield refuse("create_main_node_group", "is false, and there is no other compute.")

    @rule
    def _nodes_keep_their_addons(self) -> Problems:
        for name, need in {
            VPC_CNI: "no node gets ready without it",
            KUBE_PROXY: "pods reach no service without it",
            COREDNS: "controllers cannot find AWS without it",
        }.items():
            if name not in self.installed_addons:
                yield refuse(f"addons.{name}.enabled", f"is false, but {need}. Remove it.")

    @rule
    def _roles_can_reach_pods(self) -> Problems:
        agent = self.installed_addons.get(POD_IDENTITY_AGENT)
        key = f"addons.{POD_IDENTITY_AGENT}"
        if not self.uses_pod_identity:
            if not self.enable_irsa:
                yield refuse(
                    "enable_irsa",
                    "is false, but the controllers cannot use Pod Identity here "
                    "(see enable_eks_pod_identities), so they would have no roles. Remove it.",
                )
        elif agent is None:
            yield refuse(
                f"{key}.enabled",
                "is false, but the controllers need it. Set enable_eks_pod_identities to false.",
            )
        elif not comes_before_compute(POD_IDENTITY_AGENT, agent):
            yield refuse(
                f"{key}.before_compute",
                "is false, but the CNI gets its role from the agent, so no node would get ready. "
                "Remove it.",
            )
