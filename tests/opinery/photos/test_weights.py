import math

import pytest

from opinery.errors import OpineryError
from opinery.model.folder import Model
from opinery.photos.weights import Weights, strengths


def test_the_papers_example():
    weights = strengths([{"great": 1469, "nice": 864}])
    assert (round(weights["great"], 2), round(weights["nice"], 2)) == (0.30, 0.43)


def test_ratios_are_averaged_and_an_absent_word_takes_the_last_ratio():
    weights = strengths([{"great": 8, "nice": 4, "sad": 1}, {"great": 6, "nice": 2}])
    assert weights["nice"] == pytest.approx(math.log10((2 + 3) / 2 + 1))
    assert weights["sad"] == pytest.approx(math.log10((8 + 3) / 2 + 1))


@pytest.mark.parametrize("weight", [b"-1", b"1e300"])
def test_a_weight_out_of_range_is_refused(weight):
    with pytest.raises(OpineryError, match="'great' a weight from 0 to 100"):
        Weights(Model({"weights.tsv": b"great " + weight}))
