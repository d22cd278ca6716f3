"""Small parts of a launch template: instance metadata, remote access and cloud-init parts."""

from typing import Annotated, Literal

from pydantic import Field

from energon.config.foundation.security_groups import Peers
from energon.config.framework.deferred import SecurityGroupId
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, advise, refuse
from energon.config.framework.types import Choice, Number, Script, Switch, Text, matching

KeyName = Annotated[Text, matching(r"[ -~]{1,255}", "must be the name of an EC2 key pair")]


class MetadataOptions(Model):
    http_endpoint: Switch = setting("enabled", "Must be `enabled`, or nodes cannot join.")
    http_tokens: Choice[Literal["required", "optional"]] = setting(
        "required", "`required` allows only IMDSv2. `optional` also allows IMDSv1."
    )
    http_put_response_hop_limit: Annotated[Number, Field(ge=1, le=64)] = setting(
        1, "The hop limit. With 1, pods cannot use the node's role. With 2, they can."
    )
    http_protocol_ipv6: Switch | None = setting(None, "Whether IMDS also answers on IPv6.")
    instance_metadata_tags: Switch | None = setting(
        None, "Whether IMDS serves the node's tags. Only `disabled` works with Kubernetes."
    )

    @rule
    def _nodes_can_start(self) -> Problems:
        if self.http_endpoint == "disabled":
            yield refuse("http_endpoint", "is disabled, so no node could get its role. Remove it.")
        if self.instance_metadata_tags == "enabled":
            yield refuse(
                "instance_metadata_tags",
                "makes EC2 refuse tag keys with a slash, which every node needs. Remove it.",
            )
        if self.http_tokens == "optional":
            yield advise("http_tokens", "is optional, which allows IMDSv1.")


class RemoteAccess(Model):
    ec2_ssh_key: KeyName | None = setting(None, "An EC2 key pair, the same as `key_name`.")
    source_security_group_ids: Peers[SecurityGroupId] = setting(
        [], "The security groups that may reach port 22, or 3389 on Windows."
    )


class CloudInitPart(Model):
    content: Script = Field(description="The part's text.")
    content_type: Annotated[
        Text, matching(r"[\w.+-]+/[\w.+-]+(;[ -~]*)?", "must be a type such as text/x-shellscript")
    ] = setting("text/plain", "The part's MIME type, such as `application/node.eks.aws`.")
    filename: Text | None = setting(None, "The part's file name in cloud-init.")
    merge_type: Text | None = setting(None, "How cloud-init merges the part with others.")
