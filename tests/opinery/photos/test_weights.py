import math

import pytest

from opinery.base.errors import OpineryError
from opinery.model.folder import Model
from opinery.photos.counts import RegionCounts
from opinery.photos.weights import Weights, strengths, weights_file, zipf_notes, zipf_slope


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


def test_the_zipf_slope_is_the_exponent_and_takes_enough_words():
    assert zipf_slope(round(1e9 / rank**1.138) for rank in range(200, 0, -1)) == pytest.approx(-1.138)
    assert zipf_slope([3, 2, 1]) is None


def test_a_regions_name_stays_text_in_the_weights_file():
    counts = RegionCounts({f"w{rank}": 10**9 // rank for rank in range(1, 61)})
    counts.names = ["a\nw1 9\u2028b", "", "c", "d"]
    model = Model({"weights.tsv": weights_file([counts])})
    assert model.numbers("weights.tsv").keys() == counts.keys()
    assert zipf_notes(model) == [
        r"Zipf slope for 'a\nw1 9\u2028b', comments with no region, 'c' and 1 more (60 words): -1.000"
    ]
