"""Noun phrases, with the words of quantity that lead into them."""

import numpy as np

from opinery.base.arrays import Bools, Ints, after, before
from opinery.model.word_lists import WordLists
from opinery.reviews.default import amounts
from opinery.reviews.default.cues import Cues
from opinery.text.tags import ADJECTIVES, ADVERBS, NOUNS, VERBS, Tag
from opinery.text.tokens import Tokens
from opinery.text.vocabulary import word_set

_LEADING_TAGS = ADJECTIVES | {Tag.DT, Tag.PDT, Tag.PRPS, Tag.CD, Tag.POS, Tag.RBR, Tag.RBS}
_PARTICIPLES = frozenset({Tag.VBN, Tag.VBG, Tag.VBD})
_BEFORE_A_VERB = frozenset({Tag.TO, Tag.MD, Tag.PRP})
_FINITE = frozenset({Tag.VBZ, Tag.VBP, Tag.VBD, Tag.MD})
_OPEN = VERBS | ADJECTIVES | ADVERBS
_LONGEST_PHRASE = 9


class Phrases:
    """`resources` are known to be nouns wherever they can be, whatever the tagger says."""

    def __init__(self, tokens: Tokens, resources: frozenset[str], words: WordLists, cues: Cues) -> None:
        self._tokens = tokens
        self.words, self.cues = words, cues
        self._joiners = words["joiners"] | {","}
        self.is_resource = tokens.lemma_in(resources) | tokens.word_in(resources)
        is_of = tokens.word_in(word_set("of"))
        is_amount = tokens.word_in(amounts.WORDS)
        is_amount |= tokens.word_in(word_set("to")) & after(tokens.word_in(word_set("much many")))  # for "too"
        is_measure = tokens.lemma_in(words["measures"])
        measures = (is_measure | is_amount | (tokens.tag == Tag.CD)) & after(is_of)
        leads = before(tokens.tag == Tag.CD) & is_measure & after(self.is_resource)  # "9 litre water"
        leads |= tokens.tag_in(_LEADING_TAGS) | tokens.word_in(words["degrees"])
        leads |= is_amount | measures | before(measures)

        could_be_verb = tokens.tag_in(VERBS) & before(tokens.tag_in(_BEFORE_A_VERB))
        noun = tokens.tag_in(NOUNS) | (self.is_resource & ~could_be_verb & ~tokens.tag_in(_PARTICIPLES))
        noun &= ~(is_amount | measures | tokens.word_in(words["never-nouns"]))
        self.is_compound_cue: Bools = tokens.word_in(cues.words_after)
        is_occasion = before(tokens.word_in(words["occasions"]))
        is_occasion &= ~after(tokens.word_in(word_set("saver waster consuming")))
        is_occasion |= after(tokens.word_in(word_set("ago")))
        noun &= ~(tokens.word_in(word_set("time")) & is_occasion)
        noun &= ~(self.is_compound_cue | tokens.word_in(word_set("drain drains draining")))

        # An owner ("my phone's"), a hyphenated modifier and a participle ("my hard earned") lead into the noun.
        hyphen = (tokens.tag == Tag.HYPH) & (tokens.start == before(tokens.end)) & (tokens.end == after(tokens.start))
        modifies = (noun & after(tokens.tag == Tag.POS)) | hyphen | (after(hyphen) & ~after(self.is_compound_cue, 2))
        modifies |= tokens.tag_in(_PARTICIPLES) & before(leads) & after(noun) & ~self.is_compound_cue
        self.is_noun: Bools = noun & ~modifies & ~(leads & is_measure)
        is_adverb = tokens.word_in(amounts.QUICKLY) | (
            tokens.word_in(word_set("as")) & before(is_amount) & ~after(is_amount)
        )
        self._leads = (leads | modifies) & ~self.is_noun & ~(is_adverb & ~is_amount)
        # In run-on text a resource ends its phrase: "uses more power battery drains".
        starts_clause = after(tokens.tag_in(_FINITE) | tokens.lemma_in(word_set("drain")))
        self._ends_run = ~self.is_noun | (before(self.is_resource) & self.is_resource & starts_clause)

    def head_after(self, indexes: Ints) -> Ints:
        """The head of the noun phrase that follows each index, or 0 if none does."""
        tokens = self._tokens
        first = tokens.following(~self._leads, indexes)
        last = tokens.following(self._ends_run, first) - 1
        # A resource that the tagger ran into a verb: "wasted ink testing it".
        is_gerund = tokens.vocabulary.derive(_is_gerund, np.bool_, tokens.word[last])
        last -= self.is_resource[last - 1] & (last > first) & is_gerund
        found = self.is_noun[first] & (last - indexes <= _LONGEST_PHRASE)
        return np.where(found, self.head_of(last), 0)

    def lead_of(self, heads: Ints) -> Ints:
        """The token before each head's phrase."""
        return np.maximum(self._tokens.previous(~(self._leads | self.is_noun), heads), heads - _LONGEST_PHRASE)

    def head_of(self, last: Ints) -> Ints:
        """The head of each phrase that ends at `last`."""
        tokens = self._tokens
        after_resource = self.is_resource[last - 1] & self.is_noun[last - 1]
        is_light = tokens.vocabulary.among(self.words["light-heads"], tokens.lemma[last])
        return last - (after_resource & is_light)

    def next_in_list(self, heads: Ints) -> tuple[Ints, Ints]:
        """For "water, and more soap": the last joiner, and the next head or 0."""
        tokens = self._tokens
        joins = tokens.word_in(self._joiners)
        joiner = tokens.following(~self.is_noun, heads)
        joined = joins[joiner]
        joiner = joiner + (joined & joins.take(joiner + 1, mode="clip"))
        head = self.head_after(joiner)
        # A noun with a verb or a cue of its own starts something new: "uses water and power is ...".
        next_ = tokens.following(~self.is_noun, head)
        starts_anew = tokens.tag_in(_FINITE)[next_] | self.is_compound_cue[next_]
        # Lists are often clauses in disguise, so one of the two must be known.
        alike = self.is_resource[head] | (
            self.is_resource[heads] & (next_ == joiner + 2) & ~tokens.tag_in(_OPEN)[next_]
        )
        return joiner, np.where(joined & ~starts_anew & alike, head, 0)

    def previous_in_list(self, heads: Ints) -> Ints:
        """For "time and water saving": the resource before each head, or 0."""
        earlier = np.maximum(heads - 2, 0)
        joined = self._tokens.word_in(self._joiners)[heads - 1] & self.is_resource[earlier] & self.is_noun[earlier]
        return np.where(joined, earlier, 0)


def _is_gerund(word: str) -> bool:
    return word.endswith("ing")
