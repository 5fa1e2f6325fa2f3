import pytest

from opinery.base.errors import OpineryError
from opinery.base.rows import PeriodRow
from opinery.questions.memory import MemoryTotals
from opinery.questions.periods import Periods
from opinery.questions.products import TopProducts
from opinery.questions.showing import LatestSentences
from opinery.questions.terms import possible_terms
from opinery.reviews.contribution import ReviewContribution
from opinery.reviews.lookup import find_term
from opinery.reviews.periods import ALL_TIME, Months, first_month, last_month
from opinery.reviews.terms import TermKind

REVIEWS = [
    *[("worsening", "2025-01", 20, []), ("worsening", "2025-05", 10, []), ("worsening", "2025-06", 10, ["ink"])],
    *[("steady", "2025-02", 20, []), ("steady", "2025-04", 20, [])],
    *[("steady", None, 30, ["ink"]), (None, "2025-02", 3, [])],
]


class TonerIsInk(MemoryTotals):
    async def synonyms(self, kind):
        return {"toner": "ink"}


def totals_of(reviews):
    contributions = [
        ReviewContribution("printer", product, month and first_month(month), ["use\tink", "use\tpaper"], [], blamed)
        for product, month, count, blamed in reviews
        for _ in range(count)
    ]
    return TonerIsInk(None, contributions)


def report(resources=("ink",), reviews=REVIEWS, **question):
    return totals_of(reviews).ask(TopProducts("", resources, worst=True, **question))


@pytest.mark.parametrize(("question", "name"), [(TopProducts, ["ink"]), (Periods, "ink"), (LatestSentences, "ink")])
def test_a_span_that_ends_before_it_starts_is_refused(question, name):
    with pytest.raises(OpineryError, match="since is later than until"):
        question("printer", name, months=Months.written("2025", "2024"))


def test_another_kind_of_term_needs_only_its_declaration():
    kind = TermKind(
        "resource", "shouted-", lambda _: {"ink!": 1}, lambda review: ([f"{term}!" for term in review.blamed], [])
    )
    rows, _ = report(["ink!"], kind=kind)
    assert {row.product: (row.praise, row.complaints) for row in rows} == {"worsening": (10, 0), "steady": (30, 0)}
    rows, _ = totals_of(REVIEWS).ask(Periods("printer", "ink!", per="year", kind=kind))
    assert rows == [PeriodRow("2025", 83, 10, 0)]


def test_a_limit_counts_products_and_leaves_their_trends_whole():
    rows, notes = report(per="quarter", limit=1)
    assert [(row.product, row.period, row.reviews, row.complaints) for row in rows] == [
        ("worsening", "2025-Q1", 20, 0),
        ("worsening", "2025-Q2", 20, 10),
    ]
    assert [row.score for row in rows] == [0, -0.5]
    assert notes == [
        "printer: 30 of 113 reviews had no time, and so did not count.",
        "printer: 3 of 83 reviews named no product.",
    ]


def test_a_note_gives_the_average_that_verdicts_are_against():
    assert report().notes[-1] == f"printer: the average net praise is {-40 / 113:.1%}."


def periods(product, months=ALL_TIME):
    totals = totals_of([*REVIEWS, (None, "2025-03", 2, ["ink"])])
    return totals.ask(Periods("printer", "ink", product, months, "quarter"))


def test_a_domains_periods_count_reviews_with_no_product():
    assert periods(None) == (
        [PeriodRow("2025-Q2", 40, 0, 10), PeriodRow("2025-Q1", 45, 0, 2)],
        ["printer: 30 of 115 reviews had no time, and so did not count."],
    )


def test_a_products_periods_and_notes_are_its_own():
    assert periods("steady", Months(until=last_month("2025-03"))) == (
        [PeriodRow("2025-Q1", 20, 0, 0)],
        ["printer: 30 of 70 reviews had no time, and so did not count."],
    )
    assert "they run from 2025-02 to 2025-04" in periods("steady", Months(first_month("2026"))).notes[-1]
    assert periods("unheard-of") == ([], ["printer: no review names 'unheard-of'."])


def test_another_products_bad_quarter_does_not_move_a_trend():
    first, second = (row.score for row in report(per="quarter").rows if row.product == "steady")
    assert first == second == 0


def test_products_show_in_a_span_with_no_remark():
    rows, _ = report(months=Months(until=last_month("2025-Q1")))
    assert [(row.product, row.reviews, row.score) for row in rows] == [("steady", 20, 0), ("worsening", 20, 0)]


def test_names_for_one_resource_count_once():
    assert report(["inks", "toner", "printer ink"]) == report(["ink"])


def test_an_unknown_resource_beside_a_known_one_is_reported():
    rows, notes = report(["ink", "papre"])
    assert {row.term for row in rows} == {"ink"}
    assert "Did you mean 'paper'?" in notes[0]


@pytest.mark.parametrize(
    ("question", "why"),
    [
        ({"resources": ["ink level"]}, "Did you mean 'ink'?"),
        ({"resources": ["paper"]}, "no review praises or blames a product for paper"),
        ({"reviews": []}, "There are no reviews"),
        ({"reviews": [(None, None, 2, ["ink"])]}, "2 of 2 reviews named no product, so there is none to rank"),
        ({"reviews": [("a", None, 2, ["ink"])], "per": "year"}, "2 of 2 reviews had no time"),
        ({"months": Months(since=first_month("2026"))}, "they run from 2025-01 to 2025-06"),
    ],
)
def test_an_empty_answer_says_why(question, why):
    rows, notes = report(**question)
    assert not rows
    assert why in " ".join(notes)


@pytest.mark.parametrize(
    ("typed", "term"),
    [
        ("batteries", "battery"),
        ("aa batteries", "battery"),
        ("gas", "gas"),
        ("gases", "gas"),
        ("bucks", "money"),
        ("counter spaces", "counter space"),
        ("desk space", "space"),
        ("space bar", None),
    ],
)
def test_what_a_user_types_finds_its_term(typed, term):
    mentions = {"battery": 5, "gas": 9, "ga": 1, "money": 2, "space": 7, "counter space": 1}
    synonyms = {"buck": "money"}
    assert find_term(typed, mentions, synonyms) == term
    assert not term or term in possible_terms([typed], synonyms)
