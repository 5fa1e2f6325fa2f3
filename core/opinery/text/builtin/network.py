"""One hidden layer over a window of word embeddings.

Every value is a whole number below 2**24, which float32 holds exactly. So the order of the sums, which varies
with the batch and the machine, can't change a tag.
"""

from functools import reduce
from itertools import repeat
from operator import iadd
from typing import cast

import numpy as np
from numpy.typing import NDArray

from opinery.base.arrays import Ints

REACH = 3  # words on each side
EMBEDDING_SIZE, HIDDEN_SIZE = 32, 128
HIDDEN_SHIFT = 7  # seven positions of 32 * 127 * 127 >> 7 fit in int16
HIDDEN_CEILING = 1023  # 128 * 1023 * 127 < 2**24
_CHUNK = 1024  # tokens whose hidden layer stays in the processor's cache


class Network:
    def __init__(self, embeddings: NDArray[np.int8], window: NDArray[np.int8], output: NDArray[np.int8]) -> None:
        self._embeddings = embeddings
        self._window = window.astype(np.float32)  # position, embedding, hidden
        self._output = output.astype(np.float32)  # hidden, tag
        # What each row adds to the hidden layer from each position, worked out on first sight.
        self._inputs = np.empty((len(window), len(embeddings), HIDDEN_SIZE), np.int16)
        self._ready = np.zeros(len(embeddings), np.bool_)

    def best_tags(self, rows: Ints, indexes: Ints) -> Ints:
        """The tags at `indexes`, given the row of every token."""
        self._prepare(np.unique(rows[~self._ready.take(rows)]))
        around = windows(rows, indexes)
        tags = np.empty(len(indexes), np.uint8)
        for start in range(0, len(indexes), _CHUNK):
            parts = map(np.ndarray.take, self._inputs, around[:, start : start + _CHUNK], repeat(0))
            sums = cast(Ints, reduce(iadd, parts))  # one at a time, so that they all use the same memory
            hidden = sums.clip(np.int16(0), np.int16(HIDDEN_CEILING), out=sums).astype(np.float32)
            tags[start : start + _CHUNK] = (hidden @ self._output[:, 1:]).argmax(axis=1) + 1  # never a boundary
        return tags

    def _prepare(self, rows: Ints) -> None:
        products = self._embeddings[rows].astype(np.float32) @ self._window
        self._inputs[:, rows] = (products.astype(np.int32) + (1 << HIDDEN_SHIFT - 1)) >> HIDDEN_SHIFT
        self._ready[rows] = True


def windows(rows: Ints, indexes: Ints) -> Ints:
    """For each position in the window, the rows around `indexes`. Past a boundary there are only boundaries.

    >>> rows = np.array([0, 11, 12, 0, 21, 0])  # two sentences
    >>> windows(rows, np.array([2, 4])).T.tolist()
    [[0, 0, 11, 12, 0, 0, 0], [0, 0, 0, 21, 0, 0, 0]]
    """
    spread = np.arange(len(rows)) + (REACH - 1) * np.cumsum(rows == 0)
    padded = np.zeros(spread[-1] + REACH, rows.dtype)
    padded[spread] = rows
    around: Ints = padded.take(spread[indexes] + np.arange(-REACH, REACH + 1)[:, None])
    return around
