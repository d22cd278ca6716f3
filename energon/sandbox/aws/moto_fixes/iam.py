"""IAM: an OIDC provider's audiences, an instance profile's tags, and the account's quotas."""

from typing import Any

from moto.core.responses import ActionResult, EmptyResult
from moto.iam.responses import IamResponse

from energon.sandbox.aws.backends import Backends, quotas
from energon.sandbox.aws.errors import requirement
from energon.sandbox.aws.moto_fixes import simulator  # noqa: F401 (applied on import)
from energon.sandbox.aws.moto_fixes.patching import operation, param

_MOST_AUDIENCES = 100
_require_room = requirement("LimitExceeded", 409)


@operation(IamResponse)
def add_client_id_to_open_id_connect_provider(call: Any) -> EmptyResult:
    provider, others = _provider_and_other_audiences(call)
    _require_room(len(others) < _MOST_AUDIENCES, f"The limit is {_MOST_AUDIENCES} audiences.")
    provider.client_id_list = [*others, param(call, "ClientID")]
    return EmptyResult()


@operation(IamResponse)
def remove_client_id_from_open_id_connect_provider(call: Any) -> EmptyResult:
    provider, others = _provider_and_other_audiences(call)
    provider.client_id_list = others
    return EmptyResult()


@operation(IamResponse)
def list_instance_profile_tags(call: Any) -> ActionResult:
    profile = call.backend.get_instance_profile(param(call, "InstanceProfileName"))
    return ActionResult({"Tags": profile.tags, "IsTruncated": False})


@operation(IamResponse)
def get_account_summary(call: Any) -> ActionResult:
    summary = call.backend.get_account_summary().summary_map
    given = quotas(Backends(call.current_account, call.region))
    return ActionResult({"SummaryMap": {key: given.get(key, summary[key]) for key in summary}})


def _provider_and_other_audiences(call: Any) -> tuple[Any, list[str]]:
    provider = call.backend.get_open_id_connect_provider(param(call, "OpenIDConnectProviderArn"))
    return provider, [each for each in provider.client_id_list if each != param(call, "ClientID")]
