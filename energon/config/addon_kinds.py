"""What Energon knows about each EKS add-on. Any other add-on is installed as it is given."""

from dataclasses import dataclass

VPC_CNI = "vpc-cni"
KUBE_PROXY = "kube-proxy"
POD_IDENTITY_AGENT = "eks-pod-identity-agent"
COREDNS = "coredns"
EBS_CSI = "aws-ebs-csi-driver"
EFS_CSI = "aws-efs-csi-driver"
OBSERVABILITY = "amazon-cloudwatch-observability"
EXTERNAL_DNS = "external-dns"
SECRETS_STORE = "aws-secrets-store-csi-driver-provider"


@dataclass(frozen=True)
class AddonKind:
    needs_nodes: bool
    """With no node it is DEGRADED, and its creation fails after twenty minutes."""
    before_compute: bool = False
    service_account: tuple[str, str] | None = None
    """The namespace and name that get a role from us."""
    tolerations: tuple[str, ...] = ()
    """Where its configuration takes tolerations for pods that do not tolerate everything."""


ADDON_KINDS = {
    VPC_CNI: AddonKind(False, before_compute=True, service_account=("kube-system", "aws-node")),
    KUBE_PROXY: AddonKind(False, before_compute=True),
    POD_IDENTITY_AGENT: AddonKind(False, before_compute=True),
    COREDNS: AddonKind(True, tolerations=("tolerations",)),
    EBS_CSI: AddonKind(
        True,
        service_account=("kube-system", "ebs-csi-controller-sa"),
        tolerations=("controller.tolerations",),
    ),
    EFS_CSI: AddonKind(
        True,
        service_account=("kube-system", "efs-csi-controller-sa"),
        tolerations=("controller.tolerations",),
    ),
    OBSERVABILITY: AddonKind(
        True,
        service_account=("amazon-cloudwatch", "cloudwatch-agent"),
        tolerations=("manager.tolerations",),
    ),
    EXTERNAL_DNS: AddonKind(
        True, service_account=("external-dns", "external-dns"), tolerations=("tolerations",)
    ),
    SECRETS_STORE: AddonKind(False),
    "metrics-server": AddonKind(True, tolerations=("tolerations",)),
    "snapshot-controller": AddonKind(True, tolerations=("tolerations",)),
    "kube-state-metrics": AddonKind(True, tolerations=("tolerations",)),
    "cert-manager": AddonKind(
        True, tolerations=("tolerations", "webhook.tolerations", "cainjector.tolerations")
    ),
    "eks-node-monitoring-agent": AddonKind(False),
    "aws-guardduty-agent": AddonKind(False),
}
