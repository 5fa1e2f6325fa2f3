"""What context does to a word's sign: excess, advice and negation."""

from typing import NamedTuple

import numpy as np

from opinery.base.arrays import Bools, Ints, after, before
from opinery.photos.default.entries import Entries
from opinery.photos.opinions import Reason
from opinery.text.tags import ADJECTIVES, ADVERBS, NOUNS, VERBS, Tag
from opinery.text.tokens import Tokens
from opinery.text.vocabulary import word_set

CLAUSE_BREAKS = word_set(", ; : ( ) -- – — but though although however yet while because except")
_NEGATIONS = word_set(
    "not no never nobody nothing none neither nor without hardly barely cannot lack lacks lacking less"
)
_ENDS_NEGATION = word_set("and so just i which if")
_NEGATION_REACH = 7
_SWEEPING = word_set("nobody none hardly never no")  # these reach further: "nobody could call this a good crop"
_SWEEPING_REACH = 10
_PRAISE_WHEN_DENIED = word_set(  # nothing much by themselves, and a fault when negated
    "work working help helping enhance fit clear focused keen convinced convincing grab appeal excite impress natural "
    "level straight flattering suit"
)
_EXCESS = word_set("too overly excessively")
_HEDGES = word_set("bit little tad touch slightly somewhat kinda abit")
_GRADABLE = ADJECTIVES | {Tag.VBN}
_FAULTS_WHEN_STATED = word_set("dark soft flat busy plain small tilted centered centred ordinary average blurred")
_STATING = word_set("is are was looks look seems seem appears feels 's rather quite very pretty so really")
_ADVISING = word_set("would could should might wish wished needs need needed perhaps maybe try suggest consider prefer")
_COMPARATIVES = frozenset({Tag.JJR, Tag.RBR})
_CHANGES = word_set(
    "improve benefit crop clone remove move increase reduce adjust boost sharpen brighten darken lighten straighten "
    "blur rotate eliminate lose tone prefer help add avoid fix enhance different"
)
_MILD_PRAISE = word_set("nice good liked like love loved interesting cool great perfect")
_ADVICE_REACH = 12


class Signs(NamedTuple):
    """Columns with one value for each token."""

    sign: Ints
    negated: Bools
    reason: Ints


def in_context(tokens: Tokens, entries: Entries, is_feature: Bools, of_subject: Bools) -> Signs:
    free = ~entries.in_phrase
    sign, reason = entries.sign.copy(), np.zeros(len(tokens), np.uint8)
    is_break = tokens.word_in(CLAUSE_BREAKS)

    sign[_has_other_sense(tokens) & free] = 0
    if_denied = tokens.word_in(_PRAISE_WHEN_DENIED) & free & (sign == 0) & ~tokens.tag_in(NOUNS - {Tag.NN})
    if_denied &= ~before(tokens.tag_in(_BEFORE_A_NOUN) & ~tokens.word_in(_NEGATIONS))
    excess = _excess(tokens, sign) & free & ~of_subject
    sign[excess], reason[excess] = -1, Reason.EXCESS

    cues, advised = _advice(tokens, free, is_feature, is_break)
    sign[advised & ~of_subject] = 0
    sign[cues], reason[cues] = -1, Reason.ADVICE

    is_negation = tokens.word_in(_NEGATIONS) & free & ~advised
    is_negation |= tokens.word_in(word_set("free")) & after(tokens.word_in(word_set("of from")))
    sign[if_denied & ~advised] = 1
    indexes = np.flatnonzero((sign != 0) & ~is_negation)
    # A negation is spent on the first opinion that it reaches, and on those joined to that by "or".
    is_joined = after(tokens.word_in(word_set("or nor"))) | after(sign != 0)
    stops = (
        is_negation
        | is_break
        | ((sign != 0) & ~is_joined & ~if_denied)
        | (tokens.word_in(_ENDS_NEGATION) & ~_is_raised(tokens))
    )
    nearest = tokens.previous(stops, indexes)
    reach = np.where(tokens.word_in(_SWEEPING)[nearest], _SWEEPING_REACH, _NEGATION_REACH)
    reach[if_denied[indexes]] = 4
    reached = is_negation[nearest] & (indexes - nearest <= reach) & (reason[indexes] != Reason.ADVICE)
    negated = np.zeros(len(tokens), np.bool_)
    negated[indexes[reached]] = True
    sign[nearest[reached]] = 0  # "lacks interest" is one opinion
    sign[negated] *= -1
    sign[if_denied & ~negated] = 0
    sign[negated & of_subject] = 0  # "not scary" is no delight

    absent = _absence(tokens, is_feature, sign) & is_negation
    sign[absent], reason[absent] = -1, Reason.ABSENCE
    return Signs(sign, negated, reason)


def _is_raised(tokens: Tokens) -> Bools:
    """ "Don't think I like", "not so good"."""
    return before(tokens.word_in(word_set("not think sure say know that what")))


