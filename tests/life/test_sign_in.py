"""Signs in to the real Argo CD, with the settings and the Secret that a real update deployed.

The same server then judges the teams' projects and the policy checks.
"""

import json
import random
import select
import socket
from urllib.parse import parse_qs, urlsplit

import psutil
import pytest
import yaml

from energon import ConfigError
from energon.config.platform.argocd_values.rbac import rbac_problems
from energon.sandbox import Sandbox
from energon.sandbox.kube.api import reference
from tests.helpers import BARE, BASE, ROOT
from tests.life.sign_in import CLIENT_ID, LOOPBACK, ArgoCd, running_provider
from tests.life.stack import Stack, eventually, write_project

pytestmark = pytest.mark.sandbox

SECRET = "canary-first-4c1d"
ODD_GROUP = 'Ops, "Level 2"'
HERE = "https://kubernetes.default.svc"
ALLOWED, INVALID, DENIED = 200, 400, 403
# As a policy line, this name would make its members administrators.
CSV_GROUP = "search, role:admin"
TEAMS = {
    "billing": {"okta_groups": ["billing-devs"]},
    "search": {"okta_groups": [CSV_GROUP], "source_repos": ["https://git.example/search-*"]},
}
# Argo CD starts the sync of a commit without calling its repository.
PINNED = {"repository": "https://git.example/apps.git", "revision": "a1" * 20}
TEAM_APPLICATIONS = {f"{team}-api": PINNED | {"project": team, "path": team} for team in TEAMS}


def documented_keys():
    """The examples in docs/okta.md, put together."""
    blocks = (ROOT / "docs/okta.md").read_text().split("```yaml")[1:]
    configs = [yaml.safe_load(block.partition("```")[0])["config"] for block in blocks]
    return {key.removeprefix("energon:"): each[key] for each in configs for key in each}


SECRET_NAME = documented_keys()["okta_client_secret_name"]


@pytest.fixture(scope="module")
def dead_end():
    with socket.create_server((LOOPBACK, 0)) as listener:
        yield listener


@pytest.fixture(scope="module")
def argocd(tmp_path_factory, dead_end):
    with running_provider(tmp_path_factory.mktemp("provider")) as provider:
        keys = BASE | BARE | documented_keys() | {"okta_issuer": provider.issuer, "strict": True}
        keys |= {"enable_argocd": True, "enable_load_balancer_controller": True}
        keys["argocd_group_roles"][ODD_GROUP] = "readonly"
        keys |= {"teams": TEAMS, "argocd_applications": TEAM_APPLICATIONS}
        project = write_project(tmp_path_factory.mktemp("project"), dev=keys)
        with Sandbox(project) as sandbox:
            stack = Stack(sandbox)
            # Argo CD then gets the issuer from its ConfigMap, and the ID from the Secret.
            stack.pulumi("config", "set", "--secret", "energon:okta_client_id", CLIENT_ID)
            stack.store_secret(SECRET_NAME, SECRET)
            stack.up()
            argocd = ArgoCd(stack, provider, dead_end)
            provider.register(argocd.outputs["argocd_sso_callback_url"], SECRET)
            argocd.install()
            argocd.start()
            yield argocd


@pytest.fixture(scope="module")
def repository(argocd):
    folder = argocd.folder / "repository"
    folder.mkdir()
    (folder / "map.yaml").write_text(yaml.safe_dump(reference("v1", "ConfigMap", "hello")))
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "Start"]):
        argocd.stack.run("git", "-C", folder, *identity, *command)
    return folder.as_uri()


def project(name):
    anywhere = {"sourceRepos": ["*"], "destinations": [{"server": HERE, "namespace": "*"}]}
    return {"project": {"metadata": {"name": name}, "spec": anywhere}}


def application(name, project, repository, namespace="default"):
    source = {"repoURL": repository, "path": ".", "targetRevision": "HEAD"}
    destination = {"server": HERE, "namespace": namespace}
    spec = {"project": project, "source": source, "destination": destination}
    return {"metadata": {"name": name}, "spec": spec}


def stored(argocd, kind, name):
    return argocd.kube.get(reference("argoproj.io/v1alpha1", kind, name, "argocd"))


def create(argocd, token, name, project, repository):
    answer = argocd.call(token, "POST", "applications", application(name, project, repository))
    assert answer.ok, answer.text


@pytest.fixture(scope="module")
def admin(argocd):
    token = argocd.sign_in("platform-admins")
    answer = argocd.call(token, "POST", "projects", project("payments"))
    assert answer.ok, answer.text
    return token


