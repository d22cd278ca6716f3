"""`EnergonCluster` as a Pulumi component plugin, for programs in other languages."""

import json

from pulumi import InputPropertiesError, Inputs, ResourceOptions
from pulumi.provider import ConstructResult, Provider
from pydantic.alias_generators import to_camel

from energon.cluster import EnergonCluster
from energon.config import ConfigError
from energon.lookups.framework.engine import wait_for
from energon.provider.inputs import read_inputs
from energon.provider.schema import CLUSTER, OUTPUTS, package_schema


class EnergonProvider(Provider):
    def __init__(self) -> None:
        schema = package_schema()
        super().__init__(schema["version"], json.dumps(schema))

    def construct(
        self, name: str, resource_type: str, inputs: Inputs, options: ResourceOptions | None = None
    ) -> ConstructResult:
        if resource_type != CLUSTER:
            raise InputPropertiesError(f"Energon has no {resource_type}, only {CLUSTER}.", [])
        try:
            config, sources = wait_for(read_inputs(inputs))
            options = ResourceOptions.merge(options, ResourceOptions(depends_on=sources))
            cluster = EnergonCluster(name, config, options)
        except ConfigError as refusal:
            # Pulumi's server prints a traceback for other kinds of error, and needs the list.
            raise InputPropertiesError(str(refusal), []) from None
        state = {to_camel(key): cluster.outputs.get(key) for key in OUTPUTS}
        return ConstructResult(cluster.urn, state)
