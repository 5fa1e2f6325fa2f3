"""How well a ranking of photos agrees with people's ratings (section 5)."""

from collections.abc import Mapping, Sequence

import msgspec
import numpy as np
from scipy.stats import kendalltau, spearmanr

from opinery.base.arrays import Floats
from opinery.base.rows import PHOTO_SCORES, PhotoRow, PhotoScore


class Agreement(msgspec.Struct):
    """The figures are null if all photos have the same score, or the same rating."""

    method: str
    by: PhotoScore
    photos: int
    spearman: float | None = None
    kendall: float | None = None
    icc: float | None = None


def agreements(method: str, rows: Sequence[PhotoRow], ratings: Mapping[str, float]) -> list[Agreement]:
    """One for each score. Every row has a rating."""
    rated = np.array([ratings[row.photo] for row in rows])
    return [
        Agreement(method, by, len(rows), *_figures(np.array([getattr(row, by) for row in rows]), rated))
        for by in PHOTO_SCORES
    ]


def _figures(scores: Floats, ratings: Floats) -> list[float]:
    if len(set(scores)) < 2 or len(set(ratings)) < 2:
        return []
    icc = intraclass_correlation(np.column_stack([scores, _dealt(scores, ratings)]))
    return [round(float(figure), 6) for figure in (spearmanr(scores, ratings)[0], kendalltau(scores, ratings)[0], icc)]


def _dealt(scores: Floats, ratings: Floats) -> Floats:
    """As in the paper, the photo that people put in place i gets the i-th score. Tied photos share theirs."""
    _, tie, sizes = np.unique(ratings, return_inverse=True, return_counts=True)
    dealt: Floats = (np.bincount(np.sort(tie), np.sort(scores)) / sizes)[tie]
    return dealt


def intraclass_correlation(table: Floats) -> float:
    """Shrout and Fleiss's ICC(1,1), of a row for each photo and a column for each judge."""
    judges = table.shape[1]
    between, within = judges * table.mean(axis=1).var(ddof=1), table.var(axis=1, ddof=1).mean()
    return float((between - within) / (between + (judges - 1) * within))
