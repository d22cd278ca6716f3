"""Runs a teardown's Pulumi commands, and tracks the resources that are left after each."""

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from pulumi import automation as auto

from energon.automation.errors import AutomationError
from energon.automation.resources import read_resources
from energon.automation.sole_writer import SoleWriter
from energon.automation.teardown.report import Leftover
from energon.automation.teardown.state import forgetting
from energon.resource_types import kind_of, name_in


class Engine:
    def __init__(self, stack: auto.Stack, say: Callable[[str], None]) -> None:
        self._stack = stack
        self._say = say
        self.writer = SoleWriter(stack)
        self.resources = read_resources(stack)

    def destroy(self, stage: str, doomed: set[str]) -> None:
        """Targets each URN, so that a resource which another update just added is not destroyed."""
        if not doomed:
            return
        self._say(f"Destroying {stage}: {len(doomed)} resources.")
        with self._changing(), self.writer.writing():
            self._stack.destroy(target=sorted(doomed), on_event=self._report, **self.writer.options)
        # The CLI ends an interrupted destroy with status 0.
        if left := [each for each in self.resources if each.urn in doomed]:
            raise AutomationError(
                f"Pulumi stopped with {len(left)} resources left. Run it again to continue."
            )

    def refresh(self) -> None:
        with self._changing():
            self.writer.refresh()

    def forget(self, urns: set[str], leftovers: Sequence[Leftover] = ()) -> None:
        with self._changing():
            self.writer.edit(lambda entries: forgetting(entries, urns, leftovers))

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with _interrupts_deferred():
            yield
        self.resources = read_resources(self._stack)

    def _report(self, event: auto.EngineEvent) -> None:
        step = event.resource_pre_event and event.resource_pre_event.metadata
        if step and step.op == auto.OpType.DELETE and step.old and step.old.custom:
            self._say(f"  deleting {name_in(step.urn)} ({kind_of(step.type)})")


@contextmanager
def _interrupts_deferred() -> Iterator[None]:
    """Delays Ctrl-C until Pulumi, which gets it too, has saved the state and released the lock."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    interrupted = threading.Event()
    previous = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
        if interrupted.is_set():
            raise KeyboardInterrupt
