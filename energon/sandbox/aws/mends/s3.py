"""S3: moto reads a log bucket's policy too literally, and fails on a principal of `*`."""

from fnmatch import fnmatchcase
from typing import Any

from moto.s3.models import FakeBucket

from energon.sandbox.aws.policies import allowing, covers, listed, trusts


def _admits_log_delivery(target_bucket: Any, target_prefix: str | None) -> bool:
    log = f"arn:{target_bucket.partition}:s3:::{target_bucket.name}/{target_prefix or ''}log"
    statements = [
        statement
        for statement in allowing([target_bucket.policy] if target_bucket.policy else [])
        if trusts(statement, "logging.s3")
        and any(fnmatchcase(log, resource) for resource in listed(statement.get("Resource", [])))
    ]
    return covers(statements, "s3:PutObject")


FakeBucket._log_permissions_enabled_policy = staticmethod(_admits_log_delivery)
