"""EKS's own health issues: of the cluster, its groups, add-ons, profiles and capabilities."""

from typing import NamedTuple

from botocore import xform_name

from energon.automation.checkup.after.live import Json, Live
from energon.automation.checkup.calls import attempted
from energon.automation.checkup.report import Finding, NotRun, Passed, Results
from energon.config.framework.problems import listed
from energon.direct.aws import tolerating
from energon.resource_types import ADDON, CAPABILITY, CLUSTER, FARGATE_PROFILE, NODE_GROUP


class _Kind(NamedTuple):
    title: str
    type: str
    member: str
    """Its name in EKS's answers, from which the names of its operations and arguments follow."""
    listing: str
    names: str


_KINDS = [
    _Kind("node group", NODE_GROUP, "nodegroup", "list_nodegroups", "nodegroups"),
    _Kind("add-on", ADDON, "addon", "list_addons", "addons"),
    _Kind(
        "Fargate profile",
        FARGATE_PROFILE,
        "fargateProfile",
        "list_fargate_profiles",
        "fargateProfileNames",
    ),
    _Kind(
        "capability", CAPABILITY, "capability", "list_capabilities", "capabilities[].capabilityName"
    ),
]
RESTORE = "Run `energon drift STACK` to see what was changed by hand, then `pulumi up --refresh`."
ENABLE_KEY = "Run `aws kms enable-key` for the key, after `cancel-key-deletion` if it needs that."
_REPLACE_GROUP = "EKS cannot mend this in place. Add a new group, and then remove this one."
_ASK_AWS = "Run the command again in a few minutes. If the issue stays, ask AWS Support."
# For each fix, the codes of the issues that it mends.
_CODES = {
    RESTORE: "ResourceNotFound IamRoleNotFound IamNodeRoleNotFound Ec2SecurityGroupNotFound",
    _REPLACE_GROUP: "AutoScalingGroupNotFound IamInstanceProfileNotFound Ec2LaunchTemplateNotFound "
    "SourceEc2LaunchTemplateNotFound",
    _ASK_AWS: "InternalFailure Other Unknown IamThrottling AutoScalingGroupRateLimitExceeded "
    "Ec2ServiceNotSubscribed AutoScalingGroupOptInRequired VpcNotFound KmsGrantRevoked "
    "KmsKeyNotFound Ec2LaunchTemplateDeletionFailure",
    f"{ENABLE_KEY} Without it, the cluster is lost.": "KmsKeyDisabled KmsKeyMarkedForDeletion",
    "Undo the edit that was made by hand to the group's Auto Scaling group.": (
        "AutoScalingGroupInvalidConfiguration Ec2LaunchTemplateVersionMismatch"
    ),
    "Wait for the Auto Scaling group's instance refresh, or cancel it.": (
        "AutoScalingGroupInstanceRefreshActive"
    ),
    "Give other subnets in subnet_ids, or change the subnet as the message says.": (
        "Ec2SubnetNotFound Ec2SubnetInvalidConfiguration Ec2SubnetMissingIpv6Assignment "
        "Ec2SubnetListTooLong InsufficientFreeAddresses"
    ),
    "Delete what you no longer use, or raise that quota in Service Quotas.": (
        "ResourceLimitExceeded IamLimitExceeded InstanceLimitExceeded LimitExceeded "
        "Ec2LaunchTemplateMaxLimitExceeded Ec2LaunchTemplateVersionMaxLimitExceeded"
    ),
    "Correct that setting of the group, and run the update again.": (
        "AmiIdNotFound Ec2InstanceTypeDoesNotExist Ec2LaunchTemplateInvalidConfiguration "
        "KubernetesLabelInvalid"
    ),
    "The checks `launches` and `nodes` give the likely cause while the instances exist. Mend it, "
    "and run the update again.": "NodeCreationFailure AsgInstanceLaunchFailures",
    "Run `kubectl get pdb -A`, and loosen the budget that allows no eviction.": (
        "PodEvictionFailure NodeTerminationFailure"
    ),
    "Remove the rules and interfaces that still use the security group.": (
        "Ec2SecurityGroupDeletionFailure"
    ),
    "Restore the access entry, RBAC binding or IAM policy that the message names.": (
        "AccessDenied AddonPermissionFailure"
    ),
    "Check that the cluster's security groups and network ACLs let nodes use port 443.": (
        "ClusterUnreachable"
    ),
    "Activate this region's STS endpoint in the account's IAM settings.": (
        "StsRegionalEndpointDisabled"
    ),
    "Raise eks_version, one minor version in each update.": "UnsupportedVersion",
    "The check `pods` says why the add-on's pods do not run. Add nodes if there are none.": (
        "InsufficientNumberOfReplicas"
    ),
    "Undo the edit to the objects that the message names, or make it in configuration_values.": (
        "ConfigurationConflict UnsupportedAddonModification K8sResourceNotFound"
    ),
    "Exempt the add-on from the admission webhook or policy that the message names.": (
        "AdmissionRequestDenied"
    ),
    "Subscribe to the add-on in AWS Marketplace.": "AddonSubscriptionNeeded",
    "Give the profile a role that has no access entry of another type.": (
        "PodExecutionRoleAlreadyInUse"
    ),
}
FIXES = {code: fix for fix, codes in _CODES.items() for code in codes.split()}


