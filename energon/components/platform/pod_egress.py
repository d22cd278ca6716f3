"""Gives the pods of add-ons and charts the proxy and the certificates."""

from collections.abc import Mapping
from typing import Any

import pulumi
import pulumi_aws as aws
import pulumi_kubernetes as k8s
from pulumi import Output

from energon.components.foundation.base import Foundation
from energon.components.foundation.kubernetes import FORCED
from energon.components.part import Part
from energon.config.egress.pods import with_egress
from energon.config.foundation.naming import digest
from energon.config.framework.documents import present, value_at
from energon.config.platform.addon_kinds import ADDON_KINDS
from energon.config.platform.installables import Caller, Installable

_IN_A_POD = Caller("env", "annotations", "volumes", "mounts", env_is_a_map=True)


def no_proxy(base: Foundation, *local_names: str) -> Output[str]:
    """The value of `NO_PROXY`."""
    egress = base.facts.egress.bypassing(local_names)
    return base.plane.endpoint.apply(
        lambda cluster: ",".join(egress.in_cluster(cluster.url, cluster.service_cidr).no_proxy)
    )


def values_with_egress(
    base: Foundation, row: Installable, values: Mapping[str, Any]
) -> dict[str, Any]:
    """Adds `proxy` and `ca_certificates` to final values, at the paths in the row's `callers`."""
    if not base.facts.egress:
        return dict(values)
    exceptions = no_proxy(base, *row.local_names(values))
    return with_egress(values, row.callers, base.facts.egress, exceptions)


def patch_daemons(
    part: Part, base: Foundation, name: str, addon: aws.eks.Addon, values: Mapping[str, Any]
) -> list[pulumi.Resource]:
    """EKS updates an add-on by server-side apply, which keeps the fields that a patch owns.

    The provider compares lists by position, so a patch that added to a list of EKS's would show
    as a change in every preview. The variables therefore go in `envFrom`, which EKS leaves empty.
    """
    kind, egress, patches = ADDON_KINDS.get(name), base.facts.egress, []
    if not (kind and egress):
        return []
    for daemon in kind.patched:
        caller = _IN_A_POD if daemon.takes_certificates else Caller("env", env_is_a_map=True)
        pod = with_egress({}, [caller], egress, no_proxy(base, *kind.local_names(values)))
        if not pod or (daemon.needs and not value_at(values, *daemon.needs.split("."))):
            continue
        # New variables get a new name, which restarts the pods.
        suffix = Output.json_dumps(pod["env"]).apply(digest)
        variables = k8s.core.v1.ConfigMap(
            part.child(name, daemon.name),
            metadata={
                "name": Output.concat(daemon.name, "-energon-", suffix),
                "namespace": kind.namespace,
            },
            data=pod["env"],
            opts=base.kubernetes.inside(part, [addon]),
        )
        container = {
            "name": daemon.container,
            "envFrom": [{"configMapRef": {"name": variables.metadata.name}}],
            "volumeMounts": pod.get("mounts"),
        }
        template = {
            "metadata": {"annotations": pod["annotations"]} if "annotations" in pod else None,
            "spec": {"containers": [container], "volumes": pod.get("volumes")},
        }
        annotations = {
            # A replaced add-on has a new ARN and a new DaemonSet, which needs the patch again.
            "energon/add-on": addon.arn,
            **FORCED,
            # The pods may be unable to become ready until the nodes have been replaced.
            "pulumi.com/skipAwait": "true",
        }
        patches.append(
            k8s.apps.v1.DaemonSetPatch(
                part.child(name, daemon.name),
                metadata={
                    "name": daemon.name,
                    "namespace": kind.namespace,
                    "annotations": annotations,
                },
                spec={"template": present(template)},
                opts=base.kubernetes.inside(part, [addon, variables]),
            )
        )
    return patches