@pytest.mark.parametrize(
    ("name", "groups", "reads", "writes"),
    [
        ("admins", ["everyone", "platform-admins"], True, True),
        ("readers", ["developers"], True, False),
        ("quoted", [ODD_GROUP], True, False),
        ("others", ["everyone", "Ops"], False, False),
        ("loners", [], False, False),
        # The exception that the docs warn of.
        ("built-in", ["admin"], True, True),
    ],
)
def test_a_user_can_do_just_what_the_groups_role_allows(
    argocd, admin, repository, name, groups, reads, writes
):
    create(argocd, admin, name, "default", repository)
    token, path = argocd.sign_in(*groups), f"applications/{name}"

    def status(method, path, body=None):
        return argocd.call(token, method, path, body).status_code

    user = argocd.call(token, "GET", "session/userinfo").json()
    assert (user["loggedIn"], user.get("groups", [])) == (True, groups)
    for kind in ("applications", "projects", "clusters"):
        assert bool(argocd.call(token, "GET", kind).json().get("items")) == reads, kind
    for each in (path, f"{path}/manifests", "projects/default"):
        assert status("GET", each) == (ALLOWED if reads else DENIED), each

    expected = ALLOWED if writes else DENIED
    new = application(f"{name}-new", "default", repository)
    assert status("POST", "projects", project(name)) == expected
    assert status("POST", "applications", new) == expected
    assert status("PUT", f"{path}/spec", new["spec"] | {"revisionHistoryLimit": 3}) == expected
    assert status("POST", f"{path}/sync", {}) == expected
    live = stored(argocd, "Application", name)
    assert status("DELETE", f"{path}?cascade=false") == expected
    assert {
        bool(stored(argocd, "AppProject", name)),
        bool(stored(argocd, "Application", f"{name}-new")),
        "revisionHistoryLimit" in live["spec"],
        "operation" in live,
        not stored(argocd, "Application", name),
    } == {writes}


def test_nothing_can_be_read_without_signing_in(argocd):
    assert argocd.request("GET", "/api/v1/projects").status_code == 401


def test_own_policy_lines_and_oidc_settings_apply_beside_energons(argocd, admin, repository):
    create(argocd, admin, "ledger", "payments", repository)
    create(argocd, admin, "website", "default", repository)
    token = argocd.sign_in("payments")
    answer = argocd.call(token, "POST", "applications/ledger/sync", {})
    assert answer.ok, answer.text
    assert argocd.call(token, "POST", "applications/website/sync", {}).status_code == DENIED
    assert argocd.call(token, "DELETE", "applications/ledger").status_code == DENIED
    login = argocd.request("GET", "/auth/login").headers["Location"]
    assert parse_qs(urlsplit(login).query)["code_challenge_method"] == ["S256"]


def test_the_local_admin_signs_in_with_the_password_that_the_output_prints(argocd):
    argocd.stack.kubectl("version")  # Writes the kubeconfig.
    password = argocd.stack.run("sh", "-c", argocd.outputs["argocd_admin_password_command"]).stdout
    body = {"username": "admin", "password": password}
    token = argocd.request("POST", "/api/v1/session", json=body).json()["token"]
    assert argocd.call(token, "POST", "projects", project("local")).ok


@pytest.mark.parametrize(
    ("group", "team", "other"),
    [("billing-devs", "billing", "search"), (CSV_GROUP, "search", "billing")],
)
def test_a_member_syncs_its_teams_application_and_cannot_touch_anothers(argocd, group, team, other):
    token = argocd.sign_in(group)

    def names(kind):
        return [
            each["metadata"]["name"] for each in argocd.call(token, "GET", kind).json()["items"]
        ]

    assert (names("applications"), names("projects")) == ([f"{team}-api"], [team])
    theirs, path = stored(argocd, "Application", f"{other}-api"), f"applications/{other}-api"
    for call in (
        ("GET", path),
        ("POST", f"{path}/sync", {}),
        ("PUT", f"{path}/spec", theirs["spec"] | {"project": team}),
        ("DELETE", path),
    ):
        assert argocd.call(token, *call).status_code == DENIED, call
    assert stored(argocd, "Application", f"{other}-api") == theirs

    answer = argocd.call(token, "POST", f"applications/{team}-api/sync", {})
    assert answer.ok, answer.text
    own = stored(argocd, "Application", f"{team}-api")
    assert own["operation"]["sync"]["revision"] == PINNED["revision"]
    assert own["spec"]["destination"]["namespace"] == team


def test_a_member_creates_applications_only_inside_its_namespace(argocd, repository):
    token = argocd.sign_in("billing-devs")

    def attempt(project, namespace):
        new = application("billing-own", project, repository, namespace)
        return argocd.call(token, "POST", "applications", new)

    for project, namespace in (("default", "billing"), ("search", "search"), ("", "billing")):
        assert attempt(project, namespace).status_code == DENIED
    for namespace in ("search", "argocd", "kube-system", "billing-2"):
        answer = attempt("billing", namespace)
        assert answer.status_code == INVALID
        assert "do not match any of the allowed destinations" in answer.text
    assert not stored(argocd, "Application", "billing-own")

    answer = attempt("billing", "billing")
    assert answer.ok, answer.text
    for project, namespace, status in (
        ("default", "billing", DENIED),
        ("billing", "search", INVALID),
    ):
        moved = application("billing-own", project, repository, namespace)["spec"]
        assert (
            argocd.call(token, "PUT", "applications/billing-own/spec", moved).status_code == status
        )
    assert argocd.call(token, "DELETE", "applications/billing-own?cascade=false").ok


