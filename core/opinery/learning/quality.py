"""Learns the clues' weights from ratings: least squares, with each weight pulled toward where it started."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import spearmanr

from opinery.base.arrays import Floats
from opinery.base.errors import OpineryError
from opinery.base.events import Comment
from opinery.base.rows import MILLION
from opinery.learning.quality_examples import Examples, normal_scores
from opinery.model.folder import Model
from opinery.photos.quality.clues import ANY_COMMENT
from opinery.photos.quality.score import level_off
from opinery.photos.quality.table import QUALITY_FILE, ClueWeights

FEWEST_PHOTOS = 50
FOLDS = 5
PULL = 6.0
_PULLS_TRIED = PULL, 4 * PULL
_LEAST_GAIN = 0.005  # in Spearman's rho
_FEWEST_COMMENTS = 3  # that have a clue, for its weight to be learned
_RARE, _USUAL = 8, 200  # comments
_STEPS = 150
_FIRST_STEP = 0.03


class Refit(NamedTuple):
    model: Model
    photos: int
    before: float  # Spearman's rho
    after: float  # the same, cross-validated; equal to `before` if the model is as it was


def refit_quality(model: Model, comments: Sequence[Comment], ratings: Mapping[str, float]) -> Refit:
    """The weights change only if that ranks held-out photos better. The comments are those that may count."""
    if model.parts.get("quality") != "learned":
        raise OpineryError("only the default method learns from ratings: under `paper`, quality is PO")
    examples = Examples.read(model, [comment for comment in comments if comment.photo in ratings])
    if (photos := len(examples.photos)) < FEWEST_PHOTOS:
        raise OpineryError(
            f"{photos:,} of {len(ratings):,} rated photos have comments that count, and {FEWEST_PHOTOS} must: "
            "check that both files name the photos alike"
        )
    targets, start = normal_scores(ratings, examples.photos), ClueWeights.load(model)
    if not np.ptp(targets):
        raise OpineryError("all the photos have the same rating: give ratings that tell them apart")
    folds = np.arange(photos) % FOLDS

    def held_out(pull: float) -> float:
        predicted = np.zeros(photos)
        for fold in range(FOLDS):
            weights = learn(examples, targets, 1.0 * (folds != fold), start, pull)
            predicted[folds == fold] = predict(examples, weights)[folds == fold]
        return _spearman(predicted, targets)

    before = _spearman(predict(examples, start), targets)
    after, pull = max((held_out(pull), pull) for pull in _PULLS_TRIED)
    if after < before + _LEAST_GAIN:
        return Refit(model, photos, before, before)
    weights = learn(examples, targets, np.ones(photos), start, pull)
    return Refit(model.with_files({QUALITY_FILE: weights.as_file()}), photos, before, after)


def predict(examples: Examples, table: ClueWeights) -> Floats:
    weights = table.of(examples.keys) / MILLION
    predicted: Floats = examples.pooling @ (weights[ANY_COMMENT] + level_off(examples.clues @ weights)[0])
    return predicted


def learn(examples: Examples, targets: Floats, importance: Floats, start: ClueWeights, pull: float) -> ClueWeights:
    """A photo whose importance is zero has no part in it."""
    pooling, targets, importance = examples.pooling[importance > 0], targets[importance > 0], importance[importance > 0]
    pooling, clues = pooling[:, pooling.indices], examples.clues[pooling.indices]
    first = start.of(examples.keys) / MILLION
    totals = clues @ first
    uses = np.bincount(clues.indices, minlength=len(first))
    uses[ANY_COMMENT] = clues.shape[0]
    learned = np.flatnonzero((uses >= _FEWEST_COMMENTS) | (examples.keys == ANY_COMMENT))
    clues = clues[:, learned]
    pulls = pull * np.sqrt(np.maximum(uses[learned], _RARE) / _USUAL)  # common words are mostly small talk

    def gradient(changes: Floats) -> Floats:
        verdicts, slopes = level_off(totals + clues @ changes)
        errors = pooling @ (verdicts + first[ANY_COMMENT] + changes[ANY_COMMENT]) - targets
        blame = (importance * errors) @ pooling
        result: Floats = (blame * slopes) @ clues + pulls * changes
        result[ANY_COMMENT] = blame.sum()
        return result

    keys = np.union1d(start.keys, examples.keys[learned])
    weights = start.of(keys)
    changes = _descend(gradient, len(learned))
    weights[np.searchsorted(keys, examples.keys[learned])] += np.rint(changes * MILLION).astype(np.int64)
    return ClueWeights(keys, weights)


def _descend(gradient: Callable[[Floats], Floats], size: int) -> Floats:
    """Adam, from zero. SciPy's solvers go through BLAS, whose rounding changes with the number of threads."""
    point, mean, square = np.zeros((3, size))
    for step in range(1, _STEPS + 1):
        slope = gradient(point)
        mean += (slope - mean) * max(0.2, 1 / step)
        square += (slope * slope - square) * max(0.02, 1 / step)
        point -= _FIRST_STEP * (1 - step / _STEPS) * mean / (np.sqrt(square) + 0.01)
    found: Floats = point
    return found


def _spearman(predicted: Floats, targets: Floats) -> float:
    return float(spearmanr(predicted, targets)[0]) if np.ptp(predicted) else 0.0
