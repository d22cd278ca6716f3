"""Clients for a cluster's AWS account, with the credentials of the cluster's AWS provider."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from energon.automation.clusters import Cluster
from energon.automation.errors import AutomationError
from energon.direct.aws import SDK_ERRORS, Clients, tolerating


class Account(Clients):
    """Raises unless the credentials are for the account in the cluster's ARN."""

    def __init__(self, cluster: Cluster) -> None:
        super().__init__(cluster.provider.inputs, cluster.region)
        self.cluster = cluster
        check_account(self, [cluster.account_id], f"Cluster {cluster.name}")

    def live_cluster(self) -> Mapping[str, Any] | None:
        """Describes the cluster. Returns None only if EKS says that the cluster does not exist."""
        with tolerating("ResourceNotFoundException"):
            return self.client("eks").describe_cluster(name=self.cluster.name)["cluster"]
        return None


def check_account(aws: Clients, expected: Collection[str], subject: str) -> None:
    actual = aws.account_id()
    if expected and actual not in expected:
        raise AutomationError(
            f"{subject} is in account {min(expected)}, but the credentials are for "
            f"account {actual}. Nothing was changed."
        )


@contextmanager
def explained_aws() -> Iterator[None]:
    try:
        yield
    except SDK_ERRORS as error:
        raise AutomationError(f"A call to AWS failed: {error}") from None
