"""Words that say how much."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import zip_longest

from opinery.text.vocabulary import word_set


class Amount(IntEnum):
    SMALL = -1
    UNSTATED = 0
    LARGE = 1
    SOME = 2  # "some", "a bit of": it depends on the resource


_LESS = word_set("less lesser fewer least lower lowest smaller half fraction reduced")
_MORE = word_set("more most higher highest greater bigger larger longer extra twice double triple additional")
_SMALL = word_set("little lil few low small tiny minimal minimum negligible zero no hardly barely modest short")
_LARGE = word_set(
    "lot lots alot allot lotta ton tons tonne tonnes loads heaps gobs much many numerous plenty huge large big high "
    "heavy excess excessive massive enormous insane ridiculous crazy tremendous significant considerable substantial "
    "extensive serious major long countless endless hundreds thousands unnecessary valuable precious hours gallons"
)
_SOME = word_set("some bit several")
_GRADED = word_set("capacity yield quality octane grade end test speed size cup mug")  # "high yield" is no amount
WORDS = _LESS | _MORE | _SMALL | _LARGE | _SOME

QUICKLY = word_set(
    "fast faster fastly quick quickly quicker rapidly rapid soon speedily easily heavily crazy constantly frequently "
    "instantly suddenly drastically"
)
SLOWLY = word_set("slow slowly slower efficiently sparingly economically")


def amount_in(words: Sequence[str]) -> Amount:
    """A comparative decides ("a lot less", "a little more"), and failing that the first word of amount."""
    words = [word for word, next_ in zip_longest(words, words[1:]) if next_ not in _GRADED]
    if _LESS.intersection(words) and "at" not in words:  # "at least"
        return Amount.SMALL
    if _MORE.intersection(words):
        return Amount.LARGE
    for index, word in enumerate(words):
        lead = words[max(0, index - 2) : index]
        if ("quite" in lead and word in WORDS) or word == "fair":
            return Amount.LARGE
        if word in _SOME or (word in ("little", "lil", "few") and lead[-1:] == ["a"]):
            return Amount.LARGE if _LARGE.intersection(words) else Amount.SOME
        if word in _SMALL:
            return Amount.SMALL
        if word in _LARGE:
            return Amount.LARGE
    return Amount.UNSTATED
