"""Finds each noun that stands in a context that could speak of its use."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from opinery.base.arrays import Bools, Ints, after, before
from opinery.reviews.default import amounts
from opinery.reviews.default.phrases import Phrases
from opinery.text.tags import ADVERBS, VERBS, Tag
from opinery.text.tokens import Tokens
from opinery.text.vocabulary import word_set


class Shape(IntEnum):
    OBJECT = 0  # "uses ink"
    QUANTIFIED = 1  # "uses a lot of ink": the paper's triple
    SUBJECT = 2  # "the ink runs out"
    COMPOUND = 3  # "ink consumption"
    PREPOSITION = 4  # "a waste of ink"


class Mentions(NamedTuple):
    """Indexes in the tokens."""

    shape: Ints
    cue: Ints
    particle: Ints  # or preposition; 0 for none
    lead: Ints  # the token before the noun's phrase
    noun: Ints

    def select(self, which: Bools | Ints) -> "Mentions":
        return Mentions(*(column[which] for column in self))

    def with_bare_nouns(self, nouns: Ints) -> "Mentions":
        """Each is added as its own cue."""
        bare = _mentions(Shape.SUBJECT, nouns, np.zeros_like(nouns), nouns - 1, nouns)
        return Mentions(*map(np.concatenate, zip(self, bare, strict=True)))


_SUM_TAGS = frozenset({Tag.CD, Tag.DT, *ADVERBS})
_IN_OR_ON = word_set("in on")
_LONGEST_LIST = 4
_OBJECT_STARTS = frozenset({Tag.TO, Tag.PRP, Tag.DT, Tag.PRPS, Tag.CD, Tag.IN})
_FURTHEST_SUBJECT = 5
_FURTHEST_REACH = 14


def find_mentions(tokens: Tokens, phrases: Phrases) -> Mentions:
    """In the order of their nouns."""
    objects = _objects(tokens, phrases)
    groups = [
        *_with_lists(phrases, objects),
        _paid_for(tokens, phrases, objects),
        *_with_lists(phrases, _after_prepositions(tokens, phrases)),
        *_compounds(tokens, phrases),
        _subjects(tokens, phrases),
    ]
    found = Mentions(*map(np.concatenate, zip(*groups, strict=True)))
    amounts_so_far = np.cumsum(tokens.word_in(amounts.WORDS))
    quantified = amounts_so_far[found.noun] > amounts_so_far[found.lead]
    found.shape[quantified & (found.shape == Shape.OBJECT)] = Shape.QUANTIFIED
    return found.select(np.argsort(found.noun, kind="stable"))


def _mentions(shape: Shape, cue: Ints, particle: Ints, lead: Ints, noun: Ints) -> Mentions:
    return Mentions(np.full(len(cue), shape), cue, particle, lead, noun).select(noun > 0)


def _objects(tokens: Tokens, phrases: Phrases) -> Mentions:
    words, cues = phrases.words, phrases.cues
    # Taggers often miss a verb that has no subject, so a cue is one unless a determiner makes it a noun.
    is_cue = tokens.lemma_in(cues.object_verbs) & ~phrases.is_resource & ~before(tokens.word_in(words["determiners"]))
    is_cue &= ~tokens.word_in(word_set("with")) | after(tokens.word_in(words["sparing"]))
    is_verb = (tokens.tag_in(VERBS) & ~tokens.lemma_in(words["auxiliaries"]) & ~phrases.is_noun) | is_cue
    is_verb &= ~(phrases.is_compound_cue & before(phrases.is_resource) & ~tokens.word_in(word_set("use")))
    verb = np.flatnonzero(is_verb)
    lead = verb + (tokens.lemma_in(words["take-a-receiver"]) & after(tokens.word_in(words["receivers"])))[verb]
    saves = tokens.lemma_in(word_set("save"))[verb]
    has_particle = tokens.word_in(words["particles"])[lead + 1] | (saves & tokens.word_in(_IN_OR_ON)[lead + 1])
    particle = (lead + 1) * has_particle
    lead = lead + has_particle
    noun = phrases.head_after(lead)

    # "Saves $200 in gas" and "spends a lot on ink" speak of what the money buys.
    sum_end = tokens.following(~(tokens.word_in(amounts.WORDS | words["money-signs"]) | tokens.tag_in(_SUM_TAGS)), lead)
    buys = is_cue[verb] & (noun == 0) & (sum_end > lead + 1) & tokens.word_in(_IN_OR_ON)[sum_end]
    bought = phrases.head_after(sum_end[buys])
    noun[buys] = bought * (phrases.is_resource[bought] & tokens.lemma_in(words["paying"])[verb[buys]])
    return _mentions(Shape.OBJECT, verb, particle, lead, noun)


def _paid_for(tokens: Tokens, phrases: Phrases, objects: Mentions) -> Mentions:
    """The gas in "saves money on gas"."""
    words = phrases.words
    pays = tokens.lemma_in(words["paying"])[objects.cue] & tokens.lemma_in(words["money"])[objects.noun]
    found = objects.select(pays & tokens.word_in(_IN_OR_ON)[objects.noun + 1])
    bought = phrases.head_after(found.noun + 1)
    return found._replace(noun=bought).select(phrases.is_resource[bought])


def _after_prepositions(tokens: Tokens, phrases: Phrases) -> Mentions:
    words, cues = phrases.words, phrases.cues
    cue = np.flatnonzero(tokens.word_in(cues.before_prepositions) & after(tokens.word_in(words["prepositions"])))
    pairs = zip(*(tokens.vocabulary.spell(tokens.word[index]) for index in (cue, cue + 1)), strict=True)
    cue = cue[np.array([f"{word} {preposition}" in cues.words_before for word, preposition in pairs], np.bool_)]
    cue = cue[~tokens.word_in(word_set("out"))[cue] | tokens.lemma_in(word_set("run"))[cue - 1]]
    return _mentions(Shape.PREPOSITION, cue, cue + 1, cue + 1, phrases.head_after(cue + 1))


def _with_lists(phrases: Phrases, found: Mentions) -> Iterator[Mentions]:
    for _ in range(_LONGEST_LIST):
        yield found
        joiner, noun = phrases.next_in_list(found.noun)
        found = found._replace(lead=joiner, noun=noun).select(noun > 0)


def _compounds(tokens: Tokens, phrases: Phrases) -> Iterator[Mentions]:
    cue = np.flatnonzero(phrases.is_compound_cue)
    last = cue - 1 - (tokens.tag[cue - 1] == Tag.HYPH)
    # With an object of its own, the cue is a verb: "printers use ink".
    is_compound = phrases.is_noun[last] & ~(tokens.tag_in(VERBS)[cue] & (phrases.head_after(cue) > cue + 1))
    is_compound &= phrases.is_resource[last] | ~tokens.tag_in(VERBS)[cue] | (phrases.head_after(cue) == 0)
    cue, noun = cue[is_compound], phrases.head_of(last[is_compound])
    for _ in range(_LONGEST_LIST):
        earlier = phrases.previous_in_list(noun)
        lead = phrases.lead_of(np.where(earlier > 0, earlier, noun))  # "less time and water consuming"
        yield _mentions(Shape.COMPOUND, cue, np.zeros_like(cue), lead, noun)
        cue, noun = cue[earlier > 0], earlier[earlier > 0]


def _subjects(tokens: Tokens, phrases: Phrases) -> Mentions:
    words, cues = phrases.words, phrases.cues
    verb = np.flatnonzero(tokens.lemma_in(cues.subject_verbs) & ~phrases.is_compound_cue)
    particle = (verb + 1) * tokens.word_in(words["particles"])[verb + 1]
    between = tokens.lemma_in(words["between-subject-and-verb"]) | tokens.tag_in(ADVERBS)
    last = tokens.previous(~between | phrases.is_noun, verb)
    # In "how much ink it uses" and "the ink is dear and it runs out", the verb reaches past its subject.
    last -= tokens.word_in(words["pronouns"])[last] & phrases.is_noun[last - 1]
    noun = phrases.head_of(last) * (phrases.is_noun[last] & (verb - last <= _FURTHEST_SUBJECT))
    resource = tokens.previous(phrases.is_resource & phrases.is_noun, verb)
    reaches = tokens.lemma_in(words["only-resources-do"])[verb] | (
        tokens.lemma_in(word_set("run"))[verb] & (particle > 0)
    )
    reaches &= ~phrases.is_resource[noun] & phrases.is_noun[resource] & (verb - resource <= _FURTHEST_REACH)
    noun = np.where(reaches, phrases.head_of(resource), noun)

    # "The phone drains the battery" has an object, which is what is used.
    object_ = phrases.head_after(np.maximum(verb, particle))
    transitive = tokens.lemma_in(cues.object_verbs)[verb] & ~tokens.lemma_in(words["only-resources-do"])[verb]
    has_object = np.where(transitive, object_ > 0, phrases.is_resource[object_] & (object_ <= verb + 3))
    has_object |= (
        transitive & tokens.tag_in(_OBJECT_STARTS)[np.maximum(verb, particle) + 1] & ~phrases.is_resource[noun]
    )
    has_object |= transitive & tokens.word_in(word_set("to"))[verb + 1] & tokens.lemma_in(word_set("use need"))[verb]
    has_object &= ~tokens.lemma_in(word_set("last"))[verb]  # "lasts a long time"
    return _mentions(Shape.SUBJECT, verb, particle, phrases.lead_of(noun), noun * ~has_object)
