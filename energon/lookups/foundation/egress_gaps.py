"""Names what `proxy` and `ca_certificates` cannot reach, with what the user can do about it."""

import re
from collections.abc import Iterator, Sequence

from energon.config.cluster import ClusterConfig
from energon.config.foundation.network import FOR_IMAGES, FOR_NODES
from energon.config.framework.problems import Problems, advise, listed, refuse, warn
from energon.config.platform.addon_kinds import ADDON_KINDS, OBSERVABILITY, POD_IDENTITY_AGENT
from energon.config.platform.gitops.urls import is_ssh, location
from energon.lookups.facts import Facts
from energon.lookups.foundation.egress import ANY_VPC, host_of
from energon.lookups.foundation.fips_endpoints import private_link_name
from energon.lookups.foundation.network import Subnet
from energon.lookups.framework.session import unless_invented

_NODE_CLASS_EXCEPTIONS = 50
_LEFT_FOR_THE_CLUSTER = 4
"""The exceptions that `Egress.in_cluster` adds at most."""
_NODEADM_TAKES_A_PROXY_SINCE = "20251103"
_OWN_POOLS = (
    "To proxy Auto Mode's nodes, set this key to [], keep the main group for the controllers, and "
    "write your own pools with the NodeClass in the output auto_mode_node_class."
)


def gap_problems(config: ClusterConfig, facts: Facts) -> Problems:
    if config.proxy:
        yield from _unproxied_nodes(config, facts)
        yield from _old_images(facts)
        yield from _ssh_repositories(config, facts)
        has_agent = facts.has_windows and OBSERVABILITY in config.installed_addons
        if has_agent and "logs" not in facts.reach.services:
            yield advise(
                "proxy",
                "is not given to the CloudWatch agent on Windows nodes, because the add-on has no "
                "setting for it there. Create a VPC endpoint for logs to get their metrics.",
            )
        if config.create_vpc and config.ip_family == "ipv6":
            message = "does not gain the VPC's IPv6 range, which AWS chooses."
            yield advise("proxy.no_proxy", f"{message} Add the range once the VPC exists.")
        if not facts.network.vpc.has_known_ranges:
            yield advise(
                "proxy.no_proxy",
                f"gains {listed(ANY_VPC)}, because the VPC cannot be looked up while vpc_id is an "
                "Output. Add the VPC's other ranges and the names of its endpoints yourself.",
            )
        most = _NODE_CLASS_EXCEPTIONS - _LEFT_FOR_THE_CLUSTER
        if config.is_auto_mode and (excess := len(facts.egress.no_proxy) - most) > 0:
            yield refuse(
                "proxy.no_proxy",
                f"has {excess} entries too many for Auto Mode, whose NodeClass takes "
                f"{_NODE_CLASS_EXCEPTIONS} with Energon's own. Use wider domains and ranges.",
            )
    if config.ca_certificates:
        yield from _without_certificates(config, facts)
    for name in config.installed_addons if config.egress_keys else ():
        if name not in ADDON_KINDS or ADDON_KINDS[name].may_call_out:
            yield advise(
                f"addons.{name}",
                f"does not get {' or '.join(config.egress_keys)}, because Energon knows no setting "
                "of this add-on for that. If it calls out, set that up in its configuration_values "
                "or create VPC endpoints for the services that it calls.",
            )


def _nodes_of_aws(
    config: ClusterConfig, facts: Facts
) -> Iterator[tuple[str, str, Sequence[Subnet], Sequence[str]]]:
    """The nodes that take no user data: their key, name, subnets and the services they call."""
    if facts.profiles:
        subnets = [subnet for profile in facts.profiles for subnet in profile.subnets]
        yield "fargate_profiles", "Fargate", subnets, FOR_IMAGES
    if config.auto_mode_pools:
        services = (*FOR_NODES, "eks-auth")
        key = "compute_config.node_pools"
        yield key, "Auto Mode's built-in pools", facts.network.control_plane, services


