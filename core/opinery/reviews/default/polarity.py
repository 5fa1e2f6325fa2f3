"""Whether a statement is praise or a complaint."""

from itertools import takewhile
from typing import NamedTuple

from opinery.reviews.default import amounts
from opinery.reviews.default.amounts import Amount, amount_in
from opinery.reviews.default.cues import Sense
from opinery.reviews.default.mentions import Shape
from opinery.reviews.default.plausibility import TOIL, is_about_a_resource
from opinery.reviews.default.scope import (
    is_negated,
    is_of_another_product,
    is_regretted,
    is_turned_round,
    why_no_claim,
)
from opinery.reviews.default.statement import Statement
from opinery.reviews.rules import Polarity
from opinery.text.tags import Tag
from opinery.text.vocabulary import word_set

_SUMS = word_set("fortune bundle")
_GOOD = word_set(
    "good great excellent awesome amazing fantastic superb outstanding wonderful nice decent impressive impressed best "
    "better improved efficient economical optimum optimal optimized optimised reasonable fine friendly notch love "
    "happy pleased satisfied perfect exceptional incredible terrific phenomenal super "
    "reduces reduce minimizes saves save cut cuts"
)
_BAD = word_set(
    "bad poor terrible horrible awful worst worse disappointing disappointed pathetic ridiculous lousy dismal sucks "
    "issue issues problem problems mediocre abysmal unacceptable outrageous negative lacks lack improvement"
)
_NAMED_THINGS = word_set(  # "power saving mode", "toner waste bottle"
    'mode modes feature features setting settings option options function button tips = " bottle container box tank'
)
_ADVERBIAL_LEAD = word_set("a very so too way up is was also bit")
_ADVERBIAL = word_set("lot alot much more less little minimal high low huge")
_BAD_IN_ANY_AMOUNT = {
    *((verb, toil) for toil in TOIL for verb in ("take", "need", "require")),
    *(("consume", resource) for resource in ("battery", "time", "oil", "data", "memory", "space", "power")),
    *[("burn", "oil"), ("burn", "money"), ("use", "oil"), ("occupy", "space"), ("take", "space")],
}
_UNITS = word_set("of litre litres liter liters l mb gb")
_OWNED = word_set("my your our the all")
_RUNNING_OUT = frozenset(["run out", "out of", "discharge", "exhaust", "go down"])
_FALLS = word_set("drop dropped decrease decreased reduction halved")
_LOOK_AROUND = 7


class Judgment(NamedTuple):
    sign: int
    reason: str

    @property
    def polarity(self) -> Polarity:
        return "praise" if self.sign > 0 else "complaint" if self.sign < 0 else "neutral"


_BY_AMOUNT = {Amount.SMALL: Judgment(1, "a small amount"), Amount.LARGE: Judgment(-1, "a large amount")}
_NO_AMOUNT = Judgment(0, "no amount is given")


def judge(statement: Statement) -> Judgment | None:
    """None if it is no statement about use after all."""
    if not is_about_a_resource(statement):
        return None
    if statement.shape is Shape.COMPOUND and _NAMED_THINGS.intersection(statement.after[:2]):
        return Judgment(0, "the name of a setting or a part")
    judgment = _BY_SENSE[statement.sense](statement)
    if judgment is None or not judgment.sign:
        return judgment
    if is_regretted(statement):
        return Judgment(-1, "a regret")
    if doubt := why_no_claim(statement):
        return Judgment(0, doubt)
    sign, reason = judgment
    if is_negated(statement):
        sign, reason = -sign, f"{reason}, negated"
    if is_turned_round(statement):
        return Judgment(-sign, f"{reason}, said of another product in comparison with this one")
    if is_of_another_product(statement):
        return Judgment(0, "said of another product")
    return Judgment(sign, reason)


def _stated_amount(statement: Statement) -> Amount:
    amount = amount_in(statement.modifiers)
    if not amount and statement.has_object:
        amount = amount_in(statement.words[statement.cue + 1 : statement.lead])  # "less water and soap"
    if amount:
        return amount
    if statement.has_object and statement.before[-1:] == ["less"]:  # "less consuming water"
        return Amount.SMALL
    after = list(takewhile(lambda word: word != "and", statement.after[:4]))
    if amounts.SLOWLY.intersection(after):
        return Amount.SMALL
    if amounts.QUICKLY.intersection(after) or statement.resource in _SUMS:
        return Amount.LARGE
    # "It drains the battery a lot", "the water used is very little".
    rest = [word for word in after if word not in _ADVERBIAL_LEAD]
    return amount_in(rest[:1]) if _ADVERBIAL.intersection(rest[:1]) else Amount.UNSTATED


