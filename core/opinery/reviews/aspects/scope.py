"""Whether an opinion is claimed at all, is negated, and is about the product under review."""

import numpy as np

from opinery.base.arrays import Bools, Ints, after, before
from opinery.text.tags import ADVERBS, VERBS, Tag
from opinery.text.tokens import Tokens
from opinery.text.vocabulary import word_set

_NEGATIONS = word_set("not never no without hardly barely neither nor cannot nothing")
_NO_NEGATION = word_set("only just")  # after "not"
# Negation passes through these, and adverbs: "does not seem to be very sturdy".
_TRANSPARENT = word_set(
    "be is was are were been seem seems feel feels look looks get had have to a an the that at all as any most"
)
_CLAUSE_ENDS = word_set(", ; : ( ) but however although though whereas while because")
_UNREAL = word_set("if unless whether wish wished hope hoped hoping want wanted expected expecting should could might")
_COMPARING = word_set("more less")
_UNREAL_REACH = 6  # tokens

_OWNERS = word_set("my our his her")
_FORMER = word_set("old older previous last former prior other")
_STAND_INS = word_set("one ones model models brand brands")
_OCCASIONS = word_set("night day morning evening visit trip stay complaint issue problem concern gripe favorite")
_BACK_TO_THIS = _CLAUSE_ENDS | word_set("this these new now here so")
_OTHER_REACH = 12


def is_negated(tokens: Tokens, first: Ints) -> Bools:
    negations = tokens.word_in(_NEGATIONS)
    passes = (tokens.word_in(_TRANSPARENT) | tokens.tag_in(ADVERBS)) & ~negations
    negated: Bools = (negations & ~after(tokens.word_in(_NO_NEGATION)))[tokens.previous(~passes, first)]
    return negated


def is_claimed(tokens: Tokens, first: Ints, last: Ints) -> Bools:
    """Not "if it is loud", "more expensive ones", "loud enough", "too quiet" or "had to clean"."""
    unreal = tokens.word_in(_UNREAL)
    opening = tokens.previous(unreal | tokens.word_in(_CLAUSE_ENDS), first)
    unclaimed = unreal[opening] & (first - opening <= _UNREAL_REACH)
    unclaimed |= tokens.word_in(_COMPARING)[first - 1] | tokens.word_in(word_set("enough"))[last + 1]
    unclaimed |= tokens.word_in(word_set("too"))[first - 1] & tokens.word_in(word_set("quiet"))[first]
    unclaimed |= (tokens.tag[first - 1] == Tag.TO) & (first == last)
    claimed: Bools = ~unclaimed
    return claimed


def is_of_another_product(tokens: Tokens, indexes: Ints) -> Bools:
    """In a clause whose subject is like "my old one". As an object ("beats my old one") it is only a yardstick."""
    former = tokens.word_in(_FORMER) & ~after(tokens.word_in(_OCCASIONS))
    opens = tokens.word_in(_OWNERS) & after(former)
    opens |= tokens.word_in(word_set("the")) & after(former) & after(tokens.word_in(_STAND_INS), 2)
    is_object = tokens.tag_in(VERBS | {Tag.IN, Tag.TO}) & ~tokens.word_in(_CLAUSE_ENDS)
    opens &= ~before(is_object)
    if not opens.any():
        return np.zeros(len(indexes), np.bool_)
    nearest = tokens.previous(opens | tokens.word_in(_BACK_TO_THIS), indexes)
    is_other: Bools = opens[nearest] & (indexes - nearest <= _OTHER_REACH)
    return is_other
