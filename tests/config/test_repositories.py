"""`argocd_repositories`: the Secrets that it makes, and the mistakes that it names."""

import base64
import hmac
import json

import pytest
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from energon.config.framework.messages import Concealed
from energon.config.platform.gitops.known_hosts import IN_THE_CHART
from energon.offline import monitor
from energon.testing import plan_project
from tests.components.test_upstream_schemas import defaults_of
from tests.every_input.comparison import _with_secrets_open
from tests.helpers import (
    BARE,
    account,
    by_key,
    chart_values,
    config,
    invalid,
    planned,
    refused,
    warnings,
)
from tests.offline.projects import stack_text, write_project

KEY, APP = "argocd_repositories.a", "argocd_applications.shop.repository"
ARGO = BARE | {"enable_argocd": True, "argocd_ingress_enabled": False, "domain_name": None}
SECURE = {"secure": "v1:abc"}

_PAIR = Ed25519PrivateKey.from_private_bytes(bytes(32))
SSH_KEY = _PAIR.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.OpenSSH, pem.NoEncryption())
SSH_KEY = SSH_KEY.decode()
LOCKED_KEY = _PAIR.private_bytes(
    pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.BestAvailableEncryption(b"passphrase")
).decode()
HOST_KEY = _PAIR.public_key().public_bytes(pem.Encoding.OpenSSH, pem.PublicFormat.OpenSSH).decode()

HTTPS = {"url": "https://git.example.com/shop.git", "username": "git", "secret_name": "argocd/a"}
SSH = {"url": "git@github.com:example/shop.git", "secret_name": "argocd/a"}
OWN_SSH = SSH | {"url": "ssh://git@git.example.com:2222/shop.git"}
GITHUB_APP = SSH | {"url": "https://github.com/example/", "match_prefix": True}
GITHUB_APP |= {"github_app_id": 12, "github_app_installation_id": 34567890}
REGISTRY = HTTPS | {"url": "oci://ghcr.io/example"}


def stack(entry, application=None, **others):
    applications = {"shop": application} if application else {}
    return ARGO | {
        "argocd_repositories": {"a": entry, **others},
        "argocd_applications": applications,
    }


@pytest.fixture
def secret_of(monkeypatch):
    """The type and the data of an entry's Secret, which a plan would hide."""
    monkeypatch.setattr(monitor, "readable", _with_secrets_open)

    def read(entry, stored="canary"):
        sample = account({"secrets": {"argocd/a": stored}}, **ARGO)
        inputs = planned(sample, **stack(entry)).one("Secret").inputs
        (kind,) = inputs["metadata"]["labels"].values()
        return kind, json.loads(inputs["stringData"])["value"]

    return read


def test_each_kind_of_repository_gets_the_fields_that_argo_cd_reads(secret_of):
    login = {"name": "a", "username": "git", "password": "canary"}
    assert secret_of(
        HTTPS | {"project": "default"}, '{"username": "git", "password": "canary"}'
    ) == (
        "repository",
        login | {"url": HTTPS["url"], "type": "git", "project": "default"},
    )
    helm = {"url": "ghcr.io/example", "type": "helm", "enableOCI": "true"}
    assert secret_of(REGISTRY)[1] == login | helm
    artifact = {"url": "oci://ghcr.io/example", "type": "oci"}
    assert secret_of(REGISTRY | {"type": "oci"})[1] == login | artifact
    assert secret_of(SSH, SSH_KEY.replace("\n", "\r\n").strip())[1]["sshPrivateKey"] == SSH_KEY
    in_config = GITHUB_APP | {"secret_name": None, "github_app_private_key": SECURE}
    assert secret_of(in_config) == (
        "repo-creds",
        {
            "url": "https://github.com/example/",
            "type": "git",
            "githubAppID": "12",
            "githubAppInstallationID": "34567890",
            "githubAppPrivateKey": "stand-in-for-github_app_private_key",
        },
    )


def test_credentials_are_in_no_plan_and_applications_wait_for_them():
    in_config = {"url": "https://b.example/b", "username": "git", "password": SECURE}
    keys = stack(HTTPS, {"repository": HTTPS["url"]}, b=in_config)
    plan = planned(account({"secrets": {"argocd/a": "canary"}}, **ARGO), **keys)
    assert not any(word in str(plan.as_json()) for word in ("canary", "stand-in-for"))
    assert len(plan.all("Secret")) == 2
    assert set(plan.all("Secret")) <= plan.before(plan.one("Application"))


