"""`AsyncClient` for code that does not use asyncio."""

import asyncio
import threading
from collections.abc import Callable, Coroutine, Generator, Mapping, Sequence
from contextlib import suppress
from functools import wraps
from queue import Full, Queue
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from opinery.base.events import Kind, Row
from opinery.base.frames import Rows, records
from opinery_streams.base.settings import Settings
from opinery_streams.base.updates import Update
from opinery_streams.client.asynchronous import AsyncClient

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_MOST_WAITING_ROWS = 1000
_END = object()


def _blocking(
    method: Callable[Concatenate[AsyncClient, Arguments], Coroutine[Any, Any, Result]],
) -> Callable[Concatenate["Client", Arguments], Result]:
    @wraps(method)
    def call(self: "Client", /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        return self._run(method(self._client, *arguments, **options))

    return call


class Client:
    """Threads may share it. Make it after a fork, not before."""

    def __init__(self, settings: Settings | None = None, **overrides: Any) -> None:
        self._client = AsyncClient(settings, **overrides)
        self.settings = self._client.settings
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="opinery", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if not self._loop.is_closed():
            self._run(self._shut_down())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    delete = _blocking(AsyncClient.delete)
    delete_author = _blocking(AsyncClient.delete_author)
    hide = _blocking(AsyncClient.hide)
    unhide = _blocking(AsyncClient.unhide)
    wait = _blocking(AsyncClient.wait)
    status = _blocking(AsyncClient.status)
    plan_rescore = _blocking(AsyncClient.plan_rescore)
    rescore = _blocking(AsyncClient.rescore)
    dead_letters = _blocking(AsyncClient.dead_letters)
    replay_dead_letters = _blocking(AsyncClient.replay_dead_letters)
    photo = _blocking(AsyncClient.photo)
    top_photos = _blocking(AsyncClient.top_photos)
    domains = _blocking(AsyncClient.domains)
    top_resources = _blocking(AsyncClient.top_resources)
    top_aspects = _blocking(AsyncClient.top_aspects)
    top_products = _blocking(AsyncClient.top_products)
    periods = _blocking(AsyncClient.periods)
    show_photo = _blocking(AsyncClient.show_photo)
    show_resource = _blocking(AsyncClient.show_resource)
    show_aspect = _blocking(AsyncClient.show_aspect)
    sentences = _blocking(AsyncClient.sentences)
    read_review = _blocking(AsyncClient.read_review)
    read_aspects = _blocking(AsyncClient.read_aspects)
    read_comment = _blocking(AsyncClient.read_comment)

    def publish(self, kind: Kind, rows: Row | Rows) -> int:
        """As `AsyncClient.publish`. An iterator is read on the caller's thread, as a database cursor must be."""
        rows = records(rows)
        if isinstance(rows, Mapping | Sequence):
            return self._run(self._client.publish(kind, rows))
        waiting: Queue[Any] = Queue(_MOST_WAITING_ROWS)
        sending = asyncio.run_coroutine_threadsafe(self._client.publish(kind, iter(waiting.get, _END)), self._loop)

        def hand_over(row: object) -> None:
            while not (waiting.full() and sending.done()):
                with suppress(Full):
                    return waiting.put(row, timeout=0.1)
            return None

        try:
            for row in rows:
                hand_over(dict(row) if isinstance(row, Mapping) else row)  # the source may reuse its row
                if sending.done():
                    break
        finally:
            hand_over(_END)
            count = sending.result()  # also if the source raised, so that what it gave before is sent
        return count

    def subscribe(self, *, from_start: bool = False) -> Generator[Update, None, None]:
        """Every update from now on, or from the topic's start, without stale versions."""
        batches = self._run(self._client.subscribe_to_batches(from_start=from_start))

        def one_by_one() -> Generator[Update, None, None]:
            try:
                while True:
                    yield from self._run(batches.__anext__())
            finally:
                if not self._loop.is_closed():
                    with suppress(RuntimeError):  # it is still being cancelled, which closes it too
                        self._run(batches.aclose())

        return one_by_one()

    async def _shut_down(self) -> None:
        await self._client.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        await self._loop.shutdown_asyncgens()

    def _run(self, work: Coroutine[Any, Any, Result]) -> Result:
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        finally:
            future.cancel()  # on Ctrl-C
