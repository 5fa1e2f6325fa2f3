"""Gathers what stands behind a row from a sequence of events, and the steps that a deployment shares."""

import heapq
import math
from collections.abc import Iterable, Sequence

from opinery.analysis import batch
from opinery.analysis.analyzer import Analyzer
from opinery.analysis.parallel import analysed
from opinery.base.errors import NotFound
from opinery.base.events import Comment, Event, Review
from opinery.base.rows import ProductRow
from opinery.photos.totals import rank_photos, repeats
from opinery.questions import evidence
from opinery.questions.evidence import PhotoEvidence, Remark, ResourceEvidence
from opinery.questions.report import ProductQuestion, ProductReport
from opinery.reviews.periods import Months
from opinery.reviews.rules import Polarity
from opinery.reviews.synonyms import read_synonyms
from opinery.reviews.totals import DomainTotals, ReviewContribution


def resource_question(resources: str, months: Months) -> ProductQuestion:
    """Names with commas between them count as one resource."""
    return ProductQuestion.of(resources.split(","), worst=True, months=months)


def remarked_products(report: ProductReport, product: str | None) -> list[ProductRow]:
    rows = (row for row in report.rows if isinstance(row, ProductRow) and product in (None, row.product))
    return [row for row in rows if row.praise or row.complaints]


def remarks_on_any(
    analyzer: Analyzer, reviews: Sequence[Review], terms: Sequence[str], polarity: Polarity
) -> list[Remark]:
    """One for each review, in their order."""
    found = {each.id: each for term in reversed(terms) for each in evidence.remarks(analyzer, reviews, term, polarity)}
    return [found[review.id] for review in reviews if review.id in found]


def no_such_photo(photo: str, is_hidden: bool) -> NotFound:
    return NotFound(f"the photo {photo!r} is hidden" if is_hidden else f"no comment names the photo {photo!r}")


def resource_evidence(
    analyzer: Analyzer,
    events: Iterable[Event],
    domain: str,
    question: ProductQuestion,
    limit: int,
    product: str | None,
    reject: batch.Reject = batch.raise_bad_event,
) -> ResourceEvidence:
    reviews = batch.standing(analysed(analyzer, _with_remarking_reviews, batch.only_domain(events, domain)), reject)
    if not reviews.results:
        raise NotFound(f"no review has the domain {domain!r}")
    totals = DomainTotals()
    for contribution, _ in reviews.results.values():
        totals.include(contribution)
    report = batch.product_report(analyzer, {domain: totals}, question)
    if not (terms := question.terms(totals.mentions(), read_synonyms(analyzer.model))):
        raise NotFound(report.notes[0])

    def latest(polarity: Polarity) -> list[Remark]:
        # In a deployment, a review with no time is as late as its arrival.
        saying_so = [
            ((math.inf, place, "") if said.time is None else (said.time, 0, review.id), review)
            for place, (said, review) in enumerate(reviews.results.values())
            if review and product in (None, said.product) and said.month in question.months
            if any((term, polarity) in said.remarks() for term in terms)
        ]
        return remarks_on_any(analyzer, [review for _, review in heapq.nlargest(limit, saying_so)], terms, polarity)

    products = remarked_products(report, product)
    return ResourceEvidence(domain, ", ".join(terms), products, latest("praise"), latest("complaint"))


def photo_evidence(
    analyzer: Analyzer, events: Iterable[Event], photo: str, limit: int, reject: batch.Reject = batch.raise_bad_event
) -> PhotoEvidence:
    originals: dict[str, Comment] = {}

    def remember(event: Event) -> Event:
        if isinstance(event, Comment) and event.photo == photo:
            originals[event.id] = event
        return event

    comments = batch.standing(analysed(analyzer, Analyzer.comments, map(remember, events)), reject)
    rows = {row.photo: row for row in batch.rows_of_photos(analyzer, comments)}
    if photo not in rows:
        raise no_such_photo(photo, photo in comments.hidden)
    ranked = [row.photo for row in rank_photos(rows.values(), "quality") if row.comments]
    own = {id_: each for id_, each in comments.results.items() if each.photo == photo and each.sums is not None}
    counting = own.keys() - repeats(own.items())
    shown = evidence.shown_comments(analyzer, [originals[id_] for id_ in counting])[:limit]
    rank = ranked.index(photo) + 1 if counting else None
    return PhotoEvidence(rows[photo], rank, len(ranked), evidence.by_feature(analyzer, shown), shown)


def _with_remarking_reviews(
    analyzer: Analyzer, reviews: Sequence[Review]
) -> list[tuple[ReviewContribution, Review | None]]:
    """Only the texts that could be shown stay in memory."""
    pairs = zip(analyzer.reviews(reviews), reviews, strict=True)
    return [(said, review if said.praised or said.blamed else None) for said, review in pairs]
