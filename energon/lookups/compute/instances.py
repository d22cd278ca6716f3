"""Looks up the architecture, accelerator and network limits of instance types."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import pulumi_aws as aws

from energon.config.compute.ami_types import Accelerator, Architecture
from energon.config.framework.problems import listed, refuse
from energon.lookups.framework.engine import is_offline
from energon.lookups.framework.session import Session, by, refusal, unless_sampled


@dataclass(frozen=True)
class InstanceType:
    name: str
    architecture: Architecture
    accelerator: Accelerator | None
    vcpus: int
    interfaces: int
    """The number on the default network card, which is the only card that the CNI uses."""
    addresses_per_interface: int
    is_nitro: bool
    details: aws.ec2.GetInstanceTypeResult = field(repr=False, compare=False)
    """All that EC2 says about the type."""
    is_guessed: bool = False
    """True offline for a type that the sample lacks, whose facts come from its name alone."""


async def _matching(session: Session, key: str, pattern: str) -> Sequence[str]:
    """For an unknown type this listing is empty, whereas describing the type would fail."""
    lookup = aws.ec2.get_instance_types_output
    return (await session.get(key, lookup, filters=by(instance_type=pattern))).instance_types or []


async def _guessed(session: Session, key: str, name: str, kind: str) -> InstanceType:
    """Refuses a type or family that is not listed, unless only the sample's list lacks it."""
    message = f"{name} is not an instance {kind} in this region. Check its spelling."
    example = name if kind == "type" else f"{name}.large"
    lookup = aws.ec2.get_instance_type_output
    if not (is_offline() and await session.attempt(lookup, instance_type=example)):
        raise refusal(key, message)
    session.report(unless_sampled(refuse(key, message)))
    return replace(await _describe(session, key, example), is_guessed=True)


async def describe_type(session: Session, key: str, name: str) -> InstanceType:
    if not await _matching(session, key, name):
        return await _guessed(session, key, name, "type")
    return await _describe(session, key, name)


async def _describe(session: Session, key: str, name: str) -> InstanceType:
    found = await session.get(key, aws.ec2.get_instance_type_output, instance_type=name)
    accelerator: Accelerator | None = None
    if any(gpu.manufacturer.lower() == "nvidia" for gpu in found.gpuses or []):
        accelerator = "nvidia"
    elif found.neuron_devices:
        accelerator = "neuron"
    cards = {card.index: card.maximum_interfaces for card in found.network_cards or []}
    return InstanceType(
        name,
        "arm64" if "arm64" in found.supported_architectures else "x86_64",
        accelerator,
        found.default_vcpus,
        cards.get(found.default_network_card_index or 0, found.maximum_network_interfaces),
        found.maximum_ipv4_addresses_per_interface,
        is_nitro=found.hypervisor != "xen",
        details=found,
    )


async def types_of_family(session: Session, key: str, family: str) -> Sequence[str]:
    return await _matching(session, key, f"{family}.*")


async def describe_family(
    session: Session, key: str, family: str, sizes: Sequence[str]
) -> InstanceType | None:
    """One type that represents the family, or None if the family has none of the sizes."""
    if not (offered := await types_of_family(session, key, family)):
        return await _guessed(session, key, family, "family")
    names = [name for name in offered if not sizes or name.partition(".")[2] in sizes]
    return await _describe(session, key, min(names)) if names else None


def shared_architecture(key: str, types: Sequence[InstanceType]) -> Architecture:
    types = [each for each in types if not each.is_guessed] or types[:1]
    if len({each.architecture for each in types}) > 1:
        kinds = listed(f"{each.name} is {each.architecture}" for each in types)
        message = f"mixes architectures, but an image boots on only one: {kinds}."
        raise refusal(key, f"{message} Use a separate group or pool for each architecture.")
    return types[0].architecture


def shared_accelerator(types: Sequence[InstanceType]) -> Accelerator | None:
    return next((each.accelerator for each in types if each.accelerator), None)
