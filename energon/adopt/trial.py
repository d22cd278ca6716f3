"""A copy of the stack in a temporary backend, where an adoption is tried first."""

import json
import secrets
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pulumi import automation as auto

from energon import resource_types as types
from energon.adopt import stack_file
from energon.adopt.findings import Claim, Home
from energon.adopt.imported import corrected
from energon.adopt.survey import Survey
from energon.automation.errors import StackRefused
from energon.automation.sole_writer import Entries
from energon.automation.stacks import explain, explained, run_pulumi
from energon.automation.steps import Step, steps_of
from energon.config.framework.yaml_text import load_yaml
from energon.config.framework.yaml_writing import dump_yaml
from energon.lookups.framework.state import StateMarker
from energon.offline.stack_file import Project
from energon.resource_types import KUBERNETES_PROVIDER

_KUBERNETES = Home("Kubernetes", "kubernetes")


class Trial:
    def __init__(self, stack: auto.Stack, file: Path, earlier: Entries) -> None:
        self.stack, self._file, self._earlier = stack, file, earlier
        self._secrets: dict[str, Any] = {}
        self.component = ""
        """The URN of the program's `EnergonCluster`."""
        # A new stack has no state to edit until its first update, even an empty one.
        self._pulumi("refresh", "--yes", "--skip-preview")
        self._replace_state(earlier)

    def configure(self, keys: Mapping[str, Any], secret: Mapping[str, str]) -> None:
        for key in secret.keys() - self._secrets.keys():
            self._secrets[key] = stack_file.sealed(self.stack, self._file, key, secret[key])
        stack_file.write_keys(self._file, {**keys, **self._secrets})

    def preview(self) -> list[auto.EngineEvent]:
        events: list[auto.EngineEvent] = []
        with explained(self.stack):
            self.stack.preview(on_event=events.append, color="never")
        return events

    def _ancestry(self) -> Entries:
        """The component and its parents. The program declares them before it finds no cluster."""
        events: list[auto.EngineEvent] = []
        printed = ""
        try:
            self.stack.preview(on_event=events.append, color="never")
        except auto.CommandError as error:
            printed = str(error)
        declared = (each.resource_pre_event for each in events if each.resource_pre_event)
        states = {each.metadata.urn: each.metadata.new for each in declared if each.metadata.new}
        components = [urn for urn, state in states.items() if state.type == types.COMPONENT]
        if printed and not components:
            raise explain(self.stack.name, printed)
        if len(components) != 1 or "energon adopt" not in printed:
            raise StackRefused(
                "The program must declare one EnergonCluster, from ClusterConfig.from_stack(), as "
                "the program that `energon init` writes does."
            )
        entries, self.component = [], (urn := components[0])
        while urn:
            entries.insert(0, _entry(urn, states[urn].parent))
            urn = states[urn].parent
        return entries

    def _urn(self, home: Home, *child: str) -> str:
        """The URN of a part or, given a type and a name, of the part's child."""
        ancestry, _, name = self.component.rpartition("::")
        chain = "$".join([ancestry, types.PART_PREFIX + home.kind, *child[:1]])
        return f"{chain}::{'-'.join(filter(None, [name, child[1] if child else home.key]))}"

    def import_all(self, claims: Sequence[Claim], live: Survey) -> Entries:
        """Returns what the adoption adds to the state, with secrets in the clear."""
        marker = Home(types.kind_of(StateMarker.TYPE), "state")
        homes = dict.fromkeys([Home("ClusterRole", "cluster-role"), *(c.home for c in claims)])
        entries = self._ancestry()
        entries.append(_entry(self._urn(marker), self.component) | {"outputs": {"deployed": True}})
        entries += [_entry(self._urn(home), self.component) for home in (*homes, _KUBERNETES)]
        provider = self._urn(_KUBERNETES, KUBERNETES_PROVIDER, "kubernetes/platform")
        settings = {
            "kubeconfig": live.kubeconfig,
            "clusterIdentifier": live.view["endpoint"],
            "version": version("pulumi-kubernetes"),
        }
        entries.append(
            _entry(provider, self._urn(_KUBERNETES))
            | {"custom": True, "id": secrets.token_hex(16), "inputs": settings, "outputs": settings}
        )
        known = {each["urn"] for each in self._earlier}
        self._replace_state([*self._earlier, *(e for e in entries if e["urn"] not in known)])

        resources = [
            {
                "type": claim.type,
                "name": f"resource{position}",
                "logicalName": types.name_in(self._urn(claim.home, claim.type, claim.name)),
                "id": claim.id,
                "parent": self._urn(claim.home),
            }
            | (
                {"version": version("pulumi-aws")}
                if claim.type.startswith("aws:")
                else {"provider": provider}
            )
            for position, claim in enumerate(claims)
        ]
        table = {urn: urn for urn in (provider, *map(self._urn, homes))}
        file = self._file.with_name("import.json")
        file.write_text(json.dumps({"nameTable": table, "resources": resources}))
        flags = ("--yes", "--skip-preview", "--generate-code=false", "--protect=false")
        self._pulumi("import", "--file", str(file), *flags, "--color", "never")
        imported = self._added_entries()
        if (entries := [*map(corrected, imported)]) != imported:
            self._replace_state([*self._earlier, *entries])
        return entries

    def _added_entries(self) -> Entries:
        exported = json.loads(self._pulumi("stack", "export", "--show-secrets"))
        known = {each["urn"] for each in self._earlier}
        return [each for each in exported["deployment"]["resources"] if each["urn"] not in known]

    def _replace_state(self, entries: Entries) -> None:
        if entries:
            exported = json.loads(self._pulumi("stack", "export"))
            exported["deployment"]["resources"] = entries
            (file := self._file.with_name("state.json")).write_text(json.dumps(exported))
            self._pulumi("stack", "import", "--file", str(file))

    def _pulumi(self, *arguments: str) -> str:
        with explained(self.stack):
            return run_pulumi(self.stack.workspace, self.stack.name, *arguments)


