"""An SQS queue of the events that announce that an EC2 instance will be terminated."""

import json
from collections.abc import Mapping
from typing import Any

import pulumi
import pulumi_aws as aws

from energon.components.foundation.roles import as_json
from energon.components.part import Part
from energon.lookups.framework.own_names import queue_name
from energon.policies.karpenter import event_queue


def events(source: str, detail_type: str) -> dict[str, Any]:
    return {"source": [source], "detail-type": [detail_type]}


INSTANCE_EVENTS = {
    "health": events("aws.health", "AWS Health Event"),
    "spot": events("aws.ec2", "EC2 Spot Instance Interruption Warning"),
    "rebalance": events("aws.ec2", "EC2 Instance Rebalance Recommendation"),
    "state": events("aws.ec2", "EC2 Instance State-change Notification"),
}


def create_event_queue(
    part: Part,
    purpose: str,
    patterns: Mapping[str, Any],
    tags: Mapping[str, str],
    key_arn: pulumi.Input[str] | None = None,
    key_reuse_seconds: int | None = None,
) -> tuple[aws.sqs.Queue, list[pulumi.Resource]]:
    """Returns the queue, and the resources that its reader must wait for."""
    context = part.context
    queue = aws.sqs.Queue(
        part.child("events"),
        name=queue_name(context.config, context.place, purpose),
        # An older event is of no use, because its instance is already gone.
        message_retention_seconds=300,
        sqs_managed_sse_enabled=True if key_arn is None else None,
        kms_master_key_id=key_arn,
        kms_data_key_reuse_period_seconds=None if key_arn is None else key_reuse_seconds,
        tags=context.tags(tags),
        opts=part.options(),
    )
    rules = {
        key: aws.cloudwatch.EventRule(
            part.child(key),
            name=context.physical_name(f"{purpose}-{key}"),
            description=f"{key} events for {purpose} in the EKS cluster {context.cluster_name}",
            event_pattern=json.dumps(pattern, separators=(",", ":"), sort_keys=True),
            tags=context.tags(tags),
            opts=part.options(),
        )
        for key, pattern in patterns.items()
    }
    policy = aws.sqs.QueuePolicy(
        part.child("events"),
        queue_url=queue.url,
        policy=as_json(event_queue(queue.arn, [rule.arn for rule in rules.values()])),
        opts=part.options(),
    )
    targets = [
        aws.cloudwatch.EventTarget(
            part.child(key), rule=rule.name, target_id="queue", arn=queue.arn, opts=part.options()
        )
        for key, rule in rules.items()
    ]
    return queue, [queue, policy, *targets]
