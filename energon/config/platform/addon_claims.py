"""The settings of add-ons that Energon's keys set."""

import json
from collections.abc import Callable
from typing import Any

from energon.config.foundation.general import STANDARD_TAG_KEYS
from energon.config.framework.problems import advise, refuse
from energon.config.platform import addon_kinds as kinds
from energon.config.platform.claims import (
    Claim,
    Claims,
    Found,
    equal_to,
    items,
    on_linux,
    text,
    tolerations,
    variable,
)
from energon.config.resolved import ResolvedConfig


def addon_claims(config: ResolvedConfig, found: Found, name: str) -> Claims:
    if kind := kinds.ADDON_KINDS.get(name):
        for path in kind.tolerations:
            # On a new cluster, Karpenter is installed only once the add-ons are running.
            yield from tolerations(config, path, kind.namespace, has_pools=not found.is_new)
        for path in dict.fromkeys(p for daemon in kind.patched for p in daemon.renamed_by):
            effect = "Energon cannot find the add-on's DaemonSet to patch it. Remove it."
            for key in config.egress_keys[:1]:
                yield Claim(path, key, effect, verdict=refuse, shadows=True)
    if name in _CLAIMS:
        yield from _CLAIMS[name](config, found)


def _vpc_cni(config: ResolvedConfig, found: Found) -> Claims:
    def has_our_tags(theirs: Any) -> bool:
        try:
            return config.common_tags.items() <= json.loads(theirs).items()
        except (TypeError, ValueError, AttributeError, RecursionError):
            return False

    effect = "the pods' network interfaces lose the cluster's tags. Put your tags in the key tags."
    yield Claim("env.ADDITIONAL_ENI_TAGS", "tags", effect, has_our_tags)
    if key := found.pod_subnets_key:
        yield Claim(
            "env.ENI_CONFIG_LABEL_DEF",
            key,
            "nodes may not find their zone's pod subnet. Remove it, or add your own eniConfig.",
            lambda label: text(label).endswith("kubernetes.io/zone"),
        )
        # `false` is the way to turn pod subnets off, and switched_off.py names the key then.
        path = f"env.{kinds.CUSTOM_NETWORKING}"
        yield Claim(path, key, "pods do not use their subnets. Remove it.", lambda _: True)


def _pod_identity_agent(config: ResolvedConfig, found: Found) -> Claims:
    if config.remote_network_config:
        effect = "pods on hybrid nodes get no roles. Remove it."
        yield Claim("daemonsets.hybrid.create", "remote_network_config", effect, equal_to(True))


def _coredns(config: ResolvedConfig, found: Found) -> Claims:
    if config.system_is_on_fargate:
        effect = "CoreDNS may wait for a node, and the cluster has only Fargate. Remove it."
        yield Claim("computeType", "fargate_profiles", effect, equal_to("Fargate"))


def _ebs_csi(config: ResolvedConfig, found: Found) -> Claims:
    for name, value in config.common_tags.items():
        is_standard = name in config.standard_tags
        yield Claim(
            f"controller.extraVolumeTags {name}",
            STANDARD_TAG_KEYS.get(name, "cluster_custom_name") if is_standard else f"tags.{name}",
            "volumes are not tagged like the rest of the cluster. Remove it.",
            lambda theirs, value=value: text(theirs) == value,
        )


def _observability(config: ResolvedConfig, found: Found) -> Claims:
    # This is the only way to have metrics without logs.
    effect = "CloudWatch gets metrics but no container logs. Remove it if you want both."
    yield Claim("containerLogs.enabled", "enable_observability", effect, equal_to(True), advise)
    if config.remote_network_config:
        effect = "the agent finds no credentials on hybrid nodes. Remove RUN_WITH_IRSA from it."
        keeps = variable("RUN_WITH_IRSA", equal_to(True))
        yield Claim("agent.env", "remote_network_config", effect, keeps, shadows=True)


def _external_dns(config: ResolvedConfig, found: Found) -> Claims:
    if not config.has_external_dns:
        return
    domain, zone = config.domain_name, config.route53_zone_id
    if config.has_argocd_ingress:
        effect = f"{config.argocd_host} gets no DNS record. Add ingress to the list."
        yield Claim("sources", "argocd_ingress_enabled", effect, lambda v: "ingress" in items(v))
    yield Claim(
        "domainFilters",
        "domain_name",
        f"external-dns writes no records for {domain}. Add that domain to the list.",
        lambda filters: (
            filters == []
            or any(f".{domain}".endswith(f".{text(each).strip('.')}") for each in items(filters))
        ),
    )
    zone_id = zone if isinstance(zone, str) else ""
    yield Claim(
        "extraArgs",
        "route53_zone_id" if zone is not None else "domain_name",
        "external-dns may try zones that its role cannot change, which stops every sync. Add "
        f"--zone-id-filter={zone_id or 'ID, with the ID of your zone,'} to the list.",
        lambda given: any(text(e).startswith(f"--zone-id-filter={zone_id}") for e in items(given)),
    )
    # This is the way to take over the records of an earlier external-dns.
    effect = "external-dns no longer owns any record that it made under Energon's ID. Delete those."
    yield Claim("txtOwnerId", "cluster_custom_name", effect, verdict=advise)
    yield from on_linux(config, "nodeSelector")


_CLAIMS: dict[str, Callable[[ResolvedConfig, Found], Claims]] = {
    kinds.VPC_CNI: _vpc_cni,
    kinds.POD_IDENTITY_AGENT: _pod_identity_agent,
    kinds.COREDNS: _coredns,
    kinds.EBS_CSI: _ebs_csi,
    kinds.OBSERVABILITY: _observability,
    kinds.EXTERNAL_DNS: _external_dns,
}
