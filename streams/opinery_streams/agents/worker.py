"""A worker's life: check the services, run the agents, and end in good order."""

import asyncio
import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from opinery.model.folder import Model
from opinery_streams.agents.app import App
from opinery_streams.agents.audit import audit
from opinery_streams.agents.context import Context
from opinery_streams.agents.leader import lead
from opinery_streams.agents.misfiled import mend_misfiled
from opinery_streams.agents.ranking import rank
from opinery_streams.agents.updates import announce
from opinery_streams.agents.upkeep import Upkeep, check_services, check_sources, take_census
from opinery_streams.base.mapping import Mapping
from opinery_streams.base.monitoring.health import Health
from opinery_streams.base.outages import through_outages
from opinery_streams.base.settings import Settings
from opinery_streams.kafka.cluster import Cluster
from opinery_streams.kafka.sources import add_sources
from opinery_streams.kafka.topics import topic_warnings
from opinery_streams.store.connection import Store
from opinery_streams.store.workers import sign_out

logger = logging.getLogger(__name__)

_FINISH_SECONDS = 5
_STOP_SECONDS = 2
_EXIT_SECONDS = 9  # from the signal, whatever is still running
_WATCHDOG_GRACE_SECONDS = 5  # in which /live can be seen to fail


class Orders(NamedTuple):
    model: Model  # used only if the deployment has none yet
    model_was_asked_for: bool
    mappings: Sequence[Mapping]


async def run_worker(settings: Settings, orders: Orders, health: Health) -> None:
    """Until SIGTERM or SIGINT."""
    work = asyncio.create_task(_work(settings, orders, health))

    def stop() -> None:
        if not work.cancelling():
            work.cancel()
            _exit_in(_EXIT_SECONDS, 0)

    for number in signal.SIGTERM, signal.SIGINT:
        asyncio.get_running_loop().add_signal_handler(number, stop)
    threading.Thread(target=_watch, args=[health], daemon=True).start()
    try:
        with suppress(asyncio.CancelledError):
            await work
    except BaseException:
        _exit_in(_EXIT_SECONDS, 1)
        raise


async def _work(settings: Settings, orders: Orders, health: Health) -> None:
    async with AsyncExitStack() as held:
        store = await held.enter_async_context(Store(settings))
        cluster = await through_outages("Kafka", lambda: held.enter_async_context(Cluster(settings)))
        context = Context(cluster, store, orders.model, health)
        await through_outages("start", partial(check_services, context))
        context.sources = await through_outages("start", partial(add_sources, cluster, orders.mappings))
        await through_outages("start", partial(check_sources, context))
        await through_outages("start", partial(take_census, context))
        mapped = [source.topic for source in context.sources if source.mapping]
        for warning in await through_outages("start", partial(topic_warnings, cluster, mapped)):
            logger.warning("%s", warning)
        if orders.model_was_asked_for and context.loaded.analyzer.model.digest != orders.model.digest:
            logger.warning("the deployment already has another model, which only `opinery rescore` changes")
        await _run_agents(context, App(context, Path(held.enter_context(TemporaryDirectory()))))


async def _run_agents(context: Context, app: App) -> None:
    name = f"{socket.gethostname()}:{os.getpid()}"
    context.health.beat("consumer")
    jobs = [
        asyncio.create_task(app.run()),
        asyncio.create_task(lead(context, "ranking", rank)),
        asyncio.create_task(lead(context, "updates", announce)),
        asyncio.create_task(lead(context, "audit", audit)),
        asyncio.create_task(lead(context, "misfiled", mend_misfiled)),
        asyncio.create_task(Upkeep(context, app, name).run()),
    ]
    try:
        done, _ = await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
        if app.crash_reason:
            raise app.crash_reason  # whatever else has failed, failed because of it
        done.pop().result()
    finally:
        # Each step is bounded, and may be skipped: what is not applied is read again by the next worker.
        context.health.has_joined = False
        await asyncio.wait([asyncio.create_task(app.finish_bundles())], timeout=_FINISH_SECONDS)
        for job in jobs:
            job.cancel()
        leaving = asyncio.gather(app.stop(), sign_out(context.store, name), *jobs, return_exceptions=True)
        await asyncio.wait([leaving], timeout=_STOP_SECONDS)


def _watch(health: Health) -> None:
    """A stuck worker keeps its partitions from the others, so it ends itself."""
    while True:
        time.sleep(1)
        if health.why_not_alive():
            time.sleep(_WATCHDOG_GRACE_SECONDS)  # after a freeze, its loops also need a moment to beat again
            if fault := health.why_not_alive():
                logger.critical("the worker is stuck, and ends: %s", fault)
                os._exit(1)


def _exit_in(seconds: float, status: int) -> None:
    """A thread that hangs, in a library or in an analysis, would keep the process alive."""
    timer = threading.Timer(seconds, os._exit, [status])
    timer.daemon = True
    timer.start()
