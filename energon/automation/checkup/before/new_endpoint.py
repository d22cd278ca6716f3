"""Whether this machine will reach an endpoint that the update creates, or whose access it edits."""

from ipaddress import ip_address, ip_network

from energon.automation.checkup.before.update import Target
from energon.automation.checkup.before.web import NoAnswer, NotAsked, fetch
from energon.automation.checkup.report import Finding, NotRun, Passed, Result, Results
from energon.automation.steps import Step
from energon.config.framework.problems import listed
from energon.masking import Hidden, at, known
from energon.resource_types import VPC

ADDRESS_SERVICE = "https://checkip.amazonaws.com"
_ACCESS = ("endpointPublicAccess", "endpointPrivateAccess", "publicAccessCidrs")


def check_new_endpoint(target: Target) -> Results:
    for cluster in target.clusters:
        if cluster.is_new or cluster.touches(*(f"vpcConfig.{each}" for each in _ACCESS)):
            try:
                yield _check(cluster, is_vpc_new=bool(target.creates(VPC)))
            except Hidden:
                yield NotRun("The endpoint's settings are not known yet.")
            except (NoAnswer, NotAsked, ValueError) as reason:
                yield NotRun(f"{ADDRESS_SERVICE} did not give this machine's address: {reason}.")


def _check(cluster: Step, is_vpc_new: bool) -> Result:
    is_public, is_private, ranges = (known(at(cluster.new, "vpcConfig", key)) for key in _ACCESS)
    cause, address = "The endpoint will be private", None
    if is_public:
        networks = [ip_network(known(each)) for each in ranges or ["0.0.0.0/0"]]
        if any(each.prefixlen == 0 for each in networks):
            return Passed("it will admit every address")
        address = ip_address(fetch(ADDRESS_SERVICE).body.decode("ascii", "replace").strip())
        if any(address in each for each in networks):
            return Passed(f"it will admit this machine's address, {address}")
        cause = f"The public endpoint will admit only {listed(ranges)}, and this is {address}"
    if is_private and not is_vpc_new:
        return NotRun(f"{cause}. Only the update can show whether this machine reaches the VPC.")
    fix = f"Add {address}/32 to endpoint_public_access_cidrs."
    if not is_public:
        cause += ", inside a VPC that does not exist yet"
        fix = (
            "Turn on endpoint_public_access, and add your address to endpoint_public_access_cidrs."
        )
    problem = f"This machine would not reach the Kubernetes API of {cluster.new['name']}."
    return Finding(problem, f"{cause}.", fix)
