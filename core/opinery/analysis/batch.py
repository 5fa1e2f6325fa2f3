"""Analyses a whole sequence of events with no services. The stream must end with the same answers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

import msgspec

from opinery.analysis.analyzer import Analyzer, in_batches, is_by_owner
from opinery.analysis.parallel import analysed
from opinery.base.errors import BadEvent
from opinery.base.events import Comment, Deletion, Event, Review, Visibility
from opinery.base.rows import PhotoRow, PhotoScore
from opinery.photos.contribution import CommentContribution, repeats
from opinery.photos.ranking import PhotoScorer
from opinery.photos.rules import Evidence
from opinery.photos.totals import EVERYWHERE, OPINIONS, CountedComment
from opinery.reviews.periods import Months, month_of
from opinery.reviews.rules import Aspect, Usage

Result = TypeVar("Result")
Reject: TypeAlias = Callable[[str, BadEvent], None]  # is told the id of each event that can't be analysed


class ReviewResult(msgspec.Struct):
    id: str
    usages: list[Usage]
    aspects: list[Aspect]


class CommentResult(msgspec.Struct):
    id: str
    po: float
    gs: float
    skipped: str | None
    evidence: list[Evidence]


class Current(NamedTuple, Generic[Result]):
    """What is left once later events have replaced and deleted earlier ones."""

    results: dict[str, Result]  # by id
    hidden: set[str]


def raise_bad_event(id_: str, error: BadEvent) -> None:
    raise BadEvent(f"event {id_!r}: {error}")


def current(events: Iterable[Event]) -> Current[Any]:
    """The current events themselves."""
    return current_results(
        (batch, [e for e in batch if isinstance(e, Review | Comment)]) for batch in in_batches(events)
    )


def current_results(
    batches: Iterable[tuple[list[Event], Sequence[Result | BadEvent]]], reject: Reject = raise_bad_event
) -> Current[Result]:
    results: dict[str, Result] = {}
    hidden: set[str] = set()
    for batch, its_results in batches:
        remaining = iter(its_results)
        for event in batch:
            if isinstance(event, Visibility):
                (hidden.add if event.hidden else hidden.discard)(event.photo)
            elif isinstance(event, Deletion):
                results.pop(event.id, None)
            elif isinstance(result := next(remaining), BadEvent):
                results.pop(event.id, None)
                reject(event.id, result)
            else:
                results[event.id] = result
    return Current(results, hidden)


def only_domain(events: Iterable[Event], domain: str) -> Iterator[Event]:
    """A review in another domain still replaces an earlier one with its id."""
    for event in events:
        yield Deletion(event.id) if isinstance(event, Review) and event.domain != domain else event


def only_months(events: Iterable[Event], months: Months, timed: dict[str, bool]) -> Iterator[Event]:
    """Like `only_domain`. It leaves in `timed`, for each current review, whether that has a time."""
    for event in events:
        if isinstance(event, Deletion):
            timed.pop(event.id, None)
        elif isinstance(event, Review):
            timed[event.id] = event.time is not None
            if (month_of(event.time) if event.time else None) not in months:
                event = Deletion(event.id)
        yield event


def photo_rows(
    analyzer: Analyzer, events: Iterable[Event], region: str = EVERYWHERE, reject: Reject = raise_bad_event
) -> list[PhotoRow]:
    return rows_of_photos(analyzer, current_results(analysed(analyzer, Analyzer.comments, events), reject), region)


def rows_of_photos(analyzer: Analyzer, left: Current[CommentContribution], region: str = EVERYWHERE) -> list[PhotoRow]:
    comments, hidden = left
    scorer = PhotoScorer(analyzer.comment_rules)
    return [
        scorer.row(photo, regions[region])
        for (photo,), regions in OPINIONS.tables(counted(comments)).items()
        if region in regions and photo not in hidden
    ]


def counted(comments: Mapping[str, CommentContribution]) -> list[CountedComment]:
    repeated = repeats(comments.items())
    return [CountedComment(comment, counts=id_ not in repeated) for id_, comment in comments.items()]


def each_review(analyzer: Analyzer, events: Iterable[Event], reject: Reject = raise_bad_event) -> list[ReviewResult]:
    return list(current_results(analysed(analyzer, _review_results, events), reject).results.values())


def each_comment(
    analyzer: Analyzer,
    events: Iterable[Event],
    reject: Reject = raise_bad_event,
    *,
    region: str = EVERYWHERE,
    by: PhotoScore | None = None,
    worst: bool = False,
) -> list[CommentResult]:
    """In the events' order, or with `by` in the order of that score, and those that don't count last."""
    comments, hidden = current_results(analysed(analyzer, _comment_results, events), reject)
    repeated = repeats((id_, contribution) for id_, (_, contribution, _) in comments.items())
    results = []
    for id_, (result, contribution, _) in comments.items():
        reason = "repeat by the author" if id_ in repeated else result.skipped
        reason = "hidden photo" if contribution.photo in hidden else reason
        if region in (EVERYWHERE, contribution.region):
            results.append(CommentResult(id_, 0.0, 0.0, reason, []) if reason else result)
    if by:
        scores = {
            id_: quality if by == "quality" else getattr(result, by) for id_, (result, _, quality) in comments.items()
        }
        results.sort(key=lambda result: (bool(result.skipped), scores[result.id] * (1 if worst else -1)))
    return results


def _review_results(analyzer: Analyzer, reviews: Sequence[Review]) -> list[ReviewResult]:
    findings = analyzer.review_rules.read_reviews(reviews)
    return [
        ReviewResult(review.id, found.usages, found.aspects) for review, found in zip(reviews, findings, strict=True)
    ]


def _comment_results(
    analyzer: Analyzer, comments: Sequence[Comment]
) -> list[tuple[CommentResult, CommentContribution, float]]:
    """With each one's quality."""
    found = []
    for comment, scores in zip(comments, analyzer.comment_scores([each.text for each in comments]), strict=True):
        reason = "by the owner" if is_by_owner(comment) else scores.skipped
        result = CommentResult(comment.id, scores.po, scores.gs, reason, scores.evidence)
        found.append((result, CommentContribution.of(comment, None if reason else ()), scores.quality))
    return found
