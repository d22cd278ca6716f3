"""The rights and the configuration that we give each add-on."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pulumi
from pulumi import Output

from energon.components.foundation.base import Foundation
from energon.components.foundation.identities import Rights
from energon.components.foundation.logs import create_log_group
from energon.components.part import Part
from energon.components.platform.controllers import ON_LINUX
from energon.config.cluster import ClusterConfig
from energon.config.foundation.naming import insights_log_groups
from energon.config.foundation.versions import numbers
from energon.config.framework.documents import value_at
from energon.config.platform import addon_kinds as kinds
from energon.policies import keys, networking
from energon.policies.document import policy


@dataclass(frozen=True)
class Setup:
    configuration: dict[str, Any] = field(default_factory=dict)
    rights: Rights | None = None
    needs: list[pulumi.Resource] = field(default_factory=list)
    own_tolerations: list[dict[str, Any]] = field(default_factory=list)
    """The add-on's default tolerations, which our list would otherwise replace."""
    required: dict[str, Any] = field(default_factory=dict)
    """Entries that lists must contain, by each list's path, even if the user gives the list."""


def _is_given(config: ClusterConfig, addon: str, path: str) -> bool:
    """Whether the user's configuration of an add-on has a value at a dotted path."""
    given = config.installed_addons.get(addon)
    return bool(given and value_at(given.configuration_values, *path.split(".")))


def _vpc_cni(part: Part, config: ClusterConfig, base: Foundation) -> Setup:
    environment = {"ADDITIONAL_ENI_TAGS": json.dumps(part.context.tags(), sort_keys=True)}
    if base.facts.pod_network.is_custom:
        environment[kinds.CUSTOM_NETWORKING] = "true"
        environment["ENI_CONFIG_LABEL_DEF"] = "topology.kubernetes.io/zone"
    if config.ip_family == "ipv6":
        rights = Rights(inline=networking.cni_for_ipv6(part.context.place))
    else:
        rights = Rights(["AmazonEKS_CNI_Policy"])
    windows = {"enableWindowsIpam": "true"} if base.facts.has_windows else {}
    return Setup({"env": environment, **windows}, rights)


def _pod_identity_agent(part: Part, config: ClusterConfig, base: Foundation) -> Setup:
    configuration: dict[str, Any] = {}
    if config.remote_network_config:
        configuration["daemonsets"] = {"hybrid": {"create": True}}
    # By default the agent also binds an IPv6 address, and exits if the image has IPv6 turned off.
    # `-b` adds to `--bind-hosts`, and binding one address twice would fail too.
    has_own = _is_given(config, kinds.POD_IDENTITY_AGENT, "agent.additionalArgs.--bind-hosts")
    if config.ip_family == "ipv4" and not has_own:
        configuration["agent"] = {"additionalArgs": {"-b": "169.254.170.23"}}
    return Setup(configuration)


def _coredns(part: Part, config: ClusterConfig, base: Foundation) -> Setup:
    control_plane = {"key": "node-role.kubernetes.io/control-plane", "effect": "NoSchedule"}
    placement = {"computeType": "Fargate"} if config.system_is_on_fargate else {}
    return Setup(placement, own_tolerations=[control_plane])


def _ebs_csi(part: Part, config: ClusterConfig, base: Foundation) -> Setup:
    on_keys = keys.attach_volumes(base.keys.volume_arns)
    inline = policy(*on_keys) if on_keys else None
    return Setup(
        {"controller": {"extraVolumeTags": part.context.tags()}},
        Rights(["service-role/AmazonEBSCSIDriverPolicy"], inline=inline),
    )


def _efs_csi(part: Part, config: ClusterConfig, base: Foundation) -> Setup:
    # Fargate runs no privileged container, and only deleteAccessPointRootDir needs the privilege.
    unprivileged = {"controller": {"containerSecurityContext": {"privileged": False}}}
    configuration = unprivileged if config.addon_is_on_fargate(kinds.EFS_CSI) else {}
    return Setup(configuration, Rights(["service-role/AmazonEFSCSIDriverPolicy"]))


def _observability(part: Part, config: ClusterConfig, base: Foundation) -> Setup:
    log_groups: list[pulumi.Resource] = [
        create_log_group(part, name, config, base.keys)
        for name in insights_log_groups(part.context.cluster_name)
    ]
    configuration: dict[str, Any] = {"containerLogs": {"enabled": True}}
    version = numbers(base.facts.addon_versions[kinds.OBSERVABILITY].removeprefix("v"))
    # From v4, the add-on injects agents into every workload by default. Older ones lack this key.
    if version >= (4,):
        signals = {"autoMonitor": {"monitorAllServices": False}}
        configuration["manager"] = {"applicationSignals": signals}
    required = {}
    if config.remote_network_config and version >= kinds.OBSERVABILITY_TAKES_ENV_SINCE:
        # Outside EC2, the agent looks for a credentials file unless this is set. That applies to
        # both Pod Identity and IRSA.
        required["agent.env"] = {"name": "RUN_WITH_IRSA", "value": "True"}
    own_key = config.own_keys.get("logs")
    rights = Rights(
        ["CloudWatchAgentServerPolicy", "AWSXrayWriteOnlyAccess"],
        inline=None if own_key is None else policy(keys.write_logs(part.context.place, own_key)),
    )
    return Setup(configuration, rights, log_groups, required=required)


def _external_dns(part: Part, config: ClusterConfig, base: Foundation) -> Setup:
    if (zone := base.facts.zone) is None:
        return Setup()
    configuration: dict[str, Any] = {
        "sources": ["ingress", "service"],
        "domainFilters": [zone.name],
        # Its role cannot use another zone of the same name, and one denied call stops every sync.
        "extraArgs": [Output.concat("--zone-id-filter=", zone.id)],
        # ExternalDNS changes and deletes only the records that carry this ID.
        "txtOwnerId": part.context.physical_name("dns"),
        "policy": "sync",
        "triggerLoopOnEvent": True,
    }
    if base.facts.has_windows:
        configuration["nodeSelector"] = ON_LINUX
    place, required = part.context.place, {}
    if place.partition == "aws-us-gov":
        # Route 53 has no alias records there, and a CNAME cannot share its name with a TXT record.
        required["extraArgs"] = "--aws-prefer-cname"
        required["env"] = {"name": "AWS_REGION", "value": place.region}
        if not _is_given(config, kinds.EXTERNAL_DNS, "txtSuffix"):
            configuration["txtPrefix"] = "owner-%{record_type}."
    rights = Output.from_input(zone.id).apply(lambda found: networking.external_dns(place, found))
    return Setup(configuration, Rights(inline=rights), required=required)


def _secrets_store(part: Part, config: ClusterConfig, base: Foundation) -> Setup:
    # The driver reads secrets with each workload's own role, so it needs no role itself.
    return Setup({"secrets-store-csi-driver": {"syncSecret": {"enabled": True}}})


SETUPS: dict[str, Callable[[Part, ClusterConfig, Foundation], Setup]] = {
    kinds.VPC_CNI: _vpc_cni,
    kinds.POD_IDENTITY_AGENT: _pod_identity_agent,
    kinds.COREDNS: _coredns,
    kinds.EBS_CSI: _ebs_csi,
    kinds.EFS_CSI: _efs_csi,
    kinds.OBSERVABILITY: _observability,
    kinds.EXTERNAL_DNS: _external_dns,
    kinds.SECRETS_STORE: _secrets_store,
}
