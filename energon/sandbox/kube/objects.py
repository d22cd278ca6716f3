"""Kubernetes objects of every kind, and Patch resources, as Pulumi resources."""

import base64
import copy
import secrets
from typing import Any

from energon.config.framework.documents import value_at
from energon.sandbox.errors import ProviderError
from energon.sandbox.kube import crds
from energon.sandbox.kube.api import ApiError, Object, UnknownKindError, reference
from energon.sandbox.kube.cluster import Cluster
from energon.sandbox.kube.immutable import IDENTITY, immutable_fields
from energon.sandbox.kube.values import INPUTS, auto_name, changes, prune
from energon.sandbox.plugin import UNKNOWN, Change, Secret, has_unknown, keep_secrets, reveal

_AUTONAMED = "pulumi.com/autonamed"
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_MANAGER = "__fieldManager"
_CREATOR = "pulumi-kubernetes"
_DELETE_SECONDS = 600


class Objects:
    def __init__(self, cluster: Cluster, urn: str, type_token: str) -> None:
        _, api_version, kind = type_token.split(":")
        self._cluster = cluster
        self._urn = urn
        self._api_version = api_version.removeprefix("core/")
        self._kind = kind.removesuffix("Patch")
        self._is_patch = kind != self._kind
        self._is_secret = (self._api_version, self._kind) == ("v1", "Secret")

    def check(self, olds: Object, news: Object, seed: bytes) -> Object:
        target = self._normalise(reveal(news))
        metadata = target.setdefault("metadata", {})
        if metadata is UNKNOWN:
            return self._conceal(target, news)
        if "name" not in metadata:
            if self._is_patch:
                raise ProviderError("patch resources require the `.metadata.name` field to be set")
            if "generateName" in metadata:
                raise ProviderError(
                    "the `.metadata.generateName` field is not supported in Server-Side Apply mode"
                )
            old = reveal(olds)
            was_autonamed = _annotation(old, _AUTONAMED)
            metadata["name"] = (
                old["metadata"]["name"] if was_autonamed else auto_name(self._urn, seed)
            )
            if metadata.setdefault("annotations", {}) is not UNKNOWN:
                metadata["annotations"][_AUTONAMED] = "true"
        if self._cluster.namespace and "namespace" not in metadata and self._is_namespaced():
            metadata["namespace"] = self._cluster.namespace
        return self._conceal(target, news)

    def diff(self, old_inputs: Object, state: Object, news: Object) -> tuple[list[Change], bool]:
        """The changes, and whether a replacement has to delete first."""
        live, new = reveal(state), reveal(news)
        old = prune(live, live.get(INPUTS) or reveal(old_inputs))
        for metadata in (old["metadata"], new["metadata"]):
            if metadata is not UNKNOWN:
                is_namespaced = "namespace" in live["metadata"]
                metadata["namespace"] = is_namespaced and (metadata.get("namespace") or "default")
        immutable = IDENTITY if self._is_patch else immutable_fields(new, self._cluster)
        keeps_its_name = new["metadata"] is not UNKNOWN and _id(old) == _id(new)
        return changes(old, new, immutable), keeps_its_name and not _annotation(new, _AUTONAMED)

    def create(self, inputs: Object, preview: bool) -> tuple[str, Object]:
        if preview and (self._is_patch or self._cannot_preview(inputs)):
            return "", inputs
        api, target = self._cluster.api, reveal(inputs)
        manager = _annotation(target, "pulumi.com/patchFieldManager") or _new_manager()
        try:
            if self._is_patch or self._cluster.flag("upsertExistingObjects"):
                live = api.apply(
                    target, manager, force=preview or self._forces(target), dry_run=preview
                )
            else:
                live = api.create(target, _CREATOR, dry_run=preview)
        except ApiError as error:
            # The update may first create the CRD or the namespace, or delete the existing object.
            if preview and error.status in (403, 404, 409):
                return "", inputs
            if isinstance(error, UnknownKindError):
                raise ProviderError(
                    f"the apiVersion for this resource does not exist. Verify that any required "
                    f"CRDs have been created: {error}"
                ) from error
            raise ProviderError(
                f"resource was not successfully created by the Kubernetes API server: {error}"
            ) from error
        if self._kind == "CustomResourceDefinition" and not preview:
            api.wait_for_crd(live["spec"])
        return "" if preview else _id(live), self._state(live, inputs, manager)

    def update(self, state: Object, inputs: Object, preview: bool) -> Object:
        if preview and self._cannot_preview(inputs):
            return inputs
        target = reveal(inputs)
        manager = _annotation(target, "pulumi.com/patchFieldManager") or state[_MANAGER]
        if self._kind == "CustomResourceDefinition":
            return self._state(self._overwrite(target, manager, preview), inputs, manager)
        if not preview and not self._is_patch:
            self._take_over_fields(target, manager)
        force = preview or self._forces(target)
        live = self._cluster.api.apply(target, manager, force=force, dry_run=preview)
        return self._state(live, inputs, manager)

    def read(self, id_: str, inputs: Object, state: Object) -> tuple[Object, Object] | None:
        """The inputs and the state as the cluster has them now."""
        live = self._cluster.api.get(self._reference(id_))
        if live is None:
            return None
        current = prune(live, reveal(inputs)) if inputs else self._imported(id_, live)
        current = self._conceal(current, inputs)
        manager = state.get(_MANAGER) or _new_manager()
        return current, self._state(live, inputs, manager) | {INPUTS: current}

    def _imported(self, id_: str, live: Object) -> Object:
        """The provider takes the inputs that its schema lists, and it lists no custom resource."""
        api, group = self._cluster.api, self._api_version.rpartition("/")[0]
        plural = api.describe(self._api_version, self._kind)["name"]
        if api.get(crds.Kind(group, "", self._kind, plural).crd):
            return self._reference(id_)
        found = copy.deepcopy({key: value for key, value in live.items() if key != "status"})
        for key in ("creationTimestamp", "generation", "managedFields", "resourceVersion", "uid"):
            found["metadata"].pop(key, None)
        found["metadata"].get("annotations", {}).pop(_LAST_APPLIED, None)
        return found

    def delete(self, id_: str, state: Object, timeout: float) -> None:
        target = self._reference(id_)
        if not self._is_patch:
            asked = _annotation(reveal(state), "pulumi.com/timeoutSeconds")
            self._cluster.delete(target, timeout or float(asked or _DELETE_SECONDS))
        elif self._cluster.api.get(target):
            self._cluster.api.apply(target, state[_MANAGER])  # Gives up the patch's fields.

    def _overwrite(self, target: Object, manager: str, preview: bool) -> Object:
        """The provider updates a CRD with a PUT of its inputs, even for a Patch resource."""
        api = self._cluster.api
        path = api.path(target)
        version = api.request("GET", path)["metadata"]["resourceVersion"]
        body = target | {"metadata": target["metadata"] | {"resourceVersion": version}}
        query = {"fieldManager": manager} | ({"dryRun": "All"} if preview else {})
        return api.request("PUT", path, body, **query)

    def _take_over_fields(self, target: Object, manager: str) -> None:
        """Take over the fields set at creation or by kubectl, so that an apply can change them."""
        api = self._cluster.api
        live = api.get(target)
        if live is None:
            return
        ours = {"manager": manager, "operation": "Apply", "apiVersion": self._api_version}
        fields, others = {}, []
        for entry in live["metadata"].get("managedFields", []):
            name = entry["manager"]
            is_ours = name in (manager, _CREATOR) or name.startswith("kubectl")
            if is_ours and "subresource" not in entry:
                fields = _union(fields, entry["fieldsV1"])
            else:
                others.append(entry)
        entries = [*others, ours | {"fieldsType": "FieldsV1", "fieldsV1": fields}]
        patch = {"metadata": {"managedFields": entries}}
        api.request("PATCH", api.path(target), patch, "application/merge-patch+json")

    def _normalise(self, target: Object) -> Object:
        if self._kind == "CustomResourceDefinition":
            return _with_dashes(target)
        if self._is_secret and "stringData" in target and not has_unknown(target):
            texts = target.pop("stringData").items()
            encoded = {key: base64.b64encode(text.encode()).decode() for key, text in texts}
            target["data"] = target.get("data", {}) | encoded
        return target

    def _is_namespaced(self) -> bool:
        try:
            return self._cluster.api.describe(self._api_version, self._kind)["namespaced"]
        except (UnknownKindError, ProviderError):
            return True

    def _cannot_preview(self, inputs: Object) -> bool:
        return has_unknown(inputs) or bool(self._cluster.unreachable)

    def _forces(self, target: Object) -> bool:
        is_asked = _annotation(target, "pulumi.com/patchForce") == "true"
        return is_asked or self._cluster.flag("enablePatchForce")

    def _reference(self, id_: str) -> Object:
        namespace, _, name = id_.rpartition("/")
        return reference(self._api_version, self._kind, name, namespace)

    def _state(self, live: Object, inputs: Object, manager: str) -> Object:
        live["metadata"].pop("managedFields", None)
        return self._conceal(live, inputs) | {_MANAGER: manager, INPUTS: inputs}

    def _conceal(self, target: Object, inputs: Object) -> Object:
        always = dict.fromkeys(("data", "stringData"), Secret(None)) if self._is_secret else {}
        return keep_secrets(target, inputs | always)


def _new_manager() -> str:
    return f"{_CREATOR}-{secrets.token_hex(4)}"


def _id(target: Object) -> str:
    metadata = target["metadata"]
    return "/".join(str(metadata[key]) for key in ("namespace", "name") if metadata.get(key))


def _annotation(target: Any, name: str) -> Any:
    return value_at(target, "metadata", "annotations", name)


def _union(first: Object, second: Object) -> Object:
    return {key: _union(first.get(key, {}), second.get(key, {})) for key in first | second}


def _with_dashes(value: Any) -> Any:
    """The SDK spells a schema's `x-kubernetes-*` keys with underscores."""
    if isinstance(value, list):
        return [_with_dashes(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key.replace("_", "-") if key.startswith("x_kubernetes_") else key: _with_dashes(item)
        for key, item in value.items()
    }
