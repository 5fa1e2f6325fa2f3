"""Gives each opinion word a sign, an axis and its Eq. 1 weight, by the words around it."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from opinery.base.events import Comment
from opinery.model.folder import Model
from opinery.photos import features
from opinery.photos.counts import WordCounts
from opinery.photos.default.axes import Axes, Opinion
from opinery.photos.default.entries import EntryMatcher
from opinery.photos.default.signs import in_context
from opinery.photos.default.spelling import SpellingCorrector
from opinery.photos.default.targets import find_targets
from opinery.photos.lexicon import ORIENTATIONS_FILE, orientations
from opinery.photos.opinions import Scored, ScoredWords
from opinery.photos.screen import screen
from opinery.photos.weights import WEIGHTS_FILE, Weights, weights_file
from opinery.text.reader import Reader
from opinery.text.tags import NOUNS
from opinery.text.vocabulary import word_set

_OFTEN_STRETCHED = word_set("so too very")
_MOST_WEIGHT_OF_A_COMMON_WORD = 2.4


class OpinionsInContext:
    def __init__(self, model: Model, reader: Reader) -> None:
        self._reader = reader
        signs = orientations(model)
        own = {entry: signs[entry] for entry in model.numbers(ORIENTATIONS_FILE)}
        self._entries = EntryMatcher(own, signs, reader)
        self._listed = frozenset(own)
        self._weights = Weights(model)
        self._axes = Axes(model)
        weights = model.numbers(WEIGHTS_FILE)
        common = {word for word in own if own[word] and weights.get(word, math.inf) < _MOST_WEIGHT_OF_A_COMMON_WORD}
        self._corrector = SpellingCorrector(
            frozenset(signs) | self._axes.features | _OFTEN_STRETCHED, common | self._axes.features
        )

    def fit(self, batches: Iterable[Sequence[Comment]]) -> dict[str, bytes]:
        """Eq. 1 runs on all that scores, so that "love" and "well done" are weighed as adjectives are."""
        opinion_words, nouns = WordCounts(), WordCounts()
        for comments in batches:
            opinions = self.find([comment.text for comment in comments])
            tokens, scored = opinions.tokens, opinions.scored
            names, scores = tokens.word.copy(), np.zeros(len(tokens), np.bool_)
            names[scored.indexes], scores[scored.indexes] = scored.names, True
            opinion_words.add(comments, tokens, names, scores)
            is_spelt = tokens.vocabulary.derive(str.isalpha, np.bool_, tokens.word)
            nouns.add(comments, tokens, tokens.lemma, is_spelt & tokens.tag_in(NOUNS))
        return {
            WEIGHTS_FILE: weights_file(opinion_words.by_region()),
            features.CANDIDATES_FILE: features.candidates_file(nouns.by_region()),
        }

    def find(self, texts: Sequence[str]) -> ScoredWords:
        tokens, skipped = screen(texts, self._reader, spam_too=True)
        tokens = self._reader.tag(self._corrector.mend(tokens))
        among = tokens.vocabulary.among
        entries = self._entries.find(tokens)
        is_feature = (tokens.lemma_in(self._axes.features) | tokens.word_in(self._axes.features)) & (entries.sign == 0)
        of_subject = among(self._axes.subject_words, entries.name)
        signs = in_context(tokens, entries, is_feature, of_subject)

        indexes = np.flatnonzero(signs.sign)
        names, reasons = entries.name[indexes], signs.reason[indexes]
        targets = find_targets(tokens, indexes, entries.last[indexes], is_feature, signs.sign != 0)
        is_listed = among(self._listed, names) | signs.negated[indexes]
        opinion = Opinion(indexes, names, signs.sign[indexes], targets, is_listed, reasons > 0)
        on_photo, on_subject = self._axes.assign(tokens, is_feature, opinion)
        weights = self._weights.of(tokens.vocabulary, names) * signs.sign[indexes]
        scored = Scored(
            indexes, entries.last[indexes], names, weights, on_photo, targets, signs.negated[indexes], reasons
        )
        return ScoredWords(tokens, skipped, scored.select(on_photo | on_subject))
