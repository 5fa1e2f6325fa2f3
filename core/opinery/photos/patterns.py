"""Opinion reference patterns (section 4.4.3) and negation (section 4.4.4)."""

import numpy as np

from opinery.base.arrays import Bools, Ints
from opinery.text.tags import ADJECTIVES, ADVERBS, NOUNS, VERBS, Tag
from opinery.text.tokens import Tokens
from opinery.text.vocabulary import word_set

NEGATIONS = word_set("not no never neither nor none nothing without hardly barely cannot")
_NEGATION_REACH = 3  # tokens
_CLAUSE_BREAKS = word_set(", ; : ( ) - -- but though although")

_CLASSES = {
    "JJ": ADJECTIVES | {Tag.VBN, Tag.VBG},  # participles too: "stunning", "blurred"
    "NN": NOUNS,
    "VB": VERBS,
    "RB": ADVERBS,
    "DT": frozenset({Tag.DT, Tag.PRPS}),
    "CC": frozenset({Tag.CC, Tag.PUNCT}),
}
# The word in brackets refers to the feature F. The first pattern that fits decides.
_PATTERNS = [
    "[JJ] F",  # great shot
    "[JJ] JJ F",  # nice warm light
    "[JJ] NN F",  # great macro shot
    "[JJ] CC JJ F",  # strong and moving image
    "[RB] JJ F",  # beautifully lit photo
    "F VB [JJ]",  # the light is perfect
    "F VB RB [JJ]",  # the light is really nice
    "F VB RB RB [JJ]",  # the light is not very good
    "F VB JJ CC [JJ]",  # the colours are rich and beautiful
    "F VB RB JJ CC [JJ]",  # the colours are very rich and beautiful
    "F VB [RB]",  # the crop works well
    "[VB] F",  # love colours
    "[VB] DT F",  # I like the reflection
    "[VB] DT JJ F",  # I like the warm light
    "[VB] DT NN F",  # I like the water reflection
    "F [VB]",  # this photo sucks
    "F RB [VB]",  # this photo really sucks
]


def referents(tokens: Tokens, is_feature: Bools, indexes: Ints) -> Ints:
    """For each index, the feature that the word there refers to, or 0 if it refers to none."""
    fits = {name: tokens.tag_in(tags) for name, tags in _CLASSES.items()} | {"F": is_feature}
    found = np.zeros_like(indexes)
    for pattern in _PATTERNS:
        slots = pattern.split()
        opinion = next(number for number, slot in enumerate(slots) if slot.startswith("["))
        matches = found == 0
        for distance, slot in enumerate(slots, -opinion):
            matches &= fits[slot.strip("[]")].take(indexes + distance, mode="clip")
        found[matches] = indexes[matches] + slots.index("F") - opinion
    return found


def is_negated(tokens: Tokens, indexes: Ints) -> Bools:
    """For each index, whether a negation comes shortly before it in its clause.

    >>> is_negated(tokenize("Not very sharp, but nice"), np.array([3, 6])).tolist()  # sharp, nice
    [True, False]
    """
    is_negation = tokens.word_in(NEGATIONS)
    nearest = tokens.previous(is_negation | tokens.word_in(_CLAUSE_BREAKS), indexes)
    negated: Bools = is_negation[nearest] & (indexes - nearest <= _NEGATION_REACH)
    return negated
