"""Access to the Kubernetes API, for the parts that create objects in the cluster."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import pulumi
import pulumi_kubernetes as k8s
from pulumi import Input, Output

from energon.components.foundation.access import Access
from energon.components.foundation.api_probe import wait_for_api
from energon.components.foundation.control_plane import ControlPlane
from energon.components.foundation.security_groups import SecurityGroups
from energon.components.part import ClusterContext, Part, is_real_update, until_created
from energon.config.cluster import ClusterConfig
from energon.config.framework.documents import present
from energon.direct.kubernetes import kubeconfig_document, token_arguments
from energon.lookups.framework.state import State

FORCED = {"pulumi.com/patchForce": "true"}
"""An annotation. Whoever edits a field becomes its owner, and only a forced update gets it back."""

_FIRST_CONTACT_SECONDS = 300
# Long enough for a new access entry, and not much delay for an update that changes only AWS.
_LATER_CONTACT_SECONDS = 60


class Kubernetes(Part):
    KIND = "Kubernetes"

    def __init__(
        self,
        context: ClusterContext,
        config: ClusterConfig,
        plane: ControlPlane,
        groups: SecurityGroups,
        access: Access,
        state: State,
    ) -> None:
        super().__init__(context, "kubernetes")
        self._plane = plane
        self._has_objects = False
        self._is_first_contact = not any(
            each.type.startswith("kubernetes:") for each in state.resources
        )
        self.ready = [plane.cluster, *groups.endpoint_open, *access.ready]
        self.kubeconfig = _kubeconfig(context, plane, config.kubeconfig_role_arn)
        self.provider = self.create_provider("platform", self.ready, is_ours=True)

    def create_provider(
        self, key: str, after: Iterable[pulumi.Resource], is_ours: bool = False
    ) -> k8s.Provider:
        return k8s.Provider(
            self.child(key),
            kubeconfig=self.kubeconfig,
            # With this set, a change to the kubeconfig does not replace workloads. Only this does.
            # Unlike the ARN, the endpoint differs for a new cluster of the same name.
            cluster_identifier=self._plane.cluster.endpoint,
            opts=self.options([*after, self._admitted(is_ours)]),
        )

    def _admitted(self, is_ours: bool) -> Output[pulumi.Resource]:
        """Resolves once the API accepts us, for a provider's `depends_on`. EKS takes seconds to
        apply an access entry, and a provider whose first call fails stays broken for the run."""

        async def wait() -> pulumi.Resource:
            await until_created(self.ready)
            if is_real_update() and (self._has_objects or not is_ours):
                await self._contact
            return self._plane.cluster

        return Output.from_input(wait())

    @cached_property
    def _contact(self) -> "asyncio.Future[None]":
        return asyncio.ensure_future(self._make_contact())

    async def _make_contact(self) -> None:
        kubeconfig = await self.kubeconfig.future()
        if kubeconfig is None:  # `--target` has left the cluster out.
            return
        patience = _FIRST_CONTACT_SECONDS if self._is_first_contact else _LATER_CONTACT_SECONDS
        obstacle = await wait_for_api(kubeconfig, patience)
        if obstacle is None:
            return
        problem = f"Pulumi cannot use the Kubernetes API of {self.context.cluster_name}. {obstacle}"
        if self._is_first_contact and self._has_objects:
            raise pulumi.RunError(f"{problem} Then run the update again.")
        # The update may change nothing in Kubernetes, or it may be the update that restores access.
        pulumi.log.warn(f"{problem} Until then, changes inside the cluster will fail.", self)

    def inside(
        self, part: Part, depends_on: Iterable[pulumi.Resource] = (), **options: Any
    ) -> pulumi.ResourceOptions:
        self._has_objects = True
        return part.options([*self.ready, *depends_on], provider=self.provider, **options)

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


def _kubeconfig(
    context: ClusterContext, plane: ControlPlane, role_arn: Input[str] | None
) -> Output[str]:
    """The kubeconfig has no token and no profile, so it is the same for every operator."""
    arguments = token_arguments(context.place.region, plane.cluster.name, role_arn)
    return kubeconfig_for(plane, plane.cluster.arn, "aws", arguments)


def kubeconfig_for(
    plane: ControlPlane, name: Input[str], command: str, arguments: Sequence[Input[str]]
) -> Output[str]:
    """A kubeconfig that runs `command` for a token."""
    endpoint, authority = plane.cluster.endpoint, plane.certificate_authority
    return Output.json_dumps(kubeconfig_document(name, endpoint, authority, command, arguments))
