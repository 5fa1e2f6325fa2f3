"""The totals that reviews add to. Memory and Redis keep each one in `REVIEW_TOTALS`."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from operator import attrgetter
from typing import Any, TypeAlias

from opinery.reviews.contribution import ReviewContribution, by_domain
from opinery.reviews.terms import TermKind
from opinery.totals.total import Additions, Total

ProductMonth: TypeAlias = tuple[str | None, int | None]


def _links(reviews: Sequence[ReviewContribution]) -> Additions[str]:
    for domain, its_reviews in by_domain(reviews).items():
        for link, count in Counter(chain.from_iterable(review.links for review in its_reviews)).items():
            yield (domain,), link, count


def _reviews_by_product(reviews: Sequence[ReviewContribution]) -> Additions[ProductMonth]:
    return (((review.domain,), (review.product, review.month), 1) for review in reviews)


def _reviews_by_month(reviews: Sequence[ReviewContribution]) -> Additions[int | None]:
    return (((review.domain,), review.month, 1) for review in reviews)


def _linked_terms(reviews: Sequence[ReviewContribution]) -> Counter[str]:
    return Counter([link.partition("\t")[2] for review in reviews for link in review.links])


LINKS = Total("links", str, int, _links, public=True)
REVIEWS_BY_PRODUCT = Total("shelves", ProductMonth, int, _reviews_by_product)
REVIEWS_BY_MONTH = Total("months", int | None, int, _reviews_by_month)
RESOURCES = TermKind("", _linked_terms, attrgetter("praised", "blamed"))

TERM_KINDS = [RESOURCES]
REVIEW_TOTALS: list[Total[ReviewContribution, Any, Any]] = [
    LINKS,
    REVIEWS_BY_PRODUCT,
    REVIEWS_BY_MONTH,
    *(total for kind in TERM_KINDS for total in kind.totals),
]
