"""The values of the load balancer controller's chart that Energon's keys set."""

from energon.config.foundation.tags import survives_plain_yaml
from energon.config.framework.problems import advise, warn
from energon.config.platform.claims import (
    Claim,
    Claims,
    Found,
    equal_to,
    on_linux,
    service_account,
    text,
    tolerations,
)
from energon.config.platform.controllers import LOAD_BALANCER_CONTROLLER as ROW
from energon.config.resolved import ResolvedConfig

_SWITCH = "enable_load_balancer_controller"


def load_balancer_claims(config: ResolvedConfig, found: Found) -> Claims:
    yield from tolerations(config, "tolerations", ROW.namespace, has_pools=not found.is_new)
    yield from on_linux(config, "nodeSelector")
    yield from service_account(config, ROW)
    yield from _cluster(config)
    yield from _features(found)
    if config.has_argocd_ingress:
        yield from _argocd_ingress()
    for tag, value in config.common_tags.items():
        if survives_plain_yaml(tag, value):
            effect = "load balancers do not get that tag as it is. Put your tags in tags."
            yield Claim(f"defaultTags {tag}", "tags", effect, equal_to(value))
    if config.create_node_security_group and config.node_security_group_enable_recommended_rules:
        yield Claim(
            "webhookBindPort",
            "node_security_group_enable_recommended_rules",
            "the control plane may be unable to reach the webhook. Open that port in "
            "eks_security_group_additional_rules.",
            equal_to(ROW.webhooks[0].default),
            advise,
            shadows=True,
        )
    if config.remote_network_config:
        yield Claim(
            "affinity.nodeAffinity",
            "remote_network_config",
            "the webhook may run on a hybrid node, which the control plane may be unable to "
            "reach. Keep the pods off nodes whose eks.amazonaws.com/compute-type is hybrid.",
            lambda value: "compute-type" in text(value) or _is_only_a_preference(value),
        )


def _is_only_a_preference(affinity: object) -> bool:
    return isinstance(affinity, dict) and not any(key.startswith("required") for key in affinity)


def _cluster(config: ResolvedConfig) -> Claims:
    name = config.cluster_custom_name
    effect = f"the controller can manage nothing, as its role works only for {name}. Remove it."
    yield Claim(
        "clusterName", "cluster_custom_name", effect, lambda v: v == name, is_fatal=lambda _: True
    )
    effect = "the controller may look in the wrong place, or be unable to start. Remove it."
    yield Claim("region", "aws:region", effect)
    yield Claim("vpcId", "vpc_id", effect, lambda v: isinstance(v, str) and v == config.vpc_id)
    effect = "the controller uses the access key in that Secret instead of its role. Remove it."
    yield Claim("envSecretName", _SWITCH, effect, shadows=True)


def _features(found: Found) -> Claims:
    for path, service in (("enableShield", "Shield"), ("enableWaf", "WAF Classic")):
        effect = f"the controller calls {service}, which its role does not allow. Remove it."
        yield Claim(path, _SWITCH, effect, equal_to(False))
    if key := found.closed_subnets_key:
        effect = "the controller calls WAF for each load balancer. That needs a VPC endpoint."
        yield Claim("enableWafv2", key, effect, equal_to(False), advise)


def _argocd_ingress() -> Claims:
    key, effect = "argocd_ingress_enabled", "Argo CD gets no load balancer. Remove it."
    yield Claim("ingressClass", key, effect, equal_to("alb"))
    yield Claim("watchNamespace", key, effect, equal_to("argocd"), warn, shadows=True)
    effect = "Argo CD gets a load balancer only once you create the ingress class alb."
    yield Claim("createIngressClassResource", key, effect, bool, advise)
