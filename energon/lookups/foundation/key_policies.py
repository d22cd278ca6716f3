"""Checks what only a key's own policy can allow, and gives the statement that is missing."""

import json
from collections.abc import Awaitable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from energon.config.cluster import ClusterConfig
from energon.config.foundation.keys import OVERRIDES, SOURCES, KeyConfig
from energon.config.framework.documents import as_list
from energon.config.framework.problems import Problems, advise, listed, refuse
from energon.config.platform.addon_kinds import EBS_CSI
from energon.direct import Unreachable
from energon.lookups.foundation.access import find_caller
from energon.lookups.foundation.keys import OwnKey, OwnKeys, last_key
from energon.lookups.framework.engine import is_offline, offline_key_policy
from energon.lookups.framework.own_names import own_role_arn
from energon.lookups.framework.session import Session, together, unless_invented
from energon.policies import keys
from energon.policies.document import Place, Statement, actions, allow
from energon.policies.evaluation import Request, refused_actions

if TYPE_CHECKING:
    from energon.direct.aws import Clients

VOLUMES = actions("kms", "Decrypt GenerateDataKeyWithoutPlaintext CreateGrant")


@dataclass(frozen=True)
class Need:
    who: str
    request: Request
    statement: Statement
    """The statement that meets the need."""
    is_once: bool = False
    """Checked only when the stack starts to use the key, so that any role can preview later."""
    doubt: str = ""
    """Set if an IAM policy that Energon cannot see may meet the need instead."""


async def check_key_policies(
    session: Session, config: ClusterConfig, found: Awaitable[OwnKeys]
) -> None:
    own, caller = await found, await find_caller(session)
    if config.purposes_of_our_keys or own.kept:
        session.report(unless_invented(_lockout(config, session.place, caller)))
    if not session.checks("key_policies"):
        return
    checks = []
    for purpose, key in own.by_purpose.items():
        is_new = key.value != last_key(session.state, purpose)
        every = _needs(config, session.place, purpose, caller)
        if key.is_checked and (needs := [need for need in every if is_new or not need.is_once]):
            checks.append(check_policy(session, key, needs, is_new))
    await together(checks)


def _lockout(config: KeyConfig, place: Place, caller: str) -> Problems:
    """KMS refuses a policy with which its author could not write the next one."""
    request = request_by(place, caller, ["kms:PutKeyPolicy"])
    if not refused_actions(keys.shared(place, config), request):
        return
    reason = f"the deployer {caller}, and KMS refuses a policy that locks out its author."
    if refused_actions(keys.for_principals(place, config), request):
        advice = "Add the deployer, or set kms_key_enable_default_policy to true."
        yield refuse("kms_key_administrators", f"leaves out {reason} {advice}")
    else:
        key = OVERRIDES if getattr(config, OVERRIDES) else SOURCES
        yield refuse(key, f"takes kms:PutKeyPolicy from {reason} Let the deployer keep it.")


async def check_policy(session: Session, key: OwnKey, needs: Sequence[Need], is_new: bool) -> None:
    statements, obstacle = await _read_policy(session, str(key.value))
    if statements is None:
        if is_new:
            wanted = dict.fromkeys(_as_text(need.statement) for need in needs)
            session.advise(
                key.config_key,
                f"Energon cannot read this key's policy: {obstacle}. Check that the policy allows "
                f"as much as the following: {', '.join(wanted)}",
            )
        return
    for need in needs:
        if refused := refused_actions(statements, need.request):
            # The program that gives an Output may change the policy in this very update.
            is_sure = isinstance(key.arn, str) and not need.doubt
            message = (
                f"The key's policy does not let {need.who} use {listed(refused)}. {need.doubt}"
                "Remove any Deny of that from the key's policy, and add this statement: "
                f"{_as_text(need.statement)}"
            )
            session.report((refuse if is_sure else advise)(key.config_key, message))


def _as_text(statement: Statement) -> str:
    return json.dumps(statement, separators=(",", ":"))


