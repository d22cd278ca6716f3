"""Instances that never became Nodes, and Nodes that are not Ready."""

from collections import defaultdict
from datetime import timedelta

from energon.automation.checkup.after.boot import causes_on_the_console
from energon.automation.checkup.after.joining import Stranded, causes_in_access
from energon.automation.checkup.after.launches import POOL_TAG
from energon.automation.checkup.after.live import (
    NO_CONTROLLERS,
    Json,
    Live,
    conditions_of,
    is_recent,
    tags_of,
)
from energon.automation.checkup.after.network import causes_in_routes, causes_in_rules
from energon.automation.checkup.calls import attempted
from energon.automation.checkup.report import Finding, NotRun, Passed, Results
from energon.config.framework.problems import listed

_SCALING_TAG = "aws:autoscaling:groupName"
_OWNERS = {"eks:nodegroup-name": "group", POOL_TAG: "pool", _SCALING_TAG: "Auto Scaling group"}
_WINDOWS_TIME_TO_START = timedelta(minutes=12)
_SUSPECTS = (causes_in_access, causes_in_routes, causes_in_rules, causes_on_the_console)


def check_nodes(live: Live) -> Results:
    if live.is_inert:
        yield NO_CONTROLLERS
        return
    yield from attempted(_instances(live))
    yield from _readiness(live)


def _instances(live: Live) -> Results:
    joined = {node["spec"].get("providerID", "").rpartition("/")[2] for node in live.nodes}
    filters = [
        live.member_filter,
        {"Name": "instance-state-name", "Values": ["pending", "running"]},
    ]
    found = live.aws.listed(
        "ec2", "describe_instances", "Reservations[].Instances[]", Filters=filters
    )
    alike: dict[tuple[str, str], list[Json]] = defaultdict(list)
    for each in found:
        if each["InstanceId"] in joined or not _should_join(live, each):
            continue
        patience = _WINDOWS_TIME_TO_START if each.get("Platform") else None
        if is_recent(each["LaunchTime"], patience):
            yield NotRun(f"Instances of {_owner(each)} are still starting.", is_too_early=True)
        else:
            alike[_owner(each), each["SubnetId"]].append(each)
    # The instances of one group and subnet share their settings, so the first stands for all.
    for (owner, _), instances in alike.items():
        ids = listed((each["InstanceId"] for each in instances), 3)
        stranded = Stranded(live, instances[0], f"{ids} of {owner} never became a Node.")
        results = [each for suspect in _SUSPECTS for each in attempted(suspect(stranded))]
        yield from results
        if not any(isinstance(each, Finding) for each in results):
            yield stranded.because(
                "Energon found no fault in its access entry, routes, rules or console output.",
                f"Open a shell with `aws ssm start-session --target {instances[0]['InstanceId']}`, "
                "and run `journalctl -u nodeadm-config -u nodeadm-run -u kubelet`.",
            )


def _should_join(live: Live, instance: Json) -> bool:
    """False for an instance in a warm pool, and for one that its group is about to end."""
    if _SCALING_TAG not in tags_of(instance):
        return True
    states = live.aws.listed(
        "autoscaling",
        "describe_auto_scaling_instances",
        "AutoScalingInstances[].LifecycleState",
        InstanceIds=[instance["InstanceId"]],
    )
    return any(state.startswith(("Pending", "InService")) for state in states)


def _owner(instance: Json) -> str:
    tags = tags_of(instance)
    owners = (f"the {kind} {tags[tag]}" for tag, kind in _OWNERS.items() if tag in tags)
    return next(owners, "no group")


def _readiness(live: Live) -> Results:
    unready: dict[str, list[str]] = defaultdict(list)
    count = 0
    for node in (each for each in live.nodes if "deletionTimestamp" not in each["metadata"]):
        ready = conditions_of(node).get("Ready", {})
        if ready.get("status") == "True":
            count += 1
        elif is_recent(ready.get("lastTransitionTime") or node["metadata"]["creationTimestamp"]):
            yield NotRun("Some Nodes have not been Ready for a short time.", is_too_early=True)
        else:
            unready[live.quoted(ready.get("message"))].append(node["metadata"]["name"])
    for message, names in unready.items():
        fix = f"Run `kubectl describe node {names[0]}`, and replace the instance if it is stuck."
        if "cni" in message.lower():
            fix = "The check `pods` says why the CNI's pod, aws-node, does not run there."
        yield Finding(f"These Nodes are not Ready: {listed(names, 3)}.", message, fix)
    if count:
        yield Passed(f"{count} of {len(live.nodes)} Nodes are Ready")
