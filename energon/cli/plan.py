"""`energon plan`."""

import gc
import json
import sys
from pathlib import Path

import click

from energon.cli.status import Status

_FILE = click.Path(dir_okay=False, resolve_path=True, path_type=Path)


def _drawable(_context: click.Context, _option: click.Parameter, file: Path | None) -> Path | None:
    if file is None:
        return None
    from energon.cli.drawing import BY_EXTENSION

    if file.suffix.lower() not in BY_EXTENSION:
        raise click.BadParameter(f"{file.name} must end in one of {', '.join(BY_EXTENSION)}.")
    if not file.parent.is_dir():
        raise click.BadParameter(f"{file.parent} is not a folder.")
    return file


def _collect_only_new_garbage() -> None:
    gc.freeze()
    gc.enable()


@click.command()
@click.option("-s", "--stack", default="dev", show_default=True, help="The stack to plan.")
@click.option("--config-file", type=_FILE, help="A config file to use in place of the stack's.")
@click.option("--account", type=_FILE, help="A YAML file that describes the AWS account.")
@click.option("--json", "as_json", is_flag=True, help="Print the plan or the refusal as JSON.")
@click.option("--outputs", is_flag=True, help="Also list the stack's outputs.")
@click.option(
    "--user-data",
    "group",
    metavar="GROUP",
    help="Print only the user data of a node group or a Karpenter pool.",
)
@click.option(
    "--graph",
    type=_FILE,
    callback=_drawable,
    help="Also draw the components and their order, as SVG (.svg) or Mermaid (.mmd, .md).",
)
def plan(
    stack: str,
    config_file: Path | None,
    account: Path | None,
    as_json: bool,
    outputs: bool,
    group: str | None,
    graph: Path | None,
) -> None:
    """Show what this project's program would create, and its monthly cost.

    It needs no credentials and no network.
    """
    if as_json and group is not None:
        raise click.UsageError("--json and --user-data cannot be used together.")
    if outputs and group is not None:
        raise click.UsageError("--outputs and --user-data cannot be used together.")

    # Nearly all that this process allocates is the SDKs' classes, which never become garbage.
    gc.disable()
    click.get_current_context().call_on_close(_collect_only_new_garbage)

    from energon.config.framework.problems import ConfigError
    from energon.offline.graph import Plan
    from energon.offline.project import plan_project
    from energon.offline.run import skip_source_positions
    from energon.offline.samples import load_account

    skip_source_positions()
    try:
        described = load_account(account) if account else None
        result = plan_project(Path.cwd(), stack, config_file, described)
    except ConfigError as refusal:
        result = Plan(errors=refusal.errors)

    if graph and not result.errors:
        from energon.cli.drawing import draw

        draw(result, graph)
    if as_json:
        click.echo(json.dumps(result.as_json(), indent=2))
    else:
        from energon.cli.plan_summary import show_summary
        from energon.cli.plan_user_data import show_user_data
        from energon.cli.plan_view import show_outputs, show_problems, show_tree

        if not result.errors:
            if group is None:
                show_tree(result)
                if outputs:
                    show_outputs(result)
            else:
                show_user_data(result, group)
        show_problems(result)
        if not result.errors and group is None:
            show_summary(result)
    sys.exit(Status.REFUSED if result.errors else Status.DONE)
