"""What Energon knows about each EKS add-on. Any other add-on is installed as it is given."""

from dataclasses import dataclass, field
from typing import NamedTuple

from energon.config.platform.installables import Caller, Fips, Installable, PodCount, Port

VPC_CNI = "vpc-cni"
KUBE_PROXY = "kube-proxy"
POD_IDENTITY_AGENT = "eks-pod-identity-agent"
COREDNS = "coredns"
EBS_CSI = "aws-ebs-csi-driver"
EFS_CSI = "aws-efs-csi-driver"
OBSERVABILITY = "amazon-cloudwatch-observability"
EXTERNAL_DNS = "external-dns"
SECRETS_STORE = "aws-secrets-store-csi-driver-provider"
CERT_MANAGER = "cert-manager"

CUSTOM_NETWORKING = "AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG"
"""The CNI's variable that puts pods in subnets of their own."""

NEEDS_CERT_MANAGER = {
    "adot": ("",),
    OBSERVABILITY: ("admissionWebhooks.certManager.enabled", "agent.certManager.enabled"),
}
"""The paths of the switches that make an add-on need it. An empty path means always."""

EFS_RUNS_ON_FARGATE_SINCE = "v2.1.10"
"""The first version whose schema has `controller.containerSecurityContext`."""

OBSERVABILITY_TAKES_ENV_SINCE = (4, 3)
"""The first version whose schema has `agent.env`."""


class Daemon(NamedTuple):
    """A DaemonSet that calls out, but whose environment is not in the add-on's schema."""

    name: str
    container: str
    needs: str = ""
    """The path of the value that creates it, if it is not always there."""
    takes_certificates: bool = False
    """It is a Go program with no volume of its own. A patch cannot add to a list of EKS's."""
    renamed_by: tuple[str, ...] = ()
    """The paths of the values that change its name."""


@dataclass(frozen=True, kw_only=True, eq=False)
class AddonKind(Installable):
    before_compute: bool = False
    serves_only_workloads: bool = False
    """No controller's chart needs it, and its install cannot make a chart's install fail."""
    account_is_a_daemons: bool = False
    """Only DaemonSets use its service account, so Fargate never runs a pod that needs the role."""
    fails_without_role: bool = False
    """Its pods do not become ready unless they can assume their role, so the update fails."""
    tolerations: tuple[str, ...] = ()
    """The paths of the toleration values, for the pods that do not already tolerate every taint."""
    daemon_tolerations: tuple[str, ...] = ()
    """The paths of the lists that replace a DaemonSet's toleration of every taint."""
    other_accounts: tuple[str, ...] = ()
    """The service accounts besides `service_account` that may take a Pod Identity."""
    not_on_fargate: tuple[str, ...] = ()
    """The paths of the switches that ask for something that Fargate forbids."""
    labels: dict[str, str] = field(default_factory=dict)
    """Labels of the pods that those switches apply to."""
    patched: tuple[Daemon, ...] = ()
    """The DaemonSets that get `proxy` and `ca_certificates` through a patch."""
    may_call_out: bool = False
    """It may call out of the cluster, and Energon knows no way to give it a proxy."""

    @property
    def needs_nodes(self) -> bool:
        """Without a node, the add-on stays DEGRADED and its creation fails after 20 minutes."""
        return self.pods.workloads > 0


_DAEMON = PodCount(on_each_node=1)
_ONE_POD = PodCount(workloads=1, replicas=1)
_TWO_PODS = PodCount(workloads=1, replicas=2)
_CSI_DRIVER = PodCount(on_each_node=1, workloads=1, replicas=2)
_WITH_EXTRAS = ("podAnnotations", "extraVolumes", "extraVolumeMounts")


def _csi_caller(part: str, *rivals: str) -> Caller:
    keys = ("env", "podAnnotations", "volumes", "volumeMounts")
    env, annotations, volumes, mounts = (f"{part}.{key}" for key in keys)
    return Caller(env, annotations, volumes, mounts, rivals=rivals)


def _identity_agent(variant: str = "") -> Daemon:
    name = f"{POD_IDENTITY_AGENT}-{variant}".rstrip("-")
    needs = variant and f"daemonsets.{variant}.create"
    renamed_by = ("nameOverride", "fullnameOverride")
    return Daemon(name, POD_IDENTITY_AGENT, needs, not variant, renamed_by)


