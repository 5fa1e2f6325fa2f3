"""Mends the teacher's systematic mistakes, and makes sloppy copies of its sentences."""

from dataclasses import replace

import numpy as np

from opinery.arrays import Bools, after, before
from opinery.text.tags import ADJECTIVES, ADVERBS, COMMON_NOUNS, NOUNS, VERBS, Tag
from opinery.text.tokens import Tokens
from opinery.text.vocabulary import word_set

_FINITE = frozenset({Tag.VBZ, Tag.VBP, Tag.VBD, Tag.MD})
_SUBJECTS = word_set("it i they this we")


def corrected(tokens: Tokens) -> Tokens:
    return _with_missed_verbs(_without_false_names(tokens))


def share_of_word(tokens: Tokens, wanted: Bools, among: Bools) -> np.ndarray:
    """For each token, the share of its word's uses that are wanted."""
    hits, uses = (np.bincount(tokens.word, kept, len(tokens.vocabulary)) for kept in (wanted & among, among))
    return (hits / np.maximum(uses, 1))[tokens.word]


def _without_false_names(tokens: Tokens) -> Tokens:
    """The teacher calls a word that it doesn't know a name, also one that people write in lower case."""
    vocabulary = tokens.vocabulary
    capital = ~vocabulary.derive(lambda form: form == form.lower(), np.bool_, tokens.form)
    telling = ~before(tokens.boundary) & (np.bincount(tokens.text, capital) > 0)[tokens.text]
    false = tokens.tag_in(NOUNS - COMMON_NOUNS) & (share_of_word(tokens, capital, telling) < 0.6)
    ends_in_s = vocabulary.derive(lambda word: word.endswith("s"), np.bool_, tokens.word)
    plural = ends_in_s & (share_of_word(tokens, tokens.tag == Tag.NN, tokens.tag_in(COMMON_NOUNS)) < 0.5)
    return replace(tokens, tag=np.where(false, np.where(plural, Tag.NNS, Tag.NN), tokens.tag).astype(np.uint8))


def _with_missed_verbs(tokens: Tokens) -> Tokens:
    """In a clause with no verb ("Uses less water", "battery drains fast"), a plural that is mostly a verb is one."""
    tag = tokens.tag
    clause = np.cumsum(tokens.tag_in(frozenset({Tag.BOUNDARY, Tag.PUNCT, Tag.CC})))
    opens = clause != before(clause, 2)
    verbless = np.bincount(clause, tokens.tag_in(_FINITE))[clause] == 0
    verb_share = share_of_word(tokens, tag == Tag.VBZ, ~opens)
    has_complement = after(tokens.tag_in(ADVERBS | ADJECTIVES | {Tag.RP, Tag.DT, Tag.PRP, Tag.PRPS, Tag.TO}))
    has_object = after(tokens.tag_in(NOUNS))
    opening = opens & (verb_share > np.where(has_complement | has_object, 0.3, 0.7))
    opening &= ~after(tokens.tag_in(_FINITE | {Tag.PUNCT, Tag.BOUNDARY, Tag.CC}))
    opening &= verbless | has_complement | has_object
    after_subject = (
        before(tokens.tag_in(NOUNS | ADVERBS)) & verbless & (verb_share > np.where(has_complement, 0.3, 0.6))
    )
    missed = (tag == Tag.NNS) & (opening | after_subject) & ~after(tokens.word_in(word_set("of")))
    return replace(tokens, tag=np.where(missed, Tag.VBZ, tag).astype(np.uint8))


def sloppy(tokens: Tokens, share: float, random: np.random.Generator) -> Tokens:
    """Each slip is made in `share` of the sentences: no subject, no article, no final stop. No punctuation is rarer."""

    def some(rate: float) -> Bools:
        return (random.random(tokens.sentence[-1] + 1) < rate)[tokens.sentence]

    opens = before(tokens.tag_in(frozenset({Tag.BOUNDARY, Tag.PUNCT, Tag.CC})))
    verb_follows = after(tokens.tag_in(VERBS | {Tag.MD})) | (
        after(tokens.tag_in(ADVERBS)) & after(tokens.tag_in(VERBS), 2)
    )
    subject = opens & tokens.word_in(_SUBJECTS) & verb_follows & ~after(tokens.word_in(word_set("'s am")))
    article = tokens.word_in(word_set("the a an")) & (opens | some(share / 3))
    punctuation = tokens.tag_in(frozenset({Tag.PUNCT, Tag.HYPH}))
    dropped = (subject & some(share)) | (article & some(share)) | (punctuation & some(share / 3))
    return tokens.select(~(dropped | (punctuation & after(tokens.boundary) & some(share))))
