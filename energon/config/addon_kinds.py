"""What Energon knows about each EKS add-on. Any other add-on is installed as it is given."""

from dataclasses import dataclass

VPC_CNI = "vpc-cni"
KUBE_PROXY = "kube-proxy"
POD_IDENTITY_AGENT = "eks-pod-identity-agent"
COREDNS = "coredns"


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
    "metrics-server": AddonKind(True, tolerations=("tolerations",)),
    "snapshot-controller": AddonKind(True, tolerations=("tolerations",)),
    "kube-state-metrics": AddonKind(True, tolerations=("tolerations",)),
    "cert-manager": AddonKind(
        True, tolerations=("tolerations", "webhook.tolerations", "cainjector.tolerations")
    ),
    "eks-node-monitoring-agent": AddonKind(False),
    "aws-guardduty-agent": AddonKind(False),
}
