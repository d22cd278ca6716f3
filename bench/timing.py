"""Times whole processes against each other."""

import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median


@dataclass(frozen=True)
class Command:
    arguments: Sequence[str]
    folder: Path | None = None
    status: int = 0
    """The exit status that shows it did the work being timed."""

    def seconds(self) -> float:
        env = {key: text for key, text in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
        start = time.perf_counter()
        result = subprocess.run(self.arguments, cwd=self.folder, env=env, capture_output=True)
        elapsed = time.perf_counter() - start
        if result.returncode != self.status:
            raise RuntimeError(f"exit status {result.returncode}: {result.stderr.decode()}")
        return elapsed


def medians(commands: Mapping[str, Command], rounds: int = 7) -> dict[str, float]:
    """Commands take turns, so that load hits all alike. A first round compiles the bytecode."""
    runs = [{name: each.seconds() for name, each in commands.items()} for _ in range(rounds + 1)]
    return {name: median(run[name] for run in runs[1:]) for name in commands}
