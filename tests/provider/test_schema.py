"""The package schema says what the models and outputs say."""

import pytest
from pydantic.alias_generators import to_camel

from energon import ClusterConfig
from energon.provider.schema import CLUSTER, package_schema
from tests.every_input.schema import leaves_of
from tests.helpers import BARE, planned

SCHEMA = package_schema()
RESOURCE = SCHEMA["resources"][CLUSTER]
INPUTS = RESOURCE["inputProperties"]


def spec_at(path):
    spec = {"properties": INPUTS}
    for step in path.parts[1:]:
        spec = SCHEMA["types"].get(spec.get("$ref", "").removeprefix("#/types/"), spec)
        entry = spec.get("items") or spec.get("additionalProperties")
        spec = entry or spec["properties"][to_camel(step)]
    return spec


def test_every_input_is_described_and_has_no_default_to_send():
    for path, field in leaves_of(ClusterConfig):
        spec = spec_at(path)
        assert spec["description"].startswith(field.description), path
        assert "default" not in spec, path
    assert len(INPUTS) == len(ClusterConfig.model_fields)
    assert INPUTS["enableEfs"]["description"].endswith("Default: `true`.")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("enableEfs", {"type": "boolean", "plain": True}),
        ("vpcId", {"type": "string"}),
        ("subnetIds", {"type": "array", "items": {"type": "string"}}),
        ("clusterAdmins", {"type": "array", "items": {"type": "string"}, "plain": True}),
        ("oktaClientSecret", {"type": "string", "secret": True}),
        ("argocdValues", {"$ref": "pulumi.json#/Any", "plain": True}),
    ],
)
def test_only_inputs_that_take_outputs_are_not_plain(name, expected):
    assert {key: item for key, item in INPUTS[name].items() if key != "description"} == expected


def test_the_outputs_that_are_required_exist_in_the_barest_cluster():
    present = {to_camel(key) for key in planned(**BARE).outputs}
    assert {"clusterName", "privateSubnetIds"} <= set(RESOURCE["required"]) <= present
    assert RESOURCE["properties"]["argocdUrl"]["type"] == "string"
