"""What a review adds to its domain, and the resource rows that follow from the totals."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from operator import itemgetter
from typing import TypeAlias

import msgspec

from opinery.events import Review
from opinery.resources.periods import month_of
from opinery.resources.rules import Findings
from opinery.rows import ResourceRow
from opinery.sums import Sums

_SCORE_STEPS = 1e9  # beyond nine digits, scores depend on where the solver started
Shelf: TypeAlias = tuple[str | None, int | None]  # a product and a month
Verdict: TypeAlias = tuple[str | None, int | None, bytes]  # a shelf, and all that a review praised and blamed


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
