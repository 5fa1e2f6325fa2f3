"""Finds links in every shape of mention, and not only the paper's triples."""

from dataclasses import dataclass, replace

import numpy as np

from opinery.model.folder import Model
from opinery.reviews.default.contexts import CONTEXT_FORMATS
from opinery.reviews.default.cues import Cues
from opinery.reviews.default.knowledge import Knowledge
from opinery.reviews.default.mentions import Mentions, Shape, find_mentions
from opinery.reviews.default.phrases import Phrases
from opinery.reviews.links import Links
from opinery.text.reader import Reader, TextBatch
from opinery.text.tokens import Tokens

_LONGEST_TERM = 30


@dataclass(frozen=True)
class CueLinks(Links):
    mentions: Mentions


class CueFinder:
    def __init__(self, model: Model, reader: Reader) -> None:
        self._knowledge = Knowledge(model)

    def find(self, batch: TextBatch) -> CueLinks:
        knowledge = self._knowledge
        tokens = _with_cues_mended(batch.tagged, knowledge.cues)
        vocabulary = tokens.vocabulary
        found = find_mentions(tokens, Phrases(tokens, knowledge.resource_words, knowledge.words, knowledge.cues))
        nouns = tokens.lemma[found.noun]
        is_term = vocabulary.derive(_could_be_a_term, np.bool_, nouns)
        found = found.select(is_term & ~vocabulary.among(knowledge.ruled_out, nouns))

        terms = knowledge.terms(tokens, found.noun)
        verbs = np.where(found.shape >= Shape.COMPOUND, tokens.word[found.cue], tokens.lemma[found.cue])
        cue_words = zip(vocabulary.spell(verbs), vocabulary.spell(tokens.word[found.particle]), strict=True)
        phrases = [f"{cue} {particle}".replace(" thru", " through") if particle else cue for cue, particle in cue_words]
        contexts = map(str.format, map(CONTEXT_FORMATS.__getitem__, found.shape.tolist()), phrases)
        first, last = np.minimum(found.cue, found.noun), np.maximum.reduce([found.cue, found.particle, found.noun])
        return CueLinks(tokens, first, last, phrases, list(contexts), terms, found)


def _with_cues_mended(tokens: Tokens, cues: Cues) -> Tokens:
    indexes = np.flatnonzero(tokens.word_in(cues.forms))
    word, lemma = tokens.word.copy(), tokens.lemma.copy()
    lemma[indexes] = tokens.vocabulary.rewrite(cues.verb_of, word[indexes])
    word[indexes] = tokens.vocabulary.rewrite(cues.respelt, word[indexes])
    return replace(tokens, word=word, lemma=lemma)


def _could_be_a_term(word: str) -> bool:
    return 1 < len(word) <= _LONGEST_TERM and word[0].isalpha()
