"""CloudWatch Logs: a group's class is kept."""

from typing import Any

from moto.logs.models import LogGroup
from moto.logs.responses import LogsResponse

from energon.sandbox.aws.mends.patching import Mend, around


@around(LogsResponse, "create_log_group")
def _keep_class(original: Mend, call: Any) -> object:
    result = original(call)
    group = call.logs_backend.groups[call._get_param("logGroupName")]
    group.log_group_class = call._get_param("logGroupClass", "STANDARD")
    return result


@around(LogGroup, "to_describe_dict")
def _report_class(original: Mend, group: Any) -> dict[str, Any]:
    return original(group) | {"logGroupClass": getattr(group, "log_group_class", "STANDARD")}
