import json
import sys

import click

from energon.cli.status import automation_errors


@click.command()
@click.argument("stack")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, even on failure.")
def doctor(stack: str, as_json: bool) -> None:
    """Find what would stop a stack's next update, and what is wrong with its cluster.

    It only reads. It exits 3 if it finds a problem.
    """
    from energon import automation
    from energon.automation.views import printable

    with automation_errors():
        try:
            report = automation.doctor(stack)
        except automation.AutomationError as error:
            if as_json:
                failure = {"status": error.status, "error": str(error)}
                click.echo(json.dumps(automation.DoctorReport(stack).as_json() | failure))
            raise
    document = report.as_json() | {"error": None}
    click.echo(json.dumps(document, indent=2) if as_json else printable(str(report)))
    sys.exit(report.status)
