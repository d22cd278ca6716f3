"""The way into the cluster's API, for the parts that put things in it."""

from collections.abc import Iterable, Mapping
from typing import Any

import pulumi
import pulumi_kubernetes as k8s
from pulumi import Input, Output

from energon.components.access import Access
from energon.components.charts import Chart
from energon.components.control_plane import ControlPlane
from energon.components.part import Part, Site
from energon.components.security_groups import SecurityGroups
from energon.config.documents import merged, nested, present
from energon.config.layout import Layout

_RELEASE_TIMEOUT_SECONDS = 900


class Kubernetes(Part):
    KIND = "Kubernetes"

    def __init__(
        self,
        site: Site,
        config: Layout,
        plane: ControlPlane,
        groups: SecurityGroups,
        access: Access,
    ) -> None:
        super().__init__(site, "kubernetes")
        self._config = config
        self._plane = plane
        self.ready = [plane.cluster, *groups.endpoint_open, *access.ready]
        self.kubeconfig = _kubeconfig(site, plane, config.kubeconfig_role_arn)
        self.provider = self.create_provider("platform", self.ready)
        self.register_outputs({})

    def create_provider(self, key: str, after: Iterable[pulumi.Resource]) -> k8s.Provider:
        return k8s.Provider(
            self.child(key),
            kubeconfig=self.kubeconfig,
            # Workloads are replaced when this changes, and no longer when the kubeconfig does.
            # Unlike the ARN, the endpoint differs for a new cluster of the same name.
            cluster_identifier=self._plane.cluster.endpoint,
            opts=self.options(after),
        )

    def inside(
        self, part: Part, depends_on: Iterable[pulumi.Resource] = (), **options: Any
    ) -> pulumi.ResourceOptions:
        return part.options([*self.ready, *depends_on], provider=self.provider, **options)

    def release(
        self,
        part: Part,
        chart: Chart,
        version: str,
        values: Mapping[str, Any],
        depends_on: Iterable[pulumi.Resource],
        *,
        overrides: Mapping[str, Any] | None = None,
        name: str | None = None,
        skip_crds: bool = False,
    ) -> k8s.helm.v3.Release:
        repository = self._config.mirrored_repository(chart.name) or chart.repository
        images = [
            nested(path, mirrored)
            for path, image in chart.images.items()
            if (mirrored := self._config.mirrored_image(image))
        ]
        is_oci = repository.startswith("oci://")
        return k8s.helm.v3.Release(
            part.child(chart.name),
            name=name or chart.name,
            namespace=chart.namespace,
            chart=f"{repository}/{chart.name}" if is_oci else chart.name,
            repository_opts=None if is_oci else {"repo": repository},
            version=version,
            values=merged(*images, present(values), overrides or {}),
            skip_crds=skip_crds,
            timeout=_RELEASE_TIMEOUT_SECONDS,
            max_history=10,
            opts=self.inside(part, depends_on),
        )

    def custom_resource(
        self,
        part: Part,
        api_version: str,
        kind: str,
        metadata: Mapping[str, Any],
        spec: Mapping[str, Any],
        depends_on: Iterable[pulumi.Resource],
        **options: Any,
    ) -> k8s.apiextensions.CustomResource:
        return k8s.apiextensions.CustomResource(
            part.child(metadata["name"]),
            api_version=api_version,
            kind=kind,
            metadata=dict(metadata),
            spec=present(spec),
            opts=self.inside(part, depends_on, **options),
        )


def _kubeconfig(site: Site, plane: ControlPlane, role_arn: Input[str] | None) -> Output[str]:
    """It holds no token and names no profile, so it is the same for every operator."""
    name = plane.cluster.arn
    arguments: list[Input[str]] = ["--region", site.place.region, "eks", "get-token"]
    arguments += ["--cluster-name", plane.cluster.name, "--output", "json"]
    if role_arn is not None:
        arguments += ["--role-arn", role_arn]
    login = {
        "apiVersion": "client.authentication.k8s.io/v1beta1",
        "command": "aws",
        "args": arguments,
    }
    server = {
        "server": plane.cluster.endpoint,
        "certificate-authority-data": plane.certificate_authority,
    }
    return Output.json_dumps(
        {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": name, "cluster": server}],
            "users": [{"name": name, "user": {"exec": login}}],
            "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
            "current-context": name,
        }
    )
