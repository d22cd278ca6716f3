"""The aspects of an adopted cluster that can stay as they are, and the keys that each blocks.

An aspect becomes an entry of `adopted.kept`. While the entry is there, Energon's settings do not
reach those resources, so an edit to a key that shapes them would have no effect.
"""

import re
from typing import NamedTuple


class Aspect(NamedTuple):
    subjects: str
    """A pattern for a reference, then a space, then the kept property if there is one."""
    entry: str
    removal: str
    """What the update does once the entry is removed."""
    own_keys: str = ""
    """The keys that it blocks in the group, add-on or profile that the resource belongs to."""
    keys: str = ""
    """Patterns of the top-level keys that it blocks."""
    mirrors: bool = False
    """Whether it also blocks the key that has the kept property's name."""


PRIMARY_RULES = r"SecurityGroup\w+Rule/security/(nodes|primary)/.*"
"""Adoption names some of these in advance, in case a later edit makes Energon declare them."""
_GROUP = r"(?P<part>(self-)?nodes-[^/ ]+)"
_ROLE_PARTS = "Role|RolePolicy|RolePolicyAttachment|InstanceProfile"
_LAUNCH_KEYS = (
    "disk_size block_device_mappings key_name remote_access metadata_options enable_monitoring "
    "vpc_security_group_ids pre_bootstrap_user_data post_bootstrap_user_data bootstrap_extra_args "
    "cloudinit_pre_nodeadm cloudinit_post_nodeadm enable_bootstrap_user_data "
    "user_data_template_path enable_efa_support enable_efa_only efa_indices placement "
    "create_placement_group placement_group_strategy capacity_reservation_specification "
    "instance_market_options cpu_options credit_specification enclave_options "
    "license_specifications maintenance_options private_dns_name_options disable_api_termination"
)
_ON_NODES = "ssh proxy ca_certificates kms_keys.ebs create_node_security_group"
_ON_PODS = "proxy ca_certificates fips image_registry"
_NEW_TEMPLATE = (
    "Gives the group Energon's launch template, with Energon's user data and security groups, and "
    "so replaces its nodes. In the same edit, put any user data of your own in the group's keys."
)
_NEW_NAME = "Replaces the group with one that Energon names. The new nodes start first."

