"""The role, access entry and nodeadm config that the user's own machines need to join."""

import shlex
from typing import Any

import pulumi_aws as aws
import yaml
from pulumi import Input, Output

from energon.components.foundation.base import Foundation
from energon.components.foundation.roles import create_role
from energon.components.part import ClusterContext, Part
from energon.config.compute.hybrid import HybridNodeRole
from energon.policies import trust
from energon.policies.nodes import ACTIVATION_TAG, hybrid_node
from energon.userdata.node_config import document_of


class HybridNodes(Part):
    KIND = "HybridNodes"

    def __init__(self, context: ClusterContext, settings: HybridNodeRole, base: Foundation) -> None:
        super().__init__(context, "hybrid")
        self._settings = settings
        uses_ssm = not settings.enable_ira
        anchors = [] if uses_ssm else [*self._own_anchor(), *settings.trust_anchor_arns]
        self.role = create_role(
            self,
            "hybrid-nodes",
            trust.ssm_activations(context.place) if uses_ssm else trust.roles_anywhere(anchors),
            aws_policies=settings.aws_policies,
            policy_arns=settings.policies.values(),
            inline=hybrid_node(context.place, context.cluster_name, uses_ssm),
            tags=settings.tags,
        )
        self.ready = base.access.admit(self, self.role, "HYBRID_LINUX", settings.tags)

        # An activation expires within 30 days, so the operator creates it, and the stack does not.
        self.activation_command = self.role.arn.apply(self._activation) if uses_ssm else None
        credentials: dict[str, Any] = (
            {"ssm": {"activationCode": "ACTIVATION_CODE", "activationId": "ACTIVATION_ID"}}
            if uses_ssm
            else {"iamRolesAnywhere": self._roles_anywhere(anchors[0])}
        )
        spec = {
            "cluster": {"name": base.plane.cluster.name, "region": context.place.region},
            # The Pod Identity agent reads the node's credentials from that file.
            "hybrid": {"enableCredentialsFile": True, **credentials},
        }
        self.nodeadm_config: Output[str] = Output.from_input(document_of(spec)).apply(
            yaml.safe_dump
        )

    def _own_anchor(self) -> list[Input[str]]:
        settings = self._settings
        authority = settings.ira_trust_anchor_acm_pca_arn
        certificate = settings.ira_trust_anchor_x509_certificate_data
        if authority is None and certificate is None:
            return []
        anchor = aws.rolesanywhere.TrustAnchor(
            self.prefix,
            name=self.context.physical_name("hybrid-nodes"),
            enabled=True,
            source={
                "source_type": "CERTIFICATE_BUNDLE" if certificate else "AWS_ACM_PCA",
                "source_data": {"acm_pca_arn": authority, "x509_certificate_data": certificate},
            },
            tags=self.context.tags(settings.tags),
            opts=self.options(),
        )
        return [anchor.arn]

    def _roles_anywhere(self, anchor_arn: Input[str]) -> dict[str, Any]:
        profile = aws.rolesanywhere.Profile(
            self.prefix,
            name=self.context.physical_name("hybrid-nodes"),
            enabled=True,
            role_arns=[self.role.arn],
            accept_role_session_name=True,
            tags=self.context.tags(self._settings.tags),
            opts=self.options(),
        )
        return {
            "nodeName": "CERTIFICATE_COMMON_NAME",
            "trustAnchorArn": anchor_arn,
            "profileArn": profile.arn,
            "roleArn": self.role.arn,
            "certificatePath": "/etc/iam/pki/server.pem",
            "privateKeyPath": "/etc/iam/pki/server.key",
        }

    def _activation(self, role_arn: str | None) -> str | None:
        if role_arn is None:  # An adopted cluster's hybrid nodes have a role of their own.
            return None
        place = self.context.place
        cluster_arn = place.arn("eks", f"cluster/{self.context.cluster_name}")
        command = ["aws", "ssm", "create-activation", "--region", place.region]
        command += ["--iam-role", role_arn.partition(":role/")[2], "--registration-limit", "1"]
        return shlex.join([*command, "--tags", f"Key={ACTIVATION_TAG},Value={cluster_arn}"])
