"""A small client for the Kubernetes API, for objects of any kind."""

import http.client
import json
import ssl
import time
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

Object = dict[str, Any]


class ApiError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class UnknownKindError(ApiError):
    def __init__(self, api_version: str, kind: str) -> None:
        super().__init__(404, f'no matches for kind "{kind}" in version "{api_version}"')


@contextmanager
def ignoring_status(status: int) -> Iterator[None]:
    try:
        yield
    except ApiError as error:
        if error.status != status:
            raise


class Api:
    """Raises `ApiError` if the server refuses a call, and `OSError` if it cannot be reached."""

    def __init__(self, endpoint: str, certificate_authority: str | None, token: str) -> None:
        self._address = urlsplit(endpoint).netloc
        self._tls = ssl.create_default_context(cadata=certificate_authority)
        self._authority, self._token = certificate_authority or "", token
        self._kinds: dict[tuple[str, str], Object] = {}

    def request(
        self,
        method: str,
        path: str,
        body: Object | None = None,
        content_type: str = "application/json",
        **query: str,
    ) -> Any:
        connection = http.client.HTTPSConnection(self._address, context=self._tls, timeout=60)
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": content_type}
        try:
            payload = None if body is None else json.dumps(body, ensure_ascii=False).encode()
            connection.request(method, f"{path}?{urlencode(query)}", payload, headers)
            response = connection.getresponse()
            text = response.read().decode()
        finally:
            connection.close()
        is_json = response.getheader("Content-Type") == "application/json"
        answer: Any = json.loads(text) if is_json else {"message": text}
        if response.status >= 400:
            raise ApiError(response.status, answer.get("message", text))
        return answer

    def watch(self, path: str, resource_version: str) -> Iterator[Object]:
        """A collection's events from that version on, until the server ends the watch."""
        query = urlencode({"watch": "true", "resourceVersion": resource_version})
        with closing(http.client.HTTPSConnection(self._address, context=self._tls)) as connection:
            headers = {"Authorization": f"Bearer {self._token}"}
            connection.request("GET", f"{path}?{query}", headers=headers)
            yield from map(json.loads, connection.getresponse())

    def kubeconfig(self) -> str:
        """Gives another program the same access. The text holds the token."""
        cluster = {
            "server": f"https://{self._address}",
            "certificate-authority-data": b64encode(self._authority.encode()).decode(),
        }
        context = {"cluster": "sandbox", "user": "sandbox"}
        entries = {"cluster": cluster, "user": {"token": self._token}, "context": context}
        named = {f"{kind}s": [{"name": "sandbox", kind: entry}] for kind, entry in entries.items()}
        return json.dumps(named | {"current-context": "sandbox"})

    def resources(self, api_version: str) -> list[Object]:
        """The resources that the server offers in one group and version, without subresources."""
        found = []
        with ignoring_status(404):
            found = self.request("GET", root_of(api_version))["resources"]
        return [resource for resource in found if "/" not in resource["name"]]

    def describe(self, api_version: str, kind: str, patience: float = 0) -> Object:
        """A kind's entry in discovery. A new CRD appears late, so wait up to `patience` seconds."""
        deadline = time.monotonic() + patience
        while (api_version, kind) not in self._kinds:
            offered = {(api_version, each["kind"]): each for each in self.resources(api_version)}
            self._kinds.update(offered)
            if (api_version, kind) not in offered:
                if time.monotonic() >= deadline:
                    raise UnknownKindError(api_version, kind)
                time.sleep(0.05)
        return self._kinds[api_version, kind]

    def wait_for_crd(self, spec: Object) -> None:
        for version in spec["versions"]:
            if version["served"]:
                api_version = f"{spec['group']}/{version['name']}"
                self.describe(api_version, spec["names"]["kind"], patience=30)

    def collection(self, api_version: str, kind: str, namespace: str | None) -> str:
        resource = self.describe(api_version, kind)
        scope = f"/namespaces/{quote(namespace or 'default', safe='')}"
        return f"{root_of(api_version)}{scope if resource['namespaced'] else ''}/{resource['name']}"

    def path(self, target: Object) -> str:
        metadata = target["metadata"]
        collection = self.collection(
            target["apiVersion"], target["kind"], metadata.get("namespace")
        )
        return f"{collection}/{quote(metadata['name'], safe='')}"

    def get(self, target: Object) -> Object | None:
        with ignoring_status(404):
            return self.request("GET", self.path(target))

    def create(self, target: Object, manager: str, *, dry_run: bool = False) -> Object:
        namespace = target["metadata"].get("namespace")
        path = self.collection(target["apiVersion"], target["kind"], namespace)
        return self.request("POST", path, target, **_write_options(manager, dry_run))

    def apply(
        self, target: Object, manager: str, *, force: bool = False, dry_run: bool = False
    ) -> Object:
        query = _write_options(manager, dry_run) | {"force": str(force).lower()}
        content_type = "application/apply-patch+yaml"
        return self.request("PATCH", self.path(target), target, content_type, **query)

    def delete(self, target: Object) -> None:
        """Ask for deletion. The object stays for as long as it has finalizers."""
        with ignoring_status(404):
            # Foreground deletion would wait for a garbage collector, which may not run.
            self.request("DELETE", self.path(target), propagationPolicy="Background")


def reference(api_version: str, kind: str, name: str, namespace: str | None = None) -> Object:
    """Just enough of an object to find it."""
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata}


def root_of(api_version: str) -> str:
    return f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"


def _write_options(manager: str, dry_run: bool) -> dict[str, str]:
    # By default the server drops a field that the kind does not have, with only a warning.
    options = {"fieldManager": manager, "fieldValidation": "Strict"}
    return options | {"dryRun": "All"} if dry_run else options