async def _read_policy(session: Session, arn: str) -> tuple[list[Statement] | None, str]:
    """The policy's statements, or else the reason why they cannot be read."""
    if arn.split(":")[4] != session.place.account_id:
        return None, "KMS shows a policy only to the account that owns the key"
    if is_offline():
        document = offline_key_policy(arn)
        statements = as_list(document["Statement"]) if document else None
        return statements, "a test with mocks does not call AWS"

    def read(clients: "Clients") -> str:
        return clients.client("kms").get_key_policy(KeyId=arn, PolicyName="default")["Policy"]

    try:
        return as_list(json.loads(await session.ask(read))["Statement"]), ""
    except Unreachable as error:
        return None, str(error).rstrip(".")


def request_by(
    place: Place,
    principal: str,
    needed: Sequence[str],
    service: str | None = None,
    has_iam_rights: bool = True,
) -> Request:
    """A policy that names the account allows only the principals whose IAM policies agree."""
    account = [place.account_id, place.arn("iam", "root")] * has_iam_rights
    facts = {
        "kms:CallerAccount": place.account_id,
        "kms:ViaService": service and keys.endpoint_of(place, service),
        "kms:GrantIsForAWSResource": "true" if service else "false",
    }
    if service and place.dns_suffix != "amazonaws.com":
        del facts["kms:ViaService"]  # There, a service's name may end in either suffix.
    return Request([principal, *account], needed, facts)


def _needs(config: ClusterConfig, place: Place, purpose: str, caller: str) -> Iterator[Need]:
    def directly(who: str, sid: str, names: str) -> Need:
        needed = actions("kms", names)
        statement = allow(sid, needed, ["*"], principal={"AWS": caller})
        return Need(who, request_by(place, caller, needed), statement, is_once=True)

    match purpose:
        case "secrets":
            # EKS makes its grant as the caller, and does not set kms:GrantIsForAWSResource.
            yield directly(
                f"{caller}, which creates the cluster,", "Eks", "DescribeKey CreateGrant"
            )
        case "ebs":
            if config.key_grantees:
                who = f"{caller}, which grants the key to the services that start nodes,"
                yield directly(who, "NodeGrants", "CreateGrant ListGrants")
            yield from _volume_needs(config, place)
        case "efs":
            request = request_by(place, caller, [*VOLUMES, "kms:DescribeKey"], "elasticfilesystem")
            statement = keys.through_service(place, "elasticfilesystem")
            yield Need(f"{caller}, which creates the file system,", request, statement, True)
        case "s3":
            request = request_by(place, "*", actions("kms", "Decrypt GenerateDataKey"), "s3", False)
            doubt = "So each role that uses the bucket needs that in its own IAM policy. Or else: "
            yield Need("every role", request, keys.through_service(place, "s3"), True, doubt)
        case _:
            yield from _log_needs(config, place)


def _volume_needs(config: ClusterConfig, place: Place) -> Iterator[Need]:
    named = partial(own_role_arn, config, place)
    # For each user of the key: its role, and whether Energon writes that role's IAM policy.
    roles: dict[str, tuple[object, bool]] = {}
    if config.has_karpenter:
        roles["Karpenter"] = named("karpenter"), True
    if EBS_CSI in config.installed_addons:
        roles["the EBS CSI driver"] = named(EBS_CSI), EBS_CSI in config.addons_with_our_role
    if config.is_auto_mode:
        given = config.iam_role_arn
        role = named("cluster", config.iam_role_name) if given is None else given
        roles["Auto Mode, through the cluster's role,"] = role, given is None
    for who, (role, is_ours) in roles.items():
        request = request_by(place, role if isinstance(role, str) else "*", VOLUMES, "ec2", is_ours)
        doubt = "" if is_ours else "That role is yours, so allow that in its IAM policy. Or else: "
        yield Need(who, request, keys.through_service(place, "ec2"), not is_ours, doubt)


def _log_needs(config: ClusterConfig, place: Place) -> Iterator[Need]:
    """CloudWatch Logs uses the key as itself, so neither IAM nor a grant can allow it."""
    cluster = config.cluster_custom_name
    service = [keys.endpoint_of(place, "logs"), f"logs.{place.region}.{place.dns_suffix}"]
    statement, _ = keys.for_logs(place, cluster)
    for name in config.log_groups:
        context = {"kms:EncryptionContext:aws:logs:arn": place.arn("logs", f"log-group:{name}")}
        request = Request(service, actions("kms", "Encrypt Decrypt GenerateDataKey"), context)
        yield Need("CloudWatch Logs", request, statement)