def test_a_member_deploys_only_from_its_teams_repositories(argocd, repository):
    new = application("search-own", "search", repository, "search")
    answer = argocd.call(argocd.sign_in(CSV_GROUP), "POST", "applications", new)
    assert answer.status_code == INVALID
    assert "is not permitted in project" in answer.text


def test_only_an_admin_may_save_a_teams_project_and_argo_cd_finds_it_valid(argocd, admin):
    member = argocd.sign_in(CSV_GROUP)
    saved = {"project": argocd.call(member, "GET", "projects/search").json()}
    assert argocd.call(member, "PUT", "projects/search", saved).status_code == DENIED
    planned = stored(argocd, "AppProject", "search")["spec"]
    answer = argocd.call(admin, "PUT", "projects/search", saved)
    assert answer.ok, answer.text
    # Argo CD would drop a field that it does not know.
    assert stored(argocd, "AppProject", "search")["spec"] == planned
    for right in (("applicationsets", "create"), ("exec", "create"), ("applications", "override")):
        assert not can(argocd, member, *right, "search/search-api")
    assert can(argocd, member, "logs", "get", "search/search-api")


@pytest.fixture
def judge(argocd):
    """The server, for a test that changes its RBAC settings."""
    yield argocd
    assert argocd.load_rbac(argocd.values["configs"]["rbac"])


def problems(rbac):
    return list(rbac_problems({"configs": {"rbac": rbac}}, {}, is_pinned=True))


def can(argocd, token, resource, action, name):
    answer = argocd.call(token, "GET", f"account/can-i/{resource}/{action}/{name}")
    return answer.json()["value"] == "yes"


LINES = ["g, ops, role:admin", 'g,"a, ""b""",role:admin', "p, ops, logs, get, */*, allow", "# a, b"]
NOISE = [
    '"',
    '"',
    '""',
    ",",
    ",",
    " ",
    "\t",
    "\r",
    "\n",
    "#",
    "'",
    "2",
    "\xa0",
    "\ufeff",
    "\x1f",
    "",
]


def test_energon_refuses_just_the_lines_that_argo_cd_cannot_load(judge):
    choose, verdicts = random.Random(0), []
    for _ in range(150):
        text = choose.choice(LINES)
        for _ in range(choose.randint(1, 2)):
            edges = [0, len(text), *(i + 1 for i, each in enumerate(text) if each in ', "')]
            at = choose.choice([*edges, *edges, choose.randrange(len(text))])
            text = text[:at] + choose.choice(NOISE) + text[at + (choose.random() < 0.2) :]
        rbac = {choose.choice(["policy.csv", "policy.team.csv"]): text}
        verdicts.append(judge.load_rbac(rbac))
        assert verdicts[-1] != any(each.fatal for each in problems(rbac)), repr(text)
    assert 40 < sum(verdicts) < 110


# A request, and ways to write its object in a rule. Each either matches it or matches nothing.
REQUESTS = {
    ("applications", "sync", "shop/api"): ["*", "*/*", "shop/*", "s*", "api", "shop", "shop/a?i"],
    ("logs", "get", "shop/api"): ["*/api", "api", '"{shop,x}/*"', '"{shop,x}"', "shop/[a-c]pi"],
    ("projects", "update", "shop"): ["*", "shop", "*/*", "shop/*", ""],
    ("gpgkeys", "create", ""): ["*", "*/*", "**", "ABCD"],
    ("clusters", "delete", "shop/east"): ["*", "*/*", "shop/*", ""],
}


def test_energon_warns_of_just_the_rules_that_give_no_right(judge):
    choose, verdicts, token = random.Random(0), [], judge.sign_in("team")

    def written(word):
        right = [word, "*", f"{word[:2]}*", f"*{word[-2:]}", f'"{{{word},x}}"', f"\t{word}"]
        wrong = [word[:-1], word.title(), f"{word} ", f"'{word}'", f"x{word}*", f"{word}|x"]
        return choose.choice(wrong if choose.random() < 0.12 else right)

    for _ in range(100):
        request = resource, action, _ = choose.choice(list(REQUESTS))
        effect = choose.choice(["allow"] * 20 + ["Allow", "allow # why", "permit"])
        rule = [written(resource), written(action), choose.choice(REQUESTS[request]), effect]
        role = choose.choice(["role:own"] * 20 + ["own", "role:other", "role:own # why"])
        rbac = {"policy.csv": f"p, role:own, {', '.join(rule)}", "policy.b.csv": f"g, team, {role}"}
        assert judge.load_rbac(rbac)
        verdicts.append(can(judge, token, *request))
        is_warned_of = any(not each.is_advice for each in problems(rbac))
        # A wildcard also covers resources whose objects have another form.
        if verdicts[-1] or "*" not in rule[0]:
            assert verdicts[-1] != is_warned_of, rbac
    assert 25 < sum(verdicts) < 75


