"""The applications that Argo CD syncs first."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pulumi

from energon.components.foundation.kubernetes import FORCED
from energon.components.last_steps import before_deletes
from energon.components.platform.argocd_projects import IN_CLUSTER, create_projects
from energon.components.platform.controllers import ControllerPart
from energon.config.framework.documents import present
from energon.config.platform.gitops.applications import Application
from energon.direct.kubernetes import KubernetesApi, KubernetesError
from energon.lookups.data.applications import (
    DEFAULT_NAMESPACE,
    RENAMED_FROM,
    DeployedApplication,
    Destination,
)

_CASCADE = "resources-finalizer.argocd.argoproj.io"


def create_applications(argocd: ControllerPart, after: Sequence[pulumi.Resource]) -> None:
    base, projects = argocd.base, create_projects(argocd, after)
    for name, application in sorted(argocd.config.applications.items()):
        destination = base.facts.data.destinations[name]
        annotations = dict(FORCED)
        if application.namespace is None and destination.namespace != name:
            annotations[DEFAULT_NAMESPACE] = destination.namespace
        if destination.earlier_name:
            annotations[RENAMED_FROM] = destination.earlier_name
        created = base.kubernetes.custom_resource(
            argocd,
            "argoproj.io/v1alpha1",
            "Application",
            {
                "name": name,
                "namespace": argocd.row.namespace,
                "annotations": annotations,
                # The finalizer deletes load balancers and volumes before their controllers go.
                "finalizers": [_CASCADE],
            },
            _spec(application, destination),
            [*after, *filter(None, [projects.get(application.project)])],
            custom_timeouts=pulumi.CustomTimeouts(delete="30m"),
        )
        if old := destination.renamed_from:
            work = partial(_release_workloads, old, name)
            before_deletes([created], work, base.kubernetes.kubeconfig)


def _release_workloads(old: DeployedApplication, new_name: str, kubeconfig: str) -> None:
    """Removes the old application's finalizers, so that deleting it leaves its workloads."""
    try:
        api = KubernetesApi(kubeconfig)
        finalizers = (api.get(old.path) or {}).get("metadata", {}).get("finalizers", [])
        # Argo CD's other finalizers go too, because they would run the application's delete hooks.
        kept = [each for each in finalizers if "argocd.argoproj.io" not in each]
        api.patch(old.path, {"metadata": {"finalizers": kept}})
    except KubernetesError as error:
        raise pulumi.RunError(
            f"argocd_applications.{new_name}: Energon could not detach the workloads from "
            f"{old.name}, so that application was not deleted. {error} Then run the update again."
        ) from None


def _spec(application: Application, destination: Destination) -> dict[str, Any]:
    automated = {"prune": application.prune, "selfHeal": True}
    return {
        "project": application.project,
        "source": {
            "repoURL": application.url,
            "path": None if application.chart else application.path,
            "chart": application.chart,
            "targetRevision": application.revision,
            # Either section, even an empty one, stops Argo CD from detecting the folder's tool.
            "directory": {"recurse": True} if application.recurse else None,
            "helm": _helm(application, destination) or None,
        },
        "destination": {
            "server": IN_CLUSTER,
            "namespace": destination.namespace,
        },
        "syncPolicy": {
            "automated": automated if application.auto_sync else None,
            "syncOptions": ["CreateNamespace=true"],
        },
    }


def _helm(application: Application, destination: Destination) -> dict[str, Any]:
    settings: dict[str, Any] = {
        "releaseName": destination.helm_release,
        "valueFiles": application.value_files or None,
    }
    if application.values:
        # As text, the values keep their nulls, which remove a chart's defaults. JSON is YAML too.
        settings["values"] = pulumi.Output.json_dumps(
            application.values, indent=2, sort_keys=True, ensure_ascii=False
        )
    return present(settings)
