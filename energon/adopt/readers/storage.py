"""Energon-Kube's file system and buckets, which are known by their names, and the pods' subnets."""

import re

from energon import resource_types as types
from energon.adopt.findings import Findings, Home, given, tags_of
from energon.adopt.readers.addon_values import values_in
from energon.adopt.readers.keys import Keys
from energon.adopt.readers.managers import manager_of
from energon.adopt.survey import Json, Survey
from energon.config.adoption.blocked_keys import as_snake
from energon.config.framework.documents import value_at
from energon.config.platform.addon_kinds import CUSTOM_NETWORKING, EBS_CSI, EFS_CSI, VPC_CNI
from energon.direct.aws import tolerating

_EFS, _BUCKETS = Home("FileSystem", "efs"), Home("Buckets", "buckets")
_TRANSITIONS = ("TransitionToIA", "TransitionToArchive", "TransitionToPrimaryStorageClass")
# For each setting of a bucket: the operation that reads it, and the field that it then has.
_BUCKET_SETTINGS = {
    "Policy": ("get_bucket_policy", "Policy"),
    "Versioning": ("get_bucket_versioning", "Status"),
    "Logging": ("get_bucket_logging", "LoggingEnabled"),
    "OwnershipControls": ("get_bucket_ownership_controls", "OwnershipControls"),
    "PublicAccessBlock": ("get_public_access_block", "PublicAccessBlockConfiguration"),
    "LifecycleConfiguration": ("get_bucket_lifecycle_configuration", "Rules"),
    "ServerSideEncryptionConfiguration": (
        "get_bucket_encryption",
        "ServerSideEncryptionConfiguration",
    ),
}
_NOT_SET = (
    "NoSuchBucketPolicy",
    "OwnershipControlsNotFoundError",
    "NoSuchPublicAccessBlockConfiguration",
    "NoSuchLifecycleConfiguration",
    "ServerSideEncryptionConfigurationNotFoundError",
)


def read(live: Survey, found: Findings, keys: Keys) -> None:
    read_disk_key(live.name, found, keys)
    ours = _file_systems(live)
    found.keys["enable_efs"] = len(ours) == 1
    if len(ours) == 1:
        _read_file_system(live, found, keys, ours[0])
    for each in ours if len(ours) > 1 else ():
        found.leave(f"the file system {each['FileSystemId']}", "several have the cluster's name")
    _read_buckets(live, found, keys)
    if not live.kubernetes_obstacle:
        _read_storage_classes(live, found)
        _read_pod_subnets(live, found)


def _file_systems(live: Survey) -> list[Json]:
    every = live.aws.listed("efs", "describe_file_systems", "FileSystems")
    return [each for each in every if tags_of(each["Tags"]).get("Name") == f"efs-{live.name}"]


def file_system_interfaces(live: Survey) -> list[str]:
    """The network interfaces of the file system that is taken. They have the nodes' group."""
    if len(ours := _file_systems(live)) != 1:
        return []
    path, id_ = "MountTargets[].NetworkInterfaceId", ours[0]["FileSystemId"]
    return live.aws.listed("efs", "describe_mount_targets", path, FileSystemId=id_)


def read_disk_key(cluster: str, found: Findings, keys: Keys) -> None:
    """One alias proves nothing: alias/prod-ebs may be the key of every disk in the account. So
    the key is taken only if two others that Energon-Kube makes with it are there too."""
    others = [f"alias/{cluster}-{use}" for use in ("cloudtrail", "ssm")]
    is_energon_kubes = all(map(keys.describe, others))
    keys.use("ebs", f"alias/{cluster}-ebs" if is_energon_kubes else None)
    for alias in others if is_energon_kubes else ():
        found.leave(f"the KMS key {alias}", "Energon has no key for that purpose")


def _read_file_system(live: Survey, found: Findings, keys: Keys, view: Json) -> None:
    id_, efs = view["FileSystemId"], live.aws.client("efs")
    found.take(_EFS, types.FILE_SYSTEM, "efs", id_)
    keys.use("efs", view.get("KmsKeyId"))
    policies = efs.describe_lifecycle_configuration(FileSystemId=id_).get("LifecyclePolicies", [])
    when = {name: value for each in policies for name, value in each.items()}
    for name in _TRANSITIONS:
        key = as_snake(name.replace("IA", "Ia"))
        found.keys[f"efs_lifecycle_policy{key}"] = when.get(name, "NONE")
    throughput = view.get("ProvisionedThroughputInMibps")
    overwrite = value_at(view, "FileSystemProtection", "ReplicationOverwriteProtection")
    found.keys |= given(
        {
            "efs_protection_replication_overwrite": None if overwrite == "ENABLED" else overwrite,
            "efs_encryption_enabled": bool(view.get("Encrypted")),
            "efs_performance_mode": view["PerformanceMode"],
            "efs_throughput_mode": view["ThroughputMode"],
            "efs_provisioned_throughput_in_mibps": int(throughput) if throughput else None,
            "efs_availability_zone_name": view.get("AvailabilityZoneName"),
        }
    )
    with tolerating("PolicyNotFound"):
        efs.describe_file_system_policy(FileSystemId=id_)
        found.take(_EFS, "aws:efs/fileSystemPolicy:FileSystemPolicy", "efs", id_)
    ec2_subnets = ("ec2", "describe_subnets", "Subnets[].AvailabilityZone")
    zones = live.aws.listed(*ec2_subnets, SubnetIds=found.keys["subnet_ids"])
    for each in live.aws.listed("efs", "describe_mount_targets", "MountTargets", FileSystemId=id_):
        (zone,) = live.aws.listed(*ec2_subnets, SubnetIds=[each["SubnetId"]])
        target = each["MountTargetId"]
        if zone in zones:
            found.take(_EFS, "aws:efs/mountTarget:MountTarget", f"efs/{zone}", target)
        else:
            found.leave(f"the mount target {target}", f"the cluster has no nodes in {zone}")


