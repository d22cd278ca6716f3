"""Our own launch template, which every node group has."""

import base64
from collections.abc import Mapping, Sequence
from typing import Any

import pulumi_aws as aws
from pulumi import Input

from energon import userdata
from energon.components.foundation import Foundation
from energon.components.part import Part
from energon.lookups.nodes import Nodes


def create_launch_template(
    part: Part,
    nodes: Nodes,
    base: Foundation,
    security_group_ids: Sequence[Input[str]],
    tags: Mapping[str, str],
) -> aws.ec2.LaunchTemplate:
    def encoded_user_data(cluster: userdata.ClusterEndpoint) -> str | None:
        return base64.b64encode(userdata.render(nodes.boot, cluster).encode()).decode() or None

    return aws.ec2.LaunchTemplate(
        part.prefix,
        name=part.site.physical_name(f"nodes-{nodes.group.name}", 128),
        update_default_version=True,
        # With no image here, EKS picks its own and adds its bootstrap.
        image_id=nodes.image.id if nodes.boot.joins_itself else None,
        user_data=base.plane.endpoint.apply(encoded_user_data),
        vpc_security_group_ids=list(security_group_ids),
        # One hop keeps pods away from the node's role.
        metadata_options={
            "http_endpoint": "enabled",
            "http_tokens": "required",
            "http_put_response_hop_limit": 1,
        },
        block_device_mappings=_disks(nodes, base),
        tag_specifications=[
            {"resource_type": kind, "tags": tags}
            for kind in ("instance", "volume", "network-interface")
        ],
        tags=tags,
        opts=part.options(),
    )


def _disks(nodes: Nodes, base: Foundation) -> list[Any]:
    image = nodes.image
    sizes = {image.root_device: None, image.data_device: nodes.disk_size}
    return [
        {
            "device_name": device,
            "ebs": {
                "volume_size": size,
                "volume_type": "gp3",
                "encrypted": "true",
                "kms_key_id": base.keys.ebs.arn,
                "delete_on_termination": "true",
            },
        }
        for device, size in sizes.items()
    ]
