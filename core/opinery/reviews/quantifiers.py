"""The quantifiers of Zhang and Liu's Table 1, and the polarity that their Figure 1 gives each."""

from typing import NamedTuple

import numpy as np

from opinery.base.arrays import Ints, after
from opinery.reviews.rules import Polarity
from opinery.text.tokens import Tokens

_PHRASES: dict[Polarity, list[str]] = {
    # Rules 1 and 2: no, little or less. Table 1 lacks "no", but rule 1 needs it.
    "praise": ["no/few/little/less/least", "a few/little", "a small/tiny number/quantity/amount of"],
    # Rules 3 and 4: a large quantity, or more.
    "complaint": [
        "numerous/many/much/more/most",
        "a large/huge number/quantity/amount of",
        "lots/tons/ton/lot/plenty/deal/load/loads of",
        "a ton/lot/deal/load of",
    ],
    "neutral": ["some/several"],
}
_PATTERNS = [
    ([frozenset(choices.split("/")) for choices in phrase.split()], polarity)
    for polarity, phrases in _PHRASES.items()
    for phrase in phrases
]
_LENGTHS = np.array([len(pattern) for pattern, _ in _PATTERNS])


class Quantifiers(NamedTuple):
    """The quantifiers of a batch, in the order of the text."""

    start: Ints
    end: Ints  # the token after the quantifier
    pattern: Ints

    def polarities(self) -> list[Polarity]:
        return [_PATTERNS[pattern][1] for pattern in self.pattern.tolist()]

    def select(self, indexes: Ints) -> "Quantifiers":
        return Quantifiers(*(column[indexes] for column in self))


def find_quantifiers(tokens: Tokens) -> Quantifiers:
    """Needs no tags. Of those that end on one word, the longest wins: "a few", not "few".

    >>> found = find_quantifiers(tokenize("A few pods, lots of ink"))
    >>> found.start.tolist(), found.end.tolist(), found.polarities()
    ([1, 5], [3, 7], ['praise', 'complaint'])
    """
    matches = [tokens.phrase_starts(pattern) for pattern, _ in _PATTERNS]
    pattern = np.repeat(np.arange(len(matches)), [len(starts) for starts in matches])
    start = np.concatenate(matches)
    end = start + _LENGTHS[pattern]
    order = np.lexsort((-start, end))
    return Quantifiers(start, end, pattern).select(order[end[order] != after(end[order])])
