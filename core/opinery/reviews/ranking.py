"""The order of a domain's resources."""

from collections.abc import Mapping
from operator import itemgetter

_SCORE_STEPS = 1e9  # beyond nine digits, scores depend on where the solver started


def rank_terms(scores: Mapping[str, float]) -> list[tuple[str, float]]:
    """Best first, with ties by name."""
    by_name = [(term, round(scores[term] * _SCORE_STEPS) / _SCORE_STEPS) for term in sorted(scores)]
    return sorted(by_name, key=itemgetter(1), reverse=True)
