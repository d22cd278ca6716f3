"""Writes out the Terraform module's defaults wherever Energon's defaults differ."""

from typing import Any

import yaml

from energon.config.foundation.control_plane import AWS_OWN
from energon.config.foundation.keys import LOGS_KEY
from energon.config.framework.problems import listed
from energon.config.framework.yaml_text import load_yaml
from energon.config.platform import addon_kinds as kinds
from energon.migrate.translate import node_rules
from energon.migrate.translate.ledger import Ledger
from energon.migrate.translate.walk import get, put
from energon.terraform.values import Gap, TooLarge, size

_OWN_LOG_GROUP = "create_cloudwatch_log_group"
_MOST_CNI_VALUES = 1_000
_NOT_IN_THE_MODULE = ("create_main_node_group", "enable_efs", "enable_buckets")
# The switches to turn off, unless the Terraform files list the add-on that is named here.
_EXTRAS = {
    "enable_argocd": None,
    "enable_karpenter": None,
    "enable_load_balancer_controller": None,
    "enable_observability": kinds.OBSERVABILITY,
    "enable_external_dns": kinds.EXTERNAL_DNS,
}


def write_out(ledger: Ledger) -> None:
    if ledger.major is None:
        _energon_kube(ledger)
        return
    _control_plane(ledger, ledger.major)
    _extras(ledger)
    node_rules.write_out(ledger, ledger.major)


def _default(ledger: Ledger, key: str, value: Any, why: str | None = None) -> None:
    if get(ledger.config, key) is None and put(ledger.config, key, value):
        ledger.defaults[key] = why or f"The default of {ledger.source}."


def _not_written(ledger: Ledger, key: str, why: str) -> None:
    if key not in ledger.config:
        ledger.defaults[key] = f"Left at Energon's default. {why}"


def _energon_kube(ledger: Ledger) -> None:
    for key, value in {
        "argocd_chart_version": "7.3.6",
        "authentication_mode": "API_AND_CONFIG_MAP",
        "service_ipv4_cidr": "172.20.0.0/16",
        "enable_secrets_store_csi": True,
    }.items():
        _default(ledger, key, value)
    for key, why in {
        "eks_version": "EKS no longer creates Energon-Kube's version, 1.29.",
        "kp_chart_version": "Energon-Kube's Karpenter 0.37 uses an API that is gone.",
        "efs_protection_replication_overwrite": "AWS calls a DISABLED file system read-only.",
        "karpenter_node_pools": "Energon-Kube had a fixed c5 pool with a 160-hour expiry.",
        "iam_role_path": "Energon-Kube had a fixed path and permissions boundary. Set your own.",
        "api_access": "Energon-Kube admitted fixed prefix lists. Set your own.",
    }.items():
        _not_written(ledger, key, why)
    if "gold_image_date" in ledger.config:
        _not_written(
            ledger, "gold_image_owners", "Set this to the account that owns the gold images."
        )


def _control_plane(ledger: Ledger, major: int) -> None:
    if major < 19:
        _default(ledger, "endpoint_public_access", True)
        _default(ledger, "endpoint_private_access", False)
    if ledger.config.get("endpoint_public_access") is True:
        _default(ledger, "endpoint_public_access_cidrs", ["0.0.0.0/0"])
    _default(ledger, "enabled_log_types", ["audit", "api", "authenticator"] if major > 17 else [])
    if ledger.config["enabled_log_types"] and get(ledger.config, _OWN_LOG_GROUP) is not False:
        _default(ledger, "cloudwatch_log_group_retention_in_days", 90)
    _default(ledger, LOGS_KEY, AWS_OWN, "The module gives the logs no key.")
    _default(ledger, "kms_keys.ebs", AWS_OWN, "The module gives the disks no key.")
    if ledger.config.get("endpoint_private_access") is not False:
        reach = "The whole VPC may reach the private endpoint. The module admits only its nodes."
        _not_written(ledger, "api_access", reach)
    why = "This mode keeps aws-auth, and adds the access entries that Energon needs."
    _default(ledger, "authentication_mode", "API_AND_CONFIG_MAP", None if major > 19 else why)
    if get(ledger.config, "compute_config.enabled") is True:
        _default(ledger, "compute_config.node_pools", [])
        if "iam_role_arn" not in ledger.config:
            _default(ledger, "enable_auto_mode_custom_tags", True)
    _not_written(ledger, "eks_version", "The module leaves the version to EKS.")
    if major > 19:
        _not_written(ledger, "cluster_admins", "The creator is the admin until you name others.")


