"""Signs in to AWS, and turns a call that fails into a result instead of an error."""

import os
from collections.abc import Collection, Mapping
from typing import Any

from botocore.exceptions import ClientError

from energon.automation.checkup.report import Finding, NotRun, Results
from energon.direct.aws import SDK_ERRORS, Clients
from energon.direct.kubernetes import KubernetesError

_DENIED = ("AccessDenied", "AccessDeniedException", "UnauthorizedOperation")


def in_sandbox() -> bool:
    return "ENERGON_SANDBOX_TOOLS" in os.environ


def sign_in(
    settings: Mapping[str, Any], region: str, accounts: Collection[str]
) -> tuple[Clients, str] | Finding:
    """The clients and the caller's ARN. `accounts` are those in which the stack has a cluster."""
    try:
        aws = Clients(settings, region)
        identity = aws.briefly_in(region).client("sts").get_caller_identity()
    except SDK_ERRORS as error:
        return Finding(
            "Energon cannot sign in to AWS.",
            str(error),
            "Renew your credentials, for example with `aws sso login`, and check AWS_PROFILE. "
            "`aws sts get-caller-identity` must work in this shell.",
        )
    if accounts and identity["Account"] not in accounts:
        return Finding(
            "The credentials are for the wrong account.",
            f"The stack is in account {min(accounts)}, but you are {identity['Arn']}.",
            f"Sign in to account {min(accounts)}, for example by setting AWS_PROFILE.",
        )
    return aws, identity["Arn"]


def attempted(results: Results) -> Results:
    """The results up to the first call that fails, and then one that says why it failed."""
    try:
        yield from results
    except (*SDK_ERRORS, KubernetesError) as error:
        if isinstance(error, ClientError) and error.response["Error"]["Code"] in _DENIED:
            yield NotRun(f"Your AWS identity may not call {error.operation_name}.")
        elif isinstance(error, KubernetesError) and error.status == 403:
            yield NotRun("Your identity may not read these objects in Kubernetes.")
        else:
            fix = "Run the command again. If it fails again, check this machine's connection."
            yield Finding("The check could not finish.", str(error), fix)
