"""Changes that would replace the cluster under its own name."""

import pulumi

from energon.config.cluster import ClusterConfig
from energon.config.foundation.data_loss import allowed_by_rollout
from energon.config.framework.problems import Problems, refuse, warn
from energon.lookups.foundation.live import LiveCluster
from energon.lookups.foundation.network import Network
from energon.lookups.framework.own_names import own_role_arn
from energon.policies.document import Place


def auto_mode_role_arn(config: ClusterConfig, place: Place) -> pulumi.Input[str]:
    given = config.compute_config and config.compute_config.node_role_arn
    return own_role_arn(config, place, "auto-nodes") if given is None else given


def is_for_a_report() -> bool:
    """A change report must show even a refused change. The rollout then guards the update."""
    return pulumi.runtime.is_dry_run() and allowed_by_rollout() is not None


def replacement_problems(
    config: ClusterConfig, place: Place, live: LiveCluster, network: Network
) -> Problems:
    """The old cluster would have to be deleted first, and Pulumi 3.125 fails half way through."""
    changes = fixed_settings_changed(config, place, live, network)
    for key, (has, wanted) in changes.items() if config.checks("replacement") else ():
        yield (warn if is_for_a_report() else refuse)(
            key,
            f"The cluster was created with {has}, but the config now gives {wanted}. That replaces "
            "the cluster, which an update refuses. Undo the change, or run `energon destroy` "
            "first.",
        )


def fixed_settings_changed(
    config: ClusterConfig, place: Place, live: LiveCluster, network: Network
) -> dict[str, tuple[str, str]]:
    """For each changed key: the live cluster's value, and the value that the config asks for."""
    role = own_role_arn(config, place, "cluster", config.iam_role_name)
    role_key = next(filter(config.is_set, ("iam_role_arn", "iam_role_name")), "iam_role_path")
    vpc_key = "vpc_id" if config.is_set("vpc_id") else "vpc_lookup_override"
    fixed: dict[str, tuple[str | None, object]] = {
        "service_ipv4_cidr": (live.service_ipv4_cidr, config.service_ipv4_cidr),
        "ip_family": (live.ip_family, config.ip_family),
        vpc_key: (live.vpc_id, network.vpc.id),
        role_key: (live.role_arn, role if config.iam_role_arn is None else config.iam_role_arn),
    }
    if config.auto_mode_pools:
        roles = (live.auto_mode_role_arn, auto_mode_role_arn(config, place))
        fixed["compute_config.node_role_arn"] = roles
    return {
        key: (has, wanted)
        for key, (has, wanted) in fixed.items()
        if has and isinstance(wanted, str) and wanted != has
    }
