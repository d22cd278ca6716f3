"""Keeps the CRDs in a chart's `crds/` folder at the chart's version, which Helm does not do."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pulumi
import pulumi_kubernetes as k8s
from pulumi import Output

from energon.components.foundation.kubernetes import FORCED
from energon.components.platform.controllers import ControllerPart
from energon.config.framework.documents import value_at
from energon.config.platform.controllers import Controller
from energon.lookups.framework.engine import is_offline

_KIND = "CustomResourceDefinition"
# Helm may have installed the CRD, and then owns its fields.
_ANNOTATIONS = FORCED | {"pulumi.com/waitFor": "condition=Established"}


def create_crds(
    part: ControllerPart, version: str, values: Mapping[str, Any]
) -> list[pulumi.Resource]:
    """Uses patches, which create a CRD or take over an existing one. A CRD is never deleted,
    because that would delete every object of its kind."""
    row, kubernetes = replace(part.row, version=version), part.base.kubernetes
    reference, repository = part.source(row)
    options = {
        "chart": reference,
        "version": row.version,
        "fetch_opts": repository or {},
        "release_name": row.chart,
        "values": values,
        # The provider reads this variable for a release, but not for a template.
        "helm_registry_config": os.environ.get("PULUMI_K8S_HELM_REGISTRY_CONFIG_PATH", ""),
    }
    provider = kubernetes.provider
    # A provider renders nothing until its own settings are known.
    request = Output.all(Output.json_dumps(options), kubernetes.kubeconfig, provider.id)
    # The repository's password would otherwise make every CRD a secret.
    specs = Output.unsecret(request.apply(lambda known: _specs(row, known[0], provider)))
    return [
        k8s.apiextensions.CustomResourcePatch(
            part.child(name),
            api_version="apiextensions.k8s.io/v1",
            kind=_KIND,
            metadata={"name": name, "annotations": _ANNOTATIONS},
            spec=_spec(name, kind, specs[name]),
            opts=kubernetes.inside(part, retain_on_delete=True),
        )
        for name, kind in row.crds.items()
    ]


def _spec(name: str, kind: str, in_chart: Output[Any]) -> dict[str, Any]:
    """The provider needs the group and the kind even in a preview that cannot pull the chart."""

    def field(*path: str) -> Output[Any]:
        return in_chart.apply(lambda spec: value_at(spec, *path))

    plural, _, group = name.partition(".")
    return {
        "group": group,
        "names": {"kind": kind, "plural": plural, "singular": field("names", "singular")},
        "scope": field("scope"),
        "versions": field("versions"),
    }


async def _specs(row: Controller, options: str, provider: k8s.Provider) -> dict[str, Any]:
    if is_offline():
        return dict.fromkeys(row.crds, pulumi.UNKNOWN)
    # This is `helm template`, as pulumi-kubernetes's own `helm.v3.Chart` calls it.
    answer = await pulumi.runtime.invoke_async(
        "kubernetes:helm:template", {"jsonOpts": options}, pulumi.InvokeOptions(provider=provider)
    )
    objects = (answer or {}).get("result", [])
    specs = {each["metadata"]["name"]: each["spec"] for each in objects if each["kind"] == _KIND}
    if missing := sorted(set(row.crds) - set(specs)):
        raise pulumi.RunError(
            f"The chart {row.chart} {row.version} lacks the CRDs {', '.join(missing)}. Check "
            "that its repository in chart_repositories holds an unchanged copy of the chart."
        )
    return specs
