"""Updates several stacks, one wave after another."""

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any, Literal

from energon.automation.checkup.report import DoctorReport
from energon.automation.checkup.run import verify as verify_stack
from energon.automation.errors import AutomationError, Guarded, StackRefused
from energon.automation.report import ChangeReport, preview
from energon.automation.stacks import open_stack
from energon.automation.update import check_allowed, check_settled, update
from energon.automation.waves import Wave, names_in

Outcome = Literal["skipped", "previewed", "updated", "unhealthy", "failed", "interrupted"]


@dataclass
class StackResult:
    stack: str
    wave: int
    outcome: Outcome = "skipped"
    report: ChangeReport | None = None
    """The report of the stack's latest preview."""
    error: AutomationError | None = None
    doctor: DoctorReport | None = None
    """What `verify` found after the update."""

    def as_json(self) -> dict[str, Any]:
        return {
            "stack": self.stack,
            "wave": self.wave,
            "outcome": self.outcome,
            "report": self.report and self.report.as_json(),
            "error": self.error and str(self.error),
            "doctor": self.doctor and self.doctor.as_json(),
        }


@dataclass
class RolloutResult:
    stacks: list[StackResult]
    cancelled: bool = False
    """Whether the user pressed Ctrl-C or declined the confirmation."""

    @property
    def status(self) -> int:
        """The exit status: the first failed stack's, or else 1 if cancelled and 0 if not."""
        return next((s.error.status for s in self.stacks if s.error), int(self.cancelled))

    def as_json(self) -> dict[str, Any]:
        return {"status": self.status, "stacks": [each.as_json() for each in self.stacks]}


def rollout(
    waves: Sequence[Wave],
    folder: Path | None = None,
    *,
    preview_only: bool = False,
    allow: Collection[str] = (),
    parallel: int = 4,
    use_plan: bool = True,
    verify: bool = False,
    verify_seconds: float = 600,
    confirm: Callable[[RolloutResult], bool] = lambda _: True,
    on_progress: Callable[[str, str], None] = lambda stack, text: None,
) -> RolloutResult:
    """Previews every stack, asks `confirm`, and updates wave after wave until one fails.

    With `verify`, each wave's clusters get `verify_seconds` to become healthy before the next wave.
    Stack names refer to the project in `folder`. `on_progress` is called from several threads.
    Only bad arguments raise an error. A stack's failure is returned in the result.
    """
    names = names_in(waves)
    allow = {allow} if isinstance(allow, str) else set(allow)
    result = RolloutResult([StackResult(n, i) for i, wave in enumerate(names, 1) for n in wave])
    _check_arguments([each.stack for each in result.stacks], allow, parallel)
    stacks = {each.name: each for wave in waves for each in wave if not isinstance(each, str)}
    interrupted = Event()

    def preview_one(each: StackResult) -> None:
        on_progress(each.stack, "previewing")
        if each.stack not in stacks:
            stacks[each.stack] = open_stack(each.stack, folder)
        check_settled(stacks[each.stack])
        each.report = preview(stacks[each.stack])
        check_allowed(each.report, allow)
        each.outcome = "previewed"

    def update_one(each: StackResult) -> None:
        if result.status:
            return
        update(
            stacks[each.stack],
            allow,
            use_plan=use_plan,
            stop=interrupted,
            say=lambda text: on_progress(each.stack, text),
            on_report=lambda report: setattr(each, "report", report),
        )
        each.outcome = "updated"

    def verify_one(each: StackResult) -> None:
        def say(text: str) -> None:
            on_progress(each.stack, text)

        say("verifying")
        each.doctor = verify_stack(stacks[each.stack], verify_seconds, interrupted, say)
        for skipped in each.doctor.not_run:
            say(f"not verified, {skipped.check}: {skipped.reason}")
        if each.doctor.findings:
            summary = f"Stack {each.stack} was updated, but is not healthy."
            each.outcome = "unhealthy"
            each.error = Guarded(f"{summary}\n\n{each.doctor.findings_as_text()}")

    def attempt(work: Callable[[StackResult], None], each: StackResult) -> None:
        if interrupted.is_set():
            return
        try:
            work(each)
        except AutomationError as error:
            each.outcome, each.error = "failed", error
            if interrupted.is_set():
                each.outcome = "interrupted"
        if each.outcome != "skipped":
            on_progress(each.stack, each.outcome)

    def run(work: Callable[[StackResult], None], members: list[StackResult]) -> None:
        with ThreadPoolExecutor(parallel) as pool:
            futures = [pool.submit(attempt, work, each) for each in members]
            while not all(future.done() for future in futures):
                try:
                    wait(futures)
                except KeyboardInterrupt:
                    # Pulumi got the same Ctrl-C, and now finishes the steps that it has started.
                    interrupted.set()
                    result.cancelled = True
                    on_progress("", "Stopping once Pulumi has finished its current steps.")
        for future in futures:
            future.result()

    run(preview_one, result.stacks)
    if preview_only or result.status:
        return result
    result.cancelled = not confirm(result)
    for each in result.stacks:
        each.outcome = "skipped"
    for number in range(1, len(names) + 1):
        wave = [each for each in result.stacks if each.wave == number]
        run(update_one, wave)
        if verify and not result.status:
            run(verify_one, wave)
    return result


def _check_arguments(stacks: list[str], allow: set[str], parallel: int) -> None:
    if parallel < 1:
        raise StackRefused("parallel must be at least 1.")
    for each in sorted(allow):
        stack, _, name = each.partition(":")
        if not name or stack not in stacks:
            raise StackRefused(
                f"--allow {each} is not STACK:NAME for a stack of this rollout. "
                "Run with --preview to see the exact flag."
            )
