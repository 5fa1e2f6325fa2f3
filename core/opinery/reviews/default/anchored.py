"""MRE anchored to its prior, so that it has one answer wherever it starts.

A step is monotone and concave in the scores, and gives every ranked term more than zero. Such a map has exactly one
fixed point, so starting from the previous scores only saves steps. Which terms are ranked is settled before the
first step, and the others stay at zero, so the ranking is all that the next run needs.
"""

from collections.abc import Mapping
from itertools import compress

import numpy as np

from opinery.base.arrays import Bools, Floats
from opinery.model.folder import Model
from opinery.reviews.default.contexts import REMARK_CONTEXT
from opinery.reviews.default.knowledge import Knowledge
from opinery.reviews.default.priors import Priors, learn, link_evidence
from opinery.reviews.graph import LinkGraph
from opinery.reviews.rules import Solution
from opinery.text.reader import Reader

_ANCHOR = 0.8  # the prior's share in a context's score
_DOUBT = 5.0  # links' worth of zeros that every term and context starts with
# An expected value (power 1) buries coffee, which is used up but far more often brewed. A sum (power 0) lifts
# whatever is frequent.
_DILUTION = 0.3
_LEAST_PURITY = 0.01
_LEAST_SUPPORT = 0.12  # in a large graph
_MIDDLING_GRAPH = 200  # links
_DOUBTED_REMARKS_WEIGHT = 2.0  # their one context stands for many wordings, so it is not doubted whole
_TOLERANCE = 1e-11
_MOST_STEPS = 500


class AnchoredRanker:
    def __init__(self, model: Model, reader: Reader) -> None:
        self._knowledge = Knowledge(model)
        self._priors = Priors(model, self._knowledge)

    def solve(self, links: Mapping[str, int], previous: Mapping[str, float]) -> Solution:
        return anchored_mre(LinkGraph.from_counts(links), self._priors, previous)

    def fit(self, links_by_domain: Mapping[str, Mapping[str, int]]) -> dict[str, bytes]:
        return learn(self._knowledge, links_by_domain)


def anchored_mre(graph: LinkGraph, priors: Priors, previous: Mapping[str, float]) -> Solution:
    """Scores from 0 to 1, for the terms that have enough support."""
    if not graph.nouns:
        return Solution({}, [])
    weight, link_priors = graph.weight, priors.of_links(graph)
    standings = priors.standings(graph)
    dilution = (_DOUBT + graph.sum_by_noun(weight)) ** _DILUTION
    is_ranked = _has_support(graph, link_priors, standings, dilution)
    noun_scale = is_ranked * priors.distinctness(graph.nouns) / dilution
    pull = standings * weight * link_priors
    verb_totals = _DOUBT + graph.sum_by_verb(weight)
    nouns: Floats = np.array([previous.get(noun, 0.0) for noun in graph.nouns])
    changes: list[float] = []
    for _ in range(_MOST_STEPS):
        expected = graph.sum_by_verb(weight * nouns.take(graph.noun)) / verb_totals
        contexts = _ANCHOR * link_priors + (1 - _ANCHOR) * expected.take(graph.verb)
        odds = noun_scale * graph.sum_by_noun(pull * contexts)
        earlier, nouns = nouns, odds / (1 + odds)
        changes.append(float(np.abs(nouns - earlier).max()))
        if changes[-1] < _TOLERANCE:
            break
    return Solution(dict(compress(zip(graph.nouns, nouns.tolist(), strict=True), is_ranked)), changes)


def _has_support(graph: LinkGraph, link_priors: Floats, standings: Floats, dilution: Floats) -> Bools:
    evidence = link_evidence(graph, link_priors)
    # The product itself is named in every kind of context, and so in a few telling ones.
    is_pure = graph.sum_by_noun(standings * evidence) >= _LEAST_PURITY * graph.sum_by_noun(graph.weight)

    # The larger a graph, the more flukes and idioms it holds: the bar rises, and a term's best link counts less.
    size = len(graph.count) / (len(graph.count) + _MIDDLING_GRAPH)
    evidence = np.minimum(standings, 1) * evidence  # being a seed does not make a noun this domain's resource
    most_doubted = np.where(graph.verb_in({REMARK_CONTEXT}), _DOUBTED_REMARKS_WEIGHT * link_priors**2, np.inf)
    support = graph.sum_by_noun(evidence) - size * graph.max_by_noun(np.minimum(evidence, most_doubted))
    return is_pure & (support >= size * _LEAST_SUPPORT * dilution)
