"""The base of every config model. It collects problems where pydantic would stop at them.

A field that fails validation is left out of its model, and a rule that reads such a field is
skipped. So one run reports both bad values and conflicts between good values.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cache
from inspect import isfunction
from types import ModuleType
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    PrivateAttr,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from energon.config.framework.limits import LONGEST_KEY, MOST_OBJECTS, Budget, current_budget
from energon.config.framework.messages import explain_invalid, printable
from energon.config.framework.problems import (
    TOO_MANY_PROBLEMS,
    Problem,
    Problems,
    advise,
    refuse,
)

_Rule = TypeVar("_Rule", bound=Callable[..., Problems])

_MOST_OVERSIZE_KEYS = 5
_TOO_MANY_OBJECTS = refuse(
    "config", f"has more than the limit of {MOST_OBJECTS:,} objects, such as groups and taints."
)


class Unreadable(Exception):
    """A rule read a field that has already been refused."""


@dataclass
class Refused:
    """Stands in for the value of a field that is refused."""

    problems: list[Problem]


class Expanded(dict[str, Any]):
    """A model's values, made from a short form. No problem names a key in `implied`, because the
    user did not type those keys."""

    def __init__(self, implied: Mapping[str, Any], typed: Mapping[str, Any]) -> None:
        super().__init__({**implied, **typed})
        self.implied = implied.keys() - typed.keys()


def setting(default: Any, description: str) -> Any:
    """A field that has a default. A model's class stands for that model with nothing set."""
    if isinstance(default, type) and issubclass(default, Model):
        # Calling the class would build a second validator for it, in every run.
        return Field(default_factory=default.model_construct, description=description)
    return Field(default=default, description=description)


def rule(method: _Rule) -> _Rule:
    """Marks a method or a function that yields problems, with keys relative to its subject."""
    method.is_rule = True  # pyright: ignore[reportFunctionMemberAccess]
    return method


@cache
def _rules_of(owner: type | ModuleType) -> list[Callable[[Any], Problems]]:
    places = reversed(owner.__mro__) if isinstance(owner, type) else [owner]
    members = (member for place in places for member in vars(place).values())
    return [member for member in members if isfunction(member) and hasattr(member, "is_rule")]


def run_rules(subject: object, module: ModuleType | None = None) -> Problems:
    """Runs the rules of the subject's class, or those of a module."""
    for check in _rules_of(module or type(subject)):
        try:
            yield from check(subject)
        except Unreadable:
            continue


