"""Ranks a domain's products by how reviews speak of their use of a resource."""

from collections import defaultdict
from collections.abc import Sequence

from opinery.resources.periods import ALL_TIME, Months, Per, period_name
from opinery.resources.totals import DomainTotals, Shelf, Verdict
from opinery.rows import ProductRow, TrendRow
from opinery.sums import Sums

# A product starts with as many average reviews as it takes to hear of the resource this often. So the rarer
# the subject, the more reviews it takes to stand out, and one remark can't make a product the worst.
_PRIOR_REMARKS = 3
_FEWEST_PRIOR_REVIEWS = 10


def rank_products(
    domain: str, terms: Sequence[str], totals: DomainTotals, *, worst: bool, months: Months = ALL_TIME
) -> list[ProductRow]:
    return _Tally(terms, totals, months).ranking(domain, worst)


def product_trends(
    domain: str, terms: Sequence[str], totals: DomainTotals, per: Per, *, worst: bool, months: Months = ALL_TIME
) -> list[list[TrendRow]]:
    """For each product, in the order of the whole span's ranking, the periods in which it has reviews.

    Every period is pulled toward the whole span's share, so only a product's own reviews move its score.
    """
    tally = _Tally(terms, totals, months, timed_only=True)
    periods: defaultdict[str | None, Sums[str]] = defaultdict(Sums)
    for (product, month), counts in tally.shelves.items():
        assert month is not None
        periods[product].add(period_name(month, per), counts)
    return [
        [
            TrendRow(domain, row.term, row.product, period, tally.score(*counts), *counts)
            for period, counts in sorted(periods[row.product].items())
        ]
        for row in tally.ranking(domain, worst)
    ]


class _Tally:
    """Reviews, praise and complaints on any of some terms, by product and month."""

    def __init__(self, terms: Sequence[str], totals: DomainTotals, months: Months, *, timed_only: bool = False) -> None:
        self._term = ", ".join(terms)
        counts: Sums[Shelf] = Sums({shelf: (reviews, 0, 0) for shelf, reviews in totals.reviews.items() if reviews})
        for (product, month, _), remarks in _verdicts_on_any(terms, totals).items():
            counts.add((product, month), (0, *remarks))
        self.shelves = {
            (product, month): vector
            for (product, month), vector in counts.items()
            if month in months and not (timed_only and month is None)
        }
        reviews, praise, complaints = map(sum, zip((0, 0, 0), *self.shelves.values(), strict=True))
        self._share = (praise - complaints) / max(reviews, 1)
        self._prior = max(_FEWEST_PRIOR_REVIEWS, _PRIOR_REMARKS * reviews / max(praise + complaints, 1))

    def score(self, reviews: int, praise: int, complaints: int) -> float:
        return round((praise - complaints + self._prior * self._share) / (reviews + self._prior), 6)

    def ranking(self, domain: str, worst: bool) -> list[ProductRow]:
        products: Sums[str] = Sums()
        for (product, _), counts in self.shelves.items():
            if product is not None:
                products.add(product, counts)
        rows = [ProductRow(domain, self._term, name, self.score(*counts), *counts) for name, counts in products.items()]
        return sorted(rows, key=lambda row: (row.score if worst else -row.score, row.product))


def _verdicts_on_any(terms: Sequence[str], totals: DomainTotals) -> dict[Verdict, Sequence[int]]:
    merged: dict[Verdict, Sequence[int]] = {}
    for term in terms:
        for verdict, vector in totals.verdicts.get(term, Sums()).items():
            merged[verdict] = tuple(map(max, vector, merged.get(verdict, vector)))
    return merged
