"""What is kept of a review: all that its totals are made from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec

from opinery.base.events import Review
from opinery.reviews.periods import month_of
from opinery.reviews.rules import Findings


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


def by_domain(reviews: Iterable[ReviewContribution]) -> dict[str, list[ReviewContribution]]:
    domains = defaultdict(list)
    for review in reviews:
        domains[review.domain].append(review)
    return dict(domains)
