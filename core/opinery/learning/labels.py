"""Sentences and comments with the answers that they should get, read from JSON Lines."""

from typing import Annotated, Literal, TypeAlias, TypeVar

import msgspec

from opinery.base.errors import OpineryError
from opinery.base.events import checked_text

Sign: TypeAlias = Literal[-1, 0, 1]
LabelledPolarity: TypeAlias = Literal["praise", "complaint", "neutral"]
_Name: TypeAlias = Annotated[str, msgspec.Meta(pattern=r"\S")]


class LabelledUsage(msgspec.Struct):
    resource: _Name
    polarity: LabelledPolarity
    unsure: bool = False  # readers would differ, so either answer passes


class LabelledAspect(msgspec.Struct):
    term: _Name
    polarity: LabelledPolarity | None
    start: int | None = None
    end: int | None = None


class LabelledSentence(msgspec.Struct):
    """An empty list says that the sentence has none. None says that it was not labelled for these."""

    text: str
    usages: list[LabelledUsage] | None = None
    aspects: list[LabelledAspect] | None = None

    def __post_init__(self) -> None:
        checked_text(self.text)
        if self.usages is None and self.aspects is None:
            raise ValueError('give "usages" or "aspects", as an empty list if the sentence has none')
        for aspect in self.aspects or ():
            start, end = aspect.start, aspect.end
            if start is None and end is None:
                continue
            if start is None or end is None or not 0 <= start < end <= len(self.text):
                raise ValueError('an aspect\'s "start" and "end" must mark a part of the text')


class LabelledComment(msgspec.Struct):
    """A sign is None where it is unclear."""

    text: str
    po: Sign | None = None
    gs: Sign | None = None

    def __post_init__(self) -> None:
        checked_text(self.text)


Labelled = TypeVar("Labelled", LabelledSentence, LabelledComment)


def read_labelled(row_type: type[Labelled], text: str) -> dict[int, Labelled]:
    """By line number. One bad line refuses them all, as a figure on the rest would pass for the file's."""
    rows = {}
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                rows[number] = msgspec.json.decode(line, type=row_type)
            except (msgspec.DecodeError, OpineryError, RecursionError) as error:
                raise OpineryError(f"line {number} of the labels: {error}") from None
    return rows
