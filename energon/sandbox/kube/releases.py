"""Helm releases. No chart is rendered: Helm's record is stored, and the chart's CRDs are added."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from energon.config.framework.documents import merged
from energon.sandbox.charts import records
from energon.sandbox.errors import ProviderError
from energon.sandbox.kube import crds
from energon.sandbox.kube.api import Object, ignoring_status, reference
from energon.sandbox.kube.cluster import Cluster
from energon.sandbox.kube.values import INPUTS, auto_name, changes
from energon.sandbox.plugin import UNKNOWN, Change, Secret, keep_secrets, reveal

_NAME = re.compile(r"[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*")
_MAX_NAME = 53
DEFAULT_SECONDS = 300
_IN_CRDS_FOLDER = {
    "karpenter": crds.KARPENTER,
    "aws-load-balancer-controller": crds.LOAD_BALANCER,
    "secrets-store-csi-driver": crds.SECRETS_STORE,
}
_WITH_CLUSTER_ROLES = (*_IN_CRDS_FOLDER, "argo-cd")


class FailedRelease(ProviderError):
    """Helm has recorded the release, so it stays in the state, and the next update upgrades it."""

    def __init__(self, message: str, id_: str, state: Object) -> None:
        super().__init__(message)
        self.id, self.state = id_, state


@dataclass(frozen=True)
class _Definitions:
    kinds: tuple[crds.Kind, ...] = ()
    templated: bool = False
    """Helm owns templated CRDs. It creates a CRD from `crds/` if missing, and never updates it."""
    kept: bool = True


def _definitions(release: Object) -> _Definitions:
    match _chart(release):
        case "karpenter-crd":
            return _Definitions(crds.KARPENTER, templated=True, kept=False)
        case "argo-cd":
            switches = release.get("values", {}).get("crds") or {}
            kinds = crds.ARGO_CD if switches.get("install", True) else ()
            return _Definitions(kinds, templated=True, kept=switches.get("keep", True))
        case chart:
            return _Definitions(() if release.get("skipCrds") else _IN_CRDS_FOLDER.get(chart, ()))


def template(options: Object) -> list[Object]:
    """The answer to `kubernetes:helm:template`. The sandbox renders only the chart's CRDs."""
    release = {
        "chart": options["chart"],
        "values": options.get("values") or {},
        "skipCrds": options.get("skip_crd_rendering"),
    }
    return [crds.definition(kind) for kind in _definitions(release).kinds]


