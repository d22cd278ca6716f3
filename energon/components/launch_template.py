"""Our own launch template, which every node group has."""

import base64
from collections.abc import Mapping
from typing import Any

import pulumi_aws as aws
from pulumi import Input

from energon import userdata
from energon.components.foundation import Foundation
from energon.components.part import Part
from energon.config.disks import Ebs
from energon.lookups.nodes import Nodes


def create_launch_template(
    part: Part,
    nodes: Nodes,
    base: Foundation,
    security_group_ids: list[Input[str]],
    tags: Mapping[str, str],
    **more: Any,
) -> aws.ec2.LaunchTemplate:
    def encoded_user_data(cluster: userdata.ClusterEndpoint) -> str | None:
        return base64.b64encode(userdata.render(nodes.boot, cluster).encode()).decode() or None

    group, settings = nodes.group, nodes.group.settings
    metadata: Any = settings.metadata_options.model_dump(exclude_none=True)
    return aws.ec2.LaunchTemplate(
        part.prefix,
        name=settings.launch_template_name or part.site.physical_name(group.purpose, 128),
        update_default_version=True,
        image_id=None if nodes.image_left_to_eks else nodes.image.id,
        user_data=base.plane.endpoint.apply(encoded_user_data),
        vpc_security_group_ids=security_group_ids,
        key_name=group.key_name or (base.ssh and base.ssh.key_name),
        metadata_options=metadata,
        monitoring={"enabled": True} if settings.enable_monitoring else None,
        block_device_mappings=[_disk(*each, base.keys.ebs.arn) for each in nodes.disks.items()],
        tag_specifications=[
            {"resource_type": kind, "tags": tags}
            for kind in ("instance", "volume", "network-interface")
        ],
        tags=tags,
        opts=part.renamable(),
        **more,
    )


def _disk(device: str, ebs: Ebs, our_key: Input[str]) -> Any:
    key = our_key if ebs.kms_key_id is None else ebs.kms_key_id
    return {
        "device_name": device,
        "ebs": dict(ebs)
        | {
            "encrypted": str(ebs.encrypted).lower(),
            "kms_key_id": key if ebs.encrypted else None,
            "delete_on_termination": str(ebs.delete_on_termination).lower(),
        },
    }