def _has_other_sense(tokens: Tokens) -> Bools:
    is_pretty = tokens.word_in(word_set("pretty super"))
    intensifies = is_pretty & after(
        tokens.tag_in(_GRADABLE | ADVERBS) | tokens.word_in(word_set("much dang darn damn"))
    )

    like = np.flatnonzero(tokens.word_in(word_set("like")))
    subject = tokens.previous(~(tokens.tag_in(ADVERBS) | tokens.lemma_in(word_set("do"))), like)
    is_verb = tokens.word_in(word_set("i we you to would will"))[subject] | tokens.lemma_in(word_set("do"))[like - 1]
    is_verb |= tokens.word_in(word_set("not really"))[like - 1] & ~tokens.lemma_in(word_set("be look"))[subject]
    opens = tokens.boundary[subject] | tokens.word_in(word_set(", and but"))[subject]
    is_verb |= opens & tokens.word_in(word_set("the it this how your that"))[like + 1]
    compares = np.zeros(len(tokens), np.bool_)
    compares[like[~is_verb | tokens.word_in(word_set("to"))[like + 1]]] = True

    # "Well" scores in "works well" and "well lit", not in "well, ...".
    is_well = tokens.word_in(word_set("well"))
    grades = after(tokens.tag_in(_GRADABLE | {Tag.VBD})) | before(tokens.tag_in(VERBS | NOUNS | ADVERBS))
    grades |= after(tokens.tag == Tag.HYPH) | before(tokens.word_in(word_set("it")))
    is_noun = tokens.word_in(word_set("love work works fine")) & before(tokens.tag_in(_BEFORE_A_NOUN))
    return intensifies | compares | (is_well & ~grades) | (is_noun & tokens.tag_in(NOUNS))


_BEFORE_A_NOUN = ADJECTIVES | {Tag.IN, Tag.PRPS, Tag.DT, Tag.POS}


def _excess(tokens: Tokens, sign: Ints) -> Bools:
    """ "Too saturated", "a bit dark", "the light is flat"."""
    gradable = tokens.tag_in(_GRADABLE) | tokens.word_in(word_set("much many far close little")) | (sign < 0)
    gradable &= ~tokens.tag_in(_COMPARATIVES) & ~tokens.word_in(word_set("late early true"))
    too = before(tokens.word_in(_EXCESS)) & ~tokens.word_in(word_set("good cool keen"))
    # After "not too", a word keeps its own sign for the negation to turn.
    too &= ~(before(tokens.word_in(word_set("not")), 2) & (sign > 0))
    hedged = before(tokens.word_in(_HEDGES)) & (sign <= 0) & ~after(tokens.tag_in(NOUNS)) & ~tokens.word_in(_HEDGES)
    stated = tokens.word_in(_FAULTS_WHEN_STATED) & before(tokens.word_in(_STATING)) & ~after(tokens.tag_in(NOUNS))
    return (gradable & (too | hedged)) | stated


def _advice(tokens: Tokens, free: Bools, is_feature: Bools, is_break: Bools) -> tuple[Ints, Bools]:
    """The words that open advice, and all that is said within it: its praise is for a photo that wasn't taken."""
    is_cue = tokens.word_in(_ADVISING) & free & ~before(tokens.word_in(_NEGATIONS) | tokens.word_in(word_set("what")))
    is_unreal = tokens.count_in_sentence(tokens.word_in(word_set("would"))) > 0
    is_if = tokens.word_in(word_set("if")) & (is_unreal | after(tokens.word_in(word_set("only"))))
    is_cue |= is_if
    cues = np.flatnonzero(is_cue & ~(after(tokens.word_in(word_set("not never"))) & tokens.word_in(word_set("could"))))
    end = np.minimum(tokens.following(is_break, cues), cues + _ADVICE_REACH)
    asks_for_change = (tokens.tag_in(_COMPARATIVES) | tokens.lemma_in(_CHANGES)) & ~after(
        tokens.word_in(word_set("than"))
    )
    hopes = tokens.word_in(_MILD_PRAISE) & after(tokens.word_in(word_set("if to with without")))
    names_feature = tokens.following(is_feature, cues) < end
    # These find fault with any feature that they name: "I wish the sky...", "try a tripod", "could have been".
    finds_fault = tokens.word_in(word_set("wish needs should try")) | is_if
    finds_fault |= after(tokens.word_in(word_set("have"))) & after(tokens.word_in(word_set("been")), 2)
    is_advice = (tokens.following(asks_for_change | hopes, cues) < end) | (names_feature & finds_fault[cues])
    cues, end = cues[is_advice], end[is_advice]
    depth = np.cumsum(np.bincount(cues + 1, minlength=len(tokens) + 1) - np.bincount(end, minlength=len(tokens) + 1))
    advised: Bools = depth[:-1] > 0
    return cues[~advised[cues]], advised


def _absence(tokens: Tokens, is_feature: Bools, sign: Ints) -> Bools:
    """ "No detail", "no real subject"."""
    is_feature = is_feature & (sign == 0)
    follows = after(is_feature) | (after(tokens.tag_in(ADJECTIVES) & (sign == 0)) & after(is_feature, 2))
    absent: Bools = tokens.word_in(word_set("no")) & follows
    return absent
