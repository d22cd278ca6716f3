"""moto's in-process state, by account and region."""

from typing import Any

from moto.backends import get_backend
from moto.ec2.models.instance_types import INSTANCE_TYPES

from energon.offline.account import partition_of
from energon.policies.document import Place
from energon.sandbox.aws.errors import Require

_GLOBAL_SERVICES = {"iam", "organizations", "route53", "s3", "sts"}


class Backends(Place):
    def __init__(self, account_id: str, region: str) -> None:
        super().__init__(*partition_of(region), region, account_id)

    @property
    def ec2(self) -> Any:
        return self.of("ec2")

    @property
    def iam(self) -> Any:
        return self.of("iam")

    def of(self, service: Any) -> Any:
        scope = self.partition if service in _GLOBAL_SERVICES else self.region
        return get_backend(service)[self.account_id][scope]

    def principal(self, arn: str) -> Any | None:
        """The account's role or user with exactly this ARN, path included."""
        name = arn.rsplit("/", 1)[-1]
        candidates = [*self.iam.roles.values(), *self.iam.users.values()]
        return next((one for one in candidates if one.name == name and one.arn == arn), None)


def ssm_parameters(ssm: Any) -> dict[str, list[Any]]:
    """Each parameter's versions, by name. moto has no public way to reach them."""
    return ssm._parameters


def placement_groups(ec2: Any) -> dict[str, Any]:
    """Each placement group as EC2 describes it, by name."""
    return vars(ec2).setdefault("placement_groups", {})


def reservations(ec2: Any) -> dict[str, Any]:
    """Each capacity reservation as EC2 describes it, by ID."""
    return vars(ec2).setdefault("capacity_reservations", {})


def quotas(aws: Backends) -> dict[str, int]:
    """The quotas that a test has set, by their code or their key in IAM's account summary."""
    return vars(aws.iam).setdefault("quotas", {})


def documents_of(principal: Any) -> list[str]:
    """The inline and attached policies of a role or a user."""
    attached = (each for policy in principal.managed_policies.values() for each in policy.versions)
    return [*principal.policies.values(), *(each.document for each in attached if each.is_default)]


def template_version(ec2: Any, key: str | None, number: str, require: Require) -> tuple[Any, Any]:
    """The launch template with this ID or name, and the given version of it."""
    template: Any = next((t for t in ec2.launch_templates.values() if key in (t.id, t.name)), None)
    require(template, f"Launch template {key} does not exist.")
    known = ("$Default", "$Latest", *(str(version.number) for version in template.versions))
    require(number in known, f"Launch template {key} has no version {number}.")
    return template, template.get_version(number)


def check_instance_type(name: str, architecture: str | None, require: Require) -> None:
    facts: Any = INSTANCE_TYPES.get(name)
    require(facts, f"Instance type {name} does not exist.")
    is_match = architecture in (None, *facts["ProcessorInfo"]["SupportedArchitectures"])
    require(is_match, f"Instance type {name} cannot run an {architecture} image.")
