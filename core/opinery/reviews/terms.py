"""The totals that each kind of term has."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import NamedTuple, TypeAlias

import msgspec

from opinery.base.rows import TermKindName
from opinery.reviews.contribution import ReviewContribution, by_domain
from opinery.reviews.rules import Polarity
from opinery.totals.total import Additions, Total

TermMonth: TypeAlias = tuple[str, str | None, int | None]  # a term, a product or None for the whole domain, a month
# A product, a month, and a digest of all the terms that a review praised and blamed. Reviews that say the same
# are one group under each of their terms, which lets a question on several terms count a review once.
ReviewGroup: TypeAlias = tuple[str | None, int | None, bytes]


class TermCounts(NamedTuple):
    mentions: int = 0
    praise: int = 0
    complaints: int = 0


class RemarkCounts(NamedTuple):
    praise: int = 0
    complaints: int = 0


_ONE_REMARK = {"praise": RemarkCounts(praise=1), "complaint": RemarkCounts(complaints=1)}


class TermKind:
    """Such as resources. It is told how to find its terms in a contribution, and declares their totals."""

    def __init__(
        self,
        name: TermKindName,
        prefix: str,
        mentions: Callable[[Sequence[ReviewContribution]], Mapping[str, int]],
        praised_and_blamed: Callable[[ReviewContribution], tuple[Sequence[str], Sequence[str]]],
    ) -> None:
        self.name = name
        self.prefix = prefix  # of the names of its totals, and of its indexes of sentences
        self._mentions, self._praised_and_blamed = mentions, praised_and_blamed
        self.terms: Total[ReviewContribution, str, TermCounts] = Total(f"{prefix}terms", str, TermCounts, self._by_term)
        self.groups: Total[ReviewContribution, ReviewGroup, RemarkCounts] = Total(
            f"{prefix}verdicts", ReviewGroup, RemarkCounts, self._by_group
        )
        self.months: Total[ReviewContribution, TermMonth, RemarkCounts] = Total(
            f"{prefix}term-months", TermMonth, RemarkCounts, self._by_month
        )
        self.totals = self.terms, self.groups, self.months

    def remarks(self, review: ReviewContribution) -> Iterator[tuple[str, Polarity]]:
        praised, blamed = self._praised_and_blamed(review)
        for term in praised:
            yield term, "praise"
        for term in blamed:
            yield term, "complaint"

    def _by_term(self, reviews: Sequence[ReviewContribution]) -> Additions[str]:
        for domain, its_reviews in by_domain(reviews).items():
            for term, mentions in self._mentions(its_reviews).items():
                yield (domain,), term, TermCounts(mentions)
        for review in reviews:
            for term, polarity in self.remarks(review):
                yield (review.domain,), term, TermCounts(0, *_ONE_REMARK[polarity])

    def _by_group(self, reviews: Sequence[ReviewContribution]) -> Additions[ReviewGroup]:
        for review in reviews:
            if any(said := self._praised_and_blamed(review)):
                digest = blake2b(msgspec.msgpack.encode(said), digest_size=8).digest()
                for term, polarity in self.remarks(review):
                    yield (term, review.domain), (review.product, review.month, digest), _ONE_REMARK[polarity]

    def _by_month(self, reviews: Sequence[ReviewContribution]) -> Additions[TermMonth]:
        for review in reviews:
            for term, polarity in self.remarks(review):
                for key in term_months(term, review.product, review.month):
                    yield (review.domain,), key, _ONE_REMARK[polarity]


def term_months(term: str, product: str | None, month: int | None) -> set[TermMonth]:
    """Where a remark counts: for its product, if it has one, and for the whole domain."""
    return {(term, product, month), (term, None, month)}
