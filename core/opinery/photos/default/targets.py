"""Finds the noun or pronoun that each opinion is about."""

import numpy as np

from opinery.base.arrays import Bools, Ints, after, before
from opinery.photos.default.signs import CLAUSE_BREAKS
from opinery.text.tags import ADJECTIVES, ADVERBS, NOUNS, VERBS, Tag
from opinery.text.tokens import Tokens
from opinery.text.vocabulary import word_set

_MODIFIERS = ADJECTIVES | {Tag.VBN, Tag.VBG, Tag.HYPH, Tag.CD, Tag.POS}
_DETERMINERS = frozenset({Tag.DT, Tag.PRPS, Tag.PDT})
_LINKING = word_set("be look seem appear feel 's s")
_TAKE_AN_OBJECT = word_set("like love adore enjoy hate dislike admire appreciate luv")
_STANDS_ALONE = word_set("this that it he she they these those him her them")
_NEVER_TARGETS = word_set("lol haha hehe thanks congrats bit tad")
_FURTHEST = 6


def find_targets(tokens: Tokens, indexes: Ints, last: Ints, is_feature: Bools, is_opinion: Bools) -> Ints:
    """For each opinion, from `indexes` to `last`, the index of its target; 0 for none."""
    is_noun = (tokens.tag_in(NOUNS) & ~is_opinion) | is_feature
    is_noun &= (
        ~tokens.word_in(_NEVER_TARGETS)
        & ~after(tokens.tag == Tag.POS)
        & tokens.vocabulary.derive(_starts_with_letter, np.bool_, tokens.word)
    )
    modifies = (tokens.tag_in(_MODIFIERS) | is_opinion | after(tokens.tag == Tag.POS)) & ~is_noun
    joins = tokens.word_in(word_set(", and &")) & before(modifies) & after(modifies)

    # "Lovely old door", and "love the old door".
    first = tokens.following(~(modifies | joins), last)
    has_object = tokens.lemma_in(_TAKE_AN_OBJECT)[indexes]
    first = np.where(has_object, tokens.following(~(modifies | tokens.tag_in(_DETERMINERS)), last), first)
    head = tokens.following(~is_noun, first) - 1
    # A feature anywhere in the phrase decides: "great shot Anna".
    feature = tokens.following(is_feature, first - 1)
    head = np.where(feature <= head, feature, head)
    is_pronoun = tokens.word_in(_STANDS_ALONE)
    forward = np.where(is_noun[first] & (first - last <= _FURTHEST), head, first * (has_object & is_pronoun[first]))

    # "The door is really lovely".
    between = tokens.tag_in(ADVERBS | _DETERMINERS) | modifies | joins | tokens.word_in(word_set("bit little"))
    verb = tokens.previous(~between | tokens.lemma_in(_LINKING) | tokens.word_in(CLAUSE_BREAKS), indexes)
    subject = tokens.previous(~(tokens.tag_in(VERBS | ADVERBS | {Tag.MD})) | is_noun, verb)
    is_linked = tokens.lemma_in(_LINKING)[verb] & (is_noun | is_pronoun)[subject]
    # In "the light on the door is lovely", the subject is the first noun.
    preposition = tokens.previous(~(is_noun | modifies | tokens.tag_in(_DETERMINERS)), subject)
    owned = (tokens.tag[preposition] == Tag.IN) & is_feature[preposition - 1]
    subject = np.where(owned, preposition - 1, subject)
    # "I don't find the subject that appealing".
    found = tokens.previous(~(tokens.tag_in(ADVERBS) | tokens.word_in(word_set("that to be"))), indexes)
    judged = (
        is_noun[found] & (tokens.lemma_in(word_set("find"))[np.maximum(found - 2, 0)]) & ~tokens.boundary[found - 1]
    )
    return np.select([forward > 0, judged, is_linked], [forward, found, subject])


def _starts_with_letter(word: str) -> bool:
    return word[:1].isalpha()
