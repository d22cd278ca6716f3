"""Sends the Terraform provider's warnings, such as deprecations, to the engine's display."""

from collections.abc import Callable

import grpc
from pulumi.runtime.proto import engine_pb2, engine_pb2_grpc

Warn = Callable[[str, str], None]
"""Takes a resource's URN, which may be empty, and a message."""


def warning_log(engine_arguments: list[str]) -> Warn:
    addresses = [argument for argument in engine_arguments if argument.startswith("127.0.0.1:")]

    def warn(urn: str, message: str) -> None:
        for address in addresses[-1:]:
            with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
                entry = engine_pb2.LogRequest(severity=engine_pb2.WARNING, message=message, urn=urn)
                engine_pb2_grpc.EngineStub(channel).Log(entry)

    return warn
