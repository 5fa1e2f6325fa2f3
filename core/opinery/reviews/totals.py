"""The totals that reviews add to. Memory and Redis keep each one in `REVIEW_TOTALS`."""

from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b
from itertools import chain
from operator import attrgetter
from typing import Any, TypeAlias

from opinery.base.errors import require_one_of
from opinery.reviews.contribution import ReviewContribution, by_domain
from opinery.reviews.stars import RATINGS
from opinery.reviews.terms import RemarkCounts, TermCounts, TermKind
from opinery.reviews.typical import FIGURES
from opinery.totals.total import Additions, Scope, Total

ProductMonth: TypeAlias = tuple[str | None, int | None]


def _links(reviews: Sequence[ReviewContribution]) -> Additions[str]:
    for domain, its_reviews in by_domain(reviews).items():
        for link, count in Counter(chain.from_iterable(review.links for review in its_reviews)).items():
            yield (domain,), link, count


def _reviews_by_product(reviews: Sequence[ReviewContribution]) -> Additions[ProductMonth]:
    return (((review.domain,), (review.product, review.month), 1) for review in reviews)


def _reviews_by_month(reviews: Sequence[ReviewContribution]) -> Additions[int | None]:
    return (((review.domain,), review.month, 1) for review in reviews)


def _mentioned_resources(reviews: Sequence[ReviewContribution]) -> Counter[str]:
    """Each link is a mention. So is a figure that has no link, or its resource could not be asked for."""
    terms: list[str] = []
    for review in reviews:
        linked = [link.partition("\t")[2] for link in review.links]
        terms += linked + [resource for resource, _, _ in review.figures if resource not in linked]
    return Counter(terms)


def _judged(review: ReviewContribution) -> set[str]:
    return {*review.praised_aspects, *review.blamed_aspects}


def _judged_aspects(reviews: Sequence[ReviewContribution]) -> Counter[str]:
    return Counter(chain.from_iterable(map(_judged, reviews)))


def _aspects_by_product(reviews: Sequence[ReviewContribution]) -> Additions[str]:
    for review in reviews:
        if review.product is not None and (aspects := _judged(review)):
            scope = product_scope(review.product, review.domain)
            for aspect in aspects:
                is_praised, is_blamed = aspect in review.praised_aspects, aspect in review.blamed_aspects
                yield scope, aspect, TermCounts(1, int(is_praised), int(is_blamed))


def _tones(reviews: Sequence[ReviewContribution]) -> Additions[ProductMonth]:
    for review in reviews:
        if any(remarks := RemarkCounts(len(review.praised_aspects), len(review.blamed_aspects))):
            yield (review.domain,), (review.product, review.month), remarks


def product_scope(product: str, domain: str) -> Scope:
    """By a digest, since a product's name may hold a tab."""
    return blake2b(product.encode(errors="replace"), digest_size=12).hexdigest(), domain


LINKS = Total("links", str, int, _links, public=True)
REVIEWS_BY_PRODUCT = Total("shelves", ProductMonth, int, _reviews_by_product)
REVIEWS_BY_MONTH = Total("months", int | None, int, _reviews_by_month)
RESOURCES = TermKind("resource", "", _mentioned_resources, attrgetter("praised", "blamed"))
ASPECTS = TermKind("aspect", "aspect-", _judged_aspects, attrgetter("praised_aspects", "blamed_aspects"))
ASPECTS_BY_PRODUCT = Total("product-aspects", str, TermCounts, _aspects_by_product)
TONES = Total("tones", ProductMonth, RemarkCounts, _tones)  # praise and complaints on all aspects together

TERM_KINDS = [RESOURCES, ASPECTS]
REVIEW_TOTALS: list[Total[ReviewContribution, Any, Any]] = [
    LINKS,
    REVIEWS_BY_PRODUCT,
    REVIEWS_BY_MONTH,
    ASPECTS_BY_PRODUCT,
    TONES,
    RATINGS,
    FIGURES,
    *(total for kind in TERM_KINDS for total in kind.totals),
]


def term_kind(name: str) -> TermKind:
    kinds: dict[str, TermKind] = {kind.name: kind for kind in TERM_KINDS}
    require_one_of("kind", name, tuple(kinds))
    return kinds[name]
