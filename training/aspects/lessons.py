"""What the student learns from. A new head needs only a `Lesson` whose targets name it."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from opinery.base.arrays import Floats, Ints
from opinery.text.tokenizer import Tokenizer
from opinery.text.tokens import Tokens
from training.aspects.blend import blended
from training.aspects.sets import OUTSIDE, TRAINED, UNKNOWN, training_part

_REPEATS = {"laptop": 4, "phone": 2}
# The weight of people's labels. The teacher's take the rest, in the sets that it has labelled.
_GOLD_SHARE = {"laptop": 0.7, "phone": 0.4, "gadget": 0.25, "hotel": 0.4, "restaurant": 0.5}
_POLARITY_WEIGHT, _STRAY_POLARITY_WEIGHT = 1.5, 0.1  # on an aspect, and on any other token


@dataclass
class Lesson:
    tokens: Tokens
    # By head, each token's probability of each class, times its weight. A row of zeros teaches nothing.
    targets: dict[str, Floats]
    hints: Floats | None = None  # the teacher's states
    repeats: int = 1  # in an epoch


def one_hot(labels: Ints, classes: int) -> Floats:
    return np.eye(classes, dtype=np.float32)[labels.clip(0)] * (labels != UNKNOWN)[:, None]


def aspect_lessons(data: Path, labels: Path) -> list[Lesson]:
    from_people = [_from_people(data, labels, name) for name in TRAINED]
    return from_people + [_from_teacher(file) for file in sorted(labels.glob("reviews-*"))]


def _from_teacher(file: Path) -> Lesson:
    with np.load(file) as saved:
        tokens = Tokenizer()(json.loads(saved["texts"].item()))
        span, polarity = blended(saved["logits"])
        polarity *= _STRAY_POLARITY_WEIGHT + _POLARITY_WEIGHT * (1 - span[:, [OUTSIDE]])
        span[tokens.boundary] = polarity[tokens.boundary] = 0
        return Lesson(tokens, {"span": span, "polarity": polarity}, saved["hints"])


def _from_people(data: Path, labels: Path, name: str) -> Lesson:
    part, file = training_part(data, name), labels / f"{name}.npz"
    lesson = _from_teacher(file) if file.exists() else Lesson(part.tokens, {})
    for head, gold in ("span", one_hot(part.span, 3)), ("polarity", _POLARITY_WEIGHT * one_hot(part.polarity, 3)):
        share = _GOLD_SHARE[name] * gold.any(axis=1, keepdims=True)
        lesson.targets[head] = share * gold + (1 - share) * lesson.targets.get(head, 0)
    lesson.repeats = _REPEATS.get(name, 1)
    return lesson
