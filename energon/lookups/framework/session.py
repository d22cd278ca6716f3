"""Runs lookups concurrently, and collects the problems that they find."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

import pulumi

from energon.config.foundation.checks import Check
from energon.config.framework.problems import ConfigError, Problem, advise, refuse, warn
from energon.direct import Unreachable
from energon.lookups.framework.absence import ABSENT_CODES, means_absent
from energon.lookups.framework.choices import Choices
from energon.lookups.framework.engine import (
    ask_offline_account,
    is_offline,
    is_sample_account,
    is_under_own_mocks,
)
from energon.lookups.framework.later import Later
from energon.lookups.framework.state import State
from energon.policies.document import Place

if TYPE_CHECKING:
    from energon.direct.aws import Clients

_T = TypeVar("_T")
_U = TypeVar("_U")


async def together(work: Iterable[Awaitable[_T]]) -> list[_T]:
    """Lets every branch finish, so that all their refusals are reported at once."""
    results = await asyncio.gather(*work, return_exceptions=True)
    failures = [result for result in results if isinstance(result, BaseException)]
    for failure in failures:
        if not isinstance(failure, ConfigError):
            raise failure
    if failures:
        raise ConfigError(error for each in failures for error in cast(ConfigError, each).errors)
    return cast(list[_T], results)


async def both(first: Awaitable[_T], second: Awaitable[_U]) -> tuple[_T, _U]:
    work: list[Awaitable[Any]] = [first, second]
    one, other = await together(work)
    return one, other


def refusal(key: str, message: str) -> ConfigError:
    """An error to raise in order to end one branch of lookups. The other branches go on."""
    return ConfigError([refuse(key, message)])


def unless_sampled(problem: Problem) -> Problem:
    """For a finding about what AWS offers. Offline, only Energon's sample of that is known."""
    if not is_offline():
        return problem
    doubt = "This rests on Energon's sample account, so confirm it with `pulumi preview`."
    return advise(problem.key, f"{problem.message} {doubt}")


def unless_invented(problems: Iterable[Problem], is_certain: bool = False) -> Iterable[Problem]:
    """For findings about what an account holds, which the sample account makes up.

    `is_certain` says that the config alone proves them, whatever the account holds.
    """
    return map(unless_sampled, problems) if is_sample_account() and not is_certain else problems


def by(**filters: str | list[str]) -> list[Any]:
    """Builds EC2 filters. `vpc_id` becomes `vpc-id`, and `Name` becomes `tag:Name`."""
    return [
        {
            "name": "tag:Name" if name == "Name" else name.replace("_", "-"),
            "values": [value] if isinstance(value, str) else value,
        }
        for name, value in filters.items()
    ]


def _failed(key: str, failure: Exception) -> ConfigError:
    text = " ".join(str(failure).split())
    reason = re.sub(r"^.*?(errors? occurred: \* |returned an error: (?!.*occurred: \*))", "", text)
    return refusal(key, f"Information that Energon needs from AWS could not be looked up: {reason}")


def _is_blank(result: object) -> bool:
    return not isinstance(result, Exception) and all(v is None for v in vars(result).values())


