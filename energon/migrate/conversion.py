"""Converts Terraform's files to a stack file, and lists the work that is left for the user."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from textwrap import indent
from typing import Any

from energon.config import ClusterConfig
from energon.config.foundation.versions import unless_offered
from energon.config.framework.messages import printable
from energon.config.framework.problems import ConfigError, Problem, Problems, advise, listed, refuse
from energon.config.framework.yaml_writing import dump_yaml
from energon.migrate.blocks import references
from energon.migrate.gaps import Separated, separate
from energon.migrate.model import Configuration, ModuleCall
from energon.migrate.reader import read
from energon.migrate.translate import clusters, translate
from energon.migrate.translate.ledger import Ledger
from energon.terraform.values import MOST_DEPTH, Gap

_TEMPLATE = "user_data_template_path"


@dataclass(frozen=True)
class Conversion:
    ledger: Ledger
    text: str
    """The stack file."""
    gaps: dict[str, Gap]
    secrets: list[str]
    missing: list[str]
    """Required keys that the Terraform call has no input for."""
    problems: list[Problem]
    """The other refusals and warnings that the stack file would get."""

    @property
    def is_complete(self) -> bool:
        is_refused = any(problem.fatal for problem in self.problems)
        return not (
            self.gaps or self.secrets or self.missing or is_refused or self.ledger.has_losses
        )


def convert(
    path: Path,
    module: str | None = None,
    var_files: Sequence[Path] = (),
    project: Path = Path(),
    workspace: str | None = None,
) -> Conversion:
    """`project` is the folder that the stack file is for. Bad input raises `ConfigError`."""
    configuration = read(path, var_files, workspace)
    ledger = translate(configuration, _chosen(configuration, module, path))
    source_folder = path if path.is_dir() else path.parent
    separated = separate(_with_paths_from(project, source_folder, ledger.config))

    required = [key for key, field in ClusterConfig.model_fields.items() if field.is_required()]
    missing = [key for key in required if separated.config.get(key) in (None, "")]
    with chdir(project):
        problems = _problems(separated, missing)
    problems += _beside_the_config(configuration, ledger, separated)

    region = separate({"aws:region": ledger.region} if ledger.region else {})
    config = region.config | {f"energon:{key}": value for key, value in separated.config.items()}
    comments = {f"energon:{key}": why for key, why in ledger.defaults.items()}
    text = stack_text(ledger.source, config, comments)
    gaps = region.gaps | separated.gaps
    return Conversion(ledger, text, gaps, separated.secrets, missing, problems)


def stack_text(source: str, config: Mapping[str, Any], comments: Mapping[str, str]) -> str:
    """The keys of `config` and `comments` have their prefix, such as `energon:`."""
    body = ""
    for key, value in config.items():
        body += f"# {printable(comments[key], 200)}\n" if key in comments else ""
        body += dump_yaml({key: value})
    return f"# Converted from {printable(source)}.\nconfig:\n{indent(body, '  ')}"


def _chosen(configuration: Configuration, name: str | None, path: Path) -> ModuleCall:
    found = {call.name: call for call in clusters(configuration)}
    if not found:
        message = (
            "calls neither Energon-Kube nor terraform-aws-eks. Give the folder with that call."
        )
        raise ConfigError([refuse(str(path), message)])
    if name is None and len(found) == 1:
        return next(iter(found.values()))
    if (name := (name or "").removeprefix("module.")) not in found:
        raise ConfigError([refuse("--module", f"must name one of the clusters: {listed(found)}.")])
    return found[name]


def _with_paths_from(project: Path, source_folder: Path, value: Any) -> Any:
    """A template's path is relative to Terraform's folder. Make it relative to the project."""
    if not isinstance(value, dict):
        return value
    return {
        key: os.path.relpath(source_folder / item, project)
        if key == _TEMPLATE and isinstance(item, str) and item
        else _with_paths_from(project, source_folder, item)
        for key, item in value.items()
    }


def _problems(separated: Separated, missing: list[str]) -> list[Problem]:
    """Fills the missing keys so that every rule runs. Leaves out problems with gaps and secrets."""
    try:
        config = ClusterConfig.model_validate(separated.config | dict.fromkeys(missing, "x"))
        problems = list(config.problems())
    except ConfigError as refusal:
        problems = [*refusal.errors, *refusal.warnings]
    unknown = {*separated.gaps, *separated.secrets}
    above_unknown = {parent for key in unknown for parent in _key_and_parents(key)}
    return [
        problem
        for problem in dict.fromkeys(problems)
        if problem.key not in above_unknown and unknown.isdisjoint(_key_and_parents(problem.key))
    ]


def _beside_the_config(configuration: Configuration, ledger: Ledger, found: Separated) -> Problems:
    # A plan checks the version too, but only once every gap is filled.
    if re.fullmatch(r"\d\.\d{1,2}", version := str(found.config.get("eks_version"))):
        yield from unless_offered("eks_version", version)
    if configuration.workspace_uses and (found.gaps or ledger.has_losses):
        message = f"is not given, but {configuration.workspace_uses[0]} reads terraform.workspace."
        yield advise("--workspace", f"{message} Give it, and those values are converted too.")
    for key, gap in found.gaps.items():
        if attached := sorted(references(gap.expression) & ledger.attached):
            yield advise(
                key,
                f"comes from {attached[0]}, which belongs to the old cluster. Check that the value "
                "suits a new cluster too.",
            )


def _key_and_parents(key: str) -> Iterator[str]:
    return accumulate(key.split(".", MOST_DEPTH), "{}.{}".format)
