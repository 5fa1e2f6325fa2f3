"""Asks for a domain's products, or their trends, in order of praise for some terms. It says what is left out."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from opinery.base.errors import require_one_of
from opinery.base.events import fold
from opinery.base.rows import ProductRow, TrendRow
from opinery.questions.arguments import plain_names, require_count, require_in_order
from opinery.questions.periods import left_out_by_time
from opinery.questions.source import TotalsSource
from opinery.questions.terms import chosen_domains, find_terms
from opinery.reviews.periods import ALL_TIME, PERS, Months, Per
from opinery.reviews.products import ProductRanking, ProductTotals
from opinery.reviews.terms import TermKind
from opinery.reviews.totals import ASPECTS, RESOURCES, REVIEWS_BY_PRODUCT, TONES
from opinery.reviews.typical import FIGURES


class ProductReport(NamedTuple):
    rows: list[ProductRow | TrendRow]
    notes: list[str]  # if there are no rows, they say why


class _RankedDomain(NamedTuple):
    """The slow part of an answer. It depends on a question's terms and months, and on whether it has a `per`."""

    ranking: ProductRanking | None
    notes: list[str]


@dataclass
class TopProducts:
    domain: str  # with "", each
    names: Sequence[str]  # of terms that count as one, as the user writes them
    worst: bool = False
    limit: int | None = None  # of products in a domain, so no trend is cut short
    months: Months = ALL_TIME
    per: Per | None = None  # asks for trends
    max_rows: int | None = None  # in all, even if that cuts a trend short
    kind: TermKind = RESOURCES

    def __post_init__(self) -> None:
        require_count("n", self.limit)
        require_count("max_rows", self.max_rows)
        require_in_order(self.months)
        self.domain, self.names = fold(self.domain), plain_names(self.names)
        if self.per is not None:
            require_one_of("per", self.per, PERS)

    async def answer(self, source: TotalsSource) -> ProductReport:
        """A score depends on all of a domain's products, so it reads them all, unless the source kept their ranking."""
        found, notes = await find_terms(source, self.kind, await chosen_domains(source, self.domain), self.names)
        ranked = []
        for domain, terms in found.items():
            key = self.kind, tuple(terms), self.months, self.per is None
            ranked.append(await source.summary(domain, key, partial(self._read_and_rank, source, domain, terms)))
        return await source.compute(partial(self._report, ranked, notes))

    async def _read_and_rank(self, source: TotalsSource, domain: str, terms: list[str]) -> tuple[_RankedDomain, int]:
        totals = await read_product_totals(source, self.kind, domain, terms)
        size = len(totals.reviews) + sum(map(len, totals.figures.values()))
        return await source.compute(partial(self._rank, domain, totals)), size

    def _rank(self, domain: str, totals: ProductTotals) -> _RankedDomain:
        if not any(totals.remarks.values()) and not any(totals.figures.values()):
            terms = " or ".join(totals.remarks)
            return _RankedDomain(None, [f"{domain}: no review praises or blames a product for {terms}."])
        ranking = ProductRanking(domain, totals, self.months, timed_only=self.per is not None)
        notes = list(self._left_out(totals))
        if self.per is None and next(ranking.rows(worst=False), None):
            notes.append(f"the average net praise is {ranking.average:+.1%}.")
        return _RankedDomain(ranking, [f"{domain}: {note}" for note in notes])

    def _report(self, domains: Sequence[_RankedDomain], notes: Sequence[str]) -> ProductReport:
        rows = chain.from_iterable(self._rows(ranking) for ranking, _ in domains if ranking)
        return ProductReport(
            list(islice(rows, self.max_rows)), [*notes, *(note for domain in domains for note in domain.notes)]
        )

    def _rows(self, ranking: ProductRanking) -> Iterable[ProductRow | TrendRow]:
        rows = islice(ranking.rows(worst=self.worst), self.limit and min(self.limit, sys.maxsize))
        if (per := self.per) is None:
            return rows
        return chain.from_iterable(ranking.trend(row.product, per) for row in rows)

    def _left_out(self, totals: ProductTotals) -> Iterator[str]:
        by_month = totals.reviews_by_month()
        if self.per or self.months.is_bounded:
            yield from left_out_by_time(by_month, self.months)
            by_month = Counter({month: count for month, count in by_month.items() if month and month in self.months})
        if reviews := by_month.total():
            unnamed = sum(totals.reviews.get((None, month), 0) for month in by_month)
            ending = ", so there is none to rank: give them a `product` field." if unnamed == reviews else "."
            yield f"{unnamed:,} of {reviews:,} reviews named no product{ending}"


async def read_product_totals(source: TotalsSource, kind: TermKind, domain: str, terms: Sequence[str]) -> ProductTotals:
    remarks = {term: await source.read(kind.groups, (term, domain)) for term in terms}
    tones = await source.read(TONES, (domain,)) if kind is ASPECTS else None
    figures = {term: await source.read(FIGURES, (term, domain)) for term in terms}
    return ProductTotals(await source.read(REVIEWS_BY_PRODUCT, (domain,)), remarks, tones, figures)
