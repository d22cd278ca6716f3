"""What a team's principal can do on the real API server, and edits to teams that hold data."""

import json
import subprocess
from functools import partial

import pytest

from energon.config import Team
from energon.sandbox import toolchain
from energon.sandbox.kube.api import ApiError, reference
from tests.automation.risky_edits import FIVE_EDITS, assert_gives_the_five_risks
from tests.helpers import BARE, BASE, account
from tests.life.stack import deployed, eventually, flags_asked_for
from tests.life.stored_data import StoredData, entries_asked_for

pytestmark = pytest.mark.sandbox

PAYER, SEARCHER, BOTH, AUDITOR, STRANGER = (
    f"arn:aws:iam::123456789012:role/{name}"
    for name in ("payer", "searcher", "both", "auditor", "stranger")
)
PAYMENTS = {"principal_arns": [PAYER, BOTH], "quota": {"requests.cpu": "1000m", "pods": "1000"}}
SEARCH = {"principal_arns": [SEARCHER, BOTH, AUDITOR], "pod_security": "baseline"}
VIEW = {
    "policy_arn": "arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy",
    "access_scope": {"type": "namespace", "namespaces": ["pay*"]},
}
AUDIT = {"principal_arn": AUDITOR, "kubernetes_groups": ["audit"]}
KEYS = BASE | BARE | {"enable_argocd": True, "argocd_ingress_enabled": False}
KEYS |= {
    "teams": {"payments": PAYMENTS, "search": SEARCH},
    "eks_access_entries": {"audit": AUDIT | {"policy_associations": {"view": VIEW}}},
}

RBAC, ARGO = "rbac.authorization.k8s.io/v1", "argoproj.io/v1alpha1"
PRIVATE = "https://git.example.com/private.git"
LEVEL = "pod-security.kubernetes.io/enforce"
HARDENED = {
    "runAsNonRoot": True,
    "allowPrivilegeEscalation": False,
    "capabilities": {"drop": ["ALL"]},
    "seccompProfile": {"type": "RuntimeDefault"},
}


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with deployed(tmp_path_factory.mktemp("teams"), KEYS, account(**KEYS)) as stack:
        yield stack


@pytest.fixture(scope="module")
def log_in(stack):
    return partial(stack.api, kubeconfig=stack.outputs()["kubeconfig"])


def refusal(call, *arguments, **options):
    with pytest.raises(ApiError) as caught:
        call(*arguments, **options)
    return f"{caught.value.status} {caught.value}"


def secret(namespace):
    return reference("v1", "Secret", "token", namespace)


def pod(name, namespace, security=HARDENED, **container):
    container |= {"name": "app", "image": "app", "securityContext": security}
    return reference("v1", "Pod", name, namespace) | {"spec": {"containers": [container]}}


@pytest.mark.parametrize(
    ("role", "own"),
    [
        (PAYER, ["payments"]),
        (SEARCHER, ["search"]),
        (BOTH, ["payments", "search"]),
        (AUDITOR, ["search"]),
    ],
)
def test_a_principal_works_in_its_teams_namespaces_and_in_no_other(log_in, role, own):
    api = log_in(role)
    for namespace in ("payments", "search", "default", "argocd", "kube-system"):
        if namespace in own:
            api.apply(secret(namespace), "member")
            assert api.get(secret(namespace))
        else:
            assert refusal(api.apply, secret(namespace), "member").startswith("403")
            assert refusal(api.get, secret(namespace)).startswith("403")
    for everywhere in ("pods", "secrets", "namespaces", "nodes"):
        assert refusal(api.request, "GET", f"/api/v1/{everywhere}").startswith("403")


def test_a_principal_with_no_access_entry_is_not_let_in(log_in):
    assert refusal(log_in(STRANGER).request, "GET", "/api").startswith("401")


