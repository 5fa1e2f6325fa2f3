"""One answer from the teacher's several conventions."""

import numpy as np

from opinery.base.arrays import Floats
from training.aspects.measure import softmax
from training.aspects.sets import CONVENTIONS, OUTSIDE

_LEAST_PULL, _MOST_PULL = -3, 1


def blended(logits: Floats) -> tuple[Floats, Floats]:
    """Each token's probabilities of span and of polarity: the pooled ones, pulled half way to the laptop set's.

    That set is the most carefully labelled. But far from electronics its outputs take every word for an aspect, so
    the pull is bounded.
    """
    logits = logits.astype(np.float32)
    logits -= logits[..., [OUTSIDE]]
    pooled, laptop = (logits[:, CONVENTIONS.index(convention)] for convention in ("pooled", "laptop"))
    chances = softmax(pooled + ((laptop - pooled) / 2).clip(_LEAST_PULL, _MOST_PULL))
    return chances[:, 0], chances[:, 1]
