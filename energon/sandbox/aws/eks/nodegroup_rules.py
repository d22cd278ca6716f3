"""EKS's rules for a managed node group and its launch template."""

import email
import re
import tomllib
from base64 import b64decode
from typing import NamedTuple

from energon.config.compute.ami_types import AMI_TYPES, CUSTOM
from energon.offline.catalog import stock_images, stock_parameters
from energon.sandbox.aws.backends import check_instance_type, template_version
from energon.sandbox.aws.eks import networks
from energon.sandbox.aws.eks.refusals import invalid, require
from energon.sandbox.aws.eks.state import Cluster, Eks, Json
from energon.sandbox.aws.keys import check_disk_keys
from energon.sandbox.aws.launches import check_launch, is_capacity_block

_RESERVED_LABELS = ("kubernetes.io/", "k8s.io/", "eks.amazonaws.com/")


class Template(NamedTuple):
    reference: Json
    """ID, name and version number, as DescribeNodegroup gives them."""
    data: Json

    @property
    def image_id(self) -> str | None:
        return self.data.get("ImageId")

    @property
    def group_ids(self) -> list[str]:
        interfaces = self.data.get("NetworkInterfaces", [])
        on_interfaces = (group for one in interfaces for group in one.get("Groups", []))
        return [*self.data.get("SecurityGroupIds", []), *on_interfaces]


NO_TEMPLATE = Template({}, {})


def checked_template(eks: Eks, cluster: Cluster, wanted: Json) -> Template:
    require(("id" in wanted) != ("name" in wanted), "Give a launch template's ID or its name.")
    key, number = wanted.get("id") or wanted.get("name"), wanted.get("version", "$Default")
    found, version = template_version(eks.aws.ec2, key, number, require)
    reference = {"id": found.id, "name": found.name, "version": str(version.number)}
    template = Template(reference, version.data)

    data = template.data
    interfaces = data.get("NetworkInterfaces", [])
    for setting, value in {
        "an instance profile": data.get("IamInstanceProfile"),
        "a subnet": any(interface.get("SubnetId") for interface in interfaces),
        "a Spot request": data.get("InstanceMarketOptions", {}).get("MarketType") == "spot",
        "hibernation": data.get("HibernationOptions", {}).get("Configured"),
        "a shutdown behaviour": data.get("InstanceInitiatedShutdownBehavior") == "stop",
    }.items():
        require(not value, f"A node group's launch template cannot specify {setting}.")
    check_disk_keys(eks.aws, data, require)
    networks.existing_groups(eks, template.group_ids, cluster.vpc_config["vpcId"])
    check_key_pair(eks, data.get("KeyName"))
    if template.image_id:
        require(template.image_id in eks.aws.ec2.amis, f"Image {template.image_id} does not exist.")
    return template


def check_capacity(eks: Eks, view: Json, template: Template) -> None:
    data, is_block = template.data, view["capacityType"] == "CAPACITY_BLOCK"
    message = "capacityType CAPACITY_BLOCK and the market type capacity-block go together."
    require(is_block == is_capacity_block(data), message)
    own_type = data.get("InstanceType")
    require(own_type or not is_block, "A Capacity Block needs a template with an instance type.")
    types = [own_type] if own_type else view.get("instanceTypes", [])
    check_launch(eks.aws.ec2, data, types, view["subnets"], require)


def check_key_pair(eks: Eks, name: str | None) -> None:
    require(not name or name in eks.aws.ec2.key_pairs, f"Key pair {name} does not exist.")


