"""What is found in comments."""

from typing import TYPE_CHECKING, Literal, Protocol, TypeAlias

import msgspec

if TYPE_CHECKING:  # the command line needs these types, and starts sooner without numpy
    from opinery.base.arrays import Ints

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


class Opinions(Protocol):
    """What a batch of comments holds."""

    @property
    def skipped(self) -> list[str | None]:
        """For each text, why it does not count, if it doesn't."""

    @property
    def sums(self) -> "Ints":
        """A row for each text, in millionths: PO, GS, then whatever `quality` needs. Zero if skipped."""

    def evidence(self) -> list[list[Evidence]]:
        """For each text, the words that its PO and GS are the sums of."""
