"""Everything that a program can do with a deployment."""

import asyncio
import uuid
from collections.abc import AsyncGenerator, Callable, Coroutine, Mapping, Sequence
from contextlib import aclosing
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from opinery.base.errors import OpineryError, require_one_of
from opinery.base.events import KINDS, Kind, Row, fold
from opinery.base.frames import Rows, event_of, records, text_of
from opinery.base.rows import PHOTO_SCORES, PhotoRow, PhotoScore, ResourceRow
from opinery.photos.rules import CommentScores
from opinery.questions.evidence import PhotoEvidence, ResourceEvidence
from opinery.questions.report import PeriodReport, ProductQuestion, ProductReport
from opinery.reviews.periods import Months, Per
from opinery.reviews.rules import Usage
from opinery_streams.base.settings import Settings
from opinery_streams.base.updates import Update
from opinery_streams.kafka import subscribing
from opinery_streams.operations import evidence, publishing
from opinery_streams.operations.connections import Connections
from opinery_streams.operations.failures import in_plain_words
from opinery_streams.operations.status import Status, read_status, require_topics, wait_until_settled
from opinery_streams.store import queries
from opinery_streams.store.evidence import photo_row
from opinery_streams.store.summaries import Summaries

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_Method = Callable[Concatenate["AsyncClient", Arguments], Coroutine[Any, Any, Result]]


