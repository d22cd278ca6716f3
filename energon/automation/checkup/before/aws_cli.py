"""The AWS CLI, through which Pulumi signs in to Kubernetes."""

from energon.automation.checkup.before.update import Target
from energon.automation.checkup.report import Finding, NotRun, Passed, Results
from energon.automation.steps import Step
from energon.config.foundation.access import ADMIN_POLICY, principal_identity, principal_of
from energon.direct.aws import Clients
from energon.direct.kubernetes import KubernetesError, token_arguments, token_from
from energon.masking import at, is_masked
from energon.resource_types import ACCESS_POLICY


def check_aws_cli(target: Target) -> Results:
    role = target.update.facts.setting("kubeconfig_role_arn")
    try:
        # The CLI signs the token itself, so the cluster need not exist.
        token_from("aws", token_arguments(target.region, "energon-doctor", role))
    except KubernetesError as error:
        problem = "Pulumi could not sign in to Kubernetes, because the AWS CLI gives no token."
        yield Finding(problem, error.cause, error.advice)
        return
    yield Passed("it gives a token")
    for cluster in target.clusters:
        # The lookups check that role, and the check of the endpoint tries a running cluster.
        if cluster.is_new and not role:
            yield from _check_identity(target, cluster)


def _check_identity(target: Target, cluster: Step) -> Results:
    """The CLI signs in as boto3 does when it is given none of the provider's settings."""
    sts = Clients({}, target.region, is_patient=False).client("sts")
    ours, theirs = principal_of(target.caller), principal_of(sts.get_caller_identity()["Arn"])
    grants = (each.new for each in target.update.kept(ACCESS_POLICY))
    admins = [each["principalArn"] for each in grants if each["policyArn"].endswith(ADMIN_POLICY)]
    if at(cluster.new, "accessConfig", "bootstrapClusterCreatorAdminPermissions"):
        admins.append(ours)
    if theirs == ours or principal_identity(theirs) in map(principal_identity, admins):
        return
    name, ours = cluster.new["name"], target.update.facts.hidden(ours)
    if any(map(is_masked, admins)) or target.update.facts.setting("cluster_custom_name") != name:
        yield NotRun(f"The program chooses who may sign in to {name}. The AWS CLI is {theirs}.")
        return
    yield Finding(
        f"The update would create the cluster {name}, and then be refused by its Kubernetes API.",
        f"Pulumi's AWS provider is {ours}. The AWS CLI does not read the provider's settings, so "
        f"it is {theirs}, which is not one of the cluster's admins.",
        "Set AWS_PROFILE in place of aws:profile, or set kubeconfig_role_arn to the provider's "
        "role.",
    )
