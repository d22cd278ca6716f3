"""Wraps moto's methods."""

from collections.abc import Callable
from functools import wraps
from typing import Any

Mend = Callable[..., Any]


def around(owner: type, *methods: str) -> Callable[[Mend], Mend]:
    """The decorated function gets moto's own method, and then that method's arguments."""

    def install(mend: Mend) -> Mend:
        for method in methods:
            setattr(owner, method, _wrapped(getattr(owner, method), mend))
        return mend

    return install


def _wrapped(original: Mend, mend: Mend) -> Mend:
    @wraps(original)
    def mended(*args: Any, **kwargs: Any) -> Any:
        return mend(original, *args, **kwargs)

    return mended


def operation(owner: type) -> Callable[[Mend], Mend]:
    """Adds the decorated function as an operation, in place of any that moto has."""

    def install(handler: Mend) -> Mend:
        setattr(owner, handler.__name__, handler)
        return handler

    return install
