"""Checks that several questions share."""

from collections.abc import Iterable

from opinery.base.errors import OpineryError
from opinery.reviews.lookup import plain_term
from opinery.reviews.periods import Months


def require_count(name: str, count: int | None) -> None:
    if count is not None and count < 1:
        raise OpineryError(f"{name} must be 1 or more")


def require_in_order(months: Months) -> None:
    if months.since and months.until and months.since > months.until:
        raise OpineryError("since is later than until")


def plain_names(typed: Iterable[str]) -> list[str]:
    if not (names := list(filter(None, map(plain_term, typed)))):
        raise OpineryError("name a resource, such as 'ink', or an aspect, such as 'price'")
    return names
