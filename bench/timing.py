"""Times whole processes against each other."""

import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    """Peak resident memory. Linux counts the parent's too, so the parent must stay small."""


@dataclass(frozen=True)
class Command:
    arguments: Sequence[str]
    folder: Path
    status: int = 0
    """The exit status that shows it did the work being timed."""

    def run(self) -> Cost:
        env = {key: text for key, text in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
        with TemporaryFile("w+") as errors:
            start = time.perf_counter()
            process = subprocess.Popen(
                self.arguments, cwd=self.folder, env=env, stdout=subprocess.DEVNULL, stderr=errors
            )
            _, ending, usage = os.wait4(process.pid, 0)
            elapsed = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(ending)
            if process.returncode != self.status:
                errors.seek(0)
                raise RuntimeError(f"exit status {process.returncode}: {errors.read()}")
        return Cost(elapsed, usage.ru_maxrss * 1024 / 1e6)


def costs(commands: Mapping[str, Command], repeat: int) -> dict[str, Cost]:
    """Median time and worst memory. Commands take turns, so that load hits all alike."""
    runs = [{name: each.run() for name, each in commands.items()} for _ in range(repeat)]
    return {
        name: Cost(
            median(run[name].seconds for run in runs), max(run[name].megabytes for run in runs)
        )
        for name in commands
    }
