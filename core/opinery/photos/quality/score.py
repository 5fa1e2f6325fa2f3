"""A photo's quality: the mean of its comments' verdicts, pulled toward the average."""

from collections.abc import Sequence

import numpy as np

from opinery.arrays import Ints
from opinery.model.folder import Model
from opinery.photos.opinions import ScoredWords
from opinery.rows import MILLION
from opinery.text.tokens import Tokens

_AVERAGE = 5.0
_PRIOR_COMMENTS = 3


class Quality:
    def __init__(self, model: Model) -> None:
        self._model = model

    def sums(self, tokens: Tokens, opinions: ScoredWords) -> Ints:
        """A row for each text, in millionths."""
        return np.clip(opinions.sums[:, :1], -5 * MILLION, 5 * MILLION)

    def score(self, comments: int, sums: Sequence[int]) -> float:
        """From 0 to 10, given the total of a photo's rows."""
        return _AVERAGE + sum(sums[:1]) / MILLION / (comments + _PRIOR_COMMENTS)
