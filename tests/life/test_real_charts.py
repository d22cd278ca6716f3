"""One stack in a sandbox with real charts. The tests run in order, and each leaves it running.

A small chart of our own is published under the names of the charts that Energon installs.
"""

import json
from base64 import b64encode
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import yaml

from energon.config.platform.controllers import LOAD_BALANCER_CONTROLLER, TERMINATION_HANDLER
from energon.sandbox import Sandbox
from energon.sandbox.charts.releases import RealReleases
from energon.sandbox.errors import ProviderError
from energon.sandbox.kube import crds
from energon.sandbox.kube.api import reference
from energon.sandbox.kube.cluster import Cluster
from energon.sandbox.nodes.fleet import Fleet
from energon.sandbox.nodes.pools import pools_of
from energon.sandbox.nodes.shape import Zone
from energon.sandbox.plugin import Secret
from tests.helpers import BARE, BASE
from tests.life.chart_repository import package, serving
from tests.life.stack import Stack, eventually, write_project

pytestmark = pytest.mark.sandbox

USER, PASSWORD, CANARY = "reader-5d1e", "canary-3b9f60c2", "canary-e81a47d5"
ZONE = "topology.kubernetes.io/zone"
WORKLOAD = """\
{{- with .Values.refuse }}{{ fail (printf "cannot use %s, or %s" . (b64enc .)) }}{{ end }}
apiVersion: {{ .Values.hook | ternary "batch/v1" "apps/v1" }}
kind: {{ .Values.hook | ternary "Job" "Deployment" }}
metadata:
  name: {{ .Release.Name }}
  {{- if .Values.hook }}
  annotations: {helm.sh/hook: pre-install}
  {{- end }}
spec:
  {{- if not .Values.hook }}
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: {{ .Release.Name }}}}
  strategy: {rollingUpdate: {maxUnavailable: 1}}
  {{- end }}
  template:
    metadata: {labels: {app: {{ .Release.Name }}}}
    spec:
      restartPolicy: {{ .Values.hook | ternary "Never" "Always" }}
      serviceAccountName: {{ .Values.account }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      containers:
        - name: main
          image: example.invalid/main:{{ .Chart.Version }}
          resources: {requests: {cpu: {{ .Values.cpu }}}}
"""
DEFAULTS = {"replicas": 1, "cpu": "10m", "hook": False, "account": "default"}
CHART = {"templates/workload.yaml": WORKLOAD, "values.yaml": json.dumps(DEFAULTS)}
BATCH = {
    "instance_type": "m7g.large",
    "ami_type": "BOTTLEROCKET_ARM_64",
    "labels": {"workload": "batch"},
    "taints": {"batch": "yes:NoSchedule"},
    "min_size": 0,
    "desired_size": 1,
}
KEYS = (BASE | BARE) | {
    "domain_name": None,
    "enable_argocd": True,
    "argocd_ingress_enabled": False,
    "enable_load_balancer_controller": True,
    "argocd_chart_version": "10.1.1",
    "chart_repository_username": USER,
    "node_labels": {"workload": "system"},
    "self_managed_node_groups": {"batch": BATCH},
    "fargate_profiles": {
        "jobs": {"selectors": [{"namespace": "job*", "labels": {"app": "far-?"}}]}
    },
}


def crd_files():
    definitions = [crds.definition(kind) for kind in crds.LOAD_BALANCER]
    for each in definitions:
        each["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["description"] = "From the chart"
    return {"crds/all.yaml": yaml.safe_dump_all(definitions)}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("repository"), USER, PASSWORD) as repository:
        for name, version, more in [
            ("argo-cd", "10.1.1", {}),
            ("argo-cd", "10.1.2", {}),
            (TERMINATION_HANDLER.chart, TERMINATION_HANDLER.version, {}),
            (LOAD_BALANCER_CONTROLLER.chart, LOAD_BALANCER_CONTROLLER.version, crd_files()),
        ]:
            repository.publish(name, version, package(name, version, CHART | more))
        yield repository


def kubernetes_processes(sandbox):
    family = psutil.Process().children(recursive=True)
    servers = [each for each in family if each.name().startswith("kube-")]
    return [each for each in servers if each.cwd().startswith(str(sandbox.root))]


class Platform(Stack):
    def __init__(self, sandbox, keys):
        super().__init__(sandbox)
        self.keys = keys | {"chart_repository_password": self.encrypted(PASSWORD)}

    def encrypted(self, text):
        self.pulumi("config", "set", "--secret", "scratch:text", text)
        config = yaml.safe_load((self.sandbox.workdir / "Pulumi.dev.yaml").read_text())["config"]
        return config["scratch:text"]

    def attempt(self, **changes):
        """Updates the stack with some keys changed, and returns the status and the output."""
        self.configure(self.keys | changes)
        result = self.up(check=False)
        return result.returncode, result.stdout + result.stderr

    def items(self, path, label=""):
        return self.cluster.api.request("GET", path, labelSelector=label)["items"]

    def nodes(self, label):
        return self.items("/api/v1/nodes", label)

    def pods(self, app):
        return self.items("/api/v1/pods", f"app={app}")


