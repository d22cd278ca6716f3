"""Tears a stack down in order, and keeps its data."""

from energon.automation.teardown.report import Leftover, TeardownReport
from energon.automation.teardown.run import destroy

__all__ = ["Leftover", "TeardownReport", "destroy"]
