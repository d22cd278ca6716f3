"""A refused `energon plan`, against just importing the provider SDKs that the dev stack uses."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.timing import Command, medians
from energon.cli.status import Status
from energon.testing import plan_project

ROOT = Path(__file__).parent.parent
TARGET = 0.5


def sdk_modules() -> list[str]:
    """The SDKs load lazily, so this is what planning the dev stack really loads."""
    if errors := plan_project(ROOT).errors:
        raise RuntimeError(f"the dev stack is refused: {errors}")
    return sorted(
        name
        for name, module in list(sys.modules.items())
        if name.startswith("pulumi_") and type(module) is type(sys)
    )


def main() -> int:
    # Reading an attribute makes a lazy module load.
    imports = (
        f"import importlib\nfor name in {sdk_modules()}: importlib.import_module(name).__doc__"
    )
    with TemporaryDirectory() as folder:
        stack = Path(folder) / "refused.yaml"
        stack.write_text((ROOT / "Pulumi.dev.yaml").read_text() + "  energon:vpc_id: x\n")
        plan = [sys.executable, "-m", "energon", "plan", "--config-file", str(stack)]
        times = medians(
            {
                "refusal": Command(plan, ROOT, Status.REFUSED),
                "SDK imports": Command([sys.executable, "-c", imports]),
            }
        )
    for name, seconds in times.items():
        print(f"{name:12} {seconds:.2f} s")
    ratio = times["refusal"] / times["SDK imports"]
    print(f"{'ratio':12} {ratio:.2f} (must be under {TARGET})")
    return int(ratio >= TARGET)


if __name__ == "__main__":
    sys.exit(main())
