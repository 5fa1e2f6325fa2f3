from collections import Counter

import msgspec
import pytest

from tests.support.command import opinery, rows, write_lines
from tests.support.rated import rated_site

COMMENTS, RATINGS = rated_site(150)


@pytest.fixture
def site(tmp_path):
    ratings = tmp_path / "ratings.csv"
    ratings.write_text("photo,rating\n" + "".join(f"{photo},{rating}\n" for photo, rating in RATINGS.items()))
    return [write_lines(tmp_path / "comments.jsonl", msgspec.to_builtins(COMMENTS)), "--ratings", ratings]


def test_evaluate_measures_each_method_and_score(site):
    found = rows("evaluate", "comments", *site, "--min-comments", 4, "--tagger", "builtin")
    assert [(row["method"], row["by"]) for row in found] == [
        (method, by) for method in ("default", "paper") for by in ("quality", "po", "gs")
    ]
    counts = Counter(comment.photo for comment in COMMENTS)
    assert {row["photos"] for row in found} == {sum(count >= 4 for count in counts.values())}
    assert all(0.3 < found[0][figure] < 1 for figure in ("spearman", "kendall", "icc"))


def test_a_fit_to_ratings_repeats_and_measures_better(site, tmp_path):
    for threads in "12":
        done = opinery("fit", tmp_path / threads, "--comments", *site, env={"OMP_NUM_THREADS": threads})
        assert "On 150 rated photos" in done.stderr
    assert (tmp_path / "1/quality.npy").read_bytes() == (tmp_path / "2/quality.npy").read_bytes()
    shipped, own = (
        rows("evaluate", "comments", *site, "--method", "default", *more)[0]
        for more in ([], ["--model", tmp_path / "1"])
    )
    assert own["spearman"] > shipped["spearman"]


def test_mistakes(site, tmp_path):
    assert "needs --comments" in opinery("fit", tmp_path / "model", *site[1:], status=2).stderr
    site[2].write_text("photo,rating\nother,3\n")
    assert "0 of 1 rated" in opinery("evaluate", "comments", *site, "--method", "default", status=1).stderr
    assert "0 of 1 rated" in opinery("fit", tmp_path / "model", "--comments", *site, status=1).stderr
    assert not (tmp_path / "model").exists()