def _plainly(method: _Method[Arguments, Result]) -> _Method[Arguments, Result]:
    """A service's failure becomes an `OpineryError`."""

    @wraps(method)
    async def call(self: "AsyncClient", /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        try:
            return await method(self, *arguments, **options)
        except Exception as error:
            if (plain := in_plain_words(self.settings, error)) is error:
                raise
            raise plain from error

    return call


class AsyncClient:
    """Settings come from the keywords (`kafka`, `redis`, `prefix`, ...), then from the OPINERY_* variables."""

    def __init__(self, settings: Settings | None = None, **overrides: Any) -> None:
        self.settings = replace(settings, **overrides) if settings else Settings.from_environment(**overrides)
        self._connections = Connections(self.settings)
        self._summaries = Summaries()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._connections.close()

    @_plainly
    async def publish(self, kind: Kind, rows: Row | Rows) -> int:
        """Send one event or many, and return how many once Kafka has acknowledged them.

        A bad one raises `BadEvent`. Of a list or a frame, nothing is then sent; of an iterator, what came before it.
        """
        require_one_of("kind", kind, KINDS)
        rows = [rows] if isinstance(rows, Mapping) else records(rows)
        events = (event_of(kind, row, uuid.uuid4().hex) for row in rows)
        async with self._connections.producer() as producer:
            cluster = await self._connections.cluster()
            return await publishing.publish(
                cluster, producer, kind, list(events) if isinstance(rows, Sequence) else events
            )

    async def delete(self, kind: Kind, *ids: str | int) -> None:
        await self.publish(kind, [{"id": id_, "deleted": True} for id_ in ids])

    @_plainly
    async def delete_author(self, author: str) -> int:
        """Delete an account's comments, and return how many. It reads the whole topic to find them."""
        cluster, store = await self._connections.cluster(), await self._connections.store()
        await require_topics(cluster)
        return await publishing.delete_author(cluster, store, str(author))

    async def hide(self, *photos: str | int) -> None:
        await self.publish("comments", [{"hide_photo": photo} for photo in photos])

    async def unhide(self, *photos: str | int) -> None:
        await self.publish("comments", [{"show_photo": photo} for photo in photos])

    @_plainly
    async def wait(self, timeout: float | None = None) -> bool:
        """Until all that is published by now shows in the results. False if `timeout` seconds pass first."""
        cluster, store = await self._connections.cluster(), await self._connections.store()
        settling = asyncio.ensure_future(wait_until_settled(cluster, store, lambda lag: None))
        try:
            done, _ = await asyncio.wait([settling], timeout=timeout)
            return bool(done) and settling.result() is None
        finally:
            settling.cancel()

    @_plainly
    async def status(self) -> Status:
        return await read_status(await self._connections.cluster(), await self._connections.store())

    @_plainly
    async def subscribe_to_batches(self, *, from_start: bool = False) -> AsyncGenerator[list[Update], None]:
        """As `subscribe`, with the updates that arrive together in one list."""
        return await subscribing.subscribe(await self._connections.cluster(), from_start=from_start)

    async def subscribe(self, *, from_start: bool = False) -> AsyncGenerator[Update, None]:
        """Every update from now on, or from the topic's start, without stale versions."""
        batches = await self.subscribe_to_batches(from_start=from_start)

        async def one_by_one() -> AsyncGenerator[Update, None]:
            async with aclosing(batches):
                async for batch in batches:
                    for update in batch:
                        yield update

        return one_by_one()

    @_plainly
    async def photo(self, photo: str | int) -> PhotoRow | None:
        return await photo_row(await self._connections.store(), str(photo))

    @_plainly
    async def top_photos(
        self,
        n: int | None = 20,
        *,
        by: PhotoScore = "quality",
        region: str = "",
        worst: bool = False,
        min_comments: int = 1,
    ) -> list[PhotoRow]:
        """With None for `n`, all."""
        require_one_of("by", by, PHOTO_SCORES)
        return await queries.top_photos(
            await self._connections.store(), by, fold(region), _count(n), worst, min_comments
        )

    @_plainly
    async def domains(self) -> list[str]:
        return await queries.domains(await self._connections.store())

    @_plainly
    async def top_resources(self, domain: str = "", n: int | None = 20) -> list[ResourceRow]:
        """With no domain, the top of each."""
        return await queries.top_resources(await self._connections.store(), fold(domain), _count(n), worst=False)

    @_plainly
    async def top_products(
        self,
        domain: str,
        *resources: str,
        n: int | None = 20,
        worst: bool = False,
        since: str | None = None,
        until: str | None = None,
        per: Per | None = None,
        max_rows: int | None = None,
    ) -> ProductReport:
        """`n` counts products. With `per` each has many rows, which `max_rows` counts."""
        months = Months.written(since, until)
        question = ProductQuestion.of(
            resources, worst=worst, limit=_count(n), months=months, per=per, max_rows=_count(max_rows, "max_rows")
        )
        return await queries.top_products(await self._connections.store(), fold(domain), question, self._summaries)

    @_plainly
    async def periods(
        self,
        domain: str,
        resource: str,
        *,
        product: str | None = None,
        since: str | None = None,
        until: str | None = None,
        per: Per = "month",
    ) -> PeriodReport:
        """Reviews, praise and complaints in each period that has reviews, latest first: a product's, or all."""
        question = ProductQuestion.of([resource], months=Months.written(since, until), per=per)
        store = await self._connections.store()
        return await queries.period_totals(store, fold(domain), question, product, self._summaries)

    @_plainly
    async def show_photo(self, photo: str | int, n: int = 200) -> PhotoEvidence:
        """Its rank, its PO by feature, and up to `n` of the comments that count. Raises `NotFound`."""
        return await evidence.photo_evidence(self._connections, str(photo), _count(n) or 1)

    @_plainly
    async def show_resource(
        self,
        domain: str,
        resource: str,
        n: int = 5,
        *,
        product: str | None = None,
        since: str | None = None,
        until: str | None = None,
    ) -> ResourceEvidence:
        """Praise and complaints by product, and the latest `n` sentences of each kind. Raises `NotFound`."""
        months = Months.written(since, until)
        return await evidence.resource_evidence(
            self._connections, self._summaries, fold(domain), resource, _count(n) or 1, product, months
        )

    @_plainly
    async def sentences(
        self,
        domain: str,
        resource: str,
        n: int = 5,
        *,
        product: str | None = None,
        since: str | None = None,
        until: str | None = None,
    ) -> evidence.Sentences:
        """As `show_resource`, but with no products, so it is quick however many there are."""
        months = Months.written(since, until)
        return await evidence.sentences(self._connections, fold(domain), resource, _count(n) or 1, product, months)

    @_plainly
    async def read_review(self, text: str) -> list[Usage]:
        """With the deployment's model. Nothing is published."""
        return await self._connections.analyse(lambda it: it.review_rules.read([text_of(text)])[0].usages)

    @_plainly
    async def read_comment(self, text: str) -> CommentScores:
        """With the deployment's model. Nothing is published."""
        return await self._connections.analyse(lambda it: it.comment_scores([text_of(text)])[0])


def _count(n: int | None, name: str = "n") -> int | None:
    if n is not None and n < 1:
        raise OpineryError(f"{name} must be 1 or more")
    return n
