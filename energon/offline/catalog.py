"""What AWS offers every account. IDs and version numbers are stand-ins in AWS's own shapes."""

import hashlib
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache

from energon.config.compute.ami_types import AMI_TYPES, AmiType
from energon.config.foundation.network import ZONES_WITHOUT_EKS
from energon.config.foundation.versions import LAST_AL2_VERSION, RELEASES, numbers
from energon.offline.account import Certificate, Image

ADDONS_THAT_RUN_WITHOUT_NODES = frozenset(
    {
        "vpc-cni",
        "kube-proxy",
        "eks-pod-identity-agent",
        "eks-node-monitoring-agent",
        "aws-guardduty-agent",
        "aws-network-flow-monitoring-agent",
        "aws-secrets-store-csi-driver-provider",
    }
)

# For each add-on, the major and minor version that Kubernetes 1.36 gets.
_ADDON_SERIES = {
    "adot": (0, 141),
    "amazon-cloudwatch-observability": (5, 4),
    "aws-ebs-csi-driver": (1, 60),
    "aws-efs-csi-driver": (3, 5),
    "aws-fsx-csi-driver": (1, 9),
    "aws-guardduty-agent": (1, 12),
    "aws-mountpoint-s3-csi-driver": (2, 6),
    "aws-network-flow-monitoring-agent": (1, 6),
    "aws-privateca-connector-for-kubernetes": (1, 8),
    "aws-secrets-store-csi-driver-provider": (2, 6),
    "cert-manager": (1, 20),
    "coredns": (1, 14),
    "eks-node-monitoring-agent": (1, 6),
    "eks-pod-identity-agent": (1, 6),
    "external-dns": (0, 21),
    "fluent-bit": (4, 6),
    "kube-proxy": (1, 36),
    "kube-state-metrics": (2, 18),
    "metrics-server": (0, 8),
    "prometheus-node-exporter": (1, 10),
    "snapshot-controller": (8, 6),
    "vpc-cni": (1, 22),
}


def stand_in_id(prefix: str, *seed: object) -> str:
    """An EC2-style ID that the same seed always gives."""
    return f"{prefix}-0{hashlib.sha256(repr(seed).encode()).hexdigest()[:16]}"


def addon_versions(name: str, kubernetes_version: str) -> list[str]:
    """Newest first. As on EKS, neighbouring Kubernetes versions share some."""
    if name not in _ADDON_SERIES:
        return []
    major, minor = _ADDON_SERIES[name]
    newest = minor + numbers(kubernetes_version)[1] - 36
    series = [each for each in range(newest, newest - 3, -1) if each >= 0] or [0]
    return [f"v{major}.{each}.{patch}-eksbuild.1" for each in series for patch in (1, 0)]


def default_addon_version(name: str, kubernetes_version: str) -> str | None:
    """As on EKS, the default is one version behind the newest."""
    versions = addon_versions(name, kubernetes_version)
    return versions[1] if versions else None


def stock_image(ami_type: AmiType, kubernetes_version: str) -> Image:
    architecture = ami_type.architecture
    variant = ami_type.parameter.format(v=kubernetes_version).split("/")
    volumes = {"/dev/xvda": 20}
    match ami_type.family:
        case "AL2023":
            flavour = ami_type.accelerator or "standard"
            name = f"amazon-eks-node-al2023-{architecture}-{flavour}-{kubernetes_version}-v20261201"
        case "AL2":
            flavour = variant[3].removeprefix("amazon-linux-2")
            name = f"amazon-eks{flavour}-node-{kubernetes_version}-v20251117"
        case "Bottlerocket":
            processor = "aarch64" if architecture == "arm64" else architecture
            name = f"bottlerocket-{variant[1]}-{processor}-v1.66.0-1a2b3c4d"
            volumes = {"/dev/xvda": 4 if ami_type.accelerator else 2, "/dev/xvdb": 20}
        case "Windows":
            name = f"{variant[1]}-2026.12.10"
            volumes = {"/dev/sda1": 50}
    return Image(
        id=stand_in_id("ami", name),
        name=name,
        owner="amazon",
        architecture=architecture,
        windows=ami_type.family == "Windows",
        volumes=volumes,
    )


def _published() -> Iterator[tuple[AmiType, str]]:
    for version in RELEASES:
        for ami_type in AMI_TYPES.values():
            if ami_type.family != "AL2" or numbers(version) <= numbers(LAST_AL2_VERSION):
                yield ami_type, version


@cache
def stock_images() -> dict[str, Image]:
    """Each image, under the path of the SSM parameter that names it."""
    return {kind.ssm_path(version): stock_image(kind, version) for kind, version in _published()}


@cache
def stock_parameters() -> dict[str, str]:
    """The public SSM parameters: each image's ID and release version."""
    parameters = {path: image.id for path, image in stock_images().items()}
    for kind, version in _published():
        if path := kind.release_path(version):
            stamp = stock_images()[kind.ssm_path(version)].name.rpartition("-v")[2]
            parameters[path] = stamp if kind.family == "Bottlerocket" else f"{version}.2-{stamp}"
    return parameters


def certificate_pem(certificate: Certificate) -> str:
    """A self-signed certificate with the right names. Its key is thrown away."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, certificate.domain[:64])])
    names = dict.fromkeys([certificate.domain, *certificate.alternative_names])
    signed = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(datetime(2026, 1, 1, tzinfo=UTC))
        .not_valid_after(datetime(2099, 1, 1, tzinfo=UTC))
        .add_extension(x509.SubjectAlternativeName(map(x509.DNSName, names)), critical=False)
        .sign(key, hashes.SHA256())
    )
    return signed.public_bytes(serialization.Encoding.PEM).decode()


def zone_id(zone: str) -> str:
    """Turns `us-east-1a` into `use1-az1`, and skips the IDs of the zones that have no EKS."""
    if not (parts := re.fullmatch(r"([a-z]+)-([a-z-]+)-(\d[\w-]*)([a-z])", zone)):
        return ""
    area, words, number, letter = parts.groups()
    region = area + "".join(word[:1] for word in words.split("-")) + number
    ids = (f"{region}-az{n}" for n in range(1, 28))
    return [each for each in ids if each not in ZONES_WITHOUT_EKS][ord(letter) - ord("a")]


def secret_name(name_or_arn: str) -> str:
    return name_or_arn.rpartition(":secret:")[2]
