"""Dates as people spell them. Whether the day or the month comes first is settled once for a column."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache

from opinery.base.errors import BadEvent
from opinery_streams.files.layout import DateOrder

_UNIX_TIME = re.compile(r"-?[0-9]{9,19}(\.[0-9]+)?|(19|20)[0-9]{6}\.0")
_DAY_AND_MONTH = re.compile(
    r"(?<![\w:./+-])([0-9]{1,2})(?:[./-] ?| )([0-9]{1,2})(?:[./,-] ?| )([0-9]{4}|[0-9]{2})(?![0-9:])"
)
# A shop's words before the date, JavaScript's after it, and the GMT of GMT+2, which dateutil would take for -2.
_NOISE = re.compile(r"^Reviewed .* on |\([^()]*\)$|(GMT|UTC)(?=[+-][0-9])")
_ZONE_HOURS = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}
_DAY_COUNT = re.compile(r"[3-5][0-9]{4}([.,][0-9]+)?")  # a spreadsheet's date with no format, from 1982 to 2064
_DAY_ZERO = datetime(1899, 12, 30)
_LONGEST_DATE = 100


class Dates:
    def __init__(self, order: DateOrder | None) -> None:
        self.order = order

    def is_in_doubt(self, written: str) -> bool:
        """Learns the order from the first date that shows it."""
        if self.order or not (match := _DAY_AND_MONTH.search(written[:_LONGEST_DATE])):
            return False
        first, second = int(match[1]), int(match[2])
        if first <= 12 and second <= 12:
            return first != second and min(first, second) > 0
        order: DateOrder = "day-first" if first > 12 else "month-first"
        if _parse(written, order):
            self.order = order
        return False

    def standard(self, written: str) -> str:
        """In a form that an event's `time` takes."""
        if is_standard(written):
            return written
        if time := _parse(written, self.order):
            return time
        if self.order and _parse(written, "month-first" if self.order == "day-first" else "day-first"):
            raise BadEvent(f"the date {written} is not {self.order}, as the column's dates are taken to be")
        raise BadEvent(f"{written[:_LONGEST_DATE]!r} is no whole date: mend it, or leave times out with --column time=")


def is_standard(written: str) -> bool:
    with suppress(ValueError):
        return bool(_UNIX_TIME.fullmatch(written) or datetime.fromisoformat(written))
    return False


@lru_cache(4096)
def _parse(written: str, order: DateOrder | None) -> str | None:
    from dateutil.parser import parse

    if _DAY_COUNT.fullmatch(written):
        return (_DAY_ZERO + timedelta(seconds=round(float(written.replace(",", ".")) * 86400))).isoformat()
    if len(written) > _LONGEST_DATE or written.replace(".", "", 1).isdigit():
        return None
    if match := _DAY_AND_MONTH.search(written):  # dateutil would swap the two by itself, row by row
        month, day = (match[2], match[1]) if order == "day-first" else (match[1], match[2])
        if int(month) > 12 or int(day) > 31:
            return None
        written = f"{written[: match.start()]}{month}/{day}/{match[3]}{written[match.end() :]}"
    try:
        time = parse(_NOISE.sub("", written), default=datetime(4, 1, 1), tzinfos=_offset)
    except (ValueError, ArithmeticError, KeyError):
        return None
    return time.isoformat() if time.year > 1000 else None  # else it named no year


def _offset(zone: str | None, seconds: int | None) -> int | None:
    return _ZONE_HOURS[zone] * 3600 if zone and seconds is None else seconds
