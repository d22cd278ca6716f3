"""The functions that rely on private or undocumented APIs of Pulumi and botocore."""

import asyncio
import contextvars
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import boto3
import pulumi
import pulumi_aws as aws
import pytest
from botocore.exceptions import NoCredentialsError

import energon
from energon.direct.aws import assume_role
from energon.lookups.framework import engine
from energon.testing import plan
from tests.helpers import OwnMocks

ROLE = "arn:aws:iam::123456789012:role/deployer"


def monitor_kind():
    return engine.is_offline(), engine.is_under_own_mocks()


def test_waiting_inside_a_running_program_gives_the_value_at_once():
    seen = []

    async def region():
        return await aws.get_region_output().region.future()

    plan(lambda: seen.append(engine.wait_for(region())), {"aws:region": "eu-west-1"})
    assert seen == ["eu-west-1"]


def test_an_offline_plan_is_not_taken_for_a_programs_own_mocks():
    seen = []
    plan(lambda: seen.append(monitor_kind()))
    assert seen == [(True, False)]


def test_a_programs_own_mocks_are_offline_too():
    async def ask():
        pulumi.runtime.set_mocks(OwnMocks())
        return monitor_kind()

    assert contextvars.Context().run(asyncio.run, ask()) == (True, True)


def test_any_other_monitor_is_a_real_engine(monkeypatch):
    monkeypatch.setattr(engine, "get_monitor", object)
    assert monitor_kind() == (False, False)


def test_the_engine_answers_in_plain_data_with_secrets_revealed():
    async def ask():
        pulumi.runtime.set_mocks(OwnMocks())
        queue = aws.sqs.Queue("queue", tags={"plain": "a", "hidden": pulumi.Output.secret("b")})
        return await engine.ask_engine("getResource", urn=await queue.urn.future())

    answer = contextvars.Context().run(asyncio.run, ask())
    assert answer["state"]["tags"] == {"plain": "a", "hidden": "b"}


def test_only_the_engine_module_imports_pulumis_internals():
    root = Path(energon.__file__).parent
    users = [
        path.name
        for layer in ("lookups", "components", "policies", "direct")
        for path in (root / layer).rglob("*.py")
        if "from pulumi.runtime" in path.read_text(encoding="utf-8")
    ]
    assert users == ["engine.py"]


@pytest.mark.parametrize(("minutes_left", "keys"), [(60, ["1", "1"]), (5, ["1", "2"])])
def test_a_role_is_assumed_on_first_use_and_again_before_it_expires(
    monkeypatch, minutes_left, keys
):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "from-the-environment")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "from-the-environment")
    monkeypatch.delenv("AWS_PROFILE", raising=False)
    requests = []

    def answer(params, **_):
        """Answers in place of STS, so that nothing is sent."""
        requests.append(params["body"])
        credentials = {
            "AccessKeyId": str(len(requests)),
            "SecretAccessKey": "secret",
            "SessionToken": "token",
            "Expiration": datetime.now(UTC) + timedelta(minutes=minutes_left),
        }
        return SimpleNamespace(status_code=200), {"Credentials": credentials}

    source = boto3.Session("source", "source", region_name="eu-west-1")
    source.events.register("before-call.sts", answer)
    session = assume_role(source, {"roleArn": ROLE, "externalId": "outside"})
    assert (session.region_name, requests) == ("eu-west-1", [])

    assert [session.get_credentials().get_frozen_credentials().access_key for _ in keys] == keys
    assert (requests[0]["RoleArn"], requests[0]["ExternalId"]) == (ROLE, "outside")


def test_a_role_cannot_be_assumed_without_credentials():
    with pytest.raises(NoCredentialsError):
        assume_role(SimpleNamespace(get_credentials=lambda: None), {"roleArn": ROLE})
