"""One cluster's control plane: a real etcd and kube-apiserver on loopback."""

import os
import secrets
import socket
import subprocess
import time
from pathlib import Path

from energon.sandbox.errors import SandboxError
from energon.sandbox.kube import crds, scheduling
from energon.sandbox.kube.addon_daemons import apply_daemons
from energon.sandbox.kube.api import Api, ApiError, Object, reference
from energon.sandbox.kube.gatekeeper import Gatekeeper, Identify
from energon.sandbox.leash import leashed
from energon.sandbox.toolchain import helm_program

_START_SECONDS = 120
_ATTEMPTS = 3
_NO_SERVICE_ACCOUNTS = "--disable-admission-plugins=ServiceAccount"

# Since EKS 1.30, gp2 is not the default storage class.
_GP2 = reference("storage.k8s.io/v1", "StorageClass", "gp2") | {
    "provisioner": "kubernetes.io/aws-ebs",
    "parameters": {"type": "gp2", "fsType": "ext4"},
    "volumeBindingMode": "WaitForFirstConsumer",
}
_NAMESPACES = ("default", "kube-system", "kube-public", "kube-node-lease")


class KubeServer:
    """`endpoint` and `certificate_authority` are set by `start`."""

    def __init__(self, folder: Path) -> None:
        self.endpoint = ""
        self.certificate_authority = ""
        self.token = secrets.token_urlsafe()
        self.identify: Identify = lambda token: None
        """Finds the principal of any other token than `token`, which is a cluster admin's."""
        self._gatekeeper: Gatekeeper | None = None
        self._folder = folder.absolute()
        self._processes: list[subprocess.Popen[bytes]] = []

    def start(self) -> None:
        """Return once the cluster is ready, and has the objects of a new EKS cluster."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self._folder / "tokens.csv").write_text(f"{self.token},admin,admin,system:masters\n")
        try:
            # Another process may take a free port before the server binds it.
            for _ in range(_ATTEMPTS):
                self._launch()
                if api := self._wait_until_ready():
                    self._seed(api)
                    for command in scheduling.commands(api, self._folder) if helm_program() else ():
                        self._spawn(*command)
                    return
                self.stop()
            log = (self._folder / "log").read_text()[-2000:]
            raise SandboxError(f"The Kubernetes API server did not start:\n{log}")
        except BaseException:
            self.stop()
            raise

    def install_auto_mode(self) -> None:
        api = self._admin()
        for kind in crds.AUTO_MODE:
            crds.register(api, kind)

    def apply_addon(self, name: str, version: str, values: Object | None) -> None:
        apply_daemons(self._admin(), name, version, values)

    def stop(self) -> None:
        processes, self._processes = self._processes, []
        for process in processes:
            process.terminate()
        for process in processes:
            process.wait()
        if self._gatekeeper:
            self._gatekeeper.stop()
            self._gatekeeper = None

    def _admin(self) -> Api:
        return Api(self.endpoint, self.certificate_authority, self.token)

    def _launch(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.endpoint = f"https://127.0.0.1:{port}"
        self._gatekeeper = Gatekeeper(lambda token: self.identify(token))
        # etcd has no password, so it listens on Unix sockets. It wants them named like hosts.
        self._spawn(
            "etcd",
            "--data-dir=etcd",
            "--listen-client-urls=unix://client:0",
            "--advertise-client-urls=unix://client:0",
            "--listen-peer-urls=unix://peer:0",
            "--initial-advertise-peer-urls=unix://peer:0",
            "--initial-cluster=default=unix://peer:0",
            "--enable-grpc-gateway=false",
            "--unsafe-no-fsync",
        )
        self._spawn(
            "kube-apiserver",
            "--etcd-servers=unix://client:0",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={port}",
            "--cert-dir=.",
            "--token-auth-file=tokens.csv",
            *self._gatekeeper.flags(self._folder),
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=172.20.0.0/16",
            "--service-account-issuer=https://kubernetes.default.svc",
            # The key that the server makes for its certificate also signs tokens.
            "--service-account-key-file=apiserver.key",
            "--service-account-signing-key-file=apiserver.key",
            "--allow-privileged",
            # These help only a server with many clients, and cost CPU even when it is idle.
            "--watch-cache=false",
            "--enable-priority-and-fairness=false",
            # Each of these plugins needs a controller or a pod, and none runs here.
            "--disable-admission-plugins=StorageObjectInUseProtection,"
            "MutatingAdmissionWebhook,ValidatingAdmissionWebhook",
            *(scheduling.API_SERVER_FLAGS if helm_program() else [_NO_SERVICE_ACCOUNTS]),
        )

    def _spawn(self, program: str, *arguments: str) -> None:
        path = Path(os.environ["ENERGON_SANDBOX_TOOLS"], "bin", program)
        with (self._folder / "log").open("ab") as log:
            process = subprocess.Popen(
                leashed([path, *arguments]),
                cwd=self._folder,
                env={name: value for name, value in os.environ.items() if "ETCD_" not in name},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._processes.append(process)

    def _wait_until_ready(self) -> Api | None:
        deadline = time.monotonic() + _START_SECONDS
        while time.monotonic() < deadline and all(p.poll() is None for p in self._processes):
            time.sleep(0.1)
            try:
                # The server signs its own certificate, and writes the authority after it.
                chain = (self._folder / "apiserver.crt").read_text()
                self.certificate_authority = chain[chain.rindex("-----BEGIN") :]
                api = self._admin()
                api.request("GET", "/readyz")
            except (OSError, ValueError, ApiError):
                continue
            return api
        return None

    def _seed(self, api: Api) -> None:
        for name in _NAMESPACES:
            api.apply(reference("v1", "Namespace", name), "eks")
        api.apply(_GP2, "eks")
        for kind in (crds.ENI_CONFIG, crds.SECURITY_GROUP_POLICY):
            crds.register(api, kind)
