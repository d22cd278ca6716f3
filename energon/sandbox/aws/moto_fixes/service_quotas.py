"""Service Quotas: the values that a test has set. The sandbox enforces none of them."""

from typing import Any

from moto.core.responses import ActionResult
from moto.servicequotas.responses import ServiceQuotasResponse

from energon.sandbox.aws.backends import Backends, quotas
from energon.sandbox.aws.errors import requirement
from energon.sandbox.aws.moto_fixes.patching import operation, param

_require_known = requirement("NoSuchResourceException")


@operation(ServiceQuotasResponse)
def get_service_quota(call: Any) -> ActionResult:
    given, code = quotas(Backends(call.current_account, call.region)), param(call, "QuotaCode")
    _require_known(code in given, "The sandbox has no value for this quota.")
    return ActionResult({"Quota": {"QuotaCode": code, "Value": given[code]}})


@operation(ServiceQuotasResponse)
def get_aws_default_service_quota(call: Any) -> ActionResult:
    """moto knows the defaults of the VPC's quotas."""
    codes = param(call, "ServiceCode"), param(call, "QuotaCode")
    return ActionResult({"Quota": call.backend.get_service_quota(*codes)})
