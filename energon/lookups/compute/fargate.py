"""Fargate profiles and their subnets. Energon adds profiles when system pods have no nodes."""

from collections.abc import Awaitable, Sequence
from dataclasses import dataclass

from energon.config.cluster import ClusterConfig
from energon.config.compute.fargate import OUR_PROFILES, FargateProfile, Selector
from energon.config.framework.problems import listed, refuse
from energon.lookups.foundation.existing_vpc import chosen_subnets
from energon.lookups.foundation.network import Network, Subnet, source_of
from energon.lookups.foundation.routes import find_routes, going_out_by
from energon.lookups.framework.session import Session, together, unless_invented


@dataclass(frozen=True)
class Profile:
    key: str
    settings: FargateProfile
    subnets: Sequence[Subnet]


def _our_profiles(config: ClusterConfig) -> dict[str, FargateProfile]:
    """One profile per namespace, because any change replaces a profile and ends its pods."""
    return {
        OUR_PROFILES + namespace: FargateProfile(selectors=[Selector(namespace=namespace)])
        for namespace in config.namespaces_with_our_profile
    }


async def find_profiles(
    session: Session, config: ClusterConfig, found: Awaitable[Network]
) -> list[Profile]:
    async def find(name: str, settings: FargateProfile) -> Profile:
        key = f"fargate_profiles.{name}.subnet_ids"
        subnets = await chosen_subnets(session, key, network, settings.subnet_ids)
        routes = await find_routes(session, network.vpc, subnets)
        if public := [subnet.id for subnet in going_out_by("internet", routes)]:
            key = key if settings.is_set("subnet_ids") else source_of(config, "private")
            message = f"Fargate needs private subnets. Leave out {listed(public)}."
            session.report(unless_invented([refuse(key, message)]))
        return Profile(name, settings, subnets)

    network = await found
    profiles = _our_profiles(config) | config.fargate_profiles
    return await together(find(*each) for each in sorted(profiles.items()))
