"""The gRPC methods of the `kubernetes` provider. It follows pulumi-kubernetes 4."""

import functools
import json
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import grpc
from google.protobuf.empty_pb2 import Empty
from pulumi.runtime.proto import plugin_pb2, provider_pb2_grpc
from pulumi.runtime.proto import provider_pb2 as rpc

from energon.resource_types import HELM_RELEASE
from energon.sandbox.charts.releases import RealReleases, UnknownChart, render
from energon.sandbox.errors import ProviderError
from energon.sandbox.kube import kubeconfig
from energon.sandbox.kube.api import ApiError, Object
from energon.sandbox.kube.cluster import Cluster
from energon.sandbox.kube.objects import Objects
from energon.sandbox.kube.releases import FailedRelease, Releases, template
from energon.sandbox.plugin import (
    UNKNOWN,
    decode,
    diff_response,
    encode,
    format_path,
    keep_in_state,
    reveal,
    type_token,
)
from energon.sandbox.toolchain import helm_program

_SELECTORS = ("kubeconfig", "context", "cluster")


def _reports_errors(method: Callable[[Any, Any], Any]) -> Any:
    @functools.wraps(method)
    def call(self: Any, request: Any, context: grpc.ServicerContext) -> Any:
        try:
            return method(self, request)
        except (ProviderError, ApiError, OSError) as error:
            if isinstance(error, FailedRelease):
                keep_in_state(context, str(error), error.id, error.state, [str(error)])
            context.abort(grpc.StatusCode.UNKNOWN, str(error))

    return call


