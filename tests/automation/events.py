"""The engine's events for the difference between two offline plans."""

from pulumi.automation import EngineEvent

from energon.automation import RolloutResult, StackResult
from energon.automation.report import report_of
from energon.resource_types import (
    SECRET,
    SECRET_SIGNATURE,
    SIGNATURE_KEY,
    UNKNOWN,
    UNKNOWN_SIGNATURE,
)

SENT_SECRET = {SIGNATURE_KEY: SECRET_SIGNATURE, "ciphertext": SECRET}


def sent(value):
    """An input as the engine's events carry it."""
    if isinstance(value, dict):
        return {key: sent(each) for key, each in value.items()}
    if isinstance(value, list):
        return [*map(sent, value)]
    return SENT_SECRET if value == SECRET else UNKNOWN_SIGNATURE if value == UNKNOWN else value


def differing(old, new, path=""):
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {*old, *new}:
            inner = f'{path}["{key}"]' if "." in key else f"{path}.{key}".lstrip(".")
            yield from differing(old.get(key), new.get(key), inner)
    elif old != new:
        yield path


def step(was, now, paths=(), retained=False, op=None):
    resource = now or was
    paths = [*paths, *(differing(was.inputs, now.inputs) if was and now else ())]
    usual = "create" if not was else "delete" if not now else "update" if paths else "same"
    metadata = {
        "op": op or usual,
        "urn": resource.urn,
        "type": resource.type,
        "detailedDiff": {path: {"diffKind": "update"} for path in paths},
    }
    for key, side in (("old", was), ("new", now)):
        state = {"custom": not resource.is_component, "retainOnDelete": retained}
        metadata[key] = side and state | {"inputs": sent(side.inputs)}
    return EngineEvent.from_json({"resourcePreEvent": {"metadata": metadata}})


def compared(before, after):
    urns = before.by_urn | after.by_urn
    return report_of("dev", [step(before.by_urn.get(urn), after.by_urn.get(urn)) for urn in urns])


def shown(report):
    return RolloutResult([StackResult("dev", 1, "previewed", report, None)])
