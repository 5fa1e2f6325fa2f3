"""The analysis as plain functions. They may be called from any thread."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import TypeAlias, TypeVar, cast

from opinery.analysis import batch
from opinery.analysis.analyzer import Analyzer, in_batches
from opinery.base.events import Event, Kind, fold
from opinery.base.frames import Rows, event_of, records, texts_in
from opinery.base.row_ids import RowIds
from opinery.base.rows import AspectRow, PhotoRow, PhotoScore, ResourceRow, TermKindName
from opinery.model.folder import METHODS, Model
from opinery.photos.rules import CommentScores
from opinery.questions.aspects import TopAspects
from opinery.questions.evidence import PhotoEvidence, ResourceEvidence
from opinery.questions.memory import MemoryTotals
from opinery.questions.periods import PeriodReport, Periods
from opinery.questions.products import ProductReport, TopProducts
from opinery.questions.rankings import TopPhotos, TopResources
from opinery.questions.showing import LatestSentences, ShowPhoto, ShowResource
from opinery.reviews.periods import Months, Per
from opinery.reviews.rules import Aspect, Usage
from opinery.reviews.totals import ASPECTS, term_kind

ModelName: TypeAlias = str | PathLike[str]  # "default", "paper", or a model's folder
Result = TypeVar("Result")

_local = threading.local()  # an analyzer remembers words, so each thread has its own


def read_review(text: str, *, model: ModelName = "default") -> list[Usage]:
    """What a review says that the product uses or saves."""
    return next(read_reviews([text], model=model))


def read_reviews(texts: Iterable[str], *, model: ModelName = "default") -> Iterator[list[Usage]]:
    """`read_review` of each, many times faster than one by one."""
    return _read(texts, lambda some: [found.usages for found in _analyzer(model).review_rules.read(some)])


def read_aspects(text: str, *, domain: str = "", model: ModelName = "default") -> list[Aspect]:
    """What a review praises, blames or only names. `domain` tells the product itself from its aspects."""
    return next(read_many_aspects([text], domain=domain, model=model))


def read_many_aspects(
    texts: Iterable[str], *, domain: str = "", model: ModelName = "default"
) -> Iterator[list[Aspect]]:
    """`read_aspects` of each, many times faster than one by one."""
    findings = _read(texts, lambda some: _analyzer(model).review_rules.read(some, [fold(domain)] * len(some)))
    return (found.aspects for found in findings)


def read_comment(text: str, *, model: ModelName = "default") -> CommentScores:
    """A comment's opinion of the photograph (PO), and its sentiment toward the subject (GS)."""
    return next(read_comments([text], model=model))


def read_comments(texts: Iterable[str], *, model: ModelName = "default") -> Iterator[CommentScores]:
    """`read_comment` of each, many times faster than one by one."""
    return _read(texts, lambda some: _analyzer(model).comment_scores(some))


def rank_resources(reviews: Rows, *, worst: bool = False, model: ModelName = "default") -> list[ResourceRow]:
    """What each kind of product uses up: by domain, and best first."""
    return MemoryTotals.of_reviews(_analyzer(model), _events("reviews", reviews)).ask(TopResources(worst=worst))


def rank_aspects(
    reviews: Rows, *, product: str | int | None = None, worst: bool = False, model: ModelName = "default"
) -> list[AspectRow]:
    """What reviews judge: by domain, and the most judged first, or with `worst` the most blamed."""
    question = TopAspects(worst=worst, product=_name(product))
    return MemoryTotals.of_reviews(_analyzer(model), _events("reviews", reviews)).ask(question)


def rank_products(
    reviews: Rows,
    *resources: str,
    worst: bool = False,
    since: str | None = None,
    until: str | None = None,
    per: Per | None = None,
    kind: TermKindName = "resource",
    model: ModelName = "default",
) -> ProductReport:
    """The products most praised for their use of `resources`, which count as one. `kind` may make them aspects."""
    question = TopProducts(
        "", resources, worst=worst, months=Months.written(since, until), per=per, kind=term_kind(kind)
    )
    return MemoryTotals.of_reviews(_analyzer(model), _events("reviews", reviews)).ask(question)


def periods(
    reviews: Rows,
    domain: str,
    resource: str,
    *,
    product: str | int | None = None,
    since: str | None = None,
    until: str | None = None,
    per: Per = "month",
    kind: TermKindName = "resource",
    model: ModelName = "default",
) -> PeriodReport:
    """Reviews, praise and complaints in each period that has reviews, latest first: a product's, or all."""
    question = Periods(domain, resource, _name(product), Months.written(since, until), per, term_kind(kind))
    events = batch.only_domain(_events("reviews", reviews), question.domain)
    return MemoryTotals.of_reviews(_analyzer(model), events).ask(question)


def rank_photos(
    comments: Rows,
    *,
    by: PhotoScore = "quality",
    region: str = "",
    worst: bool = False,
    min_comments: int = 0,
    model: ModelName = "default",
) -> list[PhotoRow]:
    """Photos with no comment that counts come last."""
    question = TopPhotos(by, region, worst=worst, min_comments=min_comments)
    return MemoryTotals.of_comments(_analyzer(model), _events("comments", comments)).ask(question)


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
    sentences = LatestSentences(domain, resource, n, _name(product), Months.written(since, until))
    return _show(reviews, sentences, model)


def show_aspect(
    reviews: Rows,
    domain: str,
    aspect: str,
    n: int = 5,
    *,
    product: str | int | None = None,
    since: str | None = None,
    until: str | None = None,
    model: ModelName = "default",
) -> ResourceEvidence:
    """As `show_resource`, for an aspect."""
    return _show(
        reviews, LatestSentences(domain, aspect, n, _name(product), Months.written(since, until), ASPECTS), model
    )


def show_photo(comments: Rows, photo: str | int, n: int = 200, *, model: ModelName = "default") -> PhotoEvidence:
    """Its rank, its PO by feature, and the latest `n` of the comments that count. Raises `NotFound`."""
    question = ShowPhoto(str(photo), n)
    return MemoryTotals.of_comments(_analyzer(model), _events("comments", comments), photo=question.photo).ask(question)


def _show(reviews: Rows, sentences: LatestSentences, model: ModelName) -> ResourceEvidence:
    totals = MemoryTotals.of_domain(_analyzer(model), _events("reviews", reviews), sentences.domain)
    return totals.ask(ShowResource(sentences))


def _name(product: str | int | None) -> str | None:
    return None if product is None else str(product)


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
