"""Mutual Reinforcement based on Expected values: Figure 2 of Zhang and Liu, with their Eq. 9 and 10."""

from collections.abc import Mapping

import numpy as np

from opinery.base.arrays import Floats
from opinery.reviews.graph import LinkGraph
from opinery.reviews.rules import Solution

SMOOTHING = 0.01  # the paper's lambda
TOLERANCE = 0.01
MOST_STEPS = 100


def mre(graph: LinkGraph, verb_scores: Mapping[str, float], smoothing: float = SMOOTHING) -> Solution:
    """Score the graph's noun terms, starting from stage 1's `verb_scores`. The scores sum to 1.

    With no `verb_scores` this is the paper's baseline MRE-NI, and with no `smoothing` it is MRE-NS.
    """
    if not graph.nouns:
        return Solution({}, [])
    noun_totals = smoothing * len(graph.nouns) + graph.sum_by_noun(graph.count)  # Eq. 9
    verb_totals = smoothing * len(graph.verbs) + graph.sum_by_verb(graph.count)  # Eq. 10
    verbs = _start(graph, verb_scores)
    nouns: Floats = np.zeros(len(graph.nouns))
    changes: list[float] = []
    for _ in range(MOST_STEPS):
        # Smoothing links every verb to every noun, which adds the same amount to each sum.
        noun_sums = graph.sum_by_noun(graph.count * verbs[graph.verb]) + smoothing * verbs.sum()
        new_nouns = _shares(noun_sums / noun_totals)
        verb_sums = graph.sum_by_verb(graph.count * new_nouns[graph.noun]) + smoothing * new_nouns.sum()
        new_verbs = _shares(verb_sums / verb_totals)
        changes.append(float(np.abs(new_nouns - nouns).sum() + np.abs(new_verbs - verbs).sum()) / 2)
        nouns, verbs = new_nouns, new_verbs
        if changes[-1] < TOLERANCE:
            break
    return Solution(dict(zip(graph.nouns, nouns.tolist(), strict=True)), changes)


def _start(graph: LinkGraph, verb_scores: Mapping[str, float]) -> Floats:
    """Lines 1 and 2 of Figure 2. Where they leave every verb at zero, all start equal."""
    lowest = min(verb_scores.values(), default=0.0)
    scores = np.array([verb_scores.get(verb, lowest) for verb in graph.verbs], np.float64)
    return _shares(scores if scores.any() else np.ones_like(scores))


def _shares(scores: Floats) -> Floats:
    shares: Floats = scores / scores.sum()
    return shares
