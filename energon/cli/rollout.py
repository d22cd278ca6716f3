import json
import sys

import click

from energon.cli.status import automation_errors


@click.command()
@click.argument("waves", nargs=-1, required=True, metavar="WAVE...")
@click.option("--preview", is_flag=True, help="Only report what would change.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask before updating.")
@click.option(
    "--allow",
    multiple=True,
    metavar="STACK:NAME",
    help="Let this cluster or data store be replaced or deleted. Repeatable.",
)
@click.option(
    "--parallel",
    type=click.IntRange(min=1),
    default=4,
    show_default=True,
    metavar="N",
    help="How many stacks to preview or update at once.",
)
@click.option(
    "--no-update-plan",
    is_flag=True,
    help="Allow steps that the preview did not show. Use it if inputs differ on every run.",
)
@click.option(
    "--verify",
    is_flag=True,
    help="After each wave, check its clusters as `energon doctor` does, and stop if one is unwell.",
)
@click.option(
    "--verify-wait",
    type=click.IntRange(0, 86400),
    metavar="SECONDS",
    help="How long --verify gives a cluster to become healthy.  [default: 600]",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, even on failure.")
@click.option("--markdown", is_flag=True, help="Print the report as Markdown.")
@click.option("--matrix", is_flag=True, help="Only list the stacks, as JSON for a CI matrix.")
def rollout(
    waves: tuple[str, ...],
    preview: bool,
    yes: bool,
    allow: tuple[str, ...],
    parallel: int,
    no_update_plan: bool,
    verify: bool,
    verify_wait: int | None,
    as_json: bool,
    markdown: bool,
    matrix: bool,
) -> None:
    """Preview every stack, then update them wave by wave. A WAVE is STACK[,STACK...]."""
    if markdown and (as_json or matrix):
        raise click.UsageError("--markdown cannot be used with --json or --matrix.")
    if verify and (preview or matrix):
        raise click.UsageError(
            "--verify checks an update, so it cannot go with --preview or --matrix."
        )
    if verify_wait is not None and not verify:
        raise click.UsageError("--verify-wait needs --verify.")

    from energon import automation
    from energon.automation import AutomationError, StackRefused
    from energon.automation.views import printable

    stacks = [[name.strip() for name in wave.split(",")] for wave in waves]
    is_text, shown = not (as_json or markdown), False

    def confirm(previewed: automation.RolloutResult) -> bool:
        nonlocal shown
        shown = True
        if is_text or not yes:
            click.echo(automation.as_text(previewed), err=not is_text)
        return yes or click.confirm("Update these stacks?", err=True)

    def progress(stack: str, text: str) -> None:
        click.echo(printable(f"[{stack}] {text}" if stack else text), err=True)

    with automation_errors():
        try:
            if matrix:
                click.echo(json.dumps(automation.matrix(stacks)))
                return
            if not (preview or yes or sys.stdin.isatty()):
                raise StackRefused("There is no terminal to confirm in. Add --yes or --preview.")
            result = automation.rollout(
                stacks,
                preview_only=preview,
                allow=allow,
                parallel=parallel,
                use_plan=not no_update_plan,
                verify=verify,
                verify_seconds=600 if verify_wait is None else verify_wait,
                confirm=confirm,
                on_progress=progress,
            )
        except AutomationError as error:
            if as_json:
                click.echo(json.dumps({"status": error.status, "stacks": [], "error": str(error)}))
            raise

    if as_json:
        click.echo(json.dumps(result.as_json() | {"error": None}, indent=2))
    elif markdown:
        click.echo(automation.as_markdown(result), nl=False)
    elif not shown:
        click.echo(automation.as_text(result), nl=False)
    for message in dict.fromkeys(str(each.error) for each in result.stacks if each.error):
        click.secho(printable(message), fg="red", err=True)
    click.echo(", ".join(f"{each.stack} {each.outcome}" for each in result.stacks), err=True)
    if shown and result.status:
        click.echo("Run the same command again to continue.", err=True)
    sys.exit(result.status)
