"""The names of the resources that a check must know before a part declares them."""

from energon.config.foundation.general import GeneralConfig
from energon.config.foundation.naming import physical_name
from energon.policies.document import Place


def own_name(config: GeneralConfig, place: Place, purpose: str, limit: int = 64) -> str:
    return physical_name(place.account_id, place.region, config.cluster_custom_name, purpose, limit)


def own_role_arn(config: GeneralConfig, place: Place, purpose: str, name: str | None = None) -> str:
    """`name` is the name that the user chose for the role, if any."""
    return place.arn("iam", f"role{config.iam_role_path}{name or own_name(config, place, purpose)}")


def queue_name(config: GeneralConfig, place: Place, purpose: str) -> str:
    return own_name(config, place, purpose, 80)


def launch_template_name(config: GeneralConfig, place: Place, purpose: str) -> str:
    return own_name(config, place, purpose, 128)