class Session:
    # These three are set before any other lookup starts.
    place: Place
    state: State
    choices: Choices

    def __init__(self, parent: pulumi.Resource, checks: Callable[[Check], bool]) -> None:
        self.parent = parent
        self.checks = checks
        """Whether a check is to run, which it is unless `skip_checks` lists it."""
        self.problems: list[Problem] = []
        self.later = Later()
        self._failed_checks: dict[Check, str] = {}
        self._answers: dict[str, asyncio.Future[Any]] = {}

    def report(self, problems: Problem | Iterable[Problem]) -> None:
        self.problems.extend([problems] if isinstance(problems, Problem) else problems)

    def refuse(self, key: str, message: str) -> None:
        self.report(refuse(key, message))

    def warn(self, key: str, message: str) -> None:
        self.report(warn(key, message))

    def advise(self, key: str, message: str) -> None:
        self.report(advise(key, message))

    @property
    def options(self) -> pulumi.InvokeOptions:
        """Names the parent, so that a lookup uses the caller's provider, account and region."""
        return pulumi.InvokeOptions(parent=self.parent)

    @contextmanager
    def skippable(self, check: Check) -> Iterator[str]:
        """Wraps lookups that only serve a check. If one fails, the error says how to skip it."""
        try:
            yield "skip_checks"
        except ConfigError as failed:
            # A role without read access fails every lookup alike, so they all share one message.
            (first, *_) = failed.errors
            cause = self._failed_checks.setdefault(check, first.message.rstrip("."))
            advice = f"Only a check needs this. To do without it, add {check} to skip_checks."
            raise refusal("skip_checks", f"{cause}. {advice}") from None

    async def find(
        self, key: str, lookup: Callable[..., pulumi.Output[_T]], **arguments: Any
    ) -> _T | None:
        """The result, or None if AWS has no such thing. Other failures are refused under `key`."""
        result = await self._answer(lookup, arguments)
        if not isinstance(result, Exception):
            return result
        if means_absent(lookup, result):
            return None
        raise _failed(key, result)

    async def attempt(
        self, lookup: Callable[..., pulumi.Output[_T]], **arguments: Any
    ) -> _T | None:
        """For a lookup that the run can do without. None if it fails for any reason."""
        result = await self._answer(lookup, arguments)
        return None if isinstance(result, Exception) else result

    async def fails_with(self, pattern: str, lookup: Callable[..., Any], **arguments: Any) -> bool:
        """Whether a lookup fails with an error that matches the regular expression."""
        result = await self._answer(lookup, arguments)
        return isinstance(result, Exception) and bool(re.search(pattern, str(result)))

    async def get(self, key: str, lookup: Callable[..., pulumi.Output[_T]], **arguments: Any) -> _T:
        """The result of a lookup that must succeed. Any failure is refused under `key`."""
        result = await self._answer(lookup, arguments)
        if isinstance(result, Exception):
            raise _failed(key, result)
        return result

    async def ask(self, question: Callable[["Clients"], _T]) -> _T:
        """Calls AWS through boto3, where the provider has no lookup. Raises `Unreachable`."""
        if is_offline():
            raise Unreachable("an offline plan does not call AWS")
        from energon.direct.aws import SDK_ERRORS

        try:
            return await asyncio.to_thread(question, await self._clients)
        except SDK_ERRORS as error:
            raise Unreachable(" ".join(str(error).split()).rstrip(".")) from None

    def checks_directly(self, check: Check) -> bool:
        """Like `checks`, for a check that uses `find_directly`, which no Pulumi mock answers."""
        return self.checks(check) and not is_under_own_mocks()

    async def find_directly(self, key: str, service: str, operation: str, **arguments: Any) -> Any:
        """Like `find`, for one of boto3's operations. The result has boto3's shape."""
        if is_offline():
            return ask_offline_account(operation, self.place.region, arguments)
        from energon.direct.aws import tolerating

        def call(clients: "Clients") -> Any:
            with tolerating(*ABSENT_CODES[operation]):
                return getattr(clients.client(service), operation)(**arguments)
            return None

        try:
            return await self.ask(call)
        except Unreachable as failure:
            raise _failed(key, failure) from None

    async def list_directly(
        self, key: str, service: str, operation: str, member: str, **arguments: Any
    ) -> list[Any]:
        """The list `member` of one of boto3's operations, from every page of its answer."""
        if is_offline():
            return ask_offline_account(operation, self.place.region, arguments)[member]
        try:
            return await self.ask(lambda aws: aws.listed(service, operation, member, **arguments))
        except Unreachable as failure:
            raise _failed(key, failure) from None

    @cached_property
    def _clients(self) -> "asyncio.Future[Clients]":
        """Signs in at the first question, so that a run with no question never imports boto3."""
        from energon.lookups.framework.clients import connect, provider_settings

        async def sign_in() -> "Clients":
            settings, place = await provider_settings(self.parent), self.place
            account, region = place.account_id, place.region
            return await asyncio.to_thread(connect, settings, account, region, is_patient=False)

        return asyncio.ensure_future(sign_in())

    async def _answer(self, lookup: Callable[..., pulumi.Output[Any]], arguments: Any) -> Any:
        question = repr((lookup.__module__, sorted(arguments.items())))
        if question not in self._answers:
            # Without recover(), a failed lookup fails the run even if the exception is caught.
            output = lookup(**arguments, opts=self.options).recover(lambda failure: failure)
            self._answers[question] = asyncio.ensure_future(output.future())
        result = await self._answers[question]
        # The engine answers with nothing at all while a provider's config is unknown.
        if result is None or _is_blank(result):
            raise refusal(
                "providers",
                "Energon cannot look anything up, because the AWS provider's config is not known "
                "yet. Create the resources that the provider depends on first, in another stack or "
                "with --target.",
            )
        return result
