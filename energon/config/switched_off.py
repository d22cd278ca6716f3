"""Warns about keys that have no effect, such as those of a feature that is switched off."""

import fnmatch
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from energon.config.compute.ami_types import AMI_TYPES
from energon.config.compute.main_group import MAIN_GROUP_KEYS
from energon.config.compute.managed_groups import Managed
from energon.config.compute.self_managed_groups import SelfManaged
from energon.config.foundation.general import STANDARD_TAG_KEYS
from energon.config.foundation.keys import LOGS_KEY
from energon.config.framework.model import Model, Unreadable, models_in
from energon.config.framework.problems import Problems, warn
from energon.config.platform import addon_kinds as kinds
from energon.config.platform.argocd import INGRESS_KEYS
from energon.config.platform.controllers import CONTROLLERS, EFA_PLUGIN, GPU_PLUGIN, Controller
from energon.config.platform.karpenter_pools import CapacityReservationTerm
from energon.config.resolved import ResolvedConfig


class _Need(NamedTuple):
    """A condition without which some keys have no effect."""

    keys: str
    """Dotted paths, separated by spaces."""
    is_met: Callable[[ResolvedConfig], object]
    why_not: str


def _matching(*patterns: str) -> str:
    keys = ResolvedConfig.model_fields
    return " ".join(key for pattern in patterns for key in fnmatch.filter(keys, pattern))


def _unless_auto_mode(switch: str, keys: str) -> list[_Need]:
    return [
        _Need(keys, lambda c: getattr(c, switch), f"{switch} is false"),
        _Need(keys, lambda c: c.unless_auto_mode(switch), f"{switch} is off in Auto Mode"),
    ]


def _controller_switch(controller: Controller) -> list[_Need]:
    switch = controller.switch
    mirrors = (f"chart_repositories.{chart}" for chart in controller.charts)
    keys = " ".join([*mirrors, _matching(*controller.keys)])
    if switch and controller.is_in_auto_mode:
        return _unless_auto_mode(switch, keys)
    if switch:
        state = "false" if ResolvedConfig.model_fields[switch].annotation is bool else "empty"
        return [_Need(keys, controller.is_installed, f"{switch} is {state}")]
    return []


def _addon_switch(switch: str, addon: str) -> list[_Need]:
    def agrees(config: ResolvedConfig, is_on: bool) -> bool:
        listed = config.addons.get(addon)
        return listed is None or getattr(config, switch) != is_on or listed.enabled == is_on

    return [
        _Need(switch, lambda c: agrees(c, True), f"addons.{addon}.enabled is false"),
        _Need(switch, lambda c: agrees(c, False), f"addons.{addon} installs the add-on"),
    ]


def _boots_the_clusters_image(config: ResolvedConfig) -> bool:
    users = [each.settings for each in (*config.node_groups, *config.pools)]
    return any(each.ami_id is None and each.ami_type not in AMI_TYPES for each in users)


def _tags_nodes(config: ResolvedConfig) -> bool:
    auto = config.compute_config
    makes_role_or_entry = auto and auto.enabled and not (auto.node_role_arn and auto.node_pools)
    return bool(config.node_groups or makes_role_or_entry)


_SSO = f"{_matching('okta_*')} argocd_group_roles"
_INGRESS = " ".join(INGRESS_KEYS)
_POD_SUBNETS = "container_subnet_ids subnet_lookup_overrides.container vpc_options.pod_cidr"
_NO_NODES = "there is no node group (create_main_node_group) and no Karpenter (enable_karpenter)"
_NO_GROUPS = "there is no node group (create_main_node_group)"
_NO_LOGS = "create_cloudwatch_log_group is false and observability is off"
_NO_CHARTS = (
    "no chart of Energon's is installed (enable_argocd, enable_karpenter, "
    "enable_load_balancer_controller)"
)

