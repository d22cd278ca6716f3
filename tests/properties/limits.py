"""What AWS and Kubernetes demand of the names and tags in a plan."""

import re
from collections import Counter

_EKS = r"[A-Za-z0-9][\w-]"
_IAM = r"[\w+=,.@-]"
_EC2 = r"[\w .:/()#,@\[\]+=&;{}!$*-]"
_DNS = r"[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?"
_TAG = r"[\w .:/=+@-]"

# By type: the input that names it, and the form. The provider adds 26 characters to a prefix.
NAMES = {
    "aws:eks/cluster:Cluster": ("name", _EKS + "{0,99}"),
    "aws:eks/nodeGroup:NodeGroup": ("nodeGroupNamePrefix", _EKS + "{0,36}"),
    "aws:eks/fargateProfile:FargateProfile": ("fargateProfileName", _EKS + "{0,62}"),
    "aws:eks/addon:Addon": ("addonName", _EKS + "{0,99}"),
    "aws:iam/role:Role": ("name", _IAM + "{1,64}"),
    "aws:iam/instanceProfile:InstanceProfile": ("name", _IAM + "{1,128}"),
    "aws:sqs/queue:Queue": ("name", r"[\w-]{1,80}"),
    "aws:cloudwatch/eventRule:EventRule": ("name", r"[\w.-]{1,64}"),
    "aws:cloudwatch/logGroup:LogGroup": ("name", r"[\w./#-]{1,512}"),
    "aws:s3/bucket:Bucket": (
        "bucket",
        r"(?!xn--|sthree-|amzn-s3-demo-)[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]",
    ),
    "aws:kms/alias:Alias": ("name", r"alias/(?!aws/)[\w/-]{1,250}"),
    "aws:ec2/securityGroup:SecurityGroup": ("name", rf"(?!sg-){_EC2}{{1,255}}"),
    "aws:ec2/launchTemplate:LaunchTemplate": ("name", r"[\w()./-]{3,128}"),
    "aws:ec2/keyPair:KeyPair": ("keyName", r"[ -~]{1,255}"),
    "aws:autoscaling/group:Group": ("namePrefix", r"[!-9;-~]{1,229}"),
    "kubernetes:helm.sh/v3:Release": ("name", r"[a-z0-9]([a-z0-9-]{0,51}[a-z0-9])?"),
}


def _name_of(resource):
    """The physical name, its form, and whether it must be the only one of its kind."""
    if resource.type in NAMES:
        key, form = NAMES[resource.type]
        return resource.inputs[key], form, not key.endswith("Prefix")
    if resource.type.startswith("kubernetes:"):
        return resource.inputs["metadata"]["name"], _DNS, True
    return None


def name_faults(plan):
    uses = Counter()
    for resource in plan.resources:
        if found := _name_of(resource):
            name, form, is_whole = found
            if not re.fullmatch(form, name, re.ASCII):
                yield f"{resource.type} cannot be named {name}"
            ignores_case = resource.type.startswith(("aws:iam/", "aws:ec2/securityGroup"))
            uses[resource.type, name.lower() if ignores_case else name] += is_whole
    yield from (f"two of {kind} are named {name}" for (kind, name), n in uses.items() if n > 1)


def _tag_sets(plan):
    """Each tagged thing, with its pairs. Some get theirs one resource at a time."""
    one_by_one = {}
    for resource in plan.resources:
        inputs = resource.inputs
        if resource.type == "aws:ec2/tag:Tag":
            one_by_one.setdefault(inputs["resourceId"], []).append(inputs)
        elif resource.type == "aws:autoscaling/tag:Tag":
            one_by_one.setdefault(inputs["autoscalingGroupName"], []).append(inputs["tag"])
        for holder in (inputs, inputs.get("spec", {}), *inputs.get("tagSpecifications", [])):
            tags = holder.get("tags", {}) if isinstance(holder, dict) else {}
            if isinstance(tags, list):
                one_by_one[resource.urn] = tags
            else:
                yield resource.urn, list(tags.items())
    for owner, tags in one_by_one.items():
        yield owner, [(tag["key"], tag["value"]) for tag in tags]


def tag_faults(plan):
    for owner, tags in _tag_sets(plan):
        if len(tags) > 50:
            yield f"{owner} has {len(tags)} tags"
        # IAM does not tell a role's tag keys apart by case.
        keys = {key.lower() if "aws:iam/role:Role::" in owner else key for key, _ in tags}
        if len(keys) < len(tags):
            yield f"{owner} has a tag twice"
        for key, value in tags:
            if not re.fullmatch(rf"(?!(?i:aws):){_TAG}{{1,128}}", key) or len(value) > 256:
                yield f"{owner} cannot have the tag {key}={value}"
