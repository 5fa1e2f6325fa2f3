"""What a model expects of contexts and nouns, and how that is learned from reviews."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import repeat

import numpy as np

from opinery.base.arrays import Floats
from opinery.base.errors import OpineryError
from opinery.model.folder import Model, numbers_file, terms_file
from opinery.reviews.default.contexts import cue_contexts
from opinery.reviews.default.knowledge import ORDINARY_FILE, Knowledge, NounKind
from opinery.reviews.paper import SEEDS_FILE, VERBS_FILE, verb_scores

_NOUN_PRIORS = {NounKind.RESOURCE: 3.0, NounKind.UNKNOWN: 1.0, NounKind.ORDINARY: 0.3}
_LOWEST_PRIOR = 0.02  # of a context
_DOUBT = 8.0  # links to no seed that each context starts with
_NO_CUE = 0.5  # "pour" and "brew" go with resources, but don't say that they are used up
_ORDINARY_SHARE = 0.3  # of the domains
_FEWEST_DOMAINS = 10  # with fewer, they may all be about one kind of thing, whose resources would seem ordinary


class Priors:
    def __init__(self, model: Model, knowledge: Knowledge) -> None:
        self._verb_priors = {verb: max(score, _LOWEST_PRIOR) for verb, score in verb_scores(model).items()}
        self._noun_priors = {
            noun: _NOUN_PRIORS[knowledge.noun_kind(noun)] for noun in knowledge.seeds | knowledge.ordinary
        }

    def noun_priors(self, nouns: Sequence[str]) -> Floats:
        return np.fromiter(map(self._noun_priors.get, nouns, repeat(_NOUN_PRIORS[NounKind.UNKNOWN])), np.float64)

    def verb_priors(self, verbs: Sequence[str]) -> Floats:
        return np.fromiter(map(self._verb_priors.get, verbs, repeat(_LOWEST_PRIOR)), np.float64)


def learn(knowledge: Knowledge, links_by_domain: Mapping[str, Mapping[str, int]]) -> dict[str, bytes]:
    """A context's prior is the share of its nouns that are seeds, shrunk when it is rare."""
    on_seeds: defaultdict[str, float] = defaultdict(float)
    on_all: defaultdict[str, float] = defaultdict(float)
    spread: Counter[str] = Counter()
    for _, links in sorted(links_by_domain.items()):
        nouns = set()
        for link, count in sorted(links.items()):
            verb, _, noun = link.partition("\t")
            on_all[verb] += math.sqrt(count)
            on_seeds[verb] += math.sqrt(count) * (noun in knowledge.seeds)
            nouns.add(noun)
        spread.update(nouns - knowledge.seeds)
    if not any(on_seeds.values()):
        raise OpineryError(f"no review names a seed: give more reviews, or add your resources to {SEEDS_FILE}")

    with_cues = cue_contexts(knowledge.cues)
    priors = {
        verb: round(on_seeds[verb] / (total + _DOUBT) * (1 if verb in with_cues else _NO_CUE), 3)
        for verb, total in on_all.items()
    }
    telling = sorted((row for row in priors.items() if row[1] > _LOWEST_PRIOR), key=lambda row: (-row[1], row[0]))
    files = {VERBS_FILE: numbers_file("Each context's prior. `fit` writes this file.", telling)}
    if len(links_by_domain) >= _FEWEST_DOMAINS:
        ordinary = sorted(noun for noun, count in spread.items() if count >= _ORDINARY_SHARE * len(links_by_domain))
        files[ORDINARY_FILE] = terms_file("Nouns that many kinds of review share. `fit` writes this file.", ordinary)
    return files