def image_members(eks: Eks, view: Json, template: Template, request: Json) -> Json:
    """The group's AMI type and release, for the Kubernetes version in `view`."""
    version = view["version"]
    if template.image_id:
        for member in ("version", "releaseVersion"):
            require(member not in request, f"An image ID in the launch template excludes {member}.")
        ami_type = view.get("amiType", CUSTOM)
        require(
            ami_type == CUSTOM, f"An image ID in the launch template excludes amiType {ami_type}."
        )
        _check_instance_types(view, template, eks.aws.ec2.amis[template.image_id].architecture)
        return {"amiType": CUSTOM, "releaseVersion": template.image_id}

    name = view.get("amiType", "AL2023_x86_64_STANDARD")
    require(name != CUSTOM, "amiType CUSTOM needs a launch template with an image ID.")
    ami_type = AMI_TYPES[name]
    is_offered = ami_type.ssm_path(version) in stock_images()
    require(is_offered, f"There is no {name} image for Kubernetes {version}.")
    _check_instance_types(view, template, ami_type.architecture)
    if user_data := b64decode(str(template.data.get("UserData") or "")):
        _check_user_data(user_data, ami_type.family)
    newest = stock_parameters().get(ami_type.release_path(version) or "", f"{version}-2026.12.10")
    release = request.get("releaseVersion", newest)
    is_match = ami_type.family == "Bottlerocket" or release.startswith(
        (f"{version}.", f"{version}-")
    )
    require(is_match, f"Release {release} is not one of Kubernetes {version}.")
    return {"amiType": name, "releaseVersion": release}


def check_no_rollback(view: Json, changes: Json) -> None:
    if view["amiType"] != CUSTOM and view["version"] == changes["version"]:
        has, wanted = (
            [int(number) for number in re.findall(r"\d+", each["releaseVersion"])]
            for each in (view, changes)
        )
        require(wanted >= has, "A node group cannot be rolled back to an earlier AMI version.")


def check_settings(view: Json) -> None:
    sizes = view["scalingConfig"]
    require(
        sizes["minSize"] <= sizes["desiredSize"] <= sizes["maxSize"],
        "Desired size {desiredSize} must be between {minSize} and {maxSize}.".format(**sizes),
    )
    for key in view["labels"]:
        require(not key.startswith(_RESERVED_LABELS), f"Label {key} has a reserved prefix.")
    require(len(view.get("taints", [])) <= 50, "A node group has at most 50 taints.")
    for taint in view.get("taints", []):
        require("key" in taint and "effect" in taint, "A taint needs a key and an effect.")
    for override in view.get("nodeRepairConfig", {}).get("nodeRepairConfigOverrides", []):
        require(len(override) == 4, "A node repair override needs all four of its values.")
    _check_warm_pool(view)
    limits = view["updateConfig"]
    require(
        not ("maxUnavailable" in limits and "maxUnavailablePercentage" in limits),
        "Give maxUnavailable or maxUnavailablePercentage, not both.",
    )
    require(limits.get("maxUnavailable", 1) <= 100, "maxUnavailable must be at most 100.")


def _check_user_data(content: bytes, family: str) -> None:
    """EKS merges its own user data with this. On AWS, the wrong format fails the group later."""
    if family in ("AL2", "AL2023"):
        is_multipart = email.message_from_bytes(content).is_multipart()
        require(is_multipart, "User data was not in the MIME multipart format.")
    elif family == "Bottlerocket":
        try:
            tomllib.loads(content.decode())
        except ValueError:
            raise invalid("User data was not in the TOML format.") from None


def _check_warm_pool(view: Json) -> None:
    if not (pool := view.get("warmPoolConfig", {})).get("enabled"):
        return
    require(view["amiType"] != CUSTOM, "A warm pool does not support a custom AMI.")
    require(view["capacityType"] == "ON_DEMAND", "A warm pool needs On-Demand instances.")
    resumes = pool.get("reuseOnScaleIn") or pool.get("poolState") == "HIBERNATED"
    message = "Bottlerocket supports neither hibernation nor reuseOnScaleIn."
    require(not (resumes and view["amiType"].startswith("BOTTLEROCKET")), message)


def _check_instance_types(view: Json, template: Template, architecture: str) -> None:
    on_group, on_template = view.get("instanceTypes", []), template.data.get("InstanceType")
    require(not (on_group and on_template), "Give instance types on the group or in the template.")
    require(len(on_group) <= 20, "A node group has at most 20 instance types.")
    for name in [on_template] if on_template else on_group:
        check_instance_type(name, architecture, require)
