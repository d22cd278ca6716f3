"""A measured figure, as a row of the table in docs/speed.md."""

from dataclasses import dataclass

HEADER = "| Figure | Measured | Target | Holds |\n|---|---|---|---|"


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = ""
    at_most: float | None = None

    @property
    def is_missed(self) -> bool:
        return self.at_most is not None and self.value > self.at_most

    def __str__(self) -> str:
        measured = f"{round(self.value, 2):g} {self.unit}".strip()
        if self.at_most is None:
            return f"| {self.name} | {measured} | | |"
        target = f"at most {self.at_most:g} {self.unit}".strip()
        return f"| {self.name} | {measured} | {target} | {'NO' if self.is_missed else 'yes'} |"
