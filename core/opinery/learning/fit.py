"""Builds a model from events, starting from another model's word lists."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from opinery.analysis.analyzer import Analyzer, in_batches, is_by_owner
from opinery.analysis.batch import current
from opinery.base.events import Comment, Event, Review
from opinery.learning.quality import Refit, refit_quality
from opinery.model.folder import Model
from opinery.photos.contribution import CommentContribution, repeats


def fit(
    base: Model,
    reviews: Iterable[Event] = (),
    comments: Iterable[Event] = (),
    on_batch: Callable[[int], object] = lambda events: None,
) -> Model:
    """What is learned from a kind of event that is not given stays as it is in `base`."""

    def batches(events: Sequence[Any]) -> Iterator[Sequence[Any]]:
        for batch in in_batches(events):
            yield batch
            on_batch(len(batch))

    analyzer = Analyzer(base)
    files: dict[str, bytes] = {}
    current_reviews: list[Review] = list(current(reviews).results.values())
    if current_reviews:
        files |= analyzer.review_rules.fit(batches(current_reviews))
    if counting := _counting(analyzer, comments):
        files |= analyzer.comment_rules.fit(batches(counting))
    return base.with_files(files)


def fit_to_ratings(model: Model, comments: Iterable[Event], ratings: Mapping[str, float]) -> Refit:
    """Adapts `quality`. Do this after `fit`, as quality reads the opinions that the model finds."""
    return refit_quality(model, _counting(Analyzer(model), comments), ratings)


def _counting(analyzer: Analyzer, events: Iterable[Event]) -> list[Comment]:
    """The comments on visible photos, without owners' and repeats."""
    latest: dict[str, Comment]
    latest, hidden = current(events)
    comments = [c for c in latest.values() if c.photo not in hidden and not is_by_owner(c)]
    contributions: list[tuple[str, CommentContribution]] = []
    for batch in in_batches(comment for comment in comments if comment.author):
        contributions += zip([comment.id for comment in batch], analyzer.comments(batch), strict=True)
    repeated = repeats(contributions)
    return [comment for comment in comments if comment.id not in repeated]