def write_out_addons(ledger: Ledger) -> None:
    """Comes before the `aws_eks_addon` resources are added, because they have other defaults."""
    addons, major = ledger.config.get("addons"), ledger.major or 0
    for name, addon in addons.items() if isinstance(addons, dict) else ():
        if not isinstance(addon, dict) or "." in name:
            continue
        if major > 19:
            _default(ledger, f"addons.{name}.preserve", True)
        if major == 21:
            _default(ledger, f"addons.{name}.resolve_conflicts_on_create", "NONE")
            if "addon_version" not in addon:
                _default(ledger, f"addons.{name}.most_recent", True)
        if major == 18:
            _default(ledger, f"addons.{name}.resolve_conflicts_on_update", "NONE")


def _why_it_is_off(ledger: Ledger) -> str:
    sources = ["the gap in addons"] * isinstance(ledger.config.get("addons"), Gap)
    if sources := sources + ledger.installers:
        return f"Turn this on if the old cluster gets it from {listed(sources, 3)}."
    return "The converted files do not install this."


def _extras(ledger: Ledger) -> None:
    config, lacks = ledger.config, _why_it_is_off(ledger)
    for switch in _NOT_IN_THE_MODULE:
        _default(ledger, switch, False, "The module does not create this.")
    if isinstance(get(config, store := f"addons.{kinds.SECRETS_STORE}"), dict):
        why = "Energon's settings would let the driver copy secrets into Kubernetes."
        _default(ledger, f"{store}.use_defaults", False, why)
    for switch, addon in _EXTRAS.items():
        if addon is None or not isinstance(get(config, f"addons.{addon}"), dict):
            _default(ledger, switch, False, lacks)
    has_karpenter = config["enable_karpenter"] is not False
    if has_karpenter:
        _default(ledger, "ami_type", "AL2023_x86_64_STANDARD", "Karpenter's nodes need an image.")
        _not_written(ledger, "karpenter_node_pools", "The submodule describes no pools.")
    groups = config.get("eks_managed_node_groups") or config.get("self_managed_node_groups")
    is_auto_mode = get(config, "compute_config.enabled") is True
    if groups or has_karpenter:
        if not is_auto_mode and get(config, f"addons.{kinds.EBS_CSI}") is None:
            _default(ledger, f"addons.{kinds.EBS_CSI}.enabled", False, lacks)
        _keep_pods_in_node_subnets(ledger)
    has_agent = get(config, f"addons.{kinds.POD_IDENTITY_AGENT}") is not None
    if is_auto_mode or has_agent or _has_associations(config):
        return
    if config.get("enable_irsa") is False:
        _not_written(
            ledger, "enable_eks_pod_identities", "Without IRSA, the CNI needs Pod Identity."
        )
        return
    _default(ledger, "enable_eks_pod_identities", False, lacks)
    if ledger.major == 17:
        _not_written(ledger, "enable_irsa", "IRSA was off, but the CNI needs IRSA for its role.")


def _has_associations(config: dict[str, Any]) -> bool:
    addons = config.get("addons")
    of_addons = addons.values() if isinstance(addons, dict) else ()
    has_own = any(get(each, "pod_identity_association") for each in of_addons)
    return has_own or bool(config.get("pod_identities"))


def _keep_pods_in_node_subnets(ledger: Ledger) -> None:
    """Subnets that are named like container subnets would otherwise turn custom networking on."""
    if ledger.config.get("ip_family") == "ipv6":
        return
    key = f"addons.{kinds.VPC_CNI}.configuration_values"
    if isinstance(text := get(ledger.config, key), str):
        # Text that is invalid, or that would swell the stack file, is left as it is.
        try:
            if size(values := load_yaml(text))[0] > _MOST_CNI_VALUES:
                return
        except (yaml.YAMLError, TooLarge, ValueError):
            return
        ledger.config["addons"][kinds.VPC_CNI]["configuration_values"] = values
    why = "Pods stay in the nodes' subnets, whatever other subnets are named."
    _default(ledger, f"{key}.env.{kinds.CUSTOM_NETWORKING}", "false", why)
