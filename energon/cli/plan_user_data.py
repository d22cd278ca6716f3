"""`energon plan --user-data`: prints the user data of a node group or a Karpenter pool."""

import base64
from collections.abc import Iterator
from typing import NamedTuple

import click

from energon.offline.graph import Plan
from energon.resource_types import PART_PREFIX, SECRET, UNKNOWN, group_in

_HIDDEN = {SECRET: "holds a secret, so it is not shown", UNKNOWN: "is not known until an update"}


class _Nodes(NamedTuple):
    name: str
    resource_name: str
    user_data: str
    is_encoded: bool
    bootstrapper: str
    """The service that adds its own bootstrap at launch: EKS, Karpenter, or empty for none."""


def show_user_data(plan: Plan, name: str) -> None:
    """Prints the user data's exact bytes to standard output, and any notes to standard error."""
    nodes = _find(plan, name)
    if nodes.user_data in _HIDDEN:
        raise click.ClickException(f"The user data of {name} {_HIDDEN[nodes.user_data]}.")
    bootstrap = f"{nodes.bootstrapper}'s own bootstrap"
    if not nodes.user_data:
        ending = f": {bootstrap} is used." if nodes.bootstrapper else "."
        click.echo(f"{name} has no user data{ending}", err=True)
        return
    if nodes.bootstrapper:
        click.echo(f"At launch, this user data is merged with {bootstrap}.", err=True)
    data = nodes.user_data.encode()
    click.echo(base64.b64decode(data) if nodes.is_encoded else data, nl=False)


def _find(plan: Plan, name: str) -> _Nodes:
    known = list(_all_nodes(plan))
    found = [each for each in known if each.resource_name == name]
    found = found or [each for each in known if each.name == name]
    if len(found) == 1:
        return found[0]
    if found:
        choices = ", ".join(sorted(each.resource_name for each in found))
        message = f"several groups or pools are named {name!r}. Use one of: {choices}."
    else:
        choices = ", ".join(sorted({each.name for each in known})) or "none"
        message = f"no node group or Karpenter pool is named {name!r}. The plan has: {choices}."
    raise click.BadParameter(message, param_hint="--user-data")


def _all_nodes(plan: Plan) -> Iterator[_Nodes]:
    for each in plan.resources:
        part = plan.by_urn.get(each.parent)
        if not (part and part.type.startswith(PART_PREFIX)):
            continue
        if each.kind == "LaunchTemplate":
            name = group_in(each.name, plan.by_urn[part.parent].name)
            bootstrapper = "" if each.inputs.get("imageId") else "EKS"
            yield _Nodes(name, each.name, each.inputs.get("userData") or "", True, bootstrapper)
        elif each.kind == "EC2NodeClass":
            name, spec = each.name.removeprefix(f"{part.name}/"), each.inputs["spec"]
            # One secret in a manifest can hide all of its spec.
            spec = {"userData": spec} if isinstance(spec, str) else spec
            bootstrapper = "" if spec.get("amiFamily") == "Custom" else "Karpenter"
            yield _Nodes(name, each.name, spec.get("userData") or "", False, bootstrapper)
