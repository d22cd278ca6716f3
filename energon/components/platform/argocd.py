"""Argo CD."""

from collections.abc import Sequence
from typing import Any

import pulumi
import pulumi_kubernetes as k8s

from energon.components.platform import okta
from energon.components.platform.argocd_applications import create_applications
from energon.components.platform.argocd_ingress import create_ingress
from energon.components.platform.argocd_repositories import create_repositories
from energon.components.platform.argocd_requests import requests
from energon.components.platform.controllers import ON_LINUX, ControllerPart
from energon.config.cluster import ClusterConfig
from energon.config.framework.documents import merged, value_at
from energon.config.platform.argocd_values.rbac import with_outputs_checked
from energon.config.platform.controllers import ARGO_CD

NAMESPACE = ARGO_CD.namespace

_TWO = {"replicas": 2, "pdb": {"enabled": True, "maxUnavailable": 1}}
_REPLICATED = {"server": _TWO, "repoServer": _TWO, "applicationSet": _TWO}


class ArgoCd(ControllerPart):
    KIND = "ArgoCd"
    KEY = "argocd"

    def _install(self) -> None:
        config, kubernetes = self.config, self.base.kubernetes
        self.url = f"https://{config.argocd_host}"

        # After the controllers, because deleting a namespace waits for its objects' finalizers.
        opts = kubernetes.inside(self, self.needs)
        namespace = k8s.core.v1.Namespace(
            self.child(NAMESPACE), metadata={"name": NAMESPACE}, opts=opts
        )
        # The applications wait for the chart, and so for their repositories.
        self.needs += [namespace, *create_repositories(self, namespace)]
        layers = [_values(config), requests(config)]
        overrides = with_outputs_checked(config.argocd_values)

        if (client_secret := self.base.facts.okta_client_secret) is not None:
            secret = k8s.core.v1.Secret(
                self.child(okta.SECRET_NAME),
                metadata={
                    "name": okta.SECRET_NAME,
                    "namespace": NAMESPACE,
                    # Argo CD reads only Secrets with this label.
                    "labels": {"app.kubernetes.io/part-of": "argocd"},
                },
                string_data=okta.secret_data(config, client_secret),
                opts=kubernetes.inside(self, [namespace]),
            )
            self.needs.append(secret)
            sign_in = okta.chart_values(config, client_secret)
            layers.append(sign_in)
            overrides = okta.overrides(overrides, sign_in)

        if hosts := config.argocd_known_hosts:
            layers.append({"configs": {"ssh": {"extraHosts": hosts}}})
        if config.has_argocd_ingress:
            layers.append(create_ingress(self))
        if config.is_prod_cluster:
            layers.append(_REPLICATED)
        if config.has_redis_ha:
            layers.append(_redis_ha(config))

        version = config.argocd_chart_version
        self._install_chart(merged(*layers), version=version, overrides=overrides, name="argocd")

    def deploy(self, platform: Sequence[pulumi.Resource]) -> None:
        """Argo CD's workloads may use any part of the platform, though Argo CD itself does not."""
        create_applications(self, [*self.ready, *platform])


def _values(config: ClusterConfig) -> dict[str, Any]:
    return {
        # Gives the names that Argo CD's own docs and CLI expect, such as argocd-server.
        "fullnameOverride": "argocd",
        "global": {
            "domain": config.argocd_host,
            "nodeSelector": ON_LINUX,
            "tolerations": config.system_tolerations or None,
        },
        "dex": {"enabled": False},
    }


def _redis_ha(config: ClusterConfig) -> dict[str, Any]:
    # Redis is a chart of its own, which does not read the global values.
    placement = {"tolerations": config.system_tolerations}
    # Each of the three proxies needs its own node, so on three nodes a fourth would never start.
    one_by_one = {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}}
    # Kubernetes would refuse our rolling update beside the user's `Recreate`.
    has_own = value_at(config.argocd_values, "redis-ha", "haproxy", "deploymentStrategy")
    return {
        "redis-ha": {
            "enabled": True,
            "nodeSelector": ON_LINUX,
            **placement,
            "haproxy": {**placement, "deploymentStrategy": None if has_own else one_by_one},
        }
    }
