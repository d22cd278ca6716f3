"""The sample account, which holds every resource that the config refers to."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_DNS, uuid5

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from energon.config import ClusterConfig
from energon.config.foundation.naming import digest
from energon.config.framework.documents import STAND_IN
from energon.config.framework.messages import explain_invalid
from energon.config.framework.problems import ConfigError, Problem
from energon.config.framework.walk import texts_in
from energon.config.platform.argocd import ArgoCdConfig
from energon.offline import catalog
from energon.offline.account import Account, Certificate, HostedZone, Subnet, Vpc
from energon.offline.sample_capacity import sample_placement_groups, sample_reservations
from energon.offline.sample_images import sample_images
from energon.offline.sample_keys import created_key, sample_keys
from energon.offline.sample_network import sample_vpc
from energon.offline.sample_pools import pool_reservations
from energon.offline.stack_file import read_yaml_file
from energon.offline.stand_ins import New, place_of
from energon.policies.document import Place
from energon.resource_types import KMS_KEY, PART_PREFIX, SECRET, SUBNET, UNKNOWN, VPC

_OWN_IAM_ARN = re.compile(
    r"arn:[\w-]+:iam::(?P<account>\d{12}):(?P<resource>(role|user|policy)/.+)"
)
_AUTO_SCALING_ROLE = "role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling"
_FIELD_PROBLEMS = {
    "missing": "is required.",
    "extra_forbidden": "is not a field of the account file. Correct or remove it.",
}


def load_account(path: Path) -> Account:
    try:
        return Account.model_validate(read_yaml_file(path))
    except ValidationError as error:
        raise ConfigError(_explain(each).under(path.name) for each in error.errors()) from None


def _explain(detail: ErrorDetails) -> Problem:
    problem = explain_invalid(detail)
    return replace(problem, message=_FIELD_PROBLEMS.get(detail["type"], problem.message))


def _texts(value: Any) -> list[str]:
    return [text for _, text in texts_in(value)]


def _identity(config: ClusterConfig) -> dict[str, str]:
    """The ID of the account that the config's roles are in, and a caller whom the config admits."""
    key_managers = [config.kms_key_administrators, config.kms_key_owners]
    callers = key_managers * (not config.kms_key_enable_default_policy)
    callers.append(config.cluster_admins)
    machines = [group.settings.iam_role_arn for group in config.node_groups]
    # A target role is usually in another account.
    rest = [text for key, text in texts_in(config) if not key.endswith(".target_role_arn")]
    own = [config.iam_role_permissions_boundary, config.iam_role_arn, machines, *callers, rest]
    key_arns = [text for text in _texts(config.kms_keys) if text.startswith("arn:")]
    identity = {"id": key_arns[0].split(":")[4]} if key_arns else {}
    for field, group, source in (("id", "account", own), ("caller", "resource", callers)):
        if match := next(filter(None, map(_OWN_IAM_ARN.fullmatch, _texts(source))), None):
            identity[field] = match[group]
    if isinstance(config.argocd_certificate_arn, str):
        identity["id"] = config.argocd_certificate_arn.split(":")[4]
    return identity


def _zones(config: ArgoCdConfig) -> list[HostedZone]:
    if not config.domain_name:
        return []
    given = config.route53_zone_id
    zone_id = given if isinstance(given, str) else f"Z{digest(config.domain_name).upper()}"
    return [HostedZone(id=zone_id, name=config.domain_name)]


def _certificates(config: ArgoCdConfig, place: Place) -> list[Certificate]:
    if not (domain := config.domain_name):
        return []
    given = config.argocd_certificate_arn
    ours = place.arn("acm", f"certificate/{uuid5(NAMESPACE_DNS, domain)}")
    arn = given if isinstance(given, str) else ours
    return [Certificate(arn=arn, domain=domain, alternative_names=[f"*.{domain}"])]


