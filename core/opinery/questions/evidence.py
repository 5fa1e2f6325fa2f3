"""The words and sentences behind a row."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

import msgspec

from opinery.analysis.analyzer import Analyzer, in_batches
from opinery.base.events import Comment, Review
from opinery.base.rows import PhotoRow, ProductRow
from opinery.photos.features import FEATURES_FILE
from opinery.photos.rules import Evidence
from opinery.reviews.rules import Findings, Polarity
from opinery.reviews.terms import TermKind
from opinery.reviews.totals import ASPECTS
from opinery.text import sentences


class FeatureRow(msgspec.Struct):
    feature: str | None  # None for opinions of the photo as a whole, or of no feature
    po: float
    praise: int  # words
    complaints: int


class ShownComment(msgspec.Struct):
    id: str
    author: str | None
    time: datetime | None
    text: str
    po: float
    gs: float
    evidence: list[Evidence]


class PhotoEvidence(msgspec.Struct):
    row: PhotoRow
    rank: int | None  # by quality, from 1; None if no comment counts
    ranked_photos: int
    features: list[FeatureRow]  # of the comments below, strongest first
    comments: list[ShownComment]  # latest first


class Remark(msgspec.Struct):
    """A sentence of a review. The span indexes the sentence."""

    id: str
    product: str | None
    time: datetime | None
    sentence: str
    start: int
    end: int


class Sentences(msgspec.Struct):
    term: str
    praise: list[Remark]  # latest first
    complaints: list[Remark]
    notes: list[str] = []  # on names that no review has


class ResourceEvidence(msgspec.Struct):
    """Of a resource or an aspect."""

    domain: str
    term: str
    products: list[ProductRow]  # those with praise, complaints or figures, worst first
    praise: list[Remark]  # latest first
    complaints: list[Remark]
    notes: list[str] = []  # on names that no review has


def shown_comments(analyzer: Analyzer, comments: Sequence[Comment]) -> list[ShownComment]:
    scores = (score for some in in_batches(comments) for score in analyzer.comment_scores([each.text for each in some]))
    shown = [
        ShownComment(comment.id, comment.author, comment.time, comment.text, score.po, score.gs, score.evidence)
        for comment, score in zip(comments, scores, strict=True)
    ]
    return sorted(shown, key=lambda each: (each.time is None, -each.time.timestamp() if each.time else 0, each.id))


def by_feature(analyzer: Analyzer, comments: Sequence[ShownComment]) -> list[FeatureRow]:
    features = analyzer.model.terms(FEATURES_FILE)
    weights: defaultdict[str | None, list[float]] = defaultdict(list)
    for word in (word for comment in comments for word in comment.evidence if word.axis == "po"):
        weights[word.target if word.target in features else None].append(word.weight)
    rows = [
        FeatureRow(feature, round(sum(each), 6), sum(weight > 0 for weight in each), sum(weight < 0 for weight in each))
        for feature, each in weights.items()
    ]
    return sorted(rows, key=lambda row: (-abs(row.po), row.feature or ""))


def remarks(
    analyzer: Analyzer, reviews: Sequence[Review], kind: TermKind, terms: Sequence[str], polarity: Polarity
) -> list[Remark]:
    """For each review, its first sentence that says so of the first of the terms that it has."""
    found = []
    for review in reviews:
        (findings,) = analyzer.review_rules.read([review.text], [review.domain])
        spans = _spans(findings, kind, polarity)
        if span := next((span for term in terms for its_term, span in spans if its_term == term), None):
            start, end = sentences.Sentences(analyzer.reader, [review.text]).around(0, *span)
            marked = span[0] - start, span[1] - start
            found.append(Remark(review.id, review.product, review.time, review.text[start:end], *marked))
    return found


def _spans(findings: Findings, kind: TermKind, polarity: Polarity) -> list[tuple[str, tuple[int, int]]]:
    if kind is ASPECTS:
        return [(each.aspect, (each.start, each.end)) for each in findings.aspects if each.polarity == polarity]
    return [(each.resource, (each.start, each.end)) for each in findings.usages if each.polarity == polarity]
