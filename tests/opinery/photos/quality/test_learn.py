import pytest
from scipy.stats import spearmanr

from opinery.analysis.analyzer import Analyzer
from opinery.analysis.batch import photo_rows
from opinery.base.errors import OpineryError
from opinery.base.events import Comment
from opinery.learning.fit import fit, fit_to_ratings
from opinery.model.folder import Model
from opinery.photos.quality.table import QUALITY_FILE
from tests.support.rated import rated_site

SHIPPED = Model.shipped()


def rho(model, comments, ratings):
    rows = photo_rows(Analyzer(model), comments)
    return spearmanr([row.quality for row in rows], [ratings[row.photo] for row in rows])[0]


@pytest.fixture(scope="module")
def refit():
    return fit_to_ratings(SHIPPED, *rated_site(300))


def test_it_learns_a_site_s_slang(refit):
    unseen = rated_site(500, seed=1)
    assert rho(refit.model, *unseen) > rho(SHIPPED, *unseen) + 0.1
    assert refit.before == pytest.approx(rho(SHIPPED, *rated_site(300)), abs=0.002)
    assert refit.after == pytest.approx(rho(refit.model, *unseen), abs=0.05)


def test_it_keeps_what_the_shipped_weights_know(refit):
    texts = ["Breathtaking, magnificent work", "Where was that?", "Awful, boring, ugly"]
    best, plain, worst = Analyzer(refit.model).comment_rules.read(texts).sums[:, 2]
    assert best > plain > worst


@pytest.mark.parametrize("photos", [60, 300])
def test_it_is_no_worse_where_there_is_nothing_to_learn(photos):
    unseen = rated_site(500, seed=1, slang=0)
    assert rho(fit_to_ratings(SHIPPED, *rated_site(photos, slang=0)).model, *unseen) > rho(SHIPPED, *unseen) - 0.005


def test_weights_stay_unless_held_out_photos_gain():
    comments, _ = rated_site(100)
    agreeing = {row.photo: row.quality for row in photo_rows(Analyzer(SHIPPED), comments)}
    assert fit_to_ratings(SHIPPED, comments, agreeing).model.files == SHIPPED.files


def test_neither_order_nor_scale_changes_a_byte(refit):
    comments, ratings = rated_site(300)
    rescaled = {photo: 100 * rating**3 - 7 for photo, rating in ratings.items()}
    assert fit_to_ratings(SHIPPED, comments[::-1], rescaled).model.files == refit.model.files


def test_comments_that_do_not_count_teach_nothing(refit):
    comments, ratings = rated_site(300)
    owners = [Comment(f"own-{photo}", photo, "My best, thanks!", "me", "me") for photo in ratings]
    empty = [Comment(f"empty-{photo}", photo, "") for photo in ratings]
    assert fit_to_ratings(SHIPPED, comments + owners + empty, ratings).model.files == refit.model.files


def test_without_ratings_fit_keeps_quality():
    assert fit(SHIPPED, comments=rated_site(60)[0]).content(QUALITY_FILE) == SHIPPED.content(QUALITY_FILE)


@pytest.mark.parametrize(
    ("model", "ratings", "message"),
    [
        (SHIPPED, {"other": 1}, "0 of 1 rated photos"),
        (SHIPPED, {"p1": 1, "p2": 2}, "2 of 2 rated photos"),
        (SHIPPED, {f"p{number}": 3 for number in range(60)}, "same rating"),
        (Model.shipped("paper").with_settings(tagger="builtin"), {"p1": 1}, "only the default method"),
    ],
)
def test_ratings_that_cannot_teach(model, ratings, message):
    with pytest.raises(OpineryError, match=message):
        fit_to_ratings(model, rated_site(60)[0], ratings)
