"""Checks that a pool can start nodes in each capacity reservation that it names by ID."""

from collections.abc import Iterator, Sequence

from energon.config.compute import requirements as known
from energon.config.compute.requirements import Requirement, meets
from energon.config.foundation.versions import numbers
from energon.config.framework.problems import advise, refuse
from energon.config.platform.karpenter import KarpenterConfig
from energon.config.platform.karpenter_pools import NamedPool
from energon.lookups.compute.images import Image
from energon.lookups.compute.instances import InstanceType, describe_type
from energon.lookups.compute.pool_requirements import with_cpus
from energon.lookups.compute.reservations import Reservation, find_reservation
from energon.lookups.foundation.network import Subnet, zones_of
from energon.lookups.framework.session import Session, together, unless_invented

_TENANCY = f"{known.AWS}/instance-tenancy"


async def check_reservations(
    session: Session,
    config: KarpenterConfig,
    pool: NamedPool,
    image: Image,
    subnets: Sequence[Subnet],
    requirements: Sequence[Requirement],
) -> None:
    async def check(position: int, id_: str) -> None:
        key = pool.key(f"capacity_reservation_selector_terms.{position}.id")
        if (found := await find_reservation(session, id_)) is None:
            message = (
                f"{id_} is not a capacity reservation that this account can use in this region."
            )
            session.refuse(key, f"{message} Correct the ID, or remove the term.")
        elif found.is_over:
            message = f"{id_} is {found.state}, so Karpenter starts no node in it. Remove the term."
            session.report(advise(key, message))
        else:
            kind = await describe_type(session, key, found.instance_type)
            faults = [*_own_faults(config, found, subnets, requirements)]
            faults += _type_faults(found, kind, image, requirements)
            session.report(unless_invented(refuse(key, f"{id_} {each}") for each in faults[:1]))

    if session.checks_directly("capacity_reservations"):
        await together(check(*each) for each in pool.settings.reservation_ids.items())


def _own_faults(
    config: KarpenterConfig,
    found: Reservation,
    subnets: Sequence[Subnet],
    requirements: Sequence[Requirement],
) -> Iterator[str]:
    if found.platform != "Linux/UNIX":
        yield f"is for {found.platform}, but a pool's nodes need a Linux/UNIX reservation."
    if found.placement_group:
        yield "is in a placement group, which a pool cannot use. Use it in a node group."
    since = "1.10" if found.is_interruptible else "1.6" if found.is_block else "1.3"
    if numbers(config.kp_chart_version) < numbers(since):
        yield f"is a kind of reservation that needs kp_chart_version {since} or later."
    if (zones := zones_of(subnets)) and found.zone not in zones:
        yield f"is in {found.zone}, where the pool has no subnet. Give the pool a subnet there."
    # Karpenter asks for dedicated tenancy only if the default is ruled out.
    is_dedicated = not meets({_TENANCY: "default"}, requirements)
    if is_dedicated != (found.tenancy == "dedicated"):
        yield f"has {found.tenancy} tenancy. Give the pool a requirement on {_TENANCY} to match."


def _type_faults(
    found: Reservation, kind: InstanceType, image: Image, requirements: Sequence[Requirement]
) -> Iterator[str]:
    fix = f"Set the pool's instance_families to [{kind.name.partition('.')[0]}]."
    if kind.architecture != image.architecture:
        yield f"reserves {kind.name}, but the pool's image is {image.architecture}. {fix}"
    if kind.accelerator and image.stock and not image.has_drivers(kind.accelerator):
        yield f"reserves {kind.name}, but the pool's image has no {kind.accelerator} drivers. {fix}"
    labels = with_cpus(kind) | {known.ZONE: found.zone, f"{known.RESERVATION}id": found.id}
    labels[f"{known.RESERVATION}type"] = "capacity-block" if found.is_block else "default"
    for each in requirements:
        if not meets(labels, [each]):
            yield (
                f"reserves {kind.name} in {found.zone}, which the pool's requirement on {each.key} "
                "rules out. Widen instance_families, instance_sizes or requirements."
            )