@pytest.mark.parametrize(
    ("entry", "key"),
    [(HTTPS, "password"), (SSH, "ssh_private_key"), (GITHUB_APP, "github_app_private_key")],
)
def test_a_credential_in_plain_text_is_refused_unseen(entry, key):
    keys = stack(entry | {"secret_name": None, key: "canary"})
    for errors in (invalid(**keys), refused(**keys)):
        assert list(errors) == [f"{KEY}.{key}"]
        assert "is in plain text" in str(errors)
        assert "canary" not in str(errors)


def test_a_plan_tells_the_plain_values_of_a_file_from_the_secret_ones(tmp_path):
    login = {"url": "https://a.example/a", "username": "git", "password": SECURE}
    other = {"url": "https://b.example/b", "username": dict(SECURE), "password": "canary"}
    text = stack_text(**stack(login, b=other) | {"domain_name": ""})
    errors = by_key(plan_project(write_project(tmp_path, dev=text), "dev").errors)
    assert set(errors) == {"argocd_repositories.b.username", "argocd_repositories.b.password"}
    assert "canary" not in str(errors)


@pytest.mark.parametrize(
    ("entry", "stored", "words"),
    [
        (HTTPS, None, "has no text secret"),
        (HTTPS, '{"a": "canary", "b": "canary"}', "JSON with the key password"),
        (HTTPS, "canary\nmore", "must be one line"),
        (SSH, "canary", "whole private key"),
        (SSH, json.dumps({"private_key": SSH_KEY.replace("\n", " ")}), "line breaks"),
        (SSH, LOCKED_KEY, "passphrase"),
        (GITHUB_APP, SSH_KEY, "RSA key"),
    ],
    ids=range(7),
)
def test_an_unusable_secret_is_refused_unseen(entry, stored, words):
    sample = account({"secrets": {"argocd/a": stored} if stored else {}}, **ARGO)
    message = refused(sample, **stack(entry))[f"{KEY}.secret_name"]
    assert words in message
    assert "canary" not in message
    assert "BEGIN" not in message


@pytest.mark.parametrize(
    ("entry", "key"),
    [
        (HTTPS | {"username": None}, "username"),
        (HTTPS | {"secret_name": None}, "password"),
        (HTTPS | {"password": Concealed("x")}, "secret_name"),
        (HTTPS | {"url": "http://git.example.com/shop.git"}, "url"),
        (HTTPS | {"url": "https://me:canary@git.example.com/shop.git"}, "url"),
        (HTTPS | {"type": "oci"}, "type"),
        (HTTPS | {"known_hosts": f"git.example.com {HOST_KEY}"}, "known_hosts"),
        (SSH | {"username": "git"}, "username"),
        (SSH | {"type": "helm"}, "type"),
        (OWN_SSH | {"known_hosts": f"git.example.com {HOST_KEY}"}, "known_hosts"),
        (OWN_SSH | {"known_hosts": HOST_KEY}, "known_hosts"),
        (REGISTRY | {"type": "git"}, "type"),
        (REGISTRY | {"github_app_id": 1}, "github_app_id"),
        (GITHUB_APP | {"username": "git"}, "username"),
        (GITHUB_APP | {"github_app_installation_id": None}, "github_app_installation_id"),
        (GITHUB_APP | {"url": "https://git.example.com/"}, "github_app_enterprise_base_url"),
        (GITHUB_APP | {"project": "default"}, "project"),
        ({"url": "https://github.com/example/", "match_prefix": True}, "password"),
    ],
)
def test_what_argo_cd_would_ignore_or_fail_on_is_refused(entry, key):
    errors = invalid(**stack(entry))
    assert list(errors) == [f"{KEY}.{key}"]
    assert "canary" not in str(errors)


@pytest.mark.parametrize(
    "url", ["ssh://git:canary@git.example.com/a.git", "https://me:canary/b+c=@git.example.com/a"]
)
def test_any_password_in_a_url_is_refused_unseen(url):
    errors = invalid(**stack(SSH, {"repository": url}), vpc_id=url)
    assert "holds credentials" in errors[APP]
    assert "canary" not in str(errors)


@pytest.mark.parametrize(
    "url", ["https://git.example.com:8443/@team/a", "https://[::1]:8443/@a", "ssh://git@a:22/b@c"]
)
def test_a_port_or_an_at_sign_in_a_path_is_no_password(url):
    assert config(**stack(SSH, {"repository": url})).argocd_applications["shop"].url == url


