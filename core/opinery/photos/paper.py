"""Kisilevich, Rohrdantz, Maidel and Keim (2013), as printed."""

from collections.abc import Iterable, Sequence

import numpy as np

from opinery.base.arrays import Ints
from opinery.base.events import Comment
from opinery.base.rows import MILLION
from opinery.model.folder import Model
from opinery.photos import features
from opinery.photos.counts import WordCounts
from opinery.photos.lexicon import orientations
from opinery.photos.opinions import Scored, ScoredWords
from opinery.photos.patterns import NEGATIONS, is_negated, referents
from opinery.photos.screen import screen
from opinery.photos.weights import WEIGHTS_FILE, Weights, weights_file
from opinery.text.reader import Reader
from opinery.text.tags import ADJECTIVES, NOUNS
from opinery.text.tokens import Tokens
from opinery.text.vocabulary import WordTable


class PatternOpinions:
    def __init__(self, model: Model, reader: Reader) -> None:
        self._reader = reader
        signs = orientations(model) | dict.fromkeys(NEGATIONS, 0)
        self._signs = WordTable(signs, np.int8)
        self._listed = frozenset(signs)
        self._weights = Weights(model)
        self._features = model.terms(features.FEATURES_FILE)

    def find(self, texts: Sequence[str]) -> ScoredWords:
        tokens, skipped = screen(texts, self._reader)
        tokens = self._reader.tag(tokens)
        signs = self._orientation(tokens)
        indexes = np.flatnonzero(signs)
        adjective_weights = self._weights.of(tokens.vocabulary, tokens.word[indexes])
        strengths = np.where(tokens.tag_in(ADJECTIVES)[indexes], adjective_weights, MILLION)
        negated = is_negated(tokens, indexes)
        weights = strengths * np.where(negated, -signs[indexes], signs[indexes])
        targets = referents(tokens, features.is_feature(tokens, self._features), indexes)
        on_photo = (targets > 0) | features.implies_feature(tokens)[indexes]
        scored = Scored(
            indexes, indexes, tokens.word[indexes], weights, on_photo, targets, negated, np.zeros_like(indexes)
        )
        return ScoredWords(tokens, skipped, scored)

    def fit(self, batches: Iterable[Sequence[Comment]]) -> dict[str, bytes]:
        adjectives, nouns = WordCounts(), WordCounts()
        for comments in batches:
            tokens, _ = screen([comment.text for comment in comments], self._reader)
            tokens = self._reader.tag(tokens)
            is_spelt = tokens.vocabulary.derive(str.isalpha, np.bool_, tokens.word)
            adjectives.add(comments, tokens, tokens.word, is_spelt & tokens.tag_in(ADJECTIVES))
            nouns.add(comments, tokens, tokens.lemma, is_spelt & tokens.tag_in(NOUNS))
        return {
            WEIGHTS_FILE: weights_file(adjectives.by_region()),
            features.CANDIDATES_FILE: features.candidates_file(nouns.by_region()),
        }

    def _orientation(self, tokens: Tokens) -> Ints:
        """That of each word, or of its lemma if the word is not listed."""
        entries = np.where(tokens.word_in(self._listed), tokens.word, tokens.lemma)
        return tokens.vocabulary.look_up(self._signs, entries)


class PoAsQuality:
    def __init__(self, model: Model, reader: Reader) -> None:
        """The paper ranks by PO alone, so there is nothing to load."""

    def sums(self, opinions: ScoredWords) -> Ints:
        return np.zeros((opinions.tokens.text_count, 0), np.int64)

    def score(self, comments: int, sums: Sequence[int]) -> float:
        return sums[0] / MILLION
