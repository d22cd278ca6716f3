"""The teams' namespaces, with their Pod Security levels, quotas and container defaults."""

from collections.abc import Sequence

import pulumi
import pulumi_kubernetes as k8s

from energon.components.foundation.base import Foundation
from energon.components.foundation.kubernetes import FORCED
from energon.components.part import ClusterContext, Part
from energon.config.foundation.teams import Team, TeamConfig


class Teams(Part):
    KIND = "Teams"

    def __init__(
        self,
        context: ClusterContext,
        config: TeamConfig,
        base: Foundation,
        after: Sequence[pulumi.Resource],
    ) -> None:
        """`after` holds the controllers, which must outlive a team's load balancers and volumes."""
        super().__init__(context, "teams")
        self._base = base
        for name, team in sorted(config.teams.items()):
            namespace = self._create_namespace(name, team, after)
            self.ready += [namespace, *self._create_limits(name, team, namespace)]

    def _create_namespace(
        self, name: str, team: Team, after: Sequence[pulumi.Resource]
    ) -> pulumi.Resource:
        # Enforcement refuses only pods. `warn` also tells whoever applies a pod's Deployment.
        modes = ("enforce", "warn", "audit")
        labels = {f"pod-security.kubernetes.io/{mode}": team.pod_security for mode in modes}
        # Deleting a patch removes its labels, and leaves the namespace.
        is_adopted = name in self._base.facts.data.adopted_namespaces
        return (k8s.core.v1.NamespacePatch if is_adopted else k8s.core.v1.Namespace)(
            self.child(name),
            metadata={"name": name, "labels": labels, "annotations": FORCED},
            opts=self._base.kubernetes.inside(self, after),
        )

    def _create_limits(
        self, name: str, team: Team, namespace: pulumi.Resource
    ) -> list[pulumi.Resource]:
        kubernetes, made = self._base.kubernetes, []
        metadata: k8s.meta.v1.ObjectMetaArgsDict = {
            "name": "energon-team",
            "namespace": name,
            "annotations": FORCED,
        }
        if defaults := team.all_container_defaults:
            requests, limits = (
                {key.removeprefix(kind): each for key, each in defaults.items() if kind in key}
                for kind in ("requests.", "limits.")
            )
            item = k8s.core.v1.LimitRangeItemArgs(
                type="Container", default_request=requests, default=limits or None
            )
            spec = k8s.core.v1.LimitRangeSpecArgs(limits=[item])
            opts = kubernetes.inside(self, [namespace])
            made.append(
                k8s.core.v1.LimitRange(self.child(name), metadata=metadata, spec=spec, opts=opts)
            )
        if team.quota:
            # After the defaults, so that the quota never refuses a pod for the lack of them.
            opts = kubernetes.inside(self, [namespace, *made])
            made.append(
                k8s.core.v1.ResourceQuota(
                    self.child(name), metadata=metadata, spec={"hard": team.quota}, opts=opts
                )
            )
        return made
