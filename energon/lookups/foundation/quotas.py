"""The quotas and size limits whose counts depend on what the lookups found."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence

from energon.config.cluster import ClusterConfig
from energon.config.compute.self_managed_groups import SelfManaged
from energon.config.foundation import quotas
from energon.config.foundation.keys import OVERRIDES, SOURCES
from energon.config.framework.problems import Problems
from energon.lookups.compute.nodes import Nodes
from energon.lookups.compute.pools import Pool
from energon.lookups.foundation.network import Network, source_of
from energon.lookups.framework.choices import as_stored
from energon.lookups.framework.own_names import own_role_arn
from energon.policies import karpenter, keys
from energon.policies.document import Place


def key_policy_problems(config: ClusterConfig, place: Place) -> Problems:
    """Every key's policy has the user's principals and statements, so the longest one decides."""
    cluster = config.cluster_custom_name
    role = config.iam_role_arn or own_role_arn(config, place, "cluster", config.iam_role_name)

    def size(value: object) -> int:
        # An Output's length is not known yet, so it counts as empty.
        return len(json.dumps(value, separators=(",", ":"), default=lambda _: ""))

    kinds = ("administrators", "owners", "users", "service_users")
    config_keys = [*(f"kms_key_{kind}" for kind in kinds), SOURCES, OVERRIDES]
    purposes = config.purposes_of_our_keys
    policies = (keys.key_policy(place, config, cluster, purpose, role) for purpose in purposes)
    yield from quotas.KEY_POLICY.problems(
        max(config_keys, key=lambda key: size(getattr(config, key))),
        max(map(size, policies), default=0),
        "brings a KMS key's policy to {} bytes",
        "Name fewer principals, and let people share their roles",
    )


def compute_problems(
    config: ClusterConfig, network: Network, nodes: Sequence[Nodes], pools: Sequence[Pool]
) -> Problems:
    private = source_of(config, "private")
    for each in nodes:
        if isinstance(each.group, SelfManaged):
            yield from quotas.SCALING_SUBNETS.problems(
                private,
                len(",".join(str(subnet.id) for subnet in each.subnets if subnet.is_known)),
                "gives an Auto Scaling group subnet IDs of {} characters in all",
                f"Choose fewer with {each.group.key('subnet_ids')}",
            )
    for pool in pools:
        path = f"karpenter_node_pools.{pool.name}"
        is_own = pool.settings.subnet_ids is not None
        yield from quotas.POOL_SUBNETS.problems(
            f"{path}.subnet_ids" if is_own else private,
            len(pool.subnets),
            "gives a Karpenter pool {} subnets",
            "Choose fewer",
        )
        # Karpenter turns each label into a requirement of the nodes that it launches.
        has_more = len(pool.settings.requirements) > len(pool.labels)
        yield from quotas.POOL_REQUIREMENTS.problems(
            f"{path}.{'requirements' if has_more else 'labels'}",
            len(pool.labels) + len(pool.requirements),
            "brings the pool to {} labels and requirements, counting Energon's own",
            "Use fewer",
        )


def karpenter_policy_problems(config: ClusterConfig, place: Place) -> Problems:
    """The controller's policy names each key of the pools' disks."""
    if not (given := config.pool_disk_keys):
        return
    # Room for the longest ARNs that Energon's own resources, or an Output, can have.
    role, queue = (
        place.arn("iam", f"role{config.iam_role_path}{'r' * 64}"),
        place.arn("sqs", "q" * 80),
    )
    key = place.arn("kms", f"key/{'k' * 36}")
    arns = [
        key,
        key,
        *(each if isinstance(each, str) else key for each in dict.fromkeys(given.values())),
    ]
    rights = karpenter.controller(place, config.cluster_custom_name, role, queue, arns, key)
    yield from quotas.INLINE_POLICY.problems(
        [*given][-1],
        len(json.dumps(rights, separators=(",", ":"))),
        "brings the policy of Karpenter's controller to about {} characters",
        "Let the pools' disks share keys",
    )


def choice_problems(config: ClusterConfig, choices: Mapping[str, str]) -> Problems:
    sizes: Counter[str] = Counter()
    for name, choice in choices.items():
        sizes[name.partition("-")[0]] += len(name) + len(choice)
    kind = max(sizes, key=sizes.__getitem__, default="")
    key, things = {
        "subnets": (source_of(config, "private"), "subnets"),
        "addon": ("addons", "add-ons"),
    }.get(kind, ("eks_managed_node_groups", "kinds of image"))
    yield from quotas.PARAMETER.problems(
        key,
        len(as_stored(choices)),
        "brings the SSM parameter in which Energon stores the cluster's choices to {} bytes",
        f"Use fewer {things}",
    )
