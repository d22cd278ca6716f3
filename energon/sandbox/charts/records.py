"""The Secrets in which Helm records each revision of a release."""

import gzip
import json
from base64 import b64encode

from energon.direct.helm import RECORD_TYPE, record_in
from energon.sandbox.kube.api import Api, Object, reference


def owner_marks(namespace: str, name: str) -> Object:
    """The annotations that Helm puts on each object of a release."""
    return {"meta.helm.sh/release-name": name, "meta.helm.sh/release-namespace": namespace}


def newest(api: Api, namespace: str, name: str) -> Object | None:
    return next(map(record_in, _secrets(api, namespace, f"name={name}")), None)


def installed(api: Api, namespace: str | None = None) -> list[Object]:
    """The releases of one namespace, or of all."""
    return [*map(record_in, _secrets(api, namespace, "status!=superseded"))]


def installed_charts(api: Api, namespace: str) -> list[str]:
    return [record["chart"]["metadata"]["name"] for record in installed(api, namespace)]


def add(api: Api, record: Object) -> None:
    """Stores a new revision, which supersedes the one before it."""
    before = newest(api, record["namespace"], record["name"])
    api.create(_secret_of(record), "Helm")
    if before:
        secret = _secret_of(before | {"info": before["info"] | {"status": "superseded"}})
        api.request("PUT", api.path(secret), secret)


def remove(api: Api, namespace: str, name: str) -> None:
    for secret in _secrets(api, namespace, f"name={name}"):
        api.delete(reference("v1", "Secret", secret["metadata"]["name"], namespace))


def _secret_of(record: Object) -> Object:
    name, revision = record["name"], str(record["version"])
    secret = reference(
        "v1", "Secret", f"sh.helm.release.v1.{name}.v{revision}", record["namespace"]
    )
    labels = {"name": name, "status": record["info"]["status"], "version": revision}
    secret["metadata"]["labels"] = {"owner": "helm", **labels}
    packed = b64encode(gzip.compress(json.dumps(record).encode())).decode()
    return secret | {"type": RECORD_TYPE, "stringData": {"release": packed}}


def _secrets(api: Api, namespace: str | None, selector: str) -> list[Object]:
    """Newest first."""
    path = api.collection("v1", "Secret", namespace) if namespace else "/api/v1/secrets"
    secrets = api.request("GET", path, labelSelector=f"owner=helm,{selector}")["items"]
    return sorted(secrets, key=lambda each: -int(each["metadata"]["labels"]["version"]))
