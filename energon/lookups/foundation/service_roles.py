"""Checks that service-linked roles exist. They belong to the account, so no stack creates them."""

import pulumi_aws as aws

from energon.config.cluster import ClusterConfig
from energon.lookups.framework.session import Session, together


async def check_service_roles(session: Session, config: ClusterConfig) -> None:
    if not config.checks("service_roles"):
        return
    # Auto Scaling creates either role on first use, but Karpenter and a KMS grant cannot.
    needs = {
        pool.key("capacity_types"): "spot"
        for pool in config.pools
        if "spot" in pool.settings.capacity_types
    }
    if config.ami_kms_key_arn is not None and config.node_groups:
        needs["ami_kms_key_arn"] = "autoscaling"
    if "ebs" in config.own_keys and config.node_groups:
        needs["kms_keys.ebs"] = "autoscaling"
    needs |= dict.fromkeys(config.node_disk_keys, "autoscaling")
    await together(_check(session, key, f"{name}.amazonaws.com") for key, name in needs.items())


async def _check(session: Session, key: str, service: str) -> None:
    path = f"/aws-service-role/{service}/"
    with session.skippable("service_roles"):
        roles = await session.get(key, aws.iam.get_roles_output, path_prefix=path)
    if not roles.arns:
        session.refuse(
            key,
            f"needs the service-linked role for {service}, which this account does not have yet. "
            f"Run this once: aws iam create-service-linked-role --aws-service-name {service}",
        )
