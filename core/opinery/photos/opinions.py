"""The words of a batch that scored, as sums and as evidence."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from opinery.base.arrays import Bools, Ints, before, split_by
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

    places: Ints  # in the tokens, ascending
    last: Ints  # where it ends
    names: Ints  # in the vocabulary
    weights: Ints  # signed millionths, after negation
    on_photo: Bools  # PO, or else GS
    targets: Ints  # the place of the noun referred to; 0, a boundary, for none
    negated: Bools
    reasons: Ints

    def select(self, which: Bools | Ints) -> "Scored":
        return Scored(*(column[which] for column in self))  # type: ignore[arg-type]


@dataclass(frozen=True)
class ScoredWords:
    """`Opinions` from arrays."""

    tokens: Tokens
    skipped: list[str | None]
    scored: Scored
    more_sums: Ints | None = None  # the columns after PO and GS

    @cached_property
    def sums(self) -> Ints:
        scored = self.scored
        sums = np.zeros((self.tokens.text_count, 2), np.int64)
        np.add.at(sums, (self.tokens.text[scored.places], np.where(scored.on_photo, 0, 1)), scored.weights)
        return sums if self.more_sums is None else np.hstack([sums, self.more_sums])

    def combined(self, combine: Combine) -> "ScoredWords":
        """Under "strongest", each axis keeps only the words of its strongest sentence: the first, on a tie."""
        if combine == "sum":
            return self
        scored = self.scored
        parts, part = np.unique(2 * self.tokens.sentence[scored.places] + scored.on_photo, return_inverse=True)
        strength, owner = np.zeros((2, len(parts)), np.int64)
        np.add.at(strength, part, scored.weights)
        owner[part] = 2 * self.tokens.text[scored.places] + scored.on_photo + 1
        order = np.lexsort((-np.abs(strength), owner))
        strongest = order[owner[order] != before(owner[order])]
        return replace(self, scored=scored.select(np.isin(part, strongest)))

    def evidence(self) -> list[list[Evidence]]:
        tokens, places = self.tokens, self.scored.places
        scored = self.scored.select(np.lexsort((tokens.start[places], tokens.text[places])))  # an emoji may have moved
        evidence = map(
            Evidence,
            tokens.vocabulary.spell(scored.names),
            [target or None for target in tokens.vocabulary.spell(tokens.lemma[scored.targets])],
            np.where(scored.on_photo, "po", "gs").tolist(),
            (scored.weights / MILLION).tolist(),
            scored.negated.tolist(),
            tokens.start[scored.places].tolist(),
            tokens.end[scored.last].tolist(),
            [_REASONS[reason] for reason in scored.reasons.tolist()],
        )
        return split_by(tokens.text[scored.places], list(evidence), tokens.text_count)
