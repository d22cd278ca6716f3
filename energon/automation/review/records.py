"""Readers of what is logged or kept."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from energon import resource_types as types
from energon.automation.review.facts import (
    Fact,
    Reader,
    Side,
    as_mapping,
    as_words,
    facts,
    members,
    never,
    setting,
    stated,
    switch,
    toggle,
)
from energon.config.framework.documents import as_list
from energon.masking import at, known

_LIFECYCLE_ACTIONS = {
    "abortIncompleteMultipartUpload": "abort unfinished uploads",
    "expiration": "delete objects",
    "transitions": "move objects",
    "noncurrentVersionExpiration": "delete old versions",
    "noncurrentVersionTransitions": "move old versions",
}
_LIFECYCLE_DAYS = ("days", "noncurrentDays", "daysAfterInitiation")
_FILE_MOVES = {
    "transitionToIa": "unused files to Infrequent Access",
    "transitionToArchive": "unused files to Archive",
    "transitionToPrimaryStorageClass": "files back to Standard",
}


def _days(days: object) -> str:
    return f"{as_words(days)} day{'s' * (days != 1)}"


def _log_types(side: Side) -> list[Fact]:
    return switch(True, "the control plane's {} logs", side.all("enabledClusterLogTypes"))


def _retention(side: Side) -> list[Fact]:
    days = known(side["retentionInDays"])
    span = _days(days) if days else "ever"
    return facts("Keeps the logs of the log group {} for {}.", "", [side.name("name")], span)


def _backups(side: Side) -> list[Fact]:
    is_on = known(side["backupPolicy.status"]) == "ENABLED"
    return switch(is_on, "the backups of the file system {}", side.step.name)


def _versioning(side: Side) -> list[Fact]:
    is_on = known(side["versioningConfiguration.status"]) == "Enabled"
    return switch(is_on, "the versioning of the bucket {}", side.name("bucket"))


def _bucket_logs(side: Side) -> list[Fact]:
    what = "the access logs of the bucket {}, in the bucket {}"
    return switch(True, what, side.name("bucket"), side["targetBucket"])


def _bucket_lifecycle(side: Side) -> Iterator[Fact]:
    for rule in map(as_mapping, side.all("rules")):
        if known(rule.get("status")) != "Enabled":
            continue
        actions = [
            _lifecycle_action(verb, as_mapping(terms))
            for key, verb in _LIFECYCLE_ACTIONS.items()
            for terms in as_list(rule.get(key))
        ]
        scope = as_words({"prefix": rule.get("prefix"), **as_mapping(rule.get("filter"))})
        only = f", only for {scope}" if scope else ""
        yield from stated("Makes the bucket {} {}{}.", side.name("bucket"), actions, only)


def _lifecycle_action(verb: str, terms: Mapping[str, Any]) -> str:
    """Such as "move objects to STANDARD_IA after 60 days", and then any other terms."""
    rest = dict(terms)
    place = [f"to {rest.pop('storageClass')}"] if "storageClass" in rest else []
    delay = [f"after {_days(rest.pop(key))}" for key in _LIFECYCLE_DAYS if key in rest]
    return " ".join([verb, *place, *delay, as_words(rest)]).strip()


def _bucket_encryption(side: Side) -> Iterator[Fact]:
    bucket = side.name("bucket")
    for rule in map(as_mapping, side.all("rules")):
        default = as_mapping(rule.get("applyServerSideEncryptionByDefault"))
        if algorithm := known(default.get("sseAlgorithm")):
            key = f"the key {default.get('kmsMasterKeyId') or 'aws/s3'} ({algorithm})"
            how = "S3's own keys" if algorithm == "AES256" else key
            yield from stated("Makes the bucket {} encrypt new objects with {}.", bucket, how)
        blocked = [each for each in as_list(rule.get("blockedEncryptionTypes")) if each != "NONE"]
        yield from stated("Makes the bucket {} refuse uploads that use {}.", bucket, blocked)


def _file_lifecycle(side: Side) -> list[Fact]:
    moves = [
        f"{what} {when.lower().replace('_', ' ')}"
        for policy in side.all("lifecyclePolicies")
        for key, what in _FILE_MOVES.items()
        if (when := known(at(policy, key)))
    ]
    return stated("Makes the file system {} move {}.", side.step.name, moves)


def _flow_log(side: Side) -> list[Fact]:
    place = side["logDestination"]
    what = "the flow log {} of {} traffic, to {}"
    return switch(True, what, side.step.name, side["trafficType"] or "ALL", place)


_FLOW_LOG = ("trafficType", "logDestination")

READERS = {
    types.CLUSTER: [
        Reader(
            "records", "the control plane's logs", ("enabledClusterLogTypes",), _log_types, never
        ),
        replace(
            toggle("records", "the cluster's deletion protection", "deletionProtection"),
            is_routine=never,
        ),
        members("records", "the keys of the cluster's Secrets", "encryptionConfig.provider.keyArn"),
    ],
    types.LOG_GROUP: [
        Reader("records", "the retention of {}", ("retentionInDays",), _retention, never),
        members("records", "the keys of the log group {}", "kmsKeyId"),
    ],
    types.KMS_KEY: [
        toggle("records", "the rotation of the key {}", "enableKeyRotation"),
        setting("records", "the days between rotations of the key {}", "rotationPeriodInDays"),
        setting("records", "the days that the key {} is kept once deleted", "deletionWindowInDays"),
    ],
    types.FILE_SYSTEM: [
        toggle("records", "the encryption of the file system {}", "encrypted"),
        Reader("records", "the lifecycle of {}", ("lifecyclePolicies",), _file_lifecycle),
        setting(
            "records",
            "the overwrite protection of the file system {}",
            "protection.replicationOverwrite",
        ),
    ],
    types.BACKUP_POLICY: [Reader("records", "the backups of {}", ("backupPolicy",), _backups)],
    types.BUCKET: [toggle("records", "the deletion of {} with its objects in it", "forceDestroy")],
    "aws:s3/bucketVersioning:BucketVersioning": [
        Reader("records", "the versioning of {}", ("versioningConfiguration",), _versioning)
    ],
    "aws:s3/bucketLogging:BucketLogging": [
        Reader("records", "the access logs of {}", ("targetBucket",), _bucket_logs)
    ],
    "aws:s3/bucketLifecycleConfiguration:BucketLifecycleConfiguration": [
        Reader("records", "the lifecycle of {}", ("rules",), _bucket_lifecycle)
    ],
    "aws:s3/bucketServerSideEncryptionConfiguration:BucketServerSideEncryptionConfiguration": [
        Reader("records", "the encryption of the bucket {}", ("rules",), _bucket_encryption)
    ],
    "aws:sqs/queue:Queue": [
        setting("records", "the seconds that the queue {} keeps events", "messageRetentionSeconds"),
        members("records", "the keys of the queue {}", "kmsMasterKeyId"),
    ],
    "aws:ec2/flowLog:FlowLog": [Reader("records", "the flow log {}", _FLOW_LOG, _flow_log, never)],
    "kubernetes:storage.k8s.io/v1:StorageClass": [
        setting("records", "the reclaim policy of the storage class {}", "reclaimPolicy")
    ],
}
