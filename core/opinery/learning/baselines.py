"""The five baselines of Zhang and Liu's section 4.3, and MRE, all from one tagging of the text."""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from opinery.base.arrays import Ints, before
from opinery.reviews.graph import LinkGraph, link_name
from opinery.reviews.hits import authority_scores
from opinery.reviews.mre import mre
from opinery.reviews.paper import spell_phrases
from opinery.reviews.rules import Solution
from opinery.reviews.triples import find_triples, with_verbs
from opinery.text.tags import COMMON_NOUNS
from opinery.text.tokens import Tokens

_TIE_BREAK = 1e-8  # a triple's worth in TFR: enough to outlast a ranking's rounding


class PaperCounts:
    """One domain's triples and pairs, by link."""

    def __init__(self) -> None:
        self.triples: Counter[str] = Counter()
        self._pairs: Counter[str] = Counter()  # with or without a quantifier

    def include(self, tagged: Tokens) -> None:
        verb, quantifier, noun_end = find_triples(tagged)
        self.triples.update(_links(tagged, verb, quantifier.end, noun_end))
        self._pairs.update(_links(tagged, *_find_pairs(tagged)))

    def solutions(self, verb_scores: Mapping[str, float]) -> dict[str, Solution]:
        """By method, in the order of the paper's tables. Only MRE's keeps its steps."""
        graph = LinkGraph.from_counts(self.triples)
        frequency = graph.sum_by_noun(graph.count)
        links = (link_name(graph.verbs[v], graph.nouns[n]) for v, n in zip(graph.verb, graph.noun, strict=True))
        pairs = graph.sum_by_noun(np.maximum(graph.count, [self._pairs[link] for link in links]))
        scores = {
            "TF": dict(zip(graph.nouns, frequency.tolist(), strict=True)),
            "TFR": dict(zip(graph.nouns, (frequency / pairs + _TIE_BREAK * frequency).tolist(), strict=True)),
            "HITS": authority_scores(graph),
            "MRE-NI": mre(graph, {}).scores,
            "MRE-NS": mre(graph, verb_scores, smoothing=0).scores,
        }
        return {method: Solution(found, []) for method, found in scores.items()} | {"MRE": mre(graph, verb_scores)}


def _find_pairs(tagged: Tokens) -> tuple[Ints, Ints, Ints]:
    """Each noun term that has a verb by the triples' rule: the verb, and the term's start and end."""
    is_noun = tagged.tag_in(COMMON_NOUNS)
    noun = np.flatnonzero(is_noun & ~before(is_noun))
    paired, verb, noun_end = with_verbs(tagged, noun, noun)
    return verb, noun[paired], noun_end


def _links(tagged: Tokens, verb: Ints, noun_start: Ints, noun_end: Ints) -> Iterator[str]:
    nouns = spell_phrases(tagged.vocabulary, tagged.lemma, noun_start, noun_end)
    return map(link_name, tagged.vocabulary.spell(tagged.lemma[verb]), nouns)
