import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opinery.reviews.estimates import Baseline, ReviewCounts, plain_rate
from opinery.reviews.typical import Standing

quick = settings(max_examples=150, derandomize=True, deadline=None)
tones = st.floats(-2, 2)


@st.composite
def counts(draw):
    reviews = draw(st.integers(1, 12) | st.integers(1, 10**6))
    remarks = st.integers(0, min(reviews, 2)) | st.integers(0, reviews)
    return ReviewCounts(reviews, draw(remarks), draw(remarks))


def judged(own, others, tone=0, standing=None):
    domain = ReviewCounts(*map(sum, zip(own, others, strict=True)))
    return Baseline(domain).judge(own, tone, standing or Standing()), (domain[1] - domain[2]) / domain[0]


@quick
@given(counts(), counts(), tones, st.floats(0, 1), st.floats(-1, 1))
def test_the_interval_holds_the_score_and_bears_out_the_verdict(own, others, tone, stating, place):
    figures = int(stating * own.reviews)
    standing = Standing(figures, place * figures, figures + int(stating * others.reviews))
    ((score, low, high), verdict), usual = judged(own, others, tone, standing)
    assert -1 <= low <= score <= high <= 1
    assert verdict != "better" or low > usual
    assert verdict != "worse" or (high < usual and own.complaints)


@quick
@given(counts(), counts(), tones)
def test_without_figures_a_verdict_agrees_with_the_plain_counts(own, others, tone):
    ((score, low, high), verdict), usual = judged(own, others, tone)
    rate = plain_rate(own).score
    assert low <= rate <= high
    assert {"better": rate > usual, "worse": rate < usual, "unclear": True}[verdict]
    assert own.complaints or score >= 0
    assert own.praise + own.complaints > 1 or verdict == "unclear"


@quick
@given(counts())
def test_more_of_the_same_reviews_narrow_the_interval(own):
    few, many = plain_rate(own), plain_rate(ReviewCounts(*(100 * each for each in own)))
    assert many.high - many.low < few.high - few.low


@pytest.mark.parametrize(("reviews", "praise", "complaints"), [(10, 0.3, 0.1), (60, 0.02, 0.05), (300, 0.002, 0.02)])
def test_intervals_hold_the_true_rate_and_an_average_product_is_seldom_singled_out(reviews, praise, complaints):
    rng, baseline = random.Random(0), Baseline(ReviewCounts(10_000, int(10_000 * praise), int(10_000 * complaints)))
    held = unclear = 0
    for _ in range(2000):
        said = rng.choices("+- ", [praise, complaints, 1 - praise - complaints], k=reviews)
        (_, low, high), verdict = baseline.judge(ReviewCounts(reviews, said.count("+"), said.count("-")), 0, Standing())
        held += low <= praise - complaints <= high
        unclear += verdict == "unclear"
    assert min(held, unclear) >= 0.93 * 2000


@pytest.mark.parametrize(
    ("own", "verdict"),
    [((12, 0, 6), "worse"), ((40, 20, 0), "better"), ((2, 0, 2), "unclear"), ((900, 0, 0), "unclear")],
)
def test_a_verdict_takes_enough_remarks(own, verdict):
    (_, found), _ = judged(ReviewCounts(*own), ReviewCounts(1000, 100, 50))
    assert found == verdict
