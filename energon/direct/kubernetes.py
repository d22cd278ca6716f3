"""Calls to the Kubernetes API. They sign in with the kubeconfig's command, as the provider does."""

import base64
import json
import shutil
import ssl
import subprocess
from collections.abc import Mapping
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

ADMITTED_PATH = "/api/v1/namespaces/kube-system"
"""Any access entry allows discovery. Reading this path also needs the entry's policy."""
_PAGE = 500
_CALL_SECONDS = 10
_LOGIN_SECONDS = 60


class KubernetesError(Exception):
    def __init__(self, cause: str, advice: str = "", status: int | None = None) -> None:
        """`status` is the API's answer, 0 if it gave none, and None if it was never called."""
        super().__init__(f"{cause} {advice}".strip())
        self.cause, self.advice, self.status = cause, advice, status


class KubernetesApi:
    """The constructor signs in. `kubeconfig` must be a kubeconfig that Energon wrote."""

    def __init__(self, kubeconfig: str) -> None:
        document = json.loads(kubeconfig)
        server = document["clusters"][0]["cluster"]
        self._url = server["server"]
        login = document["users"][0]["user"]["exec"]
        self._token = token_from(login["command"], login["args"])
        # Python 3.13's default context rejects the CA certificates of older clusters. Go does not.
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        authority = base64.b64decode(server["certificate-authority-data"]).decode()
        self._tls.load_verify_locations(cadata=authority)

    def get(self, path: str) -> dict[str, Any] | None:
        """None if there is no such object."""
        return self._call(Request(self._url + path))

    def listed(self, path: str, **selectors: str) -> list[Any]:
        """The objects from every page of a list. Empty if the cluster lacks that kind."""
        items, query = [], {"limit": _PAGE, **selectors}
        while page := self.get(f"{path}?{urlencode(query)}"):
            items += page["items"]
            if not (token := page["metadata"].get("continue")):
                break
            query["continue"] = token
        return items

    def patch(self, path: str, changes: dict[str, Any]) -> None:
        headers = {"Content-Type": "application/merge-patch+json"}
        self._call(Request(self._url + path, json.dumps(changes).encode(), headers, method="PATCH"))

    def _call(self, request: Request) -> dict[str, Any] | None:
        request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        try:
            with urlopen(request, timeout=_CALL_SECONDS, context=self._tls) as response:
                return json.load(response)
        except HTTPError as error:
            if error.code == 404:
                return None
            advice = (
                "Check that cluster_admins lists kubeconfig_role_arn or, if that is unset, the "
                "identity that `aws sts get-caller-identity` prints."
            )
            cause = f"{self._url} answered {error.code} {error.reason}."
            raise KubernetesError(cause, advice * (error.code in (401, 403)), error.code) from None
        except (OSError, HTTPException) as error:
            raise KubernetesError(
                f"{self._url} could not be reached ({getattr(error, 'reason', error)}).",
                "Run Pulumi where it has a route to the endpoint, and check that the cluster's "
                "security group or endpoint_public_access_cidrs allows that machine's address.",
                status=0,
            ) from None


def token_arguments(region: str, cluster: Any, role_arn: Any = None) -> list[Any]:
    """The AWS CLI's arguments for a token. Here and below, any value may be a Pulumi Output."""
    role = [] if role_arn is None else ["--role-arn", role_arn]
    command = ["eks", "get-token", "--cluster-name", cluster, "--output", "json"]
    return ["--region", region, *command, *role]


def kubeconfig_document(
    name: Any, endpoint: Any, authority: Any, command: str, arguments: Any
) -> dict[str, Any]:
    login = {
        "apiVersion": "client.authentication.k8s.io/v1beta1",
        "command": command,
        "args": arguments,
    }
    server = {"server": endpoint, "certificate-authority-data": authority}
    return {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": name, "cluster": server}],
        "users": [{"name": name, "user": {"exec": login}}],
        "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
        "current-context": name,
    }


def kubeconfig_of(cluster: Mapping[str, Any], region: str, role_arn: str | None) -> str:
    """A kubeconfig for a cluster as EKS describes it."""
    login = token_arguments(region, cluster["name"], role_arn)
    server = cluster["endpoint"], cluster["certificateAuthority"]["data"]
    return json.dumps(kubeconfig_document(cluster["arn"], *server, "aws", login))


def token_from(command: str, arguments: list[str]) -> str:
    if (program := shutil.which(command)) is None:
        raise KubernetesError(f"`{command}` is not on PATH.", "Install the AWS CLI.")
    advice = "Check the AWS credentials in your environment, and kubeconfig_role_arn."
    try:
        answer = subprocess.run(
            [program, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=_LOGIN_SECONDS,
            check=True,
        )
        credential = json.loads(answer.stdout)
        if credential["apiVersion"].endswith("v1alpha1"):
            cause = "The AWS CLI is so old that Kubernetes no longer takes its tokens."
            raise KubernetesError(cause, "Install the latest AWS CLI 2.")
        return credential["status"]["token"]
    except subprocess.CalledProcessError as error:
        said = " ".join(error.stderr.split())
        raise KubernetesError(f"`aws eks get-token` failed ({said}).", advice) from None
    except (subprocess.TimeoutExpired, OSError, ValueError, KeyError):
        raise KubernetesError("`aws eks get-token` gave no token.", advice) from None
