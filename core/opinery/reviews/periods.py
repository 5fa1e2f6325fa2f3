"""Months in UTC, which totals are kept by, and the spans and periods that are made of them."""

import calendar
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from math import inf
from typing import Literal, TypeAlias, get_args

from opinery.base.errors import OpineryError

Per: TypeAlias = Literal["month", "quarter", "year"]
PERS: tuple[Per, ...] = get_args(Per)

_WRITTEN = re.compile(r"(\d{4})(?:-?q([1-4])|-(\d\d?)(?:-(\d\d?))?)?", re.ASCII | re.IGNORECASE)


def month_of(day: date) -> int:
    return 12 * day.year + day.month - 1


def period_name(month: int, per: Per) -> str:
    """Names sort in the order of time."""
    year, index = divmod(month, 12)
    return f"{year:04}" + {"month": f"-{index + 1:02}", "quarter": f"-Q{index // 3 + 1}", "year": ""}[per]


@dataclass(frozen=True)
class Months:
    """Both ends are included. Once there is an end, reviews with no time are outside."""

    since: int | None = None
    until: int | None = None

    @classmethod
    def written(cls, since: str | None, until: str | None) -> "Months":
        return cls(first_month(since) if since else None, last_month(until) if until else None)

    @property
    def is_bounded(self) -> bool:
        return self.since is not None or self.until is not None

    def milliseconds(self) -> tuple[float, float]:
        """Its first and last, in Unix time."""
        start = -inf if self.since is None else _milliseconds(self.since, days=0)
        end = inf if self.until is None else _milliseconds(self.until, days=_length(self.until)) - 1
        return start, end

    def __contains__(self, month: int | None) -> bool:
        if month is None:
            return not self.is_bounded
        return (self.since or month) <= month <= (self.until or month)


ALL_TIME = Months()


def first_month(written: str) -> int:
    first, _ = _days(written)
    if first.day != 1:
        raise _inside_a_month(first, "from its start")
    return month_of(first)


def last_month(written: str) -> int:
    _, last = _days(written)
    if last != _month_end(last.year, last.month):
        raise _inside_a_month(last, "to its end")
    return month_of(last)


def _days(written: str) -> tuple[date, date]:
    """The first and last day of a year, quarter, month or date."""
    if match := _WRITTEN.fullmatch(written.strip()):
        year, quarter, month, day = match.groups()
        with suppress(ValueError):
            if day:
                return (date(int(year), int(month), int(day)),) * 2
            first, last = (3 * int(quarter) - 2, 3 * int(quarter)) if quarter else (int(month or 1), int(month or 12))
            return date(int(year), first, 1), _month_end(int(year), last)
    raise OpineryError(f"{written!r} is not a year, quarter or month: write 2025, 2025-Q1 or 2025-03")


def _month_end(year: int, month: int) -> date:
    return date(year, month, calendar.monthrange(year, month)[1])


def _length(month: int) -> int:
    return _month_end(month // 12, month % 12 + 1).day


def _milliseconds(month: int, days: int) -> int:
    return 1000 * calendar.timegm((month // 12, month % 12 + 1, 1 + days, 0, 0, 0))


def _inside_a_month(day: date, reach: str) -> OpineryError:
    month = period_name(month_of(day), "month")
    return OpineryError(f"reviews are summed by month, and {day} is inside one: write {month} to count it {reach}")
