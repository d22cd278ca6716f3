"""Checks of the account that a role may not be allowed to make."""

from typing import Literal

from pydantic import Field

from energon.config.model import Model
from energon.config.types import Choice, Distinct

Check = Literal["routes", "vpc_endpoints", "service_roles", "key_pairs", "certificate"]


class CheckConfig(Model):
    """Checks"""

    skip_checks: Distinct[Choice[Check]] = Field(
        default=[], description="Checks to leave out, with the lookups that only they need."
    )

    def checks(self, check: Check) -> bool:
        return check not in self.skip_checks
