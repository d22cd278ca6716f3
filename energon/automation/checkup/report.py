"""What a check can say, and the report that collects it."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from energon.automation.errors import Guarded


@dataclass(frozen=True)
class Finding:
    problem: str
    cause: str
    fix: str
    check: str = ""
    cluster: str = ""
    """Empty if the finding is about the whole stack."""


@dataclass(frozen=True)
class NotRun:
    reason: str
    is_too_early: bool = False
    """Whether something is still starting, so that a later run can judge it."""
    check: str = ""
    cluster: str = ""


@dataclass(frozen=True)
class Passed:
    what: str
    check: str = ""
    cluster: str = ""


Result = Finding | NotRun | Passed
Results = Iterator[Result]


@dataclass(frozen=True)
class DoctorReport:
    stack: str
    findings: list[Finding] = field(default_factory=list)
    not_run: list[NotRun] = field(default_factory=list)
    passed: list[Passed] = field(default_factory=list)

    @classmethod
    def of(cls, stack: str, results: Results) -> "DoctorReport":
        report = cls(stack)
        lists: Any = {Finding: report.findings, NotRun: report.not_run, Passed: report.passed}
        for each in dict.fromkeys(results):
            lists[type(each)].append(each)
        return report

    @property
    def status(self) -> int:
        """The exit status."""
        return Guarded.status if self.findings else 0

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"status": self.status}

    def findings_as_text(self) -> str:
        return "\n\n".join(
            f"{self._label(each)}: {each.problem}\n  Cause: {each.cause}\n  Fix: {each.fix}"
            for each in self.findings
        )

    def __str__(self) -> str:
        passed: dict[str, list[str]] = {}
        for each in self.passed:
            passed.setdefault(self._label(each), []).append(each.what)
        sections = {
            "Passed:": [f"  {label}: {', '.join(items)}" for label, items in passed.items()],
            "Not run:": [f"  {self._label(each)}: {each.reason}" for each in self.not_run],
        }
        blocks = ["\n".join([heading, *lines]) for heading, lines in sections.items() if lines]
        count = len(self.findings)
        total = f"Found {count or 'no'} problem{'s' * (count != 1)} in stack {self.stack}."
        return "\n\n".join(filter(None, [*blocks, self.findings_as_text(), total]))

    def _label(self, result: Result) -> str:
        every = (*self.findings, *self.not_run, *self.passed)
        has_several = len({each.cluster for each in every} - {""}) > 1
        return result.check + f" ({result.cluster})" * bool(has_several and result.cluster)