def test_a_member_keeps_the_policies_and_groups_of_its_own_entry(log_in):
    auditor, nodes = log_in(AUDITOR), reference(RBAC, "ClusterRole", "audit")
    assert auditor.request("GET", "/api/v1/namespaces/payments/pods")["kind"] == "PodList"
    assert refusal(auditor.request, "GET", "/api/v1/nodes").startswith("403")

    rule = {"apiGroups": [""], "resources": ["nodes"], "verbs": ["list"]}
    binding = reference(RBAC, "ClusterRoleBinding", "audit") | {
        "roleRef": {"kind": "ClusterRole", "name": "audit"},
        "subjects": [{"kind": "Group", "name": "audit"}],
    }
    for each in (nodes | {"rules": [rule]}, binding):
        log_in().create(each, "admin")
    question = {"spec": {"resourceAttributes": {"resource": "nodes", "verb": "list"}}}
    reviews = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
    eventually(lambda: auditor.request("POST", reviews, question)["status"]["allowed"], 30)
    assert auditor.request("GET", "/api/v1/nodes")["kind"] == "NodeList"


@pytest.mark.parametrize(
    "target",
    [
        reference("v1", "Namespace", "payments"),
        reference("v1", "ResourceQuota", "energon-team", "payments"),
        reference("v1", "LimitRange", "energon-team", "payments"),
        reference(RBAC, "RoleBinding", "more", "payments"),
        reference("v1", "Namespace", "another"),
        reference("v1", "PersistentVolume", "disk"),
        reference(ARGO, "Application", "own", "argocd"),
        reference(ARGO, "AppProject", "payments", "argocd"),
    ],
    ids=lambda target: target["kind"],
)
def test_a_member_cannot_change_what_confines_it(log_in, target):
    api = log_in(PAYER)
    assert f"403 {api.describe(target['apiVersion'], target['kind'])['name']}" in refusal(
        api.apply, target, "member", force=True
    )
    assert refusal(api.delete, target).startswith("403")


def test_each_namespace_enforces_its_pod_security_level(log_in):
    api = log_in(BOTH)
    plain, privileged = {}, {"privileged": True}
    said = refusal(api.create, pod("plain", "payments", plain), "member")
    assert 'violates PodSecurity "restricted:latest"' in said
    assert api.create(pod("plain", "search", plain), "member")
    said = refusal(api.create, pod("privileged", "search", privileged), "member")
    assert 'violates PodSecurity "baseline:latest"' in said


def test_the_quota_counts_a_pod_that_states_no_request_and_refuses_an_excess(stack, log_in):
    # The API server enforces a quota only once this controller has counted the namespace's use.
    kubeconfig = stack.sandbox.root / "controller.kubeconfig"
    kubeconfig.write_text(log_in().kubeconfig())
    command = [toolchain.ensure() / "bin/kube-controller-manager", f"--kubeconfig={kubeconfig}"]
    command += ["--controllers=resourcequota", "--leader-elect=false", "--secure-port=0"]
    controller = stack.sandbox.popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    api, quota = log_in(PAYER), reference("v1", "ResourceQuota", "energon-team", "payments")
    try:
        eventually(lambda: api.get(quota)["status"].get("used"))
        large = pod("large", "payments", resources={"requests": {"cpu": "1100m"}})

        def is_enforced():
            try:
                api.create(large, "member", dry_run=True)
            except ApiError as error:
                return "exceeded quota" in str(error)

        eventually(is_enforced, 30)
        (container,) = api.create(pod("silent", "payments"), "member")["spec"]["containers"]
        assert container["resources"] == {"requests": {"cpu": "100m"}}
        api.create(pod("rest", "payments", resources={"requests": {"cpu": "900m"}}), "member")
        assert "exceeded quota" in refusal(api.create, pod("more", "payments"), "member")
    finally:
        controller.terminate()
        controller.wait()


def test_the_api_server_takes_each_name_and_keeps_each_quantity_as_energon_writes_it(log_in):
    typed = {
        "cpu": "0.5",
        "requests.cpu": "2500m",
        "limits.cpu": "4000m",
        "memory": "1.5Gi",
        "requests.memory": "2048Mi",
        "limits.memory": "1048576",
        "ephemeral-storage": "0.5Ki",
        "limits.ephemeral-storage": "1000Ki",
        "requests.storage": "1500G",
        "requests.hugepages-2Mi": "1024Ti",
        "pods": "2000",
        "services.loadbalancers": "0Gi",
        "services.nodeports": "7",
        "count/jobs.batch": "1.5k",
        "requests.nvidia.com/gpu": "4",
        "gp3.storageclass.storage.k8s.io/requests.storage": "1.953125Ki",
    }
    ours, api = Team(quota=typed).quota, log_in()

    def stored(hard):
        quota = reference("v1", "ResourceQuota", "trial", "default") | {"spec": {"hard": hard}}
        return api.create(quota, "admin", dry_run=True)["spec"]["hard"]

    assert stored(typed) == stored(ours) == ours != typed


