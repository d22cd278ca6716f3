"""EKS add-ons, and whether each comes before or after the nodes."""

from typing import Annotated, Any, Literal

from pydantic import Field

from energon.config.foundation.tags import Tags
from energon.config.framework.deferred import RoleArn
from energon.config.framework.documents import Document, value_at
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, advise, refuse, warn
from energon.config.framework.types import Choice, Duration, ServiceAccountName, Text, matching
from energon.config.platform.addon_kinds import ADDON_KINDS, NEEDS_CERT_MANAGER, VPC_CNI

_AddonName = Annotated[
    Text, matching(r"[a-z0-9][a-z0-9_-]{0,99}", "must be an add-on's name, such as metrics-server")
]
_AddonVersion = Annotated[
    Text,
    matching(
        r"v\d{1,9}\.\d{1,9}\.\d{1,9}(-[\w.-]+)?", "must be a version such as v1.19.2-eksbuild.1"
    ),
]


class AddonIdentity(Model):
    role_arn: RoleArn = Field(description="An IAM role that trusts EKS Pod Identity.")
    service_account: ServiceAccountName = Field(description="The add-on's service account.")


class Timeouts(Model):
    create: Duration | None = setting(None, "How long creation may take, such as `30m`.")
    update: Duration | None = setting(None, "How long an update may take.")
    delete: Duration | None = setting(None, "How long deletion may take.")


class Addon(Model):
    enabled: bool = setting(True, "Installs the add-on. Set it to false to remove a default one.")
    before_compute: bool | None = setting(
        None,
        "Installs the add-on before any node. Unset: true only for vpc-cni, kube-proxy and the Pod "
        "Identity agent.",
    )
    addon_version: _AddonVersion | None = setting(
        None, "The add-on's version. Unset: EKS's default for the Kubernetes version."
    )
    most_recent: bool = setting(False, "Uses the newest version instead of EKS's default.")
    configuration_values: Document = setting(
        {}, "The add-on's settings, as a mapping, JSON or YAML. They are merged over Energon's."
    )
    use_defaults: bool = setting(
        True,
        "Gives the add-on Energon's settings and role. If false, it gets only the settings and "
        "roles that you give here.",
    )
    resolve_conflicts_on_create: Choice[Literal["NONE", "OVERWRITE"]] = setting(
        "OVERWRITE", "Whether the install overwrites Kubernetes objects that already exist."
    )
    resolve_conflicts_on_update: Choice[Literal["NONE", "OVERWRITE", "PRESERVE"]] = setting(
        "OVERWRITE", "What an update does with fields that were changed by hand."
    )
    preserve: bool = setting(False, "Leaves the add-on's pods running when it is removed.")
    service_account_role_arn: RoleArn | None = setting(
        None, "Your own IRSA role for the add-on, instead of Energon's role."
    )
    pod_identity_association: list[AddonIdentity] = setting(
        [], "Your own Pod Identity roles for the add-on, instead of Energon's role."
    )
    timeouts: Timeouts = setting(Timeouts, "How long Pulumi waits for the add-on.")
    tags: Tags = setting({}, "Tags for the add-on.")

    @property
    def has_own_role(self) -> bool:
        return self.service_account_role_arn is not None or bool(self.pod_identity_association)

    @rule
    def _one_version(self) -> Problems:
        if self.addon_version and self.most_recent:
            yield refuse("most_recent", "has no effect beside addon_version. Remove one of them.")

    @rule
    def _one_role_per_account(self) -> Problems:
        accounts = [each.service_account for each in self.pod_identity_association]
        if len(set(accounts)) < len(accounts):
            yield refuse("pod_identity_association", "names a service account twice. Remove one.")

    @rule
    def _settings_need_the_addon(self) -> Problems:
        if not self.enabled:
            for key in sorted(self.model_fields_set - {"enabled"}):
                yield warn(key, "has no effect, because the add-on is not enabled.")


def comes_before_compute(name: str, addon: Addon) -> bool:
    if addon.before_compute is not None:
        return addon.before_compute
    return name in ADDON_KINDS and ADDON_KINDS[name].before_compute


def cert_manager_keys(name: str, addon: Addon) -> list[str]:
    """The keys that make an add-on need cert-manager."""
    return [
        f"addons.{name}.configuration_values.{path}" if path else f"addons.{name}"
        for path in NEEDS_CERT_MANAGER.get(name, ())
        if not path or value_at(addon.configuration_values, *path.split(".")) is True
    ]


def switches_as_text(values: dict[str, Any]) -> dict[str, Any]:
    """The CNI's schema wants `"true"` and `"1"` where YAML gives a boolean or a number."""

    def text(value: Any) -> Any:
        return str(value).lower() if isinstance(value, int) else value

    def with_text_env(section: Any) -> Any:
        if not isinstance(section, dict) or not isinstance(section.get("env"), dict):
            return section
        return section | {"env": {key: text(value) for key, value in section["env"].items()}}

    return {
        key: text(value) if key.startswith("enable") else with_text_env(value)
        for key, value in with_text_env(values).items()
    }


class AddonConfig(Model):
    """Add-ons"""

    addons: Annotated[dict[_AddonName, Addon], Field(max_length=50)] = setting(
        {}, "Extra EKS add-ons, and settings for the default ones, by their names in EKS."
    )

    @rule
    def _order_can_finish(self) -> Problems:
        for name, addon in self.addons.items():
            key = f"addons.{name}.before_compute"
            if not addon.enabled:
                continue
            if name == VPC_CNI and addon.before_compute is False:
                yield refuse(
                    key,
                    "is false, but no node can become ready without the CNI, so the update would "
                    "never finish. Remove it.",
                )
            elif addon.before_compute and name not in ADDON_KINDS:
                yield advise(
                    key, "is true, so if the add-on has a Deployment, it fails after 20 minutes."
                )
            elif addon.before_compute and ADDON_KINDS[name].needs_nodes:
                yield refuse(
                    key,
                    f"is true, but {name} needs a node to run on, and would fail after "
                    "20 minutes. Remove it.",
                )
