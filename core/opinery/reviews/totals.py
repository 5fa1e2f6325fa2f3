"""What a review adds to its domain, and the resource rows that follow from the totals."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from operator import itemgetter
from typing import TypeAlias

import msgspec

from opinery.base.events import Review
from opinery.base.rows import ResourceRow
from opinery.reviews.periods import month_of
from opinery.reviews.rules import Findings, Polarity
from opinery.totals.sums import Sums

_SCORE_STEPS = 1e9  # beyond nine digits, scores depend on where the solver started
Shelf: TypeAlias = tuple[str | None, int | None]  # a product and a month
Verdict: TypeAlias = tuple[str | None, int | None, bytes]  # a shelf, and all that a review praised and blamed
TermMonth: TypeAlias = tuple[str, str | None, int | None]  # a term, a product or None for the whole domain, a month


class ReviewContribution(msgspec.Struct, array_like=True, gc=False):
    domain: str
    product: str | None
    month: int | None  # as `month_of` numbers it
    links: Sequence[str]
    praised: Sequence[str]
    blamed: Sequence[str]
    time: int | None = None  # Unix milliseconds, if it praises or blames

    @classmethod
    def of(cls, review: Review, findings: Findings) -> "ReviewContribution":
        month = month_of(review.time) if review.time else None
        if not findings.usages:
            return cls(review.domain, review.product, month, findings.links, (), ())
        praised, blamed = (
            sorted({usage.resource for usage in findings.usages if usage.polarity == polarity})
            for polarity in ("praise", "complaint")
        )
        time = int(review.time.timestamp() * 1000) if review.time else None
        return cls(review.domain, review.product, month, findings.links, praised, blamed, time)

    def remarks(self) -> Iterator[tuple[str, Polarity]]:
        for term in self.praised:
            yield term, "praise"
        for term in self.blamed:
            yield term, "complaint"


class DomainTotals:
    def __init__(self) -> None:
        self.links: Counter[str] = Counter()
        self.reviews: Counter[Shelf] = Counter()
        # Reviews with the same verdict are counted together under each of its terms. That is what lets a
        # query on several terms count a review once.
        self.verdicts: defaultdict[str, Sums[Verdict]] = defaultdict(Sums)  # to praise and complaints

    def include(self, review: ReviewContribution, sign: int = 1) -> None:
        (self.links.update if sign > 0 else self.links.subtract)(review.links)
        self.reviews[review.product, review.month] += sign
        if review.praised or review.blamed:
            name = blake2b(msgspec.msgpack.encode((review.praised, review.blamed)), digest_size=8).digest()
            for terms, vector in (review.praised, (1, 0)), (review.blamed, (0, 1)):
                for term in terms:
                    self.verdicts[term].add((review.product, review.month, name), vector, sign)

    def mentions(self) -> dict[str, int]:
        mentions: defaultdict[str, int] = defaultdict(int)
        for link, count in self.links.items():
            mentions[link.partition("\t")[2]] += count
        return dict(mentions)

    def terms(self) -> dict[str, tuple[int, int, int]]:
        """Each term's mentions, praise and complaints."""
        mentions = self.mentions()
        terms = {term: (count, 0, 0) for term, count in mentions.items()}
        for term, verdicts in self.verdicts.items():
            praise, complaints = map(sum, zip(*verdicts.values(), strict=True))
            terms[term] = mentions.get(term, 0), praise, complaints
        return terms

    def months(self) -> Counter[int | None]:
        """Each month's reviews."""
        months: Counter[int | None] = Counter()
        for (_, month), count in self.reviews.items():
            months[month] += count
        return months

    def term_months(self) -> Sums[TermMonth]:
        """Praise and complaints. A review with no product counts only for the whole domain."""
        sums: Sums[TermMonth] = Sums()
        for term, verdicts in self.verdicts.items():
            for (product, month, _), vector in verdicts.items():
                for whose in {product, None}:
                    sums.add((term, whose, month), vector)
        return sums

    def month_counts(self, term: str, product: str | None) -> dict[int | None, Sequence[int]]:
        """Reviews, praise and complaints in each month that has reviews: a product's, or with None the domain's."""
        remarks = self.term_months()
        own = {month: count for (name, month), count in self.reviews.items() if name == product}
        reviews = self.months() if product is None else own
        return {month: (count, *remarks.get((term, product, month), (0, 0))) for month, count in reviews.items()}


def rank_terms(scores: Mapping[str, float]) -> list[tuple[str, float]]:
    """Best first, with ties by name."""
    by_name = [(term, round(scores[term] * _SCORE_STEPS) / _SCORE_STEPS) for term in sorted(scores)]
    return sorted(by_name, key=itemgetter(1), reverse=True)


def resource_rows(
    domain: str, ranked: Iterable[tuple[str, float]], terms: Mapping[str, Sequence[int]]
) -> list[ResourceRow]:
    return [
        ResourceRow(domain, term, rank, score, *terms.get(term, (0, 0, 0)))
        for rank, (term, score) in enumerate(ranked, 1)
    ]


def from_the_bottom(rows: Iterable[ResourceRow]) -> list[ResourceRow]:
    return sorted(rows, key=lambda row: (row.score, row.term))
