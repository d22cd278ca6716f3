"""Checks the user's keys for the pools' disks and for Karpenter's queue."""

from collections.abc import Iterator

from energon.config.platform.karpenter import QUEUE_KEY, KarpenterConfig
from energon.lookups.foundation.key_policies import VOLUMES, Need, check_policy, request_by
from energon.lookups.foundation.keys import find_key
from energon.lookups.framework.own_names import own_role_arn
from energon.lookups.framework.session import Session, together
from energon.policies import keys
from energon.policies.document import Place
from energon.policies.evaluation import Request
from energon.policies.karpenter import ENCRYPT_EVENTS
from energon.resource_types import ROLE_POLICY


async def check_karpenter_keys(session: Session, config: KarpenterConfig) -> None:
    # The controller's policy names each of these keys that the stack uses already.
    deployed = session.state.outputs_of(ROLE_POLICY, "karpenter")

    async def check(config_key: str, arn: str) -> None:
        key = await find_key(session, config_key, arn)
        if key.is_checked and session.checks("key_policies"):
            needs = [*_needs(config, session.place, config_key)]
            await check_policy(session, key, needs, is_new=arn not in str(deployed.get("policy")))

    given = config.karpenter_keys.items()
    await together(check(key, arn) for key, arn in given if isinstance(arn, str))


def _needs(config: KarpenterConfig, place: Place, config_key: str) -> Iterator[Need]:
    role = own_role_arn(config, place, "karpenter")
    service, needed = ("sqs", ["kms:Decrypt"]) if config_key == QUEUE_KEY else ("ec2", VOLUMES)
    statement = keys.through_service(place, service)
    yield Need("Karpenter", request_by(place, role, needed, service), statement)
    if config_key == QUEUE_KEY:
        request = Request(["events.amazonaws.com"], ENCRYPT_EVENTS["Action"])
        yield Need("EventBridge, which warns Karpenter of interruptions,", request, ENCRYPT_EVENTS)
