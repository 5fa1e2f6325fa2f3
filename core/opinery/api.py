"""The analysis as plain functions. They may be called from any thread."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import TypeAlias, TypeVar, cast

from opinery.analysis import batch
from opinery.analysis.analyzer import Analyzer, in_batches
from opinery.base.errors import OpineryError, require_one_of
from opinery.base.events import Event, Kind, fold
from opinery.base.frames import Rows, event_of, records, texts_in
from opinery.base.row_ids import RowIds
from opinery.base.rows import PHOTO_SCORES, PhotoRow, PhotoScore, ResourceRow
from opinery.model.folder import METHODS, Model
from opinery.photos import totals
from opinery.photos.rules import CommentScores
from opinery.questions import showing
from opinery.questions.evidence import PhotoEvidence, ResourceEvidence
from opinery.questions.report import ProductQuestion, ProductReport
from opinery.reviews.periods import Months, Per
from opinery.reviews.rules import Usage

ModelName: TypeAlias = str | PathLike[str]  # "default", "paper", or a model's folder
Result = TypeVar("Result")

_local = threading.local()  # an analyzer remembers words, so each thread has its own


def read_review(text: str, *, model: ModelName = "default") -> list[Usage]:
    """What a review says that the product uses or saves."""
    return next(read_reviews([text], model=model))


def read_reviews(texts: Iterable[str], *, model: ModelName = "default") -> Iterator[list[Usage]]:
    """`read_review` of each, many times faster than one by one."""
    return _read(texts, lambda some: [found.usages for found in _analyzer(model).review_rules.read(some)])


def read_comment(text: str, *, model: ModelName = "default") -> CommentScores:
    """A comment's opinion of the photograph (PO), and its sentiment toward the subject (GS)."""
    return next(read_comments([text], model=model))


def read_comments(texts: Iterable[str], *, model: ModelName = "default") -> Iterator[CommentScores]:
    """`read_comment` of each, many times faster than one by one."""
    return _read(texts, lambda some: _analyzer(model).comment_scores(some))


def rank_resources(reviews: Rows, *, model: ModelName = "default") -> list[ResourceRow]:
    """What each kind of product uses up: by domain, and best first."""
    analyzer = _analyzer(model)
    domains = batch.domain_totals(analyzer, _events("reviews", reviews))
    return [row for domain, total in domains.items() for row in batch.rank_resources(analyzer, domain, total)]


def rank_products(
    reviews: Rows,
    *resources: str,
    worst: bool = False,
    since: str | None = None,
    until: str | None = None,
    per: Per | None = None,
    model: ModelName = "default",
) -> ProductReport:
    """The products most praised for their use of `resources`, which count as one."""
    analyzer = _analyzer(model)
    question = ProductQuestion.of(resources, worst=worst, months=Months.written(since, until), per=per)
    return batch.product_report(analyzer, batch.domain_totals(analyzer, _events("reviews", reviews)), question)


def rank_photos(
    comments: Rows,
    *,
    by: PhotoScore = "quality",
    region: str = "",
    worst: bool = False,
    model: ModelName = "default",
) -> list[PhotoRow]:
    """Photos with no comment that counts come last."""
    require_one_of("by", by, PHOTO_SCORES)
    rows = batch.photo_rows(_analyzer(model), _events("comments", comments), fold(region))
    return totals.rank_photos(rows, by, worst=worst)


def show_resource(
    reviews: Rows,
    domain: str,
    resource: str,
    n: int = 5,
    *,
    product: str | int | None = None,
    since: str | None = None,
    until: str | None = None,
    model: ModelName = "default",
) -> ResourceEvidence:
    """Praise and complaints by product, and the latest `n` sentences of each kind. Raises `NotFound`."""
    question = showing.resource_question(resource, Months.written(since, until))
    events, name = _events("reviews", reviews), None if product is None else str(product)
    return showing.resource_evidence(_analyzer(model), events, fold(domain), question, _count(n), name)


def show_photo(comments: Rows, photo: str | int, n: int = 200, *, model: ModelName = "default") -> PhotoEvidence:
    """Its rank, its PO by feature, and the latest `n` of the comments that count. Raises `NotFound`."""
    return showing.photo_evidence(_analyzer(model), _events("comments", comments), str(photo), _count(n))


def _count(n: int) -> int:
    if n < 1:
        raise OpineryError("n must be 1 or more")
    return n


def _read(texts: Iterable[str], read: Callable[[Sequence[str]], Sequence[Result]]) -> Iterator[Result]:
    return (result for some in in_batches(texts_in(texts)) for result in read(some))


def _events(kind: Kind, rows: Rows) -> Iterator[Event]:
    ids = RowIds()
    return (ids.fill(event_of(kind, row)) for row in records(rows))


def _analyzer(name: ModelName) -> Analyzer:
    if name in METHODS:
        key: tuple[object, ...] = ()
    else:  # so that an edited folder is read again
        key = tuple(sorted((path.name, path.stat().st_mtime_ns) for path in Path(name).glob("*")))
    if not hasattr(_local, "load"):
        _local.load = lru_cache(4)(_load)
    return cast(Analyzer, _local.load(name, key))


def _load(name: ModelName, _: object) -> Analyzer:
    return Analyzer(Model.shipped(name) if name in METHODS else Model.load(Path(name)))
