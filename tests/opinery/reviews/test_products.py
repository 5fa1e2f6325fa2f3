from opinery.reviews.products import ProductRanking
from opinery.reviews.totals import DomainTotals, ReviewContribution


def totals_of(*groups):
    totals = DomainTotals()
    for product, count, praised, blamed in groups:
        for _ in range(count):
            totals.include(ReviewContribution("printer", product, None, [], praised, blamed))
    return totals


def test_the_worst_rate_is_worst_not_the_best_seller_or_the_single_review():
    totals = totals_of(
        *[("best-seller", 5000, [], []), ("best-seller", 50, [], ["ink"])],
        *[("thirsty", 200, [], []), ("thirsty", 10, [], ["ink"])],
        *[("frugal", 200, [], []), ("frugal", 5, ["ink"], [])],
        ("single", 1, [], ["ink"]),
    )
    rows = list(ProductRanking("printer", ["ink"], totals).rows(worst=True))
    assert [row.product for row in rows] == ["thirsty", "single", "best-seller", "frugal"]
    assert (rows[0].reviews, rows[0].praise, rows[0].complaints) == (210, 0, 10)


def test_a_review_counts_once_for_several_resources():
    totals = totals_of(
        ("a", 2, [], ["ink", "toner"]),
        ("a", 3, [], ["toner"]),
        ("a", 1, ["ink"], ["toner"]),
        (None, 9, [], ["ink"]),
    )
    (row,) = ProductRanking("printer", ["ink", "toner"], totals).rows(worst=False)
    assert (row.term, row.reviews, row.praise, row.complaints) == ("ink, toner", 6, 1, 6)
