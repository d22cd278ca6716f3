"""Whether this machine reaches a running cluster's Kubernetes API, and is let in."""

from energon.automation.checkup.after.live import Live
from energon.automation.checkup.report import Finding, NotRun, Passed, Results
from energon.config.framework.problems import listed
from energon.direct.kubernetes import ADMITTED_PATH, KubernetesError


def check_endpoint(live: Live) -> Results:
    if live.view.get("status") not in ("ACTIVE", "UPDATING"):
        yield NotRun("The cluster is not running.")
        return
    try:
        live.kubernetes.get(ADMITTED_PATH)
    except KubernetesError as error:
        access, cause = live.view["resourcesVpcConfig"], error.cause
        if error.status == 0 and access["endpointPublicAccess"]:
            cause += f" Its public endpoint admits {listed(access['publicAccessCidrs'])}."
        elif error.status == 0:
            cause += f" Its endpoint is private, in {access['vpcId']}."
        problem = f"This machine cannot use the Kubernetes API of {live.name}."
        yield Finding(problem, cause, error.advice or "Run the command again.")
    else:
        yield Passed("this machine can use the Kubernetes API")
