"""boto3 clients that sign in with an AWS provider's settings."""

import json
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from functools import partial
from typing import Any, Self

import boto3
import botocore.session
from botocore.config import Config
from botocore.credentials import (
    AssumeRoleCredentialFetcher,
    CredentialProvider,
    CredentialResolver,
    DeferredRefreshableCredentials,
)
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError

SDK_ERRORS = (BotoCoreError, ClientError)
_RETRIES = Config(retries={"mode": "standard", "max_attempts": 10})
_BRIEFLY = Config(
    retries={"mode": "standard", "max_attempts": 2}, connect_timeout=5, read_timeout=15
)


class Clients:
    def __init__(self, settings: Mapping[str, Any], region: str, is_patient: bool = True) -> None:
        """`settings` are the AWS provider's settings, under their camelCase names. A caller that
        can do without an answer is not patient, and gives up on a silent endpoint in seconds."""
        self._config = _RETRIES if is_patient else _BRIEFLY
        keys = map(settings.get, ("accessKey", "secretKey", "token"))
        self._session = boto3.Session(
            *keys, region_name=region, profile_name=settings.get("profile") or None
        )
        # If the provider does not ask for FIPS, the environment or the profile still may.
        endpoints = Config(use_fips_endpoint=True) if uses_fips(settings) else Config()
        self._config = self._config.merge(endpoints)
        for role in _roles(settings):
            self._session = assume_role(self._session, role, endpoints)
        self._clients: dict[str, Any] = {}
        self._lock = threading.Lock()

    def briefly_in(self, region: str) -> Self:
        """Clients for another region, which share this sign-in and are not patient."""
        other = copy(self)
        other._config = self._config.merge(_BRIEFLY).merge(Config(region_name=region))
        other._clients = {}
        return other

    def client(self, service: str) -> Any:
        # Threads can share a client safely, but they cannot share a session.
        with self._lock:
            if service not in self._clients:
                self._clients[service] = self._session.client(service, config=self._config)
        return self._clients[service]

    def listed(self, service: str, operation: str, path: str, **arguments: Any) -> list[Any]:
        """The items at the JMESPath `path`, from every page of the answer."""
        client = self.client(service)
        name = client.meta.method_to_api_mapping[operation]
        request = client.meta.service_model.operation_model(name).input_shape
        # An account may hide what AWS manages, such as Auto Mode's instances and volumes.
        if request and "IncludeManagedResources" in request.members:
            arguments["IncludeManagedResources"] = True
        pages = client.get_paginator(operation).paginate(**arguments)
        return [item for item in pages.search(path) if item is not None]

    def account_id(self) -> str:
        return self.client("sts").get_caller_identity()["Account"]

    def delete_bucket_with_objects(self, name: str) -> None:
        s3 = self.client("s3")
        with tolerating("NoSuchBucket"):
            while True:
                page = s3.list_object_versions(Bucket=name)
                found = [*page.get("Versions", []), *page.get("DeleteMarkers", [])]
                if not found:
                    break
                objects = [{"Key": each["Key"], "VersionId": each["VersionId"]} for each in found]
                answer = s3.delete_objects(Bucket=name, Delete={"Objects": objects, "Quiet": True})
                if answer.get("Errors"):
                    raise s3.exceptions.ClientError({"Error": answer["Errors"][0]}, "DeleteObjects")
            s3.delete_bucket(Bucket=name)


@contextmanager
def tolerating(*codes: str) -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        if error.response.get("Error", {}).get("Code") not in codes:
            raise


def uses_fips(settings: Mapping[str, Any]) -> bool:
    return str(settings.get("useFipsEndpoint")).lower() == "true"


def assume_role(session: Any, role: Mapping[str, Any], config: Config | None = None) -> Any:
    """A boto3 session that acts as the role, and renews its credentials during a long run.

    boto3 offers this only for profiles, so botocore's undocumented classes are used here.
    """
    if (source := session.get_credentials()) is None:
        raise NoCredentialsError
    arguments = _assume_role_arguments(role)
    create_client = partial(session.client, config=config)
    fetcher = AssumeRoleCredentialFetcher(create_client, source, role["roleArn"], arguments)

    class Provider(CredentialProvider):
        def load(self) -> Any:
            return DeferredRefreshableCredentials(fetcher.fetch_credentials, "assume-role")

    inner = botocore.session.Session()
    inner.register_component("credential_provider", CredentialResolver([Provider()]))
    return boto3.Session(botocore_session=inner, region_name=session.region_name)


def _roles(settings: Mapping[str, Any]) -> list[Any]:
    """Pulumi stores a provider's structured settings as JSON text."""
    roles = settings.get("assumeRoles") or []
    roles = json.loads(roles) if isinstance(roles, str) else roles
    return [role for role in roles if role.get("roleArn")]


def _assume_role_arguments(role: Mapping[str, Any]) -> dict[str, Any]:
    arguments = {
        "RoleSessionName": role.get("sessionName") or "energon",
        "ExternalId": role.get("externalId"),
        "SourceIdentity": role.get("sourceIdentity"),
        "Policy": role.get("policy"),
        "PolicyArns": [{"arn": arn} for arn in role.get("policyArns") or []],
        "Tags": [{"Key": key, "Value": value} for key, value in (role.get("tags") or {}).items()],
        "TransitiveTagKeys": role.get("transitiveTagKeys"),
    }
    return {name: value for name, value in arguments.items() if value}
