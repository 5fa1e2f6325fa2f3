"""A flat row for each thing that was found, with its sentence and its event's fields."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Literal, TypeAlias, TypeVar

import msgspec

from opinery.analysis.analyzer import Analyzer, in_batches
from opinery.analysis.batch import CommentResult, ReviewResult
from opinery.base.events import Comment, Review
from opinery.photos.rules import Axis, Evidence
from opinery.reviews.rules import Aspect, Polarity, Usage
from opinery.text.sentences import Sentences

Text = TypeVar("Text", Review, Comment)
Span = TypeVar("Span", bound=Usage | Aspect | Evidence)
Origin: TypeAlias = tuple[str | None, int | str | None]  # a file, and a line or words for a place in it
_UNKNOWN: Origin = None, None


class ReviewFinding(msgspec.Struct, gc=False):
    id: str
    domain: str
    product: str | None
    time: datetime | None
    kind: Literal["resource", "aspect"]  # what the term is
    term: str
    polarity: Polarity
    phrase: str
    sentence: str
    reason: str | None
    file: str | None
    line: int | str | None
    figure: float | None
    unit: str | None


class CommentFinding(msgspec.Struct, gc=False):
    id: str
    photo: str
    author: str | None
    time: datetime | None
    axis: Axis
    word: str
    target: str | None
    weight: float
    negated: bool
    sentence: str
    reason: str | None
    file: str | None
    line: int | str | None


def review_findings(
    analyzer: Analyzer, results: Iterable[tuple[Review, ReviewResult]], origins: Mapping[str, Origin]
) -> Iterator[ReviewFinding]:
    spans: list[tuple[Review, list[Usage | Aspect]]] = [(event, [*its.usages, *its.aspects]) for event, its in results]
    for review, found, sentence in _with_sentences(analyzer, spans):
        figure = found.figure if isinstance(found, Usage) else None
        yield ReviewFinding(
            review.id,
            review.domain,
            review.product,
            review.time,
            "resource" if isinstance(found, Usage) else "aspect",
            found.resource if isinstance(found, Usage) else found.aspect,
            found.polarity,
            review.text[found.start : found.end],
            sentence,
            found.reason if isinstance(found, Usage) else "implied" if found.implied else None,
            *origins.get(review.id, _UNKNOWN),
            figure.value if figure else None,
            figure.unit if figure else None,
        )


def comment_findings(
    analyzer: Analyzer, results: Iterable[tuple[Comment, CommentResult]], origins: Mapping[str, Origin]
) -> Iterator[CommentFinding]:
    for comment, word, sentence in _with_sentences(analyzer, [(event, found.evidence) for event, found in results]):
        yield CommentFinding(
            comment.id,
            comment.photo,
            comment.author,
            comment.time,
            word.axis,
            word.word,
            word.target,
            word.weight,
            word.negated,
            sentence,
            word.reason,
            *origins.get(comment.id, _UNKNOWN),
        )


def _with_sentences(analyzer: Analyzer, found: Sequence[tuple[Text, list[Span]]]) -> Iterator[tuple[Text, Span, str]]:
    spans = {event.id: its_spans for event, its_spans in found}
    for events in in_batches(event for event, its_spans in found if its_spans):
        sentences = Sentences(analyzer.reader, [event.text for event in events])
        for number, event in enumerate(events):
            for span in spans[event.id]:
                yield event, span, event.text[slice(*sentences.around(number, span.start, span.end))]
