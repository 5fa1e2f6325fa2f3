"""Reads a review's rating, however it is written."""

import re
from decimal import Decimal

MOST_STARS = 10  # some shops rate out of ten
_NUMBER = r"([0-9]{1,3}(?:[.,][0-9]{1,20})?)"
_WRITTEN = re.compile(rf"(?:rated )?{_NUMBER}(?: ?stars?)?(?: ?(?:/|out of|of) ?{_NUMBER})?(?: ?stars?)?")


def stars_in(value: object) -> float | None:
    """None for anything unusable, and for 0, which exports write for a review with no rating.

    >>> [stars_in(each) for each in (4, "4,5", "4.0 out of 5 stars", "8/10", "good", 0)]
    [4.0, 4.5, 4.0, 4.0, None, None]
    """
    if isinstance(value, Decimal):
        value = str(value)
    if isinstance(value, str) and (written := _WRITTEN.fullmatch(value.strip().lower())):
        value, best = (float(number.replace(",", ".")) for number in written.groups("5"))
        if written[2]:
            value = 5 * value / best if 0 < value <= best else None
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 < value <= MOST_STARS:
        return round(float(value), 2) or None
    return None
