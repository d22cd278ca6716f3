"""The order of a teardown. Each stage reads the state, so a second run continues the first."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from energon.automation.clusters import Cluster, clusters_in
from energon.automation.errors import AutomationError, Guarded
from energon.automation.repair import pending_advice, unfinished_creates
from energon.automation.stacks import explained, open_stack, state_of
from energon.automation.teardown.account import Account, explained_aws
from energon.automation.teardown.data import settle_data
from energon.automation.teardown.engine import Engine
from energon.automation.teardown.footprint import Footprint
from energon.automation.teardown.guards import refuse_live, refuse_protected
from energon.automation.teardown.report import Leftover, TeardownReport
from energon.automation.teardown.stages import control_planes, nodes, workloads
from energon.automation.teardown.state import recorded_leftovers
from energon.resource_types import CLUSTER

Progress = Callable[[str], None]

_LONGEST_PAUSE_SECONDS = 15
_DETACH_SECONDS = 120


def destroy(
    stack: str,
    folder: Path | None = None,
    *,
    confirm: Callable[[str], bool] | None = None,
    on_progress: Progress = lambda _: None,
    wait_seconds: float = 1200,
) -> TeardownReport:
    """Destroys a stack, except its data. `confirm` gets a summary before anything is changed."""
    opened = open_stack(stack, folder)
    try:
        with explained(opened), explained_aws():
            # A resource that a killed update was creating may exist, and a destroy would miss it.
            if unfinished_creates(deployment := state_of(opened)):
                raise AutomationError(pending_advice(stack, deployment))
            engine = Engine(opened, on_progress)
            refuse_protected(stack, engine.resources)
            accounts = [Account(cluster) for cluster in clusters_in(engine.resources)]
            gone = [account.cluster for account in accounts if _is_gone(account)]
            count = len(engine.resources)
            if confirm and count and not confirm(_summary(stack, count, accounts, gone)):
                raise Guarded("The teardown was cancelled. Nothing was changed.")
            leftovers = _tear_down(engine, accounts, gone, on_progress, wait_seconds)
    except KeyboardInterrupt:
        raise AutomationError("The teardown was stopped. Run it again to continue.") from None
    return TeardownReport(stack, leftovers)


def _is_gone(account: Account) -> bool:
    if (live := account.live_cluster()) is None:
        return True
    refuse_live(account.cluster, live)
    return live["status"] == "DELETING"


def _summary(stack: str, count: int, accounts: Sequence[Account], gone: Sequence[Cluster]) -> str:
    lines = [f"This destroys stack {stack}, which has {count} resources."]
    for cluster in (account.cluster for account in accounts):
        lines.append(f"  cluster {cluster.name} in {cluster.region}, account {cluster.account_id}")
        if cluster in gone:
            lines.append("    It is gone. This deletes its Karpenter nodes and load balancers.")
    return "\n".join([*lines, "Buckets, volumes and file systems that hold data are kept."])


def _tear_down(
    engine: Engine,
    accounts: Sequence[Account],
    gone: Sequence[Cluster],
    say: Progress,
    wait_seconds: float,
) -> list[Leftover]:
    # While the user was being asked to confirm, another update may have recreated a cluster.
    engine.writer.check_unchanged()
    declared = {each.id for each in engine.resources}
    footprints = [Footprint(account, declared) for account in accounts]

    for cluster in gone:
        if inside := cluster.inside(engine.resources):
            say(f"Cluster {cluster.name} is gone. Dropping {len(inside)} objects from the state.")
            engine.forget(inside)
    if any(cluster.of_type(CLUSTER) for cluster in gone):
        # Pulumi fails to delete some resources that went with the cluster, such as an EC2 tag.
        engine.refresh()
    for footprint in (each for each in footprints if each.cluster in gone):
        for orphan in footprint.remove_orphans():
            say(f"Removed {orphan}, which cluster {footprint.cluster.name} left behind.")

    engine.destroy("workloads and node pools", workloads(engine.resources))
    if lingering := _wait(footprints, Footprint.lingering, wait_seconds, say):
        raise AutomationError(
            f"These still exist after {wait_seconds:.0f} s: {', '.join(lingering)}.\n"
            "The teardown stopped so that their controllers can still remove them. Delete any "
            "Ingress, Service or NodePool that the stack did not create, or delete the resources "
            "above by hand. Then run the teardown again."
        )

    engine.destroy("controllers and nodes", nodes(engine.resources))
    detach_seconds = min(wait_seconds, _DETACH_SECONDS)
    _wait(footprints, lambda each: each.remove_leaked_interfaces(say), detach_seconds, say)
    engine.destroy("the control plane and security groups", control_planes(engine.resources))
    for footprint in footprints:
        footprint.remove_security_groups()

    leftovers = _set_data_aside(engine, footprints)
    engine.destroy("the rest", {each.urn for each in engine.resources})
    return leftovers


def _set_data_aside(engine: Engine, footprints: Sequence[Footprint]) -> list[Leftover]:
    recorded = recorded_leftovers(engine.resources)
    leftovers = {each for each in recorded if each.is_data or not footprints}
    settled: set[str] = set()
    for footprint in footprints:
        leftovers.update(footprint.costs())
        kept, urns = settle_data(footprint.account, engine.resources)
        leftovers.update(kept)
        settled |= urns
    if settled or leftovers - set(recorded):
        engine.forget(settled, sorted(leftovers))
    return sorted(leftovers)


def _wait(
    footprints: Sequence[Footprint],
    poll: Callable[[Footprint], list[str]],
    seconds: float,
    say: Progress,
) -> list[str]:
    """Polls each footprint until nothing is left. Returns what is left when the time is up."""
    deadline, pause = time.monotonic() + seconds, 1
    while left := [found for each in footprints for found in poll(each)]:
        if (time_left := deadline - time.monotonic()) <= 0:
            break
        say(f"Waiting up to {time_left:.0f} s for {', '.join(left)} to be deleted.")
        time.sleep(min(pause, time_left))
        pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)
    return left
