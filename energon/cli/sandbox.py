"""`energon sandbox`."""

import click


@click.group()
def sandbox() -> None:
    """Run the real Pulumi engine against local services, with no AWS account."""
