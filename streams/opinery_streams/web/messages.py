"""What the API is asked, and what it answers. The OpenAPI description is made from these types."""

from collections.abc import Sequence
from typing import Annotated, Generic, TypeVar

from msgspec import Meta, Struct

from opinery.base.errors import OpineryError
from opinery.base.events import MAX_FIELD_CHARACTERS, MAX_TEXT_CHARACTERS
from opinery.base.rows import PhotoScore, TermKindName
from opinery.photos.rules import CommentScores
from opinery.questions.showing import LatestSentences
from opinery.reviews.periods import Months, Per
from opinery.reviews.rules import Aspect, Usage

LAST_OFFSET = 10_000

Row = TypeVar("Row")
Name = Annotated[str, Meta(max_length=MAX_FIELD_CHARACTERS, pattern=r"\S")]
Terms = Annotated[Name, Meta(description="Give `resource` or `aspect`. Names with commas between them count as one")]
Month = Annotated[str, Meta(max_length=20, description="A year, quarter or month: 2025, 2025-Q1 or 2025-03")]


class Failure(Struct):
    error: str


class Page(Struct, Generic[Row]):
    rows: list[Row]
    next: Annotated[int | None, Meta(description="The next page's offset, or null if there is none")]
    notes: Annotated[list[str], Meta(description="What the rows leave out")]


class Question(Struct, forbid_unknown_fields=True):
    pass


class Paging(Question, kw_only=True):
    limit: Annotated[int, Meta(ge=1, le=1000)] = 20
    offset: Annotated[int, Meta(ge=0, le=LAST_OFFSET)] = 0

    @property
    def rows_needed(self) -> int:
        """One more than is shown, to tell whether a page follows."""
        return self.offset + self.limit + 1

    def page(self, rows: Sequence[Row], notes: Sequence[str] = ()) -> Page[Row]:
        end = self.offset + self.limit
        if len(rows) > end > LAST_OFFSET:
            notes = [*notes, f"More rows follow, but pages stop at offset {LAST_OFFSET:,}: use `opinery top --all`."]
        return Page(list(rows[self.offset : end]), end if end < len(rows) and end <= LAST_OFFSET else None, list(notes))


class AboutPhotos(Paging):
    by: PhotoScore = "quality"
    region: Name | None = None
    worst: bool = False
    min_comments: Annotated[int, Meta(ge=1)] = 1


class AboutPhoto(Question):
    photo: Annotated[str, Meta(min_length=1, max_length=MAX_FIELD_CHARACTERS)]
    limit: Annotated[int, Meta(ge=1, le=200, description="Of comments")] = 50


class AboutDomain(Paging):
    domain: Name
    worst: bool = False


class AboutAspects(AboutDomain):
    product: str | None = None


class AboutTerm(Paging):
    domain: Name
    resource: Terms | None = None
    aspect: Terms | None = None
    since: Month | None = None
    until: Month | None = None

    def __post_init__(self) -> None:
        _check_term(self)


class AboutProducts(AboutTerm):
    worst: bool = False


class AboutTrends(AboutProducts):
    per: Per = "month"


class AboutPeriods(AboutTerm):
    product: str | None = None
    per: Per = "month"


class AboutSentences(Question):
    domain: Name
    resource: Terms | None = None
    aspect: Terms | None = None
    product: str | None = None
    since: Month | None = None
    until: Month | None = None
    limit: Annotated[int, Meta(ge=1, le=50, description="Of each kind")] = 5

    def __post_init__(self) -> None:
        _check_term(self)


class Text(Question):
    text: Annotated[str, Meta(max_length=MAX_TEXT_CHARACTERS)]
    domain: Annotated[str, Meta(max_length=MAX_FIELD_CHARACTERS, description="The kind of product")] = ""


class Explanation(Struct):
    usages: Annotated[list[Usage], Meta(description="The text, read as a review")]
    comment: Annotated[CommentScores, Meta(description="The text, read as a comment")]
    aspects: Annotated[list[Aspect], Meta(description="What it praises, blames or only names, as a review")]


def term_of(asked: AboutTerm | AboutSentences) -> tuple[str, TermKindName]:
    if asked.resource is not None and asked.aspect is None:
        return asked.resource, "resource"
    if asked.aspect is not None and asked.resource is None:
        return asked.aspect, "aspect"
    raise OpineryError("give either `resource` or `aspect`")


def _check_term(asked: AboutTerm | AboutSentences) -> None:
    """Now, so that any later `OpineryError` is known not to be the caller's mistake."""
    LatestSentences("", term_of(asked)[0], months=Months.written(asked.since, asked.until))
