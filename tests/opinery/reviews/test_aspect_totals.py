import pytest

import opinery
from opinery.base.events import Review, decode
from opinery.base.row_ids import RowIds
from opinery.reviews.aspects.names import OVERALL
from opinery.reviews.contribution import ReviewContribution
from opinery.reviews.stars import FEWEST_COMPARED, RATINGS, complaint_costs

TEXTS = [
    ("a", "The screen is beautiful. The keyboard is terrible."),
    ("a", "The display is beautiful and the keyboard is great."),
    ("b", "The screen is terrible."),
]
REVIEWS = [{"domain": "laptop", "product": product, "text": text, "time": "2025-03-01"} for product, text in TEXTS]


def counts(rows):
    return [(row.aspect, row.reviews, row.praise, row.complaints, row.stars) for row in rows]


def costs(*groups):
    """Each group is a number of reviews, their stars, and what they blame."""
    reviews = [
        ReviewContribution("d", None, None, (), (), (), blamed_aspects=blamed, rating=stars * 100)
        for count, stars, *blamed in groups
        for _ in range(count)
    ]
    return complaint_costs(RATINGS.tables(reviews)["d",])


def test_aspects_are_counted_by_domain_and_by_product():
    assert counts(opinery.rank_aspects(REVIEWS)) == [("screen", 3, 2, 1, None), ("keyboard", 2, 1, 1, None)]
    assert counts(opinery.rank_aspects(REVIEWS, product="b")) == [("screen", 1, 0, 1, None)]
    with pytest.raises(opinery.NotFound):
        opinery.rank_aspects(REVIEWS, product="c")


def test_several_aspects_count_a_review_once_and_an_unknown_one_is_only_reported():
    names = "displays,keyboard,zebra"
    products = opinery.rank_products(REVIEWS, *names.split(","), kind="aspect")
    periods = opinery.periods(REVIEWS, "laptop", names, kind="aspect")
    shown = opinery.show_aspect(REVIEWS, "laptop", names)
    assert [(row.product, row.praise, row.complaints) for row in products.rows] == [("a", 2, 1), ("b", 0, 1)]
    assert [(row.period, row.praise, row.complaints) for row in periods.rows] == [("2025-03", 2, 2)]
    assert {each.sentence[each.start : each.end] for each in shown.complaints} == {"keyboard", "screen"}
    assert products.notes[0] == periods.notes[0] == shown.notes[0] == "No review praises or blames 'zebra'."


def test_a_products_other_aspects_break_a_tie_but_do_not_outweigh_its_own_remarks():
    texts = {
        "liked": "The screen is beautiful. The keyboard is great.",
        "disliked": "The screen is beautiful. The keyboard is terrible.",
        "blamed": "The screen is terrible. The keyboard is great. The speakers are great. The price is great.",
    }
    reviews = [{"domain": "laptop", "product": product, "text": text} for product, text in texts.items()] * 10
    assert [row.product for row in opinery.rank_products(reviews, "screen", kind="aspect").rows] == list(texts)


def test_an_aspect_is_not_charged_for_the_complaints_that_come_with_it():
    assert costs((20, 5), (20, 2, "motor"), (20, 2, "motor", "colour", OVERALL)) == {"motor": 3, "colour": 0}


def test_stars_need_enough_reviews_on_both_sides():
    few = FEWEST_COMPARED - 1
    assert costs((few, 5), (50, 1, "motor")) == costs((50, 5), (few, 1, "motor")) == {}


@pytest.mark.parametrize(
    ("written", "stars"),
    [("4.5", 4.5), ('"4.0 out of 5 stars"', 4), ('"4/5"', 4), ('"9/10"', 4.5), ('"5 stars"', 5)]
    + [(each, None) for each in ("0", "-1", "99", "1e999", "true", "[4]", "{}", '"good"', '"6/5"', '"1/0"', "null")],
)
def test_a_rating_is_read_or_absent(written, stars):
    assert decode("reviews", b'{"domain": "d", "text": "t", "rating": %s}' % written.encode()).rating == stars


def test_a_rating_takes_no_part_in_an_id():
    assert RowIds().fill(Review("", "d", "t", rating=4)).id == RowIds().fill(Review("", "d", "t")).id