def _of_use(statement: Statement) -> Judgment | None:
    amount, modifiers = _stated_amount(statement), statement.modifiers
    only = "only" in statement.before[-2:] or not {"only", "just"}.isdisjoint(modifiers)
    is_measured = _UNITS.intersection(modifiers) and Tag.CD in statement.tags[statement.lead : statement.noun]
    if amount is Amount.SOME:
        amount = Amount.SMALL if only else Amount.LARGE if statement.resource in TOIL else amount
    elif amount is Amount.UNSTATED and statement.has_object:
        if is_measured and statement.sense is Sense.USE:  # people quote a figure when it bothers them
            amount = Amount.SMALL if only else Amount.LARGE
        elif "any" in modifiers and is_negated(statement):
            amount = Amount.LARGE
        elif (statement.phrase, statement.resource) in _BAD_IN_ANY_AMOUNT:
            is_plain = not modifiers or (
                statement.phrase != "take" and _OWNED.issuperset(modifiers)
            )  # "take your time"
            amount = Amount.LARGE if is_plain else amount
    return _BY_AMOUNT.get(amount, _NO_AMOUNT)


def _of_devouring(statement: Statement) -> Judgment | None:
    is_noun_form = statement.shape is Shape.PREPOSITION  # "less waste of paper"
    amount = amount_in(statement.before[-1:]) if is_noun_form else _stated_amount(statement)
    only = "only" in statement.before[-1:] and statement.phrase in ("take up", "use up")
    if (amount is Amount.SMALL and statement.before[-1:] != ["no"]) or only:
        return _BY_AMOUNT[Amount.SMALL]
    if statement.shape is Shape.SUBJECT and statement.phrase != "waste" and not amount:
        return _NO_AMOUNT
    return Judgment(-1, "heavy use")


def _of_saving(statement: Statement) -> Judgment | None:
    if statement.shape is Shape.COMPOUND and {"less", "least"}.intersection(statement.before[-1:]):
        return Judgment(-1, "little saving")
    if {"no", "zero", "hardly", "barely"}.intersection(statement.modifiers) and statement.has_object:
        return Judgment(-1, "little saving")
    if statement.shape is Shape.SUBJECT and statement.resource == "data":
        return None
    return Judgment(1, "saving")


def _of_level(statement: Statement) -> Judgment | None:
    """The nearest words that rate the consumption, or say how high it is, decide."""
    if statement.phrase == "economy":
        return Judgment(0, "a figure of merit, like mileage")
    before = statement.before[-4:]
    for words in before, statement.after[:_LOOK_AROUND]:
        amount = amount_in([word for word in words if word not in ("no", "long", "many")])
        if _FALLS.intersection(words):  # "a big drop in"
            amount = Amount.SMALL
        elif amounts.QUICKLY.intersection(words):
            amount = Amount.LARGE
        rating = -1 if _BAD.intersection(words) else 1 if _GOOD.intersection(words) else 0
        if statement.phrase == "efficiency":  # more of it is less use
            sign = rating or (amount if amount in _BY_AMOUNT else 0)
        elif amount in _BY_AMOUNT and not {"better", "worse"}.intersection(words):
            sign = _BY_AMOUNT[amount].sign
        else:
            sign = rating
        if sign:
            reason = "low consumption" if sign > 0 else "high consumption"
            negated = words is not before and bool({"not", "no"}.intersection(words[:4]))
            return Judgment(-sign, f"{reason}, negated") if negated else Judgment(sign, reason)
    if statement.phrase == "efficiency" and (_BAD | {"not", "but"}).isdisjoint(statement.words):
        return Judgment(1, "efficiency is named as a merit")
    return _NO_AMOUNT


def _of_dwindling(statement: Statement) -> Judgment | None:
    after = statement.after[:5]
    around = [*statement.words[statement.noun + 1 : statement.cue][-3:], *after, *statement.before[-2:]]
    if statement.phrase == "last":
        lasts = {"long", "longer", "forever", "ages"}.intersection(after) or is_negated(statement)
        return Judgment(1, "it lasts") if lasts else None
    amount = _stated_amount(statement) if statement.shape is Shape.SUBJECT else Amount.UNSTATED
    if amounts.SLOWLY.intersection(around) or (amount is Amount.SMALL and statement.phrase == "drain"):
        return Judgment(1, "it goes down slowly")
    if amounts.QUICKLY.intersection(around) or {"much", "lot"}.intersection(after[:2]):
        return Judgment(-1, "it goes down fast")
    soon = {"within", "after", "in"}.intersection(after[:2]) and statement.phrase in _RUNNING_OUT
    return Judgment(-1, "it goes down") if soon or statement.phrase.startswith(("drain", "deplete")) else None


_BY_SENSE = {
    Sense.USE: _of_use,
    Sense.NEED: _of_use,
    Sense.DEVOUR: _of_devouring,
    Sense.SAVE: _of_saving,
    Sense.LEVEL: _of_level,
    Sense.DWINDLE: _of_dwindling,
}
