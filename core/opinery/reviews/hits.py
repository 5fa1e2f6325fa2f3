"""Kleinberg's HITS, with verbs as hubs and noun terms as authorities."""

import numpy as np

from opinery.base.arrays import Floats
from opinery.reviews.graph import LinkGraph

_TOLERANCE = 1e-10
_MOST_STEPS = 1000


def hub_scores(graph: LinkGraph) -> dict[str, float]:
    """Each verb's score, scaled so that the best is 1. A link counts once, however often it occurs."""
    return dict(zip(graph.verbs, _hubs(graph).tolist(), strict=True))


def authority_scores(graph: LinkGraph) -> dict[str, float]:
    """Each noun term's score: the sum of its verbs'."""
    return dict(zip(graph.nouns, graph.sum_by_noun(_hubs(graph)[graph.verb]).tolist(), strict=True))


def _hubs(graph: LinkGraph) -> Floats:
    hubs: Floats = np.ones(len(graph.verbs))
    for _ in range(_MOST_STEPS):
        authorities = graph.sum_by_noun(hubs[graph.verb])
        sums = graph.sum_by_verb(authorities[graph.noun])
        earlier, hubs = hubs, sums / sums.max(initial=1)
        if np.abs(hubs - earlier).max(initial=0) < _TOLERANCE:
            break
    return hubs
