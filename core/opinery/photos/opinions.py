"""The words of a batch that scored, as sums and as evidence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from opinery.arrays import Bools, Ints, split_by
from opinery.photos.rules import Evidence
from opinery.rows import MILLION
from opinery.text.tokens import Tokens


@dataclass
class ScoredWords:
    """`Opinions` from arrays with one entry for each word that scored."""

    tokens: Tokens
    skipped: list[str | None]
    places: Ints  # in `tokens`, ascending
    weights: Ints  # signed millionths, after negation
    on_photo: Bools  # PO, or else GS
    targets: Ints  # the place of the feature referred to; 0, a boundary, for none
    negated: Bools

    @cached_property
    def sums(self) -> Ints:
        sums = np.zeros((self.tokens.text_count, 2), np.int64)
        np.add.at(sums, (self.tokens.text[self.places], np.where(self.on_photo, 0, 1)), self.weights)
        return sums

    def evidence(self) -> list[list[Evidence]]:
        tokens, places = self.tokens, self.places
        rows = zip(
            tokens.vocabulary.spell(tokens.word[places]),
            tokens.vocabulary.spell(tokens.lemma[self.targets]),
            self.on_photo.tolist(),
            self.weights.tolist(),
            self.negated.tolist(),
            tokens.start[places].tolist(),
            tokens.end[places].tolist(),
            strict=True,
        )
        evidence = [
            Evidence(word, target or None, "po" if on_photo else "gs", weight / MILLION, negated, start, end)
            for word, target, on_photo, weight, negated, start, end in rows
        ]
        return split_by(tokens.text[places], evidence, tokens.text_count)
