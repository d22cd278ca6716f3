"""The user's stack, which an adoption writes to and an undo clears."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import boto3
from pulumi import automation as auto

from energon import resource_types as types
from energon.adopt import stack_file
from energon.automation.errors import Guarded, StackRefused
from energon.automation.sole_writer import Entries, SoleWriter
from energon.automation.stacks import explain, explained, open_stack, run_pulumi, state_of
from energon.config.framework.problems import ConfigError, listed
from energon.offline.stack_file import Project


class Target:
    def __init__(self, name: str, folder: Path | None) -> None:
        self.name = name
        try:
            self.project = Project.find(Path(folder or "."))
            self.file = self.project.stack_file(name)
            self._written = self.project.stack(name) if self.file.exists() else None
        except ConfigError as error:
            raise StackRefused(f"{error}\n`energon init` creates a project.") from None
        self.stack: auto.Stack | None = None
        """None until the stack exists."""
        with suppress(StackRefused):
            self.stack = open_stack(name, self.project.folder)

    @cached_property
    def settings(self) -> dict[str, auto.ConfigValue]:
        """The keys that adoption keeps, with the region that the adoption uses."""
        written = self._written
        if self.stack:
            with explained(self.stack):
                every = dict(self.stack.get_all_config())
        elif written and written.secret_keys:
            message = f"{self.file.name} holds secrets, but there is no stack to decrypt them."
            raise StackRefused(f"{message} Run `pulumi stack init {self.name}` first.")
        else:
            every = {k: auto.ConfigValue(v) for k, v in (written.values if written else {}).items()}
        own = {k: v for k, v in every.items() if not stack_file.is_replaced(k)}
        own = {k: v for k, v in own.items() if not k.startswith("energon-plan:")}
        if "aws:region" not in own:
            profile = own["aws:profile"].value if "aws:profile" in own else None
            region = os.environ.get("AWS_REGION") or boto3.Session(profile_name=profile).region_name
            if not region:
                raise StackRefused(
                    f"No region is set. Set AWS_REGION, or aws:region in {self.file}."
                )
            own["aws:region"] = auto.ConfigValue(region)
        return own

    @property
    def provider_settings(self) -> dict[str, str]:
        return {
            k.removeprefix("aws:"): v.value for k, v in self.settings.items() if k[:4] == "aws:"
        }

    @property
    def region(self) -> str:
        return self.settings["aws:region"].value

    @property
    def kubernetes_role(self) -> str | None:
        """A file may have this key beforehand, to reach the cluster."""
        role = self.settings.get(stack_file.ROLE)
        return role.value if role else None

    def _entries(self) -> Entries:
        if self.stack is None:
            return []
        with explained(self.stack):
            return state_of(self.stack).get("resources") or []

    def _energons_entries(self) -> Entries:
        return [each for each in self._entries() if types.COMPONENT in types.types_in(each["urn"])]

    def entries_if_updated(self, cluster: str) -> Entries:
        """Empty unless the stack has this cluster, and has updated it."""
        ours = self._energons_entries()
        return ours if _clusters_in(ours) == [cluster] and _is_updated(ours) else []

    def other_entries(self) -> Entries:
        """The state without an earlier attempt's resources, and with secrets in the clear."""
        if self.stack is None or not _without_the_cluster(self._entries()):
            return []
        with explained(self.stack):
            return _without_the_cluster((self.stack.export_stack().deployment or {})["resources"])

    def check_free(self, cluster: str, overwrite: bool) -> None:
        """An adoption that no update has followed may be repeated."""
        ours = self._energons_entries()
        if (names := _clusters_in(ours)) and names != [cluster]:
            raise StackRefused(
                f"The stack {self.name} has the cluster {names[0]}. Name another with -s."
            )
        if _is_updated(ours):
            raise StackRefused(
                f"The stack {self.name} has already been updated with an EnergonCluster. To change "
                "its cluster, edit its file. To adopt another, name a new stack with -s."
            )
        keys = stack_file.energon_keys(self.file)
        if keys and "adopted" not in keys and not overwrite:
            raise self._would_overwrite(keys)

    def check_keys(self, keys: Mapping[str, Any], secret: Collection[str], overwrite: bool) -> None:
        written = stack_file.energon_keys(self.file)
        differing = [k for k, v in written.items() if k not in secret and v != keys.get(k)]
        if differing and not overwrite:
            raise self._would_overwrite(differing)

    def _would_overwrite(self, keys: Collection[str]) -> Guarded:
        return Guarded(
            f"{self.file.name} already sets {listed(sorted(keys), 5)}, and adoption would replace "
            "all of Energon's keys there. Pass --overwrite, or name another stack with -s."
        )

    def write(self, keys: Mapping[str, Any], secret: Collection[str], entries: Entries) -> None:
        """The state comes last. Without it, `adopted` makes an update refuse to run."""
        if self.stack is None:
            workspace = auto.LocalWorkspace(work_dir=str(self.project.folder))
            try:
                run_pulumi(workspace, self.name, "stack", "init", "--no-select")
            except auto.CommandError as error:
                raise explain(self.name, str(error)) from None
            self.stack = open_stack(self.name, self.project.folder)
        plain = {key: value for key, value in keys.items() if key not in secret}
        stack_file.write_keys(self.file, plain, {"aws:region": self.region})
        sealed = {key: stack_file.sealed(self.stack, self.file, key, keys[key]) for key in secret}
        if sealed:  # Pulumi sorts the file and quotes its values whenever it sets a secret.
            stack_file.write_keys(self.file, {**keys, **sealed})

        def with_the_cluster(now: Entries) -> Entries:
            others = _without_the_cluster(now)
            known = {each["urn"] for each in others}
            return [*others, *(each for each in entries if each["urn"] not in known)]

        with explained(self.stack):
            SoleWriter(self.stack).edit(with_the_cluster)

    def undo(self, cluster: str) -> str:
        keys, entries = stack_file.energon_keys(self.file), self._entries()
        if "adopted" not in keys or keys.get("cluster_custom_name") != cluster:
            raise StackRefused(
                f"{self.file.name} holds no adoption of {cluster}. Name its stack with -s."
            )
        if _is_updated(entries):
            raise Guarded(
                f"The stack {self.name} has been updated since the adoption, so an undo could not "
                "leave AWS as it was. To give up the cluster without changing it further, run "
                f"`pulumi stack rm --force {self.name}`."
            )
        if self.stack and entries:
            with explained(self.stack):
                SoleWriter(self.stack).edit(_without_the_cluster)
        stack_file.write_keys(self.file, {})
        return f"The stack {self.name} no longer has {cluster}. Nothing in AWS was changed."


def _clusters_in(entries: Entries) -> list[str]:
    return [each["id"] for each in entries if each["type"] == types.CLUSTER]


def _is_updated(entries: Entries) -> bool:
    """An update's first step is to create the parameter, which no adoption imports."""
    kinds = (types.types_in(each["urn"]) for each in entries)
    return any(types.COMPONENT in kind and kind.endswith(types.PARAMETER) for kind in kinds)


def _without_the_cluster(entries: Entries) -> Entries:
    """Also drops the root and the default providers, if nothing else is left."""
    others = [each for each in entries if types.COMPONENT not in types.types_in(each["urn"])]
    return others if any(not each["type"].startswith("pulumi:") for each in others) else []
