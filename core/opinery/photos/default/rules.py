"""The default method's rules: each opinion word gets a sign, an axis and its Eq. 1 weight."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from opinery.base.events import Comment
from opinery.model.folder import Model
from opinery.photos import features
from opinery.photos.counts import WordCounts
from opinery.photos.default.axes import Axes, Opinion
from opinery.photos.default.entries import Lexicon
from opinery.photos.default.signs import in_context
from opinery.photos.default.spelling import Speller
from opinery.photos.default.targets import find_targets
from opinery.photos.lexicon import ORIENTATIONS_FILE, orientations
from opinery.photos.opinions import Scored, ScoredWords
from opinery.photos.quality import Quality
from opinery.photos.screen import screen
from opinery.photos.weights import WEIGHTS_FILE, Weights, weights_file
from opinery.text.reader import Reader
from opinery.text.tags import NOUNS
from opinery.text.vocabulary import word_set

_OFTEN_STRETCHED = word_set("so too very")
_MOST_WEIGHT_OF_A_COMMON_WORD = 2.4


class DefaultCommentRules:
    def __init__(self, model: Model, reader: Reader) -> None:
        self._reader = reader
        self._combine = model.settings.combine
        self._quality = Quality(model)
        signs = orientations(model)
        own = {entry: signs[entry] for entry in model.numbers(ORIENTATIONS_FILE)}
        self._lexicon = Lexicon(own, signs, reader)
        self._listed = frozenset(own)
        self._weights = Weights(model)
        self._axes = Axes(model)
        weights = model.numbers(WEIGHTS_FILE)
        common = {word for word in own if own[word] and weights.get(word, math.inf) < _MOST_WEIGHT_OF_A_COMMON_WORD}
        self._speller = Speller(frozenset(signs) | self._axes.features | _OFTEN_STRETCHED, common | self._axes.features)

    def read(self, texts: Sequence[str]) -> ScoredWords:
        opinions = self._score_words(texts)
        return replace(opinions.combined(self._combine), more_sums=self._quality.sums(opinions.tokens, opinions))

    def quality(self, comments: int, sums: Sequence[int]) -> float:
        return self._quality.score(comments, sums[2:])

    def fit(self, batches: Iterable[Sequence[Comment]]) -> dict[str, bytes]:
        """Eq. 1 runs on all that scores, so that "love" and "well done" are weighed as adjectives are."""
        opinion_words, nouns = WordCounts(), WordCounts()
        for comments in batches:
            opinions = self._score_words([comment.text for comment in comments])
            tokens, scored = opinions.tokens, opinions.scored
            names, scores = tokens.word.copy(), np.zeros(len(tokens), np.bool_)
            names[scored.places], scores[scored.places] = scored.names, True
            opinion_words.add(comments, tokens, names, scores)
            is_spelt = tokens.vocabulary.derive(str.isalpha, np.bool_, tokens.word)
            nouns.add(comments, tokens, tokens.lemma, is_spelt & tokens.tag_in(NOUNS))
        return {
            WEIGHTS_FILE: weights_file(opinion_words.by_region()),
            features.CANDIDATES_FILE: features.candidates_file(nouns.by_region()),
        }

    def _score_words(self, texts: Sequence[str]) -> ScoredWords:
        tokens, skipped = screen(texts, self._reader, spam_too=True)
        tokens = self._reader.tag(self._speller.mend(tokens))
        among = tokens.vocabulary.among
        entries = self._lexicon.find(tokens)
        is_feature = (tokens.lemma_in(self._axes.features) | tokens.word_in(self._axes.features)) & (entries.sign == 0)
        of_subject = among(self._axes.subject_words, entries.name)
        signs = in_context(tokens, entries, is_feature, of_subject)

        places = np.flatnonzero(signs.sign)
        names, reasons = entries.name[places], signs.reason[places]
        targets = find_targets(tokens, places, entries.last[places], is_feature, signs.sign != 0)
        is_listed = among(self._listed, names) | signs.negated[places]
        opinion = Opinion(places, names, signs.sign[places], targets, is_listed, reasons > 0)
        on_photo, on_subject = self._axes.assign(tokens, is_feature, opinion)
        weights = self._weights.of(tokens.vocabulary, names) * signs.sign[places]
        scored = Scored(places, entries.last[places], names, weights, on_photo, targets, signs.negated[places], reasons)
        return ScoredWords(tokens, skipped, scored.select(on_photo | on_subject))
