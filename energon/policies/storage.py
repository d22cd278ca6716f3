"""Policies of the buckets and the file system."""

from typing import Any

from energon.policies.document import Place, Policy, actions, allow, deny_without_tls, policy


def _everything_in(place: Place, bucket: str) -> list[str]:
    return [place.global_arn("s3", bucket), place.global_arn("s3", f"{bucket}/*")]


def main_bucket(place: Place, bucket: str) -> Policy:
    return policy(deny_without_tls("s3", _everything_in(place, bucket)))


def logging_bucket(place: Place, bucket: str, logged_bucket: str) -> Policy:
    """S3 may log the main bucket here, and this account's load balancers may log here too."""
    return policy(
        deny_without_tls("s3", _everything_in(place, bucket)),
        allow(
            "BucketLogs",
            ["s3:PutObject"],
            [place.global_arn("s3", f"{bucket}/s3/*")],
            {
                "ArnEquals": {"aws:SourceArn": place.global_arn("s3", logged_bucket)},
                "StringEquals": {"aws:SourceAccount": place.account_id},
            },
            {"Service": "logging.s3.amazonaws.com"},
        ),
        allow(
            "LoadBalancerLogs",
            ["s3:PutObject"],
            [place.global_arn("s3", f"{bucket}/*AWSLogs/{place.account_id}/*")],
            {"ArnLike": {"aws:SourceArn": place.arn("elasticloadbalancing", "loadbalancer/*")}},
            {"Service": "logdelivery.elasticloadbalancing.amazonaws.com"},
        ),
    )


def file_system(arn: Any) -> Policy:
    """NFS clients are anonymous, so the mount targets' security group decides who they are."""
    conditions = {"elasticfilesystem:AccessedViaMountTarget": "true", "aws:SecureTransport": "true"}
    client = actions("elasticfilesystem", "ClientMount ClientWrite ClientRootAccess")
    return policy(allow("MountWithTls", client, [arn], {"Bool": conditions}, {"AWS": "*"}))
