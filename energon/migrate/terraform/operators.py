"""Terraform's binary operators, on known values."""

import operator
from typing import Any

from energon.migrate.terraform.values import Invalid, equal, from_number, number, truth

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ARITHMETIC = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": operator.mod,
}


def apply(symbol: str, left: Any, right: Any) -> Any:
    if symbol in ("==", "!="):
        return equal(left, right) == (symbol == "==")
    if symbol in ("&&", "||"):
        return (all if symbol == "&&" else any)([truth(left), truth(right)])
    if symbol in _COMPARISONS:
        return _COMPARISONS[symbol](number(left), number(right))
    try:
        return from_number(_ARITHMETIC[symbol](number(left), number(right)))
    except ArithmeticError:
        raise Invalid("the result is not a number") from None
