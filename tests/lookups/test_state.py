import asyncio
import contextvars
from dataclasses import replace

import pulumi
import pytest

from energon import EnergonCluster
from energon.lookups.framework.state import State, StateMarker, read_state
from energon.resource_types import COMPONENT
from energon.testing import plan, plan_config
from tests.helpers import BARE, OwnMocks, config


def states(names, deployed=None):
    """What each cluster of one program reads of the stack's state, and the program's plan."""
    seen = {}

    def program():
        pulumi.ComponentResource("mine:index:Other", "a-own")
        for name in names:
            cluster = EnergonCluster(name, config(**BARE, cluster_custom_name=f"demo-{name}"))
            seen[name] = cluster._parts.base.facts.state

    return seen, plan(program, deployed=deployed)


def test_a_new_stack_has_no_state():
    seen, _ = states(["a"])
    assert (seen["a"].resources, seen["a"].cluster) == ((), None)


def test_each_cluster_sees_its_own_resources_even_if_one_name_starts_another():
    _, first = states(["a", "a-b"])
    seen, _ = states(["a", "a-b"], first)
    for name, state in seen.items():
        assert state.cluster.outputs["name"] == state.outputs["cluster_name"] == f"demo-{name}"
        tags = [each.outputs.get("tags") for each in state.resources]
        assert {each["energon:cluster"] for each in tags if each} == {f"demo-{name}"}
    read = [each.urn for state in seen.values() for each in state.resources]
    assert sorted(read) == sorted(r.urn for r in first.resources if "EnergonCluster$" in r.urn)


@pytest.mark.parametrize("kind", ["Key", "Role", "FileSystem", "Vpc", "Cluster", "NodeGroup"])
def test_an_update_goes_on_after_a_creation_that_failed_half_way(kind):
    """The provider then stores the resource without the values that AWS assigns."""
    keys = {"cluster_custom_name": "demo", "create_vpc": True}
    first = plan_config(keys)
    failed = set(first.all(kind))
    for resource in failed:
        for key in resource.outputs.keys() - resource.inputs.keys():
            del resource.outputs[key]
    first.one(COMPONENT).outputs.clear()
    made = [each for each in first.resources if not failed & first.before(each)]
    second = plan_config(keys, deployed=replace(first, resources=made))
    assert (second.errors, second.by_urn.keys()) == ([], first.by_urn.keys())


def test_under_a_programs_own_mocks_there_is_no_state():
    async def read():
        pulumi.runtime.set_mocks(OwnMocks())
        owner = pulumi.ComponentResource(COMPONENT, "main")
        return await read_state(owner, StateMarker("main", owner))

    assert contextvars.Context().run(asyncio.run, read()) == State()
