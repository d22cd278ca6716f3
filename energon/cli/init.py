import os
import shlex
import sys
from collections.abc import Callable, Iterable
from ipaddress import IPv4Network, collapse_addresses
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from energon.cli.status import stop

if TYPE_CHECKING:
    from energon.cli.init_answers import Answers

_Answer = TypeVar("_Answer")

_NEXT = """
Next, install the project's requirements and see what it would create:
{enter}  python3 -m venv .venv && . .venv/bin/activate
  pip install -r requirements.txt
  energon plan

To try it without an AWS account:
  energon sandbox run -- pulumi up --yes --stack dev

To deploy it to AWS:
  pulumi stack init dev
  energon doctor dev
  pulumi up"""
_PRIVATE = (
    "The Kubernetes API is private, because no range was given (--api-cidr). On AWS, `pulumi up` "
    "will fail unless it runs inside the VPC. To deploy from this machine, first turn on "
    "endpoint_public_access in the stack file, and put your public address in "
    "endpoint_public_access_cidrs."
)
_OPEN = (
    "The Kubernetes API is open to the whole internet, though callers must still sign in. To limit "
    "it, narrow endpoint_public_access_cidrs in the stack file."
)
_GITHUB = (
    "The workflows need the GitHub environments and secrets that fleet.yml lists, and runners that "
    "can reach the Kubernetes API."
)
_LOCAL_PIN = (
    "requirements.txt installs Energon from a path on this machine, which GitHub's runners cannot "
    "read. Replace that path with a URL."
)


@click.command()
@click.argument(
    "folder", metavar="[DIR]", type=click.Path(file_okay=False, path_type=Path), default="."
)
@click.option("--name", help="The project's name. Its cluster is NAME-dev. Default: DIR's name.")
@click.option(
    "--region", help="The AWS region. Default: AWS_REGION, AWS_DEFAULT_REGION or us-east-1."
)
@click.option(
    "--api-cidr",
    multiple=True,
    metavar="RANGE",
    help="A public IPv4 address or range that may reach the Kubernetes API, such as your own. "
    "Repeatable. Default: none, for a private endpoint.",
)
@click.option("--vpc-id", metavar="ID", help="An existing VPC. Default: new, to create a VPC.")
@click.option(
    "--subnet-ids", multiple=True, metavar="ID,ID", help="The private subnets of --vpc-id."
)
@click.option("--prod/--no-prod", default=None, help="Also write a production stack.")
@click.option("--github/--no-github", default=None, help="Also write GitHub Actions workflows.")
@click.option("--yes", "-y", is_flag=True, help="Ask nothing, and take the defaults.")
def init(folder: Path, yes: bool, **flags: Any) -> None:
    """Create a new project in DIR, or in the current folder. Never overwrites a file.

    On a terminal, it asks for each answer that no option gives.
    """
    from energon.cli.init_answers import Answers
    from energon.cli.init_files import project_files

    # Checked before the questions too, so that nobody answers them in vain.
    _refuse_to_overwrite(folder, project_files(Answers("any")))
    answers = _Interview(flags, asks=_has_terminal() and not yes).answers(folder)
    files = project_files(answers)
    _refuse_to_overwrite(folder, files)
    _write(folder, files)

    click.echo(f"Wrote {', '.join(files)}.")
    enter = "" if folder.samefile(".") else f"  cd {shlex.quote(str(folder))}\n"
    click.echo(_NEXT.format(enter=enter))
    ranges = collapse_addresses(map(IPv4Network, answers.api_cidrs))
    notes = {
        _PRIVATE: not answers.api_cidrs,
        _OPEN: any(each.prefixlen == 0 for each in ranges),
        _GITHUB: answers.github,
        _LOCAL_PIN: answers.github and "file://" in files["requirements.txt"],
    }
    for note, applies in notes.items():
        if applies:
            click.echo("\n" + click.wrap_text(f"Note: {note}"))


def _has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


class _Interview:
    """Takes each answer from its flag, or else from the terminal, or else from its default."""

    def __init__(self, flags: dict[str, Any], asks: bool) -> None:
        self._flags = {key: value for key, value in flags.items() if value not in (None, ())}
        self._asks = asks

    def answers(self, folder: Path) -> "Answers":
        from energon.cli import init_answers as given

        usual_name = given.name_from(folder.resolve().name)
        name = self._text("name", "Project name", given.read_name, usual_name)
        usual_region = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
        region = self._text(
            "region", "AWS region", given.read_region, usual_region or given.Answers.region
        )
        api_cidrs = self._text(
            "api_cidr",
            "Your public IPv4 address or range, which may reach the Kubernetes API "
            f"({given.NO_RANGE} for a private endpoint)",
            given.read_api_cidrs,
            # Enter alone must not choose an endpoint that this machine cannot reach.
            None if self._asks else given.NO_RANGE,
        )
        vpc_id = self._text("vpc_id", "The ID of a VPC to use", given.read_vpc_id, given.NEW_VPC)
        subnet_ids = ()
        if vpc_id:
            question = "The IDs of its private subnets, in two or more zones"
            subnet_ids = self._text("subnet_ids", question, given.read_subnet_ids, None)
        elif "subnet_ids" in self._flags:
            raise click.UsageError("--subnet-ids needs --vpc-id, the VPC that has those subnets.")
        prod = self._switch("prod", "Also write a production stack?")
        github = self._switch("github", "Also write GitHub Actions workflows?")
        return given.Answers(name, region, api_cidrs, vpc_id, subnet_ids, prod, github)

    def _text(
        self, flag: str, question: str, read: Callable[[str], _Answer], default: str | None
    ) -> _Answer:
        option = f"--{flag.replace('_', '-')}"

        def checked(text: str) -> _Answer:
            try:
                return read(text)
            except ValueError as error:
                raise click.BadParameter(str(error), param_hint=option) from None

        if self._asks and flag not in self._flags:
            return click.prompt(question, default, value_proc=checked)
        answer = self._flags.get(flag, default)
        if answer is None:
            raise click.UsageError(f"{option} is required. {question}.")
        return checked(answer if isinstance(answer, str) else ",".join(answer))

    def _switch(self, flag: str, question: str) -> bool:
        return self._flags[flag] if flag in self._flags else self._asks and click.confirm(question)


def _refuse_to_overwrite(folder: Path, names: Iterable[str]) -> None:
    # Pulumi.yaml would hide a Pulumi.yml, and a write would follow a dangling symlink.
    if taken := [name for name in [*names, "Pulumi.yml"] if os.path.lexists(folder / name)]:
        message = f"{folder} already has {', '.join(taken)}, so nothing was written."
        stop(f"{message} Choose another folder: energon init DIR")


def _write(folder: Path, files: dict[str, str]) -> None:
    try:
        for name in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            with (folder / name).open("x", encoding="utf-8") as file:
                file.write(text)
    except OSError as error:
        message = f"{error.filename or folder} cannot be written: {error.strerror}."
        raise click.ClickException(message) from error
