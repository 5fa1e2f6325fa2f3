import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery.analysis.analyzer import Analyzer
from opinery.base.errors import OpineryError
from opinery.model.folder import Model
from opinery.photos.quality.table import QUALITY_FILE

RULES = Analyzer(Model.shipped()).comment_rules
AVERAGE = 5
GLOWING = [
    "Absolutely stunning, with perfect light and a superb composition.",
    "Wow!!! One of the best pictures I have ever seen",
    "gorgeous colours, love this so much",
    "Congrats on Explore, amazing capture 👏👏",
    "😍😍🔥",
]
DAMNING = [
    "Terrible photo.",
    "Blurry, badly framed and boring.",
    "I don't like it, the light is harsh and it is out of focus",
    "This is not a good picture.",
    "Way too dark 👎",
]
SUPERLATIVES = "stunning superb perfect breathtaking masterpiece wow best brilliant gorgeous excellent love amazing "
TEXTS = st.text() | st.lists(st.sampled_from([*GLOWING, *DAMNING, "not", "\n", ""])).map(" ".join)


def quality(texts):
    opinions = RULES.read(texts)
    return RULES.quality(opinions.skipped.count(None), opinions.sums.sum(axis=0).tolist())


@pytest.mark.parametrize("sums", [(), (0,), (0, 0, 0)])
def test_no_comments_give_the_average(sums):
    assert RULES.quality(0, sums) == AVERAGE


@pytest.mark.parametrize("others", [[], ["Nice shot"] * 5])
def test_praise_raises_it_and_blame_lowers_it(others):
    assert [text for text in GLOWING if quality([*others, text]) < quality(others) + 0.1] == []
    assert [text for text in DAMNING if quality([*others, text]) > quality(others) - 0.1] == []


def test_few_comments_stay_near_the_average():
    assert AVERAGE < quality(GLOWING[:1]) < quality(GLOWING[:1] * 3) < quality(GLOWING[:1] * 30)
    assert AVERAGE > quality(DAMNING[:1]) > quality(DAMNING[:1] * 3) > quality(DAMNING[:1] * 30)


@pytest.mark.parametrize("faint", ["nice", "Nice!", "nice shot", "Good pic", "👍", "nice " * 200])
def test_a_flood_of_faint_praise_loses_to_a_few_strong_comments(faint):
    assert quality([faint] * 1000) < quality(GLOWING[:3])


@pytest.mark.parametrize("words", [SUPERLATIVES, "awful ugly blurry boring worst dull noisy "])
@pytest.mark.parametrize(("others", "most"), [(0, 1.25), (20, 0.25)])
def test_one_comment_moves_it_only_so_far(words, others, most):
    before = ["nice"] * others
    assert 0 < abs(quality([*before, (words * 3000)[:100_000]]) - quality(before)) <= most


def test_saying_it_again_adds_nothing():
    assert quality(["Lovely light. " * 50]) <= quality(["Lovely light."])


def test_skipped_texts_add_nothing():
    assert not RULES.read(["", "Una foto muy bonita, con una luz preciosa y colores muy buenos"]).sums.any()


@given(st.lists(TEXTS, max_size=6))
def test_sums_are_the_same_alone_and_in_a_batch(texts):
    assert RULES.read(texts).sums.tolist() == [RULES.read([text]).sums[0].tolist() for text in texts]


@given(TEXTS, st.integers(1, 10**9))
def test_it_stays_between_0_and_10(text, times):
    assert 0 <= RULES.quality(times, [times * total for total in RULES.read([text]).sums[0].tolist()]) <= 10


def saved(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


ARRAYS = [3, [1, 2], [[0.5], [1.0]], [[2, 1], [0, 0]], [[0], [2**60]], np.zeros((2, 0), np.int64), [[None], [None]]]


@pytest.mark.parametrize("content", [b"", b"text", saved([[0], [0]])[:-3], *map(saved, ARRAYS)], ids=len)
def test_a_damaged_file_is_named(content):
    with pytest.raises(OpineryError, match=QUALITY_FILE):
        Analyzer(Model.shipped().with_files({QUALITY_FILE: content})).check()
