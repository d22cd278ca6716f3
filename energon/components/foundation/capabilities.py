"""EKS capabilities, each with its role and its further rights in Kubernetes."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

import pulumi
import pulumi_aws as aws
from pulumi import Output

from energon.components.foundation.base import Foundation
from energon.components.foundation.roles import Role, create_role
from energon.components.part import ClusterContext, Part, is_real_update
from energon.config.foundation.capabilities import Capability, CapabilityConfig, ManagedArgoCd
from energon.lookups.edits.capabilities import deployed_argocd, deployed_capability
from energon.policies import trust

_IAM_DELAY_SECONDS = 20


class Capabilities(Part):
    KIND = "Capabilities"

    def __init__(
        self,
        context: ClusterContext,
        config: CapabilityConfig,
        base: Foundation,
        after: Sequence[pulumi.Resource],
    ) -> None:
        super().__init__(context, "capabilities")
        self._cluster, self._state = base.plane.cluster, base.facts.state
        self.outputs = {
            name: self._create(name, settings, after)
            for name, settings in sorted(config.capabilities.items())
        }

    def _create(
        self, name: str, settings: Capability, after: Sequence[pulumi.Resource]
    ) -> dict[str, Output[Any]]:
        role = create_role(
            self,
            settings.purpose,
            trust.capabilities(),
            policy_arns=settings.iam_role_policies.values(),
            inline=settings.inline_document,
            tags=settings.tags,
            given_arn=settings.iam_role_arn,
        )
        argocd = settings.configuration.argo_cd
        capability = aws.eks.Capability(
            # Named after its type. EKS allows one of each type, so a rename must replace it.
            self.child(settings.type.lower()),
            cluster_name=self._cluster.name,
            capability_name=name,
            type=settings.type,
            role_arn=_once_usable(role, deployed_capability(self._state, settings.type)),
            configuration=argocd and {"argo_cd": self._argocd(argocd)},
            delete_propagation_policy="RETAIN",  # EKS has no other.
            tags=self.context.tags(settings.tags),
            opts=self.options([*after, *role.ready], delete_before_replace=True),
        )
        self.ready.append(capability)
        for association in settings.policy_associations.values():
            scope = association.access_scope
            grant = aws.eks.AccessPolicyAssociation(
                self.child(settings.type.lower(), association.policy_name),
                # EKS makes the access entry with the capability. Using the capability's outputs
                # makes Pulumi create this again when the capability is replaced.
                cluster_name=capability.cluster_name,
                principal_arn=capability.role_arn,
                policy_arn=association.policy_arn,
                access_scope={"type": scope.type, "namespaces": scope.namespaces or None},
                opts=self.options(delete_before_replace=True),
            )
            self.ready.append(grant)

        outputs: dict[str, Output[Any]] = {"arn": capability.arn, "iam_role_arn": role.arn}
        if argocd:
            outputs["argocd_server_url"] = capability.configuration["argo_cd"]["server_url"]
        return outputs

    def _argocd(self, settings: ManagedArgoCd) -> Any:
        endpoints = settings.network_access.vpce_ids
        # EKS keeps the endpoints unless it is sent an empty list.
        is_sent = endpoints or "networkAccess" in deployed_argocd(self._state)
        return {
            # The provider would keep the old region or namespace if either were left out.
            "aws_idc": {
                "idc_instance_arn": settings.aws_idc.idc_instance_arn,
                "idc_region": settings.aws_idc.idc_region or self.context.place.region,
            },
            "namespace": settings.namespace,
            "network_access": {"vpce_ids": endpoints} if is_sent else None,
            "rbac_role_mappings": [
                {"role": each.role, "identities": [dict(who) for who in each.identity]}
                for each in settings.rbac_role_mapping
            ],
        }


def _once_usable(role: Role, deployed: Mapping[str, Any]) -> Output[str]:
    """The role's ARN, after a pause if the role is new. EKS refuses a role that IAM has only just
    made, and the provider does not try again. A new cluster takes longer than the pause anyway."""
    if isinstance(role.given_arn, str) or not is_real_update():
        return role.arn
    return role.arn.apply(
        lambda arn: asyncio.sleep(0 if arn == deployed.get("roleArn") else _IAM_DELAY_SECONDS, arn)
    )
