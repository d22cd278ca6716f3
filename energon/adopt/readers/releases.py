"""Helm releases: Karpenter's and Argo CD's are taken, with the values that they have."""

from dataclasses import dataclass, field

from energon.adopt.findings import Findings, Home, as_document
from energon.adopt.readers import karpenter
from energon.adopt.readers.hand_edits import hand_edits
from energon.adopt.readers.managers import gitops_tool_of, release_of
from energon.adopt.readers.roles import Roles
from energon.adopt.survey import Json, Survey
from energon.config.foundation.versions import numbers, oldest_karpenter
from energon.config.framework.documents import value_at
from energon.config.framework.problems import listed
from energon.config.framework.yaml_writing import dump_yaml
from energon.config.platform.controllers import ARGO_CD, KARPENTER, Controller
from energon.direct.helm import CURRENT_RECORDS, record_in
from energon.resource_types import HELM_RELEASE

_ARGO_CD, _KARPENTER = Home("ArgoCd", "argocd"), karpenter.HOME
# Helm does not record a chart's repository, and other publishers use the same names.
_PUBLISHERS = {
    ARGO_CD.chart: "https://github.com/argoproj/argo-helm",
    **dict.fromkeys(KARPENTER.charts, "https://karpenter.sh/"),
}
_WITHOUT_SECRETS = (
    "affinity controller.image controller.resources dnsPolicy fullnameOverride logLevel "
    "nameOverride nodeSelector priorityClassName serviceAccount settings tolerations "
    "topologySpreadConstraints"
)
"""In these charts, no text under these paths is a secret. Any other text may be one."""


@dataclass(frozen=True)
class Release:
    name: str
    namespace: str
    status: str
    chart: str
    version: str
    publisher: str
    values: Json = field(repr=False)
    manifest: str = field(repr=False)

    @property
    def id(self) -> str:
        return f"{self.namespace}/{self.name}"


class Charts(dict[str, Release]):
    """The releases to take, by their charts' names."""

    def is_karpenters(self, association: Json) -> bool:
        release = self.get(KARPENTER.chart)
        account = (association["namespace"], association["serviceAccount"])
        return release is not None and account == (release.namespace, _account_of(release))


def _account_of(release: Release) -> str:
    """As the chart names its service account."""
    stem = release.values.get("nameOverride") or release.chart
    full_name = release.name if stem in release.name else f"{release.name}-{stem}"
    named = value_at(release.values, "serviceAccount", "name")
    return named or release.values.get("fullnameOverride") or full_name


def find_releases(live: Survey, found: Findings) -> Charts:
    charts = Charts()
    if obstacle := live.kubernetes_obstacle:
        why = f"Energon could not read them. {obstacle.rstrip('.')}"
        found.leave("Karpenter, Argo CD and any other objects in the cluster", why)
        return charts
    releases = _installed(live)
    for release in releases:
        count = [each.chart for each in releases].count(release.chart)
        if why := _obstacle(live, release, count):
            found.leave(f"the Helm release {release.id}", why)
        else:
            charts[release.chart] = release
    if KARPENTER.chart not in charts and (crds := charts.pop(KARPENTER.crd_chart, None)):
        found.leave(f"the Helm release {crds.id}", "Karpenter's own release is not taken")
    return charts


def _installed(live: Survey) -> list[Release]:
    """The newest revision of each release."""
    records = filter(None, map(record_in, live.objects(CURRENT_RECORDS)))
    revisions = map(_release, sorted(records, key=lambda record: record["version"]))
    newest = {each.id: each for each in revisions}
    return [each for _, each in sorted(newest.items()) if each.status != "uninstalled"]


def _release(record: Json) -> Release:
    chart = record["chart"]["metadata"]
    return Release(
        record["name"],
        record["namespace"],
        record["info"]["status"],
        chart["name"],
        chart["version"].removeprefix("v"),
        chart.get("home", ""),
        record.get("config") or {},
        record.get("manifest", ""),
    )


def _obstacle(live: Survey, release: Release, count: int) -> str | None:
    """The first update upgrades a release to itself, so whatever that could change is left."""
    if release.chart not in _PUBLISHERS:
        return "adoption takes only Karpenter's and Argo CD's releases"
    if release.publisher.rstrip("/") != (publisher := _PUBLISHERS[release.chart]).rstrip("/"):
        return f"its chart is not the one from {publisher}"
    if count > 1:
        return "the cluster has several releases of this chart"
    if release.status != "deployed":
        return f"Helm reports it as {release.status}. Repair it before you adopt"
    deployments = live.objects(f"/apis/apps/v1/namespaces/{release.namespace}/deployments")
    own = (each for each in deployments if release_of(each) == release.name)
    if tool := next(filter(None, map(gitops_tool_of, own)), None):
        return f"{tool} manages it"
    if edits := [*hand_edits(live, release.namespace, release.manifest)]:
        return (
            f"Helm would undo the edits that were made outside it to {listed(edits, 5)}. Put them "
            "in the release's values, and upgrade it, before you adopt"
        )
    if release.chart == ARGO_CD.chart:
        is_at_home = release.namespace == ARGO_CD.namespace
        return None if is_at_home else f"Energon's Argo CD runs in {ARGO_CD.namespace}"
    least = max(oldest_karpenter(live.view["version"]), "1.0.0", key=numbers)
    if numbers(release.version) < numbers(least):
        return f"Energon needs Karpenter {least} or later here. Upgrade it before you adopt"
    if release.values.get("extraObjects") and release.namespace != KARPENTER.namespace:
        return f"its later move to {KARPENTER.namespace} would delete its extraObjects"
    return None


def read(live: Survey, found: Findings, roles: Roles, charts: Charts) -> None:
    for row in (KARPENTER, ARGO_CD):
        found.keys[str(row.switch)] = row.chart in charts
    if release := charts.get(ARGO_CD.chart):
        _take(found, _ARGO_CD, ARGO_CD, release)
        found.take(_ARGO_CD, "kubernetes:core/v1:Namespace", "argocd/argocd", release.namespace)
        found.keys["argocd_ingress_enabled"] = False
    if release := charts.get(KARPENTER.chart):
        _take(found, _KARPENTER, KARPENTER, release)
        if release.namespace != KARPENTER.namespace:
            found.inputs["Release/karpenter/karpenter", "namespace"] = release.namespace
        if crds := charts.get(KARPENTER.crd_chart):
            found.take(_KARPENTER, HELM_RELEASE, name := f"karpenter/{crds.chart}", crds.id)
            if crds.values:  # The config has no key for them.
                found.inputs[f"Release/{name}", "values"] = crds.values
        association = next(filter(charts.is_karpenters, live.members("association")), None)
        karpenter.read(live, found, roles, release.values, association)


def _take(found: Findings, home: Home, row: Controller, release: Release) -> None:
    name, key = f"{home.key}/{row.chart}", row.values_key
    found.take(home, HELM_RELEASE, name, release.id)
    found.live.append((f"Release/{name}", "values"))
    found.keys[row.version_key] = release.version
    if _may_hold_a_secret(release.values):
        found.keys[key] = dump_yaml(release.values)
        found.secret_keys.add(key)
    elif release.values:
        found.keys[key] = as_document(release.values)


def _may_hold_a_secret(value: object, path: str = "") -> bool:
    if path in _WITHOUT_SECRETS.split():
        return False
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return any(_may_hold_a_secret(item, f"{path}.{key}".lstrip(".")) for key, item in items)
    return isinstance(value, str) and value != ""
