"""Creating, describing and deleting clusters."""

import logging
import time
from base64 import b64encode
from concurrent.futures import Future
from functools import partial

from energon.offline import account
from energon.sandbox.aws.eks import access, footprint, health, networks
from energon.sandbox.aws.eks.cluster_rules import check_cluster, check_cluster_role, check_version
from energon.sandbox.aws.eks.cluster_updates import UPDATE_TYPES, logging_after
from energon.sandbox.aws.eks.offerings import DEFAULT_VERSION
from energon.sandbox.aws.eks.refusals import require, require_free, require_state
from energon.sandbox.aws.eks.state import Cluster, Eks, Json, pick, require_idle
from energon.sandbox.kube.server import KubeServer

_ECHOED = ("roleArn", "tags", "encryptionConfig", *UPDATE_TYPES)


def create_cluster(eks: Eks, request: Json) -> Json:
    name = request["name"]
    require_free(name not in eks.clusters, f"Cluster already exists with name: {name}")
    require("outpostConfig" not in request, "The sandbox has no Outposts.")
    cluster = _described(eks, request)
    check_version(cluster.version)
    check_cluster_role(eks, request["roleArn"])
    check_cluster(eks, cluster.view)
    cluster.has_self_managed_addons = request.get("bootstrapSelfManagedAddons", True)
    require(
        not (cluster.is_auto_mode and request.get("bootstrapSelfManagedAddons")),
        "With Auto Mode, bootstrapSelfManagedAddons must be false.",
    )
    creator_is_admin = request.get("accessConfig", {}).get(
        "bootstrapClusterCreatorAdminPermissions", True
    )
    require(
        creator_is_admin or cluster.has_access_api,
        "In CONFIG_MAP mode, bootstrapClusterCreatorAdminPermissions must be true.",
    )

    eks.clusters[name] = cluster
    cluster.vpc_config["clusterSecurityGroupId"] = footprint.create_primary_group(eks, cluster)
    footprint.connect_control_plane(eks, cluster)
    if creator_is_admin:
        access.admit_creator(eks, cluster)
    access.admit_auto_mode_nodes(eks, cluster)
    started = eks.planes.start(cluster.key)
    eks.work.begin(cluster.view["arn"], lambda: _open(eks, cluster, started), needs=started)
    return {"cluster": cluster.view}


def describe_cluster(eks: Eks, request: Json) -> Json:
    eks.work.poll(eks.cluster(request["name"]).view["arn"])
    return {"cluster": health.of_cluster(eks, eks.cluster(request["name"]).view)}


def list_clusters(eks: Eks, request: Json) -> Json:
    return {"clusters": sorted(eks.clusters)}


def delete_cluster(eks: Eks, request: Json) -> Json:
    cluster = eks.cluster(request["name"])
    view = cluster.view
    if view["status"] == "DELETING":
        return {"cluster": view}
    is_protected = view["deletionProtection"]
    require_state(not is_protected, f"Cluster {cluster.name} has deletion protection turned on.")
    attached = ", ".join([*cluster.nodegroups, *cluster.fargate_profiles])
    require_free(not attached, f"Cluster has node groups or Fargate profiles: {attached}.")
    require_free(not cluster.capabilities, "Cluster has capabilities. Delete them first.")
    require_idle(view, view["arn"])

    def remove() -> None:
        footprint.release_groups(eks, view["arn"])
        footprint.delete_primary_group(eks, cluster)
        del eks.clusters[cluster.name]

    view["status"] = "DELETING"
    eks.work.begin(view["arn"], remove, needs=eks.planes.stop(cluster.key))
    return {"cluster": view}


def seed_cluster(eks: Eks, existing: account.Cluster) -> None:
    """Add a cluster from the sample account. It can be described, but has no Kubernetes API."""
    cluster = _blank(eks, existing.name, existing.version)
    cluster.view |= {
        "status": "ACTIVE",
        "tags": dict(existing.tags),
        "endpoint": f"https://{cluster.key}.invalid",
        "roleArn": eks.aws.arn("iam", f"role/{existing.name}"),
        "accessConfig": {"authenticationMode": "API"},
    }
    eks.clusters[existing.name] = cluster


def _blank(eks: Eks, name: str, version: str) -> Cluster:
    cluster = Cluster({})
    issuer = f"https://oidc.eks.{eks.aws.region}.{eks.aws.dns_suffix}/id/{cluster.key.upper()}"
    cluster.view = {
        "name": name,
        "arn": eks.aws.arn("eks", f"cluster/{name}"),
        "version": version,
        "platformVersion": "eks.1",
        "createdAt": time.time(),
        "status": "CREATING",
        "identity": {"oidc": {"issuer": issuer}},
        "certificateAuthority": {},
        "health": {"issues": []},
        "tags": {},
        "logging": logging_after({}, {}),
        "upgradePolicy": {"supportType": "EXTENDED"},
        "deletionProtection": False,
        "controlPlaneScalingConfig": {"tier": "standard"},
        "kubernetesNetworkConfig": {"ipFamily": "ipv4", "serviceIpv4Cidr": "172.20.0.0/16"},
        "resourcesVpcConfig": {
            "subnetIds": [],
            "securityGroupIds": [],
            "endpointPublicAccess": True,
            "endpointPrivateAccess": False,
            "publicAccessCidrs": ["0.0.0.0/0"],
        },
    }
    return cluster


def _described(eks: Eks, request: Json) -> Cluster:
    cluster = _blank(eks, request["name"], request.get("version", DEFAULT_VERSION))
    vpc_config, network = request["resourcesVpcConfig"], request.get("kubernetesNetworkConfig", {})
    subnets = networks.control_plane_subnets(eks, vpc_config.get("subnetIds", []))
    cluster.vpc_config.update(vpc_config, vpcId=subnets[0].vpc_id)
    mode = request.get("accessConfig", {}).get("authenticationMode", "CONFIG_MAP")
    cluster.view |= pick(request, *_ECHOED) | {
        "accessConfig": {"authenticationMode": mode},
        "logging": logging_after({}, request.get("logging", {})),
        "kubernetesNetworkConfig": {
            **networks.service_network(eks, network, subnets),
            "elasticLoadBalancing": network.get("elasticLoadBalancing", {"enabled": False}),
        },
    }
    return cluster


def _open(eks: Eks, cluster: Cluster, started: Future[KubeServer]) -> None:
    if error := started.exception():
        logging.error("The Kubernetes API of %s did not start: %s", cluster.name, error)
        issue = {"code": "InternalFailure", "message": str(error)}
        cluster.view |= {"status": "FAILED", "health": {"issues": [issue]}}
        return
    if cluster.is_auto_mode:
        eks.planes.install_auto_mode(cluster.key)
    plane = started.result()
    cluster.admin_token = plane.token
    plane.identify = partial(access.identify, cluster)
    cluster.view |= {
        "status": "ACTIVE",
        "endpoint": plane.endpoint,
        "certificateAuthority": {"data": b64encode(plane.certificate_authority.encode()).decode()},
    }
