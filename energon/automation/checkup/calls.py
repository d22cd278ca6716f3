"""The calls that the checks share, and what a check says when one of its calls fails."""

import os
import traceback
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from botocore.exceptions import ClientError
from botocore.exceptions import ConnectionError as NoConnection

from energon.automation.checkup.report import Finding, NotRun, Results
from energon.automation.checkup.stack import StackFacts
from energon.direct.aws import SDK_ERRORS, Clients
from energon.direct.kubernetes import KubernetesError

ALIVE = {"Name": "instance-state-name", "Values": ["pending", "running"]}
_DENIED = ("AccessDenied", "AccessDeniedException", "UnauthorizedOperation")


def in_sandbox() -> bool:
    return "ENERGON_SANDBOX_TOOLS" in os.environ


def sign_in(
    facts: StackFacts, settings: Mapping[str, Any], region: str, accounts: Collection[str]
) -> tuple[Clients, str] | Finding:
    """The clients and the caller's ARN. `accounts` are those in which the stack has a cluster."""
    try:
        # In a closed network, a service that drops every packet must not hold up the report.
        aws = Clients(settings, region, is_patient=False)
        identity = aws.client("sts").get_caller_identity()
    except SDK_ERRORS as error:
        return Finding(
            "Energon cannot sign in to AWS.",
            facts.quoted(error),
            "Renew your credentials, for example with `aws sso login`, and check AWS_PROFILE. "
            "`aws sts get-caller-identity` must work in this shell.",
        )
    if accounts and identity["Account"] not in accounts:
        return Finding(
            "The credentials are for the wrong account.",
            f"The stack is in account {min(accounts)}, but they are for {identity['Account']}.",
            f"Sign in to account {min(accounts)}, for example by setting AWS_PROFILE.",
        )
    return aws, identity["Arn"]


def attempted(results: Results) -> Results:
    """The results up to the first call that fails, and then one that says why it failed."""
    try:
        yield from results
    except NoConnection as error:
        # A closed network reaches only some services, and not every service has a FIPS endpoint.
        yield NotRun(f"This machine cannot reach one of AWS's services. {error}")
    except (*SDK_ERRORS, KubernetesError) as error:
        if isinstance(error, ClientError) and error.response["Error"]["Code"] in _DENIED:
            yield NotRun(f"Your AWS identity may not call {error.operation_name}.")
        elif isinstance(error, KubernetesError) and error.status == 403:
            yield NotRun("Your identity may not read these objects in Kubernetes.")
        else:
            fix = "Run the command again. If it fails again, check this machine's connection."
            yield Finding("The check could not finish.", str(error), fix)
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        # The error's own text may quote a secret.
        frames = traceback.extract_tb(error.__traceback__)
        *_, last = (each for each in frames if Path(__file__).parent in Path(each.filename).parents)
        place = f"{type(error).__name__} in {Path(last.filename).name}, line {last.lineno}"
        cause = f"Energon did not understand an answer ({place})."
        yield Finding("The check could not finish.", cause, "Report this as a bug in Energon.")


def instances(aws: Clients, *filters: Mapping[str, Any]) -> list[Any]:
    path, pages = "Reservations[].Instances[]", {"PageSize": 1000}
    return aws.listed("ec2", "describe_instances", path, Filters=filters, PaginationConfig=pages)
