"""The student, on numpy: residual layers that look at each token's neighbours, or further along its sentence.

Every state is a whole number, every weight a whole number of 256ths, and no sum of them passes 2**24 of those, so
float32 holds each exactly. The order of the sums, which varies with the batch and the machine, can't change a result.
"""

from itertools import pairwise
from pathlib import Path

import numpy as np

from opinery.arrays import Floats, Ints
from opinery.text.builtin.lexicon import Lexicon
from opinery.text.tags import Tag
from opinery.text.tokens import Tokens

NEAR, FAR = "near", "far"
LAYERS = NEAR, NEAR, FAR, NEAR, FAR, NEAR
WIDTH = 64
STATE_UNIT, WEIGHT_UNIT = 32, 256  # what stands for 1
CEILING = 128  # the most that a layer adds to a state, and the strongest signal
FADES = np.tile(np.array([2, 4, 8, 16], np.int32), WIDTH // 8)  # what each signal loses with each token that it passes
REACH = CEILING // int(FADES.min())
HEAD = "heads."  # how the names of the heads' weights begin
CASES = 3
SHAPES = len(Tag) * CASES
_CHUNK = 2048  # tokens whose states stay in the processor's cache


def shapes(tokens: Tokens) -> Ints:
    """Each token's tag and its use of capitals, as one number."""
    return tokens.tag.astype(np.intp) * CASES + tokens.vocabulary.derive(_case, np.uint8, tokens.form)


def _case(form: str) -> int:
    return 0 if form == form.lower() else 2 if form.isupper() else 1


def clock(boundary: Ints) -> Ints:
    """Counts tokens, and jumps at each boundary by as much as makes every signal fade."""
    return np.cumsum(1 + REACH * boundary, dtype=np.int32)


class Network:
    def __init__(self, folder: Path) -> None:
        self._lexicon = Lexicon((folder / "entries.txt").read_text(encoding="utf-8").splitlines())
        with np.load(folder / "weights.npz") as saved:
            self._words, self._shapes = saved["words"], saved["shapes"].astype(np.float32)
            self._linears = {
                name: _Linear(saved[name], saved[f"{name}.bias"]) for name in saved if f"{name}.bias" in saved
            }
        self._heads = {name.removeprefix(HEAD): head for name, head in self._linears.items() if name.startswith(HEAD)}

    def __call__(self, tokens: Tokens) -> dict[str, Floats]:
        """By head, the logit of each class at each of the tagged tokens, times `STATE_UNIT`."""
        rows, shape = self._lexicon.rows(tokens), shapes(tokens)
        logits = {name: np.zeros((len(tokens), head.outputs), np.float32) for name, head in self._heads.items()}
        boundaries = np.flatnonzero(tokens.boundary)
        cuts = np.unique([*boundaries[np.searchsorted(boundaries, range(0, len(tokens), _CHUNK))], len(tokens) - 1])
        for start, end in pairwise(cuts.tolist()):
            chunk = slice(start, end + 1)
            states = self._read(rows[chunk], shape[chunk])
            for name, head in self._heads.items():
                logits[name][chunk] = head(states)
        return logits

    def _read(self, rows: Ints, shape: Ints) -> Floats:
        """The last states of whole sentences, which have a boundary at each end."""
        boundaries = np.flatnonzero(rows == 0)
        faded = clock(rows == 0)[:, None] * FADES
        states = self._shapes.take(shape, axis=0)
        states += self._words.take(rows, axis=0)
        states[boundaries] = 0
        windows = np.ndarray((len(rows) - 2, 3 * WIDTH), np.float32, states, strides=states.strides)
        for depth, kind in enumerate(LAYERS):
            seen = windows.copy() if kind == NEAR else self._signals(depth, states, boundaries, faded)[1:-1]
            states[1:-1] += self._linears[f"layers.{depth}"].rectified(seen)
            states[boundaries] = 0
        return states

    def _signals(self, depth: int, states: Floats, boundaries: Ints, faded: Ints) -> Floats:
        """Each token sends signals that fade as they go. Each hears the strongest from its left and from its right."""
        sent = self._linears[f"senders.{depth}"].rectified(states)
        sent[boundaries] = 0
        half = WIDTH // 2
        rightward, leftward = sent[:, :half].astype(np.int32), sent[::-1, half:].astype(np.int32)
        backward = faded[::-1].copy()
        sent[:, :half] = _running_maximum(rightward + faded) - faded
        sent[::-1, half:] = _running_maximum(leftward - backward) + backward
        return sent


def _running_maximum(values: Ints) -> Ints:
    """Over the last `REACH` rows. Doubling the distance is several times as fast as `np.maximum.accumulate`."""
    spare, distance = np.empty_like(values), 1
    while distance < min(REACH, len(values)):
        spare[:distance] = values[:distance]
        np.maximum(values[distance:], values[:-distance], out=spare[distance:])
        values, spare, distance = spare, values, 2 * distance
    return values


class _Linear:
    def __init__(self, weights: Ints, bias: Ints) -> None:
        self._weights = np.ascontiguousarray(weights, np.float32) / WEIGHT_UNIT
        self._bias = bias.astype(np.float32) / WEIGHT_UNIT
        self.outputs = len(bias)

    def __call__(self, inputs: Floats) -> Floats:
        sums = inputs @ self._weights
        sums += self._bias
        return np.rint(sums, out=sums)

    def rectified(self, inputs: Floats) -> Floats:
        sums = self(inputs)
        return sums.clip(np.float32(0), np.float32(CEILING), out=sums)
