"""When a pool's disruption budgets are on. Schedules are read as robfig/cron 3.0.1 reads them."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from functools import lru_cache, reduce
from operator import or_
from typing import Any

from energon.config.framework.problems import Problems, advise, warn
from energon.config.framework.types import seconds_in

_SHORTHANDS = {
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
    "@monthly": "0 0 1 * *",
    "@weekly": "0 0 * * 0",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@hourly": "0 * * * *",
}
_FIELDS = (
    ("minute", 0, 59, ""),
    ("hour", 0, 23, ""),
    ("day of the month", 1, 31, ""),
    ("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    ("day of the week", 0, 6, "sun mon tue wed thu fri sat"),
)
_STAR = -1
# Schedules are compared over five years, as integers with one bit for each minute. The first year
# is left out of the result, and only starts the windows that are still open when the second begins.
_FIRST_DAY, _DAYS, _LEAD = date(2028, 1, 1), 5 * 366, 366 * 1440


def _field(text: str, title: str, least: int, most: int, names: str) -> set[int]:
    for number, name in enumerate(names.split(), least):
        text = re.sub(rf"(?<![^,-]){name}\b", str(number), text, flags=re.I)
    chosen: set[int] = set()
    for part in filter(None, text.split(",")):
        form = r"(?:[*?](-[^/]*)?|\+?(\d{1,9})(?:-\+?(\d{1,9}))?)(?:/\+?(\d{1,18}))?"
        found = re.fullmatch(form, part, re.ASCII)
        _, low, high, by = found.groups() if found else (None, None, None, "0")
        start, step = int(low or least), int(by or 1)
        end = int(high or (start if low and not by else most))
        if not (step and least <= start <= end <= most):
            sunday = ". Sunday is 0, so write a weekend as sat,sun" * (most == 6)
            raise ValueError(
                f"must give the {title} as *, or as values, rising ranges and steps from {least} "
                f"to {most}, or Karpenter stops all voluntary disruption in the pool{sunday}"
            )
        chosen |= {*range(start, end + 1, step), *[_STAR] * (not low and step == 1)}
    return chosen


def _fields(schedule: str) -> list[set[int]]:
    texts = _SHORTHANDS.get(schedule, schedule).split()
    return [_field(text, *field) for text, field in zip(texts, _FIELDS, strict=True)]


def parsable(schedule: str) -> str:
    _fields(schedule)
    return schedule


def _widened(times: int, length: int) -> int:
    """Each of the times, and the minutes that follow it up to that length."""
    done, length = 1, min(length, _DAYS * 1440)
    while done < length:
        step = min(done, length - done)
        times, done = times | times << step, done + step
    return times if length else 0


@lru_cache(maxsize=64)
def _starts(schedule: str) -> int:
    minutes, hours, days, months, weekdays = _fields(schedule)
    in_a_day = sum(1 << 60 * h + m for h in hours - {_STAR} for m in minutes - {_STAR})
    combine = all if _STAR in days | weekdays else any
    dates = (_FIRST_DAY + timedelta(number) for number in range(_DAYS))
    is_due = (
        d.month in months and combine([d.day in days, d.isoweekday() % 7 in weekdays])
        for d in dates
    )
    return int.from_bytes(
        b"".join((in_a_day * d).to_bytes(180, "little") for d in is_due), "little"
    )


def budget_problems(disruption: Any, reasons: Sequence[str]) -> Problems:
    """`reasons` are those for which the pool's nodes may be disrupted at all."""
    always = (1 << _DAYS * 1440 - _LEAD) - 1
    limited, frozen = dict.fromkeys(reasons, 0), [0]
    for number, budget in enumerate(disruption.budgets):
        on, key = always, f"budgets.{number}.schedule"
        if budget.schedule and budget.duration:
            if not (starts := _starts(budget.schedule)):
                yield warn(key, "names no real date, so Karpenter always applies it. Correct it.")
            elif (
                on := _widened(starts, seconds_in(budget.duration) // 60) >> _LEAD & always
            ) == always:
                yield warn(
                    key,
                    "starts again before its duration ends, so it always applies. It limits how "
                    "many nodes are disrupted at once, not in each period. Shorten the duration, "
                    "or remove both keys.",
                )
        limited |= {r: limited[r] | on for r in reasons if r in (budget.reasons or reasons)}
        frozen += [on] * (not budget.reasons and not budget.nodes.strip("0%"))
    if open_ended := [reason for reason in reasons if limited[reason] != always]:
        yield advise(
            "budgets",
            f"has times with no limit for {' or '.join(open_ended)}, when Karpenter may disrupt "
            "every node at once. Your list replaces the default, so add {nodes: 10%} to it.",
        )
    if (freeze := reduce(or_, frozen)) and disruption.expire_after != "Never":
        effect = "Karpenter replaces expired nodes even while a budget allows 0 nodes."
        # A freeze is longer than a node's life if the free minutes, so widened, leave a gap.
        free = always ^ freeze
        first = (free & -free).bit_length()
        covered = _widened(free, seconds_in(disruption.expire_after) // 60 + 1) & always
        if free and covered >> first != always >> first:
            fix = "Make it longer, or set it to Never."
            yield warn("expire_after", f"is shorter than a freeze, and {effect} {fix}")
        elif not free or "expire_after" in disruption.model_fields_set:
            yield advise("expire_after", f"still applies: {effect} To stop that, set it to Never.")
