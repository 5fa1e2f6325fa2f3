"""Server-sent events. One subscription to Kafka feeds every listener, and none of them can hold it up."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import aclosing, suppress

import msgspec
from aiohttp import web

from opinery.base.errors import OpineryError, ServiceError
from opinery_streams.client import AsyncClient
from opinery_streams.operations.failures import in_plain_words

EVENTS_PATH = "/api/events"
MOST_LISTENERS = 200
MOST_WAITING_BYTES = 1 << 18  # for each listener

_PULSE, _REFRESH = "pulse", "refresh"  # an update's key has a colon
_WRITE_SECONDS = 30
_RETRY_SECONDS = 1

log = logging.getLogger(__name__)


def encode_event(name: str, data: object) -> bytes:
    return b"event: %b\ndata: %b\n\n" % (name.encode(), msgspec.json.encode(data))


_REFRESH_EVENT = {_REFRESH: encode_event(_REFRESH, {})}


class Mailbox:
    """The latest event of each key that one listener has yet to get. If they are too many, it is told to refresh."""

    def __init__(self) -> None:
        self._waiting: dict[str, bytes] = {}
        self._size = 0
        self._filled = asyncio.Event()

    def put(self, events: Mapping[str, bytes]) -> None:
        for key, event in events.items():
            self._size += len(event) - len(self._waiting.pop(key, b""))
            self._waiting[key] = event
            self._filled.set()
            if self._size > MOST_WAITING_BYTES:
                pulse = {_PULSE: self._waiting[_PULSE]} if _PULSE in self._waiting else {}
                self._waiting = pulse | _REFRESH_EVENT
                self._size = sum(map(len, self._waiting.values()))
                return  # the refresh covers the rest

    async def take(self) -> bytes:
        await self._filled.wait()
        self._filled.clear()
        taken, self._waiting, self._size = self._waiting, {}, 0
        return b"".join(taken.values())


class Hub:
    def __init__(self) -> None:
        self.problem: str | None = None  # why there is no subscription
        self.has_listeners = asyncio.Event()
        self._listeners: dict[Mailbox, web.Request] = {}
        self._latest_pulse: dict[str, bytes] = {}

    def send(self, events: Mapping[str, bytes]) -> None:
        for mailbox in self._listeners:
            mailbox.put(events)

    def send_pulse(self, pulse: object) -> None:
        if self._listeners:
            self._latest_pulse = {_PULSE: encode_event(_PULSE, pulse)}
            self.send(self._latest_pulse)

    async def follow(self, client: AsyncClient) -> None:
        """Until cancelled, through any outage."""
        while True:
            try:
                with suppress(ServiceError):  # a reader may lack the rights
                    await client.status()  # raises if there are no topics, which subscribing would create
                async with aclosing(await client.subscribe_to_batches()) as batches:
                    self.problem = None
                    self.send(_REFRESH_EVENT)
                    async for batch in batches:
                        if self._listeners:
                            self.send({update.key: encode_event("update", update) for update in batch})
                            await asyncio.sleep(0)  # so that mailboxes are emptied between batches
            except Exception as error:
                plain = in_plain_words(client.settings, error)
                is_known = isinstance(plain, OpineryError)
                problem = str(plain) if is_known else "the scores topic can't be read: see the server's log"
                if problem != self.problem:
                    log.warning("no live updates: %s", problem, exc_info=not is_known)
                self.problem = problem
            await asyncio.sleep(_RETRY_SECONDS)

    async def serve(self, request: web.Request) -> web.StreamResponse:
        if len(self._listeners) >= MOST_LISTENERS:
            raise web.HTTPServiceUnavailable(text=f"there are {MOST_LISTENERS} listeners already: try again later")
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"})
        mailbox = Mailbox()
        mailbox.put(_REFRESH_EVENT | self._latest_pulse)
        self._listeners[mailbox] = request
        self.has_listeners.set()
        try:
            await response.prepare(request)
            while True:
                events = await mailbox.take()
                async with asyncio.timeout(_WRITE_SECONDS):
                    await response.write(events)
        except (ConnectionError, TimeoutError):
            _hang_up(request)
            return response
        finally:
            del self._listeners[mailbox]
            if not self._listeners:
                self.has_listeners.clear()
                self._latest_pulse = {}

    async def close(self, _: web.Application) -> None:
        for request in self._listeners.values():
            _hang_up(request)
        self.send(_REFRESH_EVENT)  # wakes each, to find that it can't write


def _hang_up(request: web.Request) -> None:
    if request.transport:
        request.transport.abort()  # `close` would wait for the listener to read
