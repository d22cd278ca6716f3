"""Auto Mode, in which EKS runs the nodes, their storage and their load balancers."""

from typing import Literal

from energon.config.compute.group_settings import Policies
from energon.config.framework.deferred import RoleArn
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, refuse, warn
from energon.config.framework.types import Choice, Distinct

AUTO_NODE_POLICIES = ("AmazonEKSWorkerNodeMinimalPolicy", "AmazonEC2ContainerRegistryPullOnly")


class AutoMode(Model):
    enabled: bool = setting(False, "Turns Auto Mode on.")
    node_pools: Distinct[Choice[Literal["general-purpose", "system"]]] = setting(
        ["general-purpose", "system"], "The built-in node pools that EKS runs."
    )
    node_role_arn: RoleArn | None = setting(
        None, "An existing IAM role for Auto Mode's nodes. Changing it replaces the cluster."
    )

    @rule
    def _settings_need_the_switch(self) -> Problems:
        if not self.enabled:
            report = warn if self.is_set("enabled") else refuse
            for key in sorted(self.model_fields_set - {"enabled"}):
                yield report(key, "has no effect unless enabled is true.")


class AutoModeConfig(Model):
    """Auto Mode"""

    compute_config: AutoMode | None = setting(None, "The settings of EKS Auto Mode.")
    node_iam_role_additional_policies: Policies = setting(
        {}, "The ARNs of extra policies for the role of Auto Mode's nodes, as a map or a list."
    )
    enable_auto_mode_custom_tags: bool = setting(
        False, "Lets Auto Mode put your own tags on its nodes, volumes and load balancers."
    )

    @property
    def is_auto_mode(self) -> bool:
        return self.compute_config is not None and self.compute_config.enabled

    @property
    def auto_mode_pools(self) -> list[str]:
        auto = self.compute_config
        return sorted(auto.node_pools) if auto and auto.enabled else []

    def unless_auto_mode(self, switch: str) -> bool:
        """Whether a feature that Auto Mode supplies is on. In Auto Mode, it is off by default."""
        return getattr(self, switch) and (self.is_set(switch) or not self.is_auto_mode)

    @rule
    def _policies_go_on_our_node_role(self) -> Problems:
        auto = self.compute_config
        if self.node_iam_role_additional_policies and auto and auto.node_role_arn is not None:
            yield refuse(
                "node_iam_role_additional_policies",
                "has no effect beside compute_config.node_role_arn. Give that role these rights "
                "yourself.",
            )