def test_an_artifact_needs_a_recent_argo_cd():
    keys = stack(REGISTRY | {"type": "oci"})
    assert list(invalid(**keys, argocd_chart_version="8.2.7")) == [f"{KEY}.type"]


def test_two_entries_for_one_repository_are_refused():
    twin = SSH | {"url": "ssh://git@GitHub.com/example/shop"}
    assert list(invalid(**stack(SSH, b=twin))) == ["argocd_repositories.b.url"]


def hashed(server):
    salt = bytes(20)
    parts = (salt, hmac.digest(salt, server.encode(), "sha1"))
    return "|1|" + "|".join(base64.b64encode(each).decode() for each in parts)


@pytest.mark.parametrize(
    "host", ["[git.example.com]:2222", "a,[*.example.com]:2222", hashed("[git.example.com]:2222")]
)
def test_a_servers_key_is_found_as_ssh_would_find_it(host):
    assert warnings(**stack(OWN_SSH | {"known_hosts": f"# a comment\n{host} {HOST_KEY}"})) == {}


def test_an_unknown_server_is_named_and_its_key_reaches_the_chart():
    assert "ssh-keyscan" in warnings(**stack(OWN_SSH))[f"{KEY}.known_hosts"]
    line = f"[git.example.com]:2222 {HOST_KEY}\n"
    keys = stack(OWN_SSH | {"known_hosts": line})
    assert chart_values(planned(**keys), "argo-cd")["configs"]["ssh"] == {"extraHosts": line}
    own = {"configs": {"ssh": {"extraHosts": f"other {HOST_KEY}"}}}
    assert list(warnings(**keys, argocd_values=own)) == ["argocd_values.configs.ssh.extraHosts"]


def test_host_keys_may_have_tabs_and_byte_order_marks_but_not_share_a_line():
    lines = [f"[git.example.com]:2222 {HOST_KEY}", f"other {HOST_KEY}"]
    saved = "".join(f"\ufeff{line}\r\n" for line in lines).replace(" ", "\t")
    hosts = config(**stack(OWN_SSH | {"known_hosts": saved})).argocd_known_hosts
    assert hosts.splitlines() == lines
    errors = invalid(**stack(OWN_SSH | {"known_hosts": " ".join(lines)}))
    assert "several keys on line 1" in errors[f"{KEY}.known_hosts"]


def test_a_pasted_private_key_reaches_argo_cd_clean(secret_of):
    _, data = secret_of(SSH, SSH_KEY.replace("\n", " \r\n\r\n  "))
    assert data["sshPrivateKey"] == SSH_KEY


def test_the_known_servers_are_the_charts():
    lines = defaults_of("argo-cd-10.1.1")["configs"]["ssh"]["knownHosts"].splitlines()
    assert {line.split()[0] for line in lines} == set(IN_THE_CHART)


CHART = {"chart": "shop", "revision": "1.0.0"}


@pytest.mark.parametrize(
    ("entry", "application", "words"),
    [
        (SSH, {"repository": "ssh://git@github.com/example/shop"}, None),
        (SSH | {"url": "git@github.com:example/", "match_prefix": True}, {}, None),
        (REGISTRY, CHART | {"repository": REGISTRY["url"]}, None),
        (SSH | {"url": "git@github.com:example/other.git"}, {}, "is given no key"),
        (SSH | {"secret_name": None}, {}, "is given no key"),
        (SSH, {"repository": "https://github.com/example/shop"}, "only for the URL git@"),
        (REGISTRY, {"repository": REGISTRY["url"]}, "only for the type helm"),
        (HTTPS | {"url": "https://a.example"}, CHART | {"repository": "https://a.example"}, "type"),
    ],
)
def test_an_application_that_misses_its_credentials_is_named(entry, application, words):
    found = warnings(**stack(entry, {"repository": SSH["url"]} | application))
    assert list(found) == [APP] * bool(words)
    assert words is None or words in found[APP]


@pytest.mark.parametrize(
    ("url", "more", "words"),
    [
        ("https://git.example.com", {"match_prefix": True}, "Add a slash"),
        ("oci://123456789012.dkr.ecr.us-east-1.amazonaws.com/charts", {}, "twelve hours"),
    ],
)
def test_a_risk_is_named_even_under_strict(url, more, words):
    assert words in warnings(strict=True, **stack(HTTPS | more | {"url": url}))[f"{KEY}.url"]
