"""The default method's rules: links from mentions, usages from the mentions that say something, and ranking."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from opinery.base.arrays import split_by
from opinery.base.events import Review
from opinery.model.folder import Model
from opinery.reviews.default import cues
from opinery.reviews.default.anchored import anchored_mre
from opinery.reviews.default.contexts import CONTEXT_FORMATS
from opinery.reviews.default.knowledge import Knowledge, learn
from opinery.reviews.default.mentions import Shape, find_mentions
from opinery.reviews.default.phrases import Phrases
from opinery.reviews.default.usages import find_usages
from opinery.reviews.graph import LinkGraph, link_name
from opinery.reviews.rules import Findings, Solution
from opinery.text.reader import Reader
from opinery.text.tokens import Tokens

_LONGEST_TERM = 30


class DefaultReviewRules:
    def __init__(self, model: Model, reader: Reader) -> None:
        self._reader = reader
        self._knowledge = Knowledge(model)

    def read(self, texts: Sequence[str]) -> list[Findings]:
        knowledge = self._knowledge
        tokens = _with_cues_mended(self._reader.tag(self._reader.tokenize(texts)))
        vocabulary = tokens.vocabulary
        found = find_mentions(tokens, Phrases(tokens, knowledge.resource_words))
        nouns = tokens.lemma[found.noun]
        is_term = vocabulary.derive(_could_be_a_term, np.bool_, nouns)
        found = found.select(is_term & ~vocabulary.among(knowledge.ruled_out, nouns))

        terms = knowledge.terms(tokens, found.noun)
        verbs = np.where(found.shape >= Shape.COMPOUND, tokens.word[found.cue], tokens.lemma[found.cue])
        cue_words = zip(vocabulary.spell(verbs), vocabulary.spell(tokens.word[found.particle]), strict=True)
        phrases = [f"{cue} {particle}".replace(" thru", " through") if particle else cue for cue, particle in cue_words]
        contexts = map(str.format, map(CONTEXT_FORMATS.__getitem__, found.shape.tolist()), phrases)
        links = list(map(link_name, contexts, terms))

        usages = dict(find_usages(tokens, found, phrases, terms, knowledge.standing))
        owners = tokens.text[found.noun]
        by_text = split_by(owners[list(usages)], list(usages.values()), len(texts))
        return list(map(Findings, split_by(owners, links, len(texts)), by_text))

    def solve(self, links: Mapping[str, int], previous: Mapping[str, float]) -> Solution:
        graph = LinkGraph.from_counts(links)
        knowledge = self._knowledge
        return anchored_mre(graph, knowledge.verb_priors(graph.verbs), knowledge.noun_priors(graph.nouns), previous)

    def fit(self, batches: Iterable[Sequence[Review]]) -> dict[str, bytes]:
        links: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for batch in batches:
            for review, findings in zip(batch, self.read([review.text for review in batch]), strict=True):
                links[review.domain].update(findings.links)
        return learn(self._knowledge, links)


def _with_cues_mended(tokens: Tokens) -> Tokens:
    places = np.flatnonzero(tokens.word_in(cues.CUE_FORMS))
    word, lemma = tokens.word.copy(), tokens.lemma.copy()
    lemma[places] = tokens.vocabulary.rewrite(cues.verb_of, word[places])
    word[places] = tokens.vocabulary.rewrite(cues.respelt, word[places])
    return replace(tokens, word=word, lemma=lemma)


def _could_be_a_term(word: str) -> bool:
    return 1 < len(word) <= _LONGEST_TERM and word[0].isalpha()
