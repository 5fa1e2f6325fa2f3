from opinery.reviews.ranking import rank_terms


def test_terms_rank_by_score_and_ties_to_nine_digits_go_by_name():
    scores = {"toner": 0.5 + 1e-11, "paper": 0.25, "ink": 0.5, "time": 0.75}
    assert rank_terms(scores) == [("time", 0.75), ("ink", 0.5), ("toner", 0.5), ("paper", 0.25)]
