"""Runs the real Pulumi engine against local services, with no AWS account."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from energon.sandbox.session import Sandbox

__all__ = ["Sandbox"]


def __getattr__(name: str) -> Any:
    # Every provider plugin imports this package, and none needs the session.
    if name == "Sandbox":
        from energon.sandbox.session import Sandbox

        return Sandbox
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
