"""The server on a thread of its own, for a program whose main thread has other work."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

import uvloop

from opinery_streams.base.settings import Settings
from opinery_streams.web.access import Listener
from opinery_streams.web.app import serve


@contextmanager
def serving(settings: Settings, listener: Listener) -> Iterator[Future[None]]:
    """The future is done early only if the server has failed."""
    stop: Future[None] = Future()
    stop.set_running_or_notify_cancel()  # so that a failing server can't cancel it

    def run() -> None:
        uvloop.run(serve(settings, listener, lambda: asyncio.wrap_future(stop)))

    with ThreadPoolExecutor(1, "dashboard") as thread:
        try:
            yield thread.submit(run)
        finally:
            stop.set_result(None)
