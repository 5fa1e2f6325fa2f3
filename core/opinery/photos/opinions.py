"""The words of a batch that scored, as sums and as evidence."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from opinery.base.arrays import Bools, Ints, split_by
from opinery.base.rows import MILLION
from opinery.model.folder import Combine
from opinery.photos.rules import Evidence
from opinery.text.tokens import Tokens


class Reason(IntEnum):
    """What decided a word's sign, if not the word itself."""

    NONE = 0
    EXCESS = 1
    ADVICE = 2
    ABSENCE = 3


_REASONS = [None, "too much", "advice or a wish", "something is missing"]


class Scored(NamedTuple):
    """One entry for each word or phrase that scored."""

    indexes: Ints  # in the tokens, ascending
    last: Ints  # where it ends
    names: Ints  # in the vocabulary
    weights: Ints  # signed millionths, after negation
    on_photo: Bools  # PO, or else GS
    targets: Ints  # the index of the noun referred to; 0, a boundary, for none
    negated: Bools
    reasons: Ints

    def select(self, which: Bools | Ints) -> "Scored":
        return Scored(*(column[which] for column in self))  # type: ignore[arg-type]


@dataclass(frozen=True)
class ScoredWords:
    """What a batch of comments holds."""

    tokens: Tokens
    skipped: list[str | None]  # for each text, why it does not count, if it doesn't
    scored: Scored
    more_sums: Ints | None = None  # the columns after PO and GS

    @cached_property
    def sums(self) -> Ints:
        """A row for each text, in millionths: PO, GS, then whatever `quality` needs. Zero if skipped."""
        scored = self.scored
        sums = np.zeros((self.tokens.text_count, 2), np.int64)
        np.add.at(sums, (self.tokens.text[scored.indexes], np.where(scored.on_photo, 0, 1)), scored.weights)
        return sums if self.more_sums is None else np.hstack([sums, self.more_sums])

    def combined(self, combine: Combine) -> "ScoredWords":
        """Under "strongest", each axis keeps only the words of its strongest sentence: the first, on a tie."""
        if combine == "sum":
            return self
        scored = self.scored
        texts, sentences = self.tokens.text[scored.indexes], self.tokens.sentence[scored.indexes]
        keep = np.zeros_like(scored.on_photo)
        for on_axis in scored.on_photo, ~scored.on_photo:
            keep[on_axis] = in_strongest_sentence(texts[on_axis], sentences[on_axis], scored.weights[on_axis])
        return replace(self, scored=scored.select(keep))

    def evidence(self) -> list[list[Evidence]]:
        """For each text, the words that its PO and GS are the sums of."""
        tokens, indexes = self.tokens, self.scored.indexes
        scored = self.scored.select(
            np.lexsort((tokens.start[indexes], tokens.text[indexes]))
        )  # an emoji may have moved
        evidence = map(
            Evidence,
            tokens.vocabulary.spell(scored.names),
            [target or None for target in tokens.vocabulary.spell(tokens.lemma[scored.targets])],
            np.where(scored.on_photo, "po", "gs").tolist(),
            (scored.weights / MILLION).tolist(),
            scored.negated.tolist(),
            tokens.start[scored.indexes].tolist(),
            tokens.end[scored.last].tolist(),
            [_REASONS[reason] for reason in scored.reasons.tolist()],
        )
        return split_by(tokens.text[scored.indexes], list(evidence), tokens.text_count)


def in_strongest_sentence(texts: Ints, sentences: Ints, weights: Ints) -> Bools:
    """For each word, whether its sentence has the total furthest from zero in its text: the first, on a tie.

    Text 0 has sentences that total 2 + 1 and -4. Text 1 has two that tie.

    >>> texts, sentences = np.array([0, 0, 0, 1, 1]), np.array([0, 0, 1, 2, 3])
    >>> in_strongest_sentence(texts, sentences, np.array([2, 1, -4, 5, -5])).tolist()
    [False, False, True, True, False]
    """
    _, first_word, sentence_of_word = np.unique(sentences, return_index=True, return_inverse=True)
    text_of_sentence = texts[first_word]
    totals = np.zeros(len(first_word), np.int64)
    np.add.at(totals, sentence_of_word, weights)
    strongest_first = np.argsort(-np.abs(totals), kind="stable")
    _, first_of_each_text = np.unique(text_of_sentence[strongest_first], return_index=True)
    return np.isin(sentence_of_word, strongest_first[first_of_each_text])
