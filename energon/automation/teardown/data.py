"""Decides which of a cluster's data a teardown keeps, and which KMS keys that data needs."""

from collections.abc import Iterator, Sequence

from energon.automation.irreplaceable import KEY_TYPES
from energon.automation.resources import Resource
from energon.automation.teardown.account import Account
from energon.automation.teardown.report import Leftover
from energon.automation.teardown.stages import settings_of, users_keys
from energon.direct import contents
from energon.direct.aws import tolerating
from energon.resource_types import BUCKET, FILE_SYSTEM, KMS_KEY

_LOGGING = "aws:s3/bucketLogging:BucketLogging"
_RETAINED = "has retain_on_delete set"


def settle_data(account: Account, resources: Sequence[Resource]) -> tuple[list[Leftover], set[str]]:
    """Deletes the empty buckets. Returns the data to keep, and the URNs to drop from the state.

    Those URNs are the kept resources and the deleted buckets. Pulumi deletes everything else.
    """
    cluster = account.cluster
    kept: list[Leftover] = []
    settled: set[str] = set()
    users: dict[str, str] = {}
    keys = [*cluster.of_type(KMS_KEY), *users_keys(resources)]

    def keep(kind: str, id_: str, reason: str, *key_arns: str | None) -> None:
        kept.append(Leftover(kind, id_, cluster.region, reason))
        for arn in filter(None, key_arns):
            users.setdefault(arn, f"{kind} {id_}")

    def settle(store: Resource) -> None:
        settled.update(each.urn for each in (store, *settings_of(store, resources)))

    for kind, id_, key_arn in _disks(account, keys):
        keep(kind, id_, "holds a workload's data", key_arn)

    for file_system in cluster.of_type(FILE_SYSTEM):
        if reason := _why_keep_file_system(account, file_system):
            keep("file system", file_system.id, reason, file_system.outputs.get("kmsKeyId"))
            settle(file_system)

    logs_to = {r.outputs["bucket"]: r.outputs["targetBucket"] for r in cluster.of_type(_LOGGING)}
    needed: dict[str | None, str] = {}
    for bucket in sorted(cluster.of_type(BUCKET), key=lambda each: each.id not in logs_to):
        if reason := needed.get(bucket.id) or _delete_if_empty(account, bucket):
            keep("bucket", bucket.id, reason, *_keys_of(bucket, resources))
            needed[logs_to.get(bucket.id)] = f"receives the access logs of {bucket.id}"
        settle(bucket)

    for key in keys:
        if user := users.get(key.outputs.get("arn", key.id)):
            aliases = [alias.id for alias in settings_of(key, resources)]
            name = f"{key.id} ({', '.join(aliases)})" if aliases else key.id
            kept.append(Leftover("KMS key", name, cluster.region, f"decrypts {user}"))
            settle(key)
    return kept, settled


def _keys_of(bucket: Resource, resources: Sequence[Resource]) -> list[str]:
    """Uses the bucket's dependencies, since `pulumi destroy` may have removed its settings."""
    return [r.outputs["arn"] for r in resources if r.type in KEY_TYPES and r.urn in bucket.needs]


def _delete_if_empty(account: Account, bucket: Resource) -> str | None:
    """Returns the reason why the bucket is kept, or None once the bucket is deleted.

    Pulumi would remove the bucket's settings first, and a log could arrive meanwhile. S3 either
    deletes a bucket with all its settings in one step, or refuses.
    """
    if bucket.entry.get("retainOnDelete"):
        return _RETAINED
    s3, owner = account.client("s3"), account.cluster.account_id
    with tolerating("BucketNotEmpty"):
        with tolerating("NoSuchBucket"):
            s3.delete_bucket(Bucket=bucket.id, ExpectedBucketOwner=owner)
        return None
    return "holds objects or old versions"


def _why_keep_file_system(account: Account, file_system: Resource) -> str | None:
    if file_system.entry.get("retainOnDelete"):
        return _RETAINED
    return contents.of_file_system(account, file_system.id)


def _disks(account: Account, keys: Sequence[Resource]) -> Iterator[tuple[str, str, str | None]]:
    """Volumes and snapshots with the cluster's tags, and any others that need one of the keys."""
    cluster = account.cluster
    arns = {key.outputs["arn"] for key in keys if "arn" in key.outputs}
    for kind, id_, disk in contents.disks(account):
        if cluster.owns(disk.get("Tags")) or disk.get("KmsKeyId") in arns:
            yield kind, id_, disk.get("KmsKeyId")
