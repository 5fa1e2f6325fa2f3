"""The words that say that something is used or saved."""

from enum import Enum, auto


class Sense(Enum):
    USE = auto()  # the amount decides
    NEED = auto()  # as USE, but so common that the noun must be a known resource
    DEVOUR = auto()  # a complaint, unless the amount is small
    SAVE = auto()  # praise
    LEVEL = auto()  # a noun for the amount used; what is said of it decides
    DWINDLE = auto()  # the resource is the subject, and goes down


def _table(**cues: str) -> dict[str, Sense]:
    return {cue.strip(): Sense[sense] for sense, listed in cues.items() for cue in listed.split(",")}


# "goes through ink"
VERBS_BEFORE = _table(
    USE="use, consume, utilize, utilise, draw, pull, occupy, burn, expend",
    NEED="need, require, take, spend, cost, demand, with",
    DEVOUR="waste, guzzle, gulp, gobble, gobble up, devour, hog, hog up, drain, drain out, deplete, eat, eat up, "
    "eat through, eat away, chew up, chew through, suck, suck up, suck down, suck out, drink, drink up, kill, "
    "go through, run through, burn through, burn up, burn out, blow through, use up, take up, "
    "squander",
    SAVE="save, save on, conserve, sip, free up",
)
# "the ink runs out", "how much ink it uses"
VERBS_AFTER = _table(
    DWINDLE="drain, drain out, drain off, drain down, discharge, deplete, run out, run down, go down, drop, drop down, "
    "die, die out, decrease, reduce, disappear, finish, exhaust, go, last",
    USE="use, consume, occupy",
    NEED="need, require, take",
    DEVOUR="waste, take up, use up, go through",
    SAVE="save",
)
# "a gas guzzler"
WORDS_AFTER = _table(
    DEVOUR="hog, hogs, hogger, hogging, guzzler, guzzlers, guzzling, hungry, thirsty, eater, "
    "killer, sucker, sucking, waster, "
    "waste, wastage, wasting, consuming, drainer, drainage, loss, intensive, inefficient",
    SAVE="saver, savers, saving, savings, efficient, sipper, sipping",
    LEVEL="consumption, usage, use, draw, efficiency, economy, footprint, bill, bills",
)
# "a waste of paper", "easy on gas"
WORDS_BEFORE = _table(
    DEVOUR="waste of, wastage of, drain on, drain of, drainage of, draining of, hog on, "
    "hog of, bad on, worse on, terrible on, horrible on, awful on, poor on, hard on, heavy on, rough on, tough on",
    SAVE="saving on, savings on, saving in, savings in, saving of, good on, great on, excellent on, awesome on, "
    "amazing on, fantastic on, better on, decent on, easy on, easier on, light on, economical on, economical with, "
    "efficient on, efficient with, efficient in, frugal with, cheap on",
    LEVEL="consumption of, usage of, use of",
    DWINDLE="out of",
)


def first_words(cues: dict[str, Sense]) -> frozenset[str]:
    return frozenset(cue.split()[0] for cue in cues)


def _inflections(verb: str) -> list[str]:
    stem = verb.removesuffix("e")
    return [f"{verb}s", f"{stem}ed", f"{stem}ing"]


_VERB_OF = {form: verb for verb in first_words(VERBS_BEFORE | VERBS_AFTER) for form in _inflections(verb)}
_VERB_OF |= dict.fromkeys(["draine", "drane", "drian"], "drain")
_MISSPELT = dict.fromkeys(["waist", "wast", "waiste", "weast", "wastt", "wste", "waset"], "waste")
CUE_FORMS = frozenset(_VERB_OF | _MISSPELT)


def verb_of(word: str) -> str:
    """The lemma of a cue verb, which taggers miss when they take "draining" or "needs" for a noun."""
    return _VERB_OF.get(word) or respelt(word)


def respelt(word: str) -> str:
    return _MISSPELT.get(word, word)
