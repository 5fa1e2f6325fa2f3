"""What is kept of a review: all that its totals are made from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec

from opinery.base.events import Review
from opinery.reviews.periods import month_of
from opinery.reviews.rules import Findings

HUNDREDTHS = 100  # in a star


class ReviewContribution(msgspec.Struct, array_like=True, gc=False):
    domain: str
    product: str | None
    month: int | None  # as `month_of` numbers it
    links: Sequence[str]
    praised: Sequence[str]
    blamed: Sequence[str]
    time: int | None = None  # Unix milliseconds, if it praises or blames
    praised_aspects: Sequence[str] = ()
    blamed_aspects: Sequence[str] = ()
    rating: int | None = None  # in hundredths of a star

    @classmethod
    def of(cls, review: Review, findings: Findings) -> "ReviewContribution":
        month = month_of(review.time) if review.time else None
        resources = _praised_and_blamed([(usage.resource, usage.polarity) for usage in findings.usages])
        aspects = _praised_and_blamed([(each.aspect, each.polarity) for each in findings.aspects])
        time = int(review.time.timestamp() * 1000) if review.time and any(resources + aspects) else None
        rating = None if review.rating is None else round(review.rating * HUNDREDTHS)
        return cls(review.domain, review.product, month, findings.links, *resources, time, *aspects, rating)


def _praised_and_blamed(remarks: Sequence[tuple[str, str]]) -> tuple[Sequence[str], Sequence[str]]:
    if not remarks:
        return (), ()
    praised, blamed = (sorted({term for term, said in remarks if said == each}) for each in ("praise", "complaint"))
    return praised, blamed


def by_domain(reviews: Iterable[ReviewContribution]) -> dict[str, list[ReviewContribution]]:
    domains = defaultdict(list)
    for review in reviews:
        domains[review.domain].append(review)
    return dict(domains)
