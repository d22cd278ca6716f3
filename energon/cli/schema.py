"""`energon schema`."""

import json

import click


@click.command()
def schema() -> None:
    """Print the JSON Schema of stack files, for an editor to complete and check them."""
    from energon.config.schema import stack_file_schema

    click.echo(json.dumps(stack_file_schema(), indent=2))
