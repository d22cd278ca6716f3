"""Serves a sample account on loopback, and prints the URL once it is ready."""

import logging
import os
import signal
import sys
from pathlib import Path

import click

from energon.offline.account import Account


@click.command()
@click.option("--account", "account_file", required=True, type=click.Path(path_type=Path))
@click.option("--state", required=True, type=click.Path(path_type=Path))
@click.option("--crds", type=click.Path(path_type=Path))
def main(account_file: Path, state: Path, crds: Path | None) -> None:
    os.environ.update(
        MOTO_IAM_LOAD_MANAGED_POLICIES="true",
        MOTO_EC2_LOAD_DEFAULT_AMIS="false",
        AWS_EC2_METADATA_DISABLED="true",
    )
    account = Account.model_validate_json(account_file.read_bytes())
    os.environ["MOTO_ACCOUNT_ID"] = account.id
    from moto.ec2.models import EC2Backend
    from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
    from werkzeug.serving import make_server

    from energon.sandbox.aws.seed import seed_account

    setattr(EC2Backend, "create_default_vpc", lambda self: None)  # noqa: B010
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    seed_account(account)
    app = DomainDispatcherApplication(create_backend_app)
    server = make_server("127.0.0.1", 0, app, threaded=True)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    click.echo(f"http://127.0.0.1:{server.port}")
    server.serve_forever()


main()
