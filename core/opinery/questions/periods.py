"""Asks for a term's praise and complaints in each period."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from opinery.base.errors import require_one_of
from opinery.base.events import fold
from opinery.base.rows import PeriodRow
from opinery.questions.arguments import plain_names, require_in_order
from opinery.questions.source import TotalsSource
from opinery.questions.terms import NO_REVIEWS, find_terms
from opinery.reviews.estimates import ReviewCounts
from opinery.reviews.periods import ALL_TIME, PERS, Months, Per, period_name
from opinery.reviews.products import ProductTotals, by_period, remarks_by_month
from opinery.reviews.terms import RemarkCounts, TermKind
from opinery.reviews.totals import RESOURCES, REVIEWS_BY_MONTH, REVIEWS_BY_PRODUCT


class PeriodReport(NamedTuple):
    rows: list[PeriodRow]  # latest first
    notes: list[str]


@dataclass
class Periods:
    """For one term, it takes time that depends only on how many months the domain has."""

    domain: str
    name: str  # as the user writes it. Names with commas between them count as one term.
    product: str | None = None  # with None, the whole domain
    months: Months = ALL_TIME
    per: Per = "month"
    kind: TermKind = RESOURCES

    def __post_init__(self) -> None:
        self.names = plain_names(self.name.split(","))
        require_one_of("per", self.per, PERS)
        require_in_order(self.months)
        self.domain = fold(self.domain)

    async def answer(self, source: TotalsSource) -> PeriodReport:
        domain, product = self.domain, self.product
        await source.require_domain(domain)
        found, notes = await find_terms(source, self.kind, [domain], self.names)
        if not found:
            return PeriodReport([], notes)
        if not (reviews := await self._reviews_by_month(source)):
            return PeriodReport([], [NO_REVIEWS if product is None else f"{domain}: no review names {product!r}."])
        months = [month for month in reviews if month in self.months]
        remarks = await self._remarks_by_month(source, found[domain], months)
        counts = {month: ReviewCounts(reviews[month], *remarks.get(month, RemarkCounts())) for month in months}
        return PeriodReport(
            [PeriodRow(period, *each) for period, each in reversed(by_period(counts, self.per))],
            [*notes, *(f"{domain}: {note}" for note in left_out_by_time(Counter(reviews), self.months))],
        )

    async def _remarks_by_month(
        self, source: TotalsSource, terms: Sequence[str], months: Sequence[int | None]
    ) -> Mapping[int | None, RemarkCounts]:
        if len(terms) > 1:
            groups = {term: await source.read(self.kind.groups, (term, self.domain)) for term in terms}
            return await source.compute(lambda: remarks_by_month(ProductTotals({}, groups), self.product))
        keys = [(terms[0], self.product, month) for month in months]
        remarks = await source.read(self.kind.months, (self.domain,), keys)
        return {month: counts for (_, _, month), counts in remarks.items()}

    async def _reviews_by_month(self, source: TotalsSource) -> Mapping[int | None, int]:
        reviews = await source.read(REVIEWS_BY_MONTH, (self.domain,))
        if self.product is None:
            return reviews
        own = await source.read(REVIEWS_BY_PRODUCT, (self.domain,), [(self.product, month) for month in reviews])
        return {month: count for (_, month), count in own.items()}


def left_out_by_time(reviews: Counter[int | None], months: Months) -> Iterator[str]:
    yield without_time(reviews[None], reviews.total())
    timed = [month for month in reviews if month is not None]
    if timed and not any(month in months for month in timed):
        first, last = (period_name(month, "month") for month in (min(timed), max(timed)))
        yield f"no review is from that time: they run from {first} to {last}."


def without_time(untimed: int, reviews: int) -> str:
    return f"{untimed:,} of {reviews:,} reviews had no time{', and so did not count' if untimed else ''}."