def _read_buckets(live: Survey, found: Findings, keys: Keys) -> None:
    s3 = live.aws.client("s3")
    # A cluster in another region may have the same name.
    ours = {"Prefix": f"{live.name}-", "BucketRegion": live.region}
    names = live.aws.listed("s3", "list_buckets", "Buckets[].Name", **ours)
    matching = {
        use: [n for n in names if re.fullmatch(rf"{re.escape(live.name)}-{use}-[a-z0-9]+", n)]
        for use in ("main", "logs")
    }
    found.keys["enable_buckets"] = is_pair = all(len(each) == 1 for each in matching.values())
    for use, name in ((use, name) for use, each in matching.items() for name in each):
        if not is_pair:
            found.leave(f"the bucket {name}", "Energon owns one main bucket and one for its logs")
            continue
        found.take(_BUCKETS, types.BUCKET, f"buckets/{use}", name)
        settings: Json = {}
        for kind, (operation, field) in _BUCKET_SETTINGS.items():
            with tolerating(*_NOT_SET):
                settings[kind] = getattr(s3, operation)(Bucket=name).get(field)
            if settings.get(kind) and (use, kind) != ("logs", "Logging"):
                found.take(_BUCKETS, f"aws:s3/bucket{kind}:Bucket{kind}", f"buckets/{use}", name)
        if use == "main":
            (rule, *_) = value_at(settings, "ServerSideEncryptionConfiguration", "Rules") or [{}]
            keys.use("s3", value_at(rule, "ApplyServerSideEncryptionByDefault", "KMSMasterKeyID"))


def _read_storage_classes(live: Survey, found: Findings) -> None:
    """Only the classes that Energon would declare for this config are taken."""
    installed = {addon["addonName"] for addon in live.members("addon")}
    wanted = {
        "gp3": EBS_CSI in installed or "compute_config" in found.keys,
        "efs-sc": EFS_CSI in installed and found.keys["enable_efs"],
    }
    for each in live.objects("/apis/storage.k8s.io/v1/storageclasses"):
        if not wanted.get(name := each["metadata"]["name"]):
            continue
        if manager := manager_of(each):
            found.leave(f"the StorageClass {name}", f"{manager} manages it")
        else:
            type_ = "kubernetes:storage.k8s.io/v1:StorageClass"
            found.take(Home("StorageClasses", "storage"), type_, f"storage/{name}", name)
            found.keys |= _class_settings(each)


def _class_settings(view: Json) -> Json:
    if view["metadata"]["name"] == "gp3":
        settings = ("reclaimPolicy", "volumeBindingMode")
        return {f"eks_gp3_{as_snake(key)}": view[key] for key in settings}
    mode = value_at(view, "parameters", "directoryPerms") or ""
    return {"efs_directory_permissions": mode.zfill(4)} if re.fullmatch("[0-7]{3,4}", mode) else {}


def _read_pod_subnets(live: Survey, found: Findings) -> None:
    cni = next((each for each in live.members("addon") if each["addonName"] == VPC_CNI), {})
    values = values_in(cni.get("configurationValues"))
    is_custom = value_at(values, "env", CUSTOM_NETWORKING) == "true"
    of_addon = value_at(values, "eniConfig", "create") and f"the add-on {VPC_CNI}"
    version = "crd.k8s.amazonaws.com/v1alpha1"
    for each in live.objects(f"/apis/{version}/eniconfigs"):
        name = each["metadata"]["name"]
        if not (is_custom and name.startswith(live.region)):
            why = "it is not named after a zone, or the CNI add-on's settings do not use it"
            found.leave(f"the ENIConfig {name}", why)
            continue
        found.keys.setdefault("container_subnet_ids", []).append(each["spec"]["subnet"])
        if manager := of_addon or manager_of(each):
            found.leave(f"the ENIConfig {name}", f"{manager} manages it")
        else:
            home = Home("PodSubnets", "pod-subnets")
            found.take(home, f"kubernetes:{version}:ENIConfig", f"pod-subnets/{name}", name)
