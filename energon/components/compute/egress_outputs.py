"""The proxy and the certificates for the nodes and pods that the user sets up."""

import base64
from typing import Any

import yaml
from pulumi import Input, Output

from energon.components.cluster_parts import ClusterParts
from energon.components.platform.node_pools import subnet_terms
from energon.components.platform.pod_egress import no_proxy
from energon.config.cluster import ClusterConfig
from energon.config.egress.way_out import Egress
from energon.lookups.foundation.egress import without_endpoints
from energon.userdata.egress import linux_script


def egress_outputs(config: ClusterConfig, parts: ClusterParts) -> dict[str, Any]:
    base, facts, outputs = parts.base, parts.base.facts, {}

    def in_cluster(egress: Egress) -> Output[Egress]:
        return base.plane.endpoint.apply(lambda it: egress.in_cluster(it.url, it.service_cidr))

    if config.proxy:
        outputs["no_proxy"] = no_proxy(base)
    if facts.egress and parts.hybrid:
        outside = in_cluster(without_endpoints(config, facts.place, facts.network.vpc))
        outputs["hybrid_proxy_script"] = outside.apply(lambda e: linux_script(e, is_hybrid=True))
    if facts.egress and parts.auto_mode:
        placement = {
            "role": parts.auto_mode.node_role.name,
            "subnetSelectorTerms": subnet_terms(facts.network.private),
            "securityGroupSelectorTerms": [{"id": base.security_groups.primary.id}],
        }
        outputs["auto_mode_node_class"] = in_cluster(facts.egress).apply(
            lambda egress: _node_class(placement, egress)
        )
    return outputs


def _node_class(placement: dict[str, Input[Any]], egress: Egress) -> Output[str]:
    spec = dict(placement)
    if egress.proxy_url:
        spec["advancedNetworking"] = {"httpsProxy": egress.proxy_url, "noProxy": [*egress.no_proxy]}
    if egress.certificates:
        data = base64.b64encode(egress.certificates.encode()).decode()
        spec["certificateBundles"] = [{"name": "energon-ca-certificates", "data": data}]
    document = {
        "apiVersion": "eks.amazonaws.com/v1",
        "kind": "NodeClass",
        "metadata": {"name": "energon"},
        "spec": spec,
    }
    return Output.from_input(document).apply(yaml.safe_dump)
