"""Pulumi's resource provider protocol, answered by a Terraform provider."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

import grpc
from google.protobuf.empty_pb2 import Empty
from pulumi.runtime.proto import engine_pb2, engine_pb2_grpc, plugin_pb2, provider_pb2_grpc
from pulumi.runtime.proto import provider_pb2 as pb

from energon.resource_types import name_in
from energon.sandbox.bridge import conventions, inputs, settings, shortcuts
from energon.sandbox.bridge import terraform as tf
from energon.sandbox.bridge.catalog import Catalog
from energon.sandbox.bridge.inputs import Properties
from energon.sandbox.bridge.lifecycle import Lifecycle, PartialFailure, resource_id
from energon.sandbox.bridge.proposal import ignoring
from energon.sandbox.bridge.shapes import Type, pulumi_path
from energon.sandbox.bridge.values import hide_sensitive, redact, to_pulumi, to_terraform
from energon.sandbox.errors import PropertyError, ProviderError
from energon.sandbox.plugin import (
    decode,
    diff_response,
    encode,
    format_path,
    keep_in_state,
    keep_secrets,
    reveal,
    type_token,
)


class Bridge(provider_pb2_grpc.ResourceProviderServicer):
    def __init__(
        self, package: str, terraform: tf.Terraform, catalog: Catalog, engine: str
    ) -> None:
        self._package = package
        self._terraform = terraform
        self._catalog = catalog
        self._engine = engine
        self._config: Properties = {}

    def GetPluginInfo(self, request: Any, context: Any) -> Any:
        return plugin_pb2.PluginInfo(version=version(f"pulumi_{self._package}"))

    def CheckConfig(self, request: Any, context: Any) -> Any:
        try:
            settings.parse(self._catalog.config(), decode(request.news))
        except PropertyError as error:
            return pb.CheckResponse(failures=[_failure(error)])
        return pb.CheckResponse(inputs=request.news)

    def DiffConfig(self, request: Any, context: Any) -> Any:
        # No change replaces the provider, because each resource has the region in its own inputs.
        olds, news = reveal(decode(request.old_inputs)), reveal(decode(request.news))
        keys = [key for key in sorted(olds | news) if olds.get(key) != news.get(key)]
        keys = [key for key in keys if not key.startswith("__")]
        verdict = pb.DiffResponse.DIFF_SOME if keys else pb.DiffResponse.DIFF_NONE
        return pb.DiffResponse(changes=verdict, diffs=keys)

    def Configure(self, request: Any, context: Any) -> Any:
        arguments = decode(request.args)
        with _reported(context, arguments):
            type_ = self._catalog.config()
            self._config = settings.confine(
                self._package, settings.parse(type_, arguments), os.environ
            )
            config = tf.pack(to_terraform(type_.shape, self._config))
            tf.succeeded(self._terraform.call("Configure", config=config))
        return pb.ConfigureResponse(acceptSecrets=True, supportsPreview=True)

    def Check(self, request: Any, context: Any) -> Any:
        news = decode(request.news)
        with _reported(context, news):
            type_ = self._lifecycle(request).type
            name = name_in(request.urn)
            try:
                checked = inputs.with_defaults(
                    type_, name, news, decode(request.olds), request.randomSeed, self._config
                )
                checked = hide_sensitive(type_.shape, checked)
                failures = self._validate("ValidateResourceTypeConfig", type_, checked, request.urn)
            except PropertyError as error:
                return pb.CheckResponse(inputs=request.news, failures=[_failure(error)])
            return pb.CheckResponse(inputs=encode(checked), failures=failures)

    def Diff(self, request: Any, context: Any) -> Any:
        olds, news = _olds_and_news(request)
        with _reported(context, [olds, news]):
            lifecycle = self._lifecycle(request)
            plan = lifecycle.plan(olds, news)
            changes = lifecycle.changes(plan)
        replaces = sorted({str(change.path[0]) for change in changes if change.replaces})
        exclusive = lifecycle.type.name in conventions.DELETE_BEFORE_REPLACE or (
            plan.response.legacy_type_system and inputs.has_explicit_name(lifecycle.type, news)
        )
        diffs = sorted({str(change.path[0]) for change in changes})
        return diff_response(changes, exclusive, diffs=diffs, replaces=replaces)

    def Create(self, request: Any, context: Any) -> Any:
        news = decode(request.properties)
        with _reported(context, news):
            lifecycle = self._lifecycle(request)
            plan = lifecycle.plan(None, news)
            if request.preview:
                return pb.CreateResponse(properties=encode(lifecycle.preview(plan)))
            outputs = lifecycle.apply(plan, request.timeout)
            return pb.CreateResponse(id=resource_id(outputs), properties=encode(outputs))

    def Update(self, request: Any, context: Any) -> Any:
        olds, news = _olds_and_news(request)
        with _reported(context, news):
            lifecycle = self._lifecycle(request)
            plan = lifecycle.plan(olds, news)
            if not request.preview:
                # Like pulumi-aws, apply even a plan with no changes. That is how the engine retries
                # a failed update, and the provider then reads the resource's real state.
                outputs = lifecycle.apply(plan, request.timeout)
            elif lifecycle.changes(plan):
                outputs = lifecycle.preview(plan)
            else:
                outputs = keep_secrets(olds, news)
            return pb.UpdateResponse(properties=encode(outputs))

    def Delete(self, request: Any, context: Any) -> Any:
        olds = decode(request.properties)
        with _reported(context, olds):
            lifecycle = self._lifecycle(request)
            is_cluster = lifecycle.type.name == "aws_eks_cluster"
            if not (is_cluster and shortcuts.delete_cluster(request.id, reveal(olds["region"]))):
                lifecycle.delete(olds, request.timeout)
        return Empty()

    def Read(self, request: Any, context: Any) -> Any:
        olds, old_inputs = decode(request.properties), decode(request.inputs)
        with _reported(context, olds):
            lifecycle = self._lifecycle(request)
            # As in pulumi-aws, a read with old state is a refresh, and a read without is an import.
            known = {"id": request.id} | olds if "id" in lifecycle.type.shape.fields else olds
            live = lifecycle.refresh(known) if olds else lifecycle.find(request.id)
        if live is None:
            return pb.ReadResponse()
        shape = lifecycle.type.shape
        if olds:
            news = inputs.refreshed(shape, reveal(old_inputs), reveal(olds), reveal(live))
        else:
            news = inputs.settable(shape, reveal(live))
        news = keep_secrets(hide_sensitive(shape, news), old_inputs)
        return pb.ReadResponse(id=resource_id(live), properties=encode(live), inputs=encode(news))

    def Invoke(self, request: Any, context: Any) -> Any:
        arguments = {key: value for key, value in decode(request.args).items() if value is not None}
        with _reported(context, arguments):
            type_ = self._catalog.function(request.tok)
            if failures := self._validate("ValidateDataSourceConfig", type_, arguments):
                return pb.InvokeResponse(failures=failures)
            prefix = f"invoking {request.tok}: "
            if type_.name == "aws_acm_certificate":
                shortcuts.require_certificate(reveal(arguments), self._config["region"], prefix)
            config = tf.pack(to_terraform(type_.shape, arguments))
            response = self._terraform.call("ReadDataSource", type_name=type_.name, config=config)
            state = tf.unpack(tf.succeeded(response, prefix).state)
        # pulumi-aws returns even a Secrets Manager value as plain text. Marking the value secret
        # here would hide the leak in a program that forgets to mark it.
        answer: dict[str, Any] = {"return": encode(to_pulumi(type_.shape, state))}
        return pb.InvokeResponse(**answer)

    def Cancel(self, request: Any, context: Any) -> Any:
        # As in pulumi-aws, operations in flight run to their end, so that the state records them.
        return Empty()

    def _lifecycle(self, request: Any) -> Lifecycle:
        return Lifecycle(self._terraform, self._catalog.resource(type_token(request.urn)))

    def _warn(self, urn: str, message: str) -> None:
        """Show a Terraform provider's warning, such as a deprecation, in the engine's display."""
        if self._engine:
            with grpc.insecure_channel(self._engine, [("grpc.enable_http_proxy", 0)]) as channel:
                entry = engine_pb2.LogRequest(severity=engine_pb2.WARNING, message=message, urn=urn)
                engine_pb2_grpc.EngineStub(channel).Log(entry)

    def _validate(self, method: str, type_: Type, values: Properties, urn: str = "") -> list[Any]:
        config = tf.pack(to_terraform(type_.shape, values))
        response = self._terraform.call(method, type_name=type_.name, config=config)
        for warning in tf.warnings(response):
            self._warn(urn, redact(tf.describe(warning), values))
        return [
            pb.CheckFailure(
                property=format_path(pulumi_path(type_.shape, tf.steps(error.attribute))),
                reason=redact(tf.describe(error), values),
            )
            for error in tf.errors(response)
        ]


def _olds_and_news(request: Any) -> tuple[Properties, Properties]:
    olds, news = decode(request.olds), decode(request.news)
    if request.ignoreChanges:
        carried = ignoring(list(request.ignoreChanges), reveal(olds), reveal(news))
        news = keep_secrets(keep_secrets(carried, news), olds)
    return olds, news


def _failure(error: PropertyError) -> Any:
    return pb.CheckFailure(property=error.path, reason=error.reason)


@contextmanager
def _reported(context: grpc.ServicerContext, values: Any) -> Iterator[None]:
    """Fail the call with the error's message, hiding any secret that `values` holds."""
    try:
        yield
    except ProviderError as error:
        message = redact(str(error), values)
        if isinstance(error, PartialFailure):
            reasons = [redact(reason, values) for reason in error.reasons]
            keep_in_state(context, message, resource_id(error.outputs), error.outputs, reasons)
        context.abort(grpc.StatusCode.UNKNOWN, message)
