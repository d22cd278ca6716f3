"""The health issues that follow from a change to something that a cluster or a group uses."""

from energon.sandbox.aws.eks import footprint
from energon.sandbox.aws.eks.state import Eks, Json
from energon.sandbox.aws.keys import find_key

_BY_KEY_STATE = {"Disabled": "KmsKeyDisabled", "PendingDeletion": "KmsKeyMarkedForDeletion"}


def of_cluster(eks: Eks, view: Json) -> Json:
    issues = {}
    for each in view.get("encryptionConfig", []):
        key = find_key(eks.aws, arn := each["provider"]["keyArn"])
        if key and (code := _BY_KEY_STATE.get(key.key_state)):
            issues[code] = f"The cluster's KMS key is {key.key_state}.", arn
    return _with(view, issues)


def of_nodegroup(eks: Eks, view: Json) -> Json:
    issues = {}
    if not footprint.scaling_group(eks, view):
        name = view["resources"]["autoScalingGroups"][0]["name"]
        issues["AutoScalingGroupNotFound"] = "The group's Auto Scaling group was not found.", name
    if not eks.aws.principal(view["nodeRole"]):
        issues["IamNodeRoleNotFound"] = "The group's role was not found.", view["nodeRole"]
    return _with(view, issues)


def _with(view: Json, issues: dict[str, tuple[str, str]]) -> Json:
    """The description with these issues, each a message and the resource that it concerns."""
    if view["status"] != "ACTIVE":
        return view
    found = [
        {"code": c, "message": text, "resourceIds": [id_]} for c, (text, id_) in issues.items()
    ]
    return view | {"health": {"issues": [*view["health"]["issues"], *found]}}
