"""Argo CD's real servers and an OIDC provider, all on loopback, for a stack in a sandbox."""

import json
import secrets
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import oidc_provider_mock
import psutil
import pytest
import requests
from oidc_provider_mock import _app, _storage
from werkzeug.serving import make_server, make_ssl_devcert

from energon.sandbox import toolchain
from energon.sandbox.charts import records
from energon.sandbox.kube.api import reference
from tests.life.stack import eventually

# The pinned chart runs Argo CD 3.4. This package holds all of its servers.
PACKAGES = {"argocd-cli": "3.4.3", "openssl": "3.6.5", "redis-server": "7.2.11"}
LOOPBACK = "127.0.0.1"
CLIENT_ID = "0oa1web"


def _free_port():
    with socket.create_server((LOOPBACK, 0)) as probe:
        return probe.getsockname()[1]


def _browser():
    session = requests.Session()
    session.trust_env = False  # No proxy.
    return session


class Provider:
    """Stands where Okta would. It checks the client's ID, secret and redirect URI."""

    def __init__(self, folder):
        self._app = oidc_provider_mock.app(require_client_registration=True)
        self.certificate, key = make_ssl_devcert(str(folder / "provider"), host="localhost")
        self.server = make_server(
            LOOPBACK, 0, self._app, threaded=True, ssl_context=(self.certificate, key)
        )
        self.issuer = f"https://localhost:{self.server.port}"

    @contextmanager
    def _storage(self):
        with self._app.test_request_context():
            self._app.preprocess_request()
            yield _storage.storage

    def register(self, callback, secret):
        """The library's own endpoint for this cannot give an existing client a new secret."""
        client = _storage.Client(
            id=CLIENT_ID,
            secret=secret,
            redirect_uris=[callback],
            allowed_scopes=["openid", "profile", "email", "groups"],
            token_endpoint_auth_method="client_secret_basic",
        )
        with self._storage() as storage:
            storage.store_client(client)

    def authorize(self, url, groups):
        """Signs in a new user who is in `groups`, and returns where the browser goes next."""
        assert url.startswith(f"{self.issuer}/")
        user = oidc_provider_mock.User(sub=f"00u{secrets.token_hex(6)}", claims={"groups": groups})
        with self._storage() as storage:
            storage.store_user(user)
        with _browser() as browser:
            options = {"verify": self.certificate, "allow_redirects": False, "timeout": 60}
            answer = browser.post(url, {"sub": user.sub}, **options)
        assert answer.is_redirect, answer.text
        return answer.headers["Location"]


@contextmanager
def running_provider(folder):
    with pytest.MonkeyPatch.context() as patch:
        # As at Okta, a token has the groups claim only if the groups scope was requested.
        patch.setitem(_app._SCOPES_TO_CLAIMS, "groups", ["groups"])
        patch.setattr(_app, "_STANDARD_CLAIMS", _app._STANDARD_CLAIMS | {"groups"})
        provider = Provider(folder)
        thread = threading.Thread(target=provider.server.serve_forever)
        thread.start()
        try:
            yield provider
        finally:
            provider.server.shutdown()
            thread.join()


