"""Finds (verb, quantifier, noun term) triples, as in section 3.1 of Zhang and Liu."""

from typing import NamedTuple

import numpy as np

from opinery.base.arrays import Ints
from opinery.reviews.quantifiers import Quantifiers, find_quantifiers
from opinery.text.tags import COMMON_NOUNS, VERBS, Tag
from opinery.text.tokens import Tokens
from opinery.text.vocabulary import word_set

VERB_WINDOW = 10  # words before the noun
# Forms too, since spaCy fails to lemmatise some, such as the ends of "thats" and "youre".
_BE_AND_HAVE = word_set("be am is are was were been being have has had having 's s m re ve")
_NOT_WORDS = frozenset({Tag.PUNCT, Tag.HYPH})


class Triples(NamedTuple):
    """Indexes in the tokens, in the order of the text. Each noun term starts where its quantifier ends."""

    verb: Ints
    quantifier: Quantifiers
    noun_end: Ints  # the token after the noun term


def quantified_sentences(tokens: Tokens) -> Tokens:
    """The sentences that can hold a triple, and so are worth tagging."""
    quantified = np.zeros(len(tokens), np.bool_)
    quantified[find_quantifiers(tokens).end] = True
    return tokens.select(tokens.count_in_sentence(quantified & ~tokens.boundary) > 0)


def find_triples(tagged: Tokens) -> Triples:
    quantifier = find_quantifiers(tagged)
    whole, verb, noun_end = with_verbs(tagged, quantifier.start, quantifier.end)
    return Triples(verb, quantifier.select(whole), noun_end)


def with_verbs(tagged: Tokens, lead: Ints, noun: Ints) -> tuple[Ints, Ints, Ints]:
    """Which of the indexes `noun` start a noun term with a verb before `lead`; their verbs; their ends."""
    is_noun = tagged.tag_in(COMMON_NOUNS)
    is_usage_verb = tagged.tag_in(VERBS) & ~tagged.lemma_in(_BE_AND_HAVE)
    word_number = np.cumsum(~tagged.tag_in(_NOT_WORDS))
    verb = tagged.previous(is_usage_verb, lead)
    in_window = word_number[noun] - word_number[verb] <= VERB_WINDOW
    whole = np.flatnonzero(is_noun[noun] & is_usage_verb[verb] & in_window)
    return whole, verb[whole], tagged.following(~is_noun, noun[whole])
