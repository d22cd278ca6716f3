"""Instances that never became Nodes, and Nodes that are not Ready."""

from collections import defaultdict
from datetime import timedelta

from energon.automation.checkup.after.boot import causes_on_the_console
from energon.automation.checkup.after.joining import Stranded, causes_in_access
from energon.automation.checkup.after.live import (
    NO_CONTROLLERS,
    Json,
    Live,
    conditions_of,
    is_recent,
    tags_of,
)
from energon.automation.checkup.after.network import causes_in_routes, causes_in_rules
from energon.automation.checkup.calls import ALIVE, attempted, instances
from energon.automation.checkup.report import Finding, NotRun, Passed, Results
from energon.config.foundation.tags import POOL_TAG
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
    found = instances(live.aws, live.member_filter, ALIVE)
    starting: dict[str, str] = {}
    alike: dict[tuple[str, str], list[Json]] = defaultdict(list)
    for each in sorted(found, key=lambda each: (each["LaunchTime"], each["InstanceId"])):
        # An instance of no group, such as a bastion, may have the cluster's tag too.
        if each["InstanceId"] in joined or not _owner(each) or not _should_join(live, each):
            continue
        if is_recent(each["LaunchTime"], _WINDOWS_TIME_TO_START if each.get("Platform") else None):
            starting.setdefault(_owner(each), each["InstanceId"])
        else:
            alike[_owner(each), each["SubnetId"]].append(each)
    for owner, oldest in starting.items():
        yield NotRun(f"{oldest} of {owner} is still starting.", is_too_early=True)
    # The instances of one group and subnet share their settings, so the first stands for all.
    for (owner, _), members in alike.items():
        ids = listed((each["InstanceId"] for each in members), 3)
        stranded = Stranded(live, members[0], f"{ids} of {owner} never became a Node.")
        results = [each for suspect in _SUSPECTS for each in attempted(suspect(stranded))]
        yield from results
        if not any(isinstance(each, Finding) for each in results):
            yield stranded.because(
                "Energon found no fault in its access entry, routes, rules or console output.",
                f"Open a shell with `aws ssm start-session --target {members[0]['InstanceId']} "
                f"--region {live.cluster.region}`, and run `journalctl -u nodeadm-config -u "
                "nodeadm-run -u kubelet`. For Auto Mode, run `kubectl describe nodeclaims`.",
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
    return next(owners, "")


def _readiness(live: Live) -> Results:
    unready: dict[str, list[Json]] = defaultdict(list)
    starting, count = [], 0
    for node in live.nodes:
        metadata, ready = node["metadata"], conditions_of(node).get("Ready", {})
        since = ready.get("lastTransitionTime") or metadata["creationTimestamp"]
        if "deletionTimestamp" in metadata or metadata["name"] in live.stopped_nodes:
            continue
        if ready.get("status") == "True":
            count += 1
        elif is_recent(since):
            starting.append((since, metadata["name"]))
        else:
            unready[live.quoted(ready.get("message"))].append(node)
    if starting:
        yield NotRun(f"The Node {min(starting)[1]} is not Ready yet.", is_too_early=True)
    for message, members in unready.items():
        names = [each["metadata"]["name"] for each in members]
        fix = f"Run `kubectl describe node {names[0]}`, and replace the instance if it is stuck."
        if "cni" in message.lower():
            fix = "The check `pods` says why the CNI's pod, aws-node, does not run there."
            if members[0]["spec"].get("providerID", "").startswith("eks-hybrid:"):
                fix = "Install a CNI for the hybrid nodes, such as Cilium, or see why it fails."
        yield Finding(f"These Nodes are not Ready: {listed(names, 3)}.", message, fix)
    if count:
        yield Passed(f"{count} of {len(live.nodes)} Nodes are Ready")
