"""A pipeline on the Automation API: roll the stack out, report what changed, check for drift."""

import sys
from pathlib import Path

from energon.automation import as_markdown, drift, rollout

HERE = Path(__file__).parent

result = rollout([["dev"]], HERE)
print(as_markdown(result))
if result.status:
    sys.exit(result.status)

report = drift("dev", HERE)
print(report)
sys.exit(3 if report.resources else 0)
