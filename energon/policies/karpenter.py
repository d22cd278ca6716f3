"""Karpenter's rights, which are limited to the instances that it created for this cluster."""

from collections.abc import Sequence
from typing import Any

from energon.policies import keys
from energon.policies.document import Place, Policy, actions, allow, deny_without_tls, policy

_LAUNCH = actions("ec2", "RunInstances CreateFleet")
_CREATED = "fleet instance volume network-interface launch-template spot-instances-request"
_DESCRIBED = (
    "CapacityReservations Images Instances InstanceStatus InstanceTypeOfferings InstanceTypes "
    "LaunchTemplates PlacementGroups SecurityGroups SpotPriceHistory Subnets"
)

ENCRYPT_EVENTS = allow(
    "Events",
    actions("kms", "Decrypt GenerateDataKey"),
    ["*"],
    principal={"Service": "events.amazonaws.com"},
)
"""For the policy of the queue's key. No IAM policy can give a service this right."""


def controller(
    place: Place,
    cluster: str,
    node_role_arn: Any,
    queue_arn: Any,
    key_arns: Sequence[Any],
    queue_key_arn: Any = None,
) -> Policy:
    """Karpenter is given an instance profile and may not create any, so it leaves none behind."""

    def ec2(kinds: str, account: str = "*") -> list[str]:
        return [place.arn("ec2", f"{kind}/*", account=account) for kind in kinds.split()]

    def tagged(scope: str, **also_equal: Any) -> dict[str, Any]:
        return {
            "StringEquals": {f"aws:{scope}/kubernetes.io/cluster/{cluster}": "owned", **also_equal},
            "StringLike": {f"aws:{scope}/karpenter.sh/nodepool": "*"},
        }

    cluster_arn = place.arn("eks", f"cluster/{cluster}")
    named = {"aws:RequestTag/eks:eks-cluster-name": cluster}
    on_creation = {"ec2:CreateAction": ["RunInstances", "CreateFleet", "CreateLaunchTemplate"]}
    its_own = tagged("ResourceTag")
    only_its_tags = {
        "StringEqualsIfExists": named,
        "ForAllValues:StringEquals": {
            "aws:TagKeys": ["eks:eks-cluster-name", "karpenter.sh/nodeclaim", "Name"]
        },
    }
    through_sqs = {"StringEquals": keys.by_way_of(place, "sqs")}
    decrypt_events = allow("DecryptEvents", ["kms:Decrypt"], [queue_key_arn], through_sqs)
    return policy(
        allow(
            "LaunchFromShared",
            _LAUNCH,
            ec2("image snapshot", account="")
            + ec2("security-group subnet capacity-reservation placement-group"),
        ),
        allow("LaunchFromOwnTemplates", _LAUNCH, ec2("launch-template"), its_own),
        allow(
            "CreateTagged",
            [*_LAUNCH, "ec2:CreateLaunchTemplate"],
            ec2(_CREATED),
            tagged("RequestTag", **named),
        ),
        allow(
            "TagOnCreation",
            ["ec2:CreateTags"],
            ec2(_CREATED),
            tagged("RequestTag", **named, **on_creation),
        ),
        allow("NameOwnInstances", ["ec2:CreateTags"], ec2("instance"), its_own | only_its_tags),
        allow(
            "EndOwn",
            actions("ec2", "TerminateInstances RebootInstances DeleteLaunchTemplate"),
            ec2("instance launch-template"),
            its_own,
        ),
        allow(
            "DescribeRegion",
            [f"ec2:Describe{kind}" for kind in _DESCRIBED.split()],
            ["*"],
            {"StringEquals": {"aws:RequestedRegion": place.region}},
        ),
        allow(
            "ReadImageParameters",
            ["ssm:GetParameter"],
            [place.arn("ssm", "parameter/aws/service/*", account="")],
        ),
        allow("ListUnscoped", ["pricing:GetProducts", "iam:ListInstanceProfiles"], ["*"]),
        # Deleting a node class also looks for a profile under a name that Karpenter derives.
        allow("ReadProfiles", ["iam:GetInstanceProfile"], [place.arn("iam", "instance-profile/*")]),
        allow(
            "PassNodeRole",
            ["iam:PassRole"],
            [node_role_arn],
            {
                "StringEquals": {
                    "iam:PassedToService": ["ec2.amazonaws.com", "ec2.amazonaws.com.cn"]
                }
            },
        ),
        allow("ReadQueue", actions("sqs", "DeleteMessage GetQueueUrl ReceiveMessage"), [queue_arn]),
        allow("DescribeCluster", ["eks:DescribeCluster"], [cluster_arn]),
        allow(
            "ReadZonalShift",
            ["arc-zonal-shift:GetManagedResource"],
            ["*"],
            {"StringEquals": {"arc-zonal-shift:ResourceIdentifier": cluster_arn}},
        ),
        *keys.attach_volumes(key_arns),
        *([] if queue_key_arn is None else [decrypt_events]),
    )


def event_queue(queue_arn: Any, rule_arns: Sequence[Any]) -> Policy:
    """Only our rules may write to the queue, because a forged event would drain a node."""
    return policy(
        allow(
            "OurRules",
            ["sqs:SendMessage"],
            [queue_arn],
            {"ArnEquals": {"aws:SourceArn": list(rule_arns)}},
            {"Service": ["events.amazonaws.com", "sqs.amazonaws.com"]},
        ),
        deny_without_tls("sqs", [queue_arn]),
    )
