"""Mends the teacher's systematic mistakes, by what it makes of the same words elsewhere."""

from dataclasses import replace

import numpy as np

from opinery.base.arrays import Bools, Floats, Ints, after, before
from opinery.text.tags import ADJECTIVES, ADVERBS, COMMON_NOUNS, NOUNS, VERBS, Tag
from opinery.text.tokens import Tokens
from opinery.text.vocabulary import word_set

CLAUSE_BREAKS = frozenset({Tag.BOUNDARY, Tag.PUNCT, Tag.CC})
_FINITE = frozenset({Tag.VBZ, Tag.VBP, Tag.VBD, Tag.MD})
_DETERMINERS = frozenset({Tag.DT, Tag.PRPS})
_NAME_SHARE = 0.6  # a word is a name if this many of its uses inside a sentence have a capital


def corrected(tokens: Tokens) -> Tokens:
    for mend in _false_names, _symbols, _verbs_in_s, _bare_verbs:
        tokens = mend(tokens)
    return tokens


def is_name(tokens: Tokens) -> Bools:
    capital = tokens.vocabulary.derive(lambda form: form != form.lower(), np.bool_, tokens.form)
    telling = ~before(tokens.boundary) & (np.bincount(tokens.text, capital) > 0)[tokens.text]
    return _share_of_word(tokens, capital, telling) >= _NAME_SHARE


def _false_names(tokens: Tokens) -> Tokens:
    """A word that people write in lower case is no name: it gets its commonest other tag, or is a common noun."""
    proper = tokens.tag_in(NOUNS - COMMON_NOUNS)
    counts = np.zeros((len(tokens.vocabulary), len(Tag)))
    np.add.at(counts, (tokens.word[~proper], tokens.tag[~proper]), 1)
    counts[:, Tag.NN] += 0.5
    return _retagged(tokens, proper & ~is_name(tokens), counts.argmax(axis=1)[tokens.word])


def _symbols(tokens: Tokens) -> Tokens:
    """An emoji is no noun or verb."""
    symbol = tokens.vocabulary.derive(
        lambda word: word != "%" and not any(map(str.isalnum, word)), np.bool_, tokens.word
    )
    return _retagged(tokens, symbol & tokens.tag_in(NOUNS | VERBS | ADJECTIVES | ADVERBS), Tag.PUNCT)


def _verbs_in_s(tokens: Tokens) -> Tokens:
    """Where a clause lacks a verb ("Uses less water", "battery drains fast"), a plural that is often a verb is one."""
    clause = np.cumsum(tokens.tag_in(CLAUSE_BREAKS))
    opens = before(tokens.tag_in(CLAUSE_BREAKS))
    verbless = np.bincount(clause, tokens.tag_in(_FINITE))[clause] == 0
    verb_share = _share_of_word(tokens, tokens.tag == Tag.VBZ, ~opens)
    complement = after(tokens.tag_in(ADVERBS | ADJECTIVES | _DETERMINERS | {Tag.RP, Tag.PRP, Tag.TO}))
    governs = complement | after(tokens.tag_in(NOUNS))
    opening = opens & np.where(governs, verb_share > 0.25, verbless & (verb_share > 0.7))
    opening &= ~after(tokens.tag_in(CLAUSE_BREAKS))
    # The teacher errs most right after a noun, so those uses don't count towards the share either.
    has_subject = before(tokens.tag_in(NOUNS | ADVERBS))
    verb_share = _share_of_word(tokens, tokens.tag == Tag.VBZ, ~opens & ~before(tokens.tag_in(NOUNS)))
    manner = after(tokens.tag_in(ADVERBS | {Tag.RP}))
    least_share = np.select([verbless & complement, verbless, manner], [0.25, 0.5, 0.6], 0.85)
    after_subject = has_subject & (verb_share > least_share) & ~after(tokens.tag_in(_FINITE))
    missed = (tokens.tag == Tag.NNS) & (opening | after_subject) & ~after(tokens.word_in(word_set("of")))
    return _retagged(tokens, missed, Tag.VBZ)


def _bare_verbs(tokens: Tokens) -> Tokens:
    """Before a determiner, a word that is nearly always a verb there is one: "nice shot love the light"."""
    governs = after(tokens.tag_in(_DETERMINERS)) & ~before(tokens.tag_in(_DETERMINERS | {Tag.IN}))
    verb_share = _share_of_word(tokens, tokens.tag == Tag.VBP, governs)
    return _retagged(tokens, (tokens.tag == Tag.NN) & governs & (verb_share > 0.6), Tag.VBP)


def _share_of_word(tokens: Tokens, wanted: Bools, among: Bools) -> Floats:
    """For each token, the share of its word's uses that are wanted."""
    hits, uses = (np.bincount(tokens.word, kept, len(tokens.vocabulary)) for kept in (wanted & among, among))
    return (hits / np.maximum(uses, 1))[tokens.word]


def _retagged(tokens: Tokens, wrong: Bools, tag: Tag | Ints) -> Tokens:
    return replace(tokens, tag=np.where(wrong, tag, tokens.tag).astype(np.uint8))
