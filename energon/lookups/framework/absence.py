"""The provider's answers that mean "AWS has no such thing", for each lookup that may find none.

A lookup's failure reaches us only as text. Any other text, such as a denied call, stops the run.
"""

from collections.abc import Callable
from typing import Any

_NO_RESOURCE = "couldn't find resource"
_EMPTY = "empty result"

ABSENT: dict[str, tuple[str, ...]] = {
    "acm.get_certificate": (_EMPTY, "no matching ACM Certificate found"),
    "autoscaling.get_group": (_EMPTY, _NO_RESOURCE),
    "cloudwatch.get_log_group": (_EMPTY,),
    "ec2.get_ami": ("Your query returned no results",),
    "ec2.get_key_pair": ("no matching EC2 Key Pair found",),
    "ec2.get_launch_template": ("no matching EC2 Launch Template found",),
    "ec2.get_route_table": ("query returned no results",),
    "ec2.get_subnet": ("no matching EC2 Subnet found",),
    "ec2.get_vpc_endpoint": ("no matching EC2 VPC Endpoint found",),
    "eks.get_access_entry": (_NO_RESOURCE,),
    "eks.get_addon_version": (_EMPTY, _NO_RESOURCE),
    "eks.get_cluster": (_NO_RESOURCE,),
    "eks.get_node_group": (_NO_RESOURCE,),
    "iam.get_policy": (_NO_RESOURCE,),
    "iam.get_role": (_NO_RESOURCE,),
    "iam.get_user": (_NO_RESOURCE,),
    "kms.get_alias": (_EMPTY,),
    "kms.get_key": (_NO_RESOURCE,),
    "route53.get_zone": (_NO_RESOURCE, "no matching Route 53 Hosted Zone found"),
    "s3.get_bucket": (_NO_RESOURCE,),
    "secretsmanager.get_secret_version": (_NO_RESOURCE,),
    "ssm.get_parameter": (_NO_RESOURCE,),
}

ABSENT_CODES: dict[str, tuple[str, ...]] = {
    "describe_capacity_reservations": (
        "InvalidCapacityReservationId.NotFound",
        "InvalidCapacityReservationId.Malformed",
    ),
    "describe_insight": ("ResourceNotFoundException",),
    "describe_placement_groups": ("InvalidPlacementGroup.Unknown",),
    "describe_update": ("ResourceNotFoundException",),
    "describe_vpc_endpoint_services": ("InvalidServiceName",),
}
"""The same for the operations that lookups call through boto3, whose errors have codes."""

# The AWS SDK starts the error of a failed call with this. The rest may quote the user's names.
_FAILED_CALL = "operation error "


def means_absent(lookup: Callable[..., Any], failure: Exception) -> bool:
    answers, text = ABSENT[lookup.__module__.removeprefix("pulumi_aws.")], str(failure)
    return _FAILED_CALL not in text and any(answer in text for answer in answers)