def _unproxied_nodes(config: ClusterConfig, facts: Facts) -> Problems:
    for key, name, subnets, services in _nodes_of_aws(config, facts):
        cause = f"AWS offers no way to give {name} the key proxy"
        instead = "" if name == "Fargate" else f" {_OWN_POOLS}"
        is_closed = any(subnet in facts.reach.closed for subnet in subnets)
        verdict = refuse if is_closed else warn
        effect = "cannot" if is_closed else "go around the proxy to"
        has_charts = (
            any(config.may_run_on_fargate(each.namespace) for each in config.controllers)
            if name == "Fargate"
            else config.controllers
        )
        problems = []
        missing = [each for each in services if each not in facts.reach.services]
        if missing and config.checks("vpc_endpoints"):
            message = f"{cause}, so those nodes {effect} reach AWS. Create VPC endpoints for"
            problems += unless_invented([verdict(key, f"{message} {listed(missing)}.{instead}")])
        if has_charts and not config.image_registry:
            message = f"{cause}, so those nodes {effect} pull the charts' images."
            problems.append(verdict(key, f"{message} Set image_registry to a mirror.{instead}"))
        rest = f"{cause}, so keep the images of your pods there in ECR.{instead}"
        yield from problems or [advise(key, rest)]


def _old_images(facts: Facts) -> Problems:
    for image in {each.image.name: each.image for each in (*facts.nodes, *facts.pools)}.values():
        date = re.search(r"-v(20\d{6})\b", image.name)
        is_old = image.family == "AL2023" and date and date[1] < _NODEADM_TAKES_A_PROXY_SINCE
        if is_old and "ec2" not in facts.reach.direct:
            problem = warn(
                "proxy",
                f"may not reach nodeadm in the image {image.name}, which then calls EC2 around the "
                f"proxy or fails to join. Use a release from v{_NODEADM_TAKES_A_PROXY_SINCE} on, "
                "or create a VPC endpoint for ec2.",
            )
            yield from unless_invented([problem])


def _ssh_repositories(config: ClusterConfig, facts: Facts) -> Problems:
    for name, application in config.argocd_applications.items() if config.enable_argocd else ():
        host = re.split("[/:]", location(application.repository))[0]
        is_direct = any(f".{host}".endswith(f".{e.lstrip('.')}") for e in facts.egress.no_proxy)
        if is_ssh(application.repository) and not is_direct:
            yield advise(
                f"argocd_applications.{name}.repository",
                "is an SSH URL, and SSH does not go through an HTTP proxy. Use the https:// URL, "
                f"or add {host} to proxy.no_proxy if the nodes reach it directly.",
            )


def _without_certificates(config: ClusterConfig, facts: Facts) -> Problems:
    """These matter only if one of the user's authorities stands in for the servers' own."""
    callers: dict[str, Sequence[str]] = {}
    if {"AL2023", "Bottlerocket"} & {each.image.family for each in (*facts.nodes, *facts.pools)}:
        callers["a node's first call to EC2, which comes before its user data runs"] = ("ec2",)
    if config.remote_network_config and POD_IDENTITY_AGENT in config.installed_addons:
        callers["the Pod Identity agent on hybrid nodes"] = ("eks-auth",)
    rows = {f"the add-on {n}": ADDON_KINDS[n] for n in config.installed_addons if n in ADDON_KINDS}
    for title, row in (rows | {each.title: each for each in config.controllers}).items():
        daemons = [each for each in getattr(row, "patched", ()) if not each.needs]
        if not all(each.takes_certificates for each in (*row.callers, *daemons)):
            services = row.fips.services if row.fips else row.endpoints
            with_fips = (private_link_name(facts.place, each) for each in services if config.fips)
            callers[title] = (*services, *with_fips)
    exposed = {
        title: hosts
        for title, services in callers.items()
        if (hosts := {host_of(s, facts.place) for s in services if s not in facts.reach.direct})
    }
    if exposed:
        yield advise(
            "ca_certificates",
            f"cannot reach {'; '.join(exposed)}. If your network inspects TLS, exempt "
            f"{listed(sorted(set().union(*exposed.values())))}, or create VPC endpoints for those.",
        )
    for key, name, _, _ in _nodes_of_aws(config, facts):
        yield advise(
            key,
            f"AWS offers no way to give {name} the key ca_certificates, so those nodes pull images "
            "only from registries with a publicly trusted certificate.",
        )
