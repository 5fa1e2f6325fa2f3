"""What is found in reviews."""

from typing import Literal, NamedTuple, TypeAlias

import msgspec

Polarity: TypeAlias = Literal["praise", "complaint", "neutral"]


class Usage(msgspec.Struct, gc=False):
    """A statement that the product uses or saves a resource. The span indexes the text as it was sent."""

    resource: str
    polarity: Polarity
    verb: str
    quantifier: str | None
    start: int
    end: int
    reason: str | None = None  # why it has that polarity, in plain words


class Findings(NamedTuple):
    """What one review holds. Every usage's resource is the noun of one of the links."""

    links: list[str]  # "<verb>\t<noun>", once for each time that it occurs
    usages: list[Usage]


class Solution(NamedTuple):
    scores: dict[str, float]  # of every ranked term
    changes: list[float]  # how far each step moved the scores
