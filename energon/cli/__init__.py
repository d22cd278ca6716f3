"""The `energon` command."""

import click

from energon.cli.plan import plan
from energon.cli.rollout import rollout
from energon.cli.sandbox import sandbox
from energon.cli.schema import schema


@click.group(commands=[plan, rollout, sandbox, schema])
@click.version_option(package_name="pulumi-energon")
def main() -> None:
    """Plan, try and operate EKS platforms that are built with Energon."""
