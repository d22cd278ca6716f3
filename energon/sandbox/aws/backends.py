"""moto's in-process state, by account and region."""

from dataclasses import dataclass
from typing import Any

from moto.backends import get_backend

from energon.offline.account import partition_of

_GLOBAL_SERVICES = {"iam", "route53", "s3", "sts"}


@dataclass(frozen=True)
class Backends:
    account_id: str
    region: str

    @property
    def partition(self) -> str:
        return partition_of(self.region)[0]

    @property
    def ec2(self) -> Any:
        return self.of("ec2")

    @property
    def iam(self) -> Any:
        return self.of("iam")

    def of(self, service: Any) -> Any:
        scope = self.partition if service in _GLOBAL_SERVICES else self.region
        return get_backend(service)[self.account_id][scope]

    def arn(self, service: str, resource: str) -> str:
        return f"arn:{self.partition}:{service}:{self.region}:{self.account_id}:{resource}"

    def principal(self, arn: str) -> Any | None:
        """The account's role or user with exactly this ARN, path included."""
        name = arn.rsplit("/", 1)[-1]
        candidates = [*self.iam.roles.values(), *self.iam.users.values()]
        return next((one for one in candidates if one.name == name and one.arn == arn), None)