def edit(stack, teams, **keys):
    stack.configure(KEYS | {"teams": teams} | keys)


def test_the_report_of_a_risky_pull_request_gives_each_risk_first(stack):
    stack.configure(KEYS | FIVE_EDITS)
    password = "energon:argocd_repositories.private.password"
    stack.pulumi("config", "set", "--path", "energon:argocd_repositories.private.url", PRIVATE)
    stack.pulumi("config", "set", "--path", "energon:argocd_repositories.private.username", "ci")
    stack.pulumi("config", "set", "--path", "--secret", password, "canary-password")
    try:
        printed = stack.run("energon", "rollout", "dev", "--preview", "--json").stdout
    finally:
        edit(stack, KEYS["teams"])
    assert "canary" not in printed
    sentences = [item["sentence"] for item in json.loads(printed)["stacks"][0]["report"]["review"]]
    assert_gives_the_five_risks(sentences)
    assert [each for each in sentences if "Secret" in each and "a value is secret" in each]


def test_teams_are_added_and_removed_with_no_data_lost_unasked(stack, log_in):
    admin, searcher = log_in(), log_in(SEARCHER)
    assert stack.changes() == []
    legacy = reference("v1", "Namespace", "legacy")
    admin.create(legacy, "admin")
    project = reference(ARGO, "AppProject", "legacy", "argocd")
    own = reference(ARGO, "Application", "own", "argocd") | {"spec": {"project": "search"}}
    for each in (project, own):
        admin.create(each, "admin")
    data = StoredData(stack)

    edit(stack, {"payments": PAYMENTS, "legacy": {"principal_arns": [BOTH]}})
    said = stack.refusal()
    assert "teams.legacy: The namespace legacy already exists" in said
    assert "teams.legacy: The Argo CD project legacy already exists" in said
    assert "teams.search: is removed, but its project still has applications" in said
    assert "delete the namespace search, which holds volume claims (ledger)" in said
    assert entries_asked_for(said) == ["teams.search"]

    for each in (project, own):
        admin.delete(each)
    data = StoredData(stack)
    # A level that was set by hand must not make the next update conflict.
    lowered = reference("v1", "Namespace", "payments")
    lowered["metadata"]["labels"] = {LEVEL: "privileged"}
    admin.apply(lowered, "by-hand", force=True)
    teams = {"payments": PAYMENTS | {"quota": {"limits.memory": "8Gi"}, "pod_security": "baseline"}}
    adopting = {"principal_arns": [BOTH], "adopt_namespace": True}
    edit(stack, teams | {"legacy": adopting})
    stopped = stack.run("energon", "rollout", "dev", "--yes", check=False)
    assert stopped.returncode == 3
    assert "Deletes the namespace of the team search and all that it holds." in stopped.stderr
    data.assert_whole()

    flags = flags_asked_for(stopped)
    assert flags == ["--allow", "dev:main-teams/search"]
    stack.run("energon", "rollout", "dev", "--yes", *flags)
    data.assert_whole(but=["teams.search"])
    assert admin.get(reference("v1", "Namespace", "search")) is None
    assert admin.get(lowered)["metadata"]["labels"][LEVEL] == "baseline"
    assert admin.get(legacy)["metadata"]["labels"][LEVEL] == "restricted"
    assert log_in(BOTH).apply(secret("legacy"), "member")
    assert refusal(searcher.get, secret("search"))[:3] in ("401", "403")
    stack.assert_settled()

    data.fill()
    edit(stack, {}, allow_data_loss=["teams.payments"])
    stack.up()
    data.assert_whole(but=["teams.payments"])
    assert admin.get(lowered) is None
    assert LEVEL not in admin.get(legacy)["metadata"]["labels"]
    assert admin.get(secret("legacy"))
