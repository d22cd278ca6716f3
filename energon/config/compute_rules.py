"""The rules that join the nodes to the network, and to the pods that Energon installs."""

from energon.config.compute.ami_types import CUSTOM
from energon.config.framework.model import rule
from energon.config.framework.problems import Problems, advise, refuse
from energon.config.resolved import ResolvedConfig


@rule
def _nothing_is_in_another_vpc(config: ResolvedConfig) -> Problems:
    if not config.create_vpc:
        return
    if config.adopted:
        yield refuse("create_vpc", "cannot be true for an adopted cluster. Remove it.")
    owners = [*config.node_groups, *config.pools]
    chosen = {each.key("subnet_ids"): each.settings.subnet_ids for each in owners}
    for name, profile in config.fargate_profiles.items():
        chosen[f"fargate_profiles.{name}.subnet_ids"] = profile.subnet_ids
    for key in (key for key, ids in chosen.items() if ids is not None):
        yield refuse(
            key,
            "names subnets, but with create_vpc all nodes use the new private subnets. Remove "
            "it. To keep a node group in one zone, set its placement.availability_zone.",
        )


@rule
def _a_custom_image_is_given(config: ResolvedConfig) -> Problems:
    if config.has_main_group and config.ami_type == CUSTOM and not config.has_own_image:
        yield refuse(
            "ami_type",
            "is CUSTOM, but no image is given. Set gold_image_date or custom_ami_id, or remove "
            f"this key to use EKS's {config.default_ami_type}.",
        )


@rule
def _something_runs_the_system(config: ResolvedConfig) -> Problems:
    has_room = config.system_groups or config.auto_mode_pools or config.fargate_profiles
    if not has_room and (config.system_namespaces or not config.is_auto_mode):
        yield config.objection(
            "compute_config.node_pools" if config.is_auto_mode else "create_main_node_group",
            "leaves CoreDNS and the controllers nowhere to run. Keep the main group, or add a "
            "Linux group with at least one node, a Fargate profile or an Auto Mode pool.",
        )


@rule
def _daemons_have_nodes(config: ResolvedConfig) -> Problems:
    for switch in ("enable_observability", "enable_secrets_store_csi"):
        if config.is_set(switch) and getattr(config, switch) and not config.runs_daemons:
            yield refuse(switch, "needs a DaemonSet, which Fargate cannot run. Remove it.")


@rule
def _hybrid_nodes_find_one_endpoint(config: ResolvedConfig) -> Problems:
    has_both = config.endpoint_private_access and config.endpoint_public_access
    if config.remote_network_config and has_both:
        yield advise(
            "endpoint_public_access",
            "is true, so hybrid nodes will use the public endpoint and must be able to reach "
            "it. With hybrid nodes, AWS advises turning on only one of the two endpoints.",
        )


@rule
def _replicas_have_nodes_to_spread_over(config: ResolvedConfig) -> Problems:
    replicas = config.karpenter_values.get("replicas", 2)
    switch = "is_prod_cluster" if config.is_prod_cluster else "argocd_values.redis-ha.enabled"
    needs = {
        "Karpenter's replicas": replicas if config.has_karpenter and type(replicas) is int else 0,
        f"highly available Argo CD, which {switch} turns on,": config.redis_ha_nodes,
        "CoreDNS and the controllers": 1,
    }
    user, least = max(needs.items(), key=lambda need: need[1])
    # Auto Mode adds nodes as pods need them.
    groups = [] if config.auto_mode_pools else config.system_groups
    if groups and (count := sum(group.desired_size for group in groups)) < least:
        yield config.objection(
            groups[0].size_key,
            f"gives {count} system nodes, but {user} must have {least}. Pods would stay "
            "pending until the install times out. Raise it.",
        )
