"""How many stars a complaint about an aspect costs.

Reviews that complain about it are compared with those that don't, but have as many complaints about other aspects.
So an aspect is not charged for the company that it keeps in angry reviews.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from opinery.reviews.aspects.names import OVERALL
from opinery.reviews.contribution import HUNDREDTHS, ReviewContribution
from opinery.totals.total import Additions, Total

# An aspect that the reviews blame, or None for all rated reviews, and how many aspects each of them blames
Complainers: TypeAlias = tuple[str | None, int]
FEWEST_COMPARED = 10  # reviews on each side


class Ratings(NamedTuple):
    reviews: int = 0
    hundredths: int = 0  # of a star, summed


def _by_complaints(reviews: Sequence[ReviewContribution]) -> Additions[Complainers]:
    for review in reviews:
        if review.rating is not None:
            blamed = [aspect for aspect in review.blamed_aspects if aspect != OVERALL]
            for aspect in None, *blamed:
                yield (review.domain,), (aspect, len(blamed)), Ratings(1, review.rating)


RATINGS: Total[ReviewContribution, Complainers, Ratings] = Total("ratings", Complainers, Ratings, _by_complaints)


def complaint_costs(ratings: Mapping[Complainers, Ratings]) -> dict[str, float]:
    """Only of the aspects with enough reviews to compare."""
    comparisons: defaultdict[str, list[tuple[Ratings, Ratings]]] = defaultdict(list)
    for (aspect, complaints), blaming in ratings.items():
        if aspect is not None:
            alike, also_blaming = (ratings.get((each, complaints - 1), Ratings()) for each in (None, aspect))
            others = Ratings(alike.reviews - also_blaming.reviews, alike.hundredths - also_blaming.hundredths)
            if others.reviews > 0:
                comparisons[aspect].append((blaming, others))
    return {
        aspect: _mean_difference(pairs)
        for aspect, pairs in comparisons.items()
        if all(sum(each.reviews for each in side) >= FEWEST_COMPARED for side in zip(*pairs, strict=True))
    }


def _mean_difference(pairs: Sequence[tuple[Ratings, Ratings]]) -> float:
    """Each pair is weighed by its precision, as in least squares. Fractions make the order of no account."""
    lost = weights = Fraction()
    for blaming, others in pairs:
        weight = Fraction(blaming.reviews * others.reviews, blaming.reviews + others.reviews)
        lost += weight * (Fraction(others.hundredths, others.reviews) - Fraction(blaming.hundredths, blaming.reviews))
        weights += weight
    return float(round(lost / weights / HUNDREDTHS, 2))
