"""Shared by the sandbox's provider plugins: the gRPC server, and Pulumi's property values."""

import json
import os
import signal
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

import grpc
from google.protobuf.json_format import MessageToDict
from google.protobuf.struct_pb2 import Struct
from pulumi.runtime.proto import provider_pb2 as pb
from pulumi.runtime.proto import provider_pb2_grpc

from energon.resource_types import SECRET_SIGNATURE, SIGNATURE_KEY, UNKNOWN_SIGNATURE, types_in

Path = tuple[str | int, ...]

MESSAGE_LIMITS = [
    ("grpc.max_receive_message_length", 400 << 20),
    ("grpc.max_send_message_length", 400 << 20),
]

# A high limit costs nothing: calls mostly wait, and threads start only on demand.
_THREADS = 256

_UNKNOWN_SENTINELS = {
    UNKNOWN_SIGNATURE,
    "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7",  # bool
    "3eeb2bf0-c639-47a8-9e75-3b44932eb421",  # number
    "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2",  # array
    "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",  # object
}


class _Marker(Enum):
    UNKNOWN = "unknown"


UNKNOWN = _Marker.UNKNOWN
"""A value that a preview cannot know yet. Compare with `is`."""


@dataclass(frozen=True)
class Secret:
    """A value that the engine encrypts in state and masks in output."""

    value: Any = field(repr=False)


@dataclass(frozen=True)
class Change:
    path: Path
    """The path uses Pulumi's names."""
    kind: str
    """ADD, DELETE or UPDATE."""
    replaces: bool


def type_token(urn: str) -> str:
    """The resource's own type, such as `aws:eks/addon:Addon`."""
    return types_in(urn).rpartition("$")[2]


def diff_response(changes: list[Change], delete_first: bool, **keys: Any) -> pb.DiffResponse:
    """`delete_first`: a replacement has to delete the old resource before it creates the new."""
    kinds = {format_path(each.path): each.kind + "_REPLACE" * each.replaces for each in changes}
    return pb.DiffResponse(
        changes=pb.DiffResponse.DIFF_SOME if changes else pb.DiffResponse.DIFF_NONE,
        deleteBeforeReplace=delete_first and any(change.replaces for change in changes),
        hasDetailedDiff=True,
        detailedDiff={
            path: pb.PropertyDiff(kind=pb.PropertyDiff.Kind.Value(kind))
            for path, kind in kinds.items()
        },
        **keys,
    )


def keep_in_state(
    context: grpc.ServicerContext,
    message: str,
    id_: str,
    state: Mapping[str, Any],
    reasons: list[str],
) -> None:
    """Tell the engine that the call which is about to fail has left a resource behind."""
    # Imported late, because a process that loads this cannot load Pulumi's copy of it.
    from google.rpc import code_pb2, status_pb2

    status = status_pb2.Status(code=code_pb2.UNKNOWN, message=message)
    failure = pb.ErrorResourceInitFailed(id=id_, properties=encode(state), reasons=reasons)
    status.details.add().Pack(failure)
    context.set_trailing_metadata((("grpc-status-details-bin", status.SerializeToString()),))


def serve(servicer: provider_pb2_grpc.ResourceProviderServicer) -> None:
    """Serve the engine that started this process, until the engine ends."""
    engine = os.getppid()
    # On Ctrl-C the engine waits for operations in flight, so they must be able to finish.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    server = grpc.server(ThreadPoolExecutor(_THREADS), options=MESSAGE_LIMITS)
    provider_pb2_grpc.add_ResourceProviderServicer_to_server(servicer, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    print(port, flush=True)
    while os.getppid() == engine:
        time.sleep(0.2)
    # A normal exit would wait for calls whose answers nobody will read.
    os._exit(0)


def decode(struct: Struct) -> dict[str, Any]:
    """Plain data with `UNKNOWN` and `Secret` markers. Whole numbers become `int`."""
    return _decode(MessageToDict(struct))


def encode(properties: Mapping[str, Any]) -> Struct:
    """The reverse of `decode`."""
    struct = Struct()
    struct.update(_encode(properties))
    return struct


def reveal(value: Any) -> Any:
    """The value with every `Secret` in it unwrapped."""
    if isinstance(value, Secret):
        return reveal(value.value)
    if isinstance(value, dict):
        return {key: reveal(item) for key, item in value.items()}
    if isinstance(value, list):
        return [reveal(item) for item in value]
    return value


def leaves(value: Any) -> Iterator[Any]:
    """Every value inside the nested dicts and lists. A `Secret` counts as one value."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


def has_unknown(value: Any) -> bool:
    return any(leaf is UNKNOWN for leaf in leaves(reveal(value)))


def has_secret(value: Any) -> bool:
    return any(isinstance(leaf, Secret) for leaf in leaves(value))


def keep_secrets(value: Any, source: Any) -> Any:
    """Make `value` secret wherever `source` is. A list may be reordered, so it is hidden whole."""
    if value is None or not has_secret(source):
        return value
    if isinstance(value, dict) and isinstance(source, dict):
        return {key: keep_secrets(item, source.get(key)) for key, item in value.items()}
    return Secret(reveal(value))


def format_path(path: Path) -> str:
    """Pulumi's notation: `vpcConfig.subnetIds[0]`, `tags["a.b/c"]`."""
    return "".join(
        f".{step}" if str(step).isidentifier() else f"[{json.dumps(step, ensure_ascii=False)}]"
        for step in path
    ).removeprefix(".")


def _decode(value: Any) -> Any:
    if isinstance(value, dict):
        if value.get(SIGNATURE_KEY) == SECRET_SIGNATURE:
            return Secret(_decode(value.get("value")))
        return {key: _decode(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_decode(item) for item in value]
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, str) and value in _UNKNOWN_SENTINELS:
        return UNKNOWN
    return value


def _encode(value: Any) -> Any:
    if isinstance(value, Secret):
        return {SIGNATURE_KEY: SECRET_SIGNATURE, "value": _encode(value.value)}
    if isinstance(value, Mapping):
        return {key: _encode(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_encode(item) for item in value]
    return UNKNOWN_SIGNATURE if value is UNKNOWN else value