@pytest.fixture(scope="module")
def stack(tmp_path_factory, repository):
    mirrors = {"default": repository.https, TERMINATION_HANDLER.chart: repository.oci}
    keys = KEYS | {"chart_repositories": mirrors}
    unknown_password = {"chart_repository_password": {"secure": "v1:unreadable"}}
    project = write_project(tmp_path_factory.mktemp("project"), dev=keys | unknown_password)
    with Sandbox(project, real_charts=True) as sandbox, pytest.MonkeyPatch.context() as patch:
        sandbox.env["SSL_CERT_FILE"] = str(repository.authority)
        # Notes the arguments of each run of Helm.
        helm, spy = sandbox.env["ENERGON_SANDBOX_HELM"], sandbox.root / "helm"
        spy.write_text(f'#!/bin/sh\necho "$@" >>{spy}.log\nexec {helm} "$@"\n')
        spy.chmod(0o755)
        sandbox.env["ENERGON_SANDBOX_HELM"] = str(spy)

        stack = Platform(sandbox, keys)
        status, output = stack.attempt()
        assert status == 0, output
        kubeconfig = stack.outputs()["kubeconfig"]
        with pytest.MonkeyPatch.context() as inside:
            for name, value in sandbox.variables.items():
                inside.setenv(name, value)
            stack.cluster = Cluster({"kubeconfig": kubeconfig})
        for name in ("ENERGON_SANDBOX_HELM", "SSL_CERT_FILE", "KUBECACHEDIR"):
            patch.setenv(name, sandbox.env[name])
        patch.setattr("tempfile.tempdir", sandbox.env["TMPDIR"])
        stack.servers = kubernetes_processes(sandbox)
        yield stack
    assert not any(each.is_running() for each in stack.servers)


@pytest.fixture
def install(stack, repository):
    """Installs a further release of the chart, as a user's own program would."""
    releases = RealReleases(stack.cluster, "urn:pulumi:dev::p::kubernetes:helm.sh/v3:Release::r")

    def install(name, namespace="default", version="10.1.1", password=PASSWORD, **values):
        login = {"repo": repository.https, "username": USER, "password": Secret(password)}
        inputs = {"name": name, "namespace": namespace, "createNamespace": True, "values": values}
        inputs |= {"chart": "argo-cd", "version": version, "repositoryOpts": login}
        return releases.create(releases.check({}, inputs, b""), preview=False)

    return install


def test_the_nodes_have_the_shape_of_their_groups(stack):
    main = stack.nodes("workload=system,eks.amazonaws.com/nodegroup,kubernetes.io/arch=amd64")
    assert sorted(Counter(node["metadata"]["labels"][ZONE] for node in main).values()) == [1, 1, 1]
    assert main[0]["status"]["allocatable"]["cpu"] == "7910m"

    (batch,) = stack.nodes("workload=batch,kubernetes.io/arch=arm64,kubernetes.io/os=linux")
    assert batch["spec"]["taints"] == [{"key": "batch", "value": "yes", "effect": "NoSchedule"}]
    assert batch["status"]["allocatable"]["cpu"] == "1930m"
    daemons = stack.items("/api/v1/pods", "energon/stands-in-for=kube-proxy-node-0")
    assert len(daemons) == 4


def test_each_chart_is_pulled_and_its_pods_run(stack):
    main = [node["metadata"]["name"] for node in stack.nodes("workload=system")]
    for release in ("argocd", TERMINATION_HANDLER.chart, LOAD_BALANCER_CONTROLLER.chart):
        (pod,) = stack.pods(release)
        assert pod["status"]["phase"] == "Running"
        assert pod["spec"]["nodeName"] in main
    (version, *_) = stack.cluster.api.get(crds.LOAD_BALANCER[0].crd)["spec"]["versions"]
    assert version["schema"]["openAPIV3Schema"]["description"] == "From the chart"


def test_a_version_that_does_not_exist_is_named(install):
    with pytest.raises(
        ProviderError, match=r"argo-cd 10\.1\.9 .* no chart of that name and version"
    ):
        install("newer", version="10.1.9")


def test_a_chart_that_does_not_render_fails_the_update_and_keeps_its_secrets(stack):
    status, output = stack.attempt(argocd_values={"refuse": stack.encrypted(CANARY)})
    assert status
    assert "argo-cd/templates/workload.yaml" in output
    assert "cannot use [secret], or [secret]" in output


def test_a_replica_that_fits_on_no_node_fails_the_update(stack):
    """Helm's own wait would pass, because three of the four replicas start."""
    status, output = stack.attempt(argocd_values={"replicas": 4, "cpu": 5})
    assert status
    assert "No node can run a pod of the Deployment argocd, which requests 5 cpu" in output
    assert "3 Insufficient cpu" in output