def _is_unset(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _colliding_keys(value: object) -> Problems:
    """Validation trims keys and makes them text, after which one entry would replace another."""
    seen = set()
    for key in value if isinstance(value, Mapping) else ():
        name = str(key).lower() if isinstance(key, bool) else str(key).strip()
        if name in seen:
            yield refuse(name, "is set twice, with different spaces or quotes. Keep one.")
        seen.add(name)


def _within_limits(values: Mapping[str, Any], budget: Budget) -> dict[str, Any]:
    """Refuses each value that is too large to validate, before any time is spent on it."""
    checked, oversize = dict(values), 0
    for key, value in values.items():
        before = budget.values, budget.characters
        if excess := budget.excess(value):
            checked[key], oversize = Refused([refuse("", f"{excess}.")]), oversize + 1
            budget.values, budget.characters = before
        if oversize == _MOST_OVERSIZE_KEYS:
            budget.problems = -1
            break
    return checked


class Model(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        str_strip_whitespace=True,
        hide_input_in_errors=True,
    )

    _faults: tuple[Problem, ...] = PrivateAttr(default=())
    _unknown_keys: tuple[str, ...] = PrivateAttr(default=())

    @field_validator("*", mode="wrap")
    @classmethod
    def _keep_going(cls, value: Any, handler: ValidatorFunctionWrapHandler) -> Any:
        budget = current_budget.get() or Budget()
        if isinstance(value, Refused):
            problems = value.problems
        elif budget.stops_validation:
            problems = []
        elif not (problems := list(_colliding_keys(value))):
            try:
                return handler(value.value if isinstance(value, Enum) else value)
            except ValidationError as error:
                details = [] if budget.stops_validation else error.errors(include_url=False)
                problems = [explain_invalid(detail) for detail in details]
        budget.problems -= len(problems)
        return Refused(problems)

    @model_validator(mode="wrap")
    @classmethod
    def _collect_faults(cls, data: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        data = {} if _is_unset(data) else data
        if not isinstance(data, Mapping):
            return handler(data)
        fields = cls.model_fields
        values = {key: item for key, item in data.items() if key in fields and not _is_unset(item)}
        if budget := current_budget.get():
            budget.objects -= 1
            if budget.stops_validation:
                raise ValueError("was not checked")
            return cls._from_values(values, data, handler)

        token = current_budget.set(budget := Budget())
        try:
            model = cls._from_values(_within_limits(values, budget), data, handler)
        finally:
            current_budget.reset(token)
        if budget.stops_validation:
            reason = _TOO_MANY_OBJECTS if budget.objects < 0 else TOO_MANY_PROBLEMS
            model._faults = (reason, *model._faults)
        model._validated()
        return model

    @classmethod
    def _from_values(
        cls, values: dict[str, Any], data: Mapping[Any, Any], handler: Callable[[Any], Self]
    ) -> Self:
        fields = cls.model_fields
        for key, field in fields.items():
            if key not in values and field.is_required():
                values[key] = Refused([refuse("", f"is required. {field.description}")])
        model = handler(values)
        if unknown := tuple(str(key)[:LONGEST_KEY] for key in data if key not in fields):
            model._unknown_keys = unknown
        for key in values:
            if isinstance(refused := vars(model)[key], Refused):
                model._forget(key)
                typed = "" if isinstance(data, Expanded) and key in data.implied else key
                model.note(problem.under(typed) for problem in refused.problems)
        return model

    @classmethod
    def assembled(cls, values: Mapping[str, Any], unreadable: Iterable[str]) -> Self:
        """A model of values that were validated elsewhere. `unreadable` keys were refused there."""
        model = cls.model_construct(**values)
        for key in unreadable:
            model._forget(key)
        return model

    def note(self, problems: Iterable[Problem]) -> None:
        """Adds problems that were found while this model was read."""
        self._faults += tuple(problems)

    def _forget(self, key: str) -> None:
        cast(dict[str, Any], self.__dict__).pop(key, None)

    def _validated(self) -> None:
        """Called on the outermost model, once its fields are in place."""

    @classmethod
    def _explain_unknown(cls, key: str, model: type["Model"]) -> str:
        """The outermost model gives the message for an unknown key in any `model` inside it."""
        return "is not a key here."

    if not TYPE_CHECKING:

        def __getattr__(self, name):  # noqa: ANN001, ANN204
            if name in type(self).model_fields:
                raise Unreadable(name)
            return super().__getattr__(name)

    def is_set(self, key: str) -> bool:
        """Whether the user gave this key, as opposed to leaving its default."""
        return key in self.model_fields_set

    def given_values(self) -> dict[str, Any]:
        """The keys that the user gave, with their values."""
        return {key: getattr(self, key) for key in self.model_fields_set}

    def problems(self) -> Problems:
        """Everything that is wrong with this model and the models inside it."""
        return self._problems_within(type(self))

    def _problems_within(self, root: type["Model"]) -> Problems:
        yield from self._faults
        for key in self._unknown_keys:
            name = printable(key) if key.strip() else '""'
            yield refuse(name, root._explain_unknown(key, type(self)))
        for key, value in list(vars(self).items()):
            if self.is_set(key):
                for path, inner in models_in(key, value):
                    yield from (problem.under(path) for problem in inner._problems_within(root))
        yield from run_rules(self)

    def conflict(self, key: str, other: str) -> Problems:
        """Refuses `key` if `other` is set too."""
        if all(getattr(self, each) is not None for each in (key, other)):
            yield refuse(key, f"cannot be set together with {other}. Remove one of them.")

    def both_or_neither(self, *keys: str) -> Problems:
        """Requires each of two keys if the other is set."""
        for given, other in (keys, keys[::-1]):
            if self.is_set(given) and not self.is_set(other):
                yield refuse(other, f"is required when {given} is set.")

    def plain_secret(self, key: str) -> Problems:
        """Warns if `key` holds a password that is not stored as a Pulumi secret."""
        if isinstance(getattr(self, key), str):
            yield advise(key, f"is in plain text. Run `pulumi config set --secret energon:{key}`.")


def models_in(path: str, value: object) -> list[tuple[str, Model]]:
    """The value if it is a model, or else the models among its entries, each with its path."""
    if isinstance(value, dict | list):
        entries = value.items() if isinstance(value, dict) else enumerate(value)
        return [(f"{path}.{key}", item) for key, item in entries if isinstance(item, Model)]
    return [(path, value)] if isinstance(value, Model) else []
