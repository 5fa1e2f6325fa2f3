"""What the API is asked, and what it answers. The OpenAPI description is made from these types."""

from collections.abc import Sequence
from typing import Annotated, Generic, TypeVar

from msgspec import Meta, Struct

from opinery.base.events import MAX_FIELD_CHARACTERS, MAX_TEXT_CHARACTERS
from opinery.base.rows import PhotoScore
from opinery.photos.rules import CommentScores
from opinery.questions.showing import LatestSentences
from opinery.reviews.periods import Months, Per
from opinery.reviews.rules import Usage

LAST_OFFSET = 10_000

Row = TypeVar("Row")
Name = Annotated[str, Meta(max_length=MAX_FIELD_CHARACTERS, pattern=r"\S")]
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


class AboutResource(Paging):
    domain: Name
    resource: Name
    since: Month | None = None
    until: Month | None = None

    def __post_init__(self) -> None:
        _check_resource(self.resource, self.since, self.until)


class AboutProducts(AboutResource):
    worst: bool = False


class AboutTrends(AboutProducts):
    per: Per = "month"


class AboutPeriods(AboutResource):
    product: str | None = None
    per: Per = "month"


class AboutSentences(Question):
    domain: Name
    resource: Name
    product: str | None = None
    since: Month | None = None
    until: Month | None = None
    limit: Annotated[int, Meta(ge=1, le=50, description="Of each kind")] = 5

    def __post_init__(self) -> None:
        _check_resource(self.resource, self.since, self.until)


class Text(Question):
    text: Annotated[str, Meta(max_length=MAX_TEXT_CHARACTERS)]


class Explanation(Struct):
    usages: Annotated[list[Usage], Meta(description="The text, read as a review")]
    comment: Annotated[CommentScores, Meta(description="The text, read as a comment")]


def _check_resource(resource: str, since: str | None, until: str | None) -> None:
    """Now, so that any later `OpineryError` is known not to be the caller's mistake."""
    LatestSentences("", resource, months=Months.written(since, until))
