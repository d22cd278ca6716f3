"""The rules that join add-ons, charts and Argo CD to each other and to the cluster."""

from energon.config.foundation.tags import survives_plain_yaml
from energon.config.framework.documents import value_at
from energon.config.framework.model import rule
from energon.config.framework.problems import Problems, advise, refuse, warn
from energon.config.platform import addon_kinds as kinds
from energon.config.platform.addon_rules import bare_addon_problems, missing_addons
from energon.config.platform.gitops.access import credential_problems, duplicate_problems
from energon.config.resolved import ResolvedConfig


@rule
def _charts_read_their_values(config: ResolvedConfig) -> Problems:
    for row in config.controllers:
        if row.users_values(config):
            # Imported here, like the next, so that a config with no values does not load it.
            from energon.config.platform.chart_values import value_problems

            yield from value_problems(config, row)


@rule
def _overrides_cancel_no_key(config: ResolvedConfig) -> Problems:
    if config.overrides_values:
        from energon.config.platform.overrides import clashes

        yield from clashes(config)


@rule
def _repositories_have_credentials(config: ResolvedConfig) -> Problems:
    if config.enable_argocd and config.checks("repository_credentials"):
        yield from credential_problems(config)


@rule
def _repositories_differ(config: ResolvedConfig) -> Problems:
    if config.enable_argocd:
        yield from duplicate_problems(config.argocd_repositories)


@rule
def _releases_and_mirrors_fit(config: ResolvedConfig) -> Problems:
    if config.helm_releases or config.chart_repositories:
        from energon.config.platform.gitops import release_rules

        yield from release_rules.mirror_problems(config)
        yield from release_rules.release_problems(config)


@rule
def _nodes_keep_their_addons(config: ResolvedConfig) -> Problems:
    # An adopted cluster may run its own copies. The lookups refuse the removal of an add-on.
    for name, need in () if config.adopted else missing_addons(config).items():
        yield refuse(f"addons.{name}.enabled", f"is false, but {need}. Remove it.")


@rule
def _addons_work_without_defaults(config: ResolvedConfig) -> Problems:
    yield from bare_addon_problems(config)


@rule
def _one_argocd(config: ResolvedConfig) -> Problems:
    if config.enable_argocd and (key := config.managed_argocd_key):
        yield refuse(
            key,
            "runs Argo CD, and so does Energon. The two would share CRDs and manage the same "
            "objects. Set enable_argocd to false, or remove this capability.",
        )


@rule
def _ingress_has_its_controllers(config: ResolvedConfig) -> Problems:
    if config.has_argocd_ingress and not (
        config.has_load_balancer_controller or config.is_auto_mode
    ):
        yield refuse(
            "enable_load_balancer_controller",
            "is false, so Argo CD would get no load balancer. Remove it, or set "
            "argocd_ingress_enabled to false.",
        )
    if config.has_argocd_ingress and not config.has_external_dns:
        message = f"is false, so you must create the DNS record for {config.argocd_host} yourself."
        own = "use_defaults" if kinds.EXTERNAL_DNS in config.installed_addons else "enabled"
        key = f"addons.{kinds.EXTERNAL_DNS}.{own}"
        yield advise(key if config.enable_external_dns else "enable_external_dns", message)
    if (
        config.is_set("enable_external_dns")
        and config.enable_external_dns
        and not config.domain_name
    ):
        yield refuse("domain_name", "is required when enable_external_dns is true.")


@rule
def _load_balancers_can_be_tagged(config: ResolvedConfig) -> Problems:
    for key, value in config.tags.items():
        if config.has_load_balancer_controller and not survives_plain_yaml(key, value):
            message = "is left off load balancers, because it would break their chart's YAML."
            yield warn(f"tags.{key}", message)


@rule
def _file_system_can_be_unencrypted(config: ResolvedConfig) -> Problems:
    # An adopted one may be older than that rule of AWS's.
    if not (config.efs_encryption_enabled or config.adopted):
        yield warn(
            "efs_encryption_enabled",
            "is false, but AWS encrypts every new file system, so it will use AWS's own key.",
        )


@rule
def _one_default_storage_class(config: ResolvedConfig) -> Problems:
    driver = config.installed_addons.get(kinds.EBS_CSI)
    if driver and value_at(driver.configuration_values, "defaultStorageClass", "enabled"):
        yield config.objection(
            f"addons.{kinds.EBS_CSI}.configuration_values",
            "turns on defaultStorageClass, which adds a second, unencrypted default class. "
            "Remove that setting.",
        )