def _secrets(config: ArgoCdConfig) -> dict[str, str]:
    names = {"okta_client_secret": config.okta_client_secret_name}
    names |= {f"repository-{key}": e.secret_name for key, e in config.argocd_repositories.items()}
    return {catalog.secret_name(name): STAND_IN + use for use, name in names.items() if name}


def furnished(account: Account, config: ClusterConfig, region: str) -> Account:
    texts = _texts(config)
    iam_arns = [text for text in texts if _OWN_IAM_ARN.fullmatch(text)]
    vpcs = []
    if isinstance(config.vpc_id, str | None) and not config.create_vpc:
        groups = [text for text in texts if re.fullmatch(r"sg-[0-9a-f]+", text)]
        vpcs = [sample_vpc(config, region).model_copy(update={"security_group_ids": groups})]
    identity = _identity(config)
    place = place_of(identity.get("id", account.id), region)
    if config.ami_kms_key_arn is not None or config.node_disk_keys or "ebs" in config.own_keys:
        iam_arns.append(place.arn("iam", _AUTO_SCALING_ROLE))
    wanted = Account(
        hosted_zones=_zones(config),
        certificates=_certificates(config, place),
        buckets=list(filter(None, [config.load_balancer_log_bucket])),
        key_pairs=[group.key_name for group in config.node_groups if group.key_name],
        kms_keys=sample_keys(config, place),
        capacity_reservations=[
            *sample_reservations(config, region),
            *pool_reservations(config, region),
        ],
        placement_groups=list(sample_placement_groups(config)),
        region=region,
        vpcs=vpcs,
        images=list(sample_images(config)),
        secrets=_secrets(config),
        principals=[arn for arn in iam_arns if ":policy/" not in arn],
        policies=[arn for arn in iam_arns if ":policy/" in arn],
        **identity,  # pyright: ignore[reportArgumentType]
    )
    return combined([account, wanted])


def combined(accounts: Sequence[Account]) -> Account:
    """Where two accounts set the same field or hold the same thing, the first account wins."""
    fields: dict[str, Any] = {}
    for account in accounts:
        for key in account.model_fields_set:
            value = getattr(account, key)
            if isinstance(value, list):
                known = {}
                for each in [*fields.get(key, []), *value]:
                    known.setdefault(_name_of(each), each)
                fields[key] = list(known.values())
            elif isinstance(value, dict):
                fields[key] = value | fields.get(key, {})
            else:
                fields.setdefault(key, value)
    return Account(**fields)


def _name_of(thing: Any) -> Any:
    return next(
        (getattr(thing, key) for key in ("id", "arn", "name") if hasattr(thing, key)), thing
    )


def with_created(account: Account, new: New, new_id: str) -> Account:
    """A network or key that the program makes itself can be looked up afterwards."""
    if new.token == KMS_KEY and PART_PREFIX not in new.urn:
        keys = [*account.kms_keys, created_key(new, new_id)]
        return account.model_copy(update={"kms_keys": keys})
    inputs = new.inputs
    # Not validated, because an input may be unknown or secret.
    if new.token == VPC:
        block = inputs.get("cidrBlock", "10.42.0.0/16")
        vpcs = [
            *account.vpcs,
            Vpc.model_construct(id=new_id, region=new.place.region, cidr_blocks=[block]),
        ]
    elif new.token == SUBNET:
        zone = inputs.get("availabilityZone", f"{new.place.region}a")
        block = inputs.get("cidrBlock")
        block = "10.42.0.0/20" if block in (None, SECRET, UNKNOWN) else block
        subnet = Subnet.model_construct(
            id=new_id, zone=zone, zone_id=catalog.zone_id(zone), cidr_block=block
        )
        vpcs = [
            vpc.model_copy(update={"subnets": [*vpc.subnets, subnet]})
            if vpc.id == inputs["vpcId"]
            else vpc
            for vpc in account.vpcs
        ]
    else:
        return account
    return account.model_copy(update={"vpcs": vpcs})
