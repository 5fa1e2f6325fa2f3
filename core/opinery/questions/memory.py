"""The totals of a sequence of events, in memory. Each is summed when a question first reads it."""

import heapq
import math
from collections.abc import Awaitable, Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, Self, cast

from opinery.analysis import batch
from opinery.analysis.analyzer import Analyzer
from opinery.analysis.batch import Current, Reject, raise_bad_event
from opinery.analysis.parallel import analysed
from opinery.base.errors import NotFound
from opinery.base.events import Comment, Event, Review
from opinery.base.rows import PhotoRow
from opinery.photos.contribution import CommentContribution, repeats
from opinery.photos.ranking import rank_photos
from opinery.photos.totals import PHOTO_TOTALS
from opinery.questions.rankings import TopPhotos
from opinery.questions.showing import LatestSentences
from opinery.questions.source import Question, RankedPhoto, Result
from opinery.questions.terms import synonyms_by_kind
from opinery.reviews.contribution import ReviewContribution, by_domain
from opinery.reviews.ranking import rank_terms
from opinery.reviews.rules import Polarity
from opinery.reviews.terms import TermKind
from opinery.reviews.totals import LINKS, TERM_KINDS
from opinery.totals.total import Columns, Key, Scope, Total


class MemoryTotals:
    """A `TextSource`. It holds only the texts that it was asked to keep."""

    def __init__(
        self,
        analyzer: Analyzer,
        reviews: Iterable[ReviewContribution] = (),
        comments: Current[CommentContribution] | None = None,
    ) -> None:
        self._analyzer = analyzer
        self.reviews = by_domain(reviews)
        self._comments = comments or Current({}, set())
        self._kept_reviews: list[tuple[ReviewContribution, Review]] = []  # in order of arrival
        self._kept_comments: dict[str, Comment] = {}
        self._tables: dict[Hashable, dict[Scope, Any]] = {}

    @classmethod
    def of_reviews(cls, analyzer: Analyzer, events: Iterable[Event], reject: Reject = raise_bad_event) -> Self:
        return cls(
            analyzer, batch.current_results(analysed(analyzer, Analyzer.reviews, events), reject).results.values()
        )

    @classmethod
    def of_domain(
        cls, analyzer: Analyzer, events: Iterable[Event], domain: str, reject: Reject = raise_bad_event
    ) -> Self:
        """It keeps the texts that praise or blame."""
        analysis = analysed(analyzer, _with_remarking_reviews, batch.only_domain(events, domain))
        pairs = batch.current_results(analysis, reject).results.values()
        totals = cls(analyzer, (said for said, _ in pairs))
        totals._kept_reviews = [(said, review) for said, review in pairs if review]
        return totals

    @classmethod
    def of_comments(
        cls, analyzer: Analyzer, events: Iterable[Event], reject: Reject = raise_bad_event, *, photo: str | None = None
    ) -> Self:
        """It keeps the texts on `photo`."""
        kept = {}

        def keep(event: Event) -> Event:
            if isinstance(event, Comment) and event.photo == photo:
                kept[event.id] = event
            return event

        analysis = analysed(analyzer, Analyzer.comments, map(keep, events))
        totals = cls(analyzer, comments=batch.current_results(analysis, reject))
        totals._kept_comments = kept
        return totals

    def ask(self, question: Question[Result]) -> Result:
        """Nothing here waits, so it needs no event loop, and works inside a running one."""
        try:
            question.answer(self).send(None)
        except StopIteration as finished:
            return cast(Result, finished.value)
        raise RuntimeError("a question may wait only for its source")

    def table(self, total: Total[Any, Key, Columns], scope: Scope) -> Mapping[Key, Columns]:
        domain = None if total in PHOTO_TOTALS else scope[-1]
        if (total, domain) not in self._tables:
            contributions = batch.counted(self._comments.results) if domain is None else self.reviews.get(domain, [])
            self._tables[total, domain] = total.tables(contributions)
        return cast(Mapping[Key, Columns], self._tables[total, domain].get(scope, {}))

    async def read(
        self, total: Total[Any, Key, Columns], scope: Scope, keys: Iterable[Key] | None = None
    ) -> Mapping[Key, Columns]:
        table = self.table(total, scope)
        return table if keys is None else {key: table[key] for key in keys if key in table}

    async def has_rows(self, total: Total[Any, Any, Any], scope: Scope) -> bool:
        return bool(self.table(total, scope))

    async def domains(self) -> list[str]:
        return sorted(self.reviews)

    async def require_domain(self, domain: str) -> None:
        if domain not in self.reviews:
            raise NotFound(f"no review has the domain {domain!r}")

    async def synonyms(self, kind: TermKind) -> Mapping[str, str]:
        return synonyms_by_kind(self._analyzer.model)[kind]

    async def ranked_resources(self, domain: str, limit: int | None) -> list[tuple[str, float]]:
        return rank_terms(self._analyzer.review_rules.solve(self.table(LINKS, (domain,)), {}).scores)[:limit]

    async def ranked_photos(self, question: TopPhotos) -> list[PhotoRow]:
        return batch.rows_of_photos(self._analyzer, self._comments, question.region)

    async def compute(self, work: Callable[[], Result]) -> Result:
        return work()

    async def summary(self, domain: str, key: Hashable, make: Callable[[], Awaitable[tuple[Result, int]]]) -> Result:
        result, _ = await make()
        return result

    async def analyse(self, work: Callable[[Analyzer], Result]) -> Result:
        return work(self._analyzer)

    async def is_hidden(self, photo: str) -> bool:
        return photo in self._comments.hidden

    async def ranked_photo(self, photo: str) -> RankedPhoto | None:
        rows = rank_photos(batch.rows_of_photos(self._analyzer, self._comments), "quality")
        for rank, row in enumerate(rows, 1):
            if row.photo == photo:
                return RankedPhoto(row, rank if row.comments else None, sum(each.comments > 0 for each in rows))
        return None

    async def counting_comments(self, photo: str, limit: int) -> list[Comment]:
        comments = self._comments.results.items()
        own = {id_: each for id_, each in comments if each.photo == photo and each.sums is not None}
        return [self._kept_comments[id_] for id_ in own.keys() - repeats(own.items())]

    async def latest_reviews(self, question: LatestSentences, terms: Sequence[str], polarity: Polarity) -> list[Review]:
        # In a deployment, a review with no time is as late as its arrival.
        saying_so = [
            ((math.inf, arrival, "") if said.time is None else (said.time, 0, review.id), review)
            for arrival, (said, review) in enumerate(self._kept_reviews)
            if question.wants(said, terms, polarity)
        ]
        return [review for _, review in heapq.nlargest(question.limit, saying_so)]


def _with_remarking_reviews(
    analyzer: Analyzer, reviews: Sequence[Review]
) -> list[tuple[ReviewContribution, Review | None]]:
    """Only the texts that could be shown stay in memory."""
    pairs = zip(analyzer.reviews(reviews), reviews, strict=True)
    return [(said, review if any(any(kind.remarks(said)) for kind in TERM_KINDS) else None) for said, review in pairs]
