"""What a model expects of contexts and nouns, and how that is learned from reviews."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import repeat
from statistics import median

import numpy as np

from opinery.base.arrays import Floats
from opinery.base.errors import OpineryError
from opinery.model.folder import Model, numbers_file, terms_file
from opinery.reviews.default.contexts import REMARK_CONTEXT, cue_contexts
from opinery.reviews.default.knowledge import ORDINARY_FILE, Knowledge, NounKind
from opinery.reviews.graph import LinkGraph
from opinery.reviews.paper import SEEDS_FILE, VERBS_FILE, verb_scores

USUAL_SHARES_FILE = "usual-shares.tsv"
_STANDINGS = {NounKind.RESOURCE: 3.0, NounKind.UNKNOWN: 1.0, NounKind.ORDINARY: 0.3}
_LOWEST_PRIOR = 0.02  # of a context
_REMARK_PRIOR = 0.7  # in a model that was fitted without remarks
_STATED_USE_PRIOR = 0.6
_DOUBT = 8.0  # links to no seed that each context starts with
_NO_CUE = 0.5  # "pour" and "brew" go with resources, but don't say that they are used up
_HALVING_SHARE = 0.05  # a resource that usually has this share counts for half
_ORDINARY_SHARE = 0.3  # of the domains
_FEWEST_DOMAINS = 10  # with fewer, they may all be about one kind of thing, whose resources would seem ordinary


class Priors:
    def __init__(self, model: Model, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        scores = {REMARK_CONTEXT: _REMARK_PRIOR} | verb_scores(model)
        self._contexts = {context: max(score, _LOWEST_PRIOR) for context, score in scores.items()}
        self._standings = {noun: _STANDINGS[knowledge.noun_kind(noun)] for noun in knowledge.seeds | knowledge.ordinary}
        self._usual_shares = model.numbers(USUAL_SHARES_FILE)
        if not all(0 <= share <= 1 for share in self._usual_shares.values()):
            raise OpineryError(f"each share in the model's {USUAL_SHARES_FILE} must be from 0 to 1")

    def of_links(self, graph: LinkGraph) -> Floats:
        return _link_priors(self._knowledge, self._contexts, graph)

    def standings(self, graph: LinkGraph) -> Floats:
        """How far each link's noun is believed to be a resource. A remark overrules its being ordinary."""
        unknown = _STANDINGS[NounKind.UNKNOWN]
        of_nouns = _look_up(self._standings, graph.nouns, unknown).take(graph.noun)
        return np.where(graph.verb_in({REMARK_CONTEXT}), np.maximum(of_nouns, unknown), of_nouns)

    def distinctness(self, nouns: Sequence[str]) -> Floats:
        """1 for a resource that few domains have, and near 0 for one that fills the reviews of any."""
        return _HALVING_SHARE / (_HALVING_SHARE + _look_up(self._usual_shares, nouns, 0.0))


def _look_up(values: Mapping[str, float], names: Sequence[str], default: float) -> Floats:
    return np.fromiter(map(values.get, names, repeat(default)), np.float64, len(names))


def _link_priors(knowledge: Knowledge, contexts: Mapping[str, float], graph: LinkGraph) -> Floats:
    """People "use a lot of" many things that are no resource. But of a seed, that is as telling as any context."""
    states_use = graph.verb_in(knowledge.cues.verbs_before)  # a bare verb is the context of a quantified noun
    priors = _look_up(contexts, graph.verbs, _LOWEST_PRIOR).take(graph.verb)
    return np.where(states_use & graph.noun_in(knowledge.seeds), np.maximum(priors, _STATED_USE_PRIOR), priors)


def link_evidence(graph: LinkGraph, link_priors: Floats) -> Floats:
    """The prior counts twice, so that one telling context outweighs several vague ones."""
    return graph.weight * link_priors**2


def learn(knowledge: Knowledge, links_by_domain: Mapping[str, Mapping[str, int]]) -> dict[str, bytes]:
    graphs = [LinkGraph.from_counts(links) for _, links in sorted(links_by_domain.items())]
    priors = _context_priors(knowledge, graphs)
    files = {VERBS_FILE: numbers_file("Each context's prior. `fit` writes this file.", _largest_first(priors))}
    if len(graphs) >= _FEWEST_DOMAINS:
        spread = Counter(noun for graph in graphs for noun in graph.nouns if noun not in knowledge.seeds)
        ordinary = sorted(noun for noun, count in spread.items() if count >= _ORDINARY_SHARE * len(graphs))
        files[ORDINARY_FILE] = terms_file("Nouns that many kinds of review share. `fit` writes this file.", ordinary)
        files[USUAL_SHARES_FILE] = numbers_file(
            "Each resource's share of the evidence in a typical domain. `fit` writes this file.",
            _largest_first(_usual_shares(knowledge, graphs, priors)),
        )
    return files


def _context_priors(knowledge: Knowledge, graphs: Sequence[LinkGraph]) -> dict[str, float]:
    """The share of a context's nouns that are seeds, shrunk when it is rare."""
    on_seeds: defaultdict[str, float] = defaultdict(float)
    on_all: defaultdict[str, float] = defaultdict(float)
    for graph in graphs:
        for verb, noun, weight in zip(graph.verb.tolist(), graph.noun.tolist(), graph.weight.tolist(), strict=True):
            on_all[graph.verbs[verb]] += weight
            on_seeds[graph.verbs[verb]] += weight * (graph.nouns[noun] in knowledge.seeds)
    if not any(on_seeds.values()):
        raise OpineryError(f"no review names a seed: give more reviews, or add your resources to {SEEDS_FILE}")
    with_cues = cue_contexts(knowledge.cues)
    priors = {
        context: round(on_seeds[context] / (total + _DOUBT) * (1 if context in with_cues else _NO_CUE), 3)
        for context, total in on_all.items()
    }
    return {context: prior for context, prior in priors.items() if prior > _LOWEST_PRIOR}


def _usual_shares(knowledge: Knowledge, graphs: Sequence[LinkGraph], priors: Mapping[str, float]) -> dict[str, float]:
    """By the median, so that what fills a few domains and is missing from most has none."""
    shares = []
    for graph in graphs:
        evidence = graph.sum_by_noun(link_evidence(graph, _link_priors(knowledge, priors, graph)))
        of_seeds = {noun: each for noun, each in zip(graph.nouns, evidence, strict=True) if noun in knowledge.seeds}
        total = math.fsum(of_seeds.values())
        shares.append({seed: each / total for seed, each in of_seeds.items()})
    usual = {seed: round(median(domain.get(seed, 0.0) for domain in shares), 3) for seed in knowledge.seeds}
    return {seed: share for seed, share in usual.items() if share}


def _largest_first(values: Mapping[str, float]) -> list[tuple[str, float]]:
    return sorted(values.items(), key=lambda row: (-row[1], row[0]))