class ArgoCd:
    """Runs with the values of the stack's Helm release. The sandbox ends the processes."""

    def __init__(self, stack, provider, dead_end):
        """`dead_end` is a listening socket that stands for Dex, and for every outside host."""
        self.stack, self.provider = stack, provider
        self.outputs = stack.outputs()
        self.folder = stack.sandbox.root / "argocd"
        self.folder.mkdir()
        self._tools = toolchain.ensure(PACKAGES)
        self._dead_end = f"{LOOPBACK}:{dead_end.getsockname()[1]}"
        self._redis, self._repo_server, self.port = _free_port(), _free_port(), _free_port()
        self.processes = []
        self.kube = self._connect()

    def _connect(self):
        """Writes a kubeconfig like a pod's: a token, and Argo CD's namespace."""
        api = self.stack.api(kubeconfig=self.outputs["kubeconfig"])
        config = json.loads(api.kubeconfig())
        config["contexts"][0]["context"]["namespace"] = "argocd"
        (self.folder / "kubeconfig").write_text(json.dumps(config))
        return api

    @property
    def values(self):
        return records.newest(self.kube, "argocd", "argocd")["config"]

    def install(self):
        """Creates the objects that the chart makes of these values."""
        configs, url = self.values["configs"], f"https://{self.values['global']['domain']}"
        self._apply("ConfigMap", "argocd-cm", {"url": url} | configs["cm"])
        self._apply("ConfigMap", "argocd-rbac-cm", configs["rbac"])
        self._apply("Secret", "argocd-secret", {})

    def _apply(self, kind, name, data):
        target = reference("v1", kind, name, "argocd") | {"data": data}
        target["metadata"]["labels"] = {"app.kubernetes.io/part-of": "argocd"}
        self.kube.apply(target, "helm")

    def start(self):
        redis = ["--bind", LOOPBACK, "--port", str(self._redis), "--save", ""]
        self._spawn("redis-server", "redis", redis)
        repo_server = self._spawn_argocd("argocd-repo-server", "repo-server", self._repo_server)
        server = self.start_server("server", self.port)
        self._wait_for(repo_server, "repo-server", "is listening on")
        self._wait_for(server, "server", "'argocd-rbac-cm' added")

    def _wait_for(self, process, name, words):
        eventually(lambda: process.poll() is not None or words in self.log(name))
        assert process.poll() is None, self.log(name)[-3000:]

    def start_server(self, name, port=0):
        # The load balancer ends TLS, so Energon has the server speak plain HTTP.
        is_plain = self.values["configs"]["params"]["server.insecure"]
        options = [
            f"--insecure={str(is_plain).lower()}",
            f"--repo-server={LOOPBACK}:{self._repo_server}",
            f"--dex-server={self._dead_end}",
        ]
        return self._spawn_argocd("argocd-server", name, port, *options)

    def _spawn_argocd(self, program, name, port, *options):
        addresses = [
            f"--address={LOOPBACK}",
            f"--port={port}",
            f"--metrics-address={LOOPBACK}",
            "--metrics-port=0",
            f"--redis={LOOPBACK}:{self._redis}",
        ]
        folders = ("PLUGINSOCKFILEPATH", "SSH_DATA_PATH", "TLS_DATA_PATH")
        variables = {f"ARGOCD_{each}": str(self.folder) for each in folders} | {
            "ARGOCD_BINARY_NAME": program,
            "ARGOCD_ASK_PASS_SOCK": "ask-pass.socket",
            "ARGOCD_FAKE_IN_CLUSTER": "true",
            "ARGOCD_GPG_ENABLED": "false",
            "GRPC_ENABLE_TXT_SERVICE_CONFIG": "false",
            "HOME": str(self.folder),
            "KUBECONFIG": str(self.folder / "kubeconfig"),
            "SSL_CERT_FILE": self.provider.certificate,
            # Go uses these for every host but loopback.
            "HTTP_PROXY": self._dead_end,
            "HTTPS_PROXY": self._dead_end,
        }
        return self._spawn("argocd", name, [*addresses, *options], variables)

    def _spawn(self, program, name, arguments, variables=None):
        sandbox = self.stack.sandbox
        basics = {key: sandbox.env[key] for key in ("PATH", "TMPDIR", "GOGC")}
        with (self.folder / f"{name}.log").open("wb") as log:
            process = sandbox.popen(
                [self._tools / "bin" / program, *arguments],
                cwd=self.folder,
                env=basics | (variables or {}),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.processes.append(process)
        return process

    def log(self, name="server"):
        return (self.folder / f"{name}.log").read_text(errors="replace")

    def sockets(self):
        leashes = [psutil.Process(each.pid) for each in self.processes if each.poll() is None]
        servers = [child for leash in leashes for child in leash.children()]
        return [each for server in servers for each in server.net_connections("inet")]

    def load_rbac(self, data):
        """Replaces the RBAC settings, and returns whether the running server could load them."""
        with (self.folder / "server.log").open("rb") as log:
            start = log.seek(0, 2)
            self._apply("ConfigMap", "argocd-rbac-cm", data | {"edit": secrets.token_hex()})

            def verdict():
                log.seek(start)
                text = log.read().decode(errors="replace")
                words = ("'argocd-rbac-cm' updated", '"level":"error"')
                return [each in text for each in words] if any(w in text for w in words) else None

            return eventually(verdict)[0]

    def request(self, method, path, **options):
        with _browser() as browser:
            url = f"http://{LOOPBACK}:{self.port}{path}"
            return browser.request(method, url, allow_redirects=False, timeout=60, **options)

    def call(self, token, method, path, body=None):
        headers = {"Cookie": f"argocd.token={token}", "Content-Type": "application/json"}
        return self.request(method, f"/api/v1/{path}", headers=headers, json=body)

    def callback(self, *groups):
        """Follows the redirects as a browser would, but reaches Argo CD's host on loopback."""
        headers = {"Host": urlsplit(self.outputs["argocd_url"]).netloc}
        login = self.request("GET", "/auth/login", headers=headers)
        assert login.is_redirect, login.text
        back = urlsplit(self.provider.authorize(login.headers["Location"], list(groups)))
        assert back.netloc == headers["Host"]
        headers["Cookie"] = "; ".join(f"{k}={v}" for k, v in _cookies(login).items())
        return self.request("GET", f"{back.path}?{back.query}", headers=headers)

    def sign_in(self, *groups):
        answer = self.callback(*groups)
        assert answer.is_redirect, answer.text
        return _cookies(answer)["argocd.token"]

    def accepts_sign_ins(self):
        with suppress(requests.ConnectionError):  # It reopens its port when a setting changes.
            return self.callback().is_redirect


def _cookies(answer):
    pairs = (each.partition(";")[0] for each in answer.raw.headers.getlist("Set-Cookie"))
    return dict(pair.split("=", 1) for pair in pairs)
