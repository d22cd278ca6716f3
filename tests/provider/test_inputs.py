"""Properties, as the engine sends them, become the config that the user meant."""

import asyncio

import pytest
from pulumi import Output
from pulumi.output import UNKNOWN
from pulumi.provider.server import ProviderServicer
from pulumi.runtime import rpc
from pulumi.runtime.proto import ConstructRequest
from pydantic.alias_generators import to_camel

from energon import ConfigError
from energon.provider.inputs import read_inputs
from tests.helpers import BASE, SSO

SOURCE = "urn:pulumi:dev::app::aws:ec2/vpc:Vpc::mine"
VPC = "vpc-0123456789abcdef0"
WITH_SSO = {to_camel(key): SSO[key] for key in SSO.keys() - {"okta_client_secret_name"}}


def output(*value, secret=False):
    """With no value, one that is not known."""
    sent = {rpc._special_sig_key: rpc._special_output_value_sig, "dependencies": [SOURCE]}
    return sent | {"secret": secret} | ({"value": value[0]} if value else {})


def secret(value):
    return rpc.wrap_rpc_secret(value)


async def settled(value):
    """An Output as its value, whether it is secret, and its dependencies."""
    if isinstance(value, dict):
        return {key: await settled(item) for key, item in value.items()}
    if not isinstance(value, Output):
        return value
    urns = [await each.urn.future() for each in await value.resources()]
    return (
        await value.future() if await value.is_known() else UNKNOWN,
        await value.is_secret(),
        urns,
    )


def read(pick=lambda config, sources: config, **properties):
    async def work():
        request = ConstructRequest()
        request.inputs.update({to_camel(key): BASE[key] for key in BASE} | properties)
        inputs = await ProviderServicer._construct_inputs(request.inputs, {})
        return await settled(pick(*await read_inputs(inputs)))

    # A loop of its own, which leaves the thread's current one in place for other tests.
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        return runner.run(work())


def refusals(**properties):
    with pytest.raises(ConfigError) as refusal:
        read(**properties)
    return {error.key: error.message for error in refusal.value.errors}


def test_fields_are_renamed_and_the_users_own_keys_are_not():
    config = read(
        tags={"costCenter": 12},
        eksManagedNodeGroups={"minSize": {"maxSize": 5, "labels": {"maxSize": "a"}}},
        karpenterValues={"logLevel": "debug", "replicas": 1, "extra": [{"podShare": 0.5}]},
    )
    group = config.eks_managed_node_groups["minSize"]
    assert (config.tags, group.max_size, group.labels) == (
        {"costCenter": "12"},
        5,
        {"maxSize": "a"},
    )
    assert config.karpenter_values == {
        "logLevel": "debug",
        "replicas": 1,
        "extra": [{"podShare": 0.5}],
    }
    assert type(config.karpenter_values["replicas"]) is int
    assert not config.is_set("enable_efs")


@pytest.mark.parametrize(("sent", "value"), [(output(VPC), VPC), (output(), UNKNOWN)])
def test_an_id_keeps_its_output(sent, value):
    network = {"subnetIds": output(), "availabilityZones": ["us-east-1a", "us-east-1b"]}
    found = read(lambda config, _: config.vpc_id, vpcId=sent, **network)
    assert found == (value, False, [SOURCE])


def test_a_known_output_on_a_plain_key_is_its_value_and_a_dependency():
    found = read(
        lambda config, sources: {"tags": config.tags, "source": sources[0].urn},
        tags={"vpc": output(VPC)},
    )
    assert (found["tags"], found["source"][0]) == ({"vpc": VPC}, SOURCE)


def test_secrets_stay_secret():
    found = read(
        lambda config, _: {"okta": config.okta_client_secret, "values": config.argocd_values},
        **WITH_SSO,
        oktaClientSecret=output("hunter2", secret=True),
        argocdValues={"extra": {"token": secret("hunter3")}},
    )
    assert found["okta"] == ("hunter2", True, [SOURCE])
    assert found["values"]["extra"]["token"][:2] == ("hunter3", True)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("env", secret("hunter2")),
        ("vpc_id", output(VPC, secret=True)),
        ("tags", {"a": output("hunter2", secret=True)}),
        ("addons", {"coredns": {"configurationValues": {"a": output("hunter2", secret=True)}}}),
    ],
)
def test_a_secret_that_would_be_exposed_is_refused(key, value):
    assert refusals(**{to_camel(key): value})[key].startswith("is a secret")


CHART = {"chart": "a", "repository": "https://charts.example", "version": "1.0.0"}
POLICY = "arn:aws:iam::123456789012:policy/hunter2"


@pytest.mark.parametrize(
    ("fields", "key"),
    [
        ({"repository": output("https://charts.example/hunter2", secret=True)}, "repository"),
        ({"namespace": output("hunter2", secret=True)}, "namespace"),
        ({"role": {"policyArns": [output(POLICY, secret=True)]}}, "role.policy_arns.0"),
    ],
)
def test_only_some_fields_of_an_entry_may_be_secret(fields, key):
    release = CHART | {"values": {"token": secret("hunter2")}}
    found = refusals(helmReleases={"a": release | fields})
    assert list(found) == [f"helm_releases.a.{key}"]
    assert "only an entry's values is kept" in str(found)
    values = read(lambda config, _: config.helm_releases["a"].values, helmReleases={"a": release})
    assert values["token"][:2] == ("hunter2", True)


def test_unknown_values_and_other_faults_are_refused_together_by_name():
    found = refusals(
        enableEfs=rpc.UNKNOWN,
        tags={"vpc": output()},
        eksManagedNodeGroups={"batch": {"maxSize": output(), "minSize": 1.5}},
        vpcId=output("nonsense"),
        enableIrsa=True,
        enable_irsa=True,
        noSuchKey=1,
    )
    unknown = {"enable_efs", "tags.vpc", "eks_managed_node_groups.batch.max_size"}
    others = {"eks_managed_node_groups.batch.min_size", "vpc_id", "enable_irsa", "noSuchKey"}
    assert set(found) == unknown | others
    assert {key for key in found if "is not known yet" in found[key]} == unknown
