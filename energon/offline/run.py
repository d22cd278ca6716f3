"""Runs a Pulumi program in this process, with no engine, credentials or network."""

import asyncio
import contextvars
import logging
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import pulumi
from pulumi.runtime.mocks import MockEngine
from pulumi.runtime.settings import set_root_resource

from energon.cluster import EnergonCluster
from energon.config.framework.problems import ConfigError, refuse
from energon.offline.account import Account
from energon.offline.graph import Plan
from energon.offline.monitor import Monitor
from energon.offline.stack_file import StackSettings

Program = Callable[[], Any]

_SILENT = logging.Logger("energon.offline", logging.CRITICAL)
_REGION = re.compile(r"[a-z]+(-[a-z]+)+-\d+")


def plan_program(
    program: Program,
    stack: StackSettings,
    account: Account | None = None,
    deployed: Plan | None = None,
) -> Plan:
    """A refusal is in the plan's `errors`. The default account holds what the config needs."""
    region = stack.values.get("aws:region") or (account or Account()).region
    if not (_REGION.fullmatch(region) or "aws:region" in stack.secret_keys):
        key = "aws:region" if stack.values.get("aws:region") else "region"
        return Plan(errors=[refuse(key, "must be an AWS region, such as us-east-1.")])
    monitor = Monitor(stack.project, stack.name, region, account, deployed or Plan())
    if account is None and not stack.values.get("aws:region"):
        monitor.assumed_region = region
    clusters: list[EnergonCluster] = []

    def notice(args: pulumi.ResourceTransformationArgs) -> None:
        if isinstance(args.resource, EnergonCluster):
            clusters.append(args.resource)
            monitor.expect(args.resource.config)

    def watched_program() -> Any:
        pulumi.runtime.register_stack_transformation(notice)
        return program()

    try:
        # Pulumi keeps its settings in context variables, so a new context is a new run.
        contextvars.Context().run(asyncio.run, _run(watched_program, stack, monitor))
    except ConfigError as refusal:
        return Plan(
            errors=refusal.errors,
            warnings=refusal.warnings,
            lookups=monitor.lookups,
            account=monitor.account,
        )

    warnings = [warning for cluster in clusters for warning in cluster.warnings]
    unordered = Plan(list(monitor.declared.values()))
    depth = unordered.chain_lengths()
    return Plan(
        sorted(unordered.resources, key=lambda resource: (depth[resource.urn], resource.urn)),
        monitor.outputs,
        list(dict.fromkeys([*warnings, *monitor.warnings])),
        lookups=monitor.lookups,
        account=monitor.account,
    )


async def _run(program: Program, stack: StackSettings, monitor: Monitor) -> None:
    loop: Any = asyncio.get_running_loop()
    # When one Output fails, asyncio would complain about every other that depended on it.
    loop.set_exception_handler(lambda *_: None)
    loop.run_in_executor = partial(_answered_at_once, loop.run_in_executor)
    settings = pulumi.runtime.Settings(
        stack.project,
        stack.name,
        monitor,
        MockEngine(_SILENT),
        dry_run=True,
        organization="organization",
    )
    pulumi.runtime.configure(settings)
    set_root_resource(None)  # pyright: ignore[reportArgumentType]
    pulumi.runtime.set_all_config(stack.values, sorted(stack.secret_keys))
    await pulumi.runtime.run_in_stack(program)


def _answered_at_once(in_thread: Any, executor: Any, call: Any, *arguments: Any) -> Any:
    """The SDK waits for the engine in threads. Our monitor never blocks, so it needs none."""
    if not getattr(call, "__module__", "").startswith("pulumi.runtime"):
        return in_thread(executor, call, *arguments)
    future = asyncio.get_running_loop().create_future()
    try:
        future.set_result(call(*arguments))
    except Exception as error:
        future.set_exception(error)
    return future


def skip_source_positions() -> None:
    """Stops the SDK from walking the call stack for each resource, which only an engine needs.

    This is only for speed. It changes the whole process, so a command may call it, but no library.
    """
    with suppress(ImportError):
        from pulumi.runtime.proto.source_pb2 import StackTrace

        pulumi.runtime.resource._get_stack_trace = StackTrace
