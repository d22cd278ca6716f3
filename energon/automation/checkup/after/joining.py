"""Whether the cluster would let an instance's role join as a node."""

from dataclasses import dataclass

from energon.automation.checkup.after.health import RESTORE
from energon.automation.checkup.after.live import Json, Live
from energon.automation.checkup.report import Finding, Results
from energon.direct.aws import tolerating
from energon.masking import at

_AWS_AUTH = "/api/v1/namespaces/kube-system/configmaps/aws-auth"


@dataclass(frozen=True)
class Stranded:
    """An instance that is running, but is no Node."""

    live: Live
    instance: Json
    problem: str

    def because(self, cause: str, fix: str) -> Finding:
        return Finding(self.problem, cause, fix)


def causes_in_access(stranded: Stranded) -> Results:
    live, instance = stranded.live, stranded.instance
    if instance.get("Operator", {}).get("Managed"):
        return  # Auto Mode's instances get their role from EKS.
    if not (role := _role_of(live, instance)):
        yield stranded.because("It has no IAM role, so it cannot sign in to the cluster.", RESTORE)
        return
    mode, kind = live.view["accessConfig"]["authenticationMode"], None
    if mode != "CONFIG_MAP":
        describe = live.aws.client("eks").describe_access_entry
        with tolerating("ResourceNotFoundException"):
            kind = describe(clusterName=live.name, principalArn=role)["accessEntry"]["type"]
    wanted = "EC2_WINDOWS" if instance.get("Platform") else "EC2_LINUX"
    create = (
        f"`aws eks create-access-entry --region {live.cluster.region} --cluster-name {live.name} "
        f"--principal-arn {role} --type {wanted}`"
    )
    if kind and kind != wanted:
        cause = f"The access entry of its role, {role}, has the type {kind} and not {wanted}."
        yield stranded.because(cause, f"Delete that entry, and run {create}.")
    elif not kind and (mode == "API" or not _is_in_aws_auth(live, role)):
        if mode == "CONFIG_MAP":
            fix = "Add the role, without its path, to mapRoles in kube-system/aws-auth."
            yield stranded.because(f"The aws-auth ConfigMap does not list its role, {role}.", fix)
        else:
            fix = f"Run `pulumi up --refresh`. For a managed group, run {create}."
            yield stranded.because(f"Its role, {role}, has no access entry.", fix)


def _role_of(live: Live, instance: Json) -> str | None:
    if arn := instance.get("IamInstanceProfile", {}).get("Arn"):
        with tolerating("NoSuchEntity"):
            name = arn.rpartition("/")[2]
            profile = live.aws.client("iam").get_instance_profile(InstanceProfileName=name)
            return next((role["Arn"] for role in profile["InstanceProfile"]["Roles"]), None)
    return None


def _is_in_aws_auth(live: Live, role: str) -> bool:
    without_path = f"{role.partition(':role/')[0]}:role/{role.rpartition('/')[2]}"
    return without_path in (at(live.kubernetes.get(_AWS_AUTH), "data", "mapRoles") or "")
