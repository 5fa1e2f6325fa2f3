import pytest

from opinery.base.errors import OpineryError
from opinery.base.events import Review
from opinery.learning.review_evaluation import precisions, seed_terms, solve_as_paper
from opinery.learning.truth import true_terms
from opinery.model.folder import Model
from opinery.reviews.rules import Solution
from tests.support.command import sample
from tests.support.deployment import shipped_analyzer


def solve(texts):
    reviews = [Review(id=str(number), domain="d", text=text) for number, text in enumerate(texts)]
    return solve_as_paper(Model.shipped("paper"), {"d": reviews}, int, refit=False)["d"]


def test_tf_counts_triples_and_tfr_divides_by_pairs_in_all_sentences():
    found = solve(["It uses a lot of paper."] * 2 + ["It uses the paper."] * 6 + ["It uses a lot of oil."])
    assert found["TF"].scores == {"paper": 2, "oil": 1}
    assert found["TFR"].scores == pytest.approx({"paper": 0.25, "oil": 1})


def test_the_mre_that_is_measured_is_the_one_that_ranks():
    texts = [review["text"] for review in sample("reviews")]
    rules = shipped_analyzer("paper").review_rules
    links = [link for found in rules.read(texts) for link in found.links]
    assert solve(texts)["MRE"] == rules.solve({link: links.count(link) for link in links}, {})


def test_text_with_no_triple_ranks_nothing():
    assert [solution.scores for solution in solve(["Fine.", ""]).values()] == [{}] * 6


def test_a_seed_is_left_out_under_all_its_names():
    files = {"seeds.txt": b"fabric softener\ncash", "synonyms.txt": b"money: cash, buck\nink: toner"}
    model = Model.shipped("paper").with_files(files)
    assert seed_terms(model) == {"fabric softener", "softener", "cash", "money", "buck"}


def test_seeds_take_no_place_and_empty_places_are_misses():
    ranking = Solution({term: -place for place, term in enumerate("ink a b c d battery paper".split())}, [])
    solutions = {"x": {"MRE": ranking}, "y": {"MRE": Solution({}, [])}}
    rows = precisions(solutions, {"x": {"ink", "batteries", "paper"}, "y": {"oil"}}, {"ink"})
    assert [(row.at, row.value) for row in rows if row.domain == "x"] == [(5, 0.2), (10, 0.2), (20, 0.1)]
    assert [row.value for row in rows if row.domain is None] == [0.1, 0.1, 0.05]


@pytest.mark.parametrize(
    "text",
    [
        "# mine\nCar\tEngine  Oil\r\n\ntv,power\nmoney\n",
        '{"Car": ["engine oil", "money"], "tv": ["power", "money"]}',
    ],
)
def test_true_terms_come_as_lines_or_json(text):
    assert true_terms(text, ["car", "tv"]) == {"car": {"engine oil", "money"}, "tv": {"power", "money"}}


@pytest.mark.parametrize("text", ["car,oil,gas", '["oil"]', '{"car": "oil"}'])
def test_true_terms_in_another_shape_are_refused(text):
    with pytest.raises(OpineryError, match="true terms must"):
        true_terms(text, ["car"])