class Releases:
    def __init__(self, cluster: Cluster, urn: str) -> None:
        self._cluster = cluster
        self._urn = urn

    def check(self, olds: Object, news: Object, seed: bytes) -> Object:
        if news.get("valueYamlFiles"):
            raise ProviderError("the sandbox does not read valueYamlFiles: use values instead")
        defaults = {
            "name": olds.get("name") or auto_name(self._urn, seed),
            "namespace": self._cluster.namespace or "default",
            "timeout": DEFAULT_SECONDS,
            "values": {},
        }
        return defaults | {key: value for key, value in news.items() if key != "compat"}

    def diff(self, old_inputs: Object, state: Object, news: Object) -> tuple[list[Change], bool]:
        new, old = reveal(news), reveal(state.get(INPUTS, old_inputs))
        return changes(_mentioned(reveal(state), old, new), new, ["name", "namespace"]), False

    def create(self, inputs: Object, preview: bool) -> tuple[str, Object]:
        if preview:
            return "", inputs | {"status": UNKNOWN, "resourceNames": UNKNOWN}
        api, release = self._cluster.api, reveal(inputs)
        name, namespace = release["name"], release["namespace"]
        if len(name) > _MAX_NAME or not _NAME.fullmatch(name):
            raise ProviderError(
                f'release name "{name}": invalid release name, must match regex {_NAME.pattern} '
                f"and the length must not be longer than {_MAX_NAME}"
            )
        if records.newest(api, namespace, name):
            raise ProviderError("cannot re-use a name that is still in use")
        self._check_ownership(release)
        if release.get("createNamespace"):
            with ignoring_status(409):
                api.create(reference("v1", "Namespace", namespace), "helm")
        records.add(api, record := _record(release, revision=1))
        self._register(release, installing=True)
        return f"{namespace}/{name}", state_of(inputs, record)

    def update(self, state: Object, inputs: Object, preview: bool) -> Object:
        if preview:
            return self.create(inputs, preview)[1]
        api, release = self._cluster.api, reveal(inputs)
        current = records.newest(api, release["namespace"], release["name"])
        if current is None:
            raise ProviderError(f'"{release["name"]}" has no deployed releases')
        self._check_ownership(release)
        # An upgrade that gives no values at all keeps the earlier ones.
        if not release.get("resetValues") and (release.get("reuseValues") or not release["values"]):
            release["values"] = merged(current.get("config") or {}, release["values"])
        records.add(api, record := _record(release, revision=current["version"] + 1))
        self._register(release, installing=False)
        return state_of(inputs, record)

    def read(self, id_: str, inputs: Object, state: Object) -> tuple[Object, Object] | None:
        namespace, _, name = id_.rpartition("/")
        record = records.newest(self._cluster.api, namespace or "default", name)
        if record is None:
            return None
        chart, kept = record["chart"]["metadata"], state.get(INPUTS)
        # Helm does not record the chart's repository, nor which values are secret.
        imported = {
            "name": record["name"],
            "namespace": record["namespace"],
            "chart": chart["name"],
            "version": chart["version"],
            "values": record.get("config") or {},
            "timeout": 0,
        }
        inputs = kept.value if kept else imported
        current = state_of(inputs, record)
        # The input may be a range, so the version is read back only if it has moved.
        if reveal(state).get("status", {}).get("version") != chart["version"]:
            current["version"] = chart["version"]
        return inputs, current

    def delete(self, id_: str, state: Object, timeout: float) -> None:
        api, release = self._cluster.api, reveal(state)
        namespace, name = release["namespace"], release["name"]
        if records.newest(api, namespace, name) is None:
            raise ProviderError(f"uninstall: Release not loaded: {name}: release: not found")
        definitions = _definitions(release)
        for kind in () if definitions.kept else definitions.kinds:
            # As in Helm, the release's own timeout counts, and not the resource's.
            self._cluster.delete(kind.crd, release.get("timeout") or DEFAULT_SECONDS)
        records.remove(api, namespace, name)

    def _check_ownership(self, release: Object) -> None:
        if release.get("takeOwnership"):
            return
        api, definitions = self._cluster.api, _definitions(release)
        marks = records.owner_marks(release["namespace"], release["name"])
        for kind in definitions.kinds if definitions.templated else ():
            live = api.get(kind.crd)
            annotations = live["metadata"].get("annotations", {}) if live else {}
            if live and not marks.items() <= annotations.items():
                raise _owned_elsewhere("CustomResourceDefinition", live["metadata"]["name"])
        # These charts name their cluster roles after the release, whatever its namespace.
        for other in records.installed(api) if _chart(release) in _WITH_CLUSTER_ROLES else ():
            is_alike = other["chart"]["metadata"]["name"] == _chart(release)
            is_namesake = is_alike and other["name"] == release["name"]
            if is_namesake and other["namespace"] != release["namespace"]:
                raise _owned_elsewhere("ClusterRole", release["name"])

    def _register(self, release: Object, installing: bool) -> None:
        api, definitions = self._cluster.api, _definitions(release)
        for kind in definitions.kinds:
            if definitions.templated:
                crds.register(api, kind, records.owner_marks(release["namespace"], release["name"]))
            elif installing and api.get(kind.crd) is None:
                crds.register(api, kind)


def _chart(release: Object) -> str:
    return release["chart"].rpartition("/")[2]


def _owned_elsewhere(kind: str, name: str) -> ProviderError:
    return ProviderError(
        f'{kind} "{name}" exists and cannot be imported into the current release: invalid '
        "ownership metadata"
    )


def _mentioned(state: Any, *inputs: Any) -> Any:
    """The part of the state that the old or new inputs mention. The provider compares only that."""
    given = [each for each in inputs if isinstance(each, dict)]
    if not (given and isinstance(state, dict)):
        return state
    keys = (key for key in state if any(key in each for each in given))
    return {key: _mentioned(state[key], *(each.get(key) for each in given)) for key in keys}


def _record(release: Object, revision: int) -> Object:
    chart = {"apiVersion": "v2", "name": _chart(release), "version": release.get("version", "")}
    return {
        "name": release["name"],
        "namespace": release["namespace"],
        "version": revision,
        "info": {"status": "deployed", "last_deployed": datetime.now(UTC).isoformat()},
        "chart": {"metadata": chart},
        "config": release["values"],
    }


def state_of(inputs: Object, record: Object) -> Object:
    chart, release = record["chart"]["metadata"], reveal(inputs)
    identity = {"name": record["name"], "namespace": record["namespace"]}
    status = identity | {
        "status": record["info"]["status"],
        "revision": record["version"],
        "chart": chart["name"],
        "version": chart["version"],
        "appVersion": chart.get("appVersion", ""),
    }
    values = merged(release.get("values") or {}, record.get("config") or {})
    found = {"values": values, "resourceNames": {}, "status": status}
    return keep_secrets(release | identity | found, inputs) | {INPUTS: Secret(inputs)}
