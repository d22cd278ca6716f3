"""Karpenter, its roles and its queue, and the rules that its version sets for pools."""

from collections.abc import Iterator
from typing import Annotated

from pulumi import Input
from pydantic import Field

from energon.config.compute.all_groups import NodeGroupConfig
from energon.config.compute.group_settings import Policies
from energon.config.compute.images import is_windows
from energon.config.compute.managed_groups import Managed
from energon.config.compute.requirements import first_version
from energon.config.compute.shared_settings import disk_keys
from energon.config.foundation.access import principal_identity
from energon.config.foundation.roles import rights_beside_own_role
from energon.config.foundation.tags import Tags
from energon.config.foundation.versions import numbers, oldest_karpenter
from energon.config.framework.deferred import KeyArn, RoleArn
from energon.config.framework.documents import Document
from energon.config.framework.model import rule, setting
from energon.config.framework.problems import Problems, refuse
from energon.config.framework.types import ChartVersion, KubernetesName, Number
from energon.config.platform.karpenter_pools import NamedPool, NodePool

NODE_ROLE = "karpenter_node_iam_role_arn"
QUEUE_KEY = "karpenter_queue_kms_master_key_id"


def _newer_features(pool: NodePool) -> Iterator[tuple[str, str, str]]:
    """Each setting that an older Karpenter may lack: its key, its value and the first version."""
    if pool.disruption.consolidation_policy == "Balanced":
        yield "disruption.consolidation_policy", "Balanced", "1.14"
    if "reserved" in pool.capacity_types:
        yield "capacity_types", "reserved", "1.3"
    for position, term in enumerate(pool.capacity_reservation_selector_terms):
        if value := term.instance_match_criteria:
            key = f"capacity_reservation_selector_terms.{position}.instance_match_criteria"
            yield key, value, "1.8"
    for name, disk in pool.block_device_mappings.items():
        if rate := disk.ebs.volume_initialization_rate:
            yield f"block_device_mappings.{name}.ebs.volume_initialization_rate", str(rate), "1.5"
    for label in pool.labels:
        yield f"labels.{label}", label, first_version(label)
    for position, each in enumerate(pool.requirements):
        yield f"requirements.{position}.key", each.key, first_version(each.key)
        if each.operator in ("Gte", "Lte"):
            yield f"requirements.{position}.operator", each.operator, "1.9"


