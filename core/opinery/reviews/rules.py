"""What a method must supply for reviews."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol, TypeAlias

import msgspec

from opinery.base.events import Review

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


class ReviewRules(Protocol):
    def read(self, texts: Sequence[str]) -> list[Findings]:
        """A text's findings are the same alone and in any batch."""

    def solve(self, links: Mapping[str, int], previous: Mapping[str, float]) -> Solution:
        """Score one domain's terms. Neither `previous` nor the order of `links` changes the answer.

        It runs beside `read`, on another thread or in another process.
        """

    def fit(self, batches: Iterable[Sequence[Review]]) -> dict[str, bytes]:
        """The model files that are learned from reviews."""
