"""Ranks a domain's products by how reviews speak of their use of a resource."""

from collections import Counter
from collections.abc import Sequence

from opinery.resources.totals import DomainTotals, Verdict
from opinery.rows import ProductRow
from opinery.sums import Sums

# A product starts with as many average reviews as it takes to hear of the resource this often. So the rarer
# the subject, the more reviews it takes to stand out, and one remark can't make a product the worst.
_PRIOR_REMARKS = 3
_FEWEST_PRIOR_REVIEWS = 10


def rank_products(domain: str, terms: Sequence[str], totals: DomainTotals, *, worst: bool) -> list[ProductRow]:
    reviews: Counter[str | None] = Counter()
    for (product, _), count in totals.reviews.items():
        reviews[product] += count
    remarks: Sums[str | None] = Sums()
    for (product, _, _), vector in _verdicts_on_any(terms, totals).items():
        remarks.add(product, vector)
    if not remarks:
        return []

    all_praise, all_complaints = map(sum, zip(*remarks.values(), strict=True))
    share = (all_praise - all_complaints) / reviews.total()
    prior = max(_FEWEST_PRIOR_REVIEWS, _PRIOR_REMARKS * reviews.total() / (all_praise + all_complaints))
    rows = []
    for product, count in reviews.items():
        if product is not None:
            praise, complaints = remarks.get(product, (0, 0))
            score = round((praise - complaints + prior * share) / (count + prior), 6)
            rows.append(ProductRow(domain, ", ".join(terms), product, score, count, praise, complaints))
    return sorted(rows, key=lambda row: (row.score if worst else -row.score, row.product))


def _verdicts_on_any(terms: Sequence[str], totals: DomainTotals) -> dict[Verdict, Sequence[int]]:
    merged: dict[Verdict, Sequence[int]] = {}
    for term in terms:
        for verdict, vector in totals.verdicts.get(term, Sums()).items():
            merged[verdict] = tuple(map(max, vector, merged.get(verdict, vector)))
    return merged
