"""MRE anchored to its prior, so that it has one answer wherever it starts.

A step is monotone and concave in the scores, and gives every term more than zero. Such a map has exactly one
fixed point, so starting from the previous scores only saves steps.
"""

from collections.abc import Mapping

import numpy as np

from opinery.base.arrays import Floats
from opinery.model.folder import Model
from opinery.reviews.default.knowledge import Knowledge
from opinery.reviews.default.priors import Priors, learn
from opinery.reviews.graph import LinkGraph
from opinery.reviews.rules import Solution
from opinery.text.reader import Reader

_ANCHOR = 0.8  # the prior's share in a context's score
_DOUBT = 5.0  # links' worth of zeros that every term and context starts with
# An expected value (power 1) buries coffee, which is used up but far more often brewed. A sum (power 0) lifts
# whatever is frequent.
_DILUTION = 0.3
_TOLERANCE = 1e-11
_MOST_STEPS = 500


class AnchoredRanker:
    def __init__(self, model: Model, reader: Reader) -> None:
        self._knowledge = Knowledge(model)
        self._priors = Priors(model, self._knowledge)

    def solve(self, links: Mapping[str, int], previous: Mapping[str, float]) -> Solution:
        graph, priors = LinkGraph.from_counts(links), self._priors
        return anchored_mre(graph, priors.verb_priors(graph.verbs), priors.noun_priors(graph.nouns), previous)

    def fit(self, links_by_domain: Mapping[str, Mapping[str, int]]) -> dict[str, bytes]:
        return learn(self._knowledge, links_by_domain)


def anchored_mre(graph: LinkGraph, verb_priors: Floats, noun_priors: Floats, previous: Mapping[str, float]) -> Solution:
    """Scores from 0 to 1. Priors are above zero."""
    if not graph.nouns:
        return Solution({}, [])
    weight = np.sqrt(graph.count)  # so that many contexts count for more than one repeated
    noun_scale = noun_priors / (_DOUBT + graph.sum_by_noun(weight)) ** _DILUTION
    verb_totals = _DOUBT + graph.sum_by_verb(weight)
    nouns: Floats = np.array([previous.get(noun, 0.0) for noun in graph.nouns])
    changes: list[float] = []
    for _ in range(_MOST_STEPS):
        expected = graph.sum_by_verb(weight * nouns.take(graph.noun)) / verb_totals
        # The prior counts twice, so that one telling context outweighs several vague ones.
        verbs = verb_priors * (_ANCHOR * verb_priors + (1 - _ANCHOR) * expected)
        odds = noun_scale * graph.sum_by_noun(weight * verbs.take(graph.verb))
        earlier, nouns = nouns, odds / (1 + odds)
        changes.append(float(np.abs(nouns - earlier).max()))
        if changes[-1] < _TOLERANCE:
            break
    return Solution(dict(zip(graph.nouns, nouns.tolist(), strict=True)), changes)
