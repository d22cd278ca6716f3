"""The `energon` command."""

import click

from energon.cli.adopt import adopt
from energon.cli.convert import convert
from energon.cli.destroy import destroy
from energon.cli.doctor import doctor
from energon.cli.drift import drift
from energon.cli.init import init
from energon.cli.plan import plan
from energon.cli.repair import repair
from energon.cli.rollout import rollout
from energon.cli.sandbox import sandbox
from energon.cli.schema import schema


@click.group(
    commands=[adopt, convert, destroy, doctor, drift, init, plan, repair, rollout, sandbox, schema]
)
@click.version_option(package_name="pulumi-energon")
def main() -> None:
    """Plan, try and operate EKS platforms that are built with Energon."""
