"""S3: tags given at creation, TLS-only policies, and who may deliver access logs."""

import json
from fnmatch import fnmatchcase
from types import SimpleNamespace
from typing import Any
from xml.etree import ElementTree

from moto.s3.models import FakeBucket, S3Backend
from moto.s3.responses import S3Response

from energon.config.framework.documents import as_list
from energon.sandbox.aws.moto_fixes.patching import Method, around
from energon.sandbox.aws.policies import allowing, covers, trusts

_WITHOUT_TLS = {"Bool": {"aws:SecureTransport": "false"}}


@around(S3Response, "_bucket_response_put")
def _keep_creation_tags(original: Method, call: Any, *args: Any) -> object:
    result = original(call, *args)
    if call._get_action() == "CreateBucket" and call.body:
        given = ElementTree.fromstring(call.body).iterfind("{*}Tags/{*}Tag")
        if tags := {tag.findtext("{*}Key"): tag.findtext("{*}Value") for tag in given}:
            call.backend.put_bucket_tagging(call.bucket_name, tags)
    return result


@around(S3Backend, "log_incoming_request")
def _deliver_no_logs(original: Method, *args: Any) -> None:
    """AWS delivers access logs hours later. moto does so at once, which fills the log bucket."""


@around(FakeBucket, "get_permission")
def _count_as_tls(original: Method, bucket: Any, *args: Any) -> object:
    """Treat loopback as HTTPS. moto ignores conditions, so a TLS-only policy would deny all."""
    if bucket.policy is None:
        return original(bucket, *args)
    policy = json.loads(bucket.policy)
    statements = [
        one for one in as_list(policy["Statement"]) if one.get("Condition") != _WITHOUT_TLS
    ]
    applicable = json.dumps(policy | {"Statement": statements}).encode()
    return original(SimpleNamespace(policy=applicable), *args)


@around(FakeBucket, "_log_permissions_enabled_policy")
def _admits_log_delivery(
    original: Method, source: Any, target_bucket: Any, target_prefix: str | None
) -> bool:
    """moto's own check matches literally, and fails on a principal of `*`."""
    log = f"arn:{target_bucket.partition}:s3:::{target_bucket.name}/{target_prefix or ''}log"
    statements = [
        statement
        for statement in allowing([target_bucket.policy] if target_bucket.policy else [])
        if trusts(statement, "logging.s3")
        and any(fnmatchcase(log, resource) for resource in as_list(statement.get("Resource", [])))
    ]
    return covers(statements, "s3:PutObject")
