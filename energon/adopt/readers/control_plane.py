"""The cluster itself, with its network, role, logs, OIDC provider and sign-in."""

from collections.abc import Sequence

from energon import resource_types as types
from energon.adopt.findings import Findings, Home, free_key, given
from energon.adopt.readers.groups import Machines
from energon.adopt.readers.keys import Keys
from energon.adopt.readers.roles import Roles, Use, boundary_of
from energon.adopt.survey import Json, Survey
from energon.config.adoption.blocked_keys import as_snake
from energon.config.foundation.naming import control_plane_log_group
from energon.config.foundation.tags import is_allowed
from energon.config.framework.documents import value_at
from energon.direct.aws import tolerating

_HOME = Home("ControlPlane", "control-plane")
_STANDARD_TAGS = {"ado": "ado", "env": "env", "programOffice": "program_office"}


def read(
    live: Survey, found: Findings, roles: Roles, keys: Keys, machines: Sequence[Machines]
) -> None:
    view = live.view
    found.take(_HOME, types.CLUSTER, "", live.name)
    found.keys |= {"cluster_custom_name": live.name, "eks_version": view["version"]}
    found.keys |= _tags(view) | _network(live, machines) | _settings(view)

    role = roles.describe(view["roleArn"])
    path = None if role["Path"] == "/" else role["Path"]
    found.keys |= given({"iam_role_path": path, "iam_role_permissions_boundary": boundary_of(role)})
    home, policies = Home("ClusterRole", "cluster-role"), "iam_role_additional_policies"
    usual = ["AmazonEKSClusterPolicy"]
    use = Use(found.keys, "iam_role_arn", home, "cluster", policies, usual, "iam_role_name")
    roles.use(view["roleArn"], use)

    (encryption,) = view.get("encryptionConfig") or [{}]
    keys.use("secrets", value_at(encryption, "provider", "keyArn"))
    _read_logs(live, found, keys)
    _read_oidc_provider(live, found)
    _read_auto_mode(view, found, roles)
    _read_identity_providers(live, found)
    for name in _capabilities(live):
        found.leave(f"the capability {name}", "adoption does not take EKS capabilities")


def _tags(view: Json) -> Json:
    """The cluster's tags become everything's. Each resource's others go in its identity."""
    tags = {k: v for k, v in view.get("tags", {}).items() if is_allowed(k, v) and v}
    keys: Json = {key: tags.pop(tag) for tag, key in _STANDARD_TAGS.items() if tag in tags}
    # A tag with a domain, such as karpenter.sh/discovery, selects the resources that have it.
    general = {k: v for k, v in sorted(tags.items()) if k != "Name" and "/" not in k}
    return keys | given({"tags": general})


def _network(live: Survey, machines: Sequence[Machines]) -> Json:
    own = sorted(live.network["subnetIds"])
    # New groups and pools start where the nodes are now, unless that is in one zone only.
    of_nodes = sorted({subnet for each in machines for subnet in each.subnet_ids})
    found = live.aws.listed("ec2", "describe_subnets", "Subnets", SubnetIds=of_nodes or own)
    private = of_nodes if of_nodes and len({s["AvailabilityZone"] for s in found}) > 1 else own
    ranges = live.view.get("kubernetesNetworkConfig", {})
    is_ipv6 = ranges.get("ipFamily") == "ipv6"
    return given(
        {
            "vpc_id": live.network["vpcId"],
            "subnet_ids": private,
            "control_plane_subnet_ids": None if private == own else own,
            "ip_family": "ipv6" if is_ipv6 else None,
            "service_ipv4_cidr": None if is_ipv6 else ranges.get("serviceIpv4Cidr"),
        }
    )


