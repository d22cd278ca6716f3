"""The Helm charts that we install, and where they come from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Chart:
    name: str
    repository: str
    namespace: str


KARPENTER_CRDS = Chart("karpenter-crd", "oci://public.ecr.aws/karpenter", "kube-system")
KARPENTER = Chart("karpenter", "oci://public.ecr.aws/karpenter", "kube-system")
ARGO_CD = Chart("argo-cd", "https://argoproj.github.io/argo-helm", "argocd")
