"""Karpenter's node pools, each with a node class of its own."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import pulumi

from energon import userdata
from energon.components.foundation.base import Foundation
from energon.components.part import ClusterContext, Part
from energon.components.platform.karpenter import Karpenter
from energon.config.compute.scheduling import Taint
from energon.config.platform.karpenter_pools import NodePool
from energon.lookups.compute.disks import ROOMY_ROOT, disks_of
from energon.lookups.compute.pools import Pool
from energon.lookups.facts import Facts
from energon.lookups.foundation.network import Subnet, ids_of
from energon.lookups.foundation.pod_network import POD_CAP
from energon.userdata.karpenter import node_class_kubelet

# Deleting a pool or its node class waits until every node of the pool is drained and gone.
_DRAIN = pulumi.CustomTimeouts(delete="30m")


class NodePools(Part):
    KIND = "NodePools"

    def __init__(
        self, context: ClusterContext, karpenter: Karpenter, system: Sequence[pulumi.Resource]
    ) -> None:
        """Deleting a pool drains its nodes, which takes the storage drivers in `system`."""
        super().__init__(context, "pools")
        base = karpenter.base
        create = partial(base.kubernetes.custom_resource, self, custom_timeouts=_DRAIN)
        for pool in base.facts.pools:
            name, after = {"name": pool.name}, [*karpenter.ready, *system]
            node_class = _node_class(pool, karpenter)
            after.append(create("karpenter.k8s.aws/v1", "EC2NodeClass", name, node_class, after))
            self.ready.append(create("karpenter.sh/v1", "NodePool", name, _node_pool(pool), after))


def subnet_terms(subnets: Sequence[Subnet]) -> pulumi.Output[list[dict[str, str]]]:
    return ids_of(subnets).apply(lambda ids: [{"id": each} for each in ids])


def _node_class(pool: Pool, karpenter: Karpenter) -> dict[str, Any]:
    context, config, base = karpenter.context, karpenter.config, karpenter.base
    name = f"{context.cluster_name}-{pool.name}"
    terms = pool.settings.reservation_terms
    # Karpenter counts addresses itself, but does not know about prefixes.
    kubelet = {"maxPods": POD_CAP} if base.facts.pod_network.has_prefixes else {}
    return {
        "amiFamily": pool.image.family,
        # An ID, because with an alias Karpenter replaces nodes whenever AWS releases an image.
        "amiSelectorTerms": [{"id": pool.image.id}],
        "subnetSelectorTerms": subnet_terms(pool.subnets),
        "securityGroupSelectorTerms": [{"id": base.security_groups.nodes.id}],
        "instanceProfile": karpenter.instance_profile.name,
        "associatePublicIPAddress": _public_address(pool, base.facts),
        "metadataOptions": {
            "httpEndpoint": "enabled",
            "httpProtocolIPv6": "enabled" if config.ip_family == "ipv6" else "disabled",
            "httpPutResponseHopLimit": 1,
            "httpTokens": "required",
        },
        "capacityReservationSelectorTerms": [each.manifest for each in terms] or None,
        "kubelet": kubelet | node_class_kubelet(pool.boot) or None,
        "blockDeviceMappings": [*_disks(pool, base)],
        "userData": _user_data(pool, base),
        "tags": context.tags(config.karpenter_tags, pool.settings.tags, name=name),
    }


def _public_address(pool: Pool, facts: Facts) -> bool | None:
    """None lets each subnet decide. Another pool's own subnets never change this pool's nodes."""
    used = [*pool.subnets]
    if pool.settings.subnet_ids is None:
        used += [subnet for each in (*facts.nodes, *facts.profiles) for subnet in each.subnets]
    return None if any(subnet in facts.reach.public for subnet in used) else False


def _user_data(pool: Pool, base: Foundation) -> pulumi.Input[str] | None:
    """Only the proxy's exceptions name the cluster. Without them, a preview can show the text."""
    if pool.boot.egress.proxy_url:
        return base.plane.endpoint.apply(partial(userdata.render, pool.boot))
    return userdata.render(pool.boot, userdata.ANY_CLUSTER) or None


def _disks(pool: Pool, base: Foundation) -> Iterator[dict[str, Any]]:
    image = pool.image
    for device, ebs in disks_of(pool.settings, image).items():
        # Karpenter wants a size or a snapshot for every disk.
        usual = None if ebs.snapshot_id else max(image.least_sizes.get(device, 0), ROOMY_ROOT)
        size = ebs.volume_size or usual
        yield {
            "deviceName": device,
            "rootVolume": device == image.data_device,
            "ebs": {
                "volumeSize": size and f"{size}Gi",
                "volumeType": ebs.volume_type,
                "iops": ebs.iops,
                "throughput": ebs.throughput,
                "snapshotID": ebs.snapshot_id,
                "volumeInitializationRate": ebs.volume_initialization_rate,
                "encrypted": ebs.encrypted,
                "kmsKeyID": (ebs.kms_key_id or base.keys.ebs.arn) if ebs.encrypted else None,
                "deleteOnTermination": ebs.delete_on_termination,
            },
        }


def _taints(taints: Mapping[str, Taint]) -> list[dict[str, str]] | None:
    return [t.model_dump(exclude_defaults=True) for t in sorted(taints.values(), key=str)] or None


def _disruption(settings: NodePool) -> dict[str, Any]:
    disruption = settings.disruption
    budgets = [budget.model_dump(exclude_defaults=True) for budget in disruption.budgets]
    return {
        "consolidationPolicy": disruption.consolidation_policy,
        "consolidateAfter": disruption.consolidate_after,
        "budgets": budgets or [{"nodes": "10%"}],
    }


def _node_pool(pool: Pool) -> dict[str, Any]:
    settings = pool.settings
    node_class = {"group": "karpenter.k8s.aws", "kind": "EC2NodeClass", "name": pool.name}
    return {
        "template": {
            "metadata": {"labels": pool.labels} if pool.labels else None,
            "spec": {
                "nodeClassRef": node_class,
                "requirements": [each.manifest for each in pool.requirements],
                "taints": _taints(settings.taints),
                "startupTaints": _taints(settings.startup_taints),
                "expireAfter": settings.disruption.expire_after,
            },
        },
        "limits": settings.limits or None,
        "weight": settings.weight,
        "disruption": _disruption(settings),
    }
