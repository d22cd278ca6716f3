"""A Helm repository and OCI registry on loopback, behind TLS."""

import base64
import hashlib
import io
import json
import ssl
import subprocess
import tarfile
from contextlib import contextmanager
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address
from threading import Thread

from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ec import SECP256R1, generate_private_key
from cryptography.hazmat.primitives.hashes import SHA256

MANIFEST = "application/vnd.oci.image.manifest.v1+json"


def package(name, version, files):
    chart = json.dumps({"apiVersion": "v2", "name": name, "version": version})
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        for path, text in (files | {"Chart.yaml": chart}).items():
            member = tarfile.TarInfo(f"{name}/{path}")
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return archive.getvalue()


def digest(content):
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


class Repository:
    """`/charts` is the Helm repository, which wants the login. The registry is open, unless
    `token` is set. Clients then ask `/token` for it.

    If `git` is set to a Git repository's folder, that is served as `/charts/repository.git`.
    """

    def __init__(self, address, authority, login):
        self.https, self.oci = f"https://{address}/charts", f"oci://{address}/charts"
        self.authority, self.login, self.token = authority, login, None
        self.files, self._index, self.git = {}, {}, None

    def publish(self, name, version, archive):
        about = {"apiVersion": "v2", "name": name, "version": version}
        self._index.setdefault(name, []).append(about | {"urls": [f"{name}-{version}.tgz"]})
        index = {"apiVersion": "v1", "entries": self._index}
        self.files["/charts/index.yaml"] = json.dumps(index).encode()
        self.files[f"/charts/{name}-{version}.tgz"] = archive

        def blob(kind, content):
            self.files[f"/v2/charts/{name}/blobs/{digest(content)}"] = content
            media_type = f"application/vnd.cncf.helm.{kind}"
            return {"mediaType": media_type, "digest": digest(content), "size": len(content)}

        config = blob("config.v1+json", json.dumps(about).encode())
        layers = [blob("chart.content.v1.tar+gzip", archive)]
        manifest = json.dumps({"schemaVersion": 2, "config": config, "layers": layers}).encode()
        for reference in (version, digest(manifest)):
            self.files[f"/v2/charts/{name}/manifests/{reference}"] = manifest


@contextmanager
def serving(folder, username, password):
    login = "Basic " + base64.b64encode(f"{username}:{password}".encode()).decode()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            given, wants_token = self.headers["Authorization"], self.path.startswith("/v2/")
            is_refused = self.path.startswith("/charts") and given != repository.login
            if wants_token and repository.token:
                is_refused = given != f"Bearer {repository.token}"
            is_git = self.path.startswith("/charts/repository.git/") and not is_refused
            content = b"" if is_refused else repository.files.get(self.path.partition("?")[0], b"")
            kind, content = self._from_git() if is_git else (None, content)
            self.send_response(401 if is_refused else 200 if content else 404)
            if is_refused:
                bearer = f'Bearer realm="https://{self.headers["Host"]}/token",service="charts"'
                self.send_header("WWW-Authenticate", bearer if wants_token else "Basic")
            if is_git:
                self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Docker-Content-Digest", digest(content))
            if "/manifests/" in self.path:
                self.send_header("Content-Type", MANIFEST)
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(content)

        def do_HEAD(self):
            self.do_GET()

        def do_POST(self):
            self.do_GET()

        def _from_git(self):
            command = ["git", "upload-pack", "--stateless-rpc", repository.git]
            if self.command == "GET":
                refs = subprocess.check_output([*command, "--advertise-refs"])
                greeting = b"001e# service=git-upload-pack\n0000"
                return "application/x-git-upload-pack-advertisement", greeting + refs
            request = self.rfile.read(int(self.headers["Content-Length"]))
            pack = subprocess.check_output(command, input=request)
            return "application/x-git-upload-pack-result", pack

        def log_message(self, *_):
            pass

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*_certificate(folder))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        repository = Repository(f"127.0.0.1:{server.server_port}", folder / "authority.pem", login)
        Thread(target=server.serve_forever).start()
        try:
            yield repository
        finally:
            server.shutdown()


def _certificate(folder):
    """The server's certificate is its own authority."""
    key, name = generate_private_key(SECP256R1()), x509.Name.from_rfc4514_string("CN=charts")
    hosts = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    years = datetime(2020, 1, 1), datetime(2099, 1, 1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, *years)
    certificate = builder.add_extension(hosts, critical=False).sign(key, SHA256())
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (folder / "authority.pem").write_bytes(certificate.public_bytes(pem))
    (folder / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    )
    return folder / "authority.pem", folder / "key.pem"
