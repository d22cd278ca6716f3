"""Day two, on Pulumi's Automation API."""

from energon.automation.errors import AutomationError, Guarded, StackLocked, StackRefused
from energon.automation.report import Change, ChangeReport, preview
from energon.automation.rollouts import RolloutResult, StackResult, rollout
from energon.automation.stacks import open_stack
from energon.automation.views import as_markdown, as_text
from energon.automation.waves import matrix

__all__ = [
    "AutomationError",
    "Change",
    "ChangeReport",
    "Guarded",
    "RolloutResult",
    "StackLocked",
    "StackRefused",
    "StackResult",
    "as_markdown",
    "as_text",
    "matrix",
    "open_stack",
    "preview",
    "rollout",
]
