"""Runs a job on one worker at a time."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from redis import RedisError

from opinery_streams.agents.context import Context
from opinery_streams.base.outages import through_outages
from opinery_streams.store.connection import Conflict
from opinery_streams.store.lease import LEASE_SECONDS, Lease

logger = logging.getLogger(__name__)

_STANDBY_SECONDS = 0.5
_RELEASE_SECONDS = 0.5


async def lead(context: Context, name: str, job: Callable[[Context, Lease], Awaitable[None]]) -> None:
    """Whenever this worker can get the lease, run `job` until the lease is lost or a service fails."""

    async def tenure() -> None:
        lease = Lease(context.store, name)
        if not await lease.acquire():
            return
        logger.info("took over %s", name)
        context.health.beat(name)
        tasks = [asyncio.ensure_future(job(context, lease)), asyncio.ensure_future(_keep(lease))]
        try:
            with suppress(Conflict):
                await next(asyncio.as_completed(tasks))
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            context.health.retire(name)
            with suppress(Conflict, RedisError, TimeoutError):  # it would expire anyway
                async with asyncio.timeout(_RELEASE_SECONDS):
                    await lease.release()

    while True:
        await through_outages(name, tenure)
        await asyncio.sleep(_STANDBY_SECONDS)


async def _keep(lease: Lease) -> None:
    while True:
        await asyncio.sleep(LEASE_SECONDS / 5)
        await lease.renew()
