"""Ranks a domain's products by how reviews speak of some resources or aspects."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from opinery.base.rows import ProductRow, TrendRow
from opinery.reviews.estimates import Baseline, ReviewCounts, plain_rate
from opinery.reviews.periods import ALL_TIME, Months, Per, period_name
from opinery.reviews.terms import RemarkCounts, ReviewGroup
from opinery.reviews.totals import ProductMonth
from opinery.reviews.typical import Histograms, Measure, Standing, Stated, pooled, standings, typical
from opinery.totals.sums import Sums

_PRIOR_TONE_REMARKS = 10


class ProductTotals(NamedTuple):
    """As much of a domain's totals as it takes to rank its products by some terms."""

    reviews: Mapping[ProductMonth, int]
    remarks: Mapping[str, Mapping[ReviewGroup, RemarkCounts]]  # by term
    tones: Mapping[ProductMonth, RemarkCounts] | None = None  # for aspects: the remarks on all of them
    figures: Mapping[str, Mapping[Stated, int]] = {}  # by term

    def reviews_by_month(self) -> Counter[int | None]:
        months: Counter[int | None] = Counter()
        for (_, month), count in self.reviews.items():
            months[month] += count
        return months


class ProductRanking:
    """Products in order of their praise and complaints on any of some terms.

    Making it takes time for every product, and reading it only for the rows that are read.
    """

    def __init__(
        self,
        domain: str,
        totals: ProductTotals,
        months: Months = ALL_TIME,
        *,
        timed_only: bool = False,
    ) -> None:
        self._domain, self._term = domain, ", ".join(totals.remarks)
        self._months = _by_product_and_month(totals, months, timed_only)
        self._counts = {product: _total(counts.values()) for product, counts in self._months.items()}
        self._figures = _figures_by_product_and_month(totals, self._months)
        everyone = _total(self._counts.values())
        self.average = plain_rate(everyone).score
        baseline = Baseline(everyone, with_tones=totals.tones is not None)
        tones = _relative_tones(totals.tones or {}, self._months)
        places = standings({product: pooled(months.values()) for product, months in self._figures.items()})
        by_name = sorted(product for product in self._counts if product is not None)
        self._judged = {
            product: baseline.judge(self._counts[product], tones.get(product, 0), places.get(product, Standing()))
            for product in by_name
        }
        scores = {product: estimate.score for product, (estimate, _) in self._judged.items()}
        self._worst_first = sorted(by_name, key=lambda product: (not self._counts[product].complaints, scores[product]))
        self._best_first = sorted(by_name, key=scores.__getitem__, reverse=True)

    def rows(self, *, worst: bool) -> Iterator[ProductRow]:
        """With `worst`, those that nobody blamed come last. Ties are by name."""
        for product in self._worst_first if worst else self._best_first:
            (score, low, high), verdict = self._judged[product]
            counts, stated = self._counts[product], typical(pooled(self._figures.get(product, {}).values()))
            yield ProductRow(self._domain, self._term, product, score, *counts, low, high, verdict, *stated)

    def trend(self, product: str, per: Per) -> list[TrendRow]:
        """The periods in which it has reviews. Each row is made of its own reviews alone."""
        figures = defaultdict(list)
        for month, histograms in self._figures.get(product, {}).items():
            if month is not None:
                figures[period_name(month, per)].append(histograms)
        rows = []
        for period, counts in by_period(self._months[product], per):
            (score, low, high), stated = plain_rate(counts), typical(pooled(figures[period]))
            rows.append(TrendRow(self._domain, self._term, product, period, score, *counts, low, high, *stated))
        return rows


def remarks_by_month(totals: ProductTotals, product: str | None) -> dict[int | None, RemarkCounts]:
    """On any of the terms, with each review counted once. With no product, the whole domain's."""
    months: Sums[int | None] = Sums()
    for (its_product, month, _), remarks in _remarks_on_any(totals).items():
        if product in (None, its_product):
            months.add(month, remarks)
    return {month: RemarkCounts(*counts) for month, counts in months.items()}


def by_period(months: Mapping[int | None, Sequence[int]], per: Per) -> list[tuple[str, ReviewCounts]]:
    """Oldest first. What has no month is in no period."""
    periods: Sums[str] = Sums()
    for month, counts in months.items():
        if month is not None:
            periods.add(period_name(month, per), counts)
    return [(period, ReviewCounts(*counts)) for period, counts in sorted(periods.items())]


def _by_product_and_month(
    totals: ProductTotals, months: Months, timed_only: bool
) -> dict[str | None, Sums[int | None]]:
    """The sums have the columns of `ReviewCounts`."""
    wanted = {month for _, month in totals.reviews if month in months and not (timed_only and month is None)}
    products: defaultdict[str | None, Sums[int | None]] = defaultdict(Sums)
    for (product, month), reviews in totals.reviews.items():
        if reviews and month in wanted:
            products[product][month] = ReviewCounts(reviews)
    for (product, month, _), remarks in _remarks_on_any(totals).items():
        if month in wanted:
            products[product].add(month, ReviewCounts(0, remarks.praise, remarks.complaints))
    return products


def _figures_by_product_and_month(
    totals: ProductTotals, counted: Mapping[str | None, Sums[int | None]]
) -> Mapping[str | None, Mapping[int | None, Histograms]]:
    products: defaultdict[str | None, dict[int | None, dict[Measure, Counter[int]]]] = defaultdict(dict)
    for term, figures in totals.figures.items():
        for (product, month, unit, value), reviews in figures.items():
            if reviews and month in counted.get(product, ()):
                products[product].setdefault(month, {}).setdefault((term, unit), Counter())[value] = reviews
    return products


def _relative_tones(
    tones: Mapping[ProductMonth, RemarkCounts], counted: Mapping[str | None, Sums[int | None]]
) -> dict[str | None, float]:
    """Each product's praise less complaints for each remark, less the domain's. Few remarks give nearly zero."""
    products: Sums[str | None] = Sums()
    for (product, month), (praise, complaints) in tones.items():
        if month in counted.get(product, ()):
            products.add(product, (praise - complaints, praise + complaints))
    usual = sum(net for net, _ in products.values()) / max(sum(remarks for _, remarks in products.values()), 1)
    return {
        product: (net - usual * remarks) / (remarks + _PRIOR_TONE_REMARKS)
        for product, (net, remarks) in products.items()
    }


def _total(counts: Iterable[Sequence[int]]) -> ReviewCounts:
    return ReviewCounts(*map(sum, zip(*counts, strict=True)))


def _remarks_on_any(totals: ProductTotals) -> dict[ReviewGroup, RemarkCounts]:
    merged: dict[ReviewGroup, RemarkCounts] = {}
    for groups in totals.remarks.values():
        for group, counts in groups.items():
            merged[group] = RemarkCounts(*map(max, counts, merged.get(group, counts)))
    return merged
