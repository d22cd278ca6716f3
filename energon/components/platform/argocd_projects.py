"""The teams' Argo CD projects."""

from collections.abc import Sequence
from typing import Any

import pulumi

from energon.components.foundation.kubernetes import FORCED
from energon.components.platform.controllers import ControllerPart
from energon.config.platform.argocd import ArgoCdConfig

IN_CLUSTER = "https://kubernetes.default.svc"

_ROLE = "member"
_RIGHTS = {
    "applications": ("get", "create", "update", "delete", "sync", "action/*", "delete/*/Pod/*/*"),
    "logs": ("get",),
    "repositories": ("get",),
}
# Argo CD applies manifests as a cluster admin, so these kinds would lead out of the namespace.
_BARRED_KINDS = [
    ("", "ResourceQuota"),
    ("", "LimitRange"),
    # A RoleBinding could give the team any right in its namespace, including over the two above.
    ("rbac.authorization.k8s.io", "*"),
    # They can send a Service's traffic to another namespace, past its network policies.
    ("", "Endpoints"),
    ("discovery.k8s.io", "EndpointSlice"),
    ("argoproj.io", "Application"),
    ("argoproj.io", "ApplicationSet"),
    ("argoproj.io", "AppProject"),
    # AWS's controllers and kro would act with their own rights, such as on any target group.
    ("*.k8s.aws", "*"),
    ("eks.amazonaws.com", "*"),
    ("kro.run", "*"),
]


def create_projects(
    argocd: ControllerPart, after: Sequence[pulumi.Resource]
) -> dict[str, pulumi.Resource]:
    # A project has no finalizer. With one, a member's application could block a teardown.
    return {
        name: argocd.base.kubernetes.custom_resource(
            argocd,
            "argoproj.io/v1alpha1",
            "AppProject",
            {"name": name, "namespace": argocd.row.namespace, "annotations": FORCED},
            _spec(argocd.config, name),
            after,
        )
        for name in sorted(argocd.config.teams)
    }


def _spec(config: ArgoCdConfig, name: str) -> dict[str, Any]:
    """With no `clusterResourceWhitelist`, Argo CD refuses every kind that has no namespace."""
    team = config.teams[name]
    declared = (each.url for each in config.applications.values() if each.project == name)
    role = {
        "name": _ROLE,
        "policies": [
            f"p, proj:{name}:{_ROLE}, {resource}, {action}, {name}/*, allow"
            for resource, actions in _RIGHTS.items()
            for action in actions
        ],
        # Argo CD puts each group into a line of CSV as it is.
        "groups": [f'"{each}"' if "," in each else each for each in sorted(team.okta_groups)],
    }
    return {
        "sourceRepos": sorted({*team.source_repos, *declared}) if team.source_repos else ["*"],
        "destinations": [{"server": IN_CLUSTER, "namespace": name}],
        "namespaceResourceBlacklist": [{"group": g, "kind": kind} for g, kind in _BARRED_KINDS],
        "roles": [role] if config.has_sso and team.okta_groups else None,
    }
