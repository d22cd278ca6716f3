"""What a killed update leaves behind, and the commands that mend it."""

import re
import shlex
from collections.abc import Mapping
from typing import Any

_HOLDER = re.compile(r"^\s*(\S+): created by (.+)$", re.MULTILINE)
# Pulumi puts the path after the backend URL's options.
_QUERY = re.compile(r"\?.*?(?=/\.pulumi/|$)")


def lock_advice(stack: str, pulumi_said: str) -> str:
    holders = [
        f"  by {who}\n  in {_QUERY.sub('', where)}" for where, who in _HOLDER.findall(pulumi_said)
    ]
    return "\n".join(
        [
            f"Stack {stack} is locked by another update.",
            *holders,
            "Wait for it to end. Only if it was killed, release the lock:",
            f"  pulumi cancel --stack {shlex.quote(stack)}",
        ]
    )


def pending_advice(stack: str, state: Mapping[str, Any]) -> str:
    """Empty if no operation was begun and left unfinished."""
    pending = [(each["type"], each["resource"]) for each in state.get("pending_operations") or []]
    if not pending:
        return ""
    refresh = f"pulumi refresh --stack {shlex.quote(stack)}"
    lines = [f"Stack {stack} has pending operations, whose outcome Pulumi does not know:"]
    lines += [
        f"  {verb} {each['urn'].rpartition('::')[2]} ({each['type']})" for verb, each in pending
    ]
    lines.append("Once no update is running, repair the state:")
    creates = [shlex.quote(each["urn"]) for verb, each in pending if verb == "creating"]
    if not creates:
        return "\n".join([*lines, f"  {refresh}"])
    flag = "--import-pending-creates"
    lines.append("  1. Look for each new resource. If it exists, adopt it by its ID:")
    lines += [f"     {refresh} {flag} {urn} {flag} ID" for urn in creates]
    lines.append("  2. Forget those that do not exist:")
    lines.append(f"     {refresh} --clear-pending-creates")
    return "\n".join(lines)
