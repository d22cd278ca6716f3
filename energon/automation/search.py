"""Looks for the resources that a killed update was creating, and asks the user when unsure."""

import shlex
from collections.abc import Mapping
from functools import cache, partial
from typing import Any

from energon.automation.errors import Guarded
from energon.automation.identifiers import candidates
from energon.automation.repair import UNREAD, label, unfinished_creates
from energon.automation.resources import Resource
from energon.automation.teardown.account import check_account
from energon.direct.aws import Clients
from energon.resource_types import HELM_RELEASE, SECURITY_GROUP, name_in

Ids = Mapping[str, str | None]
"""Each resource's ID by its URN, or None for a resource that does not exist."""


def find_ids(stack: str, deployment: Mapping[str, Any], given: Ids) -> Ids:
    """`deployment` must have its secrets decrypted, because a provider's role may be a secret."""
    recorded = [Resource(each) for each in deployment.get("resources") or []]
    clients = cache(partial(_checked_clients, recorded))

    def search(resource: Resource) -> list[str] | None:
        is_in_aws = resource.type.startswith("aws:")
        aws = clients(resource.provider, resource.inputs.get("region")) if is_in_aws else None
        return candidates(resource.type, resource.inputs, aws)

    ids, questions = dict(given), []
    for pending in map(Resource, unfinished_creates(deployment)):
        if pending.type == HELM_RELEASE and ids.get(pending.urn):
            # An import would store the release's values, secrets included, as plain text.
            del ids[pending.urn]
        if pending.urn in ids or UNREAD in pending.entry.get("initErrors", []):
            continue
        alike = [each for each in recorded if each.type == pending.type]
        alike = [each for each in alike if not each.entry.get("pendingReplacement")]
        old = next((each for each in alike if each.urn == pending.urn), None)
        found = search(pending)
        if pending.type == HELM_RELEASE and old and _release(old) == _release(pending):
            found = []  # A later update installed it.
        elif found and old and len(found) == 1 and found == search(old):
            found = []  # The search found the resource that the state already has.
        elif found and pending.type.startswith("aws:"):
            # Compare within one provider: two accounts can have roles with the same name.
            taken = {each.id for each in alike if each.provider == pending.provider}
            found = [id_ for id_ in found if id_ not in taken]
        if found is None or len(found) > 1 or (found and old):
            questions += _question(pending, found, old)
        else:
            ids[pending.urn] = next(iter(found), None)
    if questions:
        heading = (
            f"Energon cannot tell whether these resources were created, so it changed nothing. Run "
            f"`energon repair {shlex.quote(stack)}` again, with one option for each resource:"
        )
        raise Guarded("\n".join([heading, *questions]))
    return ids


def close_default_egress(deployment: Mapping[str, Any], ids: Ids) -> None:
    """EC2 lets everything out of a new security group. The provider removes that rule in a second
    call, which a kill can prevent, and no later update would notice."""
    recorded = [Resource(each) for each in deployment.get("resources") or []]
    for group in map(Resource, unfinished_creates(deployment)):
        id_ = ids.get(group.urn)
        if group.type != SECURITY_GROUP or not id_ or group.inputs.get("egress"):
            continue
        aws = _checked_clients(recorded, group.provider, group.inputs.get("region"))
        # Unlike the rules that Energon declares, EC2's own has no description.
        path = "SecurityGroupRules[?IsEgress && IpProtocol=='-1' && !Description]"
        of_group = [{"Name": "group-id", "Values": [id_]}]
        for rule in aws.listed("ec2", "describe_security_group_rules", path, Filters=of_group):
            if rule.get("CidrIpv4") == "0.0.0.0/0" or rule.get("CidrIpv6") == "::/0":
                aws.client("ec2").revoke_security_group_egress(
                    GroupId=id_, SecurityGroupRuleIds=[rule["SecurityGroupRuleId"]]
                )


def _checked_clients(recorded: list[Resource], provider: str, region: str | None) -> Clients:
    """Refuses another account's credentials, with which every resource would seem missing."""
    settings = next(each for each in recorded if each.urn == provider).inputs
    default_region: Any = settings.get("region")
    aws = Clients(settings, region or default_region)
    arns = (
        str(each.outputs.get("arn")).split(":") for each in recorded if each.provider == provider
    )
    check_account(aws, {arn[4] for arn in arns if len(arn) > 5 and arn[4].isdigit()}, "The stack")
    return aws


def _release(release: Resource) -> str:
    """Helm's arguments that name the release."""
    name = release.inputs.get("name", name_in(release.urn))
    return shlex.join([name, "-n", release.inputs.get("namespace", "default")])


def _question(pending: Resource, found: list[str] | None, old: Resource | None) -> list[str]:
    urn, name = shlex.quote(pending.urn), label(pending.entry)
    if pending.type == HELM_RELEASE:
        return [
            f"  {name} may be half installed, and cannot be adopted. Remove it:",
            f"    helm uninstall {_release(pending)} --ignore-not-found",
            f"    Then add: --forget {urn}",
        ]
    if found and old:
        return [
            f"  {name} is in the state as {old.id}. Its replacement may be {' or '.join(found)}.",
            f"    If it exists, and the next update is to delete {old.id}: --adopt {urn} ID",
            f"    If it does not exist, or you have deleted it: --forget {urn}",
        ]
    return [
        f"  {name} may be {' or '.join(found)}." if found else f"  Check whether {name} exists.",
        f"    If it exists: --adopt {urn} ID",
        f"    If it does not exist: --forget {urn}",
    ]