ADDON_KINDS = {
    VPC_CNI: AddonKind(
        pods=_DAEMON,
        before_compute=True,
        service_account="aws-node",
        fails_without_role=True,
        fips=Fips(("ec2",), variables="extraEnv"),
        account_is_a_daemons=True,
        daemon_tolerations=("tolerations",),
        callers=(Caller("extraEnv", *_WITH_EXTRAS),),
    ),
    KUBE_PROXY: AddonKind(pods=_DAEMON, before_compute=True),
    POD_IDENTITY_AGENT: AddonKind(
        pods=_DAEMON,
        before_compute=True,
        daemon_tolerations=("tolerations",),
        patched=tuple(map(_identity_agent, ("", "hybrid", "hybrid-bottlerocket"))),
    ),
    COREDNS: AddonKind(pods=_TWO_PODS, tolerations=("tolerations",)),
    EBS_CSI: AddonKind(
        serves_only_workloads=True,
        pods=_CSI_DRIVER,
        service_account="ebs-csi-controller-sa",
        fails_without_role=True,
        fips=Fips(("ec2",), switch="fips"),
        callers=(_csi_caller("controller", "proxy"),),
        tolerations=("controller.tolerations",),
    ),
    EFS_CSI: AddonKind(
        serves_only_workloads=True,
        pods=_CSI_DRIVER,
        service_account="efs-csi-controller-sa",
        callers=(_csi_caller("controller"), _csi_caller("node")),
        tolerations=("controller.tolerations",),
        endpoints=("elasticfilesystem",),
        daemon_tolerations=("node.tolerations",),
        other_accounts=("efs-csi-node-sa",),
        # EFS has FIPS endpoints elsewhere too, but the driver exits outside the US and Canada.
        fips=Fips(("ec2", "elasticfilesystem"), switch="useFIPS"),
        not_on_fargate=(
            "controller.containerSecurityContext.privileged",
            "controller.deleteAccessPointRootDir",
        ),
        labels={"app": "efs-csi-controller", "app.kubernetes.io/name": EFS_CSI},
    ),
    OBSERVABILITY: AddonKind(
        serves_only_workloads=True,
        pods=PodCount(on_each_node=2, workloads=1, replicas=1),
        namespace="amazon-cloudwatch",
        service_account="cloudwatch-agent",
        fips=Fips(("ec2", "logs", "monitoring", "xray"), variables="agent.env"),
        account_is_a_daemons=True,
        tolerations=("manager.tolerations",),
        daemon_tolerations=(
            "tolerations",
            "agent.tolerations",
            "containerLogs.fluentBit.tolerations",
        ),
        endpoints=("logs",),
        callers=(Caller("agent.env", rivals=("agents",)),),
        patched=tuple(
            Daemon(name, "fluent-bit", "containerLogs.enabled")
            for name in ("fluent-bit", "fluent-bit-windows")
        ),
        local_names=lambda values: [".amazon-cloudwatch"],
        webhooks=(Port(9443, "the CloudWatch operator"),),
        pod_ports=(Port(8443, "kube-state-metrics", needs="otelContainerInsights.enabled"),),
    ),
    EXTERNAL_DNS: AddonKind(
        serves_only_workloads=True,
        pods=_ONE_POD,
        namespace="external-dns",
        service_account="external-dns",
        fips=Fips(("route53",), variables="env"),
        callers=(Caller("env", *_WITH_EXTRAS),),
        tolerations=("tolerations",),
    ),
    SECRETS_STORE: AddonKind(
        serves_only_workloads=True,
        pods=PodCount(on_each_node=2),
        namespace="aws-secrets-manager",
        patched=(Daemon(SECRETS_STORE, "provider-aws-installer"),),
        daemon_tolerations=("tolerations",),
        fips=Fips(("secretsmanager", "ssm"), switch="useFipsEndpoint"),
    ),
    "metrics-server": AddonKind(
        pods=_TWO_PODS,
        tolerations=("tolerations",),
        not_on_fargate=("hostNetwork.enabled",),
        webhooks=(Port(10251, "the metrics server", "containerPort"),),
        pod_ports=(Port(10250, "kubelets, for the metrics server"),),
    ),
    "snapshot-controller": AddonKind(pods=_ONE_POD, tolerations=("tolerations",)),
    "kube-state-metrics": AddonKind(
        pods=_ONE_POD, namespace="kube-state-metrics", tolerations=("tolerations",)
    ),
    CERT_MANAGER: AddonKind(
        pods=PodCount(workloads=3, replicas=3),
        namespace="cert-manager",
        callers=(Caller("extraEnv", "podAnnotations", "volumes", "volumeMounts"),),
        tolerations=("tolerations", "webhook.tolerations", "cainjector.tolerations"),
        not_on_fargate=("webhook.hostNetwork",),
        webhooks=(Port(10260, "cert-manager", "webhook.securePort"),),
    ),
    "eks-node-monitoring-agent": AddonKind(pods=_DAEMON, may_call_out=True),
    "aws-guardduty-agent": AddonKind(pods=_DAEMON, fips=Fips(()), may_call_out=True),
}
