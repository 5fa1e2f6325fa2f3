"""A photo's quality: the mean of its comments' estimates, pulled toward the average.

Estimates are in standard deviations of people's ratings. Weights are added as integers, and the rest uses only
operations that IEEE 754 rounds exactly, so an estimate is the same in any batch and on any machine.
"""

import math
from collections.abc import Sequence

import numpy as np

from opinery.base.arrays import Floats, Ints
from opinery.base.rows import MILLION
from opinery.model.folder import Model
from opinery.photos.opinions import ScoredWords
from opinery.photos.quality.clues import ANY_COMMENT, find_clues
from opinery.photos.quality.table import ClueWeights
from opinery.text.reader import Reader

AVERAGE = 5.0
PRIOR_COMMENTS = 3  # every photo starts with this many average ones
_POINTS_PER_DEVIATION = 2.0
_MOST_DEVIATIONS = AVERAGE / _POINTS_PER_DEVIATION
_SHORT_WORDS, _USUAL_WORDS = 8, 22
_HEIGHT = 2.0
_SKEW = 0.4  # blame levels off sooner than praise: a long list of faults is often a sign of a careful critic


class LearnedQuality:
    def __init__(self, model: Model, reader: Reader) -> None:
        self._weights = ClueWeights.load(model)
        self._bias = self._weights.of(np.array([ANY_COMMENT])) / MILLION

    def sums(self, opinions: ScoredWords) -> Ints:
        """A row for each text, with its estimate in millionths."""
        tokens = opinions.tokens
        clues = find_clues(tokens, opinions.scored)
        totals = np.zeros(tokens.text_count, np.int64)
        np.add.at(totals, clues.texts, self._weights.of(clues.keys))
        estimates = self._bias + level_off(totals / MILLION * dilution(clues.lengths))[0]
        estimates = estimates.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
        is_read = np.bincount(clues.texts, minlength=tokens.text_count) > 0
        millionths: Ints = np.rint(estimates * is_read * MILLION).astype(np.int64)
        return millionths[:, None]

    def score(self, comments: int, sums: Sequence[int]) -> float:
        """From 0 to 10, given the total of a photo's rows."""
        return AVERAGE + _POINTS_PER_DEVIATION * sum(sums[2:3]) / MILLION / (comments + PRIOR_COMMENTS)


def dilution(lengths: Ints) -> Floats:
    """What a text's clues are multiplied by: each says less in a long one, but no more in a very short one."""
    factors: Floats = np.sqrt((_USUAL_WORDS + _SHORT_WORDS) / (np.maximum(lengths, _SHORT_WORDS) + _SHORT_WORDS))
    return factors


def level_off(totals: Floats) -> tuple[Floats, Floats]:
    """A bounded curve through zero, and its slope."""
    shifted = totals / _HEIGHT - _SKEW
    flatness = 1 / np.sqrt(1 + shifted * shifted)
    return _HEIGHT * (shifted * flatness + _SKEW / math.sqrt(1 + _SKEW * _SKEW)), flatness * flatness * flatness
