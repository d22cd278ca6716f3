import dataclasses
import json
import sys

import click

from energon.cli.status import Status


@click.command()
@click.argument("stacks", metavar="STACK...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def drift(stacks: tuple[str, ...], as_json: bool) -> None:
    """Report resources that were changed or deleted by hand. Changes nothing. Exits 3 on drift."""
    from energon import automation
    from energon.automation.views import printable

    results, failures = [], []
    for name in dict.fromkeys(stacks):
        try:
            report = automation.drift(name)
        except automation.AutomationError as error:
            click.echo(str(error), err=True)
            failures.append(error.status)
            results.append({"stack": name, "resources": [], "error": str(error)})
            continue
        results.append(dataclasses.asdict(report) | {"error": None})
        if not as_json:
            click.echo(printable(str(report)))
    if as_json:
        click.echo(json.dumps({"stacks": results}, indent=2))
    has_drift = any(result["resources"] for result in results)
    sys.exit(min(failures, default=Status.GUARDED if has_drift else Status.DONE))
