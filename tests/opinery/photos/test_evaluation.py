import numpy as np
import pytest

from opinery.base.rows import PhotoRow
from opinery.learning.comment_evaluation import agreements, intraclass_correlation


def test_icc_of_shrout_and_fleiss_s_example():
    table = np.array([[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]])
    assert intraclass_correlation(table) == pytest.approx(0.17, abs=0.005)


def figures(scores, ratings):
    rows = [PhotoRow(str(number), -score, 0, score, 1) for number, score in enumerate(scores)]
    found = agreements("default", rows, {str(number): rating for number, rating in enumerate(ratings)})
    return {row.by: (row.spearman, row.kendall, row.icc) for row in found}


def test_the_same_order_agrees_fully_on_any_scale():
    found = figures([1, 7, 2, 4], [10, 900, 11, 12])
    assert found["quality"] == (1, 1, 1)
    assert found["po"][:2] == (-1, -1)
    assert found["gs"] == (None, None, None)


def test_icc_minds_a_swap_of_far_scores_more():
    near, far = (figures([1, 2, 3, 9], ratings)["quality"] for ratings in ([2, 1, 3, 4], [1, 2, 4, 3]))
    assert near[:2] == far[:2] == pytest.approx((0.8, 2 / 3))
    assert near[2] > far[2]


def test_the_order_of_tied_photos_does_not_matter():
    assert figures([1, 2, 5, 9], [1, 1, 3, 2]) == figures([2, 1, 5, 9], [1, 1, 3, 2])
