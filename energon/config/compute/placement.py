"""Where a group's nodes start: their zone, placement group, tenancy and reserved capacity."""

from typing import Annotated, Literal

from pydantic import Field

from energon.config.foundation.network import Zone
from energon.config.framework.deferred import MaybeOutput, arn_of, deferred_matching, id_of
from energon.config.framework.model import Model, rule, setting
from energon.config.framework.problems import Problems, refuse
from energon.config.framework.types import Choice, Number

Strategy = Literal["cluster", "spread", "partition"]
MOST_PARTITIONS = 7
RESERVATION_KEY = (
    "capacity_reservation_specification.capacity_reservation_target.capacity_reservation_id"
)

ReservationId = Annotated[MaybeOutput, id_of("cr")]
_ResourceGroupArn = Annotated[
    MaybeOutput, arn_of("resource-groups", "group", r"[\w.-]+(/\w+)?", "name")
]
_GroupName = Annotated[
    MaybeOutput, deferred_matching(r"[ -~]{1,255}", "must be the name of a placement group")
]


class Placement(Model):
    availability_zone: Zone | None = setting(
        None, "Keeps the group to those of its subnets that are in this zone."
    )
    group_name: _GroupName | None = setting(None, "An existing placement group for the nodes.")
    partition_number: Annotated[Number, Field(ge=1, le=MOST_PARTITIONS)] | None = setting(
        None, "The partition of `group_name` to use. Unset: EC2 spreads the nodes over them all."
    )
    tenancy: Choice[Literal["default", "dedicated", "host"]] | None = setting(
        None, "`dedicated` uses hardware that no other account shares. `host` uses Dedicated Hosts."
    )
    host_resource_group_arn: _ResourceGroupArn | None = setting(
        None, "The group of Dedicated Hosts that a self-managed group's nodes run on."
    )

    @property
    def is_on_hosts(self) -> bool:
        return self.tenancy == "host" or self.host_resource_group_arn is not None

    @rule
    def _a_partition_is_of_a_group(self) -> Problems:
        if self.partition_number and self.group_name is None:
            yield refuse("partition_number", "needs group_name, the placement group that has it.")

    @rule
    def _hosts_come_from_a_resource_group(self) -> Problems:
        if self.host_resource_group_arn is None:
            if self.tenancy == "host":
                yield refuse("host_resource_group_arn", "is required when tenancy is host.")
        elif self.tenancy not in (None, "host"):
            yield refuse("tenancy", "must be host when host_resource_group_arn is set.")


class ReservationTarget(Model):
    capacity_reservation_id: ReservationId | None = setting(
        None, "The capacity reservation or Capacity Block that the nodes start in."
    )
    capacity_reservation_resource_group_arn: _ResourceGroupArn | None = setting(
        None, "A resource group of capacity reservations that the nodes start in."
    )

    @rule
    def _one_target(self) -> Problems:
        yield from self.conflict(
            "capacity_reservation_resource_group_arn", "capacity_reservation_id"
        )


class ReservationSpecification(Model):
    capacity_reservation_preference: (
        Choice[Literal["open", "none", "capacity-reservations-only"]] | None
    ) = setting(None, "Whether nodes may, may not or must use reserved capacity. Unset: `open`.")
    capacity_reservation_target: ReservationTarget = setting(
        ReservationTarget, "The reserved capacity to use."
    )

    @property
    def has_target(self) -> bool:
        target = self.capacity_reservation_target
        return any(getattr(target, key) is not None for key in ReservationTarget.model_fields)

    @property
    def needs_a_reservation(self) -> bool:
        is_only = self.capacity_reservation_preference == "capacity-reservations-only"
        return self.has_target or is_only

    @rule
    def _preference_suits_the_target(self) -> Problems:
        if self.has_target and (wish := self.capacity_reservation_preference) in ("open", "none"):
            message = f"cannot be {wish} beside capacity_reservation_target. Remove one of them."
            yield refuse("capacity_reservation_preference", message)


class MarketOptions(Model):
    market_type: Choice[Literal["capacity-block", "spot"]] | None = setting(
        None, "`capacity-block` starts the nodes in a Capacity Block. Spot has keys of its own."
    )

    @rule
    def _spot_has_its_own_keys(self) -> Problems:
        if self.market_type == "spot":
            yield refuse(
                "market_type",
                "cannot be spot. For Spot, use capacity_type in a managed group, or "
                "mixed_instances_policy in a self-managed one.",
            )
