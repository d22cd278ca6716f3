"""Counts the lookups that a program makes one after another, with no clock."""

import asyncio
from collections.abc import Callable
from typing import Any

from pulumi.runtime.settings import get_monitor

from energon import ClusterConfig, EnergonCluster
from energon.testing import plan

_FAMILIES = ("m5", "m6i", "c5", "c6i", "r5", "r6i")
_SIZES = ("large", "xlarge", "2xlarge", "4xlarge", "8xlarge")


class _Waves:
    """Holds back the answers to lookups until the program can do nothing more, then gives all."""

    def __init__(self) -> None:
        self.count = 0
        self._held: list[tuple[asyncio.Future[Any], Any]] = []

    def call(self, _executor: None, request: Callable[..., Any], *arguments: Any) -> Any:
        loop, monitor = asyncio.get_running_loop(), get_monitor()
        asked = len(monitor.lookups)
        future, answer = loop.create_future(), request(*arguments)
        if len(monitor.lookups) == asked:
            future.set_result(answer)
            return future
        if not self._held:
            loop.call_soon(self._answer_when_idle, loop)
        self._held.append((future, answer))
        return future

    def _answer_when_idle(self, loop: Any) -> None:
        if loop._ready:
            loop.call_soon(self._answer_when_idle, loop)
            return
        self.count += 1
        for future, answer in self._held:
            future.set_result(answer)
        self._held.clear()


def lookups_in_series(program: Callable[[], Any]) -> tuple[int, int]:
    """How many waves of answers the program needs, and how many lookups they hold in all."""
    waves = _Waves()

    def held_program() -> None:
        # The SDK sends each request to the engine through this method.
        asyncio.get_running_loop().run_in_executor = waves.call
        program()

    result = plan(held_program)
    if result.errors:
        raise RuntimeError(f"the program is refused: {result.errors}")
    return waves.count, len(result.lookups)


def cluster(groups: int, subnets: int, **keys: Any) -> Callable[[], EnergonCluster]:
    """Each group has an instance type of its own, so that it needs lookups of its own."""
    types = [f"{family}.{size}" for family in _FAMILIES for size in _SIZES]
    config = ClusterConfig(
        ado="batcave",
        program_office="batman",
        env="dev",
        cluster_custom_name="bench",
        domain_name="example.internal",
        ami_type="AL2023_x86_64_STANDARD",
        subnet_ids=[f"subnet-{n:017x}" for n in range(subnets)],
        eks_managed_node_groups={f"g{n}": {"instance_types": [types[n]]} for n in range(1, groups)},
        **keys,
    )
    return lambda: EnergonCluster("main", config)
