"""What a question needs of the totals. `memory` has them for a file, and a deployment has them in Redis."""

from collections.abc import Awaitable, Callable, Coroutine, Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from opinery.base.events import Comment, Review
from opinery.base.rows import PhotoRow
from opinery.reviews.rules import Polarity
from opinery.reviews.terms import TermKind
from opinery.totals.total import Columns, Key, Scope, Total

if TYPE_CHECKING:
    from opinery.analysis.analyzer import Analyzer
    from opinery.questions.rankings import TopPhotos
    from opinery.questions.showing import LatestSentences

Result = TypeVar("Result")
Answer = TypeVar("Answer", covariant=True)


class TotalsSource(Protocol):
    async def read(
        self, total: Total[Any, Key, Columns], scope: Scope, keys: Iterable[Key] | None = None
    ) -> Mapping[Key, Columns]:
        """The rows that exist of those with `keys`, in time that depends on their number. With None, all rows."""

    async def has_rows(self, total: Total[Any, Any, Any], scope: Scope) -> bool: ...

    async def domains(self) -> list[str]:
        """By name."""

    async def require_domain(self, domain: str) -> None:
        """Raises `NotFound`."""

    async def synonyms(self, kind: TermKind) -> Mapping[str, str]: ...

    async def ranked_resources(self, domain: str, limit: int | None) -> list[tuple[str, float]]:
        """Terms and scores, best first."""

    async def ranked_photos(self, question: "TopPhotos") -> list[PhotoRow]:
        """At least the rows that answer it, in any order."""

    async def compute(self, work: Callable[[], Result]) -> Result:
        """Runs slow work where it holds nothing up."""

    async def summary(self, domain: str, key: Hashable, make: Callable[[], Awaitable[tuple[Result, int]]]) -> Result:
        """`make` gives a result and its size. The result may be kept under `key` until the domain changes."""


class RankedPhoto(NamedTuple):
    row: PhotoRow
    rank: int | None  # by quality, from 1; None if no comment counts
    ranked_photos: int


class TextSource(TotalsSource, Protocol):
    """It also has the events behind the totals, and the model that read them."""

    async def analyse(self, work: Callable[["Analyzer"], Result]) -> Result: ...

    async def is_hidden(self, photo: str) -> bool: ...

    async def ranked_photo(self, photo: str) -> RankedPhoto | None: ...

    async def counting_comments(self, photo: str, limit: int) -> list[Comment]:
        """At least `limit` of the comments that count, if there are so many."""

    async def latest_reviews(
        self, question: "LatestSentences", terms: Sequence[str], polarity: Polarity
    ) -> list[Review]:
        """Those that say so of any of the terms, latest first."""


class Question(Protocol[Answer]):
    """It checks its arguments when it is made."""

    def answer(self, source: TextSource) -> Coroutine[Any, Any, Answer]: ...
