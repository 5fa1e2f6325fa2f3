"""A product's score, its interval and its verdict.

A review is worth 1 if it praises, -1 if it complains, and otherwise 0. A score estimates their mean.
"""

from math import sqrt
from typing import NamedTuple

from opinery.base.rows import Verdict
from opinery.reviews.typical import Standing

_DEVIATIONS = 1.96  # on each side of a 95% interval
# A product starts with as many average reviews as it takes to hear of the resource this often. So the rarer
# the subject, the more reviews it takes to stand out.
_PRIOR_REMARKS = 3
_FEWEST_PRIOR_REVIEWS = 10
# For an aspect, those reviews are as kind as the product's own are on all aspects. That guess deserves more weight.
_FEWEST_PRIOR_REVIEWS_WITH_TONE = 20
_REMARKS_IN_A_FIGURE = 2  # a place is half way to 1 or -1 on average, where a remark is all the way
_PRIOR_FIGURES = 3  # middling ones
_VARIANCE_OF_A_PLACE = 1 / 3  # places are spread evenly from -1 to 1


class ReviewCounts(NamedTuple):
    reviews: int = 0
    praise: int = 0
    complaints: int = 0


class Estimate(NamedTuple):
    score: float
    low: float
    high: float


def plain_rate(counts: ReviewCounts) -> Estimate:
    """From these reviews alone."""
    return _estimate((counts.praise - counts.complaints) / max(counts.reviews, 1), counts)


class Baseline:
    """A domain's reviews, which its products start from and are judged against."""

    def __init__(self, domain: ReviewCounts, *, with_tones: bool = False) -> None:
        reviews, praise, complaints = domain
        self._reviews = max(reviews, 1)
        self._share = (praise - complaints) / self._reviews
        self._remarks_per_review = (praise + complaints) / self._reviews
        fewest = _FEWEST_PRIOR_REVIEWS_WITH_TONE if with_tones else _FEWEST_PRIOR_REVIEWS
        self._prior = max(fewest, _PRIOR_REMARKS * reviews / max(praise + complaints, 1))

    def judge(self, counts: ReviewCounts, tone: float, standing: Standing) -> tuple[Estimate, Verdict]:
        reviews, praise, complaints = counts
        rate = self._remarks_per_review
        # Other products' complaints never put a product that has none below zero.
        expected = max(-rate if complaints else 0, min(rate, self._share + rate * tone))
        score = (praise - complaints + self._prior * expected) / (reviews + self._prior)
        estimate = _estimate(score, counts, *self._shift(standing))
        return estimate, self._verdict(estimate, counts, standing.figures)

    def _shift(self, standing: Standing) -> tuple[float, float]:
        """What figures add to a score, and its variance. They weigh more where more reviews state one."""
        reach = min(1, _REMARKS_IN_A_FIGURE * standing.domain_figures / self._reviews)
        figures = standing.figures + _PRIOR_FIGURES
        return reach * standing.places / figures, reach**2 * _VARIANCE_OF_A_PLACE / figures

    def _verdict(self, estimate: Estimate, counts: ReviewCounts, figures: int) -> Verdict:
        if counts.praise + counts.complaints < 2 and figures < 2:
            return "unclear"
        usual = round(self._share, 6)
        if estimate.low > usual:
            return "better"
        return "worse" if counts.complaints and estimate.high < usual else "unclear"


def _estimate(score: float, counts: ReviewCounts, shift: float = 0, shift_variance: float = 0) -> Estimate:
    """The interval is Agresti and Min's, for a difference of paired shares, widened to hold the score.

    Its two added reviews, with half a praise and half a complaint, keep a few that agree from looking certain.
    """
    reviews = counts.reviews + 2
    middle = (counts.praise - counts.complaints) / reviews
    variance = ((counts.praise + counts.complaints + 1) / reviews - middle**2) / reviews
    margin = _DEVIATIONS * sqrt(variance + shift_variance)
    ends = score, min(score, middle - margin), max(score, middle + margin)
    return Estimate(*(round(max(-1.0, min(1.0, each + shift)), 6) for each in ends))
