"""Whether this machine can find each chart's version in its repository."""

import json
from base64 import b64encode
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any
from urllib.parse import urlencode
from urllib.request import parse_http_list, parse_keqv_list

import yaml

from energon.automation.checkup.before.update import NO_PLAN, Update
from energon.automation.checkup.before.web import NoAnswer, NotAsked, fetch
from energon.automation.checkup.report import Finding, NotRun, Passed, Result, Results
from energon.masking import Hidden, at, is_masked, known
from energon.resource_types import HELM_RELEASE

_MANIFEST = {"Accept": "application/vnd.oci.image.manifest.v1+json"}
_CORRECT_IT = "Correct the chart's version, or copy that version to your mirror."


class _Obstacle(Exception):
    """Its arguments are the cause and the fix."""


def check_charts(update: Update) -> Results:
    releases = [step.new for step in update.kept(HELM_RELEASE)]
    if update.failure and not releases:
        yield NotRun(NO_PLAN)
    with ThreadPoolExecutor() as pool:
        yield from pool.map(partial(_check, update), releases)


def _check(update: Update, release: Mapping[str, Any]) -> Result:
    title, place = f"release {release.get('name')}", ""
    try:
        chart, version = known(release["chart"]), known(release.get("version", ""))
        repository = known(at(release, "repositoryOpts", "repo"))
        place, _, name = (f"{repository}/{chart}" if repository else chart).rpartition("/")
        title = f"{name} {version}"
        if place.startswith("oci://"):
            _find_in_registry(chart, version)
        else:
            _find_in_index(place, name, version, _login(update, release))
    except Hidden:
        return NotRun(f"{title}: its repository or login is secret, or is not known yet.")
    except NotAsked as reason:
        return NotRun(f"{title}: {reason}.")
    except NoAnswer as reason:
        fix = (
            "Give this machine a route to the repository, set HTTPS_PROXY or SSL_CERT_FILE for "
            "your proxy, or name a mirror in chart_repositories."
        )
        cause = f"This machine cannot reach it: {reason}."
    except _Obstacle as obstacle:
        cause, fix = obstacle.args
    else:
        return Passed(title)
    return Finding(f"Pulumi could not pull the chart {title} from {place}.", cause, fix)


def _login(update: Update, release: Mapping[str, Any]) -> str:
    parts = []
    for name in ("username", "password"):
        value = at(release, "repositoryOpts", name)
        if is_masked(value):
            value = update.facts.setting(f"chart_repository_{name}") or value
        parts.append(known(value) or "")
    return f"Basic {b64encode(':'.join(parts).encode()).decode()}" if any(parts) else ""


def _find_in_index(repository: str, chart: str, version: str, login: str) -> None:
    answer = fetch(f"{repository.rstrip('/')}/index.yaml", login=login)
    if answer.status in (401, 403):
        cause = f"The repository {'refuses the login' if login else 'needs a login'}."
        raise _Obstacle(cause, "Check chart_repository_username and chart_repository_password.")
    try:
        # This loader leaves a version such as 1.10 as text.
        entries = at(yaml.load(answer.body, yaml.CBaseLoader), "entries")
    except yaml.YAMLError:
        entries = None
    if not isinstance(entries, dict):
        cause = f"That address has no index of charts: index.yaml answered {answer.status}."
        raise _Obstacle(cause, "Give the address that `helm repo add` would take.")
    versions = [str(at(each, "version")) for each in entries.get(chart, [])]
    if not versions:
        raise _Obstacle("The repository has no such chart.", "Correct its name, or mirror it.")
    if _bare(version) not in map(_bare, versions):
        raise _Obstacle(f"The repository lacks that version. It has {versions[0]}.", _CORRECT_IT)


def _bare(version: str) -> str:
    """Helm ignores a version's `v` and its build."""
    return version.removeprefix("v").partition("+")[0]


def _find_in_registry(reference: str, version: str) -> None:
    host, _, path = reference.removeprefix("oci://").partition("/")
    host = "registry-1.docker.io" if host == "docker.io" else host
    url = f"https://{host}/v2/{path}/manifests/{version.replace('+', '_')}"
    answer = fetch(url, _MANIFEST)
    scheme, _, challenge = answer.headers.get("WWW-Authenticate", "").partition(" ")
    if answer.status == 401 and scheme.lower() == "bearer":
        answer = fetch(url, _MANIFEST, _anonymous_login(challenge, path))
    if answer.status in (401, 403):
        raise NotAsked(
            "its registry needs a login, which only Helm can read. Try `helm show chart "
            f"{reference} --version {version}`"
        )
    if answer.status == 404:
        raise _Obstacle("The registry has no chart of that name and version.", _CORRECT_IT)
    if answer.status != 200:
        raise NoAnswer(f"it answered {answer.status}")


def _anonymous_login(challenge: str, path: str) -> str:
    """Even a public registry wants a token, which it gives to anyone."""
    try:
        asked = {"scope": f"repository:{path}:pull"} | parse_keqv_list(parse_http_list(challenge))
        granted = json.loads(fetch(f"{asked.pop('realm')}?{urlencode(asked)}").body)
        return f"Bearer {granted.get('token') or granted['access_token']}"
    except (ValueError, LookupError, AttributeError):
        return ""
