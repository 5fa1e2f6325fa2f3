"""Fits the tagger's network with Adam, and rounds it to bytes."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from opinery.base.arrays import Ints
from opinery.text.builtin.network import EMBEDDING_SIZE, HIDDEN_CEILING, HIDDEN_SHIFT, HIDDEN_SIZE, REACH
from opinery.text.tags import Tag

_WIDTH = 2 * REACH + 1
_SCALES = 64, 128, 64  # of the embeddings, the window and the output, as bytes
_CEILING = HIDDEN_CEILING * 2**HIDDEN_SHIFT / (_SCALES[0] * _SCALES[1])
_BATCH = 2048
_RATE = 0.006


class _Weights:
    def __init__(self, shape: tuple[int, int], spread: float, scale: int, random: np.random.Generator) -> None:
        self.values = random.normal(0, spread, shape).astype(np.float32)
        self._limit = 127 / scale
        self._mean, self._square = np.zeros_like(self.values), np.zeros_like(self.values)

    def step(self, gradient: np.ndarray, rate: float, rows: Ints | slice = slice(None)) -> None:
        mean = self._mean[rows] = 0.9 * self._mean[rows] + 0.1 * gradient
        square = self._square[rows] = 0.99 * self._square[rows] + 0.01 * gradient * gradient
        self.values[rows] = (self.values[rows] - rate * mean / (np.sqrt(square) + 1e-4)).clip(-self._limit, self._limit)


def fit(
    examples: Callable[[], tuple[Ints, Ints]], parts: Ints, epochs: int, random: np.random.Generator
) -> list[np.ndarray]:
    """`examples` draws an epoch's windows and tags. A row's embedding is the sum of its `parts`' vectors."""
    vectors = _Weights((len(parts), EMBEDDING_SIZE), 0.03, _SCALES[0], random)
    window = _Weights((_WIDTH * EMBEDDING_SIZE, HIDDEN_SIZE), 0.1, _SCALES[1], random)
    output = _Weights((HIDDEN_SIZE, len(Tag)), 0.1, _SCALES[2], random)
    for epoch in range(epochs):
        windows, tags = examples()
        batches = np.array_split(random.permutation(len(tags)), max(len(tags) // _BATCH, 1))
        for number, batch in enumerate(batches):
            rate = _RATE * (1 - (epoch + number / len(batches)) / epochs)
            _learn(vectors, window, output, parts[windows[batch].ravel()], tags[batch], rate)
    layers = vectors.values[parts].sum(axis=1), window.values.reshape(_WIDTH, EMBEDDING_SIZE, -1), output.values
    return [
        np.rint(layer * scale).clip(-127, 127).astype(np.int8) for layer, scale in zip(layers, _SCALES, strict=True)
    ]


def _learn(vectors: _Weights, window: _Weights, output: _Weights, parts: Ints, tags: Ints, rate: float) -> None:
    is_used = np.bincount(parts.ravel()) > 0
    used, columns = np.flatnonzero(is_used), (np.cumsum(is_used) - 1)[parts.ravel()]
    summing = csr_array((np.ones(parts.size, np.float32), columns, np.arange(0, parts.size + 1, parts.shape[1])))
    inputs = (summing @ vectors.values[used]).clip(-127 / _SCALES[0], 127 / _SCALES[0]).reshape(len(tags), -1)
    hidden = (inputs @ window.values).clip(0, _CEILING)
    scores = hidden @ output.values
    error = np.exp((scores - scores.max(axis=1, keepdims=True)).clip(-30))
    error /= error.sum(axis=1, keepdims=True)
    error[np.arange(len(tags)), tags] -= 1
    hidden_error = (error @ output.values.T) * ((hidden > 0) & (hidden < _CEILING))
    vectors.step(summing.T @ (hidden_error @ window.values.T).reshape(-1, EMBEDDING_SIZE), 2 * rate, used)
    window.step(inputs.T @ hidden_error, rate / 2)
    output.step(hidden.T @ error, rate)