class KarpenterConfig(NodeGroupConfig):
    """Karpenter"""

    enable_karpenter: bool = setting(True, "Installs Karpenter. Off by default in Auto Mode.")
    kp_chart_version: ChartVersion = setting("1.14.1", "The version of Karpenter's Helm charts.")
    karpenter_node_pools: Annotated[dict[KubernetesName, NodePool], Field(max_length=100)] = Field(
        default_factory=lambda: {"default": NodePool.model_construct()},
        description="Node pools by name, each with its own node class. Unset: one pool, `default`.",
    )
    karpenter_values: Document = setting({}, "Helm values for Karpenter, merged over Energon's.")
    karpenter_tags: Tags = setting({}, "Tags for Karpenter's AWS resources and nodes.")
    karpenter_node_iam_role_arn: RoleArn | None = setting(
        None, "An existing IAM role for the nodes of every pool."
    )
    karpenter_node_iam_role_additional_policies: Policies = setting(
        {}, "The ARNs of extra policies for the role of Karpenter's nodes, as a map or a list."
    )
    karpenter_iam_role_policies: Policies = setting(
        {}, "The ARNs of extra policies for the controller's role, as a map or a list."
    )
    karpenter_queue_kms_master_key_id: KeyArn | None = setting(
        None, "Your own KMS key for the interruption queue. Unset: a key that SQS manages."
    )
    karpenter_queue_kms_data_key_reuse_period_seconds: Annotated[
        Number, Field(ge=60, le=86_400)
    ] = setting(300, "How long SQS uses a data key before it calls your KMS key again.")

    @property
    def has_karpenter(self) -> bool:
        return self.unless_auto_mode("enable_karpenter")

    @property
    def pools(self) -> list[NamedPool]:
        """The pools that the cluster gets."""
        given = self.karpenter_node_pools.items() if self.has_karpenter else ()
        return [NamedPool(name, pool, self.eks_version) for name, pool in given]

    @property
    def reserved_capacity_key(self) -> str | None:
        """The key of the first pool that uses capacity reservations."""
        reserving = (pool for pool in self.pools if "reserved" in pool.settings.capacity_types)
        return next((pool.key("capacity_types") for pool in reserving), None)

    @property
    def pool_disk_keys(self) -> dict[str, Input[str]]:
        return {key: arn for pool in self.pools for key, arn in disk_keys(pool).items()}

    @property
    def spot_disk_keys(self) -> dict[str, Input[str]]:
        """The keys on disks that EC2 creates under Spot's service-linked role."""
        pools = (pool for pool in self.pools if "spot" in pool.settings.capacity_types)
        return {key: arn for pool in pools for key, arn in disk_keys(pool).items()}

    @property
    def karpenter_keys(self) -> dict[str, Input[str]]:
        """The user's KMS keys on the pools' disks and on the queue, by config key."""
        queue = self.karpenter_queue_kms_master_key_id if self.has_karpenter else None
        return self.pool_disk_keys | ({} if queue is None else {QUEUE_KEY: queue})

    @rule
    def _one_karpenter(self) -> Problems:
        if self.has_karpenter and self.is_auto_mode:
            message = "is true, but Auto Mode runs its own Karpenter and owns its CRDs. Remove it."
            yield refuse("enable_karpenter", message)

    @rule
    def _pools_have_images(self) -> Problems:
        for pool in self.pools:
            key, own = pool.key("ami_type"), pool.settings
            yield from self.image_problems(key, own.ami_type, own.ami_id, self.eks_version)
            if is_windows(own.ami_type):
                yield refuse(key, "is Windows, and pools run only Linux. Use a node group.")

    @rule
    def _karpenter_knows_this_kubernetes(self) -> Problems:
        key, chart = "kp_chart_version", self.kp_chart_version
        if not self.has_karpenter:
            return
        if numbers(chart) < (1, 0):
            yield refuse(key, f"{chart} has only the v1beta1 API. Use 1.0 or later, which has v1.")
        elif numbers(chart) < numbers(oldest := oldest_karpenter(self.eks_version)):
            message = f"does not support eks_version {self.eks_version}. Use {oldest} or later."
            yield refuse(key, f"{chart} {message}")

    @rule
    def _chart_knows_the_pools_settings(self) -> Problems:
        version = max(numbers(self.kp_chart_version), (1, 0))
        for pool in self.pools:
            for key, value, since in _newer_features(pool.settings):
                if version < numbers(since):
                    yield refuse(pool.key(key), f"{value} needs kp_chart_version {since} or later.")

    @rule
    def _node_classes_take_the_tags(self) -> Problems:
        own = {pool.key("tags"): pool.settings.tags for pool in self.pools}
        shared = {"tags": self.tags, "karpenter_tags": self.karpenter_tags} if own else {}
        for key, tags in (shared | own).items():
            for name in (each for each in tags if each.startswith("kubernetes.io/cluster")):
                message = "starts with kubernetes.io/cluster, which Karpenter refuses. Rename it."
                yield refuse(f"{key}.{name}", message)

    @rule
    def _policies_go_on_our_pool_role(self) -> Problems:
        yield from rights_beside_own_role(
            self, NODE_ROLE, "karpenter_node_iam_role_additional_policies"
        )

    @rule
    def _node_role_can_have_its_entry(self) -> Problems:
        """EKS allows a role one access entry, and deletes a managed group's with the group."""
        if not (self.has_karpenter and isinstance(arn := self.karpenter_node_iam_role_arn, str)):
            return

        def is_same(other: object) -> bool:
            return isinstance(other, str) and principal_identity(other) == principal_identity(arn)

        entries = self.eks_access_entries.values()
        has_entry = any(is_same(e.principal_arn) and e.type == "EC2_LINUX" for e in entries)
        for key in (key for key, other in self.principals if is_same(other) and not has_entry):
            message = "is a node role, so it needs an access entry of type EC2_LINUX."
            yield refuse(NODE_ROLE, f"{message} Remove the role from {key}.")
        for group in (each for each in self.node_groups if is_same(each.settings.iam_role_arn)):
            if group.is_windows or (isinstance(group, Managed) and not has_entry):
                yield refuse(
                    NODE_ROLE,
                    f"is also the role of {group.path}, whose access entry Karpenter's nodes "
                    "cannot share. Give each a role of its own.",
                )
