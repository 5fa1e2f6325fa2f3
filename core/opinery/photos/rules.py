"""What is found in comments."""

from typing import Literal, TypeAlias

import msgspec

Axis: TypeAlias = Literal["po", "gs"]


class Evidence(msgspec.Struct, gc=False):
    """A word that scored. The span indexes the text as it was sent."""

    word: str
    target: str | None  # the noun that it refers to
    axis: Axis
    weight: float  # as added to the axis, after negation
    negated: bool
    start: int
    end: int
    reason: str | None = None  # what decided its sign, if not the word itself


class CommentScores(msgspec.Struct):
    po: float
    gs: float
    quality: float  # of a photo that has only this comment
    skipped: str | None
    evidence: list[Evidence]
