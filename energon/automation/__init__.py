"""Rollouts, change reports, health checks, drift and teardown, built on Pulumi's Automation API."""

from energon.automation.checkup.report import DoctorReport, Finding
from energon.automation.checkup.run import doctor
from energon.automation.drift_report import Difference, DriftedResource, DriftReport, drift
from energon.automation.errors import AutomationError, Guarded, StackLocked, StackRefused
from energon.automation.report import Change, ChangeReport, preview
from energon.automation.review.comparison import ReviewItem
from energon.automation.rollouts import RolloutResult, StackResult, rollout
from energon.automation.stacks import open_stack
from energon.automation.teardown.report import Leftover, TeardownReport
from energon.automation.teardown.run import destroy
from energon.automation.views import as_markdown, as_text
from energon.automation.waves import matrix

__all__ = [
    "AutomationError",
    "Change",
    "ChangeReport",
    "Difference",
    "DoctorReport",
    "DriftReport",
    "DriftedResource",
    "Finding",
    "Guarded",
    "Leftover",
    "ReviewItem",
    "RolloutResult",
    "StackLocked",
    "StackRefused",
    "StackResult",
    "TeardownReport",
    "as_markdown",
    "as_text",
    "destroy",
    "doctor",
    "drift",
    "matrix",
    "open_stack",
    "preview",
    "rollout",
]
