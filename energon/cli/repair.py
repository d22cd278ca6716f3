import click

from energon.cli.status import automation_errors


@click.command()
@click.argument("stack")
@click.option(
    "--adopt",
    nargs=2,
    multiple=True,
    metavar="URN ID",
    help="Add this pending resource to the state. ID is as for `pulumi import`. Repeatable.",
)
@click.option(
    "--forget",
    multiple=True,
    metavar="URN",
    help="Drop this pending resource, because it does not exist. Repeatable.",
)
def repair(stack: str, adopt: tuple[tuple[str, str], ...], forget: tuple[str, ...]) -> None:
    """After a killed update, add the resources that it created to the stack's state."""
    answers = {*adopt, *((urn, None) for urn in forget)}
    if len(dict(answers)) < len(answers):
        raise click.UsageError("--adopt and --forget name the same resource more than once.")
    if not all(id_.strip() for _, id_ in adopt):
        raise click.UsageError("--adopt has an empty ID. If nothing exists, use --forget.")

    from energon.automation.unrecorded import repair as repair_stack

    with automation_errors():
        click.echo(repair_stack(stack, dict(answers)))
