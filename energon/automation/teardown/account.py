"""boto3 clients that act where a cluster's AWS provider does."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import boto3
import botocore.session
from botocore.config import Config
from botocore.credentials import AssumeRoleCredentialFetcher, DeferredRefreshableCredentials
from botocore.exceptions import BotoCoreError, ClientError

from energon.automation.errors import AutomationError
from energon.automation.teardown.clusters import Cluster

_RETRIES = Config(retries={"mode": "standard", "max_attempts": 10})


class Account:
    """Raises unless the credentials are for the account in the cluster's ARN."""

    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self._session = _session(cluster.provider.entry.get("inputs") or {}, cluster.region)
        self._clients: dict[str, Any] = {}
        actual = self.client("sts").get_caller_identity()["Account"]
        if actual != cluster.account_id:
            raise AutomationError(
                f"Cluster {cluster.name} is in account {cluster.account_id}, but the credentials "
                f"are for account {actual}. Nothing was touched."
            )

    def client(self, service: str) -> Any:
        if service not in self._clients:
            self._clients[service] = self._session.client(service, config=_RETRIES)
        return self._clients[service]

    def listed(self, service: str, operation: str, path: str, **arguments: Any) -> list[Any]:
        """The items at a JMESPath, over all pages."""
        pages = self.client(service).get_paginator(operation).paginate(**arguments)
        return [item for item in pages.search(path) if item is not None]

    def live_cluster(self) -> Mapping[str, Any] | None:
        """None only if EKS itself says that there is no such cluster."""
        with tolerating("ResourceNotFoundException"):
            return self.client("eks").describe_cluster(name=self.cluster.name)["cluster"]
        return None


@contextmanager
def tolerating(*codes: str) -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        if error.response.get("Error", {}).get("Code") not in codes:
            raise


@contextmanager
def explained_aws() -> Iterator[None]:
    try:
        yield
    except (BotoCoreError, ClientError) as error:
        raise AutomationError(f"A call to AWS failed: {error}") from None


def _session(settings: Mapping[str, Any], region: str) -> Any:
    session = boto3.Session(
        settings.get("accessKey"),
        settings.get("secretKey"),
        settings.get("token"),
        region_name=region,
        profile_name=settings.get("profile") or None,
    )
    for role in _roles(settings):
        if (source := session.get_credentials()) is None:
            raise AutomationError(f"There are no AWS credentials to assume {role['roleArn']} with.")
        fetcher = AssumeRoleCredentialFetcher(
            session.client, source, role["roleArn"], _assume_role_arguments(role)
        )
        # A teardown can outlast a role's session.
        inner: Any = botocore.session.Session()
        inner._credentials = DeferredRefreshableCredentials(
            fetcher.fetch_credentials, "assume-role"
        )
        session = boto3.Session(botocore_session=inner, region_name=region)
    return session


def _roles(settings: Mapping[str, Any]) -> list[Any]:
    """A provider's structured settings are stored as JSON text."""
    roles = settings.get("assumeRoles") or []
    roles = json.loads(roles) if isinstance(roles, str) else roles
    return [role for role in roles if role.get("roleArn")]


def _assume_role_arguments(role: Mapping[str, Any]) -> dict[str, Any]:
    arguments = {
        "RoleSessionName": role.get("sessionName") or "energon-destroy",
        "ExternalId": role.get("externalId"),
        "SourceIdentity": role.get("sourceIdentity"),
        "Policy": role.get("policy"),
        "PolicyArns": [{"arn": arn} for arn in role.get("policyArns") or []],
        "Tags": [{"Key": key, "Value": value} for key, value in (role.get("tags") or {}).items()],
        "TransitiveTagKeys": role.get("transitiveTagKeys"),
    }
    return {name: value for name, value in arguments.items() if value}
