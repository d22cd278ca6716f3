"""The checks that can refuse a teardown before it changes anything."""

from collections.abc import Mapping, Sequence
from typing import Any

from energon.automation.clusters import Cluster
from energon.automation.errors import Guarded
from energon.automation.repair import label
from energon.automation.resources import Resource
from energon.resource_types import CLUSTER


def refuse_protected(stack: str, resources: Sequence[Resource]) -> None:
    protected = [f"  {label(each.entry)}" for each in resources if each.entry.get("protect")]
    if protected:
        lines = [
            f"Stack {stack} has protected resources, so nothing was changed:",
            *sorted(protected),
            "To destroy the stack, first turn off the protection in a separate update:",
            f"  pulumi config set energon:deletion_protection false --stack {stack}",
            f"  pulumi up --stack {stack}",
            "For a resource that your program declares, remove its `protect` option. If the "
            "cluster no longer exists, use `pulumi state unprotect --all`.",
        ]
        raise Guarded("\n".join(lines))


def refuse_live(cluster: Cluster, live: Mapping[str, Any]) -> None:
    """Refuses a protected cluster, or another cluster with this name, which would be deleted."""
    endpoint = live.get("endpoint")
    is_another = bool(endpoint and cluster.endpoints and endpoint not in cluster.endpoints)
    if is_another or not cluster.of_type(CLUSTER):
        raise Guarded(
            f"The live cluster {cluster.name} in {cluster.region} is not the one in this stack's "
            "state, but its resources have the same names and tags. Nothing was changed. Use "
            "`pulumi state delete` to remove the entries that now refer to the live cluster's "
            "resources, then run `pulumi destroy`."
        )
    if live.get("deletionProtection"):
        raise Guarded(
            f"Cluster {cluster.name} has EKS deletion protection, so nothing was changed. "
            "To turn the protection off, run:\n  aws eks update-cluster-config "
            f"--region {cluster.region} --name {cluster.name} --no-deletion-protection"
        )