# A key gets the reason of the first row that lists it and is not met.
# fmt: off
_NEEDS = [
    *(need for controller in CONTROLLERS for need in _controller_switch(controller)),
    *_unless_auto_mode("create_main_node_group", " ".join(MAIN_GROUP_KEYS.values())),
    *_addon_switch("enable_observability", kinds.OBSERVABILITY),
    *_addon_switch("enable_external_dns", kinds.EXTERNAL_DNS),
    *_addon_switch("enable_secrets_store_csi", kinds.SECRETS_STORE),
    _Need("vpc_options", lambda c: c.create_vpc, "create_vpc is false"),
    _Need(f"{_INGRESS} {_SSO}", lambda c: c.enable_argocd, "enable_argocd is false"),
    _Need("argocd_use_sso", lambda c: c.enable_argocd or not c.argocd_use_sso,
          "enable_argocd is false"),
    _Need("argocd_ingress_enabled", lambda c: c.enable_argocd or not c.argocd_ingress_enabled,
          "enable_argocd is false"),
    _Need(_INGRESS, lambda c: c.argocd_ingress_enabled, "argocd_ingress_enabled is false"),
    _Need(_SSO, lambda c: c.argocd_use_sso, "argocd_use_sso is not true"),
    _Need("domain_name", lambda c: c.has_argocd_ingress or c.has_external_dns,
          "Argo CD has no ingress (enable_argocd, argocd_ingress_enabled) and external-dns is off "
          "(enable_external_dns)"),
    _Need("route53_zone_id", lambda c: c.has_external_dns,
          "external-dns is off (enable_external_dns) or has no domain_name"),
    _Need(f"{_matching('efs_*')} kms_keys.efs", lambda c: c.enable_efs, "enable_efs is false"),
    _Need(_matching("kms_key_*", "enable_kms_key_rotation"),
          lambda c: c.purposes_of_our_keys or c.kms_keys.previous,
          "every KMS key is your own or AWS's (kms_keys, cloudwatch_log_group_kms_key_id)"),
    _Need("cloudwatch_log_group_class", lambda c: c.create_cloudwatch_log_group,
          "create_cloudwatch_log_group is false"),
    _Need(_matching("cloudwatch_log_group_*").replace(LOGS_KEY, ""), lambda c: c.log_groups,
          _NO_LOGS),
    # `aws` always has an effect, which is that Energon creates no key.
    _Need(LOGS_KEY, lambda c: c.log_groups or "logs" not in c.own_keys, _NO_LOGS),
    _Need("kms_key_rotation_period_in_days", lambda c: c.enable_kms_key_rotation,
          "enable_kms_key_rotation is false"),
    _Need("kms_keys.ebs",
          lambda c: c.runs_daemons or kinds.EBS_CSI in c.installed_addons
          or "ebs" not in c.own_keys,
          f"{_NO_NODES}, and Auto Mode is off"),
    _Need("efs_directory_permissions", lambda c: kinds.EFS_CSI in c.installed_addons,
          f"the add-on {kinds.EFS_CSI} is not installed, so there is no storage class efs-sc"),
    _Need(_matching("eks_gp3_*"), lambda c: c.is_auto_mode or kinds.EBS_CSI in c.installed_addons,
          f"the add-on {kinds.EBS_CSI} is not installed, so there is no storage class gp3"),
    _Need("main_bucket_tags logging_bucket_tags kms_keys.s3", lambda c: c.enable_buckets,
          "enable_buckets is false"),
    _Need(_matching("node_security_group_*"), lambda c: c.create_node_security_group,
          "create_node_security_group is false"),
    _Need("openid_connect_audiences", lambda c: c.enable_irsa, "enable_irsa is false"),
    _Need("node_iam_role_additional_policies", lambda c: c.is_auto_mode,
          "Auto Mode is off (compute_config), and the key is only for Auto Mode's nodes"),
    _Need("enable_auto_mode_custom_tags",
          lambda c: c.is_auto_mode or not c.enable_auto_mode_custom_tags,
          "Auto Mode is off (compute_config)"),
    _Need("api_access", lambda c: c.endpoint_private_access, "endpoint_private_access is false"),
    _Need(Managed.DEFAULTS_KEY, lambda c: c.eks_managed_node_groups,
          f"{Managed.MAP_KEY} is empty, and the main group has keys of its own"),
    _Need(SelfManaged.DEFAULTS_KEY, lambda c: c.self_managed_node_groups,
          f"{SelfManaged.MAP_KEY} is empty"),
    _Need(f"{_matching('gold_image_*')} custom_ami_id ami_type ami_kms_key_arn image_revision ssh "
          f"chart_repositories.{GPU_PLUGIN.chart} chart_repositories.{EFA_PLUGIN.chart}",
          lambda c: c.has_own_nodes, _NO_NODES),
    _Need(f"{_matching('gold_image_*')} custom_ami_id ami_type", _boots_the_clusters_image,
          "every node group and pool has its own ami_type or ami_id"),
    _Need("gold_image_owners gold_image_name_pattern", lambda c: c.gold_image_date,
          "gold_image_date is not set"),
    _Need("ssh.generate_key ssh.public_key",
          lambda c: not (c.has_own_nodes and c.ssh.has_key)
          or any(not group.key_name for group in c.node_groups),
          "the key pair is only for node groups without a key_name, and there are none"),
    _Need("karpenter_queue_kms_data_key_reuse_period_seconds",
          lambda c: c.karpenter_queue_kms_master_key_id is not None,
          "karpenter_queue_kms_master_key_id is not set"),
    _Need("eks_node_tags", _tags_nodes, _NO_GROUPS),
    _Need("dataplane_wait_duration", lambda c: c.node_groups or c.fargate_profiles,
          f"{_NO_GROUPS} and fargate_profiles is empty"),
    _Need(_POD_SUBNETS, lambda c: c.has_cni,
          f"the add-on {kinds.VPC_CNI} is not installed. The subnets are only exported"),
    _Need(_POD_SUBNETS,
          lambda c: c.cni_switch(kinds.CUSTOM_NETWORKING) is not False
          and "eniConfig" not in c.cni_values,
          f"addons.{kinds.VPC_CNI}.configuration_values has its own eniConfig or turns custom "
          "networking off. The subnets are only exported"),
    _Need(_POD_SUBNETS,
          lambda c: c.has_defaults(kinds.VPC_CNI) or c.cni_switch(kinds.CUSTOM_NETWORKING),
          f"addons.{kinds.VPC_CNI}.use_defaults is false, and its values do not turn custom "
          "networking on. The subnets are only exported"),
    _Need("pod_identity_tags", lambda c: c.service_accounts,
          "pod_identities is empty and Energon makes no role for a controller or add-on"),
    # Only the lookups can tell whether some node gets a device plugin's chart.
    _Need("chart_repositories", lambda c: c.controllers or c.has_own_nodes or c.helm_releases,
          _NO_CHARTS),
    _Need("image_registry", lambda c: c.controllers or c.has_own_nodes, _NO_CHARTS),
]
# fmt: on


