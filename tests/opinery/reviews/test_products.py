from opinery.reviews.contribution import ReviewContribution
from opinery.reviews.products import ProductRanking, ProductTotals
from opinery.reviews.totals import RESOURCES, REVIEWS_BY_PRODUCT


def totals_of(*groups):
    reviews = [
        ReviewContribution("printer", product, None, [], praised, blamed)
        for product, count, praised, blamed in groups
        for _ in range(count)
    ]
    remarks = {term: table for (term, _), table in RESOURCES.groups.tables(reviews).items()}
    return ProductTotals(REVIEWS_BY_PRODUCT.tables(reviews)["printer",], remarks)


def test_the_worst_rate_is_worst_not_the_best_seller_or_the_single_review():
    totals = totals_of(
        *[("best-seller", 5000, [], []), ("best-seller", 50, [], ["ink"])],
        *[("thirsty", 200, [], []), ("thirsty", 10, [], ["ink"])],
        *[("frugal", 200, [], []), ("frugal", 5, ["ink"], [])],
        ("single", 1, [], ["ink"]),
    )
    rows = list(ProductRanking("printer", totals).rows(worst=True))
    assert [row.product for row in rows] == ["thirsty", "single", "best-seller", "frugal"]
    assert (rows[0].reviews, rows[0].praise, rows[0].complaints) == (210, 0, 10)


def test_a_review_counts_once_for_several_resources():
    totals = totals_of(
        ("a", 2, [], ["ink", "toner"]),
        ("a", 3, [], ["toner"]),
        ("a", 1, ["ink"], ["toner"]),
        (None, 9, [], ["ink"]),
    )
    (row,) = ProductRanking("printer", totals).rows(worst=False)
    assert (row.term, row.reviews, row.praise, row.complaints) == ("ink, toner", 6, 1, 6)


def test_a_product_that_nobody_blamed_comes_after_those_that_somebody_did():
    totals = totals_of(("silent", 500, [], []), ("liked", 50, ["ink"], []), ("liked", 1, [], ["ink"]))
    liked, silent = ProductRanking("printer", totals).rows(worst=True)
    assert (liked.product, silent.verdict) == ("liked", "unclear")
    assert liked.score > silent.score
