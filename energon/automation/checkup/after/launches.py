"""Instances that EC2 did not start, or ended while they started."""

from energon.automation.checkup.after.health import ENABLE_KEY
from energon.automation.checkup.after.live import Json, Live, tags_of
from energon.automation.checkup.calls import instances
from energon.automation.checkup.report import Finding, Passed, Results
from energon.config.foundation.tags import POOL_TAG
from energon.direct.aws import tolerating
from energon.masking import at
from energon.resource_types import LAUNCH_TEMPLATE, NODE_CLASS

# EC2 gives either code when it cannot use the key of an instance's disk.
_KEY_FAILURES = ("Client.InvalidKMSKey.InvalidState", "Client.InternalError")
_FINISHED = ("Successful", "Failed", "Cancelled")
_FIXES = {
    "LimitExceeded": "Raise that quota in Service Quotas, or make the group smaller.",
    "vCPU": "Raise the quota on vCPUs in Service Quotas, or make the group smaller.",
    "capacity": "List more instance types for the group, or give it subnets in more zones.",
}
_OTHER_FIX = "Restore what the message names. `energon drift STACK` shows edits made by hand."


def check_launches(live: Live) -> Results:
    findings = [*_of_groups(live), *_of_pools(live)]
    yield from findings or [Passed("no instance failed to start")]


def _of_groups(live: Live) -> Results:
    groups = live.aws.listed(
        "autoscaling",
        "describe_auto_scaling_groups",
        "AutoScalingGroups",
        Filters=[live.member_filter],
    )
    for group in groups:
        name, wanted = group["AutoScalingGroupName"], group["DesiredCapacity"]
        serving = (each for each in group["Instances"] if each["LifecycleState"] == "InService")
        if (size := sum(int(each.get("WeightedCapacity", 1)) for each in serving)) >= wanted:
            continue
        describe = live.aws.client("autoscaling").describe_scaling_activities
        newest_first = describe(AutoScalingGroupName=name, MaxRecords=20)["Activities"]
        last = next((a for a in newest_first if a["StatusCode"] in _FINISHED), None)
        if last and last["StatusCode"] != "Successful":
            problem = f"The Auto Scaling group {name} has {size} of its {wanted} instances."
            yield _explained(live, problem, last.get("StatusMessage", ""))


def _of_pools(live: Live) -> Results:
    """EC2 lists an instance for an hour after its end, so only a pool's newest one counts."""
    found = instances(live.aws, live.member_filter, {"Name": "tag-key", "Values": [POOL_TAG]})
    oldest_first = sorted(found, key=lambda each: each["LaunchTime"])
    for pool, newest in {tags_of(each).get(POOL_TAG): each for each in oldest_first}.items():
        reason: Json = newest.get("StateReason", {})
        if pool and reason.get("Code") in _KEY_FAILURES:
            problem = f"EC2 ended {newest['InstanceId']} of the pool {pool} while it started."
            yield _explained(live, problem, reason["Message"])


def _explained(live: Live, problem: str, message: str) -> Finding:
    cause = live.quoted(message)
    if not ("KMS" in message or any(code in message for code in _KEY_FAILURES)):
        fixes = (fix for words, fix in _FIXES.items() if words in message)
        return Finding(problem, cause, next(fixes, _OTHER_FIX))
    for key in _disk_keys(live):
        with tolerating("AccessDeniedException"):
            state = live.aws.client("kms").describe_key(KeyId=key)["KeyMetadata"]["KeyState"]
            if state != "Enabled":
                return Finding(problem, f"The key of the disks, {key}, is {state}.", ENABLE_KEY)
    return Finding(
        problem,
        f"{cause} EC2 says this when it may not use the key of the disk or of the image.",
        "Run `pulumi up --refresh` to restore the key's policy and grants. If the image is "
        "encrypted with another key, set ami_kms_key_arn, and ask the key's owner to share it.",
    )


def _disk_keys(live: Live) -> list[str]:
    templates = [each.inputs for each in live.cluster.of_type(LAUNCH_TEMPLATE)]
    templates += [each.inputs["spec"] for each in live.cluster.of_type(NODE_CLASS)]
    disks = (disk for each in templates for disk in each.get("blockDeviceMappings") or [])
    keys = {at(disk, "ebs", "kmsKeyId") or at(disk, "ebs", "kmsKeyID") for disk in disks}
    return sorted(filter(None, keys))
