"""Lag and throughput, measured once for all listeners, and only while there are any."""

import asyncio
import time

import msgspec

from opinery.base.errors import OpineryError
from opinery_streams.client import AsyncClient
from opinery_streams.operations.status import Status
from opinery_streams.web.live import Hub

_EVERY_SECONDS = 2
_PATIENCE_SECONDS = 5


class Pulse(msgspec.Struct):
    status: Status | None = None
    per_second: float | None = None  # offsets applied, since the last pulse
    problem: str | None = None


async def beat(client: AsyncClient, hub: Hub) -> None:
    """Until cancelled. Pulses go on through an outage, so silence means that the connection is lost."""
    last: tuple[float, int] | None = None
    while True:
        if not hub.has_listeners.is_set():
            last = None
            await hub.has_listeners.wait()
        try:
            status = await _status(client, hub)
        except OpineryError as error:
            last = None
            hub.send_pulse(Pulse(problem=str(error)))
        else:
            now = time.monotonic()
            rate = round(max(0, status.applied - last[1]) / (now - last[0]), 1) if last else None
            last = now, status.applied
            hub.send_pulse(Pulse(status, rate, hub.problem))
        await asyncio.sleep(_EVERY_SECONDS)


async def _status(client: AsyncClient, hub: Hub) -> Status:
    asking = asyncio.ensure_future(client.status())
    try:
        while not (await asyncio.wait([asking], timeout=_PATIENCE_SECONDS))[0]:
            hub.send_pulse(Pulse(problem="Kafka or Redis is not answering"))
        return asking.result()
    finally:
        asking.cancel()
