"""The Kubernetes versions and add-ons on offer."""

import json
from typing import NamedTuple

from energon.config.foundation.versions import OFFERED, RELEASES
from energon.config.framework.schemas import Schema
from energon.config.platform.addon_schemas import schema_for_cluster
from energon.offline.catalog import addon_versions, default_addon_version
from energon.sandbox.aws.eks.refusals import require
from energon.sandbox.aws.eks.state import Eks, Json

DEFAULT_VERSION = OFFERED[-1]
_STATUSES = {"ended": "UNSUPPORTED", "extended": "EXTENDED_SUPPORT", "standard": "STANDARD_SUPPORT"}


class AddonFacts(NamedTuple):
    namespace: str = "kube-system"
    service_accounts: tuple[str, ...] | None = None
    """The service accounts that can have a Pod Identity. None if we do not know them."""


ADDON_FACTS = {
    "vpc-cni": AddonFacts(service_accounts=("aws-node",)),
    "coredns": AddonFacts(service_accounts=()),
    "kube-proxy": AddonFacts(service_accounts=()),
    "aws-ebs-csi-driver": AddonFacts(service_accounts=("ebs-csi-controller-sa",)),
    "aws-efs-csi-driver": AddonFacts(service_accounts=("efs-csi-controller-sa", "efs-csi-node-sa")),
    "aws-mountpoint-s3-csi-driver": AddonFacts(service_accounts=("s3-csi-driver-sa",)),
    "amazon-cloudwatch-observability": AddonFacts("amazon-cloudwatch", ("cloudwatch-agent",)),
    "external-dns": AddonFacts("external-dns", ("external-dns",)),
    "aws-secrets-store-csi-driver-provider": AddonFacts("aws-secrets-manager"),
    "cert-manager": AddonFacts("cert-manager"),
}


def describe_cluster_versions(eks: Eks, request: Json) -> Json:
    versions = RELEASES if request.get("includeAll") else OFFERED
    rows = [
        {
            "clusterVersion": version,
            "clusterType": "eks",
            "defaultPlatformVersion": "eks.1",
            "defaultVersion": version == DEFAULT_VERSION,
            "versionStatus": (status := _STATUSES[RELEASES[version].support]),
            "status": status.lower().replace("_", "-"),
        }
        for version in reversed(versions)
        if version in request.get("clusterVersions", [version])
        and (version == DEFAULT_VERSION or not request.get("defaultOnly"))
    ]
    for member in request.keys() & {"status", "versionStatus", "clusterType"}:
        rows = [row for row in rows if row[member] == request[member]]
    return {"clusterVersions": rows}


def describe_addon_versions(eks: Eks, request: Json) -> Json:
    name, wanted = request.get("addonName", ""), request.get("kubernetesVersion")
    require(name, "The sandbox describes one add-on at a time: give addonName.")
    compatibilities: dict[str, list[Json]] = {}
    for cluster_version in reversed(RELEASES):
        default = default_addon_version(name, cluster_version)
        for version in addon_versions(name, cluster_version):
            if wanted in (None, cluster_version):
                compatibility = {"clusterVersion": cluster_version, "platformVersions": ["*"]}
                compatibilities.setdefault(version, []).append(
                    {**compatibility, "defaultVersion": version == default}
                )
    versions = [
        {"addonVersion": version, "architecture": ["amd64", "arm64"], "compatibilities": rows}
        for version, rows in compatibilities.items()
    ]
    namespace = ADDON_FACTS.get(name, AddonFacts()).namespace
    addon = {"addonName": name, "addonVersions": versions, "defaultNamespace": namespace}
    return {"addons": [addon] if versions else []}


def describe_addon_configuration(eks: Eks, request: Json) -> Json:
    name, version = request["addonName"], request["addonVersion"]
    is_offered = any(version in addon_versions(name, each) for each in RELEASES)
    require(is_offered, f"There is no version {version} of an add-on {name}.")
    schema = json.dumps(addon_schema(name, version))
    answer: Json = {"addonName": name, "addonVersion": version, "configurationSchema": schema}
    if (accounts := ADDON_FACTS.get(name, AddonFacts()).service_accounts) is not None:
        answer["podIdentityConfiguration"] = [{"serviceAccount": each} for each in accounts]
    return answer


def addon_schema(name: str, version: str) -> Schema:
    """The sandbox's add-on versions are made up, so Energon's table has no schema for them. This
    finds the last Kubernetes whose default or newest version is `version`, and takes the schema of
    EKS's real default or newest there. An add-on that the table lacks takes any settings."""
    current = (each for each in reversed(RELEASES) if version in addon_versions(name, each)[:2])
    kubernetes = next(current, next(iter(RELEASES)))
    known = schema_for_cluster(name, kubernetes, version != default_addon_version(name, kubernetes))
    return known.schema if known else {"type": "object"}
