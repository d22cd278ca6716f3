"""Names the cause of a change by its config key or in plain words, not by provider property."""

from collections.abc import Iterable, Sequence

from pydantic.alias_generators import to_camel

from energon.automation.steps import Step, is_under
from energon.config.compute.hardware import TEMPLATE_SETTINGS
from energon.config.compute.scaling import ScalingSettings
from energon.resource_types import CLUSTER, FILE_SYSTEM

_CLUSTER = {
    "name": "cluster_custom_name",
    "version": "eks_version",
    "roleArn": "its IAM role",
    "kubernetesNetworkConfig.serviceIpv4Cidr": "service_ipv4_cidr",
    "kubernetesNetworkConfig.ipFamily": "ip_family",
    "kubernetesNetworkConfig.elasticLoadBalancing": "compute_config",
    "computeConfig": "compute_config",
    "storageConfig": "compute_config",
    "remoteNetworkConfig": "remote_network_config",
    "vpcConfig.subnetIds": "its subnets",
    "vpcConfig.securityGroupIds": "its security groups",
    "vpcConfig.endpointPrivateAccess": "endpoint_private_access",
    "vpcConfig.endpointPublicAccess": "endpoint_public_access",
    "vpcConfig.publicAccessCidrs": "endpoint_public_access_cidrs",
    "accessConfig.authenticationMode": "authentication_mode",
    "encryptionConfig": "its secrets key",
    "enabledClusterLogTypes": "enabled_log_types",
    "upgradePolicy": "upgrade_policy",
    "forceUpdateVersion": "force_update_version",
    "controlPlaneScalingConfig": "control_plane_scaling_config",
    "zonalShiftConfig": "zonal_shift_config",
    "deletionProtection": "deletion_protection",
}
_FILE_SYSTEM = {
    "availabilityZoneName": "efs_availability_zone_name",
    "encrypted": "efs_encryption_enabled",
    "kmsKeyId": "its key",
    "performanceMode": "efs_performance_mode",
    "throughputMode": "efs_throughput_mode",
    "provisionedThroughputInMibps": "efs_provisioned_throughput_in_mibps",
    "lifecyclePolicies": "its lifecycle policy",
    "protection": "efs_protection_replication_overwrite",
}
# Plain words, because the config key differs by kind of group and may be set in the defaults.
_NODES = {
    "tagSpecifications": "its tags",
    "userData": "its user data",
    "imageId": "its image",
    "releaseVersion": "its image",
    "amiType": "its image type",
    "version": "its Kubernetes version",
    "blockDeviceMappings": "its disks",
    "vpcSecurityGroupIds": "its security groups",
    "keyName": "its SSH key",
    "metadataOptions": "its metadata options",
    "monitoring": "its monitoring",
    "instanceType": "its instance types",
    "instanceTypes": "its instance types",
    "mixedInstancesPolicy": "its mixed instances policy",
    "capacityType": "its capacity type",
    "iamInstanceProfile": "its IAM role",
    "nodeRoleArn": "its IAM role",
    "subnetIds": "its subnets",
    "vpcZoneIdentifiers": "its subnets",
    "launchTemplate": "its launch template",
    "clusterName": "its cluster",
    "name": "its name",
    "namePrefix": "its name",
    "nodeGroupNamePrefix": "its name or kind of image",
    "labels": "its labels",
    "taints": "its taints",
    "scalingConfig": "its size",
    "minSize": "its size",
    "maxSize": "its size",
    "desiredCapacity": "its size",
    "networkInterfaces": "its EFA interfaces or their security groups",
    "placementGroup": "its placement group",
    "nodeRepairConfig": "its node repair",
    "warmPoolConfig": "its warm pool",
    "forceUpdateVersion": "force_update_version",
    **{to_camel(key): f"its {words}" for key, words in TEMPLATE_SETTINGS.items()},
    **{to_camel(key): key for key in ScalingSettings.model_fields},
}
_POOL = {
    "spec.amiFamily": "its image",
    "spec.amiSelectorTerms": "its image",
    "spec.subnetSelectorTerms": "its subnets",
    "spec.securityGroupSelectorTerms": "its security groups",
    "spec.capacityReservationSelectorTerms": "its capacity reservations",
    "spec.associatePublicIPAddress": "its need for public addresses",
    "spec.instanceProfile": "its IAM role",
    "spec.blockDeviceMappings": "its disks",
    "spec.userData": "its user data",
    "spec.kubelet": "its kubelet settings",
    "spec.tags": "its tags",
    "spec.template.metadata": "its labels",
    "spec.template.spec.taints": "its taints",
    "spec.template.spec.startupTaints": "its startup taints",
    "spec.template.spec.expireAfter": "its expire_after",
    "spec.template.spec.requirements": "its requirements",
    "spec": "its settings",
}
_CONFIG_KEYS = {CLUSTER: _CLUSTER, FILE_SYSTEM: _FILE_SYSTEM}
_ANY = {"tags": "its tags", "tagsAll": "its tags", "bucket": "its name"}
_BY_KIND = {
    "LogGroup": {"logGroupClass": "its class", "name": "its name"},
    "Application": {
        "spec.source": "its source",
        "spec.project": "its project",
        "spec.syncPolicy": "its sync policy",
        "spec": "its settings",
    },
    "Key": {
        "policy": "its policy",
        "enableKeyRotation": "its rotation",
        "rotationPeriodInDays": "its rotation",
        "deletionWindowInDays": "its deletion window",
    },
    "IdentityProviderConfig": {"oidc": "its settings", "clusterName": "its cluster"},
    "Capability": {
        "capabilityName": "its name",
        "clusterName": "its cluster",
        "roleArn": "its IAM role",
        "configuration": "its settings",
    },
    "Release": {"chart": "its chart", "namespace": "its namespace", "values": "its values"},
    "AppProject": {
        "spec.roles": "its groups",
        "spec.sourceRepos": "its repositories",
        "spec": "its settings",
    },
    "Namespace": {"metadata.labels": "its labels"},
    "NamespacePatch": {"metadata.labels": "its labels"},
    "ResourceQuota": {"spec": "its amounts"},
    "LimitRange": {"spec": "their amounts"},
    "LaunchTemplate": _NODES,
    "NodeGroup": _NODES,
    "Group": _NODES,
    "EC2NodeClass": _POOL,
    "NodePool": _POOL,
}
# A provider may list these as changed, but they are results of a change and never its cause.
_DERIVED = ("latestVersion", "defaultVersion")


def causes_of(step: Step, *only: str) -> list[str]:
    """Names the step's changed properties, or just those under the paths in `only`."""
    # Config keys say nothing about a cluster or file system that the user declared.
    is_ours = step.is_energons and step.type in _CONFIG_KEYS
    words = (_CONFIG_KEYS[step.type] if is_ours else _BY_KIND.get(step.kind, {})) | _ANY
    return [
        next((word for key, word in words.items() if is_under(path, key)), top)
        for top in step.properties
        for path in step.paths
        if is_under(path, top) and top not in _DERIVED
        if not only or any(is_under(path, prefix) for prefix in only)
    ]


def because(causes: Iterable[str]) -> str:
    """The end of a sentence: ", because A and B changed.", or only a full stop."""
    distinct = list(dict.fromkeys(causes))
    return f", because {with_and(distinct)} changed." if distinct else "."


def with_and(words: Sequence[str]) -> str:
    """Lists every word, as in "A, B and C". One that was left out could be the one that matters."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last
