"""CloudWatch Logs: a group's class and key, and the check of that key's policy."""

from typing import Any

from moto.logs.models import LogGroup
from moto.logs.responses import LogsResponse

from energon.sandbox.aws.backends import Backends
from energon.sandbox.aws.errors import requirement
from energon.sandbox.aws.keys import usable_key
from energon.sandbox.aws.moto_fixes.patching import Method, around, operation, param
from energon.sandbox.aws.policies import allowing, covers, trusts

_require = requirement("AccessDeniedException")


@around(LogsResponse, "create_log_group")
def _keep_class(original: Method, call: Any) -> object:
    result = original(call)
    group = call.logs_backend.groups[param(call, "logGroupName")]
    group.log_group_class = param(call, "logGroupClass", "STANDARD")
    return result


@around(LogGroup, "to_describe_dict")
def _report_class(original: Method, group: Any) -> dict[str, Any]:
    return original(group) | {"logGroupClass": getattr(group, "log_group_class", "STANDARD")}


@operation(LogsResponse)
def associate_kms_key(call: Any) -> str:
    group = call.logs_backend.groups[param(call, "logGroupName")]
    group.kms_key_id = param(call, "kmsKeyId")
    return "{}"


@operation(LogsResponse)
def disassociate_kms_key(call: Any) -> str:
    call.logs_backend.groups[param(call, "logGroupName")].kms_key_id = None
    return "{}"


@around(LogsResponse, "create_log_group", "associate_kms_key")
def _check_key(original: Method, call: Any) -> object:
    if arn := param(call, "kmsKeyId"):
        key = usable_key(Backends(call.current_account, call.region), arn, _require)
        statements = [
            each for each in allowing([key.policy]) if trusts(each, f"logs.{call.region}")
        ]
        message = f"The policy of {arn} does not let CloudWatch Logs use the key."
        _require(covers(statements, "kms:GenerateDataKey"), message)
    return original(call)