def _is_given(config: ResolvedConfig, path: str) -> bool:
    value: Any = config
    for key in path.split("."):
        if isinstance(value, Model) and value.is_set(key):
            value = getattr(value, key)
        elif isinstance(value, dict) and key in value:
            value = value[key]
        else:
            return False
    return bool(value) if isinstance(value, dict | list) else True


def keys_without_effect(config: ResolvedConfig) -> Problems:
    warned: set[str] = set()
    with suppress(Unreadable):
        # A user who installs one of Energon's charts has a use for its mirror.
        warned |= {f"chart_repositories.{each.chart}" for each in config.helm_releases.values()}
    for need in _NEEDS:
        for key in need.keys.split():
            with suppress(Unreadable):
                if key not in warned and _is_given(config, key) and not need.is_met(config):
                    warned.add(key)
                    yield warn(key, f"has no effect, because {need.why_not}.")
    yield from _overridden_tags(config)
    yield from _overridden_defaults(config)


def _overridden_defaults(config: ResolvedConfig) -> Problems:
    for kind in (Managed, SelfManaged):
        groups = getattr(config, kind.MAP_KEY).values()
        for key in sorted(getattr(config, kind.DEFAULTS_KEY).model_fields_set):
            if groups and all(group.is_set(key) for group in groups):
                message = f"has no effect, because every group in {kind.MAP_KEY} sets this key."
                yield warn(f"{kind.DEFAULTS_KEY}.{key}", message)


def _tag_maps(path: str, model: Model) -> Iterator[tuple[str, dict[str, str]]]:
    for key in sorted(model.model_fields_set & set(vars(model))):
        value = vars(model)[key]
        if key.endswith("tags") and isinstance(value, dict):
            yield path + key, value
        for inner_path, inner in models_in(path + key, value):
            # A term's tags select reservations, and go on no resource.
            if not isinstance(inner, CapacityReservationTerm):
                yield from _tag_maps(f"{inner_path}.", inner)


def _overridden_tags(config: ResolvedConfig) -> Problems:
    for path, tags in _tag_maps("", config):
        for tag, source in STANDARD_TAG_KEYS.items():
            if tag in tags and getattr(config, source) not in (None, tags[tag]):
                message = f"has no effect, because the key {source} gives that tag its value."
                yield warn(f"{path}.{tag}", message)
