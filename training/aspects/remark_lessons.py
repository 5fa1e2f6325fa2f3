"""Lessons for the `resource` head, whose classes are none, praise and complaint."""

import json
import random
import re
from pathlib import Path

import numpy as np

from opinery.base.arrays import Floats, Ints
from opinery.text.tokenizer import Tokenizer
from opinery.text.tokens import Tokens
from training.aspects.candidates import ANY_CUE
from training.aspects.lessons import Lesson, one_hot
from training.aspects.marked import PRAISE, Mark, Marked, joined, labelled, renamed, written
from training.aspects.patterns import patterned_remark
from training.aspects.remarks import NAMES, NONE
from training.aspects.sets import OUTSIDE, UNKNOWN

_MARK_WEIGHT, _PLAIN_WEIGHT = 3, 0.5
_VARIANTS, _PATTERNED = 3, 1500
_RATED = frozenset(["battery", "mileage", "milage", "mpg", "economy"])  # an opinion of these is a remark
_NOT_OF_USE = re.compile(r"charg|heat|hot|remov|replac|\bold\b|previous|hope|\?|gauge|display|meter|computer|want")
_SURE = 0.85
TEACHER_LABELS = "remarks.npz"


def marked_sentences(real: list[str]) -> list[Marked]:
    return [sentence for sentence in labelled(real).values() if sentence] + written("remarks-written.txt")


def remark_lessons(real: list[str]) -> list[Lesson]:
    """The marked sentences as they are, with other nouns, and joined to other clauses."""
    dice, marked = random.Random(0), marked_sentences(real)
    plain = [Marked(s, []) for s in dice.sample(real, 40_000) if len(s) < 70 and not ANY_CUE.search(s)]
    varied, patterned = [], [patterned_remark(dice) for _ in range(_PATTERNED)]
    for sentence in ([s for s in marked if s.marks] + written("remarks-written.txt")) * _VARIANTS + patterned:
        varied.append(renamed(sentence, dice))
        if len(sentence.text) < 80 and "?" not in sentence.text:
            pair = [dice.choice([sentence, varied[-1]]), dice.choice(plain)]
            varied.append(joined(*dice.sample(pair, 2), dice))
    return [resource_lesson(marked, repeats=3), resource_lesson(varied, repeats=1)]


def teacher_lesson(file: Path, real: list[str]) -> Lesson:
    """The teacher's answers on those of the real sentences that have no sure label."""
    with np.load(file) as saved:
        texts, chances = json.loads(saved["texts"].item()), saved["chances"]
    tokens, allowed = Tokenizer()(texts), set(real) - {text for text, label in labelled(texts).items() if label}
    is_taught = np.array([text in allowed for text in texts])[tokens.text] & ~tokens.boundary
    return Lesson(tokens, {"resource": weighted(chances) * is_taught[:, None]})


def resource_lesson(sentences: list[Marked], repeats: int) -> Lesson:
    tokens = Tokenizer()([sentence.text for sentence in sentences])
    labels = np.where(tokens.boundary, UNKNOWN, NONE)
    words = tokens.vocabulary.spell(tokens.word)
    for within, marks in zip(places_by_text(tokens), (sentence.marks for sentence in sentences), strict=True):
        places = [places_of(mark, tokens, within)[0] for mark in marks]
        names = {NAMES.get(words[place], words[place]) for place in places}
        # A second word for a marked resource may be marked too.
        labels[[place for place in within if names and NAMES.get(words[place], words[place]) in names]] = UNKNOWN
        labels[places] = [1 + (mark.sign != PRAISE) for mark in marks]
    return Lesson(tokens, {"resource": weighted(one_hot(labels, 3))}, repeats=repeats)


def add_silver_remarks(lesson: Lesson, sentences: list[str | None]) -> None:
    """To a lesson of the teacher's: no remark where there is no cue, and its sure opinions of battery and mileage."""
    tokens, span, polarity = lesson.tokens, lesson.targets["span"], lesson.targets["polarity"]
    is_plain = np.array([s is not None and not ANY_CUE.search(s) for s in sentences])[tokens.text]
    is_simple = np.array([s is not None and not _NOT_OF_USE.search(s.lower()) for s in sentences])[tokens.text]
    opinion = polarity[:, :2] / polarity.sum(axis=1, keepdims=True).clip(1e-6)
    is_rated = is_simple & tokens.word_in(_RATED) & (span[:, OUTSIDE] < 1 - _SURE) & (opinion.max(axis=1) > _SURE)
    targets = np.zeros((len(tokens), 3), np.float32)
    targets[is_plain & ~tokens.boundary, NONE] = _PLAIN_WEIGHT
    targets[is_rated, 1:] = opinion[is_rated]
    lesson.targets["resource"] = targets


def weighted(chances: Floats) -> Floats:
    return chances * (1 + (_MARK_WEIGHT - 1) * chances[:, 1:].sum(axis=1, keepdims=True))


def places_by_text(tokens: Tokens) -> list[Ints]:
    words = np.flatnonzero(~tokens.boundary)
    return np.split(words, np.searchsorted(tokens.text[words], range(1, tokens.text_count)))


def places_of(mark: Mark, tokens: Tokens, within: Ints) -> Ints:
    return within[(tokens.start[within] < mark.end) & (tokens.end[within] > mark.start)]
