"""Lessons in negation, and for two heads: `implied` (none, praise, complaint) and `owner` (this product, another)."""

import random
import re

import numpy as np

from opinery.base.arrays import before
from opinery.text.tokenizer import Tokenizer
from training.aspects.lessons import Lesson, one_hot
from training.aspects.marked import OTHER_PRODUCT, PRAISE, Marked, joined, parsed, written
from training.aspects.remark_lessons import places_by_text, places_of
from training.aspects.sets import BEGIN, INSIDE, OUTSIDE, UNKNOWN

_GOOD = frozenset(
    "quiet quieter silent silently affordable inexpensive bargain lightweight compact sturdy durable reliable "
    "comfortable comfy easy easier simple intuitive fast quick speedy sleek stylish roomy spacious".split()
)
_BAD = frozenset(
    "loud noisy rattles pricey pricy overpriced expensive costly heavy bulky flimsy unreliable uncomfortable difficult "
    "confusing complicated slow laggy sluggish overheats ugly cramped broke died stopped quit failed".split()
)
_AMBIGUOUS = frozenset(["light", "hard", "cheap", "broken", "fell", "rattle", "overheat"])
_NEGATIONS = frozenset(["not", "never", "no", "hardly", "without"])
_OF_ANOTHER = re.compile(r"^(my|our|the) (old|previous|last|former|other) (?!.*\b(this|these|new|but|now|so)\b)", re.I)
_MAY_BE_OF_ANOTHER = re.compile(
    r"\b(old|older|previous|last|former|others?|another|before|than|had|unlike|used)\b", re.I
)
_NEGATED = (
    "The [{}]{} is not {} at all.|The [{}]{} isn't {}.|The [{}]{} is not too {}.|The [{}]{} was never {}.|"
    "The [{}]{} is not very {}.|I don't find the [{}]{} {}.|[{}]{} wasn't {} either.|The [{}]{} doesn't seem {}."
).split("|")
_ASPECTS = "fan motor screen keyboard handle lid remote menu software setup design case engine sound door app".split()
_FAULTS = "loud noisy heavy bulky flimsy slow confusing expensive uncomfortable ugly bad annoying weak harsh".split()
_MERITS = "quiet sturdy reliable comfortable intuitive fast good great nice smooth impressive".split()
_OTHERS = "My old|My previous|Our last|My last|Our old|My friend's|The other|My former|Our previous".split("|")
_PRODUCTS = "one printer vacuum laptop phone car machine model dryer fridge TV unit router brand".split()


def opinion_lessons() -> list[Lesson]:
    dice, sentences = random.Random(0), written("opinions-written.txt")
    patterned = [_patterned(dice) for _ in range(900)]
    pairs = [joined(*dice.sample(sentences + patterned[:200], 2), dice) for _ in range(400)]
    return [_lesson(sentences, repeats=4), _lesson(patterned + pairs, repeats=1)]


def add_silver_opinions(lesson: Lesson, sentences: list[str]) -> None:
    """To a lesson of the teacher's: listed words whose polarity it agrees with, and plain cases of `owner`."""
    tokens = lesson.tokens
    good, bad, negation = (tokens.word_in(words) for words in (_GOOD, _BAD, _NEGATIONS))
    negated = before(negation | before(negation | before(negation)))
    expected = (bad != negated).astype(np.intp)
    agreed = lesson.targets["polarity"].argmax(axis=1) == expected
    implied = np.where(good | bad, np.where(agreed, 1 + expected, UNKNOWN), 0)
    implied[tokens.boundary | tokens.word_in(_AMBIGUOUS)] = UNKNOWN
    lesson.targets["implied"] = one_hot(implied, 3) * np.where(implied > 0, 0.7, 0.1)[:, None]
    owner = [1 if _OF_ANOTHER.search(s) else UNKNOWN if _MAY_BE_OF_ANOTHER.search(s) else 0 for s in sentences]
    is_opinion = (good | bad | (lesson.targets["span"][:, OUTSIDE] < 0.5)) & ~tokens.boundary
    lesson.targets["owner"] = one_hot(np.array(owner)[tokens.text], 2) * is_opinion[:, None] * [0.2, 1]


def _patterned(dice: random.Random) -> Marked:
    aspect, is_fault = dice.choice(_ASPECTS), dice.random() < 0.55
    word = dice.choice(_FAULTS if is_fault else _MERITS)
    if (kind := dice.random()) < 0.5:
        sign, pattern = "+" if is_fault else "-", dice.choice(_NEGATED)
    elif kind < 0.7:
        sign, pattern = "-" if is_fault else "+", dice.choice(["The [{}]{} is {}.", "The [{}]{} was very {}."])
    else:
        sign, other = OTHER_PRODUCT, f"{dice.choice(_OTHERS)} {dice.choice(_PRODUCTS)}"
        pattern = dice.choice([other + " had a {2} [{0}]{1}.", "The [{}]{} on " + other.lower() + " was {}."])
    return parsed(pattern.format(aspect, sign, word + sign * (word in _GOOD | _BAD)))


def _lesson(sentences: list[Marked], repeats: int) -> Lesson:
    tokens = Tokenizer()([sentence.text for sentence in sentences])
    span, polarity, owner = (np.full(len(tokens), UNKNOWN) for _ in range(3))
    implied = np.where(tokens.boundary, UNKNOWN, 0)
    for within, sentence in zip(places_by_text(tokens), sentences, strict=True):
        for mark in sentence.marks:
            places = places_of(mark, tokens, within)
            owner[places] = mark.sign == OTHER_PRODUCT
            opinion = int(mark.sign != PRAISE)
            if mark.is_aspect:
                span[places] = [BEGIN] + [INSIDE] * (len(places) - 1)
                polarity[places] = UNKNOWN if mark.sign == OTHER_PRODUCT else opinion
            else:
                implied[places] = UNKNOWN if mark.sign == OTHER_PRODUCT else 1 + opinion
    targets = {"span": one_hot(span, 3), "polarity": 1.5 * one_hot(polarity, 3), "implied": one_hot(implied, 3)}
    return Lesson(tokens, targets | {"owner": one_hot(owner, 2)}, repeats=repeats)
