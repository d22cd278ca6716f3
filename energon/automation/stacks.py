"""Opens stacks, and turns failed Pulumi commands into readable errors."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pulumi import automation as auto

from energon.automation.errors import AutomationError, Guarded, StackLocked, StackRefused
from energon.automation.repair import lock_advice, pending_advice
from energon.resource_types import name_in

NO_SECRETS_OR_COLOR: dict[str, Any] = {"show_secrets": False, "color": "never"}

_REFUSAL = re.compile(r"Energon refused the config .*:(?:\n +- .*)+")
_PROTECTED = re.compile(
    r'unable to (replace|delete) resource "(.+)"\s+as it is currently marked for protection'
    r'|resource "(.+)" cannot be deleted\s+because it is protected'
)
_DIAGNOSTICS = re.compile(r"^Diagnostics:\n((?:(?: .*)?\n)*)", re.MULTILINE)
_TRACEBACK = re.compile(
    r"^( *)(?:error: )?Traceback \(most recent call last\):\n(?:\1 .*\n)*", re.MULTILINE
)
_BARE_HEADING = re.compile(r"^\S+ \(.*\):\n(?!\n* )", re.MULTILINE)
_NOISE = re.compile(r"^ *(warning:|error: expected resource operations for) .*\n", re.MULTILINE)
_MOST_LINES = 40
_PROJECT_FILES = ("Pulumi.yaml", "Pulumi.yml", "Pulumi.json")


def run_pulumi(workspace: auto.Workspace, stack: str, *arguments: str) -> str:
    """Runs a command that the Automation API has no method for, and returns its output."""
    home = {"PULUMI_HOME": workspace.pulumi_home} if workspace.pulumi_home else {}
    command, env = [*arguments, "--stack", stack], {**home, **workspace.env_vars}
    return workspace.pulumi_command.run(command, workspace.work_dir, env).stdout


class _Workspace(auto.LocalWorkspace):
    def select_stack(self, stack_name: str) -> None:
        # Every command names its stack, so the stack that the user selected stays selected.
        run_pulumi(self, stack_name, "stack", "--show-name")


def open_stack(name: str, folder: Path | None = None) -> auto.Stack:
    """Opens an existing stack of the project in `folder`, which defaults to the current folder."""
    folder = Path(folder or ".").resolve()
    if not name.strip():
        raise StackRefused("The stack name is empty.")
    if not folder.is_dir():
        raise StackRefused(f"{folder} is not a folder.")
    files = (each / file for each in (folder, *folder.parents) for file in _PROJECT_FILES)
    if not any(file.is_file() for file in files):
        raise StackRefused(f"There is no Pulumi.yaml in {folder}. Use a Pulumi project's folder.")
    try:
        workspace = _Workspace(work_dir=str(folder))
    except FileNotFoundError:
        raise AutomationError(
            "The Pulumi CLI is not on PATH. Install it: https://www.pulumi.com/docs/install/"
        ) from None
    except auto.InvalidVersionError as error:
        raise AutomationError(str(error)) from None
    try:
        return auto.Stack.select(name, workspace)
    except auto.CommandError as error:
        raise explain(name, str(error)) from None


def state_of(stack: auto.Stack) -> dict[str, Any]:
    """Exports the stack's state. Unlike `Stack.export_stack`, this leaves secrets encrypted."""
    exported = run_pulumi(stack.workspace, stack.name, "stack", "export")
    return json.loads(exported).get("deployment") or {}


@contextmanager
def explained(stack: auto.Stack) -> Iterator[None]:
    """Raises an `AutomationError` in place of any failure of a Pulumi command."""
    try:
        yield
    except auto.CommandError as error:
        failure = explain(stack.name, str(error))
        with suppress(auto.CommandError):
            if pending := pending_advice(stack.name, state_of(stack)):
                failure = type(failure)(f"{failure}\n{pending}")
        raise failure from None


def explain(stack: str, printed: str) -> AutomationError:
    """Chooses an error and its message from the output of a failed Pulumi command."""
    stdout, _, stderr = printed.rpartition("\n stderr: ")
    if "the stack is currently locked by" in stderr or "[409] Conflict: Another update" in stderr:
        return StackLocked(lock_advice(stack, stderr))
    if re.search("no stack named.*found", stderr):
        return StackRefused(
            f"There is no stack {stack}. List the stacks with `pulumi stack ls`, or create one "
            "with `pulumi stack init`."
        )
    if re.search("passphrase must be set|incorrect passphrase", stderr):
        return AutomationError(
            f"The passphrase of stack {stack} is missing or wrong. Set PULUMI_CONFIG_PASSPHRASE "
            "or PULUMI_CONFIG_PASSPHRASE_FILE."
        )
    if "PULUMI_ACCESS_TOKEN must be set" in stderr:
        return AutomationError(
            "Pulumi is not logged in. Run `pulumi login`, or set PULUMI_BACKEND_URL or "
            "PULUMI_ACCESS_TOKEN."
        )
    if refusal := _REFUSAL.search(printed):
        return StackRefused(f"Stack {stack}: " + re.sub(r"\n +", "\n  ", refusal[0]))
    if protected := _PROTECTED.findall(printed):
        steps = [(verb or "delete", urn or deleted) for verb, urn, deleted in protected]
        return protection_error(stack, steps)
    # Show only the diagnostics: the rest of a command's output may hold the stack's secrets.
    diagnostics = "".join(_DIAGNOSTICS.findall(stdout + "\n"))
    cause = _TRACEBACK.sub("", _NOISE.sub("", textwrap.dedent(diagnostics) + stderr + "\n"))
    lines = [f"  {line}" for line in _BARE_HEADING.sub("", cause).splitlines() if line.strip()]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"  ... and {len(lines) - _MOST_LINES} more lines"]
    return AutomationError("\n".join([f"Pulumi failed on stack {stack}:", *lines]))


def protection_error(stack: str, steps: Iterable[tuple[str, str]]) -> Guarded:
    """Each step is an action and the URN of a protected resource."""
    lines = [
        f"Stack {stack} has protected resources, so Pulumi refuses to:",
        *sorted({f"  {action} {name_in(urn)}" for action, urn in steps}),
        "To go ahead, first set `deletion_protection: false` and roll that out in a separate "
        "update. For a resource that your program declares, remove its `protect` option.",
    ]
    return Guarded("\n".join(lines))