def test_with_a_further_node_the_upgrade_goes_through(stack):
    status, output = stack.attempt(
        argocd_chart_version="10.1.2",
        argocd_values={"replicas": 4, "cpu": 5},
        eks_main_nodes_desired_size=4,
    )
    assert status == 0, output
    pods = [pod for pod in stack.pods("argocd") if "deletionTimestamp" not in pod["metadata"]]
    assert len({pod["spec"]["nodeName"] for pod in pods}) == 4
    assert {pod["spec"]["containers"][0]["image"] for pod in pods} == {
        "example.invalid/main:10.1.2"
    }


def test_a_stuck_hook_and_a_refused_pod_fail_long_before_the_timeout(install):
    with ThreadPoolExecutor() as pool:
        hook = pool.submit(install, "hook", hook=True, nodeSelector={"workload": "batch"})
        refused = pool.submit(install, "refused", account="absent")
    with pytest.raises(ProviderError, match=r"the Job hook.*untolerated taint") as failure:
        hook.result()
    assert failure.value.state["status"]["status"] == "failed"
    with pytest.raises(ProviderError, match=r'Deployment refused.*"absent" not found'):
        refused.result()


def test_a_stand_in_password_is_explained(install):
    with pytest.raises(ProviderError, match=r"(?s)could not be pulled.*401.*pulumi config set"):
        install("locked", password="stand-in-for-chart_repository_password")


def test_fargate_takes_the_pods_that_a_profile_selects(stack, install):
    for name in ("far-1", "far-10"):
        install(name, "jobs")
    hosts = [stack.pods(name)[0]["spec"]["nodeName"] for name in ("far-1", "far-10")]
    (node,) = stack.nodes("eks.amazonaws.com/compute-type=fargate")
    assert [host == node["metadata"]["name"] for host in hosts] == [True, False]


def test_a_pool_starts_a_node_for_a_pod_that_fits_nowhere_else(stack, install):
    api, (class_kind, pool_kind, _) = stack.cluster.api, crds.KARPENTER
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("ENERGON_SANDBOX_CRDS", raising=False)
        for kind in (class_kind, pool_kind):
            crds.register(api, kind)
    family = {"key": "karpenter.k8s.aws/instance-family", "operator": "In", "values": ["m6i"]}
    class_ = {"group": class_kind.group, "kind": class_kind.name, "name": "big"}
    template = {"spec": {"nodeClassRef": class_, "requirements": [family]}}
    api.create(reference("karpenter.k8s.aws/v1", class_kind.name, "big"), "test")
    pool = reference("karpenter.sh/v1", pool_kind.name, "big")
    api.create(pool | {"spec": {"template": template}}, "test")

    install("big", cpu=20)
    (pod,) = stack.pods("big")
    label = "karpenter.sh/nodepool=big,karpenter.k8s.aws/instance-family=m6i"
    eventually(
        lambda: [n["metadata"]["name"] for n in stack.nodes(label)] == [pod["spec"]["nodeName"]]
    )


def test_auto_modes_system_pool_offers_tainted_nodes(stack):
    fleet = Fleet(
        [], {"subnet-a": Zone("us-east-1", "us-east-1a", "use1-az1")}, ["subnet-a"], ["system"]
    )
    (pool,) = (each for each in pools_of(stack.cluster.api, fleet) if each.name == "system")
    (node,) = pool.offers({"spec": {"nodeSelector": {"eks.amazonaws.com/compute-type": "auto"}}})
    assert node["spec"]["taints"] == [{"key": "CriticalAddonsOnly", "effect": "NoSchedule"}]


def test_a_group_that_shrinks_loses_its_nodes_and_their_pods(stack):
    scaling = stack.client("autoscaling")
    groups = scaling.describe_auto_scaling_groups()["AutoScalingGroups"]
    (name,) = (g["AutoScalingGroupName"] for g in groups if "batch" in g["AutoScalingGroupName"])
    (node,) = stack.nodes("workload=batch")
    scaling.set_desired_capacity(AutoScalingGroupName=name, DesiredCapacity=0)
    eventually(lambda: node["metadata"]["name"] not in json.dumps(stack.items("/api/v1/pods")))
    assert stack.nodes("workload=batch") == []


def test_every_server_is_on_loopback(stack):
    family = stack.servers
    assert {"kube-scheduler", "kube-controller-manager"} <= {each.name() for each in family}
    sockets = [each for process in family for each in process.net_connections()]
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}


def test_a_destroy_uninstalls_every_release_and_no_secret_was_shown(stack):
    stack.assert_destroys_cleanly()
    arguments = (stack.sandbox.root / "helm.log").read_text()
    assert arguments.count("uninstall ") == 3
    assert USER not in arguments
    for secret in (PASSWORD, CANARY, b64encode(CANARY.encode()).decode()):
        assert secret not in arguments + stack.printed + stack.state_files()
    assert "Traceback" not in (stack.sandbox.root / "aws.log").read_text()
