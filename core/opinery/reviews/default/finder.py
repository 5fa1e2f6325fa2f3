"""Finds links in every shape of mention, and not only the paper's triples. Every remark is a link too."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from opinery.model.folder import Model
from opinery.reviews.default.contexts import CONTEXT_FORMATS, REMARK_CONTEXT, cue_contexts
from opinery.reviews.default.cues import Cues
from opinery.reviews.default.knowledge import Knowledge
from opinery.reviews.default.mentions import Mentions, Shape, find_mentions
from opinery.reviews.default.names import ResourceNames
from opinery.reviews.default.phrases import Phrases
from opinery.reviews.default.remarks import Remark, find_remarks
from opinery.reviews.links import Links
from opinery.text.reader import Reader, TextBatch
from opinery.text.tokens import Tokens


@dataclass(frozen=True)
class CueLinks(Links):
    mentions: Mentions  # a remark that has no context is its own cue, and has no verb
    remarks: dict[int, Remark]  # by link


class CueFinder:
    def __init__(self, model: Model, reader: Reader) -> None:
        self._knowledge = Knowledge(model)
        self._names = ResourceNames(model, self._knowledge)
        self._cue_contexts = cue_contexts(self._knowledge.cues)

    def find(self, batch: TextBatch, domains: Sequence[str]) -> CueLinks:
        knowledge = self._knowledge
        tokens = _with_cues_mended(batch.tagged, knowledge.cues)
        phrases = Phrases(tokens, knowledge.resource_words, knowledge.words, knowledge.cues)
        names = self._names.in_batch(tokens, phrases, domains)
        found = find_mentions(tokens, phrases)
        verbs = _verbs(tokens, found)
        contexts = list(map(str.format, map(CONTEXT_FORMATS.__getitem__, found.shape.tolist()), verbs))
        terms = names.of_links(found.noun)
        is_cued = np.fromiter(map(self._cue_contexts.__contains__, contexts), np.bool_)

        alone = []
        remarks: dict[int, Remark] = {}
        for remark in find_remarks(tokens, batch.logits, names, found.select(is_cued)):
            governing = range(*np.searchsorted(found.noun, [remark.noun, remark.noun + 1]))
            link = max(governing, key=is_cued.__getitem__, default=len(terms))
            if governing and f"{verbs[link]} {remark.resource}" in self._names.idioms:
                continue
            if governing:
                terms[link] = remark.resource
            else:
                alone.append(remark.noun)
                verbs.append("")
                contexts.append(REMARK_CONTEXT)
                terms.append(remark.resource)
            remarks[link] = remark
        found = found.with_bare_nouns(np.array(alone, np.intp))

        order = np.argsort(found.noun, kind="stable").tolist()
        kept = list(compress(order, map(terms.__getitem__, order)))
        found = found.select(np.array(kept, np.intp))
        first, last = np.minimum(found.cue, found.noun), np.maximum.reduce([found.cue, found.particle, found.noun])
        verbs, contexts, terms = ([column[link] for link in kept] for column in (verbs, contexts, terms))
        remarks = {place: remarks[link] for place, link in enumerate(kept) if link in remarks}
        return CueLinks(tokens, first, last, verbs, contexts, terms, found, remarks)


def _verbs(tokens: Tokens, found: Mentions) -> list[str]:
    spell = tokens.vocabulary.spell
    cues = np.where(found.shape >= Shape.COMPOUND, tokens.word[found.cue], tokens.lemma[found.cue])
    cue_words = zip(spell(cues), spell(tokens.word[found.particle]), strict=True)
    return [f"{cue} {particle}".replace(" thru", " through") if particle else cue for cue, particle in cue_words]


def _with_cues_mended(tokens: Tokens, cues: Cues) -> Tokens:
    indexes = np.flatnonzero(tokens.word_in(cues.forms))
    word, lemma = tokens.word.copy(), tokens.lemma.copy()
    lemma[indexes] = tokens.vocabulary.rewrite(cues.verb_of, word[indexes])
    word[indexes] = tokens.vocabulary.rewrite(cues.respelt, word[indexes])
    return replace(tokens, word=word, lemma=lemma)
