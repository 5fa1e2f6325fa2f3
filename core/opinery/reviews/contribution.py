"""What is kept of a review: all that its totals are made from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import median, mode

import msgspec

from opinery.base.events import Review
from opinery.reviews.periods import month_of
from opinery.reviews.rules import Figure, Findings, Usage

HUNDREDTHS = 100  # in a star, or in a figure's unit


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
    figures: Sequence[tuple[str, str, int]] = ()  # a resource, a unit, and hundredths of it

    @classmethod
    def of(cls, review: Review, findings: Findings) -> "ReviewContribution":
        month = month_of(review.time) if review.time else None
        resources = _praised_and_blamed([(usage.resource, usage.polarity) for usage in findings.usages])
        aspects = _praised_and_blamed([(each.aspect, each.polarity) for each in findings.aspects])
        time = int(review.time.timestamp() * 1000) if review.time and any(resources + aspects) else None
        rating = None if review.rating is None else round(review.rating * HUNDREDTHS)
        figures = _one_figure_each(findings.usages)
        return cls(review.domain, review.product, month, findings.links, *resources, time, *aspects, rating, figures)


def _praised_and_blamed(remarks: Sequence[tuple[str, str]]) -> tuple[Sequence[str], Sequence[str]]:
    if not remarks:
        return (), ()
    praised, blamed = (sorted({term for term, said in remarks if said == each}) for each in ("praise", "complaint"))
    return praised, blamed


def _one_figure_each(usages: Sequence[Usage]) -> Sequence[tuple[str, str, int]]:
    """For each resource, the median in its commonest unit: "20 mpg in town and 28 on the highway" is 24."""
    stated: dict[str, list[Figure]] = {}
    for usage in usages:
        if usage.figure:
            stated.setdefault(usage.resource, []).append(usage.figure)
    kept = []
    for resource, figures in sorted(stated.items()):
        unit = mode(figure.unit for figure in figures)
        values = [each.overall or each.value for each in figures if each.unit == unit]
        kept.append((resource, unit, round(HUNDREDTHS * median(values))))
    return kept or ()


def by_domain(reviews: Iterable[ReviewContribution]) -> dict[str, list[ReviewContribution]]:
    domains = defaultdict(list)
    for review in reviews:
        domains[review.domain].append(review)
    return dict(domains)
