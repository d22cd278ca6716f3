"""Chooses the resources that each stage destroys. Within a stage, Pulumi decides the order."""

from collections.abc import Sequence

from energon import resource_types as types
from energon.automation.irreplaceable import KEY_TYPES
from energon.automation.resources import Resource
from energon.automation.teardown.state import with_dependents, with_needs
from energon.config.platform.controllers import CONTROLLERS

# These controllers remove the instances and load balancers that the workloads leave.
_CLEANERS = [types.PART_PREFIX + each.kind for each in CONTROLLERS if each.outlives_workloads]
# For each data store: the types of its settings, and their output that holds the store's ID.
_SETTINGS = {
    types.BUCKET: (("aws:s3/bucket",), "bucket"),
    types.FILE_SYSTEM: (("aws:efs/fileSystemPolicy:", "aws:efs/backupPolicy:"), "fileSystemId"),
    **dict.fromkeys(KEY_TYPES, (("aws:kms/alias:",), "targetKeyId")),
}


def workloads(resources: Sequence[Resource]) -> set[str]:
    """Everything in Kubernetes, except the controllers and whatever they or the nodes need."""
    running = [
        each
        for each in resources
        if any(map(each.is_in, _CLEANERS))
        or each.type in (types.NODE_GROUP, types.SCALING_GROUP)
        or (each.is_in(types.COMPONENT) and each.type.startswith("aws:eks/"))
    ]
    spared = with_needs(resources, running)
    inside = [each for each in resources if each.is_in_kubernetes and each.urn not in spared]
    return with_dependents(resources, inside)


def nodes(resources: Sequence[Resource]) -> set[str]:
    """Spares the data, and whatever a leaked interface would keep from being deleted."""
    return _all_except(resources, types.CLUSTER, types.SECURITY_GROUP, types.SUBNET, *_SETTINGS)


def control_planes(resources: Sequence[Resource]) -> set[str]:
    """Everything except the data, which is checked last, when nothing can write to it."""
    # Before it destroys a target, Pulumi diffs each dependent with the target's values unknown. The
    # provider fails that diff for an Auto Mode cluster, so its nodes' role goes in the last stage.
    clusters = (each.entry for each in resources if each.type == types.CLUSTER)
    by_property = (cluster.get("propertyDependencies") or {} for cluster in clusters)
    urns = {urn for needs in by_property for urn in needs.get("computeConfig") or []}
    node_roles = with_needs(resources, (each for each in resources if each.urn in urns))
    # The VPC goes last too, after the security groups that controllers left in it.
    return _all_except(resources, types.VPC, *_SETTINGS) - node_roles


def users_keys(resources: Sequence[Resource]) -> list[Resource]:
    """The KMS keys that the user's program declares, and that `kms_keys` could therefore name."""
    later = with_dependents(resources, (r for r in resources if r.type == types.COMPONENT))
    return [each for each in resources if each.type in KEY_TYPES and each.urn not in later]


def _all_except(resources: Sequence[Resource], *prefixes: str) -> set[str]:
    """Spares the root, the user's keys, our resources of these types, and all that those need."""
    ours = (each for each in resources if each.is_in(types.COMPONENT))
    spared = [each for each in ours if each.type.startswith(prefixes)]
    spared += [each for each in resources if each.type == types.STACK]
    spared += users_keys(resources)
    spared += [setting for store in spared for setting in settings_of(store, resources)]
    return {each.urn for each in resources} - with_needs(resources, spared)


def settings_of(store: Resource, resources: Sequence[Resource]) -> list[Resource]:
    """A bucket's or file system's settings, or a key's aliases, which stay if the store stays."""
    prefixes, owner = _SETTINGS.get(store.type, ((), ""))
    return [
        each
        for each in resources
        if each.type.startswith(prefixes)
        and each.outputs.get(owner) == store.id
        and types.kind_of(each.type) not in ("Bucket", "BucketObject", "BucketObjectv2")
    ]
