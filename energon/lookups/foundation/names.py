"""Checks that each name the stack needs is free, or already belongs to the stack."""

from collections.abc import Awaitable
from typing import Any

import pulumi
import pulumi_aws as aws

from energon.config.cluster import ClusterConfig
from energon.config.foundation.general import GeneralConfig
from energon.config.foundation.naming import bucket_name, control_plane_log_group, key_alias
from energon.config.foundation.tags import CLUSTER_TAG, PRODUCTION_TAG, STACK_TAG
from energon.config.framework.problems import refuse
from energon.lookups.foundation.live import LiveCluster
from energon.lookups.framework.session import Session, together, unless_invented

_ADVICE = (
    "Delete it, or choose another name. If this stack has imported it, add names to skip_checks "
    "for one update."
)


def stack_label() -> str:
    return f"{pulumi.get_project()}/{pulumi.get_stack()}"


async def check_names(
    session: Session, config: ClusterConfig, live: Awaitable[LiveCluster | None]
) -> None:
    if not config.checks("names"):
        return
    cluster = config.cluster_custom_name
    owner = found.tags.get(STACK_TAG) if (found := await live) else stack_label()
    if owner is None and not session.state.has_cluster(cluster):
        message = f"{cluster} is taken by a cluster of another tool. Choose another name, or take"
        session.refuse("cluster_custom_name", f"{message} the cluster over with `energon adopt`.")
        return
    if owner not in (None, stack_label()):
        session.refuse(
            "cluster_custom_name",
            f"{cluster} is taken by a cluster of the stack {owner}. Choose another name. If this "
            "stack was renamed, add names to skip_checks for one update.",
        )
        return

    async def check(key: str, kind: str, lookup: Any, name: str) -> None:
        with session.skippable("names"):
            taken = await session.find(key, lookup, name=name)
        if not taken or (taken.tags or {}).get(CLUSTER_TAG) == cluster:
            return
        # After a rename, the stack's own resources still have the old cluster's tag.
        arns = (each.outputs.get("arn") or "" for each in session.state.resources)
        if (taken.arn or name).removesuffix(":*") not in (arn.removesuffix(":*") for arn in arns):
            message = f"needs to create the {kind} {name}, which already exists. {_ADVICE}"
            session.report(unless_invented([refuse(key, message)]))

    # A deleted cluster often leaves its log groups behind.
    logs = dict.fromkeys(config.log_groups, "cluster_custom_name")
    if found and config.create_cloudwatch_log_group:
        # If the group of a live cluster is not ours, EKS created it while this key was false.
        logs[control_plane_log_group(cluster)] = "create_cloudwatch_log_group"
    lookup = aws.cloudwatch.get_log_group_output
    checks = [check(key, "log group", lookup, name) for name, key in logs.items()]
    checks += [check(key, "role", aws.iam.get_role_output, n) for key, n in config.own_role_names]
    for group in config.node_groups:
        if name := group.settings.launch_template_name:
            key = group.key("launch_template_name")
            checks.append(check(key, "launch template", aws.ec2.get_launch_template_output, name))
    await together(checks)


async def check_leftovers(session: Session, config: ClusterConfig) -> None:
    """`energon destroy` keeps data and its KMS keys, under names that a new stack would need."""
    if not (config.checks("names") and await session.choices.are_not_stored()):
        return
    key, cluster = "cluster_custom_name", config.cluster_custom_name

    async def check(kind: str, lookup: Any, argument: str, name: str) -> None:
        if any(each.outputs.get(argument) == name for each in session.state.resources):
            return
        with session.skippable("names"):
            is_taken = await session.find(key, lookup, **{argument: name})
        if is_taken:
            session.refuse(
                key,
                f"needs to create the {kind} {name}, but an earlier cluster left one with that "
                f"name. {_ADVICE}",
            )

    buckets = [
        bucket_name(session.place.account_id, session.place.region, cluster, purpose)
        for purpose in ("main", "logs") * config.enable_buckets
    ]
    purposes = [each for each in config.purposes_of_our_keys if each in ("ebs", "efs", "s3")]
    aliases = [key_alias(cluster, purpose) for purpose in purposes]
    checks = [check("bucket", aws.s3.get_bucket_output, "bucket", name) for name in buckets]
    checks += [check("key alias", aws.kms.get_alias_output, "name", name) for name in aliases]
    await together(checks)


async def check_production(session: Session, config: GeneralConfig) -> None:
    """Refuses a second production cluster. EKS lists one region, so other regions go unchecked."""
    if not (config.is_prod_cluster and session.checks("production")):
        return
    with session.skippable("production") as key:
        names = (await session.get(key, aws.eks.get_clusters_output)).names
        clusters = await together(
            session.find(key, aws.eks.get_cluster_output, name=name)
            for name in sorted(set(names) - {config.cluster_custom_name})
        )
    for other in clusters:
        if other and PRODUCTION_TAG in (other.tags or {}):
            session.refuse(
                "is_prod_cluster",
                f"is true, but {other.name} is already this account's production cluster, and both "
                "would claim Argo CD's host name. Remove this key, or add production to "
                "skip_checks.",
            )