class KubernetesProvider(provider_pb2_grpc.ResourceProviderServicer):
    _cluster: Cluster

    def GetPluginInfo(self, request: Empty, context: Any) -> plugin_pb2.PluginInfo:
        return plugin_pb2.PluginInfo(version=version("pulumi-kubernetes"))

    def CheckConfig(self, request: rpc.CheckRequest, context: Any) -> rpc.CheckResponse:
        return rpc.CheckResponse(inputs=request.news)

    @_reports_errors
    def DiffConfig(self, request: rpc.DiffRequest) -> rpc.DiffResponse:
        olds, news = reveal(decode(request.olds)), reveal(decode(request.news))
        changed = [key for key in olds | news if olds.get(key) != news.get(key)]
        if not changed:
            return rpc.DiffResponse(changes=rpc.DiffResponse.DIFF_NONE)
        return rpc.DiffResponse(
            changes=rpc.DiffResponse.DIFF_SOME, diffs=changed, replaces=replacing_keys(olds, news)
        )

    @_reports_errors
    def Configure(self, request: rpc.ConfigureRequest) -> rpc.ConfigureResponse:
        self._cluster = Cluster(reveal(decode(request.args)))
        return rpc.ConfigureResponse(acceptSecrets=True, supportsPreview=True)

    @_reports_errors
    def Check(self, request: rpc.CheckRequest) -> rpc.CheckResponse:
        if self._cluster.unreachable and self._cluster.flag("skipUpdateUnreachable"):
            return rpc.CheckResponse(inputs=request.olds)
        handler = self._handler(request.urn)
        try:
            inputs = handler.check(decode(request.olds), decode(request.news), request.randomSeed)
        except UnknownChart as error:
            failure = rpc.CheckFailure(property="chart", reason=str(error))
            return rpc.CheckResponse(inputs=encode(error.inputs), failures=[failure])
        return rpc.CheckResponse(inputs=encode(inputs))

    @_reports_errors
    def Diff(self, request: rpc.DiffRequest) -> rpc.DiffResponse:
        found, delete_first = self._handler(request.urn).diff(
            decode(request.old_inputs), decode(request.olds), decode(request.news)
        )
        replaces = [format_path(change.path) for change in found if change.replaces]
        return diff_response(found, delete_first, replaces=replaces)

    @_reports_errors
    def Create(self, request: rpc.CreateRequest) -> rpc.CreateResponse:
        id_, state = self._handler(request.urn).create(decode(request.properties), request.preview)
        return rpc.CreateResponse(id=id_, properties=encode(state))

    @_reports_errors
    def Update(self, request: rpc.UpdateRequest) -> rpc.UpdateResponse:
        handler = self._handler(request.urn)
        state = handler.update(decode(request.olds), decode(request.news), request.preview)
        return rpc.UpdateResponse(properties=encode(state))

    @_reports_errors
    def Read(self, request: rpc.ReadRequest) -> rpc.ReadResponse:
        if self._cluster.unreachable:
            if self._cluster.flag("deleteUnreachable"):
                return rpc.ReadResponse()
            if self._cluster.flag("skipUpdateUnreachable"):
                return rpc.ReadResponse(
                    id=request.id, properties=request.properties, inputs=request.inputs
                )
            raise self._unreachable("failed to read resource state due to unreachable cluster")
        handler = self._handler(request.urn)
        found = handler.read(request.id, decode(request.inputs), decode(request.properties))
        if found is None:
            return rpc.ReadResponse()
        return rpc.ReadResponse(id=request.id, inputs=encode(found[0]), properties=encode(found[1]))

    @_reports_errors
    def Delete(self, request: rpc.DeleteRequest) -> Empty:
        handler = self._handler(request.urn)
        if not self._cluster.unreachable:
            handler.delete(request.id, decode(request.properties), request.timeout)
        elif isinstance(handler, Releases):
            # deleteUnreachable does not apply to deleting a release. Only a refresh drops one.
            raise ProviderError(
                "can't delete Helm Release with unreachable cluster. "
                f"Reason: {self._cluster.unreachable}"
            )
        elif not self._cluster.flag("deleteUnreachable"):
            raise self._unreachable("configured Kubernetes cluster is unreachable")
        return Empty()

    def Cancel(self, request: Empty, context: Any) -> Empty:
        if hasattr(self, "_cluster"):
            self._cluster.cancelled.set()
        return Empty()

    @_reports_errors
    def Construct(self, request: rpc.ConstructRequest) -> rpc.ConstructResponse:
        raise ProviderError(f"the sandbox does not serve {request.type}")

    @_reports_errors
    def Invoke(self, request: rpc.InvokeRequest) -> rpc.InvokeResponse:
        if request.tok != "kubernetes:helm:template":
            raise ProviderError(f"the sandbox does not serve {request.tok}")
        options = json.loads(reveal(decode(request.args))["jsonOpts"])
        result = render(options, self._cluster) if helm_program() else template(options)
        fields: dict[str, Any] = {"return": encode({"result": result})}
        return rpc.InvokeResponse(**fields)

    def _handler(self, urn: str) -> Objects | Releases:
        if type_token(urn) == HELM_RELEASE:
            return (RealReleases if helm_program() else Releases)(self._cluster, urn)
        return Objects(self._cluster, urn, type_token(urn))

    def _unreachable(self, problem: str) -> ProviderError:
        return ProviderError(
            f"{problem}: {self._cluster.unreachable}. If the cluster was deleted, "
            'PULUMI_K8S_DELETE_UNREACHABLE="true" removes this resource from state'
        )


def replacing_keys(olds: Object, news: Object) -> list[str]:
    """The changed keys of a provider's config that may point it at a different cluster."""
    if "clusterIdentifier" in olds and "clusterIdentifier" in news:
        is_same = olds["clusterIdentifier"] == news["clusterIdentifier"]
        return [] if is_same else ["clusterIdentifier"]
    changed = [key for key in _SELECTORS if olds.get(key) != news.get(key)]
    if any(news.get(key) is UNKNOWN for key in changed):
        return changed
    try:
        is_same = kubeconfig.active(olds, "cluster") == kubeconfig.active(news, "cluster")
    except kubeconfig.UnreachableError:
        return []
    return [] if is_same else changed