# A subject belongs to the first aspect that matches it.
# fmt: off
ASPECTS = [
    Aspect(rf"NodeGroup/{_GROUP} nodeGroupName", "{part}-name", _NEW_NAME,
           "name instance_types capacity_type subnet_ids iam_role_arn ami_type ami_id"),
    Aspect(rf"NodeGroup/{_GROUP} nodeGroupNamePrefix", "{part}-name", _NEW_NAME, "name ami_id"),
    Aspect(rf"Group/{_GROUP} (name|namePrefix)", "{part}-name", _NEW_NAME, "name"),
    Aspect(rf"(NodeGroup|Group)/{_GROUP} (launchTemplate|mixedInstancesPolicy).*"
           rf"|LaunchTemplate/{_GROUP.replace('<part>', '<other>')} (imageId|instanceType|)",
           "{part}-template", _NEW_TEMPLATE,
           f"{_LAUNCH_KEYS} ami_id instance_type mixed_instances_policy launch_template_name",
           _ON_NODES),
    Aspect(r"LaunchTemplate/(?P<part>self-nodes-[^/ ]+) .*", "{part}-template",
           _NEW_TEMPLATE, f"{_LAUNCH_KEYS} labels taints", _ON_NODES),
    Aspect(rf"(LaunchTemplate|Tag|PlacementGroup|SecurityGroup\w*)/{_GROUP}[/ ].*",
           "{part}-template", _NEW_TEMPLATE, _LAUNCH_KEYS, _ON_NODES),
    Aspect(rf"NodeGroup/{_GROUP} labels", "{part}-labels",
           "Adds the labels by which Energon's device plugins find the group's nodes.",
           mirrors=True),
    Aspect(rf"NodeGroup/{_GROUP} (diskSize|remoteAccess|amiType|instanceTypes|version)",
           "{part}-template", _NEW_TEMPLATE, mirrors=True),
    Aspect(r"(LifecycleHook/self-nodes-.*/drain|\w+/(aws-node-)?termination\b.*) ",
           "draining", "Installs the termination handler, which drains a self-managed node before "
           "Auto Scaling ends it. Remove your own handler first."),
    Aspect(r"Release/karpenter/karpenter-crd .*", "karpenter-crds",
           "Has Helm keep Karpenter's CRDs at kp_chart_version, so that they are upgraded with it.",
           keys="kp_chart_version"),
    Aspect(r"\w+/karpenter\b.*", "karpenter",
           "Gives Karpenter Energon's values under yours, and Energon's role, queue policy and "
           "event rules. Karpenter restarts in kube-system, and its nodes keep running. In the "
           "same edit, remove from karpenter_values what Energon sets.",
           keys=f"{_ON_PODS} karpenter_node_pools karpenter_queue_* enable_eks_pod_identities"),
    Aspect(r"EC2NodeClass/adopted/(?P<part>[^ ]+) spec.userData", "node-class-{part}",
           "Takes away the class's user data, which the stack file lacks as it may be secret, and "
           "so replaces its nodes. In the same edit, put any that you need in the class's spec."),
    Aspect(r"\w+/argocd/.*", "argocd",
           "Gives Argo CD Energon's values under yours, which restarts it. If users sign in "
           "through Dex, set dex.enabled in argocd_values in the same edit. You can then use the "
           "keys for Okta and the ingress.",
           keys=f"{_ON_PODS} is_prod_cluster argocd_ingress_* argocd_group_roles okta_*"),
    Aspect(r"\w+/(?P<part>gpu|efa)/.* ", "{part}-plugin",
           "Installs Energon's device plugin. Remove your own first."),
    Aspect(r"\w+/hybrid\b.* ", "hybrid-nodes",
           "Creates Energon's role and access entry for hybrid nodes.", keys="hybrid_node_role"),
    Aspect(rf"({_ROLE_PARTS})/(?P<part>[^/ ]+) permissionsBoundary", "{part}-role",
           "Gives the role Energon's trust policy and permissions boundary.",
           keys="iam_role_permissions_boundary"),
    Aspect(rf"({_ROLE_PARTS})/(?P<part>pods-[^/ ]+)[/ ].*", "{part}-role",
           "Lets only this service account of this cluster assume the role.",
           "namespace service_account", "enable_eks_pod_identities"),
    Aspect(rf"({_ROLE_PARTS})/(?P<part>(?!adopted/)[^/ ]+)[/ ].*", "{part}-role",
           "Gives the role Energon's trust policy, and adds Energon's policies to those it has."),
    Aspect(r"Access(Entry|PolicyAssociation)/.* ", "node-access",
           "Gives the nodes' roles access entries, which take the place of aws-auth for them."),
    Aspect(f"{PRIMARY_RULES} ", "primary-rules",
           "Lets Energon create its own rules for EKS's primary security group. EC2 refuses a "
           "duplicate, so first delete the live rules that allow the same traffic."),
    Aspect(r"SecurityGroup/security/\w+ tags|Tag/security/primary/.* ", "security-group-tags",
           "Gives the security groups Energon's tags. A node class that then selects another group "
           "replaces its nodes.",
           keys="tags ado env program_office node_security_group_tags"),
    Aspect(r"Key/keys/(?P<part>\w+) .*", "{part}-key",
           "Gives the key Energon's policy and rotation. Whoever only the old policy names loses "
           "access, so list them in kms_key_administrators or kms_key_users in the same edit.",
           keys="kms_key_* enable_kms_key_rotation"),
    Aspect(r"StorageClass/storage/(?P<part>[^ ]+) .*", "storage-class-{part}",
           "Gives the storage class Energon's settings, and touches no volume. If another tool "
           "manages the class, first delete it there. gp3 becomes a default class, so first unmark "
           "any other default.",
           keys="eks_gp3_* efs_directory_permissions"),
    Aspect(r"ENIConfig/.*", "pod-subnets", "Gives new pods Energon's subnets and security group.",
           keys="container_subnet_ids subnet_lookup_overrides"),
    Aspect(r"(?!FileSystem/)\w+/efs\b.*", "efs",
           "Gives the file system Energon's security group and policy, which requires TLS. Mounts "
           "without TLS stop working."),
    Aspect(r"\w+/buckets/.*", "buckets",
           "Gives the buckets Energon's policies, encryption and lifecycle rules. Access logs then "
           "expire after a year, and whoever only the old policies name loses access.",
           keys="kms_keys.s3"),
    Aspect(r"Addon/addons/(?P<part>[^ ]+) configurationValues", "{part}-values",
           "Gives the add-on its configuration_values. The live ones may hold a secret, so they "
           "are not in the file. In the same edit, set that key to those that you need.",
           "configuration_values use_defaults"),
    Aspect(r"IngressClass/auto-mode/.* ", "ingress-class", "Creates Auto Mode's ingress class."),
]
# fmt: on
OTHER_SETTINGS = Aspect(
    r"(?P<part>[^ ]+) .+", "{part}", "Resets these settings to their defaults.", mirrors=True
)
"""For a live setting to which Energon gives no value, on a resource that no aspect covers."""


def aspect_of(ref: str, key: str) -> tuple[Aspect, str] | None:
    """The aspect of a kept property, or with no key of a resource, and the name of its entry."""
    for aspect in (*ASPECTS, OTHER_SETTINGS):
        if found := re.fullmatch(aspect.subjects, f"{ref} {key}"):
            part = found.groupdict().get("part") or found.groupdict().get("other") or ""
            return aspect, re.sub(r"\W+", "-", aspect.entry.format(part=part)).lower()
    return None
