"""The `energon` command."""

import click

from energon.cli.plan import plan
from energon.cli.sandbox import sandbox


@click.group(commands=[plan, sandbox])
@click.version_option(package_name="pulumi-energon")
def main() -> None:
    """Plan, try and operate EKS platforms that are built with Energon."""
