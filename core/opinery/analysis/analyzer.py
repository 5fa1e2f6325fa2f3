"""Applies a model to events. The stream and `analyze` both go through here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from opinery.analysis.parts import comment_pipeline, review_pipeline
from opinery.base.errors import AnalysisFailed, BadEvent, OpineryError
from opinery.base.events import Comment, Review
from opinery.base.rows import MILLION
from opinery.model.folder import Model
from opinery.photos.contribution import CommentContribution
from opinery.photos.pipeline import CommentPipeline
from opinery.photos.rules import CommentScores
from opinery.reviews.contribution import ReviewContribution
from opinery.reviews.pipeline import ReviewPipeline
from opinery.reviews.synonyms import read_synonyms
from opinery.text.reader import Reader

_BATCH_CHARACTERS = 600_000  # enough to spread numpy's overhead; more only takes memory
_CHARACTERS_PER_EVENT = 50  # bounds a batch of empty texts too
FAILURES_ALLOWED = 10  # in a batch, or one event in twenty if that is more

Item = TypeVar("Item")
Result = TypeVar("Result")


class Analyzer:
    """Not thread-safe: it remembers the words that it has seen."""

    def __init__(self, model: Model, processes: int = 1) -> None:
        self.model = model
        self.processes = processes  # that a long run of events may use
        self.reader = Reader(model)

    @cached_property
    def review_rules(self) -> ReviewPipeline:
        return review_pipeline(self.model, self.reader)

    @cached_property
    def comment_rules(self) -> CommentPipeline:
        return comment_pipeline(self.model, self.reader)

    def check(self) -> None:
        """Raise now if the model has a fault, so that no event is blamed for it later."""
        read_synonyms(self.model)
        self.reviews([Review("", "printer", "It uses a lot of ink.")])
        self.comments([Comment("", "dawn", "A nice shot.")])

    def reviews(self, reviews: Sequence[Review]) -> list[ReviewContribution]:
        findings = self.review_rules.read_reviews(reviews)
        return list(map(ReviewContribution.of, reviews, findings))

    def comments(self, comments: Sequence[Comment]) -> list[CommentContribution]:
        opinions = self.comment_rules.read([comment.text for comment in comments])
        return [
            CommentContribution.of(comment, None if skipped or is_by_owner(comment) else tuple(sums))
            for comment, skipped, sums in zip(comments, opinions.skipped, opinions.sums.tolist(), strict=True)
        ]

    def comment_scores(self, texts: Sequence[str]) -> list[CommentScores]:
        rules = self.comment_rules
        opinions = rules.read(texts)
        return [
            CommentScores(
                sums[0] / MILLION, sums[1] / MILLION, round(rules.quality(not skipped, sums), 6), skipped, words
            )
            for sums, skipped, words in zip(opinions.sums.tolist(), opinions.skipped, opinions.evidence(), strict=True)
        ]


def is_by_owner(comment: Comment) -> bool:
    return comment.author is not None and comment.author == comment.owner


def in_batches(events: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    characters = 0
    for event in events:
        batch.append(event)
        characters += _CHARACTERS_PER_EVENT + len(event if isinstance(event, str) else getattr(event, "text", ""))
        if characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def isolating_failures(
    analyzer: Analyzer, job: Callable[[Analyzer, Sequence[Item]], Sequence[Result]], batch: Sequence[Item]
) -> list[Result | BadEvent]:
    """`job(analyzer, batch)`, with a `BadEvent` in the place of each event that makes it raise.

    It raises `AnalysisFailed` if the fault is not the events': many fail, or the plainest text does too.
    """
    failed: set[object] = set()  # texts, as one that is pasted many times is one fault

    def analyse(some: Sequence[Item]) -> list[Result | BadEvent]:
        try:
            return list(job(analyzer, some))
        except (OpineryError, MemoryError, OSError, ImportError):
            raise  # the model's or the machine's fault, which no event should pay for
        except Exception as error:
            if len(some) <= 1:
                failed.update(getattr(event, "text", event) for event in some)
                if not some or len(failed) > max(FAILURES_ALLOWED, len(batch) // 20) or not _works(analyzer):
                    raise AnalysisFailed("the analysis fails whatever the event") from error
                # Only the type: the error's message could quote the text, and end up in a log.
                blame = BadEvent(f"the analysis failed with {type(error).__name__}")
                blame.__cause__ = error
                return [blame]
        return analyse(some[: len(some) // 2]) + analyse(some[len(some) // 2 :])

    return analyse(batch)


def _works(analyzer: Analyzer) -> bool:
    try:
        analyzer.check()
    except Exception:
        return False
    return True
