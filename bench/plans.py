"""Times `energon plan`: against importing the SDKs, when refused, and as node groups are added."""

import json
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

from bench.figures import Figure
from bench.timing import Command, costs
from energon.cli.status import Status

ROOT = Path(__file__).parent.parent
GROUP_COUNTS = (3, 30, 300)


def _sdk_modules() -> list[str]:
    """What planning the dev stack really loads. A module that stays lazy is of another type."""
    from energon.testing import plan_project

    if errors := plan_project(ROOT).errors:
        raise RuntimeError(f"the dev stack is refused: {errors}")
    return sorted(
        name
        for name, module in list(sys.modules.items())
        if name.startswith("pulumi") and type(module) is ModuleType
    )


def _commands(folder: Path) -> dict[str, Command]:
    with ProcessPoolExecutor(1) as elsewhere:
        modules = elsewhere.submit(_sdk_modules).result()
    # Reading an attribute makes a lazy module load.
    imports = f"import importlib\nfor name in {modules}: importlib.import_module(name).__doc__"
    tuning = "import atexit, gc; gc.set_threshold(100_000); atexit.register(gc.freeze)\n"
    plan = [sys.executable, "-m", "energon", "plan"]

    def dev_with(name: str, key: str, value: object, status: int = Status.DONE) -> Command:
        stack = folder / f"{name}.yaml"
        dev = (ROOT / "Pulumi.dev.yaml").read_text()
        stack.write_text(f"{dev}  energon:{key}: {json.dumps(value)}\n")
        return Command([*plan, "--config-file", str(stack)], ROOT, status)

    commands = {
        "imports": Command([sys.executable, "-c", imports], ROOT),
        "tuned imports": Command([sys.executable, "-c", tuning + imports], ROOT),
        "dev": Command(plan, ROOT),
        "refused": dev_with("refused", "vpc_id", "x", Status.REFUSED),
    }
    for count in GROUP_COUNTS:
        # The dev stack has its main group already.
        groups = {f"g{n}": {"min_size": 0, "desired_size": 0} for n in range(1, count)}
        commands[str(count)] = dev_with(str(count), "eks_managed_node_groups", groups)
    return commands


def plan_figures(repeat: int) -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        commands = _commands(Path(folder))
        commands["3"].run()  # Compiles the bytecode.
        cost = costs(commands, repeat)
    time = {name: each.seconds for name, each in cost.items()}

    yield Figure("Importing the SDK modules that the dev stack uses", time["imports"], "s")
    yield Figure("The same, collecting garbage as a plan does", time["tuned imports"], "s")
    yield Figure("`energon plan` of the dev stack", time["dev"], "s")
    yield Figure("Plan / imports", time["dev"] / time["imports"], at_most=1.75)
    yield Figure("The plan's peak memory", round(cost["dev"].megabytes), "MB", at_most=250)
    yield Figure("A refused plan", time["refused"], "s")
    yield Figure("Refused plan / imports", time["refused"] / time["imports"], at_most=0.5)
    for count in GROUP_COUNTS:
        yield Figure(f"A plan with {count} node groups", time[str(count)], "s")
    yield Figure("30 groups / 3 groups", time["30"] / time["3"], at_most=2)
    yield Figure("300 groups / 30 groups", time["300"] / time["30"], at_most=10)
    for few, many in ((3, 30), (30, 300)):
        each = (time[str(many)] - time[str(few)]) / (many - few)
        yield Figure(f"Each further group, from {few} to {many}", round(each * 1000), "ms")
