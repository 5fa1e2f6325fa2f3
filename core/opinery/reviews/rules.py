"""What is found in reviews."""

from typing import Literal, NamedTuple, TypeAlias

import msgspec

Polarity: TypeAlias = Literal["praise", "complaint", "neutral"]


class Figure(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """An amount that a reviewer states from their own use, in its resource's standard unit."""

    value: float
    unit: str  # "mpg", "hours", "pages"
    overall: float | None = None  # what it suggests for all use, if it is for one kind alone, such as the highway

    def __str__(self) -> str:
        return f"{self.value:g} {self.unit}" + (f" ({self.overall:g} overall)" if self.overall else "")


class Usage(msgspec.Struct, gc=False):
    """A statement that the product uses or saves a resource. The span indexes the text as it was sent."""

    resource: str
    polarity: Polarity
    verb: str
    quantifier: str | None
    start: int
    end: int
    reason: str | None = None  # why it has that polarity, in plain words
    figure: Figure | None = None


class StatedFigure(NamedTuple):
    """A figure, before it has a usage. The spans index the text as it was sent."""

    figure: Figure
    resources: list[str]  # that it may measure, the likeliest first
    verb: str
    span: tuple[int, int]
    sentence: tuple[int, int]


class Aspect(msgspec.Struct, gc=False):
    """An opinion of one side of the product. The span indexes the text as it was sent."""

    aspect: str  # its plain name
    polarity: Polarity
    start: int  # of the words that name it, or else of those that imply it
    end: int
    implied: bool = False  # no word names it, as "loud" implies noise


class Findings(NamedTuple):
    """What one review holds. Every usage's resource is the noun of one of the links."""

    links: list[str]  # "<verb>\t<noun>", once for each time that it occurs
    usages: list[Usage]
    aspects: list[Aspect]


class Solution(NamedTuple):
    scores: dict[str, float]  # of every ranked term
    changes: list[float]  # how far each step moved the scores
