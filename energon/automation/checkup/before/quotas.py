"""Compares what the update adds with the account's own quotas, and with what is in use."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any, NamedTuple

from energon.automation.checkup.before.update import NO_PLAN, Target
from energon.automation.checkup.calls import ALIVE, attempted, instances
from energon.automation.checkup.report import Finding, NotRun, Passed, Results
from energon.config.foundation import quotas
from energon.cost import Declared
from energon.cost.nodes import fleet_of
from energon.direct.aws import Clients, tolerating
from energon.masking import Hidden, at
from energon.resource_types import CLUSTER, LAUNCH_TEMPLATE, NODE_GROUP, ROLE, SCALING_GROUP, VPC


class Code(NamedTuple):
    service: str
    quota: str
    """A code of Service Quotas or, for IAM, a key of its account summary."""


# The quotas on vCPUs, On-Demand and Spot, for the letters that start an instance type.
_STANDARD = ("L-1216C47A", "L-34B43A08")
_VCPUS = {
    **dict.fromkeys(("g", "gr", "vt"), ("L-DB2E81BA", "L-3819A6DF")),
    "dl": ("L-6E869C2A", "L-85EED4F7"),
    "f": ("L-74FC7D96", "L-88CF9481"),
    "hpc": ("L-F7808C92", None),
    "inf": ("L-1945791B", "L-B5D1601B"),
    "mac": (None, None),
    "p": ("L-417A185B", "L-7212CCBC"),
    "trn": ("L-2C3B7624", "L-6B0D517C"),
    "u": ("L-43DA4232", None),
    "x": ("L-7295265B", "L-E3A00192"),
}
_MOST_TYPES = 100


def _vpcs(aws: Clients) -> int:
    owners = aws.listed("ec2", "describe_vpcs", "Vpcs[].OwnerId")
    return owners.count(aws.account_id())


def _addresses(aws: Clients) -> int:
    """The quota leaves out a load balancer's addresses, and those of the account's own pools."""
    addresses = aws.client("ec2").describe_addresses()["Addresses"]
    from_amazon = (each for each in addresses if each.get("PublicIpv4Pool", "amazon") == "amazon")
    return sum(not each.get("ServiceManaged") for each in from_amazon)


def _iam_summary(aws: Clients) -> Mapping[str, int]:
    return aws.client("iam").get_account_summary()["SummaryMap"]


# For each type of resource: what it is called, its quota, and how many the account has.
_COUNTED = {
    VPC: ("VPCs", Code("vpc", "L-F678F1CE"), _vpcs),
    "aws:ec2/eip:Eip": ("Elastic IPs", Code("ec2", "L-0263D0A3"), _addresses),
    CLUSTER: (
        "clusters",
        Code("eks", "L-1194D53C"),
        lambda aws: len(aws.listed("eks", "list_clusters", "clusters")),
    ),
    ROLE: ("IAM roles", Code("iam", "RolesQuota"), lambda aws: _iam_summary(aws)["Roles"]),
}
# The program warns when a config passes the default of one of these.
_WARNED_OF = {
    quotas.GROUP_RULES: Code("vpc", "L-0EA8095F"),
    quotas.INTERFACE_GROUPS: Code("vpc", "L-2AFB9258"),
    quotas.ROLE_POLICIES: Code("iam", "AttachedPoliciesPerRoleQuota"),
    quotas.MANAGED_GROUPS: Code("eks", "L-6D54EA21"),
    quotas.GROUP_NODES: Code("eks", "L-BD136A63"),
    quotas.FARGATE_PROFILES: Code("eks", "L-33415657"),
    quotas.SELECTOR_LABELS: Code("eks", "L-23414FF3"),
}


def check_quotas(target: Target) -> Results:
    if target.update.failure:
        yield NotRun(NO_PLAN)
        return
    parts = [_vcpus(target), *(_resources(target, type_) for type_ in _COUNTED), _warned(target)]
    yield from [*chain(*map(attempted, parts))] or [Passed("the update adds nothing that counts")]


def _resources(target: Target, type_: str) -> Results:
    what, code, count = _COUNTED[type_]
    if added := len(target.creates(type_)):
        yield from _compare(target, code, what, added, count(target.aws))


def _warned(target: Target) -> Results:
    # A warning belongs to the component, and the cluster has the component's name.
    endings = tuple(f"::{each.name}" for each in target.clusters)
    warnings = [w.message for w in target.update.warnings if (w.urn or "").endswith(endings)]
    for quota, code in _WARNED_OF.items():
        if wanted := max(map(quota.wanted_in, warnings), default=0):
            yield from _compare(target, code, f'of "{quota.name}"', wanted, 0)


def _vcpus(target: Target) -> Results:
    try:
        added = _fleets(target, {s.urn: s.new for s in target.steps if s.action != "delete"})
        # A group's replacement starts beside the old group.
        stays = (s for s in target.steps if s.action in ("same", "update", "import"))
        added.subtract(_fleets(target, {s.urn: s.old or s.new for s in stays}))
    except Hidden:
        yield NotRun("A node group's size or type is not known yet, so vCPUs are not counted.")
        return
    if not +added:
        return
    running = instances(target.aws, ALIVE)
    used = Counter((each["InstanceType"], each.get("InstanceLifecycle", "")) for each in running)
    sizes = _sizes(target.aws, {type_ for type_, _ in (*added, *used)})
    in_use = _by_quota(used, sizes)
    for (code, what), count in (+_by_quota(added, sizes)).items():
        yield from _compare(target, Code("ec2", code), what, count, in_use[code, what])


def _fleets(target: Target, inputs: Mapping[str, Any]) -> Counter[tuple[str, str]]:
    """How many instances of each type and market the groups start, by the inputs of each URN."""
    declared = {
        (step.type, step.name): Declared(step.type, step.name, inputs[step.urn])
        for step in target.steps
        if step.urn in inputs
    }
    fleets: Counter[tuple[str, str]] = Counter()
    for (type_, name), group in declared.items():
        template = declared.get((LAUNCH_TEMPLATE, name), Declared(LAUNCH_TEMPLATE, name, {}))
        # A reservation counts against the quota already, even while it is empty.
        reserved = at(
            template.inputs, "capacityReservationSpecification", "capacityReservationTarget"
        )
        if type_ in (NODE_GROUP, SCALING_GROUP) and not reserved:
            count, instance_type, market = fleet_of(group, template)
            if instance_type:
                fleets[instance_type, market.removeprefix("on-demand")] += count
    return fleets


def _sizes(aws: Clients, types: Iterable[str]) -> dict[str, int]:
    names, path = sorted(types), "InstanceTypes[].[InstanceType, VCpuInfo.DefaultVCpus]"
    batches = (names[at : at + _MOST_TYPES] for at in range(0, len(names), _MOST_TYPES))
    pairs = (aws.listed("ec2", "describe_instance_types", path, InstanceTypes=b) for b in batches)
    return dict(chain(*pairs))


def _by_quota(
    fleets: Mapping[tuple[str, str], int], sizes: Mapping[str, int]
) -> Counter[tuple[str, str]]:
    vcpus: Counter[tuple[str, str]] = Counter()
    for (type_, market), count in fleets.items():
        letters = re.split(r"[^a-z]", type_)[0]
        family = letters.upper() if letters in _VCPUS else "standard"
        family = "G and VT" if family in ("G", "GR", "VT") else family
        on_demand, spot = _VCPUS.get(letters, _STANDARD)
        if code := {"": on_demand, "spot": spot}.get(market):
            what = f"{'Spot' if market else 'On-Demand'} vCPUs of {family} instances"
            vcpus[code, what] += count * sizes[type_]
    return vcpus


def _compare(target: Target, code: Code, what: str, added: int, used: int) -> Results:
    if (limit := _limit(target.aws, code)) is None:
        yield NotRun(f"Service Quotas has no value for {what.removeprefix('of ')} ({code.quota}).")
    elif used + added <= limit:
        yield Passed(f"{used + added:,} {what} (quota {limit:,})")
    else:
        fix = "Ask for more in the Service Quotas console of us-east-1, under IAM."
        if code.service != "iam":
            fix = (
                "Ask for more: aws service-quotas request-service-quota-increase --region "
                f"{target.region} --service-code {code.service} --quota-code {code.quota} "
                f"--desired-value {used + added}"
            )
        yield Finding(
            f"The update needs {added:,} {what}, which passes the account's quota.",
            f"The quota is {limit:,}" + f", and {used:,} are in use" * bool(used) + ".",
            fix,
        )


def _limit(aws: Clients, code: Code) -> int | None:
    if code.service == "iam":
        return _iam_summary(aws).get(code.quota)
    client = aws.client("service-quotas")
    # For some quotas, AWS has only the default value.
    for ask in (client.get_service_quota, client.get_aws_default_service_quota):
        with tolerating("NoSuchResourceException"):
            return int(ask(ServiceCode=code.service, QuotaCode=code.quota)["Quota"]["Value"])
    return None