def _settings(view: Json) -> Json:
    network, remote = view["resourcesVpcConfig"], view.get("remoteNetworkConfig") or {}
    is_public = network["endpointPublicAccess"]
    setups = value_at(view, "logging", "clusterLogging") or []
    logged = [kind for each in setups if each.get("enabled") for kind in each["types"]]
    support = value_at(view, "upgradePolicy", "supportType")
    tier = value_at(view, "controlPlaneScalingConfig", "tier")
    shifts = value_at(view, "zonalShiftConfig", "enabled")
    networks = {as_snake(key): {"cidrs": each[0]["cidrs"]} for key, each in remote.items() if each}
    optional = {
        "endpoint_public_access_cidrs": is_public and network.get("publicAccessCidrs"),
        "upgrade_policy": support == "STANDARD" and {"support_type": support},
        "control_plane_scaling_config": tier not in (None, "standard") and {"tier": tier},
        "zonal_shift_config": shifts and {"enabled": True},
        "deletion_protection": view.get("deletionProtection"),
        "remote_network_config": networks,
    }
    return {
        "endpoint_private_access": network["endpointPrivateAccess"],
        "endpoint_public_access": is_public,
        "enabled_log_types": sorted(logged),
    } | {key: value for key, value in optional.items() if value}


def _read_logs(live: Survey, found: Findings, keys: Keys) -> None:
    name = control_plane_log_group(live.name)
    every = live.aws.listed("logs", "describe_log_groups", "logGroups", logGroupNamePrefix=name)
    group = next((each for each in every if each["logGroupName"] == name), None)
    if group is None:
        found.keys["create_cloudwatch_log_group"] = False
    else:
        found.take(_HOME, types.LOG_GROUP, "control-plane/cluster", name)
        found.keys["cloudwatch_log_group_retention_in_days"] = group.get("retentionInDays", 0)
        if (kind := group.get("logGroupClass", "STANDARD")) != "STANDARD":
            found.keys["cloudwatch_log_group_class"] = kind
    keys.use("logs", group and group.get("kmsKeyId"))


def _read_oidc_provider(live: Survey, found: Findings) -> None:
    issuer = (value_at(live.view, "identity", "oidc", "issuer") or "").removeprefix("https://")
    arn = f"arn:{live.partition}:iam::{live.account_id}:oidc-provider/{issuer}"
    found.keys["enable_irsa"] = False
    with tolerating("NoSuchEntity"):
        provider = live.aws.client("iam").get_open_id_connect_provider(OpenIDConnectProviderArn=arn)
        type_ = "aws:iam/openIdConnectProvider:OpenIdConnectProvider"
        found.take(_HOME, type_, "control-plane/oidc", arn)
        others = sorted(set(provider["ClientIDList"]) - {"sts.amazonaws.com"})
        found.keys |= {"enable_irsa": True} | given({"openid_connect_audiences": others})


def _read_auto_mode(view: Json, found: Findings, roles: Roles) -> None:
    compute = view.get("computeConfig") or {}
    if not compute.get("enabled"):
        return
    found.keys["compute_config"] = own = {
        "enabled": True,
        "node_pools": compute.get("nodePools", []),
    }
    if arn := compute.get("nodeRoleArn"):
        # EKS cannot change this role, and the config has no key for the name of Energon's.
        roles.use(arn, Use(own, "node_role_arn"))


def _read_identity_providers(live: Survey, found: Findings) -> None:
    listing, eks = "list_identity_provider_configs", live.aws.client("eks")
    for each in live.aws.listed("eks", listing, "identityProviderConfigs", clusterName=live.name):
        answer = eks.describe_identity_provider_config(
            clusterName=live.name, identityProviderConfig=each
        )
        oidc = answer["identityProviderConfig"]["oidc"]
        fields = "identityProviderConfigName issuerUrl clientId usernameClaim usernamePrefix "
        fields += "groupsClaim groupsPrefix requiredClaims"
        settings = given({as_snake(key): oidc.get(key) for key in fields.split()})
        found.keys["identity_providers"] = {free_key(each["name"], ()): settings}
        home = Home("IdentityProvider", "identity-provider")
        found.take(home, types.IDENTITY_PROVIDER, home.key, f"{live.name}:{each['name']}")


def _capabilities(live: Survey) -> list[str]:
    path = "capabilities[].capabilityName"
    # EKS answers in these ways in a region that has no capabilities.
    with tolerating("UnknownOperationException", "AccessDeniedException"):
        return live.aws.listed("eks", "list_capabilities", path, clusterName=live.name)
    return []
