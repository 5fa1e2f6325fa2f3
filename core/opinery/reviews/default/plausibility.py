"""Whether a cue and a noun speak of a resource at all: "sucks big time" and "drains the water" don't."""

from opinery.reviews.default.amounts import Amount, amount_in
from opinery.reviews.default.cues import Sense
from opinery.reviews.default.mentions import Shape
from opinery.reviews.default.statement import NounKind, Statement
from opinery.text.vocabulary import word_set

TOIL = word_set("time effort work patience labor labour grease")  # any amount of these is a cost
SUPPLIED = word_set("space room storage power memory ram")  # as often given by a product as used by it
_MATERIALS = (TOIL - {"time", "effort"}) | word_set(  # resources only when an amount is given
    "product spray cream lotion liquid powder solution gel foam wax polish cleaner glue tape thread yarn film "
    "wire line plastic wood firewood kerosene butane coal salt milk ice flour butter food fruit tea current "
    "voltage formula "
    "litter fertilizer chemical bag wipe pad sheet towel tissue blade bulb refill label"
)
_POURED = word_set("water coffee oil milk fluid coolant")
_CONSUMING_CUES = frozenset(
    "guzzle, hog, guzzler, guzzling, conserve, consumption, consumption of, burn through, waste of, wastage of".split(
        ", "
    )
)
_CUES_NEEDING_AN_AMOUNT = frozenset(
    "use, consume, waste, save, go through, burn, eat up, eat, use up, take up, drink, chew through".split(", ")
)
_OTHER_SENSES = {  # cues that mean something else with these nouns
    "drain": _POURED | word_set("filter"),
    "sip": _POURED,
    "need": word_set("work"),
    "drainage": _POURED,
    "draining": _POURED,
    "loss": _POURED | word_set("power data money"),
    "drink": _POURED - {"oil"},
    "suck": _POURED | word_set("time effort"),
    "sucking": word_set("time"),
    "good": word_set("paper time"),
    "great": word_set("paper time"),
    "eat": word_set("paper"),
    "kill": word_set("time"),
    "killer": word_set("time"),
    "run": word_set("coffee filter pod"),
    "pull": _POURED | word_set("paper"),
    "go": word_set("time water coffee filter paper power"),
    "draw": word_set("water coffee"),
    "save": word_set("coin filter"),
    "hungry": word_set("money"),
    "last": word_set("battery charge power time money coffee"),  # that is battery life, a matter of size
    "use": word_set("room"),
    "spend": word_set("room"),
    "with": SUPPLIED | word_set("money battery data"),
}


def is_about_a_resource(statement: Statement) -> bool:
    noun, phrase = statement.resource, statement.phrase
    if noun in _OTHER_SENSES.get(phrase.split()[0], ()) and not _is_devoured(statement):
        return False
    if phrase == "use of" and noun in SUPPLIED:  # "good use of space" is design
        return False
    if statement.sense is Sense.DWINDLE and noun in _POURED | {"time", "room"} and phrase != "run out":
        return False
    if statement.noun_kind is NounKind.RESOURCE:
        return True
    has_amount = statement.shape is Shape.QUANTIFIED and amount_in(statement.modifiers[-3:]) in (
        Amount.SMALL,
        Amount.LARGE,
    )
    if noun in _MATERIALS:
        is_one_thing = not {"a", "this"}.isdisjoint(statement.modifiers[-1:])
        is_wasted = phrase in ("waste of", "waste") and not statement.modifiers and noun != "product"
        return not is_one_thing and (has_amount or is_wasted)
    if statement.noun_kind is NounKind.ORDINARY:
        return has_amount and phrase in ("waste", "guzzle", "burn through", "chew through")
    return phrase in _CONSUMING_CUES or (has_amount and phrase in _CUES_NEEDING_AN_AMOUNT)


def _is_devoured(statement: Statement) -> bool:
    """ "Goes through a lot of paper" is use, though "goes through the paper" may not be."""
    return statement.shape is Shape.QUANTIFIED and statement.phrase in ("go through", "suck up", "eat up", "use up")
