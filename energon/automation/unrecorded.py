"""Adds to the state the resources that a killed update created but did not record.

`pulumi refresh --import-pending-creates` cannot do this: it only drops the pending operation. So
Energon adds each pending resource under its ID, and a refresh reads it or finds it missing.
"""

import json
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pulumi import automation as auto

from energon.automation.errors import AutomationError, StackRefused
from energon.automation.repair import UNREAD, label, unfinished_creates
from energon.automation.resources import revealed
from energon.automation.search import Ids, close_default_egress, find_ids
from energon.automation.sole_writer import Entries, SoleWriter
from energon.automation.stacks import explained, open_stack
from energon.automation.teardown.account import explained_aws
from energon.resource_types import SIGNATURE_KEY

# An import loses a key pair's public key, and accepts a queue's URL only on AWS's own hosts.
_NOT_IMPORTED = ("aws:ec2/keyPair:", "aws:sqs/")


def repair(name: str, given: Ids, folder: Path | None = None) -> str:
    """Returns a report to print. `given` holds the user's --adopt and --forget options."""
    stack = open_stack(name, folder)
    with explained(stack), explained_aws():
        writer = SoleWriter(stack)
        unfinished = unfinished_creates(writer.state)
        if unknown := sorted(given.keys() - {each["urn"] for each in unfinished}):
            raise StackRefused(f"Stack {name} has no pending create for {', '.join(unknown)}.")
        operations = writer.state.get("pending_operations") or []
        if not (unfinished or operations):
            return f"Stack {name} has no pending operations, so there is nothing to repair."
        deployment = revealed(stack.export_stack().deployment)
        ids = find_ids(name, deployment, given)
        close_default_egress(deployment, ids)
        # An update or a delete that was interrupted needs only the refresh.
        urns = {op["resource"]["urn"] for op in operations} | {each["urn"] for each in unfinished}
        writer.edit(lambda entries: _with_unread(entries, unfinished, ids))
        urns &= {each["urn"] for each in writer.state["resources"]}
        try:
            if urns:
                writer.refresh(sorted(urns))
        except auto.CommandError:
            SoleWriter(stack).edit(lambda entries: _settled(entries, unfinished))
            raise
        writer.edit(lambda entries: _settled(entries, unfinished))
    if busy := unfinished_creates(writer.state):
        raise AutomationError(
            f"AWS is still creating {', '.join(map(label, busy))}. Wait until it has finished, "
            f"then run `energon repair {shlex.quote(name)}` again."
        )
    adopted = {each["urn"] for each in writer.state["resources"] if _is_adopted(each)}
    lines = [f"  {'adopted' if e['urn'] in adopted else 'forgot'} {label(e)}" for e in unfinished]
    return "\n".join([f"Stack {name} is repaired. You can now update it again.", *lines])


def _with_unread(entries: Entries, unfinished: Sequence[Mapping[str, Any]], ids: Ids) -> Entries:
    """Adds an entry for each resource that may exist, so that a refresh can read it."""
    entries = [*entries]
    for urn, pending in {each["urn"]: each for each in unfinished}.items():
        if urn not in ids:
            continue  # An earlier repair already added this resource.
        places = (at for at, e in enumerate(entries) if e["urn"] == urn and not e.get("delete"))
        at = next(places, None)
        added = [_unread(pending, id_)] if (id_ := ids[urn]) else []
        if at is None:
            entries += added
        elif UNREAD in entries[at].get("initErrors", []) and not added:
            del entries[at]
        elif added:
            old = entries[at]
            is_gone = old.get("pendingReplacement") or UNREAD in old.get("initErrors", [])
            # The next update deletes the old resource that was being replaced.
            entries[at : at + 1] = added + ([] if is_gone else [old | {"delete": True}])
    return entries


def _unread(pending: Mapping[str, Any], id_: str) -> dict[str, Any]:
    """The provider imports an entry that has no outputs, and refreshes an entry that has some."""
    inputs = pending.get("inputs", {})
    entry = {**pending, "id": id_, "outputs": {}, "initErrors": [UNREAD]}
    # An import would store secrets as plain text.
    if SIGNATURE_KEY in json.dumps(inputs) or pending["type"].startswith(_NOT_IMPORTED):
        return entry | {"outputs": {k: v for k, v in inputs.items() if not k.startswith("__")}}
    if pending["type"].startswith("aws:") and "region" in inputs and "@" not in id_:
        return entry | {"id": f"{id_}@{inputs['region']}"}
    return entry


def _settled(entries: Entries, unfinished: Sequence[Mapping[str, Any]]) -> Entries:
    """After the refresh, restores the recorded inputs, which hold Pulumi's random names."""
    pending = {each["urn"]: each for each in unfinished}
    live = {each["urn"] for each in entries if not each.get("delete")}
    entries = [*map(dict, entries)]
    for entry in (each for each in entries if each["urn"] in pending):
        if entry["urn"] not in live:
            # The refresh found no replacement, so the old resource stays.
            del entry["delete"]
            live.add(entry["urn"])
        elif _is_adopted(entry):
            entry["inputs"] = pending[entry["urn"]].get("inputs", {})
            # Until EKS has finished, a cluster has no endpoint for the program to use.
            if entry.get("outputs", {}).get("status") == "CREATING":
                entry["initErrors"] = [UNREAD]
    return entries


def _is_adopted(entry: Mapping[str, Any]) -> bool:
    """The engine sets `created` only on a resource that it finished creating itself."""
    return not entry.get("created") and not entry.get("delete")