def check_health(live: Live) -> Results:
    if live.view:
        yield from _judge(live, f"cluster {live.name}", live.view) or [Passed("the cluster")]
        for kind in _KINDS:
            yield from attempted(_of_kind(live, kind))
    elif live.cluster.of_type(CLUSTER):
        yield _missing(f"cluster {live.name}")
    else:
        yield NotRun("The stack has no cluster yet.")


def _of_kind(live: Live, kind: _Kind) -> Results:
    output = "nodeGroupName" if kind.type == NODE_GROUP else f"{kind.member}Name"
    declared = {each.outputs.get(output) or "" for each in live.cluster.of_type(kind.type)}
    # Some regions lack Fargate or capabilities, and refuse even to list them.
    if kind.type in (FARGATE_PROFILE, CAPABILITY) and not declared:
        return
    names = live.aws.listed("eks", kind.listing, kind.names, clusterName=live.name)
    yield from (_missing(f"{kind.title} {name}") for name in sorted(declared - {"", *names}))
    describe, sound = getattr(live.aws.client("eks"), f"describe_{xform_name(kind.member)}"), 0
    for name in names:
        with tolerating("ResourceNotFoundException"):
            view = describe(clusterName=live.name, **{f"{kind.member}Name": name})[kind.member]
            results = _judge(live, f"{kind.title} {name}", view)
            sound += not results
            yield from results
    if sound:
        yield Passed(f"{sound} {kind.title}" + "s" * (sound > 1))


def _judge(live: Live, title: str, view: Json) -> list[Finding | NotRun]:
    status, results = view["status"], list[Finding | NotRun]()
    for issue in view.get("health", {}).get("issues", []):
        cause = live.quoted(issue.get("message"))
        if ids := dict(issue).get("resourceIds"):  # A capability's issue has none.
            cause += f" It concerns {listed(ids, 5)}."
        problem = f"EKS reports {issue['code']} for the {title}."
        results.append(Finding(problem, cause, FIXES.get(issue["code"], _ASK_AWS)))
    if not results and status.endswith(("FAILED", "DEGRADED")):
        fix = "Run `pulumi up --refresh`. If the status stays, ask AWS Support."
        results.append(Finding(f"The {title} is {status}.", "EKS gives no reason.", fix))
    elif not results and status != "ACTIVE":
        results.append(NotRun(f"The {title} is {status}.", is_too_early=True))
    return results


def _missing(title: str) -> Finding:
    return Finding(f"The {title} is gone.", "The stack has it, but EKS does not.", RESTORE)
