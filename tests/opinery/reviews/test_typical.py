from datetime import UTC, datetime

import pytest

from opinery.base.events import Review
from opinery.questions.memory import MemoryTotals
from opinery.questions.products import TopProducts
from opinery.reviews.contribution import ReviewContribution
from opinery.reviews.periods import Months
from opinery.reviews.rules import Figure, Findings, Usage


class NoSynonyms(MemoryTotals):
    async def synonyms(self, kind):
        return {}


def stating(product, *values, unit="mpg", year=2025):
    review = Review(id="r", domain="car", text="", product=product, time=datetime(year, 6, 1, tzinfo=UTC))
    usages = [Usage("fuel", "neutral", "get", None, 0, 1, figure=Figure(value, unit)) for value in values]
    return ReviewContribution.of(review, Findings([], usages, []))


def rows(reviews, **question):
    return NoSynonyms(None, reviews).ask(TopProducts("car", ["fuel"], **question)).rows


def test_typical_is_the_median_of_one_figure_a_review_in_the_commonest_unit():
    reviews = [stating("a", 20, 29), stating("a", 22.25), stating("a", 90, 90, 90), stating("a", 8, unit="litres")]
    found = rows([*reviews, stating("silent")])
    assert {row.product: (row.typical, row.unit, row.figures) for row in found} == {
        "a": (24.5, "mpg", 3),
        "silent": (None, None, 0),
    }


def test_typical_follows_the_span_and_the_period():
    reviews = [stating("a", 30, year=2024), stating("a", 20), stating("a", 21)]
    assert [(row.typical, row.figures) for row in rows(reviews, months=Months.written("2025", None))] == [(20.5, 2)]
    assert [(row.period, row.typical, row.score) for row in rows(reviews, per="year")] == [
        ("2024", 30, 0),
        ("2025", 20.5, 0),
    ]


@pytest.mark.parametrize(("unit", "best", "other"), [("mpg", "high", "low"), ("litres", "low", "high")])
def test_figures_rank_products_but_only_a_complaint_makes_one_worse(unit, best, other):
    reviews = [stating("high", 40, unit=unit), stating("low", 15, unit=unit)] * 30
    assert [(row.product, row.verdict) for row in rows(reviews)] == [(best, "better"), (other, "unclear")]


def test_a_wild_figure_counts_no_more_than_a_good_one():
    others = [stating("b", 20), stating("b", 30)]
    good, wild = (rows([stating("a", value), *others])[0].score for value in (31, 3100))
    assert good == wild > 0