def _entry(urn: str, parent: str) -> dict[str, Any]:
    type_ = types.types_in(urn).rpartition("$")[2]
    return {"urn": urn, "type": type_, "custom": False} | ({"parent": parent} if parent else {})


def energons_steps(events: Sequence[auto.EngineEvent]) -> list[Step]:
    steps = (each for each in steps_of(events) if each.is_energons and not each.is_component)
    return [each for each in steps if each.action != "same"]


def copy_project(source: Path, folder: Path) -> None:
    """Links to the project's files, but leaves out its backend and its stacks' files."""
    for each in source.iterdir():
        if each.stem == "Pulumi":
            content = load_yaml(each.read_bytes())
            own = {k: v for k, v in content.items() if k not in ("backend", "stackConfigDir")}
            (folder / "Pulumi.yaml").write_text(dump_yaml(own))
        elif not each.name.startswith("Pulumi."):
            (folder / each.name).symlink_to(each)


@contextmanager
def open_trial(
    project: Project, name: str, settings: Mapping[str, auto.ConfigValue], earlier: Entries
) -> Iterator[Trial]:
    """`settings` are the stack's keys other than Energon's, and `earlier` is its state."""
    with tempfile.TemporaryDirectory(prefix="energon-") as temporary:
        root, name = Path(temporary), name.rpartition("/")[2]
        (folder := root / "project").mkdir()
        copy_project(project.folder, folder)
        variables = {
            "PULUMI_BACKEND_URL": root.as_uri(),
            "PULUMI_CONFIG_PASSPHRASE": secrets.token_hex(16),
        }
        workspace = auto.LocalWorkspace(work_dir=str(folder), env_vars=variables)
        stack, file = auto.Stack.create(name, workspace), folder / f"Pulumi.{name}.yaml"
        plain = {key: each.value for key, each in settings.items() if not each.secret}
        stack_file.write_keys(file, {}, plain)
        for key in settings.keys() - plain.keys():
            stack_file.set_secret(stack, key, settings[key].value)
        yield Trial(stack, file, earlier)