def test_a_right_to_sync_is_not_enough_without_a_right_to_get(judge, admin, repository):
    create(judge, admin, "hidden", "default", repository)
    rbac = {"policy.csv": "p, role:own, applications, sync, */*, allow\ng, team, role:own"}
    assert judge.load_rbac(rbac)
    token = judge.sign_in("team")
    assert can(judge, token, "applications", "sync", "default/hidden")
    assert judge.call(token, "POST", "applications/hidden/sync", {}).status_code == DENIED
    assert problems(rbac)


READER = "g, team, role:readonly"
OWN = "g, team, role:own\np, role:own, applications, get, "
REGEX = {"policy.matchMode": "regex"}


@pytest.mark.parametrize(
    ("rbac", "reads", "is_reported"),
    [
        ({"policy.default": "role:readonly"}, True, False),
        ({"policy.default": "readonly"}, False, True),
        ({"policy.csv": "g, team, admin"}, True, False),
        ({"policy.csv": "g, team , role:readonly"}, False, True),
        ({"policy.csv": "g, *, role:readonly"}, False, True),
        ({"policy.csv": "g, , role:readonly"}, True, True),
        ({"policy.csv": "p, team, applications, get, *, allow"}, False, True),
        ({"policy.csv": "p, team, applications, get, *, allow\ng, team, role:none"}, True, False),
        ({"policy-team.csv": READER}, False, True),
        ({"policy.csv": READER, "scopes": ""}, True, False),
        ({"policy.csv": READER, "scopes": "- email\n- groups"}, True, False),
        ({"policy.csv": READER, "scopes": "[groups email]"}, False, True),
        ({"policy.csv": READER} | REGEX, False, True),
        ({"policy.csv": OWN + "sho.*, allow"} | REGEX, True, False),
        ({"policy.csv": OWN + "shop, allow"} | REGEX, True, False),
        ({"policy.csv": OWN + "*/*, allow"} | REGEX, False, True),
        ({"policy.csv": OWN + "sho.*, allow", "policy.matchMode": "Regex"}, False, True),
    ],
)
def test_argo_cd_bears_out_each_warning(judge, rbac, reads, is_reported):
    assert judge.load_rbac(rbac)
    assert can(judge, judge.sign_in("team"), "applications", "get", "shop/api") == reads
    assert bool(problems(rbac)) == is_reported


@pytest.mark.parametrize("rbac", [{"policy.csv": "g, team"}, {"scopes": "groups"}])
def test_a_server_does_not_start_with_what_energon_refuses(judge, rbac):
    assert ConfigError(problems(rbac)).errors
    assert not judge.load_rbac(rbac)
    assert judge.start_server("second").wait(120) != 0
    last = json.loads(judge.log("second").splitlines()[-1])
    assert last["level"] == "fatal"
    assert "invalid RBAC policy" in last["msg"] or "scopes" in last["msg"]


def test_a_wrong_secret_fails_and_a_rotated_one_works_with_no_restart(argocd):
    rotated = "canary-second+9e/7=_"
    argocd.provider.register(argocd.outputs["argocd_sso_callback_url"], rotated)
    refusal = argocd.callback("platform-admins")
    assert "invalid_client" in refusal.text
    assert "argocd.token" not in refusal.headers.get("Set-Cookie", "")

    values = argocd.values
    argocd.stack.store_secret(SECRET_NAME, json.dumps({"client_secret": rotated}))
    argocd.stack.up()
    eventually(argocd.accepts_sign_ins, seconds=30)
    assert argocd.call(argocd.sign_in("platform-admins"), "POST", "projects", project("late")).ok
    assert argocd.values == values
    assert "canary" not in json.dumps(values) + argocd.stack.printed + argocd.stack.state_files()


def test_argo_cd_listens_and_connects_only_on_loopback(argocd, dead_end):
    sockets = argocd.sockets()
    # Redis, and each of the two servers with its metrics.
    assert len([each for each in sockets if each.status == psutil.CONN_LISTEN]) == 5
    assert {end.ip for each in sockets for end in (each.laddr, each.raddr) if end} == {LOOPBACK}
    assert select.select([dead_end], [], [], 0)[0] == []
